"""Gathers what a reader finds in one file."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from html import escape

from tarapp.domain.items import Extraction, Header, Kind, Part, Problem

CUT_SHORT = "The file is cut short. What is left has been read."
NEEDS_PASSWORD = "It needs a password."
LOCKED_FOR_GOOD = "It is protected in a way that cannot be opened here. Ask for an unprotected copy."


class Unreadable(Exception):
    def __init__(self, problem: Problem, detail: str) -> None:
        super().__init__(detail)
        self.problem = problem


class Aside(StrEnum):
    """Content that stands apart from the body, and is easily missed."""

    COMMENTS = "comments"
    DELETIONS = "tracked deletions"
    HIDDEN_TEXT = "hidden text"
    HIDDEN_SHEETS = "hidden sheets"
    HIDDEN_CELLS = "hidden rows or columns"
    HIDDEN_SLIDES = "hidden slides"
    NOTES = "speaker notes"
    HEADERS = "headers and footers"
    ANNOTATIONS = "annotations"
    FORM = "form fields"
    FOOTNOTES = "footnotes"
    BOOKMARKS = "bookmarks"
    OTHER = "other text"


_IN_PLAIN_SIGHT = {Aside.FOOTNOTES, Aside.BOOKMARKS, Aside.OTHER}
_ALWAYS_LISTED = {Aside.DELETIONS, Aside.HIDDEN_TEXT, Aside.ANNOTATIONS, Aside.FORM}


def _squeezed(text: str) -> str:
    return "".join(text.split())


@dataclass
class Findings:
    kind: Kind | None = None  # None until the format is recognised
    body: str = ""
    layout: Callable[[], str] | None = None  # makes the body as HTML, which only the viewer needs
    workbook: bytes = b""  # a spreadsheet, decrypted
    parts: list[Part] = field(default_factory=list)
    scanned_pages: list[int] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    problem: Problem | None = None
    detail: str = ""
    _asides: dict[Aside, dict[str, None]] = field(default_factory=dict)
    _searched: tuple[set[str], str] | None = None

    def flag(self, aside: Aside) -> None:
        self._asides.setdefault(aside, {})

    def add(self, aside: Aside, text: str, author: str = "") -> None:
        """Flag it, and list it after the body unless the body has it already."""
        if text := text.strip():
            self.flag(aside)
            if aside in _ALWAYS_LISTED or not self._holds(text, as_whole_lines=aside is Aside.COMMENTS):
                self._asides[aside][f"{author}: {text}" if author.strip() else text] = None

    def _holds(self, text: str, as_whole_lines: bool) -> bool:
        if self._searched is None:
            pieces = self.body.replace("\t", "\n").splitlines()
            pieces += [line.partition(": ")[2] for line in pieces if ": " in line]  # past an author's name
            self._searched = set(map(_squeezed, pieces)), _squeezed(self.body)
        lines, whole = self._searched
        if all(_squeezed(line) in lines for line in text.splitlines() if line.strip()):
            return True
        # A short text could be found inside another word.
        return not as_whole_lines and len(text) > 24 and _squeezed(text) in whole

    def describe(self, properties: Iterable[tuple[str, object]]) -> None:
        self.fields.update((name, text) for name, value in properties if (text := str(value or "").strip("\0 ")))

    def fail(self, problem: Problem, detail: str) -> None:
        if self.problem is None:
            self.problem, self.detail = problem, detail

    def _listed(self) -> list[tuple[str, list[str]]]:
        return [(aside.capitalize(), list(self._asides[aside])) for aside in Aside if self._asides.get(aside)]

    @property
    def text(self) -> str:
        return self.body + "".join(f"\n\n[{title}]\n" + "\n".join(texts) for title, texts in self._listed())

    @property
    def html(self) -> str:
        return (self.layout() if self.layout else "") + "".join(
            f"<hr><h3>{title}</h3>" + "".join(f"<p>{escape(text)}</p>".replace("\n", "<br>") for text in texts)
            for title, texts in self._listed()
        )

    def _date(self) -> datetime | None:
        for name in ("Modified", "Created", "Taken"):
            with suppress(KeyError, ValueError):
                date = datetime.fromisoformat(self.fields[name])
                if 1980 < date.year < 2200:  # an unset date is saved as 1601, 1970 or 1980
                    return date if date.tzinfo else date.replace(tzinfo=UTC)
        return None

    def extraction(self) -> Extraction:
        text = self.text
        if self.scanned_pages:
            self.fail(Problem.AWAITING_OCR, "Its scanned pages have not been read yet.")
        elif not text.strip():
            self.fail(Problem.NO_TEXT, "It has no text of its own.")
        return Extraction(
            self.kind or Kind.OTHER,
            text,
            Header(date=self._date()),
            tuple(self.parts),
            self.problem,
            self.detail,
            tuple(aside.value for aside in Aside if aside in self._asides and aside not in _IN_PLAIN_SIGHT),
            tuple(self.scanned_pages),
            self.fields,
        )
