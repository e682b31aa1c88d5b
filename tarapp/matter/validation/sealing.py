"""Writes the audit file: the ledger without its content, sealed, with the figures that follow from it."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import orjson

from tarapp.domain.events import UNDO, Event, Payload
from tarapp.domain.files import whole_or_nothing
from tarapp.matter.coding import CALL, CULLED, HELD_OUT, SCOPE, SEQUESTERED, is_mark
from tarapp.matter.matter import CREATED, Matter
from tarapp.matter.validation.batches import CLOSED, DRAWN, PILE
from tarapp.matter.validation.calibrating import diagrams_of
from tarapp.matter.validation.certificate import roll_call
from tarapp.matter.validation.cutoffs import MEASURED, measurements_of
from tarapp.matter.validation.frozen import ROSTER
from tarapp.matter.validation.population import count
from tarapp.matter.validation.proof import GOAL, ISSUED, proof_of
from tarapp.matter.validation.ranked import prompts
from tarapp.matter.validation.results import results_of
from tarapp.matter.validation.samples import ENDED, SAMPLE, SEEDED

FORMAT = "tarapp audit 1"
REPORTED = "validation-report"  # {"roster", "absent", "seal"}
_WHOLE = {CREATED, UNDO, ROSTER, GOAL, SCOPE, PILE, DRAWN, CLOSED, ISSUED, SAMPLE, SEEDED, ENDED, MEASURED, REPORTED}
_MARKS = {CALL, CULLED, SEQUESTERED, HELD_OUT}
SHOWN = _WHOLE | _MARKS  # every other kind of event goes without its payload
_HARMLESS = {
    "documents",
    "value",
    "how",
    "attested",
    "action",
    "queue",
    "seconds",
    "score",
    "model",
    "sample",
    "restored",
    "widenings",
}


def _extract(event: Event) -> Payload | None:
    """For a mark that may hold someone's words, the part that the figures need. None if all of it may be shown."""
    payload = event.payload
    if event.kind not in _MARKS or (event.kind in (CALL, HELD_OUT) and payload and set(payload) <= _HARMLESS):
        return None
    kept = {name: value for name, value in payload.items() if name in _HARMLESS}
    if is_mark(event) and event.kind != CALL:
        kept["value"] = None if payload["value"] is None else True
    return kept | ({"name": sha256(payload["name"].encode()).hexdigest()[:12]} if "name" in payload else {})


def _extracts(events: Sequence[Event]) -> dict[str, Payload]:
    return {event.hash: extract for event in events if (extract := _extract(event)) is not None}


def seal_of(events: Sequence[Event], extracts: dict[str, Payload]) -> str:
    """Binds the order in which several copies' events arrived, and the extracts, to the ledger's hash."""
    return sha256(orjson.dumps([[event.hash for event in events], extracts], option=orjson.OPT_SORT_KEYS)).hexdigest()


def seal_ledger(matter: Matter) -> None:
    """Make the event that an audit file ends with. Hold the ledger's lock."""
    documents, events = roll_call(matter), matter.ledger.events
    matter.ledger.append(REPORTED, {**documents, "seal": seal_of(events, _extracts(events))})


def figures_of(matter: Matter) -> dict[str, Any]:
    coding = matter.coding
    attested = [mark for mark in matter.ledger.of_kind(CALL) if mark.payload.get("attested")]
    keys = [key for mark in attested if mark.hash not in matter.ledger.undone for key in mark.payload["documents"]]
    calls = {
        "responsive": count(coding.responsive),
        "not_responsive": count(coding.not_responsive),
        "read": count((coding.responsive | coding.not_responsive) & coding.calls.read),
        "attested": len(set(keys)),
        "conflicts": count(coding.calls.conflicts),
    }
    return {
        "calls": calls,
        "prompts": prompts(matter),
        "certificate": proof_of(matter).figures(),
        "samples": [result.figures() for result in results_of(matter)],
        "measurements": [measurement.figures() for measurement in measurements_of(matter)],
        "calibration": [diagram.figures() for diagram in diagrams_of(matter)],
    }


def write_audit(matter: Matter, figures: Payload, path: Path) -> None:
    """The matter's last event must be its seal."""
    events = matter.ledger.events
    extracts = _extracts(events[:-1])
    shown = (one if one.kind in SHOWN and one.hash not in extracts else one.without_payload() for one in events)
    rows = [event.as_row() for event in shown]
    audit = {"format": FORMAT, "ledger_hash": matter.ledger.hash, "figures": figures, "extracts": extracts}
    with whole_or_nothing(path) as unfinished:
        unfinished.write_bytes(orjson.dumps({**audit, "events": rows}, option=orjson.OPT_SERIALIZE_NUMPY))
