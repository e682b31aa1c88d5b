"""The log of what is withheld or redacted."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.counting import plural
from tarapp.domain.documents import Document
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Produced, Treatment
from tarapp.domain.redactions import REASONS, REDACTED
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import CLAWED_BACK, volumes
from tarapp.matter.produce.outgoing import remains_of
from tarapp.matter.produce.printing import MESSAGES, fields_of
from tarapp.matter.produce.privilege_list import counsel_test, screen_entries
from tarapp.matter.produce.protection import REDACTION, Protection, redactions_of
from tarapp.matter.produce.removal import LOG_ENTRY
from tarapp.output.report import Paragraph, Report, Table, writing
from tarapp.output.tables import write_csv, write_xlsx
from tarapp.search.quotes import messages
from tarapp.store.purging import parents

LOGGED = "privilege-log"  # {"documents": those that were first given log numbers in this export, in order}
BASES = ("Attorney-client privilege", "Work product", "Attorney-client privilege; work product", "Common interest")
COLUMNS = (
    *("Log number", "Bates or control number", "Date", "Type", "Author", "To", "CC", "BCC"),
    *("Description", "Basis", "Treatment"),
)
FILE_KINDS = "Excel workbook (*.xlsx);;CSV (*.csv);;PDF (*.pdf)"
_AS_BASIS = {REASONS[0]: BASES[0]}
_NOUNS = {
    Kind.WORD: "Document",
    Kind.PDF: "PDF document",
    Kind.CALENDAR: "Calendar entry",
    Kind.OTHER: "File",
    **{kind: kind.label for kind in (Kind.SPREADSHEET, Kind.PRESENTATION, Kind.IMAGE, Kind.WEB_PAGE, Kind.CONTACT)},
}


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


def _numbered(matter: Matter) -> list[str]:
    return list(dict.fromkeys(key for event in matter.ledger.standing(LOGGED) for key in event.payload["documents"]))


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
    keys = coding.catalogue.keys_of(numbers)
    places = {key: at for at, key in enumerate(dict.fromkeys([*_numbered(matter), *keys]), 1)}
    logged = {number: f"PRIV{places[key]:05}" for number, key in zip(numbers.tolist(), keys, strict=True)}
    lines, describer = [], _Describer(matter, protection, logged)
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
    if coding.register(CLAWED_BACK).value(number) and protection.withheld[number]:
        return ""
    if protection.withheld[number]:
        return "" if treatment is Treatment.WITHHELD else f"It is withheld, but went out as {last.range}. Claw it back."
    if treatment is Treatment.WITHHELD:
        return f"It was withheld at {last.range}, and is now to be produced. The next volume will hold it."
    if not protection.redacted[number]:
        owed = f"It went out redacted as {last.range}, and has no redactions now. The next volume will hold it."
        return owed if treatment is Treatment.REDACTED else ""
    if treatment is not Treatment.REDACTED:
        return (
            ""
            if coding.register(CLAWED_BACK).value(number)
            else f"It is redacted, but went out whole as {last.range}. Claw it back."
        )
    sent = next(volume for volume in volumes(matter) if volume.name == last.volume).facts["redactions"]
    later = any(mark.hash[:12] not in sent for mark in coding.register(REDACTION).standing([number]))
    return f"Its redactions have changed since it went out as {last.range}." if later else ""


class _Describer:
    """Never from the subject, the file name or the words: any of them can be privileged itself."""

    def __init__(self, matter: Matter, protection: Protection, logged: Mapping[int, str]):
        self._matter, self._protection, self._logged = matter, protection, logged
        self._is_counsel = counsel_test(screen_entries(matter))
        self._attachments = Counter(parents(matter.store).values())
        self._emails = protection.coding.catalogue.of_kind(Kind.EMAIL)

    def cells(self, document: Document, text: str) -> tuple[str, ...]:
        """From the date onwards."""
        protection, coding, number = self._protection, self._protection.coding, document.number
        if protection.sequestered[number]:
            return "", "", "", "", "", "", "Sequestered document", "Sequestered", "Withheld"
        fields = self._fields(document)
        people = [[*filter(None, map(str.strip, fields[name].split(";")))] for name in ("sender", "to", "cc", "bcc")]
        basis, treatment = BASES[0] if any(map(self._is_counsel, chain(*people))) else "", "Withheld"
        if redactions := protection.redactions.get(number):
            basis, treatment = "; ".join(_AS_BASIS.get(reason, reason) for reason in redactions.reasons), "Redacted"
        elif coding.register(CLAWED_BACK).value(number):
            treatment = "Clawed back"
        return (
            REDACTED if REDACTED in fields["date"] else fields["date"][:10],
            document.kind.label,
            *("; ".join(person + "*" * self._is_counsel(person) for person in group) for group in people),
            coding.register(LOG_ENTRY, "description").value(number) or self._description(document, text, people),
            coding.register(LOG_ENTRY, "basis").value(number) or basis,
            treatment,
        )

    def _fields(self, document: Document) -> dict[str, str]:
        fields = fields_of(document, self._matter.time_zone)
        if redactions := redactions_of(self._protection.coding, document.number):
            remains = remains_of(self._matter, document.number, redactions)
            printed = document.kind is Kind.EMAIL  # the log names a file's author, although no page does
            fields |= {
                name: remains.field(name, value)
                for name, value in fields.items()
                if printed or name in redactions.fields or remains.has_lost(value)
            }
        return fields

    def _description(self, document: Document, text: str, people: list[list[str]]) -> str:
        author, to, copied = self._named(people[0]), self._named(people[1]), [*people[2], *people[3]]
        said, count = _NOUNS.get(document.kind, f"{document.kind.label} file"), self._attachments[document.number]
        if document.kind is Kind.EMAIL:
            said = f"Chain of {length} emails, the latest" if (length := len(messages(text))) > 1 else "Email"
        said += f" {'from' if document.kind in MESSAGES else 'by'} {author}" * bool(author) + f" to {to}" * bool(to)
        if counsel := self._named([*filter(self._is_counsel, copied)]):
            said += f", copied to {counsel}"
        said += f", with {plural(count, 'attachment')}" * bool(count)
        if parent := document.parent:
            holder = self._logged.get(parent) or ("an email" if self._emails[parent] else "another document")
            said += "," * bool(author or to or count) + f" attached to {holder}"
        return said

    def _named(self, people: list[str]) -> str:
        """Counsel first, since the claim rests on them."""
        ordered = sorted(people, key=self._is_counsel, reverse=True)
        names = [(it.partition("<")[0].strip(" \"'") or it) + " (counsel)" * self._is_counsel(it) for it in ordered[:2]]
        return " and ".join(names) if len(people) <= 2 else f"{', '.join(names)} and {plural(len(people) - 2, 'other')}"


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
        date = f"{datetime.now(matter.time_zone):%Y-%m-%d}"
        table = Table((*COLUMNS[:2], "Date and type", "Author", "Recipients", *COLUMNS[-3:]), [*map(_narrowed, rows)])
        yield from writing(Report("Privilege log", date, [Paragraph(totals), table], landscape=True), path)
    elif suffix == ".xlsx":
        write_xlsx(path, COLUMNS, rows, "Privilege log")
    else:
        write_csv(path, COLUMNS, rows)
    known = set(_numbered(matter))
    if new := [key for key in matter.catalogue.keys_of([line.number for line in log.lines]) if key not in known]:
        matter.ledger.append(LOGGED, {"documents": new})
    return log
