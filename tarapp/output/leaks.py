"""Finds withheld and redacted words in the documents that are going out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers, distinct
from tarapp.output.patterns import unescaped
from tarapp.output.runs import RUN, Hashes, joined, runs
from tarapp.output.secrets import Origin, Secret, long_numbers, opening
from tarapp.text.words import words

_STOCK_TOPICS = 3  # words that older mail holds, under this many subjects, are a signature or a disclaimer
_NEVER = np.iinfo(np.int64).max
_SIEVE_SHIFT = np.uint64(41)


class Likeness(StrEnum):
    """Each finishes the sentence "This document ... that one". The gravest comes first."""

    DUPLICATE = "is a duplicate of"
    NEAR = "is a near duplicate of"
    REDACTED = "shows words that are redacted in"
    QUOTES = "quotes"
    SUBJECT = "repeats the subject of"
    NAME = "gives the file name of"


class Leak(NamedTuple):
    document: int
    source: int
    likeness: Likeness
    buried: bool  # its native holds secret words that its text does not


class _Seen(NamedTuple):
    origin: Origin
    redacted: bool
    length: int
    opening: int
    held: Numbers  # the secrets' runs that it holds
    said: Numbers  # those of them that it does not merely quote
    buried: bool


class LeakFinder:
    """Show it every outgoing document. It keeps the matches, never the texts."""

    def __init__(self, secrets: Sequence[Secret]):
        self._secrets, self._seen = secrets, list[_Seen]()
        self._lengths = sorted({RUN}.union(*(secret.lengths for secret in secrets)))
        self._numbers = any(secret.has_numbers for secret in secrets)
        self._hashes = distinct(joined(secret.hashes for secret in secrets))

    @cached_property
    def _sieve(self) -> Mask:
        """By the first bits of a hash. Nearly every run is no secret's, and fails here without a search."""
        sieve = np.zeros(1 << 64 - int(_SIEVE_SHIFT), bool)
        sieve[self._hashes >> _SIEVE_SHIFT] = True
        return sieve

    def __bool__(self) -> bool:
        return bool(self._secrets)

    def _held(self, text: str, said: Sequence[str] = ()) -> Numbers:
        """`said` saves splitting the text again."""
        spellings = [said or words(text), words(plain) if (plain := unescaped(text)) != text else ()]
        spellings.append(list(long_numbers(text) if self._numbers else ()))
        hashes = joined(found for one in filter(None, spellings) for found in runs(one, self._lengths))
        hashes = hashes[self._sieve[hashes >> _SIEVE_SHIFT]]
        places = self._hashes.searchsorted(hashes)
        return np.unique(places[self._hashes.take(places, mode="clip") == hashes]).astype(np.int32)

    def see(self, origin: Origin, text: str, redacted: bool, native: str, own: str | None, copies: int = 1) -> None:
        """`native` is the text buried in its native, and `own` what an email says itself, if that is known.

        `copies` is how many times `text` gives the document, as from its text file and from its PDF.
        """
        shown = self._held(text, whole := words(text))
        held = np.union1d(shown, self._held(native)) if native else shown
        said = held if own is None or not len(held) else self._held(own)
        length = len(whole) // max(copies, 1)
        self._seen.append(
            _Seen(origin, redacted, length, opening(words(own or "")), held, said, len(held) > len(shown))
        )

    def leaks(self) -> Iterator[Leak]:
        if not self._seen:
            return
        outgoing = _Outgoing(self._seen, self._hashes)
        for secret in self._secrets:
            found: dict[int, Likeness] = {}
            for likeness, rows in (outgoing.of_withheld if secret.withheld else outgoing.of_redacted)(secret):
                for row in rows:
                    found.setdefault(row, likeness)
            for row, likeness in found.items():
                seen = self._seen[row]
                if not secret.withheld or seen.origin.number != secret.origin.number:
                    yield Leak(seen.origin.number, secret.origin.number, likeness, seen.buried)


_Found: TypeAlias = Iterator[tuple[Likeness, Iterable[int]]]


