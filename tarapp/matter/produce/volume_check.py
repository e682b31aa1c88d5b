"""The check after production: re-reads a volume from the disk, for leaks, gaps and missing files."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from pathlib import Path, PurePosixPath

from tarapp.domain.documents import Document, control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Format, Produced, Treatment
from tarapp.ingest.workers import Failure, Workers
from tarapp.loadfile.records import QUOTE, SEPARATOR, delimited
from tarapp.loadfile.writing import DAT_ENCODING, windows_path
from tarapp.matter.families import ancestors
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import CLAWED_BACK, Volume, volumes
from tarapp.matter.produce.findings import Finding
from tarapp.matter.produce.pooling import every_core, pooled
from tarapp.matter.produce.production_checks import undecided
from tarapp.matter.produce.protection import Protection
from tarapp.matter.produce.repeats import gathering_secrets, leak_findings, origin_of
from tarapp.matter.review.page_reading import Reader, reader_of
from tarapp.output.inspection import Expected, read_back
from tarapp.output.secrets import Origin
from tarapp.output.volume import hash_of
from tarapp.pages.images import open_image
from tarapp.store.kept_pages import load_kept_pages
from tarapp.store.purging import parents

_FILE = re.compile(r"(?:IMAGES|TEXT|NATIVES)/\d+/[\w.-]+")


@dataclass
class Inspection:
    volume: str
    documents: int = 0
    files: int = 0
    faults: list[str] = field(default_factory=list)
    leaks: list[Finding] = field(default_factory=list)  # those that no recorded decision covers

    @property
    def ok(self) -> bool:
        return not (self.faults or self.leaks)

    @property
    def complaints(self) -> list[str]:
        return [*self.faults, *(f"{control_number(leak.number)}: {leak.detail}" for leak in self.leaks)]


def check_volume(matter: Matter, folder: Path, ocr: bool = False) -> Job[Inspection]:
    """Against the ledger, and against what is withheld and redacted today."""
    for volume in volumes(matter):
        if any((folder / f"{volume.name}{suffix}").is_file() for suffix in (".sha256", ".dat", ".opt")):
            with every_core() as workers:
                return (yield from inspecting(matter, volume, folder, workers, ocr=ocr))
    raise TarappError(f"{folder} holds no volume of this matter. Give the folder that holds its DAT file.")


def inspecting(
    matter: Matter, volume: Volume, root: Path, workers: Workers, ending: str = "", ocr: bool = False
) -> Job[Inspection]:
    result = Inspection(volume.name)
    lists = [root / f"{volume.name}{suffix}{ending}" for suffix in (".sha256", ".dat", ".opt")]
    result.faults += [f"{path.name} is missing." for path in lists if not path.is_file()]
    if result.faults:
        return result
    if hash_of(lists[0]) != volume.facts["manifest"]:
        result.faults.append("The manifest has changed since it was written.")
    protection = Protection(matter)
    finder = yield from gathering_secrets(matter, protection)
    walk = _Walk(matter, volume, protection, result, reader_of(matter) if ocr else None)
    for found in pooled(workers, read_back, walk.tasks(*lists)):
        if found is None:
            yield Progress("Reading the volume back", result.documents, len(volume.numbers))
            continue
        (entry, origin, cells), reading = found
        result.documents += 1
        if isinstance(reading, Failure):
            result.faults.append(f"{entry.first_bates} could not be read. {reading.reason}")
            continue
        result.faults += reading.faults
        if finder and origin:
            text = "\n".join([*reading.texts, *cells])
            finder.see(origin, text, entry.treatment is Treatment.REDACTED, reading.native, None, len(reading.texts))
    result.leaks = undecided(matter, list(leak_findings(protection, finder)))
    _check_the_rest(lists[0], ending, result)
    return result


def _manifest(path: Path) -> Iterator[tuple[str, str]]:
    with path.open(encoding="ascii", errors="replace") as file:
        for line in file:
            digest, _, name = line.rstrip("\n").partition("  ")
            yield name, digest


def _check_the_rest(manifest: Path, ending: str, result: Inspection) -> None:
    """The load files and the cover, and any file that should not be there."""
    root, listed = manifest.parent, 0
    for name, digest in _manifest(manifest):
        path = root / (name + ending * name.endswith((".dat", ".opt")))
        result.files += 1
        listed += path.is_file()
        if "/" not in name and not (path.is_file() and hash_of(path) == digest):
            result.faults.append(f"{name} {'has changed since it was written' if path.is_file() else 'is missing'}.")
    if sum(len(names) for _, _, names in os.walk(root)) != listed + 1:
        known = {manifest.name, *(name + end for name, _ in _manifest(manifest) for end in ("", ending))}
        found = (path.relative_to(root).as_posix() for path in root.rglob("*") if not path.is_dir())
        result.faults += [f"{name} does not belong to the volume." for name in sorted(found) if name not in known]


_Key = tuple[Produced, Origin | None, list[str]]


class _Walk:
    """Goes down the ledger's entries, the manifest, the DAT and the OPT together."""

    def __init__(self, matter: Matter, volume: Volume, protection: Protection, result: Inspection, ocr: Reader | None):
        self._matter, self._volume, self._protection = matter, volume, protection
        self._faults, self._ocr = result.faults, ocr
        guarded = protection.withheld | protection.redacted
        self._no_native = guarded | protection.coding.catalogue.mask(
            ancestors(guarded.nonzero()[0], parents(matter.store))
        )

    def tasks(self, manifest: Path, dat: Path, opt: Path) -> Iterator[tuple[_Key, Expected, bool]]:
        volume, files, legends = self._volume, _manifest(manifest), self._volume.facts["legends"]
        rows, images = delimited(dat, DAT_ENCODING, SEPARATOR, QUOTE), delimited(opt, "ascii", ",", '"')
        next(rows, None)
        waiting, following = next(files, ("", "")), volume.first
        for entry, document in zip(volume, self._matter.documents(volume.numbers), strict=True):
            if entry.first != following:
                self._faults.append(f"There is a gap in the Bates numbers before {entry.first_bates}.")
            following, hashes = entry.first + entry.pages, {}
            names = list(map(entry.numbering, range(entry.first, following)))
            while _FILE.fullmatch(waiting[0]) and PurePosixPath(waiting[0]).stem <= names[-1]:
                hashes[waiting[0]], waiting = waiting[1], next(files, ("", ""))
            cells = row.cells if (row := next(rows, None)) else []
            paths = [windows_path(name) for name in hashes if not name.startswith("IMAGES")]
            if not {entry.first_bates, entry.last_bates, *paths} <= set(cells):
                self._faults.append(f"The DAT has no true row for {entry.first_bates}.")
            pictures = (windows_path(name) for name in hashes if name.startswith("IMAGES"))
            for name, path in zip_longest(names[:1] if volume.format is Format.PDF else names, pictures):
                line = next(images, None)
                if not line or line.cells[:4] != [name, volume.name, path, "Y" * (name == names[0])]:
                    self._faults.append(f"The OPT has no true line for {name}.")
            native = None if self._no_native[document.number] else document.original
            expected = Expected(manifest.parent, entry, volume.format, hashes, legends, native, ocr=self._ocr)
            yield self._judged(document, expected, [cell for cell in cells if cell not in legends])
        if next(chain(rows, images), None):
            self._faults.append("The load files list more than the volume holds.")

    def _judged(self, document: Document, expected: Expected, cells: list[str]) -> tuple[_Key, Expected, bool]:
        entry, number, protection = expected.entry, document.number, self._protection
        subject = document.header.subject if document.header.subject in cells else ""
        origin: Origin | None = origin_of(document, subject)
        if entry.treatment is Treatment.WITHHELD:
            origin = Origin(number, document.family)
        elif protection.coding.register(CLAWED_BACK).value(number) and protection.withheld[number]:
            self._faults.append(f"{entry.first_bates} has been clawed back, and this copy still holds it.")
            origin = None
        elif protection.withheld[number] or not protection.coding.catalogue.present[number]:
            self._faults.append(f"{entry.first_bates} went out, but {document.id} is now withheld. Claw it back.")
            origin = None
        elif redactions := protection.redactions.get(number):
            if entry.treatment is not Treatment.REDACTED:
                self._faults.append(f"{entry.first_bates} went out whole, but {document.id} is now redacted.")
                origin = None
            else:
                pages = load_kept_pages(self._matter.store, number, redactions.pages)
                blacked = {
                    index: (open_image(page.image).size, [redaction.box for redaction in redactions.on(index)])
                    for index, page in enumerate(pages)
                    if redactions.on(index)
                }
                expected = replace(expected, blacked=blacked)
        slow = bool(expected.blacked or expected.ocr) or entry.pages > 50
        return (entry, origin, cells), expected, slow
