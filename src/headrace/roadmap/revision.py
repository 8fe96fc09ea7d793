"""Follows milestones from one revision of a roadmap to the next, so that an edit files nothing twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from headrace.model.milestone import Roadmap
from headrace.roadmap.keys import slug
from headrace.roadmap.rewording import Likeness, content_words, likeness

_CANDIDATES = 8
_THOROUGH_PAIRS = 250_000  # past this many, candidates are picked by a cheaper measure

Titles = dict[str, str]


@dataclass(frozen=True)
class Followed:
    """What became of each key that vanished. Every one is in exactly one of the three."""

    moved: dict[str, str]
    """Old key to new key: the same milestone, elsewhere or in other words."""
    doubtful: dict[str, str]
    """Old key to the new key that may be the same. A person should say."""
    gone: frozenset[str]


def follow(old: Sequence[tuple[str, str]], new: Roadmap) -> Followed:
    """`old` is the (key, title) of every milestone in the revision before."""
    before, now = dict(old), {milestone.key: milestone.title for milestone in new.milestones}
    vanished = {key: title for key, title in before.items() if key not in now}
    appeared = {key: title for key, title in now.items() if key not in before}
    moved: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    # Equal titles that kept their nearest headings pair off first.
    for nearest in (2, 1, 0):
        for was, key in list(_same_titles(vanished, appeared, nearest)):
            moved[was] = key
            del vanished[was], appeared[key]
    for was, key, verdict in _reworded(vanished, appeared):
        (moved if verdict is Likeness.SAME else doubtful)[was] = key
    return Followed(moved, doubtful, frozenset(vanished.keys() - moved.keys() - doubtful.keys()))


def _same_titles(vanished: Titles, appeared: Titles, nearest: int) -> Iterator[tuple[str, str]]:
    groups: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, titles in enumerate((vanished, appeared)):
        for key, title in titles.items():
            groups[*key.split("/")[-1 - nearest : -1], slug(title)][side].append(key)
    for olds, news in groups.values():
        if len(olds) == len(news):
            for was in olds:
                news.remove(key := _closest(was, news))
                yield was, key


def _closest(key: str, keys: list[str]) -> str:
    if len(keys) == 1:
        return keys[0]
    from rapidfuzz import fuzz, process

    return process.extract(key, keys, scorer=fuzz.ratio, limit=1)[0][0]


def _reworded(vanished: Titles, appeared: Titles) -> Iterator[tuple[str, str, Likeness]]:
    if not vanished or not appeared:
        return
    from rapidfuzz import fuzz, process
    from rapidfuzz.distance import OSA

    keys = list(appeared)
    stems = [content_words(title) for title in appeared.values()]
    texts = [" ".join(each) for each in stems]
    scorer = fuzz.token_set_ratio if len(vanished) * len(appeared) <= _THOROUGH_PAIRS else fuzz.ratio
    pairs = []
    for was, title in vanished.items():
        own = content_words(title)
        for _, _, index in process.extract(" ".join(own), texts, scorer=scorer, limit=_CANDIDATES):
            if verdict := likeness(own, stems[index], OSA.distance):
                pairs.append((verdict, fuzz.ratio(was, keys[index]), was, keys[index]))
    sure = Counter(key for verdict, _, *ends in pairs if verdict is Likeness.SAME for key in ends)
    taken: set[str] = set()
    for verdict, _, was, key in sorted(pairs, reverse=True):
        if was not in taken and key not in taken:
            taken.update((was, key))
            # One line split in two, or two joined in one, is for a person to settle.
            yield was, key, verdict if sure[was] == sure[key] == 1 else Likeness.DOUBTFUL
