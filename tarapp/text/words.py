"""Splits text into words, for the index, the model and highlights alike.

Case and accents are ignored. Chinese, Japanese and Thai put no spaces between words, so each of their
characters is a word, and a phrase search finds a run of them.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u30fc\uff70"
_MARKS = r"\p{M}\u00ad\uff9e\uff9f"  # the soft hyphen is invisible, so it does not end a word
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_WORD = regex.compile(rf"[{_UNSPACED}][{_MARKS}]*|{_LETTER}[{_LETTER}{_MARKS}]*", regex.V1)
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad]")
_NOT_IN_A_WORD = regex.compile(r"[^\p{L}\p{N}\p{M}]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "œ": "oe", "æ": "ae"})  # NFKD keeps these
_ASCII = bytes(code if chr(code).isalnum() else 32 for code in range(128)).lower().ljust(256)


class Token(NamedTuple):
    word: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word as it is indexed."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_STROKED)
    return unicodedata.normalize("NFC", _NOT_IN_A_WORD.sub("", plain)) or word


def words(text: str) -> list[str]:
    """The words of `tokens`, without their offsets, and many times faster."""
    if text.isascii():
        return text.encode().translate(_ASCII).decode().split()
    return list(map(fold, _WORD.findall(text)))


def tokens(text: str) -> Iterator[Token]:
    for match in _WORD.finditer(text):
        yield Token(fold(match[0]), match.start(), match.end())
