"""Lines out of output that arrives in pieces of any size."""

import re
from collections.abc import Iterable, Iterator

LONGEST = 2**20

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """`text` without anything that a terminal would obey or that cannot be encoded."""
    return _CONTROL.sub("", _ESCAPE.sub("", text))


def shorten(text: str, size: int) -> str:
    """Keeps both ends: a request is stated first, and a log's fault comes last."""
    if len(text) <= size:
        return text
    half = size // 2
    return f"{text[:half]} [{len(text) - 2 * half} characters left out] {text[-half:]}"


def lines_of(output: Iterable[bytes]) -> Iterator[bytes]:
    """Each line as soon as it is whole. A very long one is broken up."""
    rest = b""
    for piece in output:
        *whole, rest = (rest + piece).split(b"\n")
        yield from whole
        if len(rest) > LONGEST:
            yield rest
            rest = b""
    if rest:
        yield rest


def excerpt(output: str, count: int = 8) -> Iterator[str]:
    """The first lines of a tool's output, indented for a transcript."""
    lines = output.splitlines()
    yield from (f"    {line[:200]}" for line in lines[:count])
    if len(lines) > count:
        yield "    ..."
