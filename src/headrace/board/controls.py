"""The button for a command. Every wait names the command that would move it, so the board needs no rules of its own."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote


@dataclass(frozen=True)
class Control:
    label: str
    path: str
    body: Mapping[str, object] = field(default_factory=dict)
    confirm: str = ""  # asked first, where the step cannot be taken back
    first: bool = True  # the one that is most likely wanted
    link: bool = False  # a page to open, not a call to make


def controls(command: str | None, head: str | None = None) -> list[Control]:
    """Empty where the command needs a terminal, or a person's own words. `head` is the item's, as it is shown."""
    match _words(command or ""):
        case ["approve", word] if "@" in word:
            item, _, named = word.partition("@")
            return [_read(item), Control("Approve", f"/api/items/{item}/approve", {"head": named})]
        case ["pack", "apply", word] if head:
            item = word.partition("@")[0]
            sure = f"Item {item} changes protected paths. Apply it?"
            return [_read(item), Control("Apply", f"/api/items/{item}/approve", {"head": head, "pack": True}, sure)]
        case ["grant" | "retry" | "release" as verb, item]:
            return [Control(verb.title(), f"/api/items/{item}/{verb}")]
        case ["cancel", item]:
            return [Control("Cancel", f"/api/items/{item}/cancel", {}, f"Cancel item {item}?", first=False)]
        case ["assign", item, team]:
            return [Control(f"Assign to {team}", f"/api/items/{item}/assign", {"teams": [team]})]
        case ["order", *items] if all(map(str.isdecimal, items)):
            return [Control("Move ahead", "/api/gate/order", {"items": list(map(int, items))}, first=False)]
        case ["accept", entry]:
            return [Control("File it", f"/api/inbox/{entry}/accept")]
        case ["pull", product, title]:
            sure = f'Let an agent build "{title}"?'
            return [Control("Pull", f"/api/products/{quote(product)}/pull", {"title": title}, sure)]
        case ["deploy", product]:
            return [Control("Deploy", f"/api/products/{quote(product)}/deploy", {}, f"Deploy {product}?")]
        case ["deploy", product, "--record"]:
            return [Control("It took effect", f"/api/products/{quote(product)}/deploy", {"record": True}, first=False)]
        case ["resume"]:
            return [Control("Resume", "/api/resume")]
        case ["resume", "--team" | "--product" as flag, name]:
            return [Control("Resume", "/api/resume", {flag.removeprefix("--"): name})]
        case ["logs", "--run", run]:
            return [_open("Read the log", f"/runs/{quote(run)}")]
        case ["why" | "show" | "logs", item] if item.isdecimal():
            return [_open("See why", f"/items/{item}")]
        case ["why", subject]:
            return [_open(f"Ask about {subject}", f"/why/{quote(subject)}")]
        case ["gate"]:
            return [_open("Open the gate", "/gate")]
        case ["list"]:
            return [_open("See the items", "/items")]
        case ["status" | "audit"]:
            return [_open("See the jobs", "/jobs")]
    return []


def _words(command: str) -> list[str]:
    try:
        program, *words = shlex.split(command)
    except ValueError:
        return []
    return [word for word in words if word != "--"] if program == "headrace" else []


def _read(item: str) -> Control:
    return _open("Review", f"/items/{item}/change")


def _open(label: str, path: str) -> Control:
    return Control(label, path, first=False, link=True)
