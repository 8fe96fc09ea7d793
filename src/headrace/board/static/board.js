import "./acting.js";
import "./comments.js";
import "./ordering.js";
import { watch } from "./live.js";

watch();
