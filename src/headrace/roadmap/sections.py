"""Headings under which a checkbox is not work to be done."""

import re

from headrace.roadmap.gate import fold
from headrace.roadmap.keys import words

_PARTS = re.compile(r"[:()\[\]/,&|\u2013\u2014]| - | and | or ")
_SET_ASIDE = (
    r"(?:explicit(?:ly)? |currently )?(?:not (?:in|for) (?:the )?(?:mvp|v\d[\d ]*|this \w+)|"
    r"(?:non|anti) ?goals?|out of scope|not (?:in scope|planned|doing|now|on the roadmap|pursuing)"
    r"|(?:(?:things|what) )?(?:we )?(?:won ?t|will not|(?:re|are) not(?: going to)?)(?: be)? ?"
    r"(?:do|fix|have|build|implement)(?:ing)?"
    r"|dropped|rejected|declined|abandoned|cancell?ed|discarded|scrapped|descoped|obsolete|superseded|archived"
    r"|some ?day(?: maybe)?|maybe(?: later| some ?day)?|ice ?box|parked|parking lot|on hold|deferred|postponed|shelved"
    r"|graveyard|nicht ziele|nicht geplant|verworfen|irgendwann|hors perimetre|non objectifs|abandonnee?s?|un jour"
    r"|fuera de(?:l)? alcance|descartad[oa]s?|algun dia|fora d[eo] escopo|fuori ambito|scartat[eio]|buiten scope"
    r")(?: (?:ideas|features|items|tasks|work|plans|proposals))?"
    r"(?: (?:for|to|until|in) (?:the |this )?(?:now|later|mvp|release|version|(?:v|phase )?\d[\d ]*))?"
)
_RULES = (
    r"(?:[\w ]+ )?(?:done|acceptance|success|exit|release|completion) criteria|definition of (?:done|ready)|legend"
    r"|(?:pr|pull request|code review|review|contributor|contribution) checklist"
)


def set_aside(title: str) -> bool:
    """Whether a heading says that its work is not planned. "Dropped frames" does not: a whole part has to say so."""
    # "Archive and restore" is a feature.
    return _says(_SET_ASIDE, title) or words(title) == ["archive"]


def states_rules(title: str) -> bool:
    """Whether its checkboxes are conditions that other work has to meet."""
    return _says(_RULES, title)


def _says(pattern: str, title: str) -> bool:
    parts = (" ".join(re.findall(r"[a-z\d]+", part)).lstrip("0123456789 ") for part in _PARTS.split(fold(title[:200])))
    return any(re.fullmatch(pattern, part) for part in parts)
