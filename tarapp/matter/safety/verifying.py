"""Checks that a matter's ledger and originals are as they were saved."""

from dataclasses import dataclass

from tarapp.domain.documents import control_number
from tarapp.domain.events import chain_faults
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.matter import Matter
from tarapp.matter.produce.purges import PURGED
from tarapp.store.contents import check_originals
from tarapp.store.documents import file_faults, originals_of
from tarapp.store.events import load_events


@dataclass(frozen=True)
class Verdict:
    faults: list[str]
    events: int
    originals: int
    ledger_hash: str

    @property
    def ok(self) -> bool:
        return not self.faults


def verify(matter: Matter) -> Job[Verdict]:
    yield Progress("Checking the file")
    faults = [f"The file is damaged: {fault}" for fault in file_faults(matter.store)]
    yield Progress("Checking the ledger")
    events = load_events(matter.store)
    faults += chain_faults(events)
    if not matter.assigned_to:
        erased = {digest for event in events if event.kind == PURGED for digest in event.payload.get("erased", ())}
        lost = (event for event in events if event.body is None and event.hash not in erased)
        faults += [f"Event {event.sequence} of copy {event.copy} has lost its content." for event in lost]
    expected, intact = originals_of(matter.store), {}
    for done, (digest, same) in enumerate(check_originals(matter.store)):
        intact[digest] = same
        if not done % 200:
            yield Progress("Checking the originals", done, len(expected))
    for number, digest in expected:
        if not intact.get(digest):
            fate = "has changed" if digest in intact else "is missing"
            faults.append(f"The original of {control_number(number)} {fate}.")
    return Verdict(faults, len(events), len(intact), matter.ledger.hash)
