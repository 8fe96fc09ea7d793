"""Notices a title in a language that the gate has no words for."""

import re
import unicodedata

# The letters of English, French, German, Spanish, Portuguese, Italian and Dutch, and those that serve as symbols.
_KNOWN_LETTERS = frozenset("àáâãäæçèéêëìíîïñòóôõöœùúûüÿßªº" + "\u03bc\u03bb\u03c0\u03b1\u03b2\u03b4\u03c3\u03b5\u03c9")
# Other languages can go a whole title without a letter of their own: these are their small words and planning verbs.
_OTHER_WORDS = re.compile(
    r"\b(?:och|att|för|ikke|til|dla|oraz|nie|przez|untuk|yang|dengan|dari|ke|için|ile|bir|és|egy|pentru|sau"
    r"|o?publik(?:ow|uj|ov|as|er[ae]\b|ál)\w*|publiser\w*|lanser\w*|u[dt]gi\w+|släpp\w*|köp\w*|lägg|wyda\w+|dodaj|dodac"
    r"|kup(?:ic|it|i)?|koupit|vydat|nasadit|objavi\w*|julkais\w+|osta|lisää|terbit\w+|rilis|luncur\w+|beli|tambah\w*"
    r"|yayinla\w*|ekle|kiad\w+|lanseaz\w+|\w{0,20}(?:ää|öö)\w*)\b"
)


def unreadable(title: str) -> str:
    """A word that shows the title to be in such a language, or ""."""
    text = title.lower() if title.isascii() else unicodedata.normalize("NFKC", title).lower()
    if not text.isascii():
        for word in re.findall(r"[^\W\d_]+", text):
            unknown = any(not char.isascii() and char not in _KNOWN_LETTERS for char in word)
            if unknown and word.isalpha():
                return str(word[:20])
    other = _OTHER_WORDS.search(text)
    return other[0] if other else ""
