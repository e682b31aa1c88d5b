"""A matter's email threads."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job
from tarapp.matter.matter import Matter
from tarapp.matter.search.derived import Arrays, Derived
from tarapp.search.threads import Email, Threads, find_threads
from tarapp.store.connection import Store
from tarapp.store.contents import texts_of
from tarapp.store.documents import load_catalogue
from tarapp.store.facts import attachments, email_rows


def _build(store: Store, visible: Mask, active: Mask) -> Job[Arrays]:
    catalogue, attached = load_catalogue(store), defaultdict(list)
    for number, parent, digest in attachments(store):
        if number < len(visible) and visible[number]:
            attached[parent].append(digest)

    def read(numbers: Numbers) -> Iterator[Email]:
        for start in range(0, len(numbers), 500):
            batch = numbers[start : start + 500]
            for row, text in zip(email_rows(store, batch), texts_of(store, batch), strict=True):
                yield Email(*row[:6], attachments=attached.get(row[0], ()), text=text)  # type: ignore[misc]

    emails = np.flatnonzero(catalogue.of_kind(Kind.EMAIL)[: len(visible)] & visible)
    found = yield from find_threads(len(visible), emails[catalogue.dates[emails].argsort(kind="stable")], read, active)
    return {"leaders": found.leaders, "parents": found.parents, "inclusive": found.inclusive}


THREADS = Derived("threads", _build, lambda arrays: Threads(**arrays), minds_culls=True)


def threads(matter: Matter) -> Job[Threads]:
    return THREADS.get(matter)
