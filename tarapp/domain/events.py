"""The ledger's events, and the rules that bind them into chains."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeAlias

import orjson

Payload: TypeAlias = Mapping[str, Any]
UNDO = "undo"  # voids the events that it supersedes


@dataclass(frozen=True, eq=False)
class Event:
    copy: str  # the working copy whose chain it is in
    sequence: int  # from 1
    reviewer: str
    time: str  # UTC, for display only: laptops' clocks decide nothing
    kind: str
    previous: str
    supersedes: tuple[str, ...]
    digest: str  # of the salt and body, so that a chain verifies without them
    hash: str
    salt: str | None
    body: str | None  # the payload, as the JSON that was hashed

    @cached_property
    def payload(self) -> Payload:
        return orjson.loads(self.body) if self.body else {}

    def without_payload(self) -> "Event":
        return replace(self, salt=None, body=None)

    def as_row(self) -> list[Any]:
        return [*self._sealed(), self.hash, self.salt, self.body]

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Event":
        return cls(row[0], row[1], row[2], row[3], row[4], row[5], tuple(row[6].split()), *row[7:])

    @property
    def intact(self) -> bool:
        if self.body is not None and _digest(self.salt or "", self.body) != self.digest:
            return False
        return _hash(self._sealed()) == self.hash

    def _sealed(self) -> list[Any]:
        supersedes = " ".join(self.supersedes)
        return [self.copy, self.sequence, self.reviewer, self.time, self.kind, self.previous, supersedes, self.digest]


def _digest(salt: str, body: str) -> str:
    return sha256((salt + body).encode()).hexdigest()


def _hash(sealed: list[Any]) -> str:
    return sha256(orjson.dumps(sealed)).hexdigest()


def next_event(
    copy: str, head: Event | None, reviewer: str, kind: str, payload: Payload, supersedes: Iterable[Event] = ()
) -> Event:
    """The event that follows `head` in a copy's chain."""
    salt = secrets.token_hex(16)
    body = orjson.dumps(payload, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    sequence, previous = (head.sequence + 1, head.hash) if head else (1, "")
    time = datetime.now(UTC).isoformat(timespec="seconds")
    earlier = " ".join(sorted({event.hash for event in supersedes}))
    sealed = [copy, sequence, reviewer, time, kind, previous, earlier, _digest(salt, body)]
    return Event.from_row([*sealed, _hash(sealed), salt, body])


def chain_faults(events: Iterable[Event], heads: Mapping[str, Event] = {}) -> list[str]:
    """What is wrong with these events, as whole chains or as the continuation of `heads`."""
    heads, faults = dict(heads), []
    for event in sorted(events, key=lambda event: (event.copy, event.sequence)):
        head = heads.get(event.copy)
        name = f"Event {event.sequence} of copy {event.copy}"
        if not event.intact:
            faults.append(f"{name} has been altered.")
        elif (event.sequence, event.previous) != ((head.sequence + 1, head.hash) if head else (1, "")):
            faults.append(f"{name} does not follow the event before it.")
        heads[event.copy] = event
    return faults


def standing(history: Sequence[Event], undone: set[str]) -> list[Event]:
    """The events of `history` that are neither undone nor superseded. Each must come after those it supersedes."""
    superseded: set[str] = set()
    result = []
    for event in reversed(history):
        # An undone event hides nothing, unless a later one that took its place still stands.
        if event.hash in superseded or event.hash not in undone:
            if event.hash not in superseded:
                result.append(event)
            superseded.update(event.supersedes)
    return result[::-1]
