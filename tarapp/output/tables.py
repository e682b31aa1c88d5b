"""Writes tables that a spreadsheet opens without running anything in them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from tarapp.domain.files import whole_or_nothing

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def as_text(cell: object) -> object:
    """An apostrophe makes Excel show the cell as text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """The reverse of `as_text`, for our own exports read back."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


@contextmanager
def csv_rows(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Sequence[object]], object]]:
    """A function that writes one row, for jobs that report progress between rows."""
    # Without the byte-order mark, Excel misreads accents.
    with whole_or_nothing(path) as unfinished, unfinished.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, columns))
        yield lambda row: writer.writerow(map(as_text, row))


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with csv_rows(path, columns) as write:
        for row in rows:
            write(row)


def write_xlsx(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "Sheet") -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for at in range(len(columns)):
        sheet.column_dimensions[get_column_letter(at + 1)].width = 24
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)

    def cell(value: object, heading: bool) -> WriteOnlyCell:
        made = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value) if isinstance(value, str) else value)
        made.alignment = wrapped
        if isinstance(value, str):
            made.data_type = "s"  # never a formula
        if heading:
            made.font = bold
        return made

    for at, row in enumerate(chain([columns], rows)):
        sheet.append([cell(value, at == 0) for value in row])
    with whole_or_nothing(path) as unfinished:
        book.save(unfinished)
