import "./acting.js";
import "./comments.js";
import "./ordering.js";
import { watch } from "./live.js";

document.querySelector(".top [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
watch();
