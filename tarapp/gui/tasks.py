"""Work off the window's thread. Every callback runs on the window's thread, and none after `stop`."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from tarapp.domain.jobs import Job, Progress, finish, step_back

T = TypeVar("T")
Done = Callable[[T], object] | None
Failed = Callable[[Exception], object] | None
_LONG_CALLBACK, _REST_MS = 0.01, 5  # seconds, and the pause after one in which the window can paint and take keys


class RunningJob(QObject):
    progressed = Signal(Progress)
    ended = Signal()  # however it ends

    def __init__(self, title: str, key: Hashable, parent: QObject):
        super().__init__(parent)
        self.title, self.key = title, key
        self.dropped = False
        self.is_chore = False  # the app began it unasked, and will begin it again, so nothing need wait for it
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
        self._workers = ThreadPoolExecutor(8, "job", step_back)
        self._latest: dict[Hashable, object] = {}
        self._closed = False
        self._due: deque[Callable[[], object]] = deque()
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._call_back)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def write(self, work: Callable[[], T], done: Done[T] = None, failed: Failed = None) -> None:
        """For a reviewer's quick changes, which must be saved in the order they were made."""
        self._submit(self._writer, work, done, failed)

    def fetch(self, key: Hashable, work: Callable[[], T], done: Done[T], failed: Failed = None) -> None:
        """For what a view shows. It is dropped on a later fetch with the same key, or if that is a deleted widget."""
        ticket = self._latest[key] = object()

        def end(callback: Callable[[Any], object] | None, outcome: object) -> None:
            if self._latest.get(key) is ticket:
                del self._latest[key]
                if callback and isValid(key):
                    callback(outcome)

        def unless_superseded() -> T | None:
            return work() if self._latest.get(key) is ticket else None

        self._submit(self._readers, unless_superseded, partial(end, done), partial(end, failed or self._on_error))

    def run(
        self, title: str, job: Job[T], done: Done[T] = None, failed: Failed = None, key: Hashable = None
    ) -> RunningJob:
        """For a long job. The status bar shows its progress and time left, with a Cancel button.

        A later job with the same `key` cancels it, and it is then not heard even if it had just finished.
        """
        self.cancel(key)
        running, reported = RunningJob(title, key, self), 0.0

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
            running.deleteLater()
            if callback and not running.dropped and not isinstance(outcome, CancelledError):
                callback(outcome)

        self.jobs.append(running)
        self.job_started.emit(running)
        self._submit(
            self._workers, partial(finish, job, report), partial(end, done), partial(end, failed or self._on_error)
        )
        return running

    @property
    def awaited(self) -> list[RunningJob]:
        return [job for job in self.jobs if not job.is_chore]

    def cancel(self, key: Hashable) -> None:
        for job in self.jobs:
            if key is not None and job.key == key:
                job.dropped = True
                job.cancel()

    def stop(self) -> None:
        """Cancel jobs, take no more work, and call nobody back."""
        self._closed = True
        for job in self.jobs:
            job.cancel()

    def close(self) -> None:
        """Stop, and wait for every write. Any thread may call it."""
        self.stop()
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
        self._due.append(callback)
        self._call_back()

    def _call_back(self) -> None:
        """Several results that arrive together would otherwise make one long stall."""
        while self._due and not self._closed and not self._rest.isActive():
            began = time.monotonic()
            try:
                self._due.popleft()()
            finally:
                if sys.exception() or time.monotonic() - began > _LONG_CALLBACK:
                    self._rest.start()
