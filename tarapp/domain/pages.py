"""Words and where they stand on a page."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

PAGE_END = "\f"  # follows each page in the text of a PDF or a scan


class Box(NamedTuple):
    """In fractions of the page as it is rendered, from its top left corner, so it holds at any resolution."""

    left: float
    top: float
    right: float
    bottom: float

    def joined(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def turned(self, degrees: int) -> "Box":
        """Where it stands once the page is turned clockwise by a multiple of 90 degrees."""
        box = self
        for _ in range(degrees // 90 % 4):
            box = Box(1 - box.bottom, box.left, 1 - box.top, box.right)
        return box


class Word(NamedTuple):
    """A run of a page's text with no space in it, or one character of a script that has no spaces."""

    start: int
    end: int
    box: Box

    def as_row(self) -> tuple[float, ...]:
        return self.start, self.end, *self.box

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Word":
        return cls(row[0], row[1], Box(*row[2:]))


@dataclass(frozen=True, slots=True)
class PageText:
    text: str = ""
    words: tuple[Word, ...] = ()  # in the order of the text
    confidence: float | None = None  # from 0 to 1 if it was read by OCR
    turn: int = 0  # degrees clockwise that would set a scan upright; the boxes are on the unturned page

    def boxes(self, start: int, end: int) -> list[Box]:
        """The boxes of the words that `text[start:end]` touches."""
        found = []
        for position in range(bisect_right(self.words, start, key=lambda word: word.end), len(self.words)):
            if self.words[position].start >= end:
                break
            found.append(self.words[position].box)
        return found
