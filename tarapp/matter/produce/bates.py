"""What has been produced, and under which Bates numbers: a view of the ledger."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.events import Event, Payload
from tarapp.domain.productions import Format, Numbering, Produced, Treatment
from tarapp.matter.matter import Matter

PRODUCED = "produced"  # a mark for each volume, named by it
CLAWED_BACK = "clawed-back"  # True
GONE_OUT = (Treatment.PAGES, Treatment.NATIVE, Treatment.REDACTED)


class Volume:
    """Its event lists "documents", and for each its "first" Bates number, "pages" and one of the "treatments"."""

    def __init__(self, matter: Matter, facts: Payload):
        self.facts = facts
        self.name: str = self.facts["name"]
        self.format = Format(self.facts["format"])
        self.numbering = Numbering(self.facts["prefix"], self.facts["digits"])
        self.first: int = self.facts["first"][0]
        self.last: int = self.facts["first"][-1] + self.facts["pages"][-1] - 1
        self._matter = matter

    @cached_property
    def numbers(self) -> Numbers:
        """0 for a document that this copy does not hold."""
        return self._matter.catalogue.numbers_of(self.facts["documents"])

    @property
    def event(self) -> Event:
        return next(event for event in self._matter.ledger.standing(PRODUCED) if event.payload["name"] == self.name)

    def entry(self, at: int) -> Produced:
        first, pages, treatment = (self.facts[name][at] for name in ("first", "pages", "treatments"))
        return Produced(int(self.numbers[at]), self.name, self.numbering, first, pages, Treatment(treatment))

    def __iter__(self) -> Iterator[Produced]:
        return map(self.entry, range(len(self.numbers)))

    @cached_property
    def _firsts(self) -> Numbers:
        return np.array(self.facts["first"])

    def holding(self, bates: str) -> Numbers:
        prefix, digits = self.numbering.prefix.upper(), self.numbering.digits
        if bates.endswith("*") and prefix.startswith(bates[:-1]):
            return self.numbers
        if match := re.fullmatch(rf"{re.escape(prefix)}([0-9]{{1,{digits}}})(\*?)", bates):
            low, high = (int(match[1].ljust(digits, fill) if match[2] else match[1]) for fill in "09")
            if low <= self.last:
                start, end = self._firsts.searchsorted([low, high], "right")
                return self.numbers[max(start - 1, 0) : end]
        return self.numbers[:0]

    def where(self, *treatments: Treatment) -> Numbers:
        return self.numbers[np.isin(self.facts["treatments"], treatments)]


def volumes(matter: Matter) -> list[Volume]:
    return [Volume(matter, event.payload) for event in matter.ledger.standing(PRODUCED)]


def next_bates(matter: Matter, prefix: str) -> int:
    used = (volume.last for volume in volumes(matter) if volume.numbering.prefix.upper() == prefix.upper())
    return max(used, default=0) + 1


def produced_mask(matter: Matter, *treatments: Treatment) -> Mask:
    """By default, the documents whose content went out. A slip sheet for a withheld one does not count."""
    found = [volume.where(*treatments or GONE_OUT) for volume in volumes(matter)]
    return matter.catalogue.mask(np.concatenate([np.zeros(0, np.int64), *found]))


def productions_of(matter: Matter, number: int) -> list[Produced]:
    [key], found = matter.catalogue.keys_of([number]), []
    for volume in volumes(matter):
        if matter.coding.register(PRODUCED, volume.name).value(number):
            at = volume.facts["documents"].index(key)
            first, pages, treatment = (volume.facts[name][at] for name in ("first", "pages", "treatments"))
            found.append(Produced(number, volume.name, volume.numbering, first, pages, Treatment(treatment)))
    return found


def bates_of(matter: Matter, number: int) -> list[str]:
    return [produced.range for produced in productions_of(matter, number)]


def bates_ranges(matter: Matter) -> Iterator[tuple[int, str, str]]:
    """Each produced document's number, with its first and last Bates number."""
    for volume in volumes(matter):
        yield from ((entry.number, entry.first_bates, entry.last_bates) for entry in volume if entry.number)


def find_each(matter: Matter, texts: Iterable[str]) -> Iterator[tuple[str, Numbers]]:
    """The documents that hold a page with each Bates number, or with one that starts so if it ends in *."""
    known = volumes(matter)
    return ((text, volume.holding(text.strip().upper())) for text in texts for volume in known)
