"""A search's hits as they are listed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.catalogue import NO_DATE
from tarapp.domain.documents import Document
from tarapp.domain.jobs import Job
from tarapp.domain.query import Zone
from tarapp.matter.matter import Matter
from tarapp.matter.review.listing import listed
from tarapp.matter.search.fields import dates_of, unsearchable
from tarapp.matter.search.searching import searching
from tarapp.search.highlights import Snippet, hit_spans, snippet


@dataclass(frozen=True, slots=True)
class Hit:
    document: Document
    date: str  # the day, in the matter's time zone
    title: Snippet
    sender: Snippet
    snippet: Snippet


@dataclass(frozen=True, eq=False)
class Results:
    query: str
    mask: Mask
    numbers: Numbers  # in the order asked for
    with_family: int
    culled: int
    unsearchable: int  # in the whole matter


def results(matter: Matter, query: str, order: str = "id", descending: bool = False) -> Job[Results]:
    found = yield from searching(matter, query)
    coding = matter.coding
    found = coding.catalogue.fit(found) & coding.visible
    counted = coding.catalogue.with_families(found) & coding.visible, found & coding.culled, unsearchable(coding)
    numbers = np.flatnonzero(found) if order == "date" else listed(matter, found, order, descending)
    if order == "date":  # undated documents go last either way
        dates = dates_of(coding.catalogue)[numbers]
        numbers = numbers[np.where(dates == NO_DATE, np.inf, -dates if descending else dates).argsort(kind="stable")]
    return Results(query, found, numbers, *(int(mask.sum()) for mask in counted))


def hits(matter: Matter, query: str, numbers: Numbers) -> Iterator[Hit]:
    zone = matter.time_zone

    def marked(text: str, where: Zone) -> Snippet:
        line = " ".join(text[:300].split())
        return Snippet(line, tuple(hit_spans(query, line, where)) if query.strip() else ())

    for document, text in zip(matter.documents(numbers), matter.texts(numbers), strict=True):
        header = document.header
        date = header.date or (matter.document(document.family).header.date if document.parent else None)
        yield Hit(
            document,
            date.astimezone(zone).date().isoformat() if date else "",
            marked(document.title, Zone.SUBJECT if header.subject else Zone.FILE_NAME),
            marked(header.sender, Zone.FROM),
            snippet(query, text),
        )
