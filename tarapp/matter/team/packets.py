"""Writes a work packet: a reviewer's families, and what a classifier needs from the team's calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tarapp.domain.errors import TarappError
from tarapp.domain.events import UNDO, Event
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import ASSIGNED, CALL, CULLED, HELD_OUT, NOTE, PRIVILEGED, SCOPE, TAG, is_mark
from tarapp.matter.marking import ISSUE_TAG
from tarapp.matter.matter import CREATED, TIME_ZONE, Matter
from tarapp.matter.produce.protection import LEGEND, REDACTION, RELEASE
from tarapp.matter.produce.purges import finish_purges
from tarapp.matter.review.learning import REQUEST, STEER, collection_of
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.copies import enclosing_sequestered, note_copy
from tarapp.matter.safety.parcels import file_name, keep_key, with_suffix
from tarapp.matter.safety.passphrase import check_new
from tarapp.matter.team.assignments import hand_of, hidden_from, outstanding, same, spelled
from tarapp.matter.team.withdrawn import to_erase
from tarapp.store import packets, parcels
from tarapp.store.file import new_key

SUFFIX = ".tarpack"
# Any other event travels without its payload, which keeps every chain whole and tells the reviewer nothing.
_FOR_EVERYONE = {CREATED, UNDO, TIME_ZONE, REQUEST, SCOPE, STEER, ISSUE_TAG, HELD_OUT}
_WITH_THE_DOCUMENT = {PRIVILEGED, TAG, NOTE, REDACTION, RELEASE, LEGEND}
_BATCH = 200


@dataclass(frozen=True)
class Packed:
    path: Path
    reviewer: str
    assigned: int
    documents: int  # with the rest of their families
    examples: int  # coded documents that it holds only as features


def packet_paths(matter: Matter, reviewers: Sequence[str], folder: Path) -> list[Path]:
    """The same each time, so that a top-up finds the reviewer's copy by its name."""
    names = [file_name(f"{matter.name[:50]} for {reviewer}", SUFFIX) for reviewer in reviewers]
    return [folder / (f"{at} {name}" if name in names[:at] else name) for at, name in enumerate(names)]


def write_packet(matter: Matter, reviewer: str, path: Path, passphrase: str | None = None) -> Job[Packed]:
    """Everything that the reviewer has still to code, so that any packet serves as their first or as a top-up.

    It is under the matter's passphrase, unless it is given its own.
    """
    matter.require_whole("Writing a packet")
    name, path = spelled(matter, reviewer), with_suffix(path, SUFFIX)
    if name not in matter.coding.names(ASSIGNED):
        raise TarappError(f"Nothing has been assigned to {name}.")
    key = _key_for(matter, passphrase)
    yield Progress("Preparing the packet")
    finish_purges(matter)
    with matter.ledger.lock:
        label = {"kind": "packet", "matter": matter.id, "reviewer": name, "withdrawn": to_erase(matter)}
        coding, assigned = matter.coding, outstanding(matter, name)
        packed = coding.catalogue.with_families(assigned) & coding.visible
        examples = np.flatnonzero((coding.responsive | coding.not_responsive) & ~packed)
        withheld = ~(coding.privileged.where(None) | coding.privileged.where(False))
        events, hidden = list(matter.ledger.events), coding.catalogue.keys_of(hidden_from(matter, name))
    numbers = np.flatnonzero(packed)
    keys = coding.catalogue.keys_of(numbers)
    dealt = coding.catalogue.keys_of(np.flatnonzero(hand_of(coding, name).marked))
    shown = _Disclosure(name, set(keys), set(dealt), set(hidden))
    events = [event if shown.allows(event) else event.without_payload() for event in events]
    collection = collection_of(matter, coding.catalogue)
    enclosing = enclosing_sequestered(matter)
    total = len(numbers) + len(examples)
    with parcels.writing(path, key, label, events) as packet:
        packets.prepare_packet(packet, matter.store)
        packets.pack_definition(packet, collection.definition())
        for start in range(0, len(numbers), _BATCH):
            yield Progress("Writing the packet", start, total)
            packets.pack_documents(packet, matter.store, numbers[start : start + _BATCH].tolist(), enclosing)
        for start in range(0, len(examples), _BATCH):
            yield Progress("Writing the packet", len(numbers) + start, total)
            stubs = packets.examples_of(matter.store, examples[start : start + _BATCH])
            packets.pack_examples(packet, [
                (number, *facts, collection.without_order(data) if data and not withheld[number] else None)
                for number, *facts, data in stubs
            ])  # fmt: skip
    note_copy(matter, f"{name}'s packet", path, documents=keys, reviewer=name)
    matter.part(Backups).catch_up()  # the reviewer's work will build on these events, so they must never be lost
    return Packed(path, name, int(assigned.sum()), len(numbers), len(examples))


def _key_for(matter: Matter, passphrase: str | None) -> str | None:
    if not passphrase:
        return matter.store.key
    check_new(passphrase)
    keep_key(matter, key := new_key(passphrase))
    return key


@dataclass(frozen=True)
class _Disclosure:
    reviewer: str
    packed: set[str]
    dealt: set[str]
    hidden: set[str]

    def allows(self, event: Event) -> bool:
        if event.kind in _FOR_EVERYONE:
            return True
        if not is_mark(event):
            return False
        documents = event.payload["documents"]
        if event.kind == ASSIGNED:
            return same(event.payload["name"], self.reviewer)
        if event.kind == CULLED:
            return not self.dealt.isdisjoint(documents)
        if not self.hidden.isdisjoint(documents) and not same(event.reviewer, self.reviewer):
            return False
        return event.kind == CALL or (event.kind in _WITH_THE_DOCUMENT and not self.packed.isdisjoint(documents))
