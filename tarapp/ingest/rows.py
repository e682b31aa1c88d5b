"""Turns a load file's rows into entries, noting what is wrong with them."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, tzinfo

from tarapp.domain.items import Header, Problem
from tarapp.ingest.entries import Entry, Record, Span
from tarapp.ingest.families import key_of
from tarapp.ingest.sources import printable
from tarapp.loadfile.dates import read_date, read_zone
from tarapp.loadfile.deficiencies import BatesRange, Deficiency, Fault, split_bates
from tarapp.loadfile.fields import Field
from tarapp.loadfile.layout import Layout
from tarapp.loadfile.records import Row, suffix_of
from tarapp.loadfile.table import plain_number
from tarapp.loadfile.volume import Imaged, Volume, read_opticon

_SHOWN_ELSEWHERE = {Field.TEXT, Field.FROM, Field.TO, Field.CC, Field.BCC, Field.SUBJECT, Field.CUSTODIAN}
_BLANK_DATE = "0/-: "
_FAMILY = {Field.PARENT, Field.BEGIN_FAMILY}
_NUMBERS = {Field.ID, Field.PAGES, Field.ATTACHMENTS, *_FAMILY}


class LoadFile:
    """`keys_of` finds documents of earlier volumes by their ids. The findings are whole once `entries` has ended."""

    def __init__(self, layout: Layout, zone: tzinfo, keys_of: Callable[[Sequence[str]], Mapping[str, str]]):
        self.layout, self.name = layout, printable(layout.path.name)
        self.deficiencies: list[Deficiency] = []
        self.ranges: list[BatesRange] = []
        self.files = {str(path) for path in (layout.path, layout.images) if path}  # all that it accounts for
        self.papers = {str(layout.path.with_name(layout.path.stem + end)) for end in (".sha256", "_cover.pdf")}
        self._zones, self._keys_of, self._day_first = {"": zone}, keys_of, layout.dates[0]
        self._volume = Volume(layout.path)
        self._imaged = read_opticon(layout.images) if layout.images else {}
        self._at = {field: at for at, field in enumerate(layout.fields)}
        self._parents: dict[int, str] = {}  # by line
        self._children: Counter[str] = Counter()
        self._ends: set[str] = set()
        self._ids = self._survey()

    def entries(self, custodian: str | None) -> Iterator[Entry]:
        """In the file's order, but with a parent always before its attachments."""
        ids = self._ids
        keys = dict(self._keys_of(sorted(set(self._parents.values()) - ids)))
        waiting: defaultdict[str, list[tuple[int, Record]]] = defaultdict(list)

        def release(line: int, record: Record) -> Iterator[Entry]:
            ready = [(line, record)]
            for at, this in ready:
                keys.setdefault(this.id, this.key)
                owners = this.custodians or ("",)
                this = replace(this, parent=keys.get(this.parent, ""), custodians=(custodian,) if custodian else owners)
                yield Entry(this.id, f"{printable(str(self.layout.path))}, line {at}", this.custodians[0], this, 0)
                ready += waiting.pop(this.id, [])

        for line, record in self._records():
            if record.parent in ids and record.parent not in keys:
                waiting[record.parent].append((line, record))
                continue
            if record.parent and record.parent not in keys:
                self._note(line, record.id, Fault.BROKEN_FAMILY, f"Its parent, {record.parent}, was not produced.")
            yield from release(line, record)
        while waiting:
            for line, record in waiting.pop(next(iter(waiting))):
                self._note(line, record.id, Fault.BROKEN_FAMILY, "Its parents lead round in a circle.")
                yield from release(line, replace(record, parent=""))

    def _rows(self) -> Iterator[Row]:
        return self.layout.table().rows(keep_faulty=True) if self.layout.columns else iter(())

    def _value(self, row: Row, field: Field) -> str:
        cell = row.cells[self._at[field]] if field in self._at else ""
        return plain_number(cell) if field in _NUMBERS else cell

    def _id(self, row: Row) -> str:
        return self._value(row, Field.ID) or self._value(row, Field.BEGIN_BATES) or f"{self.name}/{row.line}"

    def _survey(self) -> set[str]:
        """Every id, and each row's parent."""
        names: dict[str, str] = {}  # a family may be given by Bates number where rows go by another id
        links: list[tuple[int, str, str, str]] = []
        count = 0
        for row in self._rows():
            count += 1
            if _FAMILY & self._at.keys():
                name, first = self._id(row), self._value(row, Field.BEGIN_BATES)
                names |= {first: name, name: name}
                self._ends |= {name, first, self._value(row, Field.END_BATES)}
                links.append((row.line, name, self._value(row, Field.PARENT), self._value(row, Field.BEGIN_FAMILY)))
        self.count = count or len(self._imaged)
        names.pop("", None)
        groups: dict[str, str] = {}
        for line, name, parent, group in links:
            if group and not parent:
                # A family's label is its parent's number if it is written like one, and otherwise only a label.
                ours, theirs = split_bates(name), split_bates(group)
                numbered = group in names or Field.END_FAMILY in self._at or (ours and theirs and ours[0] == theirs[0])
                parent = group if numbered else groups.setdefault(group, name)
            if (parent := names.get(parent, parent)) and parent != name:
                self._parents[line] = parent
                self._children[parent] += 1
        return set(names.values())

    def _records(self) -> Iterator[tuple[int, Record]]:
        met: Counter[str] = Counter()
        for row in self._rows():
            name = self._id(row)
            met[name] += 1
            if met[name] > 1:
                self._note(row.line, name, Fault.BAD_ROW, "An earlier row has the same ID.")
            yield row.line, self._record(row, name, met[name])
        for name, imaged in list(self._imaged.items()):
            if self.layout.columns:
                self._note(imaged.line, name, Fault.BAD_ROW, "It has images, but no row in the load file.")
            noted = len(self.deficiencies)
            images = self._images(imaged.line, name, imaged)
            self._range(imaged.line, name, imaged.pages[-1][0], "")
            key = key_of(b"images", name.encode(), b"%d" % sum(image.size for image in images))
            yield imaged.line, self._with_problem(Record(name, key, images=images), noted)

    def _record(self, row: Row, name: str, occurrence: int) -> Record:
        def value(field: Field) -> str:
            return self._value(row, field)

        noted, line = len(self.deficiencies), row.line
        if row.fault:
            self._note(line, name, Fault.BAD_ROW, row.fault)
        elif name == f"{self.name}/{line}" and {Field.ID, Field.BEGIN_BATES} & self._at.keys():
            self._note(line, name, Fault.BAD_VALUE, "It has no ID.")
        imaged = self._imaged.pop(name, None) or self._imaged.pop(value(Field.BEGIN_BATES), None)
        if self.layout.images and not imaged and not value(Field.NATIVE_PATH) and not self.layout.overlay:
            self._note(line, name, Fault.MISSING_FILE, "It has neither images nor a native.")
        self._check_numbers(row, name, imaged)
        date = self._date(row, name)
        people = (value(field) for field in (Field.FROM, Field.TO, Field.CC, Field.BCC))
        native = self._file(line, name, "native", value(Field.NATIVE_PATH))
        custodians = [value(Field.CUSTODIAN), *value(Field.ALL_CUSTODIANS).split(";")]
        cells = zip(self.layout.columns, self.layout.fields, row.cells, strict=False)
        record = Record(
            name,
            key_of(
                b"row",
                name.encode(),
                b"%d" % occurrence,
                *sorted(cell.encode() for cell in (*row.cells, row.whole) if cell),
            ),
            Header(value(Field.SUBJECT), *people, date, value(Field.MESSAGE_ID)),  # type: ignore[arg-type,call-arg]
            value(Field.FILE_NAME),
            value(Field.TEXT),
            self._file(line, name, "text file", value(Field.TEXT_PATH)),
            native,
            self._images(line, name, imaged) if imaged else (),
            tuple(dict.fromkeys(filter(None, map(str.strip, custodians)))),
            {column: cell for column, field, cell in cells if cell and field not in _SHOWN_ELSEWHERE},
            self._parents.get(line, ""),
            name in self._children,
            undated=date is None and bool(value(Field.DATE).strip(_BLANK_DATE)),
        )
        if row.fault:
            return replace(
                record, text=row.whole, problem=Problem.CORRUPT, detail=f"Line {line} of {self.name}: {row.fault}"
            )
        return self._with_problem(record, noted)

    def _with_problem(self, record: Record, noted: int) -> Record:
        missing = [found.detail for found in self.deficiencies[noted:] if found.fault is Fault.MISSING_FILE]
        return replace(record, problem=Problem.MISSING, detail=" ".join(missing[:5])) if missing else record

    def _date(self, row: Row, name: str) -> datetime | None:
        zone, dates = self._zone_of(row, name), []
        for day, time in ((Field.DATE, Field.TIME), (Field.OTHER_DATE, Field.OTHER_TIME)):
            written = self._value(row, day), self._value(row, time)
            try:
                dates.append(read_date(*written, self._day_first, zone))
            except ValueError:
                problem = (
                    f"{self.layout.columns[self._at[day]]} is {' '.join(written).strip()[:60]!r}, which is not a date."
                )
                self._note(row.line, name, Fault.BAD_VALUE, problem)
                dates.append(None)
        return dates[0] if self._value(row, Field.DATE).strip(_BLANK_DATE) else dates[1]

    def _zone_of(self, row: Row, name: str) -> tzinfo:
        """One that is not known is reported once, and the matter's stands in."""
        if (named := self._value(row, Field.TIME_ZONE)) not in self._zones:
            if not (zone := read_zone(named)):
                self._note(row.line, name, Fault.BAD_VALUE, f"The time zone {named[:60]!r} is not known.")
            self._zones[named] = zone or self._zones[""]
        return self._zones[named]

    def _file(self, line: int, name: str, what: str, written: str) -> Span | None:
        if not written:
            return None
        with suppress(OSError):
            if path := self._volume.find(written):
                self.files.add(path)
                return Span(path, 0, os.stat(path).st_size)  # noqa: PTH116
        fate = "lies outside the volume, and was not read" if self._volume.leaves(written) else "is not in the volume"
        self._note(line, name, Fault.MISSING_FILE, f"Its {what}, {written[:300]}, {fate}.")
        return None

    def _images(self, line: int, name: str, imaged: Imaged) -> tuple[Span, ...]:
        paths = list(dict.fromkeys(path for _, path in imaged.pages))
        if len(imaged.pages) > 1 and imaged.declared not in (None, len(imaged.pages)):  # one file may hold every page
            self._note(
                line,
                name,
                Fault.PAGE_COUNT,
                f"{imaged.declared} pages are declared, but {len(imaged.pages)} are listed.",
            )
        return tuple(filter(None, (self._file(line, name, "image", path) for path in paths)))

    def _check_numbers(self, row: Row, name: str, imaged: Imaged | None) -> None:
        line, first, last = row.line, self._value(row, Field.BEGIN_BATES), self._value(row, Field.END_BATES)
        if first or last or imaged or suffix_of(self.layout.path) == ".dat":
            last_image = imaged.pages[-1][0] if imaged and len(imaged.pages) > 1 else ""
            pages = self._range(line, first or name, last or last_image, self._value(row, Field.PAGES))
            listed = imaged and (len(imaged.pages) if len(imaged.pages) > 1 else imaged.declared)
            if last and pages and listed and listed != pages:
                self._note(line, name, Fault.PAGE_COUNT, f"It has {pages} Bates numbers, but {listed} images.")
        if line in self._parents or self.layout.overlay:
            return
        declared, end = self._value(row, Field.ATTACHMENTS), self._value(row, Field.END_FAMILY)
        if declared.isdecimal() and int(declared[:9]) > self._children[name] and _FAMILY & self._at.keys():
            problem = f"It has {declared} attachments, but {self._children[name]} were produced."
            self._note(line, name, Fault.BROKEN_FAMILY, problem)
        elif end and Field.END_BATES in self._at and self._ends and end not in self._ends:
            self._note(line, name, Fault.BROKEN_FAMILY, f"Its family runs to {end}, but no document ends there.")

    def _range(self, line: int, first: str, last: str, pages: str) -> int | None:
        """Notes a document's Bates numbers, and gives their count."""
        start, end = split_bates(first), split_bates(last)
        if not start:
            return None
        prefix, number, digits = start
        final = number + max(int(pages[:9]) - 1, 0) if pages.isdecimal() and not last else number
        if end and end[0] == prefix:
            final = end[1]
        if final < number:
            self._note(line, first, Fault.BAD_VALUE, f"Its last Bates number, {last}, comes before its first.")
        self.ranges.append(BatesRange(prefix, number, max(final, number), digits, self.name, line))
        return final - number + 1 if end and end[0] == prefix and final >= number else None

    def _note(self, line: int, name: str, fault: Fault, detail: str) -> None:
        self.deficiencies.append(Deficiency(self.name, line, name, fault, detail))
