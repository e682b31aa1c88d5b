"""The log of what is withheld or redacted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Produced, Treatment
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import CLAWED_BACK, volumes
from tarapp.matter.produce.log_cells import Describer
from tarapp.matter.produce.protection import REDACTION, Protection
from tarapp.matter.produce.purges import LOG_ENTRY
from tarapp.output.report import Paragraph, Report, Table, writing
from tarapp.output.tables import write_csv, write_xlsx

LOGGED = "privilege-log"  # {"series", and the "documents" that were first given its numbers in this export, in order}
_CLAIMED, _UNCLAIMED = "PRIV", "RED"  # the second is for redactions that claim no privilege
COLUMNS = (
    *("Log number", "Bates or control number", "Date", "Type", "Author", "To", "CC", "BCC"),
    *("Description", "Basis", "Treatment"),
)
FILE_KINDS = "Excel workbook (*.xlsx);;CSV (*.csv);;PDF (*.pdf)"
# Any other reason may name a privilege, which the log must never disclaim.
_NO_CLAIM = re.compile(
    r"personal(?: information| data)?|pii|phi|privacy|confidential|trade secret|(?:not |non-?)responsive", re.IGNORECASE
)


@dataclass(frozen=True)
class Line:
    number: int
    cells: tuple[str, ...]  # by COLUMNS

    @property
    def description(self) -> str:
        return self.cells[-3]

    @property
    def basis(self) -> str:
        return self.cells[-2]


@dataclass(frozen=True)
class Log:
    lines: Sequence[Line]
    withheld: int
    redacted: int
    discrepancies: Sequence[tuple[int, str]]  # where the log and the volumes disagree, or an entry is incomplete


def edit_entries(
    matter: Matter, numbers: Iterable[int], description: str | None = None, basis: str | None = None
) -> None:
    """None leaves a cell as it is, and a blank gives back what the metadata suggests."""
    edits = {name: text for name, text in (("description", description), ("basis", basis)) if text is not None}
    with matter.ledger.lock:
        # A mark for each document, so that a purge can erase one alone.
        matter.ledger.append_all(
            matter.coding.entry(LOG_ENTRY, [number], " ".join(text.split()) or None, name=name)
            for number in numbers
            for name, text in edits.items()
        )


def _numbered(matter: Matter, series: str) -> list[str]:
    payloads = (event.payload for event in matter.ledger.standing(LOGGED))
    return [key for payload in payloads if payload["series"] == series for key in payload["documents"]]


def _log_numbers(matter: Matter, protection: Protection, numbers: list[int]) -> dict[int, str]:
    def series_of(number: int) -> str:
        if protection.held[number] or protection.withheld[number]:
            return _CLAIMED
        return _UNCLAIMED if all(map(_NO_CLAIM.fullmatch, protection.redactions[number].reasons)) else _CLAIMED

    logged: dict[int, str] = {}
    for series in (_CLAIMED, _UNCLAIMED):
        members = [number for number in numbers if series_of(number) == series]
        keys = matter.catalogue.keys_of(members)
        places = {key: at for at, key in enumerate(dict.fromkeys([*_numbered(matter, series), *keys]), 1)}
        logged |= {number: f"{series}{places[key]:05}" for number, key in zip(members, keys, strict=True)}
    return logged


def _scope(matter: Matter, protection: Protection) -> Mask:
    """Families that are responsive, or that a production chose."""
    coding, catalogue = protection.coding, protection.coding.catalogue
    scope = catalogue.with_families(coding.responsive)
    for volume in volumes(matter):
        scope[volume.numbers] = scope[catalogue.numbers_of(volume.facts["left_out"])] = True
    return scope & catalogue.present


def privilege_log(matter: Matter) -> Job[Log]:
    protection = Protection(matter)
    coding, scope = protection.coding, _scope(matter, protection)
    history: dict[int, list[Produced]] = {}
    for volume in volumes(matter):
        telling = protection.withheld | protection.redacted
        telling[volume.where(Treatment.WITHHELD, Treatment.REDACTED)] = True
        telling[list(history)] = True
        for entry in map(volume.entry, np.flatnonzero(telling[volume.numbers]).tolist()):
            history.setdefault(entry.number, []).append(entry)
    slipped = coding.catalogue.mask(history)
    numbers = np.flatnonzero(
        scope & ((protection.held & coding.visible) | protection.redacted | (protection.sequestered & slipped))
    )
    logged = _log_numbers(matter, protection, numbers.tolist())
    lines, describer = [], Describer(matter, protection, logged)
    for done, (document, text) in enumerate(zip(matter.documents(numbers), matter.texts(numbers), strict=True)):
        if not done % 100:
            yield Progress("Filling in the log", done, len(numbers))
        ranges = "; ".join(entry.range for entry in history.get(document.number, ()))
        cells = logged[document.number], ranges or document.id, *describer.cells(document, text)
        lines.append(Line(document.number, cells))
    lines.sort(key=lambda line: line.cells[0])
    faults = [(it, fault) for it, sent in history.items() if (fault := _fault(matter, protection, it, sent[-1]))]
    faults += [(line.number, "Give the basis for withholding it.") for line in lines if not line.basis]
    withheld = int(np.count_nonzero(protection.withheld[numbers]))
    return Log(lines, withheld, len(lines) - withheld, sorted(faults))


def _fault(matter: Matter, protection: Protection, number: int, last: Produced) -> str:
    coding, treatment = protection.coding, last.treatment
    if not coding.catalogue.present[number]:
        return f"It was purged after {last.volume}, so the log cannot describe {last.range}."
    clawed = coding.register(CLAWED_BACK).value(number)
    if protection.withheld[number]:
        settled = clawed or treatment is Treatment.WITHHELD
        return "" if settled else f"It is withheld, but went out as {last.range}. Claw it back."
    if treatment is Treatment.WITHHELD:
        return f"It was withheld at {last.range}, and is now to be produced. The next volume will hold it."
    if not protection.redacted[number]:
        owed = f"It went out redacted as {last.range}, and has no redactions now. The next volume will hold it."
        return owed if treatment is Treatment.REDACTED else ""
    if treatment is not Treatment.REDACTED:
        return "" if clawed else f"It is redacted, but went out whole as {last.range}. Claw it back."
    sent = next(volume for volume in volumes(matter) if volume.name == last.volume).facts["redactions"]
    later = any(mark.hash[:12] not in sent for mark in coding.register(REDACTION).standing([number]))
    return f"Its redactions have changed since it went out as {last.range}." if later else ""


def _narrowed(cells: Sequence[str]) -> tuple[str, ...]:
    """Eleven columns do not fit on a page."""
    recipients = (f"{name}: {people}" for name, people in zip(COLUMNS[5:8], cells[5:8], strict=True) if people)
    return *cells[:2], f"{cells[2]}\n{cells[3]}".strip(), cells[4], "\n".join(recipients), *cells[8:]


def export_log(matter: Matter, path: Path) -> Job[Log]:
    """An entry keeps the log number that it had when it was first exported."""
    suffix = path.suffix.lower()
    if suffix not in (".xlsx", ".csv", ".pdf"):
        raise TarappError(f"The name {path.name!r} must end in .xlsx, .csv or .pdf.")
    log = yield from privilege_log(matter)
    rows = [line.cells for line in log.lines]
    if suffix == ".pdf":
        totals = f"{log.withheld:,} withheld, {log.redacted:,} redacted. * marks an attorney or a law firm."
        if any(row[0].startswith(_UNCLAIMED) for row in rows):
            totals += f" No privilege is claimed for entries numbered {_UNCLAIMED}."
        date = f"{datetime.now(matter.time_zone):%Y-%m-%d}"
        table = Table((*COLUMNS[:2], "Date and type", "Author", "Recipients", *COLUMNS[-3:]), [*map(_narrowed, rows)])
        yield from writing(Report("Privilege log", date, [Paragraph(totals), table], landscape=True), path)
    elif suffix == ".xlsx":
        write_xlsx(path, COLUMNS, rows, "Privilege log")
    else:
        write_csv(path, COLUMNS, rows)
    for series in (_CLAIMED, _UNCLAIMED):
        keys = matter.catalogue.keys_of([line.number for line in log.lines if line.cells[0].startswith(series)])
        known = set(_numbered(matter, series))
        if new := [key for key in keys if key not in known]:
            matter.ledger.append(LOGGED, {"series": series, "documents": new})
    return log
