"""Whole-matter data. A `Mask` or `Scores` is indexed by document number, so index 0 is never a document."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int64]
Scores: TypeAlias = NDArray[np.float32]  # NaN where a document has no score
