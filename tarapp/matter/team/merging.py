"""Takes a packet into a reviewer's copy, and brings their work back to the lead."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.errors import PassphraseError, TarappError
from tarapp.domain.events import Event, chain_faults
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import CALL, count_calls
from tarapp.matter.matter import SUFFIX as MATTER_SUFFIX
from tarapp.matter.matter import Matter
from tarapp.matter.produce.protection import REDACTION
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.parcels import keep_key, open_parcel, with_suffix
from tarapp.matter.team.assignments import outstanding, same
from tarapp.matter.team.conflicts import in_conflict
from tarapp.matter.team.withdrawn import erase_from_leads_matter, erase_from_reviewers_copy
from tarapp.matter.validation.certificate import Mixer
from tarapp.matter.validation.sampling import close_samples
from tarapp.store import packets, parcels
from tarapp.store.connection import Store
from tarapp.store.events import save_events
from tarapp.store.file import is_parcel
from tarapp.store.index import index_entry, save_index
from tarapp.store.kept_pages import kept_digests
from tarapp.store.parcels import Parcel
from tarapp.store.settings import save_setting
from tarapp.text.words import words

SUFFIX = ".tarwork"
# Settings of a reviewer's copy.
_RECEIVED = "received-chains"  # how much of each chain came in packets, and so need not go back
_WITHDRAWN = "withdrawn"  # what the latest packet said to erase
_BATCH = 100


@dataclass(frozen=True)
class Merged:
    reviewers: list[str]  # whose calls were new
    events: int
    calls: int
    documents: int  # that a packet added
    conflicts: int  # documents now waiting for the lead


@dataclass(frozen=True)
class Returned:
    path: Path
    calls: int
    left: int


def open_packet(packet: Path, path: Path, passphrase: str | None = None) -> Job[Path]:
    """Make the reviewer's own copy at `path`, or top up the one that is there."""
    path = with_suffix(path, MATTER_SUFFIX)
    yield Progress("Checking the packet")
    with Parcel(packet, passphrase=passphrase) as parcel:
        if parcel.label["kind"] != "packet":
            raise TarappError(f"{packet.name} is not a work packet. Merge it into its matter.")
        if not path.exists():
            _start_copy(parcel, path)
        try:
            matter = Matter.open(path, passphrase)
        except PassphraseError:
            raise TarappError(
                f"{path.name} has another passphrase than this packet. Open it, and choose Team, then Add a top-up "
                "packet (tarapp merge)."
            ) from None
        with matter:
            yield from _take(matter, parcel)
    return path


def _start_copy(parcel: Parcel, path: Path) -> None:
    """It is a reviewer's copy from its first moment, so that opening the packet again finishes an interrupted one."""
    events = parcel.events()
    with closing(Store(path, create=True, key=parcel.key)) as store, store.write():
        save_events(store, events[:1])
        save_setting(store, "packet-for", parcel.label["reviewer"])
        save_setting(store, "reviewer", parcel.label["reviewer"])
        save_setting(store, "place", {"queue": "assigned"})
        save_setting(store, _RECEIVED, {events[0].copy: events[0].sequence})


def return_work(matter: Matter, path: Path) -> Returned:
    """All that was ever done in this copy, so that the latest such file is always enough."""
    path, received = with_suffix(path, SUFFIX), matter.setting(_RECEIVED, {})
    with matter.ledger.lock:
        events = [event for event in matter.ledger.events if event.sequence > received.get(event.copy, 0)]
    label = {"kind": "work", "matter": matter.id}
    redacted = {key for event in events if event.kind == REDACTION for key in event.payload.get("documents", ())}
    with parcels.writing(path, matter.store.key, label, events) as parcel:
        packets.pack_kept_pages(parcel, matter.store, matter.catalogue.numbers_of(sorted(redacted)).tolist())
    matter.part(Backups).catch_up()
    return Returned(path, count_calls(events), int(outstanding(matter, matter.assigned_to or matter.reviewer).sum()))


def merge(matter: Matter, path: Path, passphrase: str | None = None) -> Job[Merged]:
    """Take in returned work, a top-up packet, or the work in another copy. Repeating it changes nothing."""
    yield Progress(f"Checking {path.name}")
    if path.suffix.lower() == MATTER_SUFFIX and path.is_file() and not is_parcel(path):
        with closing(Store(path, passphrase, read_only=True, key=matter.store.key)) as store:
            return _take_copy(matter, Matter(store))
    with open_parcel(matter, path, passphrase) as parcel:
        return (yield from _take(matter, parcel))


def _take_copy(matter: Matter, other: Matter) -> Merged:
    _check_same(matter, other.id, other.path)
    unknown = (event for event in other.ledger.events if event.hash not in matter.ledger.by_hash)
    if other.assigned_to and not all(event.body for event in unknown):
        raise TarappError(f"{other.path.name} holds only part of the work. Merge its returned work ({SUFFIX}) instead.")
    with other.store.read() as db:
        packets.unpack_kept_pages(db, matter.store, _lacking_pages(matter, other.catalogue.keys))
    return _outcome(matter, matter.ledger.merge(other.ledger.events))


