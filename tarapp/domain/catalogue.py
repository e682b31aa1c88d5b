"""The few facts about every document that queues, lists and samples need at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.items import Kind, Problem

NO_DATE = np.iinfo(np.int64).min
KINDS = tuple(Kind)
PROBLEMS = (None, *Problem)
A = TypeVar("A", bound=NDArray[Any])


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Arrays indexed by document number. It never changes: adding documents makes a new one."""

    present: Mask  # False for gaps, and for stubs, of which only the key is known
    keys: NDArray[np.uint64]
    families: Numbers
    dates: Numbers  # seconds since 1970 in UTC, or NO_DATE
    kinds: NDArray[np.int8]  # into KINDS
    problems: NDArray[np.int8]  # into PROBLEMS
    has_text: Mask
    key_order: Numbers

    @property
    def size(self) -> int:
        return len(self.present)

    def keys_of(self, numbers: Sequence[int] | Numbers) -> list[str]:
        return self.keys[np.asarray(numbers, np.int64)].astype(">u8").tobytes().hex(" ", 8).split()

    def numbers_of(self, keys: Sequence[str]) -> Numbers:
        """The number for each key, or 0 for a key that this copy does not hold."""
        wanted = np.frombuffer(bytes.fromhex("".join(keys)), ">u8").astype(np.uint64)
        found = self.key_order.take(self._sorted_keys.searchsorted(wanted), mode="clip")
        numbers: Numbers = found * (self.keys[found] == wanted)
        return numbers

    def mask(self, numbers: Iterable[int] | Numbers) -> Mask:
        chosen = numbers if isinstance(numbers, np.ndarray) else np.fromiter(numbers, np.int64)
        mask = np.zeros(self.size, bool)
        mask[chosen[chosen < self.size]] = True
        return mask & self.present

    def fit(self, array: A, fill: object = 0) -> A:
        """An array that was made for another catalogue of this matter, at this one's size."""
        if len(array) == self.size:
            return array
        fitted: Any = np.full(self.size, fill, array.dtype)
        fitted[: len(array)] = array[: self.size]
        result: A = fitted
        return result

    def with_families(self, mask: Mask) -> Mask:
        touched = np.zeros(self.size, bool)
        touched[self.families[mask]] = True
        return touched[self.families] & self.present

    def family(self, number: int) -> Numbers:
        return np.flatnonzero((self.families == self.families[number]) & self.present)

    def of_kind(self, kind: Kind) -> Mask:
        mask: Mask = (self.kinds == KINDS.index(kind)) & self.present
        return mask

    def with_problem(self, problem: Problem | None) -> Mask:
        mask: Mask = (self.problems == PROBLEMS.index(problem)) & self.present
        return mask

    @cached_property
    def _sorted_keys(self) -> NDArray[np.uint64]:
        return self.keys[self.key_order]