class _Outgoing:
    """Which outgoing documents, as rows, hold each run."""

    def __init__(self, seen: Sequence[_Seen], hashes: Hashes):
        origins, redacted, lengths, openings, held, said, _ = zip(*seen, strict=True)
        self._hashes = hashes
        self._redacted, self._lengths, self._openings = np.array(redacted), np.array(lengths), np.array(openings)
        self._replies = np.array([origin.reply for origin in origins])
        self._sent = np.array([_NEVER if origin.sent is None else origin.sent for origin in origins])
        self._families = np.array([origin.family for origin in origins])
        self._topics = np.array([hash(origin.topic or origin.number) for origin in origins])
        self._by_original: defaultdict[str | None, list[int]] = defaultdict(list)
        self._by_topic: defaultdict[str, list[int]] = defaultdict(list)
        for row, origin in enumerate(origins):
            self._by_original[origin.original].append(row)
            self._by_topic[origin.topic].append(row)
        self._first_sent, self._first_said = self._earliest(held), self._earliest(said)
        found = np.concatenate(held)
        rows: Numbers = np.repeat(np.arange(len(seen), dtype=np.int32), list(map(len, held)))
        order = np.lexsort((self._topics[rows], found))
        found, self._rows = found[order], rows[order]
        self._starts = found.searchsorted(np.arange(len(hashes) + 1))
        new_topic = (np.diff(found, prepend=-1) != 0) | (np.diff(self._topics[self._rows], prepend=0) != 0)
        self._widespread = np.bincount(found[new_topic], minlength=len(hashes)) >= _STOCK_TOPICS

    def _earliest(self, held: Sequence[Numbers]) -> Numbers:
        first = np.full(len(self._hashes), _NEVER)
        np.minimum.at(first, np.concatenate(held), np.repeat(self._sent, list(map(len, held))))
        return first

    def _each(self, hashes: Hashes) -> list[Numbers]:
        """The rows that hold each of these runs, leaving out the runs that none holds."""
        places = self._hashes.searchsorted(hashes)
        starts, ends = self._starts[places], self._starts[places + 1]
        return [self._rows[start:end] for start, end in zip(starts[ends > starts], ends[ends > starts], strict=True)]

    def _holders(self, hashes: Hashes) -> tuple[Numbers, NDArray[np.float64]]:
        """The rows that hold any of these runs, and the share of them that each holds."""
        rows, counts = np.unique(np.concatenate([np.zeros(0, np.int64), *self._each(hashes)]), return_counts=True)
        return rows, counts / max(len(hashes), 1)

    def _holding_all(self, hashes: Hashes) -> Numbers:
        rows, shares = self._holders(hashes)
        return np.extract(shares == 1, rows)

    def _older(self, hashes: Hashes, origin: Origin, said: bool = False) -> Mask:
        """Which runs an older email holds too, or even `said` itself. This document did not say them first."""
        first = (self._first_said if said else self._first_sent)[self._hashes.searchsorted(hashes)]
        return first < (-_NEVER if origin.sent is None else origin.sent)

    def _stock(self, hashes: Hashes, origin: Origin) -> Mask:
        return self._older(hashes, origin) & self._widespread[self._hashes.searchsorted(hashes)]

    def _telling(self, hashes: Hashes, origin: Origin) -> Hashes:
        """Without stock wording, unless there is nothing else."""
        stock = self._stock(hashes, origin)
        return hashes if stock.all() and len(hashes) > RUN else hashes[~stock]

    def _near(self, secret: Secret) -> Numbers:
        rows, shares = self._holders(self._telling(secret.whole, secret.origin))
        own = self._telling(secret.own, secret.origin)
        if len(own):  # a short reply is much like the long email that it quotes, yet is no copy of it
            holders, own_shares = self._holders(own)
            shares = shares * np.isin(rows, holders[own_shares >= 0.3])
        return rows[(shares >= 0.6) & (self._lengths[rows] < 1.3 * secret.size + 50)]

    def _thread(self, topic: str) -> Numbers:
        return np.array(self._by_topic[topic] if topic else [], np.int64)

    def _copies(self, origin: Origin) -> Numbers:
        return np.array(self._by_original[origin.original] if origin.original else [], np.int64)

    def _related(self, hashes: Hashes, origin: Origin) -> Numbers:
        """The holders in its thread or its family."""
        rows, _ = self._holders(hashes)
        return np.extract((self._topics[rows] == hash(origin.topic)) | (self._families[rows] == origin.family), rows)

    def _quoting_the_same(self, secret: Secret) -> Iterator[int]:
        """An older email excuses what this one quotes only if it said it, or is itself quoted here."""
        origin, quoted = secret.origin, secret.quoted
        for rows in self._each(quoted[~self._older(quoted, origin, said=True) & ~self._stock(quoted, origin)]):
            older = self._openings[rows[self._sent[rows] < (origin.sent or 0)]]
            if secret.openings.isdisjoint(older.tolist()):
                yield from rows.tolist()

    def of_withheld(self, secret: Secret) -> _Found:
        origin = secret.origin
        yield Likeness.DUPLICATE, self._copies(origin)
        near, thread = self._near(secret), self._thread(origin.topic)
        yield Likeness.NEAR, near[~self._replies[near]]
        yield Likeness.NEAR, thread[self._sent[thread] == origin.sent]  # however little it says
        rows, shares = self._holders(self._telling(secret.own, origin))
        copies = [*near, *rows[shares >= 0.5]]
        # An older email excuses the words that it shares with this one, unless it is a copy itself.
        older = origin.sent is not None and (self._sent[copies] < origin.sent).any()
        yield Likeness.QUOTES, [*copies, *(rows if older else ())]
        yield Likeness.QUOTES, self._holders(secret.own[~self._older(secret.own, origin)])[0]
        yield Likeness.QUOTES, self._quoting_the_same(secret)
        yield Likeness.QUOTES, self._related(secret.sentences[~self._older(secret.sentences, origin)], origin)
        if origin.sent is None or not (self._sent[thread] < origin.sent).any():
            yield Likeness.SUBJECT, thread[self._replies[thread] | (self._families[thread] == origin.family)]
            if not self._older(secret.subject, origin).all():  # as in a quoted header
                yield Likeness.SUBJECT, self._holding_all(secret.subject)
        rows = self._holding_all(secret.name)
        yield Likeness.NAME, rows[self._replies[rows] | (self._families[rows] == origin.family)]
        rows = np.append(self._holding_all(secret.stem), self._thread(secret.title))
        yield Likeness.NAME, rows[self._families[rows] == origin.family]

    def of_redacted(self, secret: Secret) -> _Found:
        origin = secret.origin
        copies, near = self._copies(origin), self._near(secret)
        yield Likeness.DUPLICATE, copies[~self._redacted[copies]]
        yield Likeness.REDACTED, self._holders(np.append(secret.brief, self._telling(secret.passages, origin)))[0]
        yield Likeness.REDACTED, self._related(secret.sentences, origin)
        yield Likeness.NEAR, near[~self._redacted[near]]
