"""What headrace writes on a forge: a hidden first line by which it knows its own, and others' words made harmless."""

import re
from urllib.parse import quote, unquote

MARK = re.compile(r"<!-- headrace:(\S+) -->")
PULL = "pull"
ROADMAP = "roadmap"  # a pull request of ticks, which is no item's change
CUT = "\n\n(cut here: the rest is in `headrace show`)"
MAX_BYTES = 65_000  # GitHub takes 65,536 characters, however it may count them
# What begins a mention, a reference, a tag, an entity, an image, a link or a command.
LIVE = re.compile(r"[@#!<&](?=\S)|\](?=[(:\[])|:(?=//)|\bgh-|\bwww(?=\.)|(?<!\S)/(?=\w)", re.IGNORECASE)
NO_WIDTH = "\u200b"


def inert(text: str) -> str:
    """It reads the same, and closes no issue, calls nobody, loads nothing and commands no bot."""
    return LIVE.sub(rf"\g<0>{NO_WIDTH}", text)


def quoted(text: str) -> str:
    """A quotation ends whatever was opened inside it, such as a code block."""
    return "\n".join(f"> {line}" for line in inert(text).strip().splitlines())


def marked(key: str, text: str) -> str:
    """The body as a forge will give it back, so that an unchanged one is not written again."""
    body = f"<!-- headrace:{quote(key)} -->\n{text}".replace("\r\n", "\n").replace("\0", "")
    data = body.rstrip().encode(errors="replace")
    return data.decode() if len(data) <= MAX_BYTES else data[:MAX_BYTES].decode(errors="ignore") + CUT


def mark_of(body: str) -> str | None:
    found = MARK.match(body)
    return unquote(found[1]) if found else None
