"""Takes folders, mailboxes, archives and load files into a matter."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np

from tarapp.domain.errors import TarappError
from tarapp.domain.items import Disposition, Problem, Source, Totals
from tarapp.domain.jobs import Job, Progress
from tarapp.ingest import limits
from tarapp.ingest.entries import Unread
from tarapp.ingest.rows import LoadFile
from tarapp.ingest.sources import count_files, printable, walk
from tarapp.ingest.workers import Workers
from tarapp.loadfile.fields import Field
from tarapp.loadfile.finding import find_layouts, is_load_file
from tarapp.loadfile.layout import Layout
from tarapp.matter.collect.collecting import SOURCES, import_turn
from tarapp.matter.collect.intake import Intake
from tarapp.matter.collect.revising import overlay, unlock
from tarapp.matter.matter import SUFFIX, Matter
from tarapp.matter.produce.purges import PURGED, finish_purges
from tarapp.store.documents import with_source_ids
from tarapp.store.intake import in_bulk
from tarapp.store.sources import begin_source, finish_source, save_findings

IMPORT = "import"
_PASSWORDS = "passwords"
_PAPERS = Unread(None, "The cover letter or manifest of a production.")


def known_passwords(matter: Matter) -> tuple[str, ...]:
    """Every password that was given for this matter's files. The viewer and OCR need them too."""
    return tuple(matter.setting(_PASSWORDS, ()))


def load_files_in(sources: Sequence[Path]) -> dict[Path, list[Layout]]:
    """How each source's load files would be read, to show before importing."""
    for source in sources:
        if not source.exists():
            raise TarappError(f"There is no file or folder {printable(str(source))}.")
        if source.suffix.lower() == SUFFIX:
            raise TarappError(f"{source.name} is a matter. Open it; it cannot be imported.")
        if source.is_dir() and not count_files(source, limit=1):
            raise TarappError(f"The folder {printable(str(source))} holds no files.")
    found = {source: find_layouts(source.resolve(), _opens) for source in sources}
    used = {layout.images for layouts in found.values() for layout in layouts if layout.columns}
    return {source: layouts for source, layouts in found.items() if source.resolve() not in used}


def _opens(workbook: Path) -> bool:
    """A client's workbook can exhaust memory or crash its reader, so a worker looks at it first."""
    with Workers(1, seconds=limits.SECONDS) as workers:
        return next(workers.map(is_load_file, [workbook])) is True


def import_sources(
    matter: Matter,
    sources: Sequence[Path],
    custodian: str | None = None,
    passwords: Sequence[str] = (),
    layouts: dict[Path, list[Layout]] | None = None,
) -> Job[Totals]:
    """Gives what this run added. Closing the job keeps what is done, and running it again goes on from there."""
    yield Progress("Looking through the sources")
    layouts = load_files_in(sources) if layouts is None else layouts
    for found in layouts.values():
        for layout in found:
            layout.check()
    locked = locked_documents(matter) if passwords else []
    with _intake(matter, passwords, printable(custodian or "").strip() or None) as intake:
        numbers = []
        for source, found in layouts.items():  # all are listed first, so that a cancelled one can be resumed
            path = printable(str(source.resolve()))
            numbers.append(begin_source(matter.store, path, intake.custodian or "", list(map(asdict, found))))
            matter.announce(SOURCES)
            intake.total += count_files(source) if source.is_dir() else not found
            yield Progress("Looking through the sources", intake.total)
        for number, (source, found) in zip(numbers, layouts.items(), strict=True):
            intake.source = number
            yield from _import(matter, intake, source.resolve(), found)
        yield from unlock(matter, intake, locked)
    return _totals(intake.counts)


