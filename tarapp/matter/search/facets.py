"""How a set of documents divides by custodian, type, domain and date."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask, Numbers, distinct
from tarapp.domain.catalogue import KINDS, Catalogue
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.query import Field
from tarapp.matter.matter import Matter
from tarapp.matter.search.derived import Arrays, Derived, as_array, as_text
from tarapp.matter.search.fields import dates_of
from tarapp.matter.timeline import Timeline, timeline
from tarapp.store.connection import Store
from tarapp.store.facts import custodians, participants

_DOMAIN = re.compile(r"@((?:[\w-]+\.)+\w+)")


@dataclass(frozen=True, eq=False)
class Labels:
    """Names that documents bear, any number each, as pairs of a document and a place in `names`."""

    names: list[str]
    documents: Numbers
    labels: Numbers

    def bearing(self, names: set[str]) -> Numbers:
        return self.documents.compress(np.array([name in names for name in self.names], bool)[self.labels])

    def counts(self, chosen: Mask) -> list[tuple[str, int]]:
        """Commonest first."""
        counted = np.bincount(self.labels[np.append(chosen, False).take(self.documents, mode="clip")])
        order = np.argsort(-counted, kind="stable")[: np.count_nonzero(counted)]
        return [(self.names[at], int(counted[at])) for at in order.tolist()]


@dataclass(frozen=True)
class Facets:
    counts: dict[Field, list[tuple[str, int]]]
    timeline: Timeline


def _domains(store: Store, visible: Mask) -> Job[Arrays]:
    numbers, bearers = np.flatnonzero(visible), defaultdict(list)
    for start in range(0, len(numbers), 2000):
        yield Progress("Listing domains", start, len(numbers))
        batch = numbers[start : start + 2000]
        for number, people in zip(batch.tolist(), participants(store, batch), strict=True):
            for domain in set(_DOMAIN.findall(people.lower())):
                bearers[domain].append(number)
    names = sorted(bearers)
    for name in names:  # a search for a domain finds its subdomains, so its count must include them
        for above in (name[dot.end() :] for dot in re.finditer(r"\.", name)):
            if above in bearers:
                bearers[above] += bearers[name]
    held = [distinct(np.array(bearers[name], np.int32)) for name in names]
    return {
        "names": as_array(" ".join(names)),
        "documents": np.concatenate([np.zeros(0, np.int32), *held]),
        "labels": np.repeat(np.arange(len(names), dtype=np.int32), [len(some) for some in held]),
    }


def _labels(saved: Arrays) -> Labels:
    return Labels(as_text(saved["names"]).split(), saved["documents"], saved["labels"])


# With fewer documents, it takes less than starting a process.
DOMAINS = Derived("domains", _domains, _labels, large=200_000, reads_text=False)


class _Custodians:
    def __init__(self, _: Matter):
        self.known: tuple[Catalogue, Labels] | None = None


def custodians_of(matter: Matter) -> Labels:
    kept, catalogue = matter.part(_Custodians), matter.catalogue
    if not (known := kept.known) or known[0] is not catalogue:
        held = custodians(matter.store)
        labels = np.repeat(np.arange(len(held)), [len(numbers) for numbers in held.values()])
        known = kept.known = catalogue, Labels(list(held), np.concatenate([labels[:0], *held.values()]), labels)
    return known[1]


def facets(matter: Matter, chosen: Mask) -> Job[Facets]:
    domains = yield from DOMAINS.get(matter)
    catalogue = matter.catalogue
    chosen = catalogue.fit(chosen)
    kinds = Labels([str(kind) for kind in KINDS], np.arange(catalogue.size), catalogue.kinds.astype(np.int64))
    labelled = {Field.CUSTODIAN: custodians_of(matter), Field.TYPE: kinds, Field.DOMAIN: domains}
    counts = {field: labels.counts(chosen) for field, labels in labelled.items()}
    return Facets(counts, timeline(dates_of(catalogue), chosen, matter.time_zone))
