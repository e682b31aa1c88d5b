"""A document for people, as plain data, and the one way to save it. No text in it is ever read as markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from tarapp.domain.charts import Chart
from tarapp.domain.errors import TarappError
from tarapp.domain.files import whole_or_nothing
from tarapp.domain.jobs import Job, finish

FILE_KINDS = "PDF (*.pdf);;Web page (*.html)"
SUFFIXES = (".pdf", ".html", ".htm")


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: Literal[1, 2] = 1
    new_page: bool = False


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    style: Literal["plain", "small", "callout"] = "plain"


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Facts:
    """Names down the left, each with its value."""

    rows: Sequence[tuple[str, object]]


@dataclass(frozen=True, slots=True)
class Table:
    """Columns fit their content, and their names repeat on each page."""

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    total: bool = False  # the last row is a total

    @property
    def numeric(self) -> list[bool]:
        """Which columns are set flush right."""
        filled = ([row[at] for row in self.rows if row[at] not in (None, "")] for at in range(len(self.columns)))
        return [bool(cells) and all(type(cell) in (int, float) for cell in cells) for cells in filled]


@dataclass(frozen=True, slots=True)
class Signature:
    statement: str = ""
    lines: Sequence[str] = ("Signature", "Name and capacity", "Date")


Block: TypeAlias = Heading | Paragraph | Bullets | Facts | Table | Chart | Signature


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    subtitle: str
    blocks: Sequence[Block]
    footer: str = ""  # on every page; the title if empty
    landscape: bool = False


def shown(value: object) -> str:
    """A cell as it is printed."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, int | float):
        return f"{round(value, 4):,}"
    return "" if value is None else str(value).encode(errors="replace").decode()


def check_destination(path: Path) -> None:
    """Call it before anything about the report is added to the ledger."""
    if path.suffix.lower() not in SUFFIXES:
        raise TarappError(f"The name {path.name!r} must end in .pdf or .html.")
    path.parent.stat()


def writing(report: Report, path: Path) -> Job[None]:
    """Save as PDF or as one self-contained web page, by the path's ending. Any thread may run it."""
    check_destination(path)
    with whole_or_nothing(path) as unfinished:
        if path.suffix.lower() == ".pdf":
            from tarapp.output.report_pdf import paint

            unfinished.touch()  # Qt would not say why a file cannot be written
            yield from paint(report, unfinished)
        else:
            from tarapp.output.report_html import web_page

            unfinished.write_text(web_page(report), "utf-8", "replace")


def write_report(report: Report, path: Path) -> None:
    finish(writing(report, path))
