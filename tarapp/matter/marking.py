"""A reviewer's marks other than the call on the served document: privilege, tags, notes, bulk coding and undo."""

import secrets
from collections.abc import Iterable

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call, How
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.matter.coding import ASSIGNED, CALL, HELD_OUT, HOT, NOTE, PRIVILEGED, TAG, is_mark
from tarapp.matter.matter import Matter

ISSUE_TAG = "issue-tag"  # {"name"}: a tag that exists before any document has it
ASIDES = (PRIVILEGED, TAG, NOTE)  # marks that do not move on to the next document
_TAG_LENGTH = 60
_WORDING = {
    HELD_OUT: "Kept out of training",
    "redaction": "Redacted",
    "release": "Produce with redactions",
    "produced": "Produced in {name}",
    "confidentiality": "Legend: {value}",
}


def tag_names(matter: Matter) -> list[str]:
    """Hot, then the user's own in the order they were made, so that each keeps its key."""
    made = [event.payload["name"] for event in matter.ledger.standing(ISSUE_TAG) if event.payload]
    return list(dict.fromkeys([HOT, *made, *matter.coding.names(TAG)]))


def tag_name(matter: Matter, typed: str) -> str:
    """A tag's name as it is first spelled in this matter."""
    name = " ".join(typed.split())
    if not name or ";" in name or len(name) > _TAG_LENGTH:
        raise TarappError(f"A tag needs a name of 1 to {_TAG_LENGTH} characters, without a semicolon.")
    return next((known for known in tag_names(matter) if known.casefold() == name.casefold()), name)


def add_tag(matter: Matter, typed: str) -> str:
    name = tag_name(matter, typed)
    if name not in tag_names(matter):
        matter.ledger.append(ISSUE_TAG, {"name": name})
    return name


def set_tag(matter: Matter, number: int, name: str, on: bool) -> None:
    matter.mark(TAG, [number], on or None, name=name, how=How.READ)


def set_privileged(matter: Matter, number: int, privileged: bool) -> None:
    matter.mark(PRIVILEGED, [number], privileged, how=How.READ)


def set_note(matter: Matter, number: int, note: str) -> None:
    if (note.strip() or None) != matter.coding.notes.value(number):
        matter.mark(NOTE, [number], note.strip() or None, how=How.READ)


def mark_together(matter: Matter, marks: Iterable[tuple[str, str, Numbers, object]], **details: object) -> None:
    """Set (kind, name, documents, value) fields as one action, which one undo takes back.

    A document that already has the value is left alone: bulk coding must not turn a read call into an unread one.
    """
    details["action"] = secrets.token_hex(4)
    with matter.ledger.lock:
        coding, entries = matter.coding, []
        for kind, name, numbers, value in marks:
            register = coding.register(kind, name)
            settled = register.where(value) & register.read if details.get("attested") else register.where(value)
            if len(changed := numbers[~settled[numbers]]):
                entries.append(coding.entry(kind, changed, value, **({"name": name} if name else {}), **details))
        matter.ledger.append_all(entries)


def code_in_bulk(
    matter: Matter,
    numbers: Numbers,
    call: Call | None = None,
    privileged: bool | None = None,
    tags: Iterable[tuple[str, bool]] = (),
    how: How = How.BULK,
) -> None:
    """Code documents without reading them. They train the model, but never count as read."""
    numbers = np.asarray(numbers, np.int64)
    marks: list[tuple[str, str, Numbers, object]] = [
        (TAG, tag_name(matter, name), numbers, on or None) for name, on in tags
    ]
    marks += [
        (kind, "", numbers, value) for kind, value in ((CALL, call), (PRIVILEGED, privileged)) if value is not None
    ]
    mark_together(matter, marks, how=how)


def last_action(matter: Matter) -> list[Event]:
    """The marks that `undo` would take back: this reviewer's latest, in this copy."""
    ledger = matter.ledger
    marks: list[Event] = []
    for event in reversed(ledger.events):
        if marks and (not (action := marks[0].payload.get("action")) or event.payload.get("action") != action):
            break
        mine = (event.copy, event.reviewer) == (ledger.copy, ledger.reviewer)
        if mine and event.hash not in ledger.undone and is_mark(event) and "how" in event.payload:
            marks.append(event)
    return marks


def undo(matter: Matter) -> list[Event]:
    with matter.ledger.lock:
        if marks := last_action(matter):
            matter.ledger.undo(marks)
        return marks


def describe(mark: Event) -> str:
    """What a mark did, in a few words."""
    value, name = mark.payload["value"], mark.payload.get("name", "")
    if mark.kind == CALL:
        return Call(value).label if value else "Call removed"
    if mark.kind == PRIVILEGED:
        return "Privileged" if value else "Not privileged"
    if mark.kind == TAG:
        return f"Tagged {name}" if value else f"Tag {name} removed"
    if mark.kind == ASSIGNED:  # its value would tell a reviewer which documents are double-coded
        return f"Assigned to {name}" if value else f"Recalled from {name}"
    if mark.kind == NOTE:
        return f"Note: {value}" if value else "Note removed"
    wording = _WORDING.get(mark.kind, mark.kind.replace("-", " ").capitalize())
    return wording.format(name=name, value=value) if value else f"Removed: {mark.kind.replace('-', ' ')}"