def _import(matter: Matter, intake: Intake, source: Path, layouts: list[Layout]) -> Job[None]:
    before = intake.counts.copy()
    accounted: set[str] = set()
    papers: set[str] = set()
    for layout in layouts:
        load_file = LoadFile(layout, matter.time_zone, partial(_keys_of, matter, intake))
        intake.total += load_file.count
        if layout.overlay:
            yield from overlay(matter, intake, load_file)
        else:
            yield from intake.take(load_file.entries(intake.custodian))
        save_findings(
            matter.store,
            printable(str(layout.path)),
            load_file.deficiencies,
            [] if layout.overlay else load_file.ranges,
        )
        accounted |= load_file.files
        papers |= load_file.papers
        intake.total -= len(load_file.files) if source.is_dir() else 0
    if not layouts or (source.is_dir() and not any(layout.overlay for layout in layouts)):
        own = f"{matter.path}-"  # the matter, its journal and its backups may lie in the folder
        files = walk(source, intake.custodian, lambda path: path in accounted or f"{path}-".startswith(own))
        yield from intake.take(it._replace(content=_PAPERS) if it.source_path in papers else it for it in files)
    intake.flush()
    assert intake.source
    finish_source(matter.store, intake.source)
    added = _totals(intake.counts - before)
    if added.items or added.updated:
        matter.ledger.append(IMPORT, {"source": printable(source.name), "custodian": intake.custodian, **asdict(added)})


def resume(matter: Matter, source: Source) -> Job[Totals]:
    """Go on with a source, or look in it for new files, as it was first read."""
    path = Path(source.path)
    load_files_in([path])
    layouts = [Layout(**saved) for saved in source.layouts]
    layouts = [
        replace(it, path=Path(it.path), images=it.images and Path(it.images), fields=tuple(map(Field, it.fields)))
        for it in layouts
    ]
    return (yield from import_sources(matter, [path], source.custodian, layouts={path: layouts}))


def retry_passwords(matter: Matter, passwords: Sequence[str]) -> Job[Totals]:
    """Try these on every encrypted document. The sources are not needed."""
    with _intake(matter, passwords) as intake:
        locked = locked_documents(matter)
        intake.doing, intake.total = "Trying the passwords", len(locked)
        yield from unlock(matter, intake, locked)
    totals = _totals(intake.counts)
    if totals.items or totals.updated:
        matter.ledger.append(IMPORT, {"source": "", **asdict(totals)})
    return totals


@contextmanager
def _intake(matter: Matter, passwords: Sequence[str], custodian: str | None = None) -> Iterator[Intake]:
    matter.require_whole("Importing")
    turn = matter.part(import_turn)
    if not turn.acquire(blocking=False):
        raise TarappError("An import is already running. Wait until it ends, or cancel it.")
    try:
        matter.remember(_PASSWORDS, list(dict.fromkeys([*known_passwords(matter), *filter(None, passwords)])))
        with (
            Workers(seconds=limits.SECONDS, memory=limits.MEMORY) as workers,
            in_bulk(matter.store),
            ThreadPoolExecutor(1, "saver") as saver,
        ):
            intake = Intake(matter, workers, saver, known_passwords(matter), custodian)
            # A matter rebuilt from a backup takes in what was purged, and erases it again only at the end.
            intake.offers_early = not matter.ledger.of_kind(PURGED)
            try:
                yield intake
            except GeneratorExit:
                intake.flush()
                raise
    finally:
        turn.release()
        matter.documents_changed()
        matter.announce(SOURCES)
        finish_purges(matter)


def locked_documents(matter: Matter) -> list[int]:
    coding = matter.coding
    return list(np.flatnonzero(coding.catalogue.with_problem(Problem.ENCRYPTED) & coding.visible))


def _keys_of(matter: Matter, intake: Intake, ids: Sequence[str]) -> dict[str, str]:
    intake.flush()
    return {name: matter.document(number).key for name, number in with_source_ids(matter.store, ids)} if ids else {}


def _totals(counts: Counter[str]) -> Totals:
    return Totals(*(counts[name] for name in (*Disposition, "problems", "already", "updated")))
