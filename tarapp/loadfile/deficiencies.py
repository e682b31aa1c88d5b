"""What is wrong with a production that was received."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from tarapp.domain.productions import Numbering

DEFICIENCY_COLUMNS = ("Load file", "Line", "Document", "Deficiency", "Detail")
_BATES = re.compile(r"(.*?)(\d{3,15})")


class Fault(StrEnum):
    GAP = "Bates gap"
    OVERLAP = "Bates overlap"
    MISSING_FILE = "Missing file"
    BROKEN_FAMILY = "Broken family"
    BAD_VALUE = "Bad value"
    BAD_ROW = "Bad row"
    PAGE_COUNT = "Wrong page count"


class Deficiency(NamedTuple):
    load_file: str
    line: int
    document: str
    fault: Fault
    detail: str


class BatesRange(NamedTuple):
    prefix: str
    first: int
    last: int
    digits: int
    load_file: str
    line: int

    def label(self, number: int) -> str:
        return Numbering(self.prefix, self.digits)(number)

    def span(self, first: int, last: int) -> str:
        return self.label(first) + (f" to {self.label(last)}" if last > first else "")


def split_bates(label: str) -> tuple[str, int, int] | None:
    """Its prefix, its number, and how many digits that has."""
    found = _BATES.fullmatch(label[:200])
    return (found[1], int(found[2]), len(found[2])) if found else None


def gaps_and_overlaps(ranges: Iterable[BatesRange]) -> Iterator[Deficiency]:
    """Across every volume, since a later one may fill a gap."""
    furthest = None
    for this in sorted(ranges):
        place = this.load_file, this.line, this.label(this.first)
        if furthest is None or furthest.prefix != this.prefix:
            furthest = this
        elif this.first > furthest.last + 1:
            yield Deficiency(*place, Fault.GAP, f"No document covers {this.span(furthest.last + 1, this.first - 1)}.")
        elif this.first <= furthest.last:
            shared = this.span(this.first, min(this.last, furthest.last))
            yield Deficiency(*place, Fault.OVERLAP, f"Line {furthest.line} of {furthest.load_file} also uses {shared}.")
        if this.last > furthest.last:
            furthest = this
