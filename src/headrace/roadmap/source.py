"""A roadmap's bytes as lines of text, and back again without loss."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass
from posixpath import normpath

MAX_BYTES = 4 * 1024 * 1024
MAX_LINES = 50_000

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

# One character for one, so that a column in the tidy text is the same column in the file.
# A byte that is not UTF-8 arrives as a surrogate, and is read as Windows-1252.
_TIDY = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_TIDY |= {code: " " for code in range(0x3001) if chr(code).isspace() and chr(code) not in "\t\r\n"} | {0xDCA0: " "}


class RoadmapError(Exception):
    """The file cannot be read at all. The message names the cause and the mend."""


@dataclass(frozen=True, order=True, slots=True)
class Place:
    line: int
    column: int


@dataclass(frozen=True, order=True, slots=True)
class Edit:
    at: Place
    remove: int
    insert: str


@dataclass(frozen=True)
class Source:
    bom: bytes
    codec: str
    lines: tuple[str, ...]

    @classmethod
    def decode(cls, data: bytes) -> "Source":
        if len(data) > MAX_BYTES:
            raise _too_big(f"{MAX_BYTES >> 20} MiB")
        bom = next((bom for bom in _BOMS if data.startswith(bom)), b"")
        codec = _BOMS.get(bom, "utf-8")
        try:
            text = data[len(bom) :].decode(codec, _errors(codec))
        except UnicodeDecodeError as error:
            raise RoadmapError(f"the roadmap is damaged {codec.upper()} ({error.reason}): save it as UTF-8") from None
        if "\0" in text:
            raise RoadmapError(
                "the roadmap is binary, or UTF-16 without a byte order mark: save it as Markdown in UTF-8"
            )
        lines = _LINE.findall(text)
        if len(lines) > MAX_LINES:
            raise _too_big(f"{MAX_LINES:,} lines")
        return cls(bom, codec, tuple(lines))

    def tidy_lines(self) -> list[str]:
        """The lines as a clean file would have them, without their ends."""
        return [line.translate(_TIDY).rstrip("\r\n") for line in self.lines]

    def edited(self, edits: Iterable[Edit]) -> bytes:
        lines = list(self.lines)
        for edit in sorted(edits, reverse=True):
            line, column = lines[edit.at.line], edit.at.column
            lines[edit.at.line] = line[:column] + edit.insert + line[column + edit.remove :]
        return self.bom + "".join(lines).encode(self.codec, _errors(self.codec))


def find_name(wanted: str, paths: Iterable[str]) -> str | None:
    """The path that is `wanted`, or failing that one that differs from it only in letter case."""
    wanted = normpath(wanted)
    alike = [path for path in paths if path.casefold() == wanted.casefold()]
    return wanted if wanted in alike else min(alike, default=None)


def _errors(codec: str) -> str:
    return "surrogateescape" if codec == "utf-8" else "strict"


def _too_big(limit: str) -> RoadmapError:
    return RoadmapError(f"the roadmap is too big, at over {limit}: move finished or distant work to another file")
