"""Finds withheld and redacted words in the documents that are going out.

Texts are compared as runs of eight words, so case, punctuation, quote marks and rewrapping do not matter.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Numbers
from tarapp.text.words import words

RUN = 8
_STOCK_TOPICS = 3  # words that older mail holds, under this many subjects, are a signature or a disclaimer
_NEVER = np.iinfo(np.int64).max
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(41)
_SENTENCE = re.compile(r"(?<=[.?!])\s|\n\s*\n")
_LONG_NUMBER = re.compile(r"\d(?:[-./]?\d){7,}")
Hashes: TypeAlias = NDArray[np.uint64]


class Likeness(StrEnum):
    """Each finishes the sentence "This document ... that one". The gravest comes first."""

    DUPLICATE = "is a duplicate of"
    NEAR = "is a near duplicate of"
    REDACTED = "shows words that are redacted in"
    QUOTES = "quotes"
    SUBJECT = "repeats the subject of"
    NAME = "gives the file name of"


@dataclass(frozen=True, slots=True)
class Origin:
    number: int
    family: int
    sent: int | None = None  # for an email, in seconds
    topic: str = ""  # its subject without RE and FW
    original: str | None = None  # the hash


@dataclass(frozen=True, slots=True)
class Secret:
    """A document that is withheld or, if `passages` is not None, redacted."""

    origin: Origin
    messages: Sequence[str]  # its own words first, then those that it quotes
    file_name: str = ""
    passages: Sequence[str] | None = None


class Leak(NamedTuple):
    document: int
    source: int
    likeness: Likeness


def _runs(said: Sequence[str], lengths: Iterable[int]) -> Iterator[Hashes]:
    """For each length, in rising order, a hash of every run of so many words."""
    single = np.fromiter(map(hash, said), np.int64, len(said)).view(np.uint64)
    hashes, length = single, 1
    for wanted in lengths:
        while length < wanted:
            hashes, length = hashes[:-1] * _MIX + single[length:], length + 1
        yield hashes


def shared_passages(text: str, other: str) -> list[str]:
    """The stretches of `text` that are made of runs which `other` holds too."""
    said = words(text)
    (mine,), (theirs,) = _runs(said, [RUN]), _runs(words(other), [RUN])
    shared = np.zeros(len(said), bool)
    shared[np.flatnonzero(np.isin(mine, theirs))[:, None] + np.arange(RUN)] = True
    edges = np.flatnonzero(np.diff(shared, prepend=False, append=False)).reshape(-1, 2)
    return [" ".join(said[start:end]) for start, end in edges]


class _Units(NamedTuple):
    """The runs that are looked for on behalf of one secret."""

    own: Hashes
    whole: Hashes
    sentences: Hashes  # shorter than a run, so they count only within the thread
    passages: Hashes
    brief: Hashes  # redacted passages shorter than a run
    name: Hashes
    subject: Hashes


class LeakFinder:
    """Give it every secret, then show it every outgoing document. It keeps the matches, never the texts."""

    def __init__(self) -> None:
        self._lengths = {RUN}
        self._secrets: list[tuple[Origin, bool, _Units]] = []
        self._seen: list[tuple[Origin, bool, bool, int]] = []
        self._matches: list[Numbers] = []

    def guard(self, secret: Secret) -> None:
        self._secrets.append((secret.origin, secret.passages is None, self._units(secret)))

    @cached_property
    def _hashes(self) -> Hashes:
        return np.unique(self._join(hashes for _, _, units in self._secrets for hashes in units))

    @cached_property
    def _sieve(self) -> NDArray[np.bool_]:
        """By the first bits of a hash. Nearly every run is no secret's, and fails here without a search."""
        sieve = np.zeros(1 << 64 - int(_SIEVE_SHIFT), bool)
        sieve[self._hashes >> _SIEVE_SHIFT] = True
        return sieve

    def __bool__(self) -> bool:
        return bool(self._secrets)

    @staticmethod
    def _join(arrays: Iterable[Hashes]) -> Hashes:
        return np.concatenate([np.zeros(0, np.uint64), *arrays])

    def _hashed(self, texts: Iterable[Sequence[str]]) -> Hashes:
        found: list[Hashes] = []
        for said in filter(None, texts):
            self._lengths.add(length := min(len(said), RUN))
            found += _runs(said, [length])
        return np.unique(self._join(found))

    def _units(self, secret: Secret) -> _Units:
        said = [words(message) for message in secret.messages]
        own = [text for text in said[:1] if len(text) >= 3 or sum(map(len, text)) >= 8]
        sentences = map(words, _SENTENCE.split("".join(secret.messages[:1])))
        subject = words(secret.origin.topic)
        numbers = _LONG_NUMBER.findall(" ".join(secret.passages or ()))
        passages = [text for text in map(words, [*(secret.passages or ()), *numbers]) if sum(map(len, text)) >= 4]
        return _Units(
            self._hashed(own),
            self._hashed([*own, *(text for text in said[1:] if len(text) >= RUN)]),
            self._hashed(text for text in sentences if 4 <= len(text) < RUN),
            self._hashed(text for text in passages if len(text) >= RUN),
            self._hashed(text for text in passages if len(text) < RUN),
            self._hashed([words(secret.file_name)] if "." in secret.file_name else []),
            self._hashed([subject] if secret.origin.sent is not None and len(subject) >= 4 else []),
        )

    def see(self, origin: Origin, text: str, redacted: bool = False, reply: bool = False, copies: int = 1) -> None:
        """`copies` is how many times `text` gives the document, as from its text file and from its PDF."""
        said, found = words(text), np.zeros(0, np.int64)
        if len(self._hashes):
            hashes = self._join(_runs(said, sorted(self._lengths)))
            hashes = hashes[self._sieve[hashes >> _SIEVE_SHIFT]]
            places = self._hashes.searchsorted(hashes)
            found = np.unique(places[self._hashes.take(places, mode="clip") == hashes])
        self._seen.append((origin, redacted, reply, len(said) // max(copies, 1)))
        self._matches.append(found.astype(np.int32))

    def leaks(self) -> Iterator[Leak]:
        if not self._seen:
            return
        outgoing = _Outgoing(self._seen, self._matches, self._hashes)
        for origin, withheld, units in self._secrets:
            found: dict[int, Likeness] = {}
            for likeness, rows in (outgoing.of_withheld if withheld else outgoing.of_redacted)(origin, units):
                for row in rows:
                    found.setdefault(self._seen[row][0].number, likeness)
            yield from (Leak(number, origin.number, likeness) for number, likeness in found.items())


_Found: TypeAlias = Iterator[tuple[Likeness, Iterable[int]]]


class _Outgoing:
    """Which outgoing documents, as rows, hold each run."""

    def __init__(self, seen: Sequence[tuple[Origin, bool, bool, int]], matches: Sequence[Numbers], hashes: Hashes):
        origins, redacted, replies, lengths = zip(*seen, strict=True)
        self._hashes, self._redacted, self._replies = hashes, np.array(redacted), np.array(replies)
        self._lengths = np.array(lengths)
        self._sent = np.array([_NEVER if origin.sent is None else origin.sent for origin in origins])
        self._families = np.array([origin.family for origin in origins])
        self._topics = np.array([hash(origin.topic or origin.number) for origin in origins])
        self._by_original: defaultdict[str | None, list[int]] = defaultdict(list)
        self._by_topic: defaultdict[str, list[int]] = defaultdict(list)
        for row, origin in enumerate(origins):
            self._by_original[origin.original].append(row)
            self._by_topic[origin.topic].append(row)
        runs = np.concatenate(matches)
        rows = np.repeat(np.arange(len(seen), dtype=np.int32), list(map(len, matches)))
        order = np.lexsort((self._topics[rows], runs))
        runs, self._rows = runs[order], rows[order]
        self._starts = runs.searchsorted(np.arange(len(hashes) + 1))
        self._first_sent = np.full(len(hashes), _NEVER)
        np.minimum.at(self._first_sent, runs, self._sent[self._rows])
        new_topic = (np.diff(runs, prepend=-1) != 0) | (np.diff(self._topics[self._rows], prepend=0) != 0)
        self._widespread = np.bincount(runs[new_topic], minlength=len(hashes)) >= _STOCK_TOPICS

    def _holders(self, hashes: Hashes) -> tuple[Numbers, NDArray[np.float64]]:
        """The rows that hold any of these runs, and the share of them that each holds."""
        runs = self._hashes.searchsorted(hashes)
        starts, ends = self._starts[runs], self._starts[runs + 1]
        held = [self._rows[start:end] for start, end in zip(starts[ends > starts], ends[ends > starts], strict=True)]
        rows, counts = np.unique(np.concatenate([np.zeros(0, np.int64), *held]), return_counts=True)
        return rows, counts / max(len(hashes), 1)

    def _older(self, hashes: Hashes, origin: Origin) -> NDArray[np.bool_]:
        """Which runs an older email holds too. This document did not say them first."""
        return self._first_sent[self._hashes.searchsorted(hashes)] < (-_NEVER if origin.sent is None else origin.sent)

    def _telling(self, hashes: Hashes, origin: Origin) -> Hashes:
        """Without stock wording, unless there is nothing else."""
        stock = self._older(hashes, origin) & self._widespread[self._hashes.searchsorted(hashes)]
        return hashes if stock.all() and len(hashes) > RUN else hashes[~stock]

    def _near(self, origin: Origin, units: _Units) -> Numbers:
        rows, shares = self._holders(self._telling(units.whole, origin))
        own = self._telling(units.own, origin)
        if len(own):  # a short reply is much like the long email that it quotes, yet is no copy of it
            holders, own_shares = self._holders(own)
            shares = shares * np.isin(rows, holders[own_shares >= 0.3])
        return rows[(shares >= 0.6) & (self._lengths[rows] < 1.3 * len(units.whole) + 50)]

    def of_withheld(self, origin: Origin, units: _Units) -> _Found:
        yield Likeness.DUPLICATE, self._by_original[origin.original] if origin.original else ()
        near, thread = self._near(origin, units), self._thread(origin)
        yield Likeness.NEAR, near[~self._replies[near]]
        yield Likeness.NEAR, thread[self._sent[thread] == origin.sent]  # however little it says
        rows, shares = self._holders(self._telling(units.own, origin))
        copies = [*near, *rows[shares >= 0.5]]
        # An older email excuses the words that it shares with this one, unless it is a copy itself.
        older = origin.sent is not None and (self._sent[copies] < origin.sent).any()
        yield Likeness.QUOTES, [*copies, *(rows if older else ())]
        yield Likeness.QUOTES, self._holders(units.whole[~self._older(units.whole, origin)])[0]
        rows, _ = self._holders(units.sentences[~self._older(units.sentences, origin)])
        yield (
            Likeness.QUOTES,
            rows[(self._topics[rows] == hash(origin.topic)) | (self._families[rows] == origin.family)],
        )
        if origin.sent is None or not (self._sent[thread] < origin.sent).any():
            yield Likeness.SUBJECT, thread[self._replies[thread] | (self._families[thread] == origin.family)]
            if not self._older(units.subject, origin).all():  # as in a quoted header
                rows, shares = self._holders(units.subject)
                yield Likeness.SUBJECT, rows[shares == 1]
        rows, shares = self._holders(units.name)
        yield Likeness.NAME, rows[(shares == 1) & (self._replies[rows] | (self._families[rows] == origin.family))]

    def _thread(self, origin: Origin) -> Numbers:
        return np.array(self._by_topic[origin.topic] if origin.topic else [], np.int64)

    def of_redacted(self, origin: Origin, units: _Units) -> _Found:
        copies = np.array(self._by_original[origin.original] if origin.original else [], np.int64)
        yield Likeness.DUPLICATE, copies[~self._redacted[copies]]
        yield Likeness.REDACTED, self._holders(np.append(units.brief, self._telling(units.passages, origin)))[0]
        near = self._near(origin, units)
        yield Likeness.NEAR, near[~self._redacted[near]]
