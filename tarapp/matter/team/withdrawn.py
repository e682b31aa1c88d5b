"""Carries a sequester or a purge across a merge, in either direction."""

from collections.abc import Sequence

import numpy as np

from tarapp.domain.events import Event, Payload
from tarapp.matter.coding import NOTE
from tarapp.matter.matter import Matter
from tarapp.matter.produce.purges import PURGED, finish_purges
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.copies import holders_of
from tarapp.store import packets, purging


def _tombstones(matter: Matter, field: str) -> list[str]:
    return [entry for tombstone in matter.ledger.of_kind(PURGED) for entry in tombstone.payload[field]]


def _notes_on_purged(matter: Matter, events: Sequence[Event]) -> list[str]:
    """A note may quote its document. One that was purged with its import, and then imported again, is not meant."""
    catalogue, purged = matter.catalogue, _tombstones(matter, "documents")
    gone = {
        key for key, number in zip(purged, catalogue.numbers_of(purged), strict=True) if not catalogue.present[number]
    }
    return [
        note.hash for note in events if note.kind == NOTE and note.body and gone.issuperset(note.payload["documents"])
    ]


def to_erase(matter: Matter) -> Payload:
    """What a packet says in place of the lead's sequesters and purges, whose reasons may describe the documents."""
    coding = matter.coding
    gone = np.flatnonzero((coding.catalogue.keys != 0) & ~coding.visible)
    return {"documents": coding.catalogue.keys_of(gone), "events": _tombstones(matter, "erased")}


def erase_from_reviewers_copy(matter: Matter, withdrawn: Payload) -> None:
    store, by_hash = matter.store, matter.ledger.by_hash
    numbers = packets.with_content(store, matter.catalogue.numbers_of(withdrawn["documents"]))
    notes = [digest for digest in withdrawn["events"] if digest in by_hash and by_hash[digest].body]
    if not numbers and not notes:
        return
    holders = holders_of(matter, numbers)
    with store.write():
        purging.erase(store, numbers)
        purging.drop_originals(store, holders)
        purging.erase_payloads(store, notes)
    matter.reload_ledger()
    purging.scrub(store, matter.scratch)
    matter.part(Backups).start_afresh()


def erase_from_leads_matter(matter: Matter, arrived: Sequence[Event]) -> None:
    """Notes that come back on documents purged meanwhile, and whatever was purged in another full copy."""
    if late := _notes_on_purged(matter, arrived):
        reason = "Notes that came back after their documents were purged"
        matter.ledger.append(PURGED, {"documents": [], "holders": [], "reason": reason, "erased": late})
    finish_purges(matter)
