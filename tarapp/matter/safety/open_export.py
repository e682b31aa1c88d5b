"""Exports the whole matter in formats that need no tarapp to read."""

import re
import shutil
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from tarapp.domain.documents import Document, control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.resources import RESOURCES
from tarapp.loadfile.writing import DAT_ENCODING, dat_line
from tarapp.matter.coding import NOTE
from tarapp.matter.matter import Matter
from tarapp.matter.produce.purges import LOG_ENTRY
from tarapp.matter.produce.sequestering import sequestered
from tarapp.matter.safety.copies import enclosing_sequestered, note_copy
from tarapp.matter.team.conflicts import in_conflict
from tarapp.store.packets import items_of

_IN_FOLDER = 1000
_FIELDS = {
    "CONTROLNUMBER": "id",
    "FAMILYID": "family_id",
    "PARENTID": "parent_id",
    "CUSTODIANS": "custodians",
    "DATE": "date",
    "FROM": "from",
    "TO": "to",
    "CC": "cc",
    "BCC": "bcc",
    "SUBJECT": "subject",
    "FILENAME": "file_name",
    "SOURCEID": "source_id",
    "SOURCEPATH": "source_path",
    "SHA256": "sha256",
    "CALL": "call",
    "PRIVILEGED": "privileged",
    "TAGS": "tags",
    "NOTE": "note",
    "CULLED": "culled",
    "NATIVEPATH": "original",
    "TEXTPATH": "text",
}


@dataclass(frozen=True)
class Exported:
    folder: Path
    documents: int
    events: int


def export_everything(matter: Matter, folder: Path) -> Job[Exported]:
    """Sequestered documents stay behind. The folder takes its name only when it is whole."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TarappError(f"{folder} is not empty. Choose a new folder.")
    folder = folder.resolve()
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    try:
        size, events = matter.catalogue.size, _events(matter)
        documents = yield from _write_documents(matter, unfinished)
        with (unfinished / "ledger.jsonl").open("wb") as ledger:
            ledger.writelines(orjson.dumps(asdict(event), option=orjson.OPT_APPEND_NEWLINE) for event in events)
        shutil.copyfile(RESOURCES / "open-export.txt", unfinished / "README.txt")
        if folder.exists():
            folder.rmdir()
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    note_copy(matter, "Open export", folder, below=size)
    return Exported(folder, documents, len(events))


def _events(matter: Matter) -> list[Event]:
    """What was written about a sequestered document may quote it."""
    hidden = set(matter.catalogue.keys_of(sequestered(matter)))
    return [
        event.without_payload()
        if event.kind in (NOTE, LOG_ENTRY) and hidden.issuperset(event.payload.get("documents", ()))
        else event
        for event in list(matter.ledger.events)
    ]


def _write_documents(matter: Matter, folder: Path) -> Job[int]:
    coding, enclosing = matter.coding, enclosing_sequestered(matter)
    numbers, culled, conflicts = np.flatnonzero(coding.visible), coding.culled, in_conflict(coding)
    with (
        (folder / "documents.jsonl").open("wb") as lines,
        (folder / "documents.dat").open("w", encoding=DAT_ENCODING, errors="replace", newline="") as load_file,
    ):
        load_file.write(dat_line(_FIELDS))
        for start in range(0, len(numbers), 200):
            yield Progress("Exporting", start, len(numbers))
            batch, found = numbers[start : start + 200], defaultdict(list)
            for number, *item in items_of(matter.store, batch):
                found[number].append(dict(zip(("custodian", "source_id", "source_path"), item, strict=True)))
            for document, text in zip(matter.documents(batch), matter.texts(batch), strict=True):
                number = document.number
                record = _record(matter, document) | {
                    "culled": bool(culled[number]),
                    "conflict": bool(conflicts[number]),
                }
                record |= {"found_at": found[number], "text": _save(folder, "text", document, ".txt", text.encode())}
                if document.original and number not in enclosing:
                    record["original"] = _save(
                        folder, "originals", document, _suffix(document), matter.original(document)
                    )
                lines.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
                load_file.write(dat_line(_cell(record[name]) for name in _FIELDS.values()))
    return len(numbers)


def _record(matter: Matter, document: Document) -> dict[str, Any]:
    coding, header, number = matter.coding, document.header, document.number
    return {
        "id": document.id,
        "key": document.key,
        "family_id": control_number(document.family),
        "parent_id": control_number(document.parent) if document.parent else None,
        **{name: getattr(document, name) for name in ("source_id", "source_path", "file_name", "kind", "custodians")},
        "date": header.date and header.date.isoformat(),
        "from": header.sender,
        **{name: getattr(header, name) for name in ("to", "cc", "bcc", "subject", "message_id")},
        "fields": document.fields,
        "problem": document.problem,
        "sha256": document.original,
        "original": None,
        "call": coding.calls.value(number),
        "read": bool(coding.calls.read[number]),
        "privileged": coding.privileged.value(number),
        "tags": coding.tags(number),
        "note": coding.notes.value(number),
    }


def _suffix(document: Document) -> str:
    """A file's name comes from a stranger, so only a plain extension of it reaches the disk."""
    match = re.search(r"\.[a-z0-9]{1,8}\Z", document.file_name.lower())
    suffix = match[0] if match else ".bin"
    return ".eml" if document.kind is Kind.EMAIL and suffix != ".msg" else suffix


def _save(folder: Path, kind: str, document: Document, suffix: str, data: bytes) -> str:
    name = f"{kind}/{document.number // _IN_FOLDER:04}/{document.id}{suffix}"
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)
    return name


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "; ".join(value) if isinstance(value, list | tuple) else str(value or "")
