// Comments on the lines of a diff. They go to the agent with a rejection.

const written = () => [...document.querySelectorAll(".comment textarea")].filter((box) => box.value.trim());

document.addEventListener("click", (event) => {
  const button = event.target.closest(".diff .at button");
  if (!button) return;
  const row = button.closest("tr");
  if (!row.nextElementSibling?.matches(".comment")) {
    row.after(document.getElementById("comment").content.cloneNode(true));
  }
  row.nextElementSibling.querySelector("textarea").focus();
});

document.addEventListener("keydown", (event) => {
  const row = event.target.closest(".diff tr");
  if (!row) return;
  if (event.key === "Escape" && row.matches(".comment") && !event.target.value.trim()) {
    row.previousElementSibling.querySelector("button").focus();
    row.remove();
  } else if (event.target.matches("button") && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
    const lines = [...row.closest("table").querySelectorAll(".at button")];
    lines[lines.indexOf(event.target) + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
    event.preventDefault();
  }
});

document.addEventListener("posting", (event) => {
  if (event.target.id === "reject") {
    event.detail.comments = written().map((box) => {
      const row = box.closest("tr").previousElementSibling;
      const line = Number(row.querySelector("button").textContent);
      return { path: row.closest("table").dataset.path, line, removed: row.matches(".removed"), text: box.value };
    });
  } else if (written().length && !confirm("Your line comments are sent only with a rejection. Go on without them?")) {
    event.preventDefault();
  }
});

document.addEventListener("posted", () => document.querySelectorAll(".comment").forEach((row) => row.remove()));
addEventListener("beforeunload", (event) => written().length && event.preventDefault());
