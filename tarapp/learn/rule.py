"""What a model has learnt, as a rule that gives any document a margin."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from tarapp.learn.terms import Weights

_FLAG_WEIGHT = 0.17  # what the most telling term adds alone
_FLAG_STEPS = 250  # whole numbers are summed sooner
_MOST_FLAGS = np.iinfo(np.int16).max // _FLAG_STEPS


@dataclass(frozen=True, eq=False)
class Rule:
    """A term's weight counts by its share of a document. A flag counts in full, however long the document."""

    term_weights: Weights
    theme_weights: Weights
    flags: NDArray[np.int16] | None = None

    def margins(self, rows: csr_matrix, themes: Weights) -> Weights:
        margins: Weights = rows @ self.term_weights + np.einsum("ij,j->i", themes, self.theme_weights)
        if self.flags is not None:
            held = matrix(np.ones(rows.nnz, np.int16), rows.indices, rows.indptr, rows.shape[1])
            margins += _flagged(held @ self.flags)
        return margins

    def flag_effects(self, row: csr_matrix) -> Weights:
        """What the flags add to one document's margin, shared out among its terms."""
        effects = np.zeros(row.shape[1], np.float32)
        if self.flags is not None and (held := self.flags[row.indices]).any():
            effects[row.indices] = _flagged(held.sum()) * held / held.sum()
        return effects


def flags_of(term_weights: Weights, rarity: Weights) -> NDArray[np.int16]:
    """The most telling terms. Their strengths add as cubes, so the strongest in a document counts far the most."""
    raising = np.flatnonzero(term_weights > 0)
    telling = term_weights[raising] * rarity[raising]
    best = np.argpartition(-telling, min(_MOST_FLAGS, len(telling)) - 1)[:_MOST_FLAGS]
    flags = np.zeros(len(term_weights), np.int16)
    flags[raising[best]] = np.rint(_FLAG_STEPS * (telling[best] / telling.max(initial=0)) ** 3)
    return flags


def matrix(
    values: NDArray[np.number], columns: NDArray[np.int32], starts: NDArray[np.integer], width: int
) -> csr_matrix:
    """SciPy's constructor would copy a view."""
    rows = csr_matrix((len(starts) - 1, width), dtype=values.dtype)
    rows.data, rows.indices, rows.indptr = values, columns, starts.astype(np.int32)
    return rows


def _flagged(sums: NDArray[np.int16]) -> Weights:
    return (_FLAG_WEIGHT * np.cbrt(sums / _FLAG_STEPS, dtype=np.float32)).astype(np.float32, copy=False)
