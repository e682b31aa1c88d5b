"""Reads the matter's scans. Each page is saved as it is read, so the job resumes where it stopped."""

import shutil
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tarapp.domain.errors import TarappError
from tarapp.domain.items import Problem
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.pages import PAGE_END, PageText
from tarapp.ingest.ocr.scan import Scan, read_scan
from tarapp.ingest.ocr.tesseract import NoTesseract, installed_languages
from tarapp.ingest.workers import Failure, Workers, cores
from tarapp.matter.matter import Matter
from tarapp.matter.review.pages import passwords
from tarapp.store.contents import load_original
from tarapp.store.ocr import Waiting, forget_pages, load_pages, mark_joined, save_page, scans, waiting_scans

LANGUAGES = "ocr-languages"
POOR = 0.7  # a page read with less confidence than this is flagged
_DOING = "Reading scanned pages"
_FLAGS = Problem.POOR_OCR, Problem.NO_TEXT
_OURS = None, Problem.AWAITING_OCR, *_FLAGS  # any other problem stands


@dataclass(frozen=True)
class Scans:
    """Counts of documents, apart from `pages_waiting`."""

    documents: int
    waiting: int
    pages_waiting: int
    poor: int
    empty: int


def count_scans(matter: Matter) -> Scans:
    waiting, problems = waiting_scans(matter.store), Counter(problem for _, problem in scans(matter.store))
    pages = sum(len(document.unread) for document in waiting)
    return Scans(problems.total(), len(waiting), pages, problems[Problem.POOR_OCR], problems[Problem.NO_TEXT])


def languages_of(matter: Matter) -> list[str]:
    """Those chosen for this matter that this computer has, or else English."""
    installed = installed_languages()
    chosen = [name for name in matter.ledger.latest(LANGUAGES).get("languages", ()) if name in installed]
    return chosen or ["eng" if "eng" in installed else installed[0]]


def choose_languages(matter: Matter, languages: Sequence[str]) -> None:
    installed = installed_languages()
    if missing := [name for name in languages if name not in installed]:
        raise TarappError(f"Tesseract has no language “{missing[0]}” here. It has {', '.join(installed)}.")
    if list(languages) != matter.ledger.latest(LANGUAGES).get("languages"):
        matter.ledger.replace(LANGUAGES, {"languages": list(languages)})


def _turn(_: Matter) -> threading.Lock:
    return threading.Lock()


def read_scans(matter: Matter, languages: Sequence[str] = (), again: str | None = None) -> Job[int]:
    """Gives the number of pages read. Raises NoTesseract only if there is something to do.

    `languages` are kept for later. `again` is "poor" or "all"; those scans' text stands until they have been read.
    """
    while not matter.part(_turn).acquire(timeout=0.2):
        yield Progress(_DOING)
    try:
        if languages:
            choose_languages(matter, languages)
        if again:
            installed_languages()
            flagged = (number for number, problem in scans(matter.store) if again == "all" or problem in _FLAGS)
            forget_pages(matter.store, flagged)
        done = 0
        while waiting := waiting_scans(matter.store):  # an import may add more meanwhile
            done += yield from _Reading(matter, waiting).run()
        return done
    finally:
        matter.part(_turn).release()


