"""Splits a file into records, knowing nothing yet of its header."""

import csv
import gzip
import io
import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import orjson

from tarapp.domain.errors import TarappError
from tarapp.loadfile.encoding import encoding_of

SEPARATOR, QUOTE, NEWLINE = "\x14", "þ", "®"  # Concordance's
DIALECTS = [(",", '"'), (";", '"'), ("\t", '"'), ("|", '"'), ("|", "^"), (SEPARATOR, QUOTE), ("¶", QUOTE), (",", "'")]
_BREAK = re.compile(rf"(?<!\w){NEWLINE}|{NEWLINE}(?![ ,.;:)!?'’\"/-]|$)")  # at the end of a word it is a trade mark's
_FENCE = re.compile(r"```\w*\s*")  # left by copying from a chat or a README
_BLOCK = 1 << 16
_LAST_COMMA = re.compile(r",\s*}$")
_QUOTED_LINES = 1_000_000  # past this, a quote was never closed
csv.field_size_limit(2**31 - 1)


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]
    fault: str = ""
    whole: str = ""  # with a fault, all that it holds


def suffix_of(path: Path) -> str:
    """In lower case, and without the .gz of a compressed table."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def file_encoding(path: Path) -> str:
    with open_bytes(path) as file:
        first = block = file.read(_BLOCK)
        if b"\xfe\x14\xfe" in first or re.match(b"\xfe[^\xff]", first):  # Concordance's quote, as one byte
            return "cp1252"
        while block.isascii() and b"\0" not in block and (block := file.read(_BLOCK) + file.readline(_BLOCK)):
            pass
    return encoding_of(block) or "utf-8"


def delimited(path: Path, encoding: str, separator: str, quote: str) -> Iterator[Row]:
    with io.TextIOWrapper(open_bytes(path), encoding, "replace") as file:
        lines = _Lines(file)
        for line in lines:
            number, fault = lines.number, ""
            line = line.removeprefix("\ufeff").rstrip("\x1a")
            if _FENCE.fullmatch(line):
                continue
            if quote == QUOTE:
                cells = _concordance(line, lines, separator)
            elif quote not in line:
                cells = line.split(separator)
            else:
                cells, fault = _quoted(line, lines, separator, quote)
            yield Row(number, [cell.strip().strip("\0") for cell in cells], fault)


class _Lines:
    """Counted lines, which can be given back."""

    def __init__(self, file: Iterator[str]):
        self.number = 0
        self._file = file
        self._returned: deque[str] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._file)
        self.number += 1
        return line

    def give_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))
        self.number -= len(lines)


def _quoted(line: str, lines: _Lines, separator: str, quote: str) -> tuple[list[str], str]:
    taken: list[str] = []

    def record() -> Iterator[str]:
        yield line
        while len(taken) < _QUOTED_LINES and (more := next(lines, None)) is not None:
            taken.append(more)
            yield more

    try:
        return next(csv.reader(record(), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True)), ""
    except csv.Error:
        lines.give_back(taken)
    # Either a space follows a closing quote, or the file quotes nothing and this quotation mark is part of its text.
    mark, gap = re.escape(quote), re.escape(separator)
    tidy = re.sub(rf"{mark} +(?={gap}|$)", quote, line)
    if tidy != line:
        return _quoted(tidy, lines, separator, quote)
    cells = line.split(separator)
    unclosed = any(cell.startswith(quote) and cell.count(quote) == 1 for cell in cells)
    return cells, f"A quote ({quote}) is opened and not closed." if unclosed else ""


def _concordance(line: str, lines: _Lines, separator: str) -> list[str]:
    """Its separator never occurs in text, and its quote is a letter that writers seldom double."""
    cells = line.split(separator)
    if len(cells) == 1 and not line.startswith(QUOTE):
        return cells
    open_cell = [cells.pop()]
    while open_cell[0].startswith(QUOTE) and not _closes(open_cell) and (more := next(lines, None)) is not None:
        first, *rest = more.split(separator)
        open_cell.append(first)
        if rest:
            cells += ["".join(open_cell), *rest[:-1]]
            open_cell = rest[-1:]
    cells.append("".join(open_cell).rstrip())
    unquoted = (cell.removeprefix(QUOTE).removesuffix(QUOTE).replace(QUOTE * 2, QUOTE) for cell in cells)
    return [_BREAK.sub("\n", cell) if NEWLINE in cell else cell for cell in unquoted]


def _closes(pieces: list[str]) -> bool:
    end = pieces[-1].rstrip()
    return end.endswith(QUOTE) and (len(pieces) > 1 or len(end) > 1)


def sheet(path: Path) -> Iterator[Row]:
    """The first sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        rows = next(filter(None, (one.to_python(skip_empty_area=False) for one in sheets)), [])
    except CalamineError as error:
        raise TarappError(f"{path.name} cannot be read as a spreadsheet: {error}") from error
    for number, values in enumerate(rows, 1):
        yield Row(number, list(map(_cell, values)))


@lru_cache(4)
def json_lines(path: Path, _version: object) -> tuple[list[str], Callable[[], Iterator[Row]]]:
    """Every key that any object has, and a way to read the rows. Finding the keys takes a pass, so it is kept."""
    encoding = file_encoding(path)

    def objects() -> Iterator[tuple[int, Any]]:
        with io.TextIOWrapper(open_bytes(path), encoding, "replace") as file:
            for number, line in enumerate(file, 1):
                line = line.strip("\ufeff\x1a\x1e \t\n")
                if line.startswith("[") and number == 1:
                    listed = _json(line + file.read())
                    yield from enumerate(listed if isinstance(listed, list) else [listed], 1)
                elif line and not line.startswith(("//", "#", "```")):
                    yield number, _json(line.removesuffix(","))

    def rows() -> Iterator[Row]:
        for number, found in objects():
            if isinstance(found, dict):
                yield Row(number, [_cell(found.get(key)) for key in columns])
            else:
                yield Row(number, [], "It is not one whole JSON object.", str(found))

    columns = list({key: None for _, found in objects() if isinstance(found, dict) for key in found})
    if not columns:
        raise TarappError(f"{path.name} holds no rows. Each line should be one JSON object.")
    return columns, rows


def _json(text: str) -> Any:
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    try:  # orjson refuses the NaN, the raw tabs and the half emoji that exports hold
        return json.loads(_LAST_COMMA.sub("}", text), strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return text


def _cell(value: object) -> str:
    if isinstance(value, str) and value.isascii():
        return value.strip()
    if isinstance(value, list):
        return "; ".join(map(_cell, value))
    if isinstance(value, dict):
        return _cell(json.dumps(value, ensure_ascii=False))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime | time):
        return value.isoformat()
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
