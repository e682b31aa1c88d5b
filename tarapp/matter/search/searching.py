"""Runs a search."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import cache, partial, reduce
from typing import TypeVar

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.jobs import Job, Progress, finish
from tarapp.domain.query import ANY_WORD, And, Near, Not, Or, Phrase, Query, Zone, is_simple, phrases_of
from tarapp.matter.matter import Matter
from tarapp.matter.search.fields import having
from tarapp.matter.search.vocabulary import VOCABULARY
from tarapp.search.highlights import hit_spans
from tarapp.search.parser import parse
from tarapp.search.places import matches
from tarapp.store.index import DOCUMENT_SHIFT, Lookup, any_of, expression, loosely
from tarapp.text.highlights import Highlighter

T = TypeVar("T")
_SEARCHING = Progress("Searching")


def find(matter: Matter, query: str) -> Mask:
    """The documents that a search finds, culled ones among them. A faulty search raises a QueryError."""
    return Finder(matter).find(query)


def searching(matter: Matter, query: str) -> Job[Mask]:
    """`find` as a job, which can be cancelled at any moment."""
    finder = Finder(matter)
    return finder.job(partial(finder.find, query))


def highlighter(matter: Matter, query: str, zone: Zone = Zone.BODY) -> Highlighter:
    """Finds a search's hits in a document's text, or in another zone such as its subject."""
    return partial(hit_spans, query, zone=zone)


class Finder:
    """Runs any number of searches on the matter as it was when this was made."""

    def __init__(self, matter: Matter):
        self.coding = matter.coding
        self.progress = _SEARCHING
        self._matter, self._lookup = matter, Lookup(matter.store)
        self._stopped = False

    def find(self, query: str) -> Mask:
        tree = parse(query)
        if exact := expression(tree):
            return self._mask(self._lookup.documents(exact))
        return self._find(tree, query, self.coding.visible)

    def job(self, work: Callable[[], T]) -> Job[T]:
        """Runs searches on a thread of their own, so that closing the job can interrupt the index."""
        with ThreadPoolExecutor(1, "search") as thread:
            future = thread.submit(work)
            try:
                while wait([future], 0.03).not_done:
                    yield self.progress
            finally:
                while not future.done():
                    self._stopped = True
                    self._lookup.stop()
                    wait([future], 0.01)
            return future.result()

    def finish(self, job: Job[T]) -> T:
        """Run a job that a search needs, with the search's progress and cancelling."""

        def report(progress: Progress) -> None:
            if self._stopped:
                raise CancelledError
            self.progress = progress

        before = self.progress
        result = finish(job, report)
        self.progress = before
        return result

    def _mask(self, numbers: Numbers) -> Mask:
        visible = self.coding.visible
        numbers = numbers[: numbers.searchsorted(len(visible))]  # an import may be adding more
        mask = np.zeros(len(visible), bool)
        mask[numbers] = visible[numbers]
        return mask

    def _find(self, query: Query, typed: str, among: Mask) -> Mask:
        """Each part of an AND looks only among what the others left, which spares proximities most of their work."""
        match query:
            case And():
                for part in sorted(query.parts, key=lambda part: isinstance(part, Near)):
                    among = self._find(part, typed, among)
                return among
            case Or():
                found = np.zeros_like(among)
                for part in query.parts:
                    found |= self._find(part, typed, among)
                return found
            case Not():
                return among & ~self._find(query.part, typed, among)
            case Phrase() | Near():
                return self._by_words(query, among)
        return among & self.finish(having(self._matter, self.coding, query, typed))

    def _by_words(self, query: Phrase | Near, among: Mask) -> Mask:
        among = self._candidates(query, among)
        if expression(query) or (isinstance(query, Phrase) and len(query.words) == 1) or not among.any():
            return among
        zone = phrases_of(query)[0].zone
        locate = cache(lambda word: self._lookup.places(self._spellings(word), zone, among))
        found = np.zeros_like(among)
        found[matches(query, locate).firsts >> DOCUMENT_SHIFT] = True
        return found

    def _candidates(self, query: Query, among: Mask) -> Mask:
        """What the index can tell without the words' places: every match, and perhaps more."""
        if not among.any():
            return among
        if found := expression(query) or (isinstance(query, Near) and loosely(query)):
            return among & self._mask(self._lookup.documents(found))
        if isinstance(query, Near):
            among = self._candidates(query.left, among)
            return among if query.negated else self._candidates(query.right, among)
        if isinstance(query, Or):
            return reduce(np.logical_or, (self._candidates(part, among) for part in query.parts))
        assert isinstance(query, Phrase)
        for word in set(query.words) - {ANY_WORD}:
            holding = np.zeros_like(among)
            for some in any_of(self._spellings(word), query.zone):
                numbers = self._lookup.documents(some)
                holding[numbers[numbers < len(among)]] = True
            among = among & holding
        return among

    def _spellings(self, word: str) -> list[str]:
        return [word] if is_simple(word) else self.finish(VOCABULARY.get(self._matter)).matching(word)
