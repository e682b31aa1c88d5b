"""Documents sorted into groups, as threads and near duplicates both are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.loading import ONE_AT_A_TIME


@dataclass(frozen=True, eq=False)
class Groups:
    leaders: Numbers  # for each document number, the lowest number in its group, which may be its own

    def of(self, number: int) -> Numbers:
        """A document's group, itself included."""
        known = number < len(self.leaders)
        return np.flatnonzero(self.leaders == self.leaders[number]) if known else np.array([number])

    @cached_property
    def sizes(self) -> Numbers:
        """The size of each document's group."""
        return np.bincount(self.leaders)[self.leaders]


def linked(size: int, ones: Numbers, others: Numbers) -> Numbers:
    """The leaders of the groups that these pairs make."""
    with ONE_AT_A_TIME:
        from scipy.sparse import coo_matrix
        from scipy.sparse.csgraph import connected_components

    labels = connected_components(coo_matrix((np.ones(len(ones), bool), (ones, others)), (size, size)), False)[1]
    leaders: Numbers = np.unique(labels, return_index=True)[1][labels]
    return leaders
