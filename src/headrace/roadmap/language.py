"""Notices a title in a language that the gate has no words for."""

import re
import unicodedata
from functools import lru_cache

# The letters of English, French, German, Spanish, Portuguese, Italian and Dutch, and those that serve as symbols.
_KNOWN_LETTERS = frozenset("àáâãäæçèéêëìíîïñòóôõöœùúûüÿßªº" + "\u03bc\u03bb\u03c0\u03b1\u03b2\u03b4\u03c3\u03b5\u03c9")
# Other languages can go a whole title without a letter of their own, more so when typed without accents.
_OTHER_WORD = re.compile(
    # Small words
    r"och|att|för|ikke|til|dla|oraz|nie|przez|untuk|yang|dengan|dari|ke|için|icin|ile|bir|és|egy|pentru|sau|catre"
    # Publish, buy and add
    r"|o?publik(?:ow|uj|ov|as|er[ae]$|ál)\w*|publiser\w*|lanser\w*|u[dt]gi\w+|släpp\w*|köp\w*|lägg|wyda\w+|doda[jc]"
    r"|kup(?:ic|it|i)?|koupit|vydat|nasadit|objavi\w*|julkais\w+|osta|terbit\w+|rilis|luncur\w+|beli|tambah\w*"
    r"|yayinla\w*|ekle|kiad\w+|lanseaz\w+|satin|cumpar\w+|pridat|wdroz\w+"
    # Send, upload and delete
    r"|wysl\w+|skicka|kirim\w*|trimite\w*|g[oö]nder\w*|odeslat|poslat|posalji|l[aä]het[aä]|k[uü]ld\w*|y[uü]kle\w*|unggah"
    r"|usun\w*|smazat|poista|hapus\w*|sterge\w*|radera|slett?|obrisi|t[oö]rl\w+"
    # Spellings and endings
    r"|\w*(?:ää|öö|prz|cz[aeiouykn](?!ch)|szy|dzi|(?:hets|heds)\w{3})\w*"
    r"|\w{4,}(?:owac|ovat|[ae]nie|kan|nya|mek|mak|lari|leri|ului|ilor)"
)
_WORDS = re.compile(r"[^\W\d_]+")
_MAX_WORD = 40


def unreadable(title: str) -> str:
    """A word that shows the title to be in such a language, or ""."""
    text = title.lower() if title.isascii() else unicodedata.normalize("NFKC", title).lower()
    return next(filter(_is_foreign, _WORDS.findall(text)), "")[:20]


@lru_cache(maxsize=4096)
def _is_foreign(word: str) -> bool:
    if any(char.isalpha() and not char.isascii() and char not in _KNOWN_LETTERS for char in word):
        return True
    return len(word) <= _MAX_WORD and bool(_OTHER_WORD.fullmatch(word))
