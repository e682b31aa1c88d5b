"""Counts, numbers and writes the documents of one volume."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import md5
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from tarapp.domain.documents import Document
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Format, Produced, Treatment
from tarapp.ingest.workers import Failure, Workers
from tarapp.matter.matter import Matter
from tarapp.matter.produce.outgoing import Outgoing, outgoing
from tarapp.matter.produce.pooling import pooled
from tarapp.matter.produce.printing import MESSAGES, OFFICE, converting, picture_source
from tarapp.matter.produce.production_plan import Plan
from tarapp.matter.produce.protection import LEGEND, checked_legend
from tarapp.matter.produce.volume_files import VolumeFiles, described
from tarapp.matter.review.page_reading import reader_if_any
from tarapp.output.volume import Task, write_document
from tarapp.pages.office import suffix_of
from tarapp.pages.sources import OfficeSource, Source, TextSource, count_pages
from tarapp.store.kept_pages import kept_sizes, load_kept_pages
from tarapp.store.ocr import load_pages

NATIVE_SLIP = "Produced in native format"
PRIVILEGED_SLIP, WITHHELD_SLIP = "Withheld as privileged", "Withheld"
_UNREADABLE_SLIP = "This file could not be read, and has no pages to show"


@dataclass(frozen=True)
class Delivery:
    folder: Path
    volume: str
    documents: int
    pages: int
    first_bates: str
    last_bates: str
    natives: int
    redacted: int
    withheld: int  # slip sheets in the volume
    left_out: int  # in families that are withheld whole


class VolumeRun:
    """Keeps only a few numbers for each document, so that memory stays flat."""

    def __init__(self, matter: Matter, plan: Plan, workers: Workers, scratch: Path):
        self._matter, self._plan, self._workers, self._scratch = matter, plan, workers, scratch
        self._pages = np.ones(len(plan.numbers), np.int64)
        self._undrawable: set[int] = set()
        self._treatments: list[Treatment] = []
        self._legends: set[str] = set()
        self.custodians = Counter[str]()
        self._natives: list[int] = []

    def _families(self) -> Iterator[list[tuple[int, Outgoing]]]:
        at = 0
        for family in outgoing(self._matter, self._plan.protection, self._plan.numbers):
            yield list(enumerate(family, at))
            at += len(family)

    def _source(self, item: Outgoing) -> Source | None:
        """What to draw for a document that goes out whole, or None for a slip sheet."""
        document = item.document
        if item.treatment is not Treatment.PAGES or (item.native_is_safe and self._plan.natively[document.number]):
            return None
        # An Office file shows pictures of what it embeds, so one that embeds a secret goes as text.
        drawable = document.number not in self._undrawable
        if drawable and (picture := picture_source(self._matter, document, None if item.embeds else self._scratch)):
            return picture
        textual = document.kind in (*MESSAGES, Kind.TEXT, Kind.WEB_PAGE)
        return item.layout if item.text.strip() and (textual or not item.native_is_safe) else None

    def _to_convert(self) -> list[Document]:
        plan, catalogue = self._plan, self._plan.protection.coding.catalogue
        office = catalogue.with_families(np.any([catalogue.of_kind(kind) for kind in OFFICE], axis=0))
        items = chain.from_iterable(outgoing(self._matter, plan.protection, plan.numbers[office[plan.numbers]]))
        return [
            it.document for it in items if it.document.kind in OFFICE and isinstance(self._source(it), OfficeSource)
        ]

    def counting(self) -> Job[None]:
        def tasks() -> Iterator[tuple[tuple[int, Outgoing], Source, bool]]:
            for at, item in (member for family in self._families() for member in family):
                if item.treatment is Treatment.REDACTED:
                    self._pages[at] = len(kept_sizes(self._matter.store, item.document.number, item.redactions.pages))
                elif source := self._source(item):
                    yield (at, item), source, not isinstance(source, TextSource)

        yield from converting(self._matter, self._to_convert(), self._scratch, self._workers)
        at = 0
        for result in pooled(self._workers, count_pages, tasks()):
            if result is None:
                yield Progress("Counting pages", at, len(self._pages))
                continue
            (at, item), count = result
            if isinstance(count, Failure):
                self._undrawable.add(item.document.number)
                count = count_pages(source) if (source := self._source(item)) else 1
            self._pages[at] = count
        self._firsts = self._plan.first + self._pages.cumsum() - self._pages
        numbering = self._plan.numbering
        if len(str(self._plan.first + self._pages.sum() - 1)) > numbering.digits:
            raise TarappError(f"These pages would run past {numbering(10**numbering.digits - 1)}. Use a new prefix.")

    def writing(self, files: VolumeFiles) -> Job[None]:
        for result in pooled(self._workers, write_document, self._tasks(files.root)):
            if result is None:
                yield Progress("Writing the volume", self.custodians.total(), len(self._pages))
                continue
            (name, row), written = result
            if isinstance(written, Failure):
                raise TarappError(f"{name} could not be produced, so the volume was discarded. {written.reason}")
            files.add(row, written)
            self.custodians[row["CUSTODIAN"]] += 1

    def _entry(self, at: int) -> Produced:
        plan, first, pages = self._plan, int(self._firsts[at]), int(self._pages[at])
        return Produced(int(plan.numbers[at]), plan.volume, plan.numbering, first, pages, Treatment.PAGES)

    def _tasks(self, root: Path) -> Iterator[tuple[tuple[str, dict[str, str]], Task, bool]]:
        plan, zone = self._plan, self._matter.time_zone
        for family in self._families():
            entries = {item.document.number: self._entry(at) for at, item in family}
            span = {
                "BEGATTACH": self._entry(family[0][0]).first_bates,
                "ENDATTACH": self._entry(family[-1][0]).last_bates,
            }
            for _, item in family:
                document = item.document
                entry, parent = entries[document.number], entries.get(document.parent or 0)
                original = self._matter.original(document) if item.native_is_safe else None
                task = self._task(root, item, entry, original)
                row = described(item, plan.profile, zone) | span
                row |= {"BEGBATES": entry.first_bates, "ENDBATES": entry.last_bates, "PAGECOUNT": str(entry.pages)}
                row |= {"PARENTBATES": parent.first_bates if parent else "", "CONFIDENTIALITY": task.legend}
                row |= {"VOLUME": plan.volume}
                if original is not None:  # a hash would confirm a guess at what is held back
                    row |= {"MD5HASH": md5(original, usedforsecurity=False).hexdigest()}
                    row |= {"SHA256HASH": document.original or ""}
                yield (document.id, row), task, entry.pages > 20 or bool(task.native) or task.source is not item.layout

    def _task(self, root: Path, item: Outgoing, entry: Produced, original: bytes | None) -> Task:
        plan, document, treatment = self._plan, item.document, item.treatment
        specification, coding = plan.specification, plan.protection.coding
        legend = coding.register(LEGEND).value(document.number) or checked_legend(specification.legend)
        self._legends.add(legend)
        folder = volume_folder(plan.first, entry)
        task = Task(root, folder, plan.numbering, entry.first, entry.pages, specification.format, legend, item.text)
        native = (
            None
            if original is None
            else (suffix_of(document.file_name) or ".eml" * (document.kind in MESSAGES), original)
        )
        if treatment is Treatment.WITHHELD:
            slip = PRIVILEGED_SLIP if plan.protection.privileged[document.number] else WITHHELD_SLIP
            task = replace(task, slip=slip, text=slip)
        elif treatment is Treatment.REDACTED:
            kept = load_kept_pages(self._matter.store, document.number, item.redactions.pages)
            reader = None if all(page.aligned for page in kept) else reader_if_any(self._matter)
            task = replace(task, kept=kept, redactions=item.redactions, ocr=reader)
        elif source := self._source(item):
            searchable = specification.format is Format.PDF and source is not item.layout
            scanned = load_pages(self._matter.store, document.number) if searchable else {}
            task = replace(task, source=source, native=native if plan.adds_native(document) else None, scanned=scanned)
        else:
            treatment = Treatment.NATIVE if native else Treatment.PAGES
            slip = NATIVE_SLIP if native else _UNREADABLE_SLIP
            task = replace(task, slip=slip, native=native, text=item.text if item.text.strip() else slip)
        self._treatments.append(treatment)
        self._natives += [entry.first] * bool(task.native)
        return task

    @property
    def facts(self) -> dict[str, Any]:
        """For the ledger."""
        plan, keys_of = self._plan, self._plan.protection.coding.catalogue.keys_of
        return {
            "name": plan.volume,
            "value": True,
            "format": plan.specification.format,
            "profile": plan.profile.name,
            "prefix": plan.numbering.prefix,
            "digits": plan.numbering.digits,
            "legends": sorted(self._legends),
            "documents": keys_of(plan.numbers),
            "first": self._firsts.tolist(),
            "pages": self._pages.tolist(),
            "treatments": self._treatments,
            "left_out": keys_of(plan.left_out),
            "natives": self._natives,
            "legend": plan.specification.legend,
            "redactions": [mark.hash[:12] for mark in plan.protection.marks(plan.numbers)],
            "cutoff": plan.cut and [plan.cut.label, float(plan.cut.cutoff)],
        }

    def delivery(self, folder: Path) -> Delivery:
        count = self._treatments.count
        return Delivery(
            *(folder, self._plan.volume, len(self._pages), int(self._pages.sum())),
            *(self._entry(0).first_bates, self._entry(-1).last_bates, len(self._natives)),
            *(count(Treatment.REDACTED), count(Treatment.WITHHELD), len(self._plan.left_out)),
        )


def volume_folder(first_of_volume: int, entry: Produced) -> str:
    """A new folder begins about every thousand pages."""
    return f"{(entry.first - first_of_volume) // 1000 + 1:03}"
