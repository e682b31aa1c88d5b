"""Turns one document into what the model keeps of it: its date, and a code for each word and address, in order.

The codes are hashes, so they depend on no vocabulary: a word first seen in a later load can be learnt, and a packet
can carry them. Import workers run this, so it imports nothing heavy.
"""

import re
import threading
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from zlib import crc32

import Stemmer

from tarapp.domain.items import Header
from tarapp.text.words import words as split

VERSION = 2  # raise it when the bytes change, and matters make their features again
FORM_BITS = 10  # a code's high bits are its stem's hash; these tell the stem's forms apart, and are 0 for the stem
_REMEMBERED = 300_000
_WORDS_IN_FULL = 20_000  # after these, each word is kept once
_LONGEST_TITLE = 300
_FIELD = re.compile(
    r"(from|to|cc|bcc|subject|date|sent|message-id|in-reply-to|references|reply-to|received|return-path|importance"
    r"|mime-version|content-[a-z-]+|x-[a-z-]+):(.*(?:\n[ \t].*)*)\n",
    re.IGNORECASE,
)
_ADDRESS_PARTS = re.compile(r"[^\s,;<>\"']+")


class Features(NamedTuple):
    day: int  # as `date.toordinal` counts, or 0
    in_order: bool
    title: Sequence[int]
    addresses: Sequence[int]
    text: Sequence[int]

    def pack(self) -> bytes:
        head = [self.day, self.in_order, len(self.title), len(self.addresses)]
        return array("I", [*head, *self.title, *self.addresses, *self.text]).tobytes()

    @classmethod
    def unpack(cls, data: bytes) -> "Features":
        day, in_order, titled, addressed, *rest = array("I", data)
        return cls(day, bool(in_order), rest[:titled], rest[titled:][:addressed], rest[titled + addressed :])


class _English(threading.local):
    """A stemmer cannot be shared between threads."""

    def __init__(self) -> None:
        self.stem = Stemmer.Stemmer("english", 0).stemWord


class _Codes(dict[str, int]):
    """Stems and hashes each distinct word once."""

    def __missing__(self, word: str) -> int:
        if len(self) > _REMEMBERED:
            self.clear()
        stem = _english.stem(word)
        form = 0 if stem == word else 1 + _hash(word) % ((1 << FORM_BITS) - 1)
        self[word] = code = _hash(stem) >> FORM_BITS << FORM_BITS | form
        return code


_english, _codes = _English(), _Codes()


def codes(words: Iterable[str]) -> list[int]:
    return list(map(_codes.__getitem__, words))


def featurise(header: Header, file_name: str, words: list[str], text: str) -> bytes:
    if not header.sender:
        header, end = _written_header(header, text)
        words, text = words[len(split(text[:end])) :], text[end:]
    named = codes(split(header.subject or file_name.rpartition(".")[0]))
    first_line, more, _ = text[:_LONGEST_TITLE].lstrip().partition("\n")
    heading = codes(split(first_line)) if more and not header.sender and not header.subject else []
    people = f"{header.sender} {header.to} {header.cc} {header.bcc}".lower()
    addresses = [*_addresses(people), *(f"from {address}" for address in _addresses(header.sender.lower()))]
    if len(words) > _WORDS_IN_FULL:
        words = [*words[:_WORDS_IN_FULL], *dict.fromkeys(words[_WORDS_IN_FULL:])]
    said = named + codes(split(people)) + codes(words)
    day = header.date.toordinal() if header.date else 0
    return Features(day, True, named + heading, list(map(_hash, addresses)), said).pack()


def _written_header(header: Header, text: str) -> tuple[Header, int]:
    """Load files and printouts often give an email's header only as the top of its text. Returns where that ends."""
    fields: dict[str, str] = {}
    end = 0
    while field := _FIELD.match(text, end):
        name, end = field[1].lower(), field.end()
        fields[name] = f"{fields.get(name, '')} {field[2]}".strip()
    if not fields.get("from"):
        return header, 0
    date = header.date
    with suppress(ValueError, OverflowError):
        date = date or parsedate_to_datetime(fields.get("date") or fields.get("sent", ""))
    subject, to = header.subject or fields.get("subject", ""), f"{fields.get('to', '')} {fields.get('cc', '')}"
    hidden = " ".join(sorted(set(_ADDRESS_PARTS.findall(fields.get("bcc", ""))) - set(_ADDRESS_PARTS.findall(to))))
    return replace(header, subject=subject, sender=fields["from"], to=to, bcc=hidden, date=date), end


def _addresses(people: str) -> list[str]:
    return [part for part in _ADDRESS_PARTS.findall(people) if "@" in part]


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))
