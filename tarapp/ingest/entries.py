"""Things that wait to be read: light enough to list by the million, and to send to a worker."""

import io
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, BinaryIO, NamedTuple

from tarapp.domain.items import Header, Problem


class Span(NamedTuple):
    """A file, or a stretch of one."""

    path: str
    start: int
    size: int
    quoted: bool = False  # a message of an MBOX file, where ">From " stands for "From "

    def read(self, limit: int | None = None) -> bytes:
        with open(self.path, "rb", 8192) as file:  # noqa: PTH123 - making a Path costs as much as the reading
            file.seek(self.start)
            return file.read(self.size if limit is None else min(limit, self.size))

    def prefetch(self) -> None:
        """Have the system start reading it. Waiting for small files one by one would triple an import's time."""
        if hasattr(os, "posix_fadvise"):
            with suppress(OSError):
                file = os.open(self.path, os.O_RDONLY | os.O_NONBLOCK)
                try:
                    os.posix_fadvise(file, self.start, min(self.size + 1, 1 << 20), os.POSIX_FADV_WILLNEED)
                finally:
                    os.close(file)

    def open(self) -> BinaryIO:
        return io.BufferedReader(_Window(self))


class _Window(io.RawIOBase):
    def __init__(self, span: Span):
        self._span, self._at = span, 0
        self._file = io.FileIO(span.path)

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._span.start + min(self._at, self._span.size))
        count = self._file.readinto(memoryview(buffer)[: max(self._span.size - self._at, 0)]) or 0
        self._at += count
        return count

    def seek(self, offset: int, whence: int = 0) -> int:
        target = offset + (0, self._at, self._span.size)[whence]
        if target < 0:
            raise OSError("seek before the start")
        self._at = target
        return target

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
        super().close()


class StoredMessage(NamedTuple):
    """An item of an Outlook store."""

    store: Span
    number: int
    size: int = 1 << 17  # a guess, for batching


class Unread(NamedTuple):
    """What cannot be opened at all. With no problem, it is excluded."""

    problem: Problem | None
    detail: str
    size: int = 0


@dataclass(frozen=True, slots=True)
class Record:
    """A row of a load file."""

    id: str
    key: str  # from its cells, so that the same row is known when it comes again
    header: Header = field(default_factory=Header)
    file_name: str = ""
    text: str = ""
    text_file: Span | None = None
    native: Span | None = None
    images: tuple[Span, ...] = ()
    custodians: tuple[str, ...] = ()
    fields: Mapping[str, str] = field(default_factory=dict)
    parent: str = ""  # the key of the document that it was attached to
    has_children: bool = False  # its attachments have rows of their own
    problem: Problem | None = None
    detail: str = ""
    undated: bool = False  # its date is bad, and the native's own must not stand in for it

    @property
    def size(self) -> int:
        return len(self.text) + sum(file.size for file in (self.text_file, self.native, *self.images) if file)


class Entry(NamedTuple):
    source_id: str  # its path within its source
    source_path: str
    custodian: str
    content: Span | StoredMessage | Record | Unread
    stamp: int  # changes when it may have changed; 0 if it must be looked at every time

    @property
    def name(self) -> str:
        return self.source_id.rpartition("/")[2]


@dataclass
class Listing:
    """What a mail store or an archive holds."""

    members: list[tuple[str, Span | StoredMessage | Unread]] = field(default_factory=list)
    declared: int = 0
    problem: Problem | None = None
    detail: str = ""


def mark_of(*facts: object) -> int:
    """A hash that SQLite can hold as an integer."""
    return int.from_bytes(sha256(ascii(facts).encode()).digest()[:8], signed=True)
