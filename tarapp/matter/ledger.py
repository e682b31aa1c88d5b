"""All the work on a matter, as events that are only ever added."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from graphlib import TopologicalSorter
from hashlib import sha256

from tarapp.domain.errors import TarappError
from tarapp.domain.events import UNDO, Event, Payload, chain_faults, next_event, standing


class Ledger:
    """Any thread may append. Hold `lock` to read and then append with nothing between.

    Never append inside `Store.write`: an event is acted on as soon as it is saved, so it commits alone.
    """

    def __init__(self, copy: str, reviewer: str, events: Iterable[Event], save: Callable[[Sequence[Event]], object]):
        self.copy, self.reviewer = copy, reviewer
        self.lock = threading.RLock()
        self.events: list[Event] = []  # in order of arrival
        self.heads: dict[str, Event] = {}
        self.by_hash: dict[str, Event] = {}
        self.undone: set[str] = set()
        self.on_arrival: Callable[[Sequence[Event]], object] = lambda _: None
        self._by_kind: defaultdict[str, list[Event]] = defaultdict(list)
        self._save = save
        self._take(events)

    @property
    def hash(self) -> str:
        """One hash that commits to every chain, for exchanging with the other side."""
        return sha256("".join(sorted(head.hash for head in self.heads.values())).encode()).hexdigest()

    def append(self, kind: str, payload: Payload, supersedes: Iterable[Event] = ()) -> Event:
        return self.append_all([(kind, payload, supersedes)])[0]

    def append_all(self, entries: Iterable[tuple[str, Payload, Iterable[Event]]]) -> list[Event]:
        """Save all of these or none."""
        with self.lock:
            head, events = self.heads.get(self.copy), []
            for kind, payload, supersedes in entries:
                head = next_event(self.copy, head, self.reviewer, kind, payload, supersedes)
                events.append(head)
            self._arrive(events)
            return events

    def undo(self, events: Iterable[Event]) -> Event:
        return self.append(UNDO, {}, events)

    def replace(self, kind: str, payload: Payload) -> Event:
        """Append an event in place of the standing ones of its kind and its payload's "name", as for a setting."""
        with self.lock:
            earlier = [event for event in self.standing(kind) if event.payload.get("name") == payload.get("name")]
            return self.append(kind, payload, earlier)

    def of_kind(self, kind: str) -> Sequence[Event]:
        """Every event of a kind, undone and superseded ones too."""
        return self._by_kind.get(kind, ())

    def standing(self, kind: str) -> list[Event]:
        return standing(self.of_kind(kind), self.undone)

    def latest(self, kind: str) -> Payload:
        """The payload of a setting, or an empty one. Of two made apart, every copy picks the same."""
        events = self.standing(kind)
        return max(events, key=lambda event: (event.sequence, event.hash)).payload if events else {}

    def merge(self, events: Iterable[Event]) -> list[Event]:
        """Take the union with other chains, all or nothing, and return the events that were new."""
        with self.lock:
            new = {event.hash: event for event in events if event.hash not in self.by_hash}
            if faults := chain_faults(new.values(), self.heads):
                raise TarappError(f"This work cannot be merged. {faults[0]}")
            needs = {digest: [event.previous, *event.supersedes] for digest, event in new.items()}
            order = list(TopologicalSorter(needs).static_order())
            if any(digest and digest not in new and digest not in self.by_hash for digest in order):
                raise TarappError("This work cannot be merged yet: it builds on other work that has not been merged.")
            arrivals = [new[digest] for digest in order if digest in new]
            self._arrive(arrivals)
            return arrivals

    def reload(self, events: Iterable[Event]) -> None:
        """Start again from what is saved, after payloads have been filled in or removed."""
        with self.lock:
            for known in (self.events, self.heads, self.by_hash, self.undone, self._by_kind):
                known.clear()
            self._take(events)

    def _arrive(self, events: Sequence[Event]) -> None:
        if events:
            self._save(events)
            self._take(events)
            self.on_arrival(events)

    def _take(self, events: Iterable[Event]) -> None:
        for event in events:
            self.events.append(event)
            self.heads[event.copy] = self.by_hash[event.hash] = event
            if event.body is not None:  # a work packet leaves out the payloads that are not its reviewer's business
                self._by_kind[event.kind].append(event)
            if event.kind == UNDO:
                self.undone.update(event.supersedes)
