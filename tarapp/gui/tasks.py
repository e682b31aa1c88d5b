"""Work off the window's thread. Every callback runs on the window's thread, and none after `close`."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from tarapp.domain.jobs import Job, Progress, finish

T = TypeVar("T")
Done = Callable[[T], object] | None
Failed = Callable[[Exception], object] | None


class RunningJob(QObject):
    progressed = Signal(Progress)
    ended = Signal()  # however it ends

    def __init__(self, title: str, parent: QObject):
        super().__init__(parent)
        self.title = title
        self.cancelled = threading.Event()

    def cancel(self) -> None:
        self.cancelled.set()


class Tasks(QObject):
    job_started = Signal(RunningJob)
    _finished = Signal(object)

    def __init__(self, parent: QObject, on_error: Callable[[Exception], object]):
        super().__init__(parent)
        self.jobs: list[RunningJob] = []
        self.pending = 0
        self._on_error = on_error
        self._writer = ThreadPoolExecutor(1, "writer")
        self._readers = ThreadPoolExecutor(4, "reader")
        self._workers = ThreadPoolExecutor(8, "job")
        self._latest: dict[Hashable, object] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def write(self, work: Callable[[], T], done: Done[T] = None, failed: Failed = None) -> None:
        """For a reviewer's quick changes, which must be saved in the order they were made."""
        self._submit(self._writer, work, done, failed)

    def fetch(self, key: Hashable, work: Callable[[], T], done: Done[T], failed: Failed = None) -> None:
        """For what a view shows. A later fetch with the same key supersedes this one."""
        ticket = self._latest[key] = object()

        def unless_superseded(callback: Callable[..., Any] | None) -> Callable[..., Any]:
            return lambda *result: callback(*result) if callback and self._latest[key] is ticket else None

        self._submit(self._readers, *map(unless_superseded, (work, done, failed or self._on_error)))

    def run(self, title: str, job: Job[T], done: Done[T] = None, failed: Failed = None) -> RunningJob:
        """For a long job. The status bar shows its progress and time left, with a Cancel button."""
        running, reported = RunningJob(title, self), 0.0

        def report(progress: Progress) -> None:
            nonlocal reported
            if running.cancelled.is_set():
                raise CancelledError
            if time.monotonic() - reported > 0.1:
                reported = time.monotonic()
                self._finished.emit(partial(running.progressed.emit, progress))

        def end(callback: Callable[[Any], object] | None, outcome: object) -> None:
            self.jobs.remove(running)
            running.ended.emit()
            if callback and not isinstance(outcome, CancelledError):
                callback(outcome)

        self.jobs.append(running)
        self.job_started.emit(running)
        self._submit(
            self._workers, partial(finish, job, report), partial(end, done), partial(end, failed or self._on_error)
        )
        return running

    def close(self) -> None:
        """Cancel jobs, but finish every write."""
        self._closed = True
        for job in self.jobs:
            job.cancel()
        self._writer.shutdown()
        self._readers.shutdown(cancel_futures=True)
        self._workers.shutdown(cancel_futures=True)

    def _submit(self, pool: ThreadPoolExecutor, work: Callable[[], T], done: Done[T], failed: Failed) -> None:
        def settle(callback: Callable[[Any], object] | None, outcome: object) -> None:
            self.pending -= 1
            if callback:
                callback(outcome)

        def attempt() -> None:
            try:
                self._finished.emit(partial(settle, done, work()))
            except Exception as error:
                self._finished.emit(partial(settle, failed or self._on_error, error))

        if not self._closed:
            self.pending += 1
            pool.submit(attempt)

    def _deliver(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            callback()
