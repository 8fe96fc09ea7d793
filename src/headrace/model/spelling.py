"""What a person probably meant to type."""

from collections.abc import Iterable


def closest(word: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches  # only errors need it

    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(word[:100].lower(), by_lower_case, n=1)
    return by_lower_case[close[0]] if close else None
