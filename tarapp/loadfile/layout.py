"""How a load file is to be read. It is proposed from the file, and the user may change it."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from tarapp.domain.errors import TarappError
from tarapp.domain.signatures import TNEF
from tarapp.loadfile.dates import date_order
from tarapp.loadfile.fields import KNOWN, Field, guess_fields
from tarapp.loadfile.records import open_bytes, suffix_of
from tarapp.loadfile.table import WORKBOOK, Table, plain_name, read_table
from tarapp.loadfile.volume import Volume, read_opticon

_ROWS = (".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", ".json", ".txt")
_CONTENT = {Field.TEXT, Field.TEXT_PATH, Field.NATIVE_PATH}
_NUMBERS = {Field.ID, Field.BEGIN_BATES}
_SAMPLE = 200
_EXPANSION = 30  # text compresses about fourfold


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
        if self.columns and not (_NUMBERS if self.overlay else _CONTENT | _NUMBERS) & set(self.fields):
            wanted = "the document's ID" if self.overlay else "the document's ID or its text"
        elif suffix_of(self.path) in _ROWS and not self.overlay and not _CONTENT & set(self.fields):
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
    ids = {row[at] for row in sample for at, field in enumerate(fields) if field in _NUMBERS}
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


def find_layouts(source: Path, opens: Callable[[Path], bool] = lambda _: True) -> list[Layout]:
    """The load file that `source` is, or those near the top of it. Any other table is an ordinary document.

    `opens` says whether a workbook is safe to open here.
    """
    if source.is_dir():
        found = [layout for path in _near_top(source) if (layout := _recognised(path, opens, named=False))]
        used = {layout.images for layout in found if layout.columns}
        return [layout for layout in found if layout.columns or layout.path not in used]
    if source.suffix.lower() == ".zip" and _is_zipped_volume(source):
        raise TarappError(f"{source.name} holds a production with its load files. Unpack it, and add the folder.")
    if suffix_of(source) in _ROWS and (source.suffix.lower() in _ROWS or _unpacks_whole(source)):
        return [propose(source)]
    return [layout] if (layout := _recognised(source, opens, named=True)) else []


def _is_zipped_volume(path: Path) -> bool:
    """Read as an archive, its pages and text files would become documents with no metadata or families."""
    with suppress(zipfile.BadZipFile, OSError, ValueError, NotImplementedError), zipfile.ZipFile(path) as archive:
        names = {name.lower() for name in archive.namelist()}
        return any(name.endswith(".dat") and f"{name[:-4]}.opt" in names for name in names)
    return False


def is_load_file(path: Path) -> bool:
    return bool(find_layouts(path))


def _near_top(source: Path, depth: int = 0) -> list[Path]:
    try:
        inside = sorted(os.scandir(source), key=lambda found: found.name)
    except OSError:
        return []
    # Opening every spreadsheet on a client's drive would be slow, so those count only beside a volume's folders.
    folders = [found for found in inside if found.is_dir(follow_symlinks=False)]
    in_volume = any(re.match(r"(?i)natives?|texts?|images?|vol\w*\d", found.name) for found in folders)
    suffixes = (
        ".dat",
        ".opt",
        *_ROWS,
        *((".csv", ".xlsx") if in_volume or Volume(source / "_").root != source else ()),
    )
    named = (it for it in inside if it.name.lower().removesuffix(".gz").endswith(suffixes))
    files = [Path(it) for it in named if it.is_file(follow_symlinks=False)]
    below = folders if depth < 2 else []
    return files + [path for found in below for path in _near_top(Path(found), depth + 1)]


def _recognised(path: Path, opens: Callable[[Path], bool], named: bool) -> Layout | None:
    suffix = suffix_of(path)
    if suffix not in (".dat", ".opt", *_ROWS, *_TABLES) or not path.is_file():
        return None
    try:
        if path.suffix.lower() == ".gz" and not _unpacks_whole(path):
            return None
        with open_bytes(path) as file:
            head = file.read(4096)
        if suffix == ".dat" and head.startswith(TNEF):  # winmail.dat
            return None
        if head.startswith(WORKBOOK) and not opens(path):
            return None
        if suffix == ".txt" and not re.search(rb"[\t\x14|;,]", head.partition(b"\n")[0]):
            return None
        layout = propose(path)
        if suffix == ".opt":
            pages = [image for document in islice(read_opticon(path).values(), 5) for _, image in document.pages]
            return layout if any(re.search(r"(?i)\.(tiff?|jpe?g|png|pdf)$", image) for image in pages) else None
        return layout if _holds_documents(layout, named, head) and (named or any(layout.examples())) else None
    except (TarappError, OSError):
        return None


def _unpacks_whole(path: Path) -> bool:
    """One that is cut short, or a bomb, is left to the archive reader, which reports it."""
    limit = max(1 << 30, _EXPANSION * path.stat().st_size)
    with suppress(EOFError, zlib.error, OSError), open_bytes(path) as file:
        return file.seek(limit) < limit
    return False


def _holds_documents(layout: Layout, named: bool, head: bytes) -> bool:
    fields: Sequence[Field] = layout.fields
    suffix, numbered = suffix_of(layout.path), bool(_NUMBERS & set(fields))
    if suffix == ".dat":
        concordance = re.match(rb"(\xef\xbb\xbf\xc3|\xc3|\xff\xfe|\xfe\xff\0)?[\xfe\xbe][^\n]*\x14", head) is not None
        return (
            (concordance and (named or numbered))
            or (numbered and len(set(fields)) > 2)
            or (named and numbered and layout.has_header)
        )
    if Field.BEGIN_BATES in fields and (layout.images or _CONTENT & set(fields)):
        return True
    if named and suffix in (".csv", ".tsv", ".tab"):
        return Field.TEXT in fields or (numbered and bool(_CONTENT & set(fields) or layout.images))
    if named or suffix in _ROWS:
        return numbered and bool(_CONTENT & set(fields) or layout.images)
    return numbered and bool(Field.TEXT_PATH in fields or Field.NATIVE_PATH in fields or layout.images)
