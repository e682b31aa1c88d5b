"""Describes a document for the log. Never from the subject, the file name or the words: any can be privileged."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain

from tarapp.domain.counting import plural
from tarapp.domain.documents import Document
from tarapp.domain.items import Kind
from tarapp.domain.redactions import REASONS, REDACTED
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import CLAWED_BACK
from tarapp.matter.produce.outgoing import remains_of
from tarapp.matter.produce.printing import MESSAGES, fields_of
from tarapp.matter.produce.privilege_list import counsel_test, screen_entries
from tarapp.matter.produce.protection import Protection, redactions_of
from tarapp.matter.produce.purges import LOG_ENTRY
from tarapp.search.quotes import messages
from tarapp.store.purging import parents

BASES = ("Attorney-client privilege", "Work product", "Attorney-client privilege; work product", "Common interest")
_AS_BASIS = {REASONS[0]: BASES[0]}
_NOUNS = {
    Kind.WORD: "Document",
    Kind.PDF: "PDF document",
    Kind.CALENDAR: "Calendar entry",
    Kind.OTHER: "File",
    **{kind: kind.label for kind in (Kind.SPREADSHEET, Kind.PRESENTATION, Kind.IMAGE, Kind.WEB_PAGE, Kind.CONTACT)},
}


class Describer:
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
            printed = document.kind in MESSAGES  # the log names a file's author, although no page does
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
