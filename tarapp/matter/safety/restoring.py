"""Brings work back from a backup. Like everything else, it only adds to the ledger."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tarapp.domain.calls import How
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event, Payload
from tarapp.matter.coding import CALL, NOTE, PRIVILEGED, SCOPE, TAG, Coding
from tarapp.matter.ledger import Ledger
from tarapp.matter.matter import CREATED, Matter
from tarapp.matter.produce.purges import finish_purges
from tarapp.matter.safety.parcels import open_parcel
from tarapp.matter.team.withdrawn import erase_from_leads_matter
from tarapp.store.connection import Store
from tarapp.store.events import save_events
from tarapp.store.parcels import Parcel


@dataclass(frozen=True)
class Restored:
    events: int  # that the matter had lost
    documents: int = 0  # whose coding was put back as it had been


def restore(matter: Matter, path: Path, passphrase: str | None = None, turn_back: bool = False) -> Restored:
    """Add the work that the matter lacks. With `turn_back`, also put all coding back as it was, which Undo reverses."""
    with open_parcel(matter, path, passphrase) as parcel:
        events = _events_of(parcel)
        if parcel.label["matter"] != matter.id:
            raise TarappError(f"{path.name} is a backup of another matter, {parcel.label['name']}.")
    known = {event.hash for event in events}
    if turn_back and any(one.payload["widened"] and one.hash not in known for one in matter.ledger.of_kind(SCOPE)):
        raise TarappError("The request has widened since this backup, so its Not responsive calls cannot be put back.")
    arrived = matter.ledger.merge(events)
    if not matter.assigned_to:
        erase_from_leads_matter(matter, arrived)
    if not turn_back:
        return Restored(len(arrived))
    with matter.ledger.lock:
        then = Coding(Ledger("", "", events, lambda _: None), matter.catalogue)
        marks = matter.ledger.append_all(_marks_back_to(then, matter.coding))
    return Restored(len(arrived), len({key for mark in marks for key in mark.payload["documents"]}))


def rebuild(backup: Path, path: Path, passphrase: str | None = None) -> Matter:
    """A matter with a backup's work and no documents. Import the same sources, and each finds its coding."""
    with Parcel(backup, passphrase=passphrase) as parcel:
        events = Ledger("", "", [], lambda _: None).merge(_events_of(parcel))
        if reviewer := parcel.label["reviewer"]:
            raise TarappError(
                f"{backup.name} is from {reviewer}'s copy. Open their packet again, and restore it there."
            )
    with closing(Store(path, create=True, key=parcel.key)) as store:
        save_events(store, events)
    with Matter.open(path, passphrase) as matter:
        matter.sign_in(next(event.reviewer for event in events if event.kind == CREATED))
        finish_purges(matter)  # now, or an import that was purged and then made again would be erased again
    return Matter.open(path, passphrase)


def _events_of(parcel: Parcel) -> list[Event]:
    if parcel.label["kind"] != "backup":
        raise TarappError(f"{parcel.path.name} is a team's packet or returned work, not a backup.")
    return parcel.events()


def _marks_back_to(then: Coding, now: Coding) -> Iterator[tuple[str, Payload, list[Event]]]:
    action = secrets.token_hex(4)
    for kind, name in ((CALL, ""), (PRIVILEGED, ""), (NOTE, ""), *((TAG, name) for name in now.names(TAG))):
        old, new = then.register(kind, name), now.register(kind, name)
        groups = defaultdict(list)
        for number in np.flatnonzero(now.visible & ~old.conflicts & ~(old.where(None) & new.where(None))).tolist():
            if new.conflicts[number] or old.value(number) != new.value(number):
                groups[old.value(number), bool(old.read[number])].append(number)
        for (value, read), numbers in groups.items():
            details = {"how": How.IMPORTED, "attested": read, "restored": True, "action": action}
            yield now.entry(kind, numbers, value, **details, **({"name": name} if name else {}))
