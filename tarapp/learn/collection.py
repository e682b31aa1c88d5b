"""Everything about a matter's documents that needs no call, held in memory and ready to score."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from tarapp.domain.arrays import Mask, Numbers, Scores
from tarapp.learn.flags import Flags, Holders
from tarapp.learn.periods import Periods
from tarapp.learn.terms import Places, Weights, days_of
from tarapp.learn.themes import Themes
from tarapp.learn.vocabulary import Vocabulary, distinct_slots

Block: TypeAlias = tuple[Numbers, list[bytes]]
T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4
_THREADS = min(os.cpu_count() or 1, _MOST_THREADS)
_BATCH_BYTES = 1 << 19
_THEME_DOCUMENTS, _THEME_TERMS = 20_000, 6_000_000  # at most, in the sample that themes are found in
_STEP = np.float32(1 / 32767)  # values run from 0 to 1, and are held in these steps, in two bytes each
_SHARD_TERMS = 1 << 21
_LARGE_TERMS, _TURNS = 1 << 23, 16
_INDEXED_TERMS = 1 << 25  # at a time, since indexing them takes six bytes each for a moment


class Rule(NamedTuple):
    """What gives a document a margin from its terms and themes."""

    term_weights: Weights
    theme_weights: Weights


class Collection:
    """It never changes, so any number of threads and rankers may share it.

    `blocks` yields features in order of number. A packet gives the `definition` of the matter that it came from.
    """

    def __init__(
        self,
        blocks: Callable[[], Iterable[Block]],
        size: int,
        families: Numbers,
        definition: Mapping[str, NDArray[Any]] | None = None,
    ):
        self.size = size
        if definition:
            self.vocabulary = Vocabulary(definition["slots"], definition["shares"])
        else:
            counts = _in_threads(lambda batch: (len(batch[1]), distinct_slots(batch[1])), _batches(blocks()))
            self.vocabulary = Vocabulary.counted(counts)
        self.featured: Mask = np.zeros(size, bool)
        days, lengths = np.zeros(size, np.int32), np.zeros(size, np.int64)
        # Stacking the batches would double the memory, and freeing an array that grew by steps stalls the window.
        room, end = int(self.vocabulary.shares.sum(dtype=float) * size), 0
        values, columns = np.empty(room, np.int16), np.empty(room, np.int32)
        for (numbers, blobs), rows in _in_threads(lambda b: (b, self.vocabulary.rows(b[1])), _batches(blocks())):
            self.featured[numbers], days[numbers], lengths[numbers] = True, days_of(blobs), np.diff(rows.indptr)
            first, end = end, end + rows.nnz
            for whole, part in ((values, np.rint(rows.data / _STEP)), (columns, rows.indices)):
                if end > len(whole):  # a packet's documents may be longer than its matter's
                    whole.resize(end, refcheck=False)
                whole[first:end] = part
        self._rows = _matrix(values[:end], columns[:end], np.r_[0, lengths.cumsum()], len(self.vocabulary))
        self._holders = list(self._indexed())
        self.is_large: bool = self._rows.nnz > _LARGE_TERMS  # scoring all of it takes longer than training
        self._shards = self._sharded()
        self.periods = Periods(days, families)
        self.themes = Themes(definition["loadings"], definition["centre"]) if definition else self._find_themes()
        self.document_themes = np.empty((size, len(self.themes.centre)), np.float32)
        for span, themes in _in_threads(lambda shard: (shard[0], self.themes.of(shard[1])), self._shards):
            self.document_themes[span] = themes

    def definition(self) -> dict[str, NDArray[Any]]:
        """What a packet needs to see its few documents as the whole matter does."""
        return {"slots": self.vocabulary.slots, "shares": self.vocabulary.shares, **vars(self.themes)}

    def without_order(self, blob: bytes) -> bytes:
        return self.vocabulary.without_order(blob)

    def rows(self, numbers: Numbers) -> csr_matrix:
        """Each document's weighted terms, none negative, in the order given. Empty for one without features."""
        rows = self._rows[numbers]
        rows.data = rows.data * _STEP
        return rows

    def margins(
        self, rule: Rule, shortlist: Numbers | None = None, turn: int = 0, give_way: Callable[[], None] = lambda: None
    ) -> Scores:
        """Of every document; or of a shortlist and this turn's share of the others, with NaN for the rest."""
        margins = np.full(self.size, np.nan, np.float32)

        def score(shard: tuple[slice | Numbers, csr_matrix]) -> None:
            give_way()
            span, rows = shard
            themes = self.document_themes[span]
            margins[span] = rows @ rule.term_weights * _STEP + np.einsum("ij,j->i", themes, rule.theme_weights)

        with ThreadPoolExecutor(_THREADS) as threads:
            scoring = threads.map(score, self._shards if shortlist is None else self._shards[turn % _TURNS :: _TURNS])
            listed = None if shortlist is None else (shortlist, self._rows[shortlist])
            list(scoring)
        if listed:
            score(listed)
        margins[~self.featured] = np.nan
        return margins

    def flagged(self, flags: Flags) -> Weights:
        return np.concatenate([flags.effects(holders) for holders in self._holders])

    def similar(self, number: int, count: int) -> Numbers:
        """The other documents most like this one, nearest first. Each shares a term with it."""
        terms, themes = self.rows(np.array([number])).toarray()[0], self.document_themes[number]
        alike = np.flatnonzero(self.margins(Rule(terms, 0 * themes)) > 0)
        alike = alike[alike != number]
        nearest: Numbers = alike[np.argsort(-self.margins(Rule(terms, themes))[alike], kind="stable")[:count]]
        return nearest

    def _find_themes(self) -> Themes:
        numbers = np.flatnonzero(self.featured)
        count = min(len(numbers), _THEME_DOCUMENTS, len(numbers) * _THEME_TERMS // max(self._rows.nnz, 1))
        sample = np.sort(np.random.default_rng(0).choice(numbers, count, replace=False))
        return Themes.found_in(self.rows(sample), self.vocabulary)

    def _sharded(self) -> list[tuple[slice, csr_matrix]]:
        """Views of the rows, of about equal work, for threads to score."""
        rows = self._rows
        count = min(rows.nnz // _SHARD_TERMS + 1, 64) * _MOST_THREADS  # the same on every computer, as scores must be
        count = max(count, _TURNS) if self.is_large else count
        edges = rows.indptr.searchsorted(np.arange(count) * (rows.nnz / count))
        return [(slice(*span), self._view(*span)) for span in pairwise(sorted({*edges.tolist(), self.size}))]

    def _indexed(self) -> Iterator[Holders]:
        first, starts = 0, self._rows.indptr.astype(np.int64)
        while first < self.size:
            end = min(int(starts.searchsorted(starts[first] + _INDEXED_TERMS)), first + Holders.MOST, self.size)
            held, first = self._view(first, end), end
            held.data = np.ones(held.nnz, bool)
            yield Holders(held)

    def _view(self, first: int, end: int) -> csr_matrix:
        rows = self._rows
        starts = rows.indptr[first : end + 1]
        held = slice(starts[0], starts[-1])
        return _matrix(rows.data[held], rows.indices[held], starts - starts[0], rows.shape[1])


def _matrix(values: NDArray[np.int16], columns: Places, starts: NDArray[np.integer], width: int) -> csr_matrix:
    """SciPy's constructor would copy a view."""
    rows = csr_matrix((len(starts) - 1, width), dtype=values.dtype)
    rows.data, rows.indices, rows.indptr = values, columns, starts.astype(np.int32)
    return rows


def _batches(blocks: Iterable[Block]) -> Iterator[Block]:
    """Small enough that the work on one stays within the processor's cache, however long the documents."""
    for numbers, blobs in blocks:
        batch = np.cumsum([len(blob) for blob in blobs]) // _BATCH_BYTES
        for first, end in pairwise([*np.unique(batch, return_index=True)[1], len(blobs)]):
            yield numbers[first:end], blobs[first:end]


def _in_threads(work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
    """In order. Unlike `Executor.map`, it reads only a few tasks ahead."""
    with ThreadPoolExecutor(_THREADS) as threads:
        pending: deque[Future[R]] = deque()
        for task in tasks:
            pending.append(threads.submit(work, task))
            if len(pending) > 2 * _THREADS:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
