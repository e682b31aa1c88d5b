"""A term's weight counts by its share of a document. A flag counts in full, however long the document."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from tarapp.domain.arrays import Numbers
from tarapp.learn.terms import Weights

_FLAG_WEIGHT = 0.17  # what the most telling term adds alone
_STEPS, _MOST_FLAGS = 250, 131  # so that a document's strengths add up within 16 bits
_EFFECTS = (_FLAG_WEIGHT * np.cbrt(np.arange(_STEPS * _MOST_FLAGS + 1) / _STEPS)).astype(np.float32)


class Holders:
    """Which of a run of documents hold each term. Flags are few, so this spares reading every document for them."""

    MOST = 1 << 16  # documents, so that each takes two bytes

    def __init__(self, rows: csr_matrix):
        held = rows.tocsc()
        self.size: int = rows.shape[0]
        self._starts, self._documents = held.indptr, held.indices.astype(np.uint16)

    def of(self, term: int) -> NDArray[np.uint16]:
        documents: NDArray[np.uint16] = self._documents[self._starts[term] : self._starts[term + 1]]
        return documents


@dataclass(frozen=True, eq=False)
class Flags:
    """The most telling terms. Their strengths add as cubes, so the strongest in a document counts far the most."""

    terms: Numbers
    strengths: NDArray[np.int16]

    @classmethod
    def among(cls, term_weights: Weights, rarity: Weights) -> "Flags":
        raising = np.flatnonzero(term_weights > 0)
        telling = term_weights[raising] * rarity[raising]
        best = np.argpartition(-telling, min(_MOST_FLAGS, len(telling)) - 1)[:_MOST_FLAGS]
        strengths = np.rint(_STEPS * (telling[best] / telling.max(initial=0)) ** 3).astype(np.int16)
        return cls(raising[best][strengths > 0], strengths[strengths > 0])

    def effects(self, holders: Holders) -> Weights:
        """What they add to each document's margin."""
        sums = np.zeros(holders.size, np.int16)
        for term, strength in zip(self.terms, self.strengths, strict=True):
            np.add.at(sums, holders.of(term), strength)
        return _EFFECTS.take(sums)

    def shared_out(self, row: csr_matrix) -> Weights:
        """What they add to one document's margin, by term."""
        effects = np.zeros(row.shape[1], np.float32)
        if (held := self.strengths * np.isin(self.terms, row.indices)).any():
            effects[self.terms] = _EFFECTS[held.sum()] * held / held.sum()
        return effects
