"""Whole-matter data. A `Mask` or `Scores` is indexed by document number, so index 0 is never a document."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int64]
Scores: TypeAlias = NDArray[np.float32]  # NaN where a document has no score
Whole = TypeVar("Whole", bound=np.integer[Any])


def distinct(values: NDArray[Whole]) -> NDArray[Whole]:
    """In rising order. Asked for no counts, NumPy hashes, which is 80 times slower on a million, and stalls."""
    found: NDArray[Whole] = np.unique(values, return_counts=True)[0]
    return found
