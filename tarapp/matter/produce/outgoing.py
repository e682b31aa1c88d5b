"""Each document as it may go out. Everything in a volume comes through here, so here is where content is held back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from tarapp.domain.arrays import Numbers
from tarapp.domain.documents import Document
from tarapp.domain.productions import Treatment
from tarapp.domain.redactions import REDACTED, Redactions
from tarapp.matter.families import ATTACHMENT, ancestors, attachment_field
from tarapp.matter.matter import Matter
from tarapp.matter.produce.printing import fields_of, goes_natively, text_source
from tarapp.matter.produce.protection import Protection
from tarapp.output.burning import Remains, with_fields_boxed
from tarapp.pages.sources import TextSource
from tarapp.store.kept_pages import load_kept_pages
from tarapp.store.purging import opened_archives

WITHHELD = "[Withheld]"


@dataclass(frozen=True)
class Outgoing:
    document: Document
    treatment: Treatment
    custodians: Sequence[str]
    fields: dict[str, str] = field(default_factory=dict)
    text: str = ""
    layout: TextSource | None = None
    redactions: Redactions = field(default_factory=Redactions)  # with boxes over hidden fields and names
    embeds: bool = False  # it holds a document that is withheld or redacted
    native_is_safe: bool = False


def outgoing(matter: Matter, protection: Protection, numbers: Numbers) -> Iterator[list[Outgoing]]:
    """Family by family. `numbers` must hold whole families, each together."""
    archives, zone = opened_archives(matter.store), matter.time_zone
    loaded = zip(matter.documents(numbers), matter.texts(numbers), strict=True)
    for _, group in groupby(loaded, lambda pair: pair[0].family):
        members = list(group)
        guarded = [it.number for it, _ in members if protection.withheld[it.number] or protection.redacted[it.number]]
        embedding = ancestors(guarded, {it.number: it.parent for it, _ in members})
        made: list[Outgoing] = []
        attached: dict[int | None, list[Outgoing]] = {}
        for document, text in reversed(members):  # a parent prints what is left of its attachments' names
            number, children = document.number, attached.get(document.number, [])[::-1]
            if protection.withheld[number]:
                item = Outgoing(document, Treatment.WITHHELD, document.custodians)
            elif protection.redacted[number]:
                item = _redacted(matter, document, protection.redactions[number], children)
            else:
                fields = fields_of(document, zone)
                names = [(child.document.key, child.fields.get("file_name", WITHHELD)) for child in children]
                layout = text_source(matter, document, text, names, fields)
                safe = bool(document.original) and number not in embedding and number not in archives
                treatment = Treatment.NATIVE if safe and goes_natively(document, bool(text)) else Treatment.PAGES
                item = Outgoing(document, treatment, document.custodians, fields, layout.whole_text, layout)
                item = replace(item, native_is_safe=safe)
            made.append(replace(item, embeds=True) if number in embedding else item)
            attached.setdefault(document.parent, []).append(made[-1])
        yield made[::-1]


def remains_of(matter: Matter, number: int, redactions: Redactions) -> Remains:
    pages = load_kept_pages(matter.store, number, redactions.pages, images=False)
    return Remains(with_fields_boxed(redactions, pages), pages)


def _redacted(matter: Matter, document: Document, redactions: Redactions, children: Sequence[Outgoing]) -> Outgoing:
    pages = load_kept_pages(matter.store, document.number, redactions.pages, images=False)
    named = {
        attachment_field(it.document.key) for it in children if it.fields.get("file_name") == it.document.file_name
    }
    hidden = {name: "Name withheld" for page in pages for name in page.places if name.startswith(ATTACHMENT)}
    boxed = with_fields_boxed(redactions, pages, {name: why for name, why in hidden.items() if name not in named})
    remains = Remains(boxed, pages)
    fields = {name: remains.field(name, value) for name, value in fields_of(document, matter.time_zone).items()}
    custodians = [REDACTED if remains.has_lost(name) else name for name in document.custodians]
    return Outgoing(document, Treatment.REDACTED, custodians, fields, remains.text, None, boxed)
