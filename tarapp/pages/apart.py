"""Pages drawn by another process, so that a file that crashes or hangs its decoder cannot take the window with it."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from tarapp.domain.errors import explain
from tarapp.domain.pages import PageText
from tarapp.pages.base import Pages, UnreadablePages

if TYPE_CHECKING:
    from PIL.Image import Image

SECONDS = 60
_MOST_OPEN = 4


class _Drawer:
    """One process for the life of the program: starting one for each document would keep the reviewer waiting."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: Any = None
        self._pipe: Any = None
        self._open: list[int] = []  # the files that it holds, oldest first

    def ask(self, file: int, opener: Callable[[], Pages], method: str, *arguments: int) -> Any:
        with self._lock:
            if method == "close" and file not in self._open:
                return None
            if not (self._process and self._process.is_alive()):
                self._start()
            known, others = file in self._open, [it for it in self._open if it != file]
            self._open = others if method == "close" else [*others, file][-_MOST_OPEN:]
            try:
                self._pipe.send((file, None if known else opener, method, arguments, self._open))
                if not self._pipe.poll(SECONDS):
                    raise TimeoutError
                answer = self._pipe.recv()
            except (EOFError, OSError):
                self._process.kill()
                self._process.join()
                raise UnreadablePages("The file is damaged: drawing it crashed, or took too long.") from None
            if isinstance(answer, Exception):
                self._open = [it for it in self._open if it != file]
                raise answer
            return answer

    def _start(self) -> None:
        if self._process:
            self._pipe.close()
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process, self._open = context.Process(target=_serve, args=(theirs,), daemon=True), []
        with theirs:
            self._process.start()


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    files: dict[int, Pages] = {}
    with suppress(EOFError, OSError):
        while True:
            file, opener, method, arguments, kept = pipe.recv()
            try:
                if opener:
                    files[file] = opener()
                answer = getattr(files[file], method)(*arguments)
            except Exception as error:
                known = isinstance(error, UnreadablePages)
                answer = error if known else UnreadablePages(explain(error) or "It cannot be drawn.")
            pipe.send(answer)
            files = {file: pages for file, pages in files.items() if file in kept}


_DRAWER, _FILES = _Drawer(), count()


class PagesApart(Pages):
    """`opener` is sent to the other process, and called there."""

    def __init__(self, opener: Callable[[], Pages]):
        self._file = next(_FILES), opener
        self._count: int = _DRAWER.ask(*self._file, "__len__")

    def __len__(self) -> int:
        return self._count

    def size(self, index: int) -> tuple[float, float]:
        size: tuple[float, float] = _DRAWER.ask(*self._file, "size", index)
        return size

    def _draw(self, index: int, width: int, height: int) -> "Image":
        image: Image = _DRAWER.ask(*self._file, "_draw", index, width, height)
        return image

    def text(self, index: int) -> PageText:
        text: PageText = _DRAWER.ask(*self._file, "text", index)
        return text

    def survey(self, index: int) -> tuple[str, float, bool] | None:
        found: tuple[str, float, bool] | None = _DRAWER.ask(*self._file, "survey", index)
        return found

    def close(self) -> None:
        _DRAWER.ask(*self._file, "close")
