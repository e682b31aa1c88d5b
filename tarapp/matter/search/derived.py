"""What is worked out from the documents' words and then kept: threads, near duplicates, vectors, the word list."""

import multiprocessing
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask
from tarapp.domain.errors import TarappError, explain
from tarapp.domain.jobs import Job, Progress, finish
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.matter import DOCUMENTS, Matter
from tarapp.store.caches import load_cache, save_cache
from tarapp.store.connection import Store
from tarapp.store.contents import longest_text
from tarapp.store.index import edition

DERIVED = "derived"  # announced when one becomes ready
Arrays: TypeAlias = dict[str, NDArray[Any]]
T = TypeVar("T")
_LONG_BYTES = 1 << 20


class _Shelf:
    def __init__(self, matter: Matter):
        self.ready: dict[tuple[str, str], Any] = {}  # by name and stamp; None where nothing good was saved
        self.turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        matter.subscribe(lambda changes: self.ready.clear() if changes & {DOCUMENTS, SEQUESTERED} else None)


@dataclass(eq=False)
class Derived(Generic[T]):
    """It is good until documents are added, changed, sequestered or purged."""

    name: str
    build: Callable[..., Job[Arrays]]  # a module's own function, of the store, the visible documents and any extras
    wrap: Callable[[Arrays], T]
    large: float = 1500  # from this many documents, it is built in another process, so that the window stays quick
    reads_text: bool = True  # then one very long text sends it there too
    minds_culls: bool = False  # `build` is also given the documents that are not culled, and a cull outdates it

    def known(self, matter: Matter) -> T | None:
        """What was kept, without working anything out."""
        matter = matter.original_matter
        ready, stamp = matter.part(_Shelf).ready, _stamp(matter, self._masks(matter))
        found: T | None = ready.get((self.name, stamp))
        if (self.name, stamp) not in ready:
            saved = load_cache(matter.store, self.name)
            good = self.wrap(saved) if saved and str(saved.pop("stamp")) == stamp else None
            found = ready.setdefault((self.name, stamp), good)
        return found

    def get(self, matter: Matter, *extra: object, afresh: bool = False) -> Job[T]:
        matter = matter.original_matter
        shelf = matter.part(_Shelf)
        turn = shelf.turns[self.name]
        while not turn.acquire(timeout=0.1):
            yield Progress("Waiting for work that is already under way")
        try:
            if not afresh and (found := self.known(matter)) is not None:
                return found
            masks = self._masks(matter)
            stamp = _stamp(matter, masks)
            if self._is_heavy(matter, masks[0]):
                arrays = yield from _in_a_process(matter.store, self.build, *masks, *extra)
            else:
                arrays = yield from self.build(matter.store, *masks, *extra)
            # It may be read-only or full. And what was purged meanwhile must not be written back.
            with suppress(TarappError), matter.store.write():
                if stamp == _stamp(matter, self._masks(matter)):
                    save_cache(matter.store, self.name, {**arrays, "stamp": stamp})
            found = shelf.ready[self.name, stamp] = self.wrap(arrays)
        finally:
            turn.release()
        matter.announce(DERIVED)
        return found

    def _is_heavy(self, matter: Matter, visible: Mask) -> bool:
        """Splitting even one very long text would hold up every other thread."""
        return visible.sum() >= self.large or (self.reads_text and longest_text(matter.store) > _LONG_BYTES)

    def _masks(self, matter: Matter) -> list[Mask]:
        coding = matter.coding
        return [coding.visible, coding.active] if self.minds_culls else [coding.visible]


def _stamp(matter: Matter, masks: list[Mask]) -> str:
    return " ".join(map(str, [edition(matter.store), len(masks[0]), *(crc32(np.packbits(m).data) for m in masks)]))


def as_array(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def as_text(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode()


def _in_a_process(store: Store, build: Callable[..., Job[Arrays]], *arguments: object) -> Job[Arrays]:
    context = multiprocessing.get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(outbox, store.path, store.key, build, *arguments), daemon=True)
    heard: Any = Progress("Getting ready to read the documents")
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
