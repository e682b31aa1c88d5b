"""Drives entries through the workers and into the store, in their own order whatever the workers' timing."""

import secrets
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import suppress
from typing import TypeVar

from tarapp.domain.errors import TarappError
from tarapp.domain.items import Disposition, Problem
from tarapp.domain.jobs import Job, Progress
from tarapp.ingest import limits
from tarapp.ingest.containers import Unpacking, list_container
from tarapp.ingest.entries import Entry, Listing, Record, Span, mark_of
from tarapp.ingest.families import archive_summary, failed
from tarapp.ingest.limits import Allowance
from tarapp.ingest.sources import custodians_by_folder
from tarapp.ingest.workers import Failure, Workers
from tarapp.learn import features
from tarapp.matter.collect.collecting import SOURCES
from tarapp.matter.collect.drafting import Task, crashed, draft_entry, kept, unread
from tarapp.matter.matter import Matter
from tarapp.store.intake import Arrival, load_seen, save_arrivals

T = TypeVar("T")
_TASK_ENTRIES, _TASK_BYTES = 200, 2 << 20
_BATCH_ENTRIES, _BATCH_BYTES, _BATCH_SECONDS = 1000, 16 << 20, 2
_WHILE_CODING = 20  # batches shrink by this much, so that no call waits
_AHEAD_BYTES = 128 << 20
_GROWTH = 4
_TRIES = 20  # attachments of one family that may each crash a worker


