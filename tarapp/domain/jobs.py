"""Long jobs are generators: the window and the command line drive the same one, and cancel by closing it."""

import os
import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Progress:
    doing: str
    done: int = 0
    total: int = 0  # 0 while it is unknown

    def __str__(self) -> str:
        if self.total:
            return f"{self.doing}: {self.done:,} of {self.total:,}"
        return f"{self.doing}: {self.done:,}" if self.done else self.doing


Job: TypeAlias = Generator[Progress, None, T]


def step_back() -> None:
    """From now on this thread, and the threads and processes that it starts, give way to the window."""
    if sys.platform == "linux":  # other systems favour the window's thread by themselves
        os.nice(6)


def finish(job: Job[T], report: Callable[[Progress], object] = lambda _: None) -> T:
    """Run a job to its end. If `report` raises, the job is cancelled."""
    try:
        while True:
            report(next(job))
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        job.close()
