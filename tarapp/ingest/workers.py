"""Runs work in other processes, with a time and memory limit, so that a crash or a hang costs one task."""

import errno
import gc
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic, Self, TypeVar

import psutil

from tarapp.domain.errors import TarappError, explain

T = TypeVar("T")
R = TypeVar("R")
SECONDS = 300
MEMORY = 3 << 30
_WATCH_SECONDS = 0.05
_STAGE_SECONDS = 0.02  # short, so that large tasks are never in memory together
_IDLE_SECONDS = 10  # a worker outlives its pool by this long, since starting one takes a good part of a second
_TASK, _STEP, _BEATS = range(3)
_place: Any = [0, 0, 0]  # where this process has got to; in a worker, its parent can read it


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands in for the result of a task that raised, crashed or passed a limit."""

    reason: str  # a sentence for the user
    over_limit: bool = False
    step: int = 0  # what the task last gave to `begin_step`
    disk_full: bool = False


@dataclass(frozen=True)
class Staged(Generic[T, R]):
    """A function in two halves. A worker does the first for several small tasks, then the second, so that each
    half's code stays in the processor's cache. That takes a quarter off the time to read email."""

    first: Callable[[T], Any]
    then: Callable[[Any], R]

    def __call__(self, task: T) -> R:
        return self.then(self.first(task))


def begin_step(label: int) -> None:
    """Called by a task of many steps. Each has the whole time limit, and a failure says which was under way."""
    _place[_STEP] = label
    _place[_BEATS] += 1


class Workers:
    """Use it in a `with`, whose end stops whatever still runs. Functions must be importable by name.

    A `standing` pool keeps workers of its own until it is closed, however long they wait for a task.
    """

    _shared: deque["_Worker"] = deque()  # noqa: RUF012 - the idle workers of all other pools

    def __init__(
        self, count: int | None = None, seconds: float = SECONDS, memory: int = MEMORY, standing: bool = False
    ):
        self.count = count or min(cores(), 8)
        self._idle = deque["_Worker"]() if standing else self._shared
        self._patience = None if standing else _IDLE_SECONDS
        self._seconds, self._memory = seconds, memory
        self._closed = threading.Event()
        self._minders = ThreadPoolExecutor(self.count, "worker")

    def map(self, function: Callable[[T], R], tasks: Iterable[T], batch: int = 1) -> Iterator[R | Failure]:
        """Each task's result, in order. Tasks are taken only a little ahead. Send small ones in batches."""
        waiting: deque[Future[list[R | Failure]]] = deque()
        remaining = iter(tasks)
        while some := list(islice(remaining, batch)):
            waiting.append(self.submit(function, some))
            if len(waiting) > 2 * self.count:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()

    def submit(self, function: Callable[[T], R], tasks: list[T]) -> "Future[list[R | Failure]]":
        return self._minders.submit(self._run, function, tasks)

    def _run(self, function: Callable[[T], R], tasks: list[T]) -> list[R | Failure]:
        if not tasks:
            return []
        worker = self._hire()
        try:
            outcome = self._watch(worker, function, tasks)
        except BaseException:
            worker.kill()
            raise
        if not isinstance(outcome, Failure):
            worker.released = time.time()
            self._idle.append(worker)
            return outcome
        worker.kill()
        if self._closed.is_set():
            return [outcome] * len(tasks)
        if (at := worker.place[_TASK]) < 0:
            raise TarappError("A worker process could not start. Close other programs, then try again.")
        failure = replace(outcome, step=worker.place[_STEP])
        return [*self._run(function, tasks[:at]), failure, *self._run(function, tasks[at + 1 :])]

    def _hire(self) -> "_Worker":
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_fit():
                worker.kill()
            return worker
        return _Worker(self._patience)

    def _watch(self, worker: "_Worker", function: Callable[[T], R], tasks: list[T]) -> list[R | Failure] | Failure:
        worker.place[_TASK], beats, ticks = -1, 0, 0
        try:
            _send(worker.pipe, (function, tasks))
            # Ticks are counted, not the clock, so that a laptop's sleep is not taken for a hang.
            while ticks * _WATCH_SECONDS < (self._seconds if worker.place[_TASK] >= 0 else SECONDS):
                if worker.pipe.poll(_WATCH_SECONDS):
                    results: list[R | Failure] = worker.pipe.recv()
                    return results
                if self._closed.is_set():
                    return Failure("It was cancelled.")
                if worker.process.memory_info().rss > self._memory:
                    return Failure(f"Reading it took more than {self._memory >> 20:,} MB of memory.", over_limit=True)
                ticks = ticks + 1 if beats == worker.place[_BEATS] else 0
                beats = worker.place[_BEATS]
        except (EOFError, OSError, psutil.Error):
            return Failure("It crashed the program that was reading it.")
        return Failure(f"Reading it took more than {self._seconds:g} seconds.", over_limit=True)

    def close(self) -> None:
        self._closed.set()
        self._minders.shutdown(cancel_futures=True)
        while self._idle and self._idle is not self._shared:
            self._idle.pop().kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self, patience: float | None):
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.place: Any = context.RawArray("q", 3)
        self._child = context.Process(target=_serve, args=(theirs, self.place, patience), daemon=True)
        self._child.start()
        theirs.close()
        self.process = psutil.Process(self._child.pid)
        self._path, self._patience, self.released = os.environ.get("PATH"), patience, 0.0

    def is_fit(self) -> bool:
        fresh = not self._patience or time.time() - self.released < self._patience / 2
        return fresh and self._path == os.environ.get("PATH") and self._child.is_alive()

    def kill(self) -> None:
        with suppress(psutil.Error):
            for helper in self.process.children(recursive=True):  # such as Tesseract
                helper.kill()
        self._child.kill()
        self._child.join()
        self.pipe.close()