def _lacking_pages(matter: Matter, keys: NDArray[np.uint64]) -> Callable[[int, str], bool]:
    """`keys` are the source's, by number: a copy that has imported more numbers those documents in its own way."""
    here = matter.catalogue

    def wanted(number: int, digest: str) -> bool:
        held = number < here.size and here.present[number] and here.keys[number] == keys[number]
        return bool(held) and digest not in kept_digests(matter.store, number)

    return wanted


def _check_same(matter: Matter, identity: str, path: Path) -> None:
    if identity != matter.id:
        raise TarappError(f"{path.name} is from another matter than {matter.name}. Nothing was merged.")


def _take(matter: Matter, parcel: Parcel) -> Job[Merged]:
    _check_same(matter, parcel.label["matter"], parcel.path)
    events = parcel.events()
    if parcel.label["kind"] == "packet":
        return (yield from _top_up(matter, parcel, events))
    if parcel.label["kind"] == "work":
        packets.unpack_kept_pages(parcel.db, matter.store, _lacking_pages(matter, matter.catalogue.keys))
    arrived = matter.ledger.merge(events)
    keep_key(matter, parcel.key)
    return _outcome(matter, arrived)


def _top_up(matter: Matter, parcel: Parcel, events: list[Event]) -> Job[Merged]:
    """Documents first and events last, so that a reviewer is never assigned what they do not yet hold."""
    ledger, store = matter.ledger, matter.store
    keys = packets.packed_keys(parcel.db)
    _check_top_up(matter, parcel, events, keys)
    held, numbers = int(matter.catalogue.present.sum()), list(keys)
    for start in range(0, len(numbers), _BATCH):
        yield Progress("Adding documents", start, len(numbers))
        batch = numbers[start : start + _BATCH]
        with store.write():
            packets.unpack_documents(parcel.db, store, batch)
            save_index(store, [
                (document.number, index_entry(document.header, document.file_name, words(text)))
                for document, text in zip(matter.documents(batch), matter.texts(batch), strict=True)
            ])  # fmt: skip
    for _ in packets.unpack_examples(parcel.db, store):
        yield Progress("Adding the team's calls")
    with ledger.lock:
        if new := [event for event in events if event.hash not in ledger.by_hash]:  # or else it is an earlier packet
            matter.remember(_RECEIVED, matter.setting(_RECEIVED) | {event.copy: event.sequence for event in new})
        if new or not matter.setting(_WITHDRAWN):
            matter.remember(_WITHDRAWN, parcel.label["withdrawn"])
        known = [event for event in events if event.body and event.hash in ledger.by_hash]
        packets.fill_payloads(store, [event for event in known if not ledger.by_hash[event.hash].body and event.intact])
        arrived = ledger.merge(events)
        matter.reload_ledger()
    added = int(matter.catalogue.present.sum()) - held
    erase_from_reviewers_copy(matter, matter.setting(_WITHDRAWN))
    packets.unpack_definition(parcel.db, store)  # last, since erasing drops every cache
    matter.documents_changed()
    keep_key(matter, parcel.key)
    return _outcome(matter, arrived, added)


def _check_top_up(matter: Matter, parcel: Parcel, events: list[Event], keys: dict[int, str]) -> None:
    name, reviewer = parcel.path.name, parcel.label["reviewer"]
    if not matter.assigned_to:
        raise TarappError(
            f"{name} is the packet that went out to {reviewer}. Merge the {SUFFIX} file that they return."
        )
    if not same(reviewer, matter.assigned_to):
        raise TarappError(f"{name} is for {reviewer}, and this copy is {matter.assigned_to}'s.")
    if parcel.key and not matter.store.key:
        raise TarappError(f"{name} is encrypted and this copy is not. Add a passphrase to this copy first.")
    if faults := chain_faults((e for e in events if e.hash not in matter.ledger.by_hash), matter.ledger.heads):
        raise TarappError(f"{name} cannot be merged. {faults[0]}")
    here = matter.catalogue.keys
    if any(number < len(here) and here[number] not in (0, np.uint64(int(key, 16))) for number, key in keys.items()):
        raise TarappError(f"{name} numbers its documents differently. Return your work, then open it as a new copy.")


def _outcome(matter: Matter, arrived: list[Event], documents: int = 0) -> Merged:
    if not matter.assigned_to:
        erase_from_leads_matter(matter, arrived)
        with matter.ledger.lock:
            close_samples(matter)
            matter.part(Mixer).close_batches()
    names = sorted({event.reviewer for event in arrived if event.kind == CALL})
    return Merged(names, len(arrived), count_calls(arrived), documents, int(in_conflict(matter.coding).sum()))
