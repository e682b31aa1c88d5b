"""Volumes that go to the other side, and their Bates numbers."""

from dataclasses import dataclass
from enum import StrEnum


class Treatment(StrEnum):
    """How one document goes out."""

    PAGES = "pages"
    NATIVE = "native"  # behind a slip sheet
    REDACTED = "redacted"
    WITHHELD = "withheld"  # only a slip sheet


class Format(StrEnum):
    PDF = "pdf"
    TIFF = "tiff"


@dataclass(frozen=True, slots=True)
class Numbering:
    prefix: str
    digits: int = 7

    def __call__(self, number: int) -> str:
        return f"{self.prefix}{number:0{self.digits}}"


@dataclass(frozen=True, slots=True)
class Produced:
    """One document in one volume."""

    number: int
    volume: str
    numbering: Numbering
    first: int
    pages: int
    treatment: Treatment

    @property
    def first_bates(self) -> str:
        return self.numbering(self.first)

    @property
    def last_bates(self) -> str:
        return self.numbering(self.first + self.pages - 1)

    @property
    def range(self) -> str:
        return self.first_bates if self.pages == 1 else f"{self.first_bates}–{self.last_bates}"
