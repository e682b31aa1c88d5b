"""Filters and sorts the documents of a list."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call
from tarapp.domain.jobs import Job, Progress, finish
from tarapp.matter.coding import TAG, Coding
from tarapp.matter.marking import tag_names
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner
from tarapp.matter.search.derived import Arrays, Derived
from tarapp.store.connection import Store
from tarapp.store.documents import sorted_by
from tarapp.store.sources import item_groups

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


def _alphabetical(column: str, store: Store, visible: Mask) -> Job[Arrays]:
    yield Progress("Sorting")
    order = sorted_by(store, column)
    order = order[order < len(visible)]  # an import may be adding more
    places = np.zeros(len(visible), np.int32)
    places[order] = np.arange(len(order))
    return {"places": places}


# Each document's place. Sorting text is slow, so it is kept.
ALPHABETICAL = {
    column: Derived(
        f"order by {column}", partial(_alphabetical, column), itemgetter("places"), large=np.inf, reads_text=False
    )
    for column in ("title", "sender")
}


def _by_custodian(store: Store, size: int) -> Numbers:
    """The place of each document's first custodian."""
    groups = item_groups(store)
    places = {name: at for at, name in enumerate(sorted({name for _, name, *_ in groups}, key=str.casefold))}
    firsts, count = np.full(size, np.iinfo(np.int64).max), len(places) + 1
    for _, name, _, ids, held in groups:
        np.minimum.at(firsts, held[held < size], ids[held < size] * count + places[name])
    place: Numbers = firsts % count
    return place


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
    elif column == "custodian":
        key = _by_custodian(matter.store, catalogue.size)
    else:
        key = catalogue.fit(finish(ALPHABETICAL[column].get(matter)))
    return numbers[(-key[numbers] if descending else key[numbers]).argsort(kind="stable")]
