// Keeps the page current. It asks for one small number, and fetches itself again when that has changed.

import { morph } from "./morph.js";

const ASK_EVERY = 1000;
const STEADY_FOR = 600;
let fetchedAt = Date.now();
let latest = 0;

export async function refresh() {
  const mine = ++latest;
  const response = await fetch(document.body.dataset.source || location.href, { headers: { accept: "text/html" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(response.statusText);
  if (mine !== latest || document.querySelector(".lifted")) return;
  fetchedAt = Date.now();
  document.title = page.title;
  undisturbed(() => morph(document.body, page.body));
}

function undisturbed(change) {
  const place = (button) => `${button.getBoundingClientRect().top} ${button.form.dataset.post}`;
  const buttons = () => [...document.querySelectorAll("form[data-post] button")];
  const before = new Map(buttons().map((button) => [button, place(button)]));
  const reading = logs().filter((log) => log.scrollHeight - log.scrollTop - log.clientHeight > 8);
  const focused = document.activeElement;
  change();
  if (focused.isConnected) focused.focus({ preventScroll: true });
  logs().filter((log) => !reading.includes(log)).forEach(follow);
  // A button that has just slid under the pointer was not the one that the click was meant for.
  const moved = buttons().filter((button) => before.get(button) !== place(button));
  moved.forEach((button) => button.toggleAttribute("data-moved", true));
  setTimeout(() => moved.forEach((button) => button.removeAttribute("data-moved")), STEADY_FOR);
}

const logs = () => [...document.querySelectorAll("[data-follow]")];
const follow = (log) => (log.scrollTop = log.scrollHeight);

export async function watch() {
  if (!document.hidden) {
    try {
      const response = await fetch("/api/revision");
      if (!response.ok) throw new Error(response.statusText);
      const changed = String((await response.json()).revision) !== document.body.dataset.revision;
      if (changed || Date.now() - fetchedAt > 1000 * document.body.dataset.staleAfter) await refresh();
      document.getElementById("offline").hidden = true;
    } catch {
      document.getElementById("offline").hidden = false;
    }
  }
  setTimeout(watch, ASK_EVERY);
}

logs().forEach(follow);
