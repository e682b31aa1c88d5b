"""Turns one document into what the model keeps of it: a code for each word's stem, in order.

The codes are hashes, so they depend on no vocabulary: a word first seen in a later load can be learnt, and a packet
can carry them. Import workers run this, so it imports nothing heavy.
"""

from array import array
from collections.abc import Iterable
from pathlib import PurePosixPath
from zlib import crc32

import Stemmer

from tarapp.domain.items import Header
from tarapp.text.words import words as split

VERSION = 1  # raise it when the bytes change, and matters make their features again
BREAK = 0  # ends the title, the participants and the text; no phrase spans it
_REMEMBERED = 500_000


class _Codes(dict[str, int]):
    """Stems and hashes each distinct word once."""

    def __missing__(self, word: str) -> int:
        if len(self) > _REMEMBERED:
            self.clear()
        stem = Stemmer.Stemmer("english", 0).stemWord(word)  # a stemmer cannot be shared between threads
        self[word] = code = crc32(stem.encode(errors="replace")) or 1
        return code


_codes = _Codes()


def codes(words: Iterable[str]) -> "array[int]":
    return array("I", list(map(_codes.__getitem__, words)))


def featurise(header: Header, file_name: str, words: list[str], text: str) -> bytes:
    title = header.subject or PurePosixPath(file_name).stem
    people = f"{header.sender} {header.to} {header.cc} {header.bcc}"
    end = array("I", [BREAK])
    return (codes(split(title)) + end + codes(split(people)) + end + codes(words) + end).tobytes()
