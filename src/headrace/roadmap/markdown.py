"""Markdown as tokens, and a line of it as the plain words and markers that it holds."""

import re
from collections.abc import MutableMapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from headrace.roadmap.source import RoadmapError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_DEPTH = 20
MAX_TITLE = 4000
MAX_MARKUP = 300_000

References = MutableMapping[str, Any]

_MAX_LEVEL = 2 * MAX_DEPTH  # a list and its item are a level each
_MARKUP = re.compile(r"[\\`*~\[<]|&[#\w]|(?<![^\W_])_|_(?![^\W_])")
# Bold, code and links that stand between spaces and hold no other markup. The parser is ten times slower on them.
_SIMPLE_SPAN = re.compile(
    r"(?<![^ (])(?:\*\*(?P<bold>[^\W_][\w :.,/'-]*(?<![ _]))\*\*|`(?P<code>[^`\s](?:[^`\n]*[^`\s])?)`"
    r"|\[(?P<link>[\w :.,/#'-]+)\]\((?:https?://)?[\w./#?=%-]+\))(?![^ :,.;)])"
)
# Block rules that are tried on every line, and what a file must hold for each to matter.
_SIGNS = {
    "table": re.compile(r"\|"),
    "lheading": re.compile(r"[-=][ \t]*$", re.MULTILINE),
    "fence": re.compile(r"```|~~~"),
    "blockquote": re.compile(r">"),
    "html_block": re.compile(r"<"),
    "reference": re.compile(r"\]:"),
}
_MARKER = re.compile(r"<!--\s*headrace\s*:\s*([\w-]*)(.{0,400}?)-->", re.IGNORECASE | re.DOTALL)
_STRIKE_TAG = re.compile(r"<(/?)(?:s|del|strike)>", re.IGNORECASE)
_ONE_TILDE = re.compile(r"~[^~\s][^~]*(?<!\s)~")


@dataclass(frozen=True, slots=True)
class Marker:
    word: str
    argument: str
    line: int


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str = ""
    standing: str = ""
    """What is left of the text when the struck parts are taken away."""
    prose: str = ""
    """What is left of it without code and links."""
    markers: tuple[Marker, ...] = ()

    @property
    def struck(self) -> bool:
        return self.standing != self.text and not any(char.isalnum() for char in self.standing)


@cache
def _parser(*unneeded: str, nesting: int = _MAX_LEVEL + 4) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most commands never read a roadmap

    parser = MarkdownIt("commonmark", {"maxNesting": nesting}).enable(["table", "strikethrough"])
    # Only titles need their inline markup parsed, and most have none.
    return parser.disable(["inline", *unneeded])


def blocks(lines: list[str], references: References) -> "list[Token]":
    text = "\n".join(lines)
    if sum(map(text.count, "*_`~[<")) > MAX_MARKUP:
        raise RoadmapError(
            f"the roadmap is too big, at over {MAX_MARKUP:,} characters of markup: move part of it to another file"
        )
    unneeded = [rule for rule, sign in _SIGNS.items() if not sign.search(text)]
    tokens = _parser(*unneeded).parse(text, references)
    for token in tokens:
        # Past its nesting limit the parser drops text without a word, so stop short of that.
        if token.level > _MAX_LEVEL and token.type in ("list_item_open", "blockquote_open") and token.map:
            raise RoadmapError(
                f"the roadmap is too deep at line {token.map[0] + 1}: "
                f"nest lists and quotes at most {MAX_DEPTH} levels, and use headings for the rest"
            )
    return tokens


def markers_in(html: str, line: int) -> list[Marker]:
    return [Marker(word.lower(), rest.lstrip(": ").strip(), line) for word, rest in _MARKER.findall(html)]


def phrase(content: str, line: int, references: References) -> Phrase:
    if not _MARKUP.search(content):
        text = _squeeze([content])
        return Phrase(text, text, text)
    if len(content) <= MAX_TITLE and (simple := _simple(content)):
        return simple
    return _parsed(content, line, references)


def _simple(content: str) -> Phrase | None:
    prose = _SIMPLE_SPAN.sub(lambda span: span["bold"] or " ", content)
    if _MARKUP.search(prose) or _MARKUP.search(
        text := _SIMPLE_SPAN.sub(lambda span: span[span.lastindex or 0], content)
    ):
        return None
    text = _squeeze([text])
    return Phrase(text, text, _squeeze([prose]))


def _parsed(content: str, line: int, references: References) -> Phrase:
    content, overflow = content[:MAX_TITLE], content[MAX_TITLE:]
    if _ONE_TILDE.fullmatch(content):
        content = f"~{content}~"  # GitHub strikes with one tilde as well as two
    words: list[str] = []
    standing: list[str] = []
    prose: list[str] = []
    markers = markers_in(overflow, line)
    strikes = links = 0
    parser = _parser(nesting=5)  # the cost of unclosed brackets grows with this
    for token in parser.inline.parse(content, parser, references, []):
        match token.type:
            case "s_open" | "s_close":
                strikes += token.nesting
            case "link_open" | "link_close":
                links += token.nesting
            case "html_inline":
                markers += markers_in(token.content, line)
                if tag := _STRIKE_TAG.fullmatch(token.content):
                    strikes += -1 if tag[1] else 1
            case "text" | "text_special" | "code_inline" | "softbreak" | "hardbreak":
                piece = " " if token.type.endswith("break") else token.content
                words.append(piece)
                standing.append(piece if strikes <= 0 else " ")
                prose.append(" " if links or token.type == "code_inline" else piece)
    text = _squeeze(words)
    return Phrase(text, text if words == standing else _squeeze(standing), _squeeze(prose), tuple(markers))


def _squeeze(pieces: list[str]) -> str:
    return " ".join("".join(pieces).split())[:MAX_TITLE]
