"""How a load file is to be read. It is proposed from the file, and the user may change it."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from tarapp.domain.errors import TarappError
from tarapp.loadfile.dates import date_order
from tarapp.loadfile.fields import KNOWN, Field, guess_fields
from tarapp.loadfile.records import suffix_of
from tarapp.loadfile.table import Table, plain_name, read_table
from tarapp.loadfile.volume import Volume, read_opticon

JSON_LINES = (".jsonl", ".ndjson")
CONTENT = {Field.TEXT, Field.TEXT_PATH, Field.NATIVE_PATH}
IDS = {Field.ID, Field.BEGIN_BATES}
_SAMPLE = 200


class Undecided(TarappError):
    """Only the user can say how the file is meant. `option` is how to say it on the command line."""

    def __init__(self, message: str, option: str):
        super().__init__(f"{message} Say which.")
        self.option = option


@dataclass(frozen=True)
class Layout:
    path: Path
    columns: tuple[str, ...]  # none for an Opticon file that comes alone
    fields: tuple[Field, ...]
    has_header: bool = True
    images: Path | None = None  # its Opticon file
    day_first: bool | None = None  # None to go by what the dates themselves show
    overlay: bool = False  # update the documents that have these ids
    note: str = ""

    def table(self) -> Table:
        return read_table(self.path, [*KNOWN, *self.columns], self.has_header)

    def examples(self) -> list[str]:
        """Each column's first value."""
        sample = _sample(self.table()) if self.columns else []
        return [
            next((" ".join(row[at][:100].split()) for row in sample if row[at]), "") for at in range(len(self.columns))
        ]

    def with_field(self, column: str, field: Field) -> "Layout":
        names = [plain_name(name) for name in self.columns]
        if plain_name(column) not in names:
            raise TarappError(f"{self.path.name} has no column {column!r}. It has: {', '.join(self.columns)}.")
        at = names.index(plain_name(column))
        others = (Field.METADATA if old is field else old for old in self.fields)
        return replace(self, fields=tuple(field if place == at else old for place, old in enumerate(others)))

    @cached_property
    def dates(self) -> tuple[bool | None, str]:
        """Whether the day comes first; or, if the user must be asked, a date that can be read either way."""
        dated = [at for at, field in enumerate(self.fields) if field in (Field.DATE, Field.OTHER_DATE)]
        if self.day_first is not None or not dated:
            return self.day_first, ""
        return date_order(row.cells[at] for row in self.table().rows(keep_faulty=True) for at in dated)

    def check(self) -> None:
        name = self.path.name
        if twice := [field for field in self.fields if field is not Field.METADATA and self.fields.count(field) > 1]:
            raise TarappError(f"Two columns of {name} are both taken as “{twice[0]}”.")
        if self.columns and not next(self.table().rows(keep_faulty=True), None):
            raise TarappError(f"{name} has a header, but no rows.")
        wanted = ""
        if self.columns and not (IDS if self.overlay else CONTENT | IDS) & set(self.fields):
            wanted = "the document's ID" if self.overlay else "the document's ID or its text"
        elif suffix_of(self.path) in JSON_LINES and not self.overlay and not CONTENT & set(self.fields):
            wanted = "the text"
        if wanted:
            has = ", ".join(self.columns[:30])[:600]
            raise Undecided(
                f"No column of {name} is known to hold {wanted}. It has: {has}.",
                "--field COLUMN=id or --field COLUMN=text",
            )
        if doubtful := self.dates[1]:
            raise Undecided(
                f"The date {doubtful[:40]!r} in {name} can be read with the day or the month first, "
                "and its other dates do not settle it.",
                "--dates day-first or --dates month-first",
            )


def propose(path: Path, has_header: bool | None = None) -> Layout:
    if suffix_of(path) == ".opt":
        return Layout(path, (), (), images=path)
    table = read_table(path, KNOWN)
    columns, note = table.columns, ""
    if has_header is None:
        has_header = _is_header(table)
    if not has_header:
        table = read_table(path, header=False)
        columns, note = _borrowed_header(path, table.columns)
    fields = guess_fields(columns, sample := _sample(table))
    if not has_header and not note and suffix_of(path) == ".dat":
        fields[0], note = Field.ID, f"{path.name} has no header, so only its first column is taken, as the ID."
    ids = {row[at] for row in sample for at, field in enumerate(fields) if field in IDS}
    return Layout(path, tuple(columns), tuple(fields), has_header, _opticon_for(path, ids), note=note)


def _sample(table: Table) -> list[list[str]]:
    return [row.cells for row in islice(table.rows(keep_faulty=True), _SAMPLE)]


def _is_header(table: Table) -> bool:
    named = any(plain_name(column) in KNOWN for column in table.columns)
    return named or not table.header_line or not any(re.search(r"\d{3}", column) for column in table.columns)


def _borrowed_header(path: Path, columns: list[str]) -> tuple[list[str], str]:
    """Volumes are often split, with the header in the first file alone."""
    headers: dict[tuple[str, ...], Path] = {}
    for other in sorted(path.parent.glob("*.[dD][aA][tT]"))[:100]:
        with suppress(TarappError, OSError):
            table = read_table(other, KNOWN)
            if len(table.columns) == len(columns) and _is_header(table):
                headers.setdefault(tuple(table.columns), other)
    if len(headers) != 1:
        return columns, ""
    [(header, other)] = headers.items()
    return list(header), f"{path.name} has no header, so that of {other.name} is used."


def _opticon_for(path: Path, ids: set[str]) -> Path | None:
    root = Volume(path).root
    nearby = sorted({*path.parent.glob("*.[oO][pP][tT]"), *root.glob("*.[oO][pP][tT]")})
    for other in sorted(nearby, key=lambda other: other.stem.lower() != path.stem.lower()):
        with suppress(TarappError, OSError):
            if ids & read_opticon(other).keys():
                return other
    return None