def _send(pipe: Any, message: object) -> None:
    """Arrays go from where they lie, since no other thread can run while a pickle copies them."""
    arrays: list[pickle.PickleBuffer] = []
    pipe.send_bytes(pickle.dumps(message, 5, buffer_callback=arrays.append))
    for array in arrays:
        pipe.send_bytes(array.raw())


def _receive(pipe: Any) -> Any:
    return pickle.loads(pipe.recv_bytes(), buffers=map(bytearray, iter(pipe.recv_bytes, None)))


def _serve(pipe: Any, place: Any, patience: float | None) -> None:
    global _place
    _place = place
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1")
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123 - parsers print warnings that quote the client's text
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    gc.set_threshold(20_000)  # lists of words would set off a collection at every document
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while pipe.poll(patience):
            function, tasks = _receive(pipe)
            pipe.send(list(_results(function, tasks)))
            del tasks


def _results(function: Callable[[T], R], tasks: list[T]) -> Iterator[R | Failure]:
    if not isinstance(function, Staged):
        yield from (_attempt(function, *task) for task in enumerate(tasks))
        return
    halves: list[tuple[int, Any]] = []
    began = time.monotonic()
    for at, task in enumerate(tasks):
        halves.append((at, _attempt(function.first, at, task)))
        if time.monotonic() - began > _STAGE_SECONDS or at == len(tasks) - 1:
            yield from (half if isinstance(half, Failure) else _attempt(function.then, n, half) for n, half in halves)
            halves, began = [], time.monotonic()


def _attempt(function: Callable[[T], R], at: int, task: T) -> R | Failure:
    _place[_TASK] = at
    begin_step(0)
    try:
        return function(task)
    except Exception as error:
        reason = explain(error) or f"It could not be read ({type(error).__name__}: {str(error)[:200]})."
        return Failure(
            reason, isinstance(error, MemoryError), _place[_STEP], getattr(error, "errno", 0) == errno.ENOSPC
        )


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