class Intake:
    def __init__(
        self, matter: Matter, workers: Workers, saver: Executor, passwords: tuple[str, ...], custodian: str | None
    ):
        self.counts: Counter[str] = Counter()
        self.done = self.total = 0
        self.source: int | None = None
        self.custodian = custodian  # as it was given
        self._seen = load_seen(matter.store, custodian)
        self.doing = "Importing"
        self.offers_early = True  # documents join the review before the import ends
        self._matter, self._workers, self._passwords = matter, workers, passwords
        self._saver = saver
        self._saving: Future[Counter[str]] | None = None
        self._batch: list[Arrival] = []
        self._batch_bytes, self._size_at_start = 0, matter.catalogue.size
        self._saved, self._next_news = time.monotonic(), 0.0

    @property
    def progress(self) -> Progress:
        return Progress(self.doing, self.done, max(self.total, self.done))

    def take(self, entries: Iterable[Entry], depth: int = 0, allowance: Allowance | None = None) -> Job[None]:
        for group, future in self._drafted(self._unseen(entries)):
            for entry, result in zip(group, (yield from self.awaited(future)), strict=True):
                arrival = (yield from self.recovered(entry, result)) if isinstance(result, Failure) else result
                if arrival is None:
                    yield from self.take_container(entry, depth, allowance)
                else:
                    self._add(arrival, entry.content.size)
                self.done += 1
            yield self.progress

    def _unseen(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if (mark_of(entry.content.key) if isinstance(entry.content, Record) else entry.stamp) in self._seen:
                self.counts["already"] += 1
                self.done += 1
            else:
                yield entry

    def _drafted(
        self, entries: Iterable[Entry]
    ) -> Iterator[tuple[list[Entry], "Future[list[Arrival | Failure | None]]"]]:
        ahead: deque[tuple[list[Entry], Future[list[Arrival | Failure | None]]]] = deque()
        sizes: deque[int] = deque()
        for group, size in _grouped(entries):
            while ahead and (len(ahead) > 8 * self._workers.count or sum(sizes) + size > _AHEAD_BYTES):
                sizes.popleft()
                yield ahead.popleft()
            ahead.append((group, self._workers.submit(draft_entry, [Task(it, self._passwords, {}) for it in group])))
            sizes.append(size)
        while ahead:
            yield ahead.popleft()

    def awaited(self, future: "Future[T]") -> Job[T]:
        while not wait([future], 0.1).done:
            yield self.progress
        return future.result()

    def recovered(self, entry: Entry, failure: Failure | None, key: str = "") -> Job[Arrival | None]:
        """Read a family again without the member that failed, so that only that one has a problem."""
        failures: dict[int, Failure] = {}
        while failure is None or (failure.step and failure.step not in failures and len(failures) < _TRIES):
            if failure:
                failures[failure.step] = failure
            task = Task(entry, self._passwords, dict(failures), key)
            [result] = yield from self.awaited(self._workers.submit(draft_entry, [task]))
            if not isinstance(result, Failure):
                return result
            failure = result
        return crashed(entry, failure)

    def take_container(
        self, entry: Entry, depth: int = 0, allowance: Allowance | None = None, again: bool = False
    ) -> Job[Listing]:
        """With `again`, the container is in the matter already, and only members that are new are added."""
        assert isinstance(entry.content, Span)
        allowance = allowance or Allowance.for_archive(entry.content.size)
        spool = self._matter.scratch / secrets.token_hex(8)
        try:
            listing = yield from self._listed(
                Unpacking(entry.name, entry.content, spool, self._passwords, allowance), depth
            )
            if not again:
                content = archive_summary(listing)
                data = kept(entry) if listing.problem else None
                self._add(unread(entry._replace(stamp=0), content, data, Disposition.CONTAINER), len(data or b""))
            self.total += len(listing.members)
            yield from self.take(self._members(entry, listing, depth), depth + 1, allowance)
        finally:
            with suppress(OSError):  # Windows keeps a file that a worker still has open; it is swept later
                spool.unlink(missing_ok=True)
        if not listing.problem:  # only now may a later run pass over it
            self._add(Arrival("", "", (), entry.stamp, 0, ()), 0)
        return listing

    def _listed(self, task: Unpacking, depth: int) -> Job[Listing]:
        if depth >= limits.DEPTH:
            return Listing(problem=Problem.TOO_LARGE, detail=f"It lies more than {limits.DEPTH} archives deep.")
        [result] = yield from self.awaited(self._workers.submit(list_container, [task]))
        if isinstance(result, Failure):
            if result.disk_full:
                raise TarappError(f"There is no room to unpack {task.name} in {task.spool.parent}. {result.reason}")
            return Listing(problem=failed(result).problem, detail=result.reason)
        listing, left = result
        task.allowance.size, task.allowance.files = left.size, left.files
        return listing

    def _members(self, entry: Entry, listing: Listing, depth: int) -> Iterator[Entry]:
        owner_of = self._owners(entry, listing) if not depth else lambda _: entry.custodian
        met: Counter[str] = Counter()
        for name, content in listing.members:
            met[name] += 1
            path = name if met[name] == 1 else f"({met[name]})/{name}"
            stamp = entry.stamp and mark_of(entry.stamp, path)
            yield Entry(f"{entry.source_id}/{path}", f"{entry.source_path}/{path}", owner_of(name), content, stamp)

    def _owners(self, entry: Entry, listing: Listing) -> Callable[[str], str]:
        """An archive that is itself the source is treated as a folder."""
        if entry.custodian:
            return lambda _: entry.custodian
        paths = [name.split("/", 2) for name, _ in listing.members]
        wrapped = len({steps[0] for steps in paths}) == 1 and all(len(steps) > 1 for steps in paths)
        folders = {steps[wrapped] for steps in paths if len(steps) > 1 + wrapped}
        owner_of = custodians_by_folder(paths[0][0] if wrapped else entry.name.partition(".")[0], folders)
        return lambda name: owner_of(name.partition("/")[2] if wrapped else name)

    def _add(self, arrival: Arrival, size: int) -> None:
        if arrival.identity in self._seen:  # only its time of change is new
            self.counts["already"] += bool(arrival.drafts)
            arrival = arrival._replace(identity=0, drafts=())
        self._seen.update(filter(None, (arrival.identity, arrival.stamp)))
        self._batch.append(arrival)
        self._batch_bytes += size
        shrink = _WHILE_CODING if self._matter.store.someone_is_coding else 1
        full = len(self._batch) * shrink >= _BATCH_ENTRIES or self._batch_bytes * shrink >= _BATCH_BYTES
        if full or time.monotonic() > self._saved + _BATCH_SECONDS:
            self._start_saving()
            if time.monotonic() > self._next_news:
                self._finish_saving()
                self._matter.announce(SOURCES)
                self._next_news = time.monotonic() + max(3, self.done / 20_000)  # counting takes longer as it grows
                self._offer_for_review()

    def flush(self) -> None:
        """When this returns, all that has arrived is in the matter and in the counts."""
        self._start_saving()
        self._finish_saving()

    def _start_saving(self) -> None:
        """One batch is saved while the next is gathered. None follows one that failed."""
        self._finish_saving()
        batch, self._batch, self._batch_bytes = self._batch, [], 0
        self._saved = time.monotonic()
        if batch:
            self._saving = self._saver.submit(
                save_arrivals, self._matter.store, self.source, self.custodian, batch, features.VERSION
            )

    def _finish_saving(self) -> None:
        if self._saving:
            self.counts += self._saving.result()
            self._saving = None

    def _offer_for_review(self) -> None:
        """Only each time that the matter has grown fourfold, since the model is then built afresh."""
        size = self._size_at_start + self.counts[Disposition.DOCUMENT]
        if self.offers_early and size > _GROWTH * self._matter.catalogue.size:
            self._matter.documents_changed()


def _grouped(entries: Iterable[Entry]) -> Iterator[tuple[list[Entry], int]]:
    group, size = [], 0
    for entry in entries:
        group.append(entry)
        if isinstance(entry.content, Span):
            entry.content.prefetch()
        size += min(entry.content.size, _AHEAD_BYTES // 2)
        if len(group) >= _TASK_ENTRIES or size >= _TASK_BYTES:
            yield group, size
            group, size = [], 0
    if group:
        yield group, size
