// Every form with `data-post` is a call to the API. Its fields, over its `data-body`, are the JSON.

import { refresh } from "./live.js";

const KEY = "headrace-key";
const COMMIT = /\b([0-9a-f]{12})[0-9a-f]{28,}\b/g;

if (location.hash.startsWith("#key=")) {
  localStorage.setItem(KEY, location.hash.slice("#key=".length));
  history.replaceState(null, "", location.pathname + location.search);
}

export function toast(text, { bad = false } = {}) {
  const line = Object.assign(document.createElement("p"), { textContent: text, className: bad ? "bad" : "" });
  line.addEventListener("click", () => line.remove());
  document.getElementById("toasts").replaceChildren(line);
  setTimeout(() => line.remove(), bad ? 20000 : 5000);
}

export async function post(path, body) {
  const headers = { "content-type": "application/json", "x-headrace-key": localStorage.getItem(KEY) ?? "" };
  try {
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    toast(response.ok ? sentence(answer) : answer.error.message, { bad: !response.ok });
    return response.ok;
  } catch {
    toast("The daemon did not answer. Once it is back, look whether this was done.", { bad: true });
    return false;
  }
}

function sentence(answer) {
  if ("title" in answer) return `Filed as item ${answer.id}: ${answer.title}`;
  return `${/^\d+$/.test(answer.subject) ? "Item " : ""}${answer.subject}: ${answer.detail.replace(COMMIT, "$1")}`;
}

function bodyOf(form) {
  const body = JSON.parse(form.dataset.body ?? "{}");
  for (const field of form.elements) {
    if (!field.name) continue;
    if ("list" in field.dataset) body[field.name] = field.value ? [field.value] : [];
    else body[field.name] = field.type === "checkbox" ? field.checked : field.value;
  }
  return body;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  const [path, body] = [form.dataset.post, bodyOf(form)];
  if (form.hasAttribute("aria-busy") || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  if (!form.dispatchEvent(new CustomEvent("posting", { bubbles: true, cancelable: true, detail: body }))) return;
  form.setAttribute("aria-busy", "true");
  if (await post(path, body)) {
    form.reset();
    form.dispatchEvent(new Event("posted", { bubbles: true }));
  }
  await refresh().catch(() => {}); // the watch says so if the daemon has gone
  form.removeAttribute("aria-busy");
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.target.form?.requestSubmit();
});
