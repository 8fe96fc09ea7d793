// Reordering the gate: drag a grip, or press Space on it, move with the arrows, and press Space again.

import { post, toast } from "./acting.js";
import { refresh } from "./live.js";

let lifted = null;
const numbers = (queue) => [...queue.children].map((row) => Number(row.dataset.item));

function lift(row) {
  lifted = { row, queue: row.parentElement, before: [...row.parentElement.children] };
  row.classList.add("lifted");
  row.querySelector(".grip").setAttribute("aria-pressed", "true");
}

// The neighbour moves, not the row, which so keeps the focus and the pointer.
function step(down) {
  const { row } = lifted;
  const neighbour = down ? row.nextElementSibling : row.previousElementSibling;
  if (neighbour) down ? row.before(neighbour) : row.after(neighbour);
}

async function drop({ keep }) {
  const { row, queue, before } = lifted;
  const place = () => [...queue.children].indexOf(row);
  while (!keep && place() !== before.indexOf(row)) step(place() < before.indexOf(row));
  lifted = null;
  if (place() !== before.indexOf(row)) {
    await post("/api/gate/order", { items: [...numbers(queue), ...JSON.parse(queue.dataset.rest)] });
  }
  row.classList.remove("lifted");
  row.querySelector(".grip").setAttribute("aria-pressed", "false");
  await refresh().catch(() => {});
}

document.addEventListener("pointerdown", (event) => {
  const grip = event.target.closest(".grip");
  if (!grip || lifted || event.button) return;
  grip.setPointerCapture(event.pointerId);
  lift(grip.closest("li"));
});

document.addEventListener("pointermove", (event) => {
  if (!lifted || !event.buttons) return;
  const middle = (row) => row.getBoundingClientRect().top + row.offsetHeight / 2;
  const { row } = lifted;
  while (row.nextElementSibling && event.clientY > middle(row.nextElementSibling)) step(true);
  while (row.previousElementSibling && event.clientY < middle(row.previousElementSibling)) step(false);
});

document.addEventListener("pointerup", () => lifted && drop({ keep: true }));
document.addEventListener("pointercancel", () => lifted && drop({ keep: false }));
document.addEventListener("focusout", (event) => lifted?.row.contains(event.target) && drop({ keep: false }));

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".grip")) return;
  if (event.key === " " || event.key === "Enter") {
    lifted ? drop({ keep: true }) : lift(event.target.closest("li"));
  } else if (lifted && event.key === "Escape") {
    drop({ keep: false });
  } else if (lifted && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
    step(event.key === "ArrowDown");
    lifted.row.scrollIntoView({ block: "nearest" });
    toast(`Place ${numbers(lifted.queue).indexOf(Number(lifted.row.dataset.item)) + 1}. Space drops it, Escape puts it back.`);
  } else {
    return;
  }
  event.preventDefault();
});
