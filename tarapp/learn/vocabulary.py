"""The terms that a collection's documents share, and how much each one counts in a document."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from tarapp.learn.features import Features
from tarapp.learn.terms import SLOTS, Codes, Kind, Places, Weights, kinds_of, mentions_in, run_starts, slots_of

_MOST_TERMS = {Kind.STEM: 1 << 20, Kind.FORM: 1 << 17, Kind.PHRASE: 1 << 18, Kind.TITLE: 1 << 16, Kind.ADDRESS: 1 << 17}
_SMALL_COLLECTION = 200  # documents; here even a word used once is kept, so that a request can name it
_RARITY_POWER = 0.7
# By kind: its weight, and the part of the row that it is scaled with. Then the length of each part.
_WEIGHT, _PART = np.array([1, 0.75, 0.72, 1, 1], np.float32), np.array([0, 0, 0, 1, 2], np.int32)
_PART_LENGTH = np.array([1, 0.32, 0.24], np.float32)
_SLOT_BITS, _WEIGHT_STEPS = 24, 255


def distinct_slots(blobs: Sequence[bytes]) -> Codes:
    """Each document's terms, once for each document that holds them."""
    rows, slots, _ = mentions_in(blobs)
    cells = np.sort(rows.astype(np.int64) << _SLOT_BITS | slots)
    return (cells[run_starts(cells)] & (1 << _SLOT_BITS) - 1).astype(np.uint32)


class Vocabulary:
    """Gives each term a column: by kind, then commonest first, which keeps scoring within the processor's cache."""

    def __init__(self, slots: Codes, shares: Weights):
        self.slots = slots
        self.shares = shares  # of the documents, that hold the term
        self.kinds = kinds_of(slots)
        self.rarity = (_WEIGHT[self.kinds] * np.log(1 / shares) ** _RARITY_POWER).astype(np.float32)
        self._parts = _PART[self.kinds]
        self._columns = np.zeros(SLOTS, np.int32)  # counted from 1, so that untouched pages need no memory
        self._columns[slots] = np.arange(1, len(slots) + 1)

    @classmethod
    def counted(cls, batches: Iterable[tuple[int, Codes]]) -> "Vocabulary":
        """From each batch's number of documents and its `distinct_slots`."""
        # Filled now, because `add.at` would hold up the window while it touched fresh memory.
        holders, documents = np.full(SLOTS, 0, np.int32), 0
        for count, slots in batches:
            np.add.at(holders, slots, np.int32(1))
            documents += count
        # Slot 0 is always kept, so that no matrix is without a column.
        holders[0] += 2
        seen = np.flatnonzero(holders > (documents > _SMALL_COLLECTION)).astype(np.uint32)
        seen = seen[np.argsort(-holders[seen], kind="stable")]
        kinds = kinds_of(seen)
        if documents > _SMALL_COLLECTION:
            kinds[(kinds == Kind.PHRASE) & (holders[seen] < 3)] = -1
        kept = np.concatenate([seen[kinds == kind][:most] for kind, most in _MOST_TERMS.items()])
        return cls(kept, ((holders[kept] + 1) / (documents + 4)).astype(np.float32))

    def __len__(self) -> int:
        return len(self.slots)

    def columns(self, kind: Kind, codes: Sequence[int]) -> Places:
        """-1 for a term that has none."""
        return self._columns[slots_of(kind, np.array(codes, np.uint32))] - 1

    def rows(self, blobs: Sequence[bytes]) -> csr_matrix:
        rows, slots, weights = mentions_in(blobs)
        columns = self._columns.take(slots)
        # One sort of plain integers brings each row's mentions of a term together, far sooner than SciPy would.
        keys = rows.astype(np.int64) << 32 | columns << 8 | (weights * _WEIGHT_STEPS).astype(np.uint8)
        keys = keys.compress(columns > 0)
        keys.sort()
        firsts = run_starts(keys >> 8)
        running = np.r_[0, (keys & 255).cumsum()]
        uses = np.diff(running.take(np.r_[firsts, len(keys)])).astype(np.float32) / _WEIGHT_STEPS
        keys = keys.take(firsts)
        columns = (keys.astype(np.int32) >> 8) - 1
        values = np.log1p(uses) * self.rarity.take(columns)
        parts = (keys >> 32) * len(_PART_LENGTH) + self._parts.take(columns)
        starts = run_starts(parts)
        scales = _PART_LENGTH[parts[starts] % len(_PART_LENGTH)] / np.sqrt(np.add.reduceat(values**2, starts))
        values *= scales.repeat(np.diff(np.r_[starts, len(parts)]))
        row_starts = keys.searchsorted(np.arange(len(blobs) + 1) << 32).astype(np.int32)
        return csr_matrix((values, columns, row_starts), (len(blobs), len(self)))

    def without_order(self, blob: bytes) -> bytes:
        """Features that train much as these do but cannot be read back as prose: sorted, and only of shared terms."""

        def known(kind: Kind, codes: Sequence[int]) -> list[int]:
            return sorted(code for code, column in zip(codes, self.columns(kind, codes), strict=True) if column >= 0)

        day, _, title, addresses, text = Features.unpack(blob)
        return Features(
            day, False, known(Kind.TITLE, title), known(Kind.ADDRESS, addresses), known(Kind.STEM, text)
        ).pack()
