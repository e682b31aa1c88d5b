"""Looks ahead into archives of archives, so that a bomb is one problem and not thousands of items."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import IO

from tarapp.domain.items import Problem
from tarapp.ingest import limits
from tarapp.ingest.archives import TOO_LARGE, is_archive, may_be_archive, unpack
from tarapp.ingest.entries import Listing, Span
from tarapp.ingest.limits import Allowance

_LARGEST = 16 << 20  # a larger inner archive is not unpacked twice, but judged in its own turn


def unpack_unless_bomb(
    name: str, file: IO[bytes], spool: IO[bytes], passwords: Sequence[str], allowance: Allowance, step: int = 0
) -> Listing:
    """As `unpack`. An archive of mostly ordinary files is always opened, so that a bomb among them costs no other."""
    listing = unpack(name, file, spool, passwords, allowance, step)
    trial = _Trial(spool, passwords, allowance, step)
    if 2 * sum(1 for _ in trial.archives(listing)) <= len(listing.members) or trial.fits(listing):
        return listing
    allowance.size, allowance.files = trial.unspent.size, trial.unspent.files  # many bombs take no longer than one
    return Listing(declared=listing.declared, problem=Problem.TOO_LARGE, detail=TOO_LARGE)


class _Trial:
    """Unpacks at the end of the spool, and takes it away again. Copies of one archive are unpacked once."""

    def __init__(self, spool: IO[bytes], passwords: Sequence[str], allowance: Allowance, step: int):
        self._spool, self._passwords, self._step = spool, passwords, step
        self.unspent, self._room = replace(allowance), replace(allowance)  # copies take room, but no work
        self._costs: dict[bytes, tuple[int, int]] = {}

    def archives(self, listing: Listing) -> Iterator[tuple[str, bytes]]:
        for name, span in listing.members:
            if isinstance(span, Span) and span.size <= _LARGEST:
                self._spool.seek(span.start)
                if may_be_archive(head := self._spool.read(min(span.size, 512))):
                    data = head + self._spool.read(span.size - len(head))
                    if is_archive(io.BytesIO(data)):
                        yield name, data

    def fits(self, listing: Listing, depth: int = 1) -> bool:
        return depth >= limits.DEPTH or all(self._fits(name, data, depth) for name, data in self.archives(listing))

    def _fits(self, name: str, data: bytes, depth: int) -> bool:
        room, digest = self._room, sha256(data).digest()
        if digest in self._costs:
            return room.take(*self._costs[digest])
        before, end = replace(room), self._spool.seek(0, io.SEEK_END)
        inner = unpack(name, io.BytesIO(data), self._spool, self._passwords, room, self._step)
        self.unspent.take(before.size - room.size, before.files - room.files)
        fits = inner.problem is not Problem.TOO_LARGE and self.fits(inner, depth + 1)
        self._spool.truncate(end)
        self._costs[digest] = before.size - room.size, before.files - room.files
        return fits
