"""Filters and sorts the documents of a list."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call
from tarapp.domain.catalogue import Catalogue
from tarapp.matter.coding import TAG, Coding
from tarapp.matter.marking import tag_names
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner
from tarapp.store.documents import sorted_by

Filter = Callable[[Coding], Mask]

_FILTERS: dict[str, Filter] = {
    "All documents": lambda coding: coding.active,
    "Unread": lambda coding: coding.unread,
    "Responsive": lambda coding: coding.responsive,
    "Not responsive": lambda coding: coding.not_responsive,
    "Skipped": lambda coding: coding.skipped,
    "Cannot be decided": lambda coding: coding.calls.where(Call.UNDECIDED),
    "In conflict": lambda coding: coding.calls.conflicts | coding.privileged.conflicts,
    "Privileged": lambda coding: coding.privileged.where(True),
    "With a note": lambda coding: coding.notes.marked,
    "Without usable text": lambda coding: coding.active & ~coding.catalogue.has_text,
    "With a problem": lambda coding: ~coding.catalogue.with_problem(None),
    "Culled": lambda coding: coding.culled,
}


def filters(matter: Matter) -> dict[str, Filter]:
    def tagged(name: str) -> Filter:
        return lambda coding: coding.register(TAG, name).marked

    return _FILTERS | {f"Tagged {name}": tagged(name) for name in tag_names(matter)}


class _Alphabetical:
    """Each document's place by title, sender or custodian. Sorting text is slow, so it is done once."""

    def __init__(self, matter: Matter):
        self._matter = matter
        self._known: dict[str, tuple[Catalogue, Numbers]] = {}

    def places(self, catalogue: Catalogue, column: str) -> Numbers:
        if column not in self._known or self._known[column][0] is not catalogue:
            order = sorted_by(self._matter.store, column)
            order = order[order < catalogue.size]
            places = np.zeros(catalogue.size, np.int64)
            places[order] = np.arange(len(order))
            self._known[column] = catalogue, places
        return self._known[column][1]


def listed(matter: Matter, chosen: Mask, column: str = "id", descending: bool = False) -> Numbers:
    """The chosen documents by id, score, call, date, title, sender or custodian."""
    coding = matter.coding
    catalogue = coding.catalogue
    numbers = np.flatnonzero(catalogue.fit(chosen) & coding.visible)
    if column == "id":
        return numbers[::-1] if descending else numbers
    key: NDArray[Any]
    if column == "score":
        key = np.fmax(matter.part(Learner).scores(catalogue), -1)
    elif column == "call":
        key = np.select([coding.calls.where(call) for call in Call], range(len(Call)), len(Call))
    elif column == "date":
        key = catalogue.dates.astype(float)
    else:
        key = matter.part(_Alphabetical).places(catalogue, column)
    return numbers[(-key[numbers] if descending else key[numbers]).argsort(kind="stable")]
