"""Sends a volume's documents through the worker processes, in order, without ever holding many."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from typing import TypeVar

from tarapp.ingest.workers import Failure, Workers, cores

K = TypeVar("K")
T = TypeVar("T")
R = TypeVar("R")
_BATCH = 24
_HOURS = 2  # one document can run to thousands of pages


def every_core() -> Workers:
    return Workers(cores(), seconds=_HOURS * 3600)


def pooled(
    workers: Workers, function: Callable[[T], R], tasks: Iterable[tuple[K, T, bool]]
) -> Iterator[tuple[K, R | Failure] | None]:
    """Each task comes with a key and whether it is slow. It gives None while waiting, so a job can be cancelled."""
    waiting: deque[tuple[list[K], Future[list[R | Failure]]]] = deque()

    def oldest() -> Iterator[tuple[K, R | Failure] | None]:
        keys, future = waiting.popleft()
        yield None
        while not wait([future], 0.2).done:
            yield None
        yield from zip(keys, future.result(), strict=True)

    batch: list[tuple[K, T]] = []
    for key, task, slow in tasks:
        batch.append((key, task))
        if slow or len(batch) == _BATCH:
            waiting.append(([key for key, _ in batch], workers.submit(function, [task for _, task in batch])))
            batch = []
            if len(waiting) > 2 * workers.count:
                yield from oldest()
    if batch:
        waiting.append(([key for key, _ in batch], workers.submit(function, [task for _, task in batch])))
    while waiting:
        yield from oldest()
