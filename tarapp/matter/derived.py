"""What is worked out from the documents' words and then kept: threads, near duplicates, vectors, the word list."""

import multiprocessing
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.errors import TarappError, explain
from tarapp.domain.jobs import Job, Progress, finish
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.matter import DOCUMENTS, Matter
from tarapp.store.caches import load_cache, save_cache
from tarapp.store.connection import Store
from tarapp.store.contents import load_texts
from tarapp.store.index import edition

DERIVED = "derived"  # announced when one becomes ready
Arrays: TypeAlias = dict[str, NDArray[Any]]
T = TypeVar("T")


class _Shelf:
    def __init__(self, matter: Matter):
        self.ready: dict[tuple[str, str], Any] = {}  # by name and stamp; None where nothing good was saved
        self.turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        matter.subscribe(lambda changes: self.ready.clear() if changes & {DOCUMENTS, SEQUESTERED} else None)


class Derived(Generic[T]):
    """It is good until documents are added, changed, sequestered or purged.

    `build` must be a module's own function: from `large` documents up it runs in another process, so that the window
    stays quick.
    """

    def __init__(self, name: str, build: Callable[..., Job[Arrays]], wrap: Callable[[Arrays], T], large: float = 1500):
        self._name, self._build, self._wrap, self._large = name, build, wrap, large

    def known(self, matter: Matter) -> T | None:
        """What was kept, without working anything out."""
        matter = matter.original_matter
        ready, stamp = matter.part(_Shelf).ready, _stamp(matter)
        found: T | None = ready.get((self._name, stamp))
        if (self._name, stamp) not in ready:
            saved = load_cache(matter.store, self._name)
            good = self._wrap(saved) if saved and str(saved.pop("stamp")) == stamp else None
            found = ready.setdefault((self._name, stamp), good)
        return found

    def get(self, matter: Matter, *extra: object, afresh: bool = False) -> Job[T]:
        matter = matter.original_matter
        shelf = matter.part(_Shelf)
        turn = shelf.turns[self._name]
        while not turn.acquire(timeout=0.1):
            yield Progress("Waiting for work that is already under way")
        try:
            if not afresh and (found := self.known(matter)) is not None:
                return found
            stamp, visible = _stamp(matter), matter.coding.visible
            if np.count_nonzero(visible) >= self._large:
                arrays = yield from _in_a_process(matter.store, self._build, visible, *extra)
            else:
                arrays = yield from self._build(matter.store, visible, *extra)
            # It may be read-only or full. And what was purged meanwhile must not be written back.
            with suppress(TarappError), matter.store.write():
                if stamp == _stamp(matter):
                    save_cache(matter.store, self._name, {**arrays, "stamp": stamp})
            found = self._wrap(arrays)
            shelf.ready[self._name, stamp] = found
        finally:
            turn.release()
        matter.announce(DERIVED)
        return found


def _stamp(matter: Matter) -> str:
    visible = matter.coding.visible
    return f"{edition(matter.store)} {len(visible)} {crc32(np.packbits(visible).tobytes())}"


def texts_of(store: Store, numbers: Numbers) -> Iterator[str]:
    for start in range(0, len(numbers), 100):
        yield from load_texts(store, numbers[start : start + 100])


def as_array(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def as_text(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode()


def _in_a_process(store: Store, build: Callable[..., Job[Arrays]], visible: Mask, *extra: object) -> Job[Arrays]:
    context = multiprocessing.get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(outbox, store.path, store.key, build, visible, *extra), daemon=True)
    heard: Any = Progress("Starting")
    with inbox:
        with outbox:
            process.start()
        try:
            while isinstance(heard, Progress):
                yield heard
                if inbox.poll(0.1):
                    heard = inbox.recv()
        except EOFError:
            raise TarappError(
                "The background work stopped unexpectedly. The computer may be short of memory."
            ) from None
        finally:
            process.kill()
            process.join()
    if isinstance(heard, Exception):
        raise heard
    arrays: Arrays = heard
    return arrays


def _work(outbox: Any, path: Path, key: str | None, build: Callable[..., Job[Arrays]], *arguments: object) -> None:
    import psutil

    with suppress(psutil.Error):  # the reviewer and the classifier come first
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    with suppress(BrokenPipeError, KeyboardInterrupt):
        try:
            outbox.send(finish(build(Store(path, read_only=True, key=key), *arguments), outbox.send))
        except Exception as error:
            outbox.send(TarappError(message) if (message := explain(error)) else error)
