"""Whether two titles name the same work. Letters mislead here ("import", "export"), so words are compared."""

import re
from collections.abc import Callable
from enum import IntEnum

from headrace.roadmap.keys import words


class Likeness(IntEnum):
    DIFFERENT = 0
    DOUBTFUL = 1
    SAME = 2


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$", "", word)


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, text.split()))


_FILLER = _stems(
    "a an the of for to in into on at by as with via and or our its new some basic simple initial also please "
    "add implement build create make write provide introduce support allow let feature"
)
_REVERSING = _stems("no not non never without remove drop delete disable deprecate revert undo stop")
# Work about a thing is not the thing.
_ABOUT = _stems("test document docs documentation benchmark fix refactor")
_OPPOSITES = [
    _stems(pair)
    for pair in re.split(
        ", ",
        "import export, upload download, read write, encode decode, encrypt decrypt, enable disable, login logout, "
        "push pull, client server, input output, start stop, open close, show hide, send receive, backup restore, "
        "frontend backend, light dark, min max, undo redo, upgrade downgrade, request response, ios android",
    )
]


def content_words(title: str) -> list[str]:
    stems = [_stem(word) for word in words(re.sub(r"(?i)(?:(?:closes|fixes|issue) )?#\d+", "", title))]
    return list(dict.fromkeys([stem for stem in stems if stem not in _FILLER] or stems))


def likeness(old: list[str], new: list[str], distance: Callable[[str, str], int]) -> Likeness:
    """Compares two titles' content words. `distance` counts the typing errors between two words."""
    lost = [word for word in old if word not in new]
    mended = {word: was for word in new if word not in old for was in lost if _is_typo(was, word, distance)}
    new = [mended.get(word, word) for word in new]
    if "".join(old) == "".join(new) and not any(word.isdigit() for word in old + new):
        return Likeness.SAME  # "log in" and "login"
    shared = [word for word in old if word in new]
    removed, added = set(old).difference(new), set(new).difference(old)
    if not shared or any(pair & removed and pair & added for pair in _OPPOSITES):
        return Likeness.DIFFERENT
    if removed and added:
        changed = max(len(removed), len(added))
        renumbered = all(any(map(str.isdigit, word)) for word in removed | added)
        enough = len(shared) >= (4 if renumbered else changed)
        return Likeness.DOUBTFUL if enough else Likeness.DIFFERENT
    extra = removed | added
    reordered = shared != [word for word in new if word in old]  # "CSV to JSON" is not "JSON to CSV"
    if reordered or extra & (_REVERSING | _ABOUT) or 2 * len(extra) > len(shared):
        return Likeness.DOUBTFUL
    return Likeness.SAME


def _is_typo(one: str, other: str, distance: Callable[[str, str], int]) -> bool:
    return (
        max(len(one), len(other)) >= 5 and (one + other).isalpha() and one[0] == other[0] and distance(one, other) < 2
    )
