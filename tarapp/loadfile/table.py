"""Reads a table as people save it: CSV, TSV, DAT, a spreadsheet or JSON lines, with any title above its header."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.domain.signatures import COMPOUND, ZIP
from tarapp.loadfile.records import DIALECTS, Row, delimited, file_encoding, json_lines, sheet, suffix_of

WORKBOOK = (ZIP, COMPOUND)  # how one begins
_SAMPLE = 50


def plain_name(column: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", column).casefold()


def plain_number(cell: str) -> str:
    """Some programs write the whole number 12 as 12.0."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[str]
    header_line: int  # 0 where the file has no header, and its columns are "Column 1" and so on
    _records: Callable[[], Iterator[Row]]

    def find(self, *names: str) -> int | None:
        """The column that has the first of these names that any has."""
        plain = [plain_name(column) for column in self.columns]
        for name in map(plain_name, names):
            if plain.count(name) > 1:
                raise TarappError(f"{self.path.name} has two columns named {self.columns[plain.index(name)]!r}.")
            if name in plain:
                return plain.index(name)
        return None

    def rows(self, keep_faulty: bool = False) -> Iterator[Row]:
        """The rows that hold anything, each as wide as the header, with no space around a cell.

        A row that cannot be told into its columns is an error, or with `keep_faulty` comes with its `fault`.
        """
        width = len(self.columns)
        for line, cells, fault, whole in self._records():
            if line <= self.header_line or not (fault or any(cells)):
                continue
            if any(cells[width:]):
                fault = f"It has {len(cells)} values for {plural(width, 'column')}. A separator may need quotes."
            elif len(cells) < width and suffix_of(self.path) == ".dat":  # programs write these, and never trim
                fault = f"It has {plural(len(cells), 'value')} for {width} columns."
            if fault and not keep_faulty:
                raise TarappError(f"{self.path.name}, line {line}: {fault}")
            whole = (whole or "\n".join(cells)) if fault else ""
            cells = cells[:width] + [""] * (width - len(cells))
            if cells != self.columns:  # joined files repeat their header
                yield Row(line, cells, fault, whole)


def read_table(path: Path, known: Iterable[str] = (), header: bool = True) -> Table:
    """`known` names columns that the table may have, which helps to find its header and separator."""
    names = set(map(plain_name, known))
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(WORKBOOK):
        readings = [partial(sheet, path)]
    elif suffix_of(path) in (".jsonl", ".ndjson", ".json"):
        records = json_lines(path, (path.stat().st_size, path.stat().st_mtime_ns))
        return Table(path, records[0], 0, records[1])
    else:
        encoding = file_encoding(path)
        readings = [partial(delimited, path, encoding, *dialect) for dialect in DIALECTS]
    samples = [(_sample(reading), reading) for reading in readings]
    sample, reading = max(samples, key=lambda pair: _fit(pair[0], names))
    if not sample:
        raise TarappError(f"{path.name} is empty.")
    if not header:
        return Table(path, [f"Column {at + 1}" for at in range(max(len(row.cells) for row in sample))], 0, reading)
    found = _header(sample, names)
    return Table(path, found.cells, found.line, reading)


def _sample(reading: Callable[[], Iterator[Row]]) -> list[Row]:
    with suppress(UnicodeError):
        return list(islice((row for row in reading() if any(row.cells)), _SAMPLE))
    return []


def _named(row: Row, names: set[str]) -> int:
    return len(names.intersection(plain_name(cell) for cell in row.cells if len(cell) < 100))


def _header(sample: list[Row], names: set[str]) -> Row:
    best = max(sample, key=lambda row: _named(row, names))
    if _named(best, names):
        return best
    filled = [sum(map(bool, row.cells)) for row in sample]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    return next(row for row, count in zip(sample, filled, strict=True) if count >= usual)


def _fit(sample: list[Row], names: set[str]) -> tuple[float, ...]:
    """How well a dialect reads the file: known names, then rows of one width, then no quotes left over."""
    if not sample:
        return ()
    width, count = Counter(len(row.cells) for row in reversed(sample)).most_common(1)[0]
    even = count / len(sample) if width > 1 else 0
    quoted = sum(cell[0] == cell[-1] and cell[0] in "\"þ^'" for row in sample for cell in row.cells if cell)
    return max(_named(row, names) for row in sample), even, -quoted, width
