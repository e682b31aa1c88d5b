"""How much each term and each call may count, judged afresh from the calls at every update."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from tarapp.learn.terms import Weights

_LIFT_POWER, _PURITY_POWER = 0.7, 0.2
# The longer the responsive documents, the less of each is about the matter: the model then keeps more to the terms
# that they share, and less to their themes. These are the settings for short and for long ones.
_TERMS_HELD, _SHARED_WEIGHT, _THEME_WEIGHT = (600, 1400), (0, 12), (1.1, 0.3)
_NOVELTY_POWER, _COMPARED = 0.45, 150


def emphasis(shares: Weights, rows: csr_matrix, found: int, rejected: int) -> tuple[Weights, np.float32]:
    """Of each term, and of the themes. The rows are `found` responsive ones, then `rejected` ones, then any others.

    A term is allowed more weight if the responsive hold it more often than chance would give, and few rejected do.
    """
    responsive_end, rejected_end = rows.indptr[[found, found + rejected]]
    holders = np.bincount(rows.indices[:responsive_end])
    held = np.flatnonzero(holders > 0)
    against = np.bincount(rows.indices[responsive_end:rejected_end], minlength=len(holders))[held]
    holders, expected = holders[held], shares[held] * found
    lift = np.log((holders + 1) / (expected + 1)).clip(0)
    shared = (holders - expected).clip(0) / found * (1 - 1 / holders)  # near 1 for a rare term that all hold
    purity = 2 * (holders + 1) / (holders + against + 2)

    length = np.median(np.diff(rows.indptr[: found + 1]))
    weight, of_themes = (np.interp(length, _TERMS_HELD, setting) for setting in (_SHARED_WEIGHT, _THEME_WEIGHT))
    of_terms = np.ones(rows.shape[1], np.float32)
    of_terms[held] = (1 + lift) ** _LIFT_POWER * (1 + weight * shared) * purity**_PURITY_POWER
    return of_terms, np.float32(of_themes)


def novelty(themes: Weights) -> Weights:
    """A weight for each responsive document, 1 on average, so that a hundred alike do not drown out a new kind."""
    if not len(themes):
        return np.ones(0, np.float32)
    unit, step = normalize(themes), -(-len(themes) // _COMPARED)
    alike = np.square(np.square(np.einsum("ik,jk->ij", unit, unit[::step]).clip(0))).sum(1) * step
    weights: Weights = alike.clip(1) ** -_NOVELTY_POWER
    weights /= weights.mean()
    return weights