class _Reading:
    def __init__(self, matter: Matter, waiting: list[Waiting]):
        self._matter = matter
        self._copies: defaultdict[str, list[int]] = defaultdict(list)  # a file that is attached twice is read once
        self._unread: defaultdict[str, set[int]] = defaultdict(set)
        for document in waiting:
            self._copies[document.original].append(document.number)
            self._unread[document.original].update(document.unread)
        self._finished = [
            number for file, numbers in self._copies.items() if not self._unread[file] for number in numbers
        ]
        self._failures: dict[str, str] = {}
        self._join_at = time.monotonic() + 5

    def run(self) -> Job[int]:
        total, done = sum(map(len, self._unread.values())), 0
        languages = languages_of(self._matter) if total else []
        scratch = tempfile.TemporaryDirectory(dir=self._matter.scratch, ignore_cleanup_errors=True)
        running: dict[Future[list[PageText | Failure]], Scan] = {}
        try:
            with scratch as folder, Workers(cores()) as workers:
                to_read = self._scans(Path(folder), languages)
                while done < total:
                    for scan in islice(to_read, 2 * workers.count - len(running)):
                        running[workers.submit(read_scan, [scan])] = scan
                    yield Progress(_DOING, done, total)
                    for future in wait(running, 0.25, FIRST_COMPLETED).done:
                        self._save(running.pop(future), future.result()[0])
                        done += 1
                    if time.monotonic() > self._join_at:
                        self._join()
        finally:
            self._join()
        return done

    def _scans(self, folder: Path, languages: list[str]) -> Iterator[Scan]:
        store = self._matter.store
        for digest, pages in self._unread.items():
            if pages:
                try:  # once, since sending a long PDF with each of its pages would take quadratic time
                    (folder / digest).write_bytes(load_original(store, digest))
                except TarappError:  # purged meanwhile: its pages will fail, and will not be saved
                    (folder / digest).touch()
            for page in sorted(pages):
                yield Scan(folder / digest, page, languages, passwords(self._matter), store.someone_is_coding)

    def _save(self, scan: Scan, read: PageText | Failure) -> None:
        digest = scan.file.name
        if isinstance(read, Failure):
            if not read.over_limit:
                _require_working(scan)
            self._failures.setdefault(digest, read.reason)
            read = PageText(confidence=0)
        save_page(self._matter.store, self._copies[digest], scan.page, read)
        self._unread[digest].remove(scan.page)
        if not self._unread[digest]:
            scan.file.unlink()
            self._finished += self._copies[digest]

    def _join(self) -> None:
        from tarapp.matter.collect.revising import replace_text

        began, finished, self._finished = time.monotonic(), self._finished, []
        if finished:
            replace_text(self._matter, (_revised(self._matter, number, self._failures) for number in finished))
            mark_joined(self._matter.store, finished)
        # Each time the matter is told of new text, which takes longer the larger it is.
        self._join_at = time.monotonic() + max(15, 100 * (time.monotonic() - began))


def _require_working(scan: Scan) -> None:
    """A broken Tesseract or a full disk must stop the job, and not write off every page as unreadable."""
    from tarapp.ingest.ocr.reading import is_working

    if shutil.disk_usage(scan.file.parent).free < 100 << 20:
        raise TarappError("The disk is full. The pages read so far are safe. Free some space, then try again.")
    if not is_working(scan.languages):
        raise NoTesseract("Scans cannot be read, because Tesseract fails even on a blank page. Install it again.")


def _revised(matter: Matter, number: int, failures: dict[str, str]) -> tuple[int, str, Problem | None, str]:
    document, read = matter.document(number), load_pages(matter.store, number)
    *pages, asides = matter.text(number).split(PAGE_END)
    pages += [""] * (max(read, default=-1) + 1 - len(pages))
    for at, page in read.items():
        pages[at] = f"{page.text}\n" if page.text else pages[at]
    text = PAGE_END.join([*pages, asides])
    poor = [at + 1 for at, page in sorted(read.items()) if (page.confidence or 0) < POOR]
    if document.problem not in _OURS:
        return number, text, document.problem, document.detail
    failure = failures.get(document.original or "", "")
    if not text.strip():
        return number, "", Problem.CORRUPT if failure else Problem.NO_TEXT, failure or "OCR found no text in it."
    if poor:
        listed = ", ".join(map(str, poor[:10])) + (f" and {len(poor) - 10:,} more" if len(poor) > 10 else "")
        detail = f"Searches may miss words on page{'s' * (len(poor) > 1)} {listed}. {failure}"
        return number, text, Problem.POOR_OCR, detail.strip()
    return number, text, None, ""
