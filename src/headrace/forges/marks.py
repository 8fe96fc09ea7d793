"""The hidden first line by which headrace knows its own comments and pull requests, whoever's token wrote them."""

import re
from urllib.parse import quote, unquote

MARK = re.compile(r"<!-- headrace:(\S+) -->")
PULL = "pull"
CUT = "\n\n(cut here: the rest is in `headrace show`)"
MAX_BYTES = 65_000  # GitHub takes 65,536 characters, however it may count them


def marked(key: str, text: str) -> str:
    """The body as a forge will give it back, so that an unchanged one is not written again."""
    body = f"<!-- headrace:{quote(key)} -->\n{text}".replace("\r\n", "\n").replace("\0", "")
    data = body.rstrip().encode(errors="replace")
    return data.decode() if len(data) <= MAX_BYTES else data[:MAX_BYTES].decode(errors="ignore") + CUT


def mark_of(body: str) -> str | None:
    found = MARK.match(body)
    return unquote(found[1]) if found else None
