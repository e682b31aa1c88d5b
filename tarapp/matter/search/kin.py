"""The documents that go with one: its thread, its near duplicates, and those most like it."""

from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call, How
from tarapp.domain.documents import Document
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.marking import code_in_bulk
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import collection_of
from tarapp.matter.review.listing import ALPHABETICAL
from tarapp.matter.search.duplicates import NEAR_DUPLICATES, near_duplicates
from tarapp.matter.search.facets import DOMAINS
from tarapp.matter.search.threads import THREADS, threads
from tarapp.matter.search.vocabulary import VOCABULARY
from tarapp.search.difference import Change, changes, shortened_alike
from tarapp.search.duplicates import likeness, runs


@dataclass(frozen=True, slots=True)
class Member:
    document: Document
    depth: int = 0  # in its thread
    inclusive: bool | None = None
    likeness: float | None = None  # the share of five-word runs that it has in common with the document asked about


@dataclass(frozen=True, eq=False)
class Kin:
    numbers: Numbers  # all of them
    members: list[Member]  # as many as were asked for


@dataclass(frozen=True, slots=True)
class Ties:
    """Each is None until it has been worked out."""

    is_email: bool
    thread: int | None  # emails, this one among them
    inclusive: bool | None
    duplicates: int | None  # others


@dataclass(frozen=True, slots=True)
class Compared:
    names: tuple[str, str]
    texts: tuple[str, str]
    changes: list[Change]
    note: str


def prepared(matter: Matter) -> bool:
    return not matter.coding.visible.any() or bool(THREADS.known(matter) and NEAR_DUPLICATES.known(matter))


def prepare(matter: Matter) -> Job[None]:
    # These are quick beside the rest, and the first sort, facets or wildcard would otherwise wait for them.
    for derived in (*ALPHABETICAL.values(), DOMAINS, VOCABULARY):
        yield from derived.get(matter)
    yield from threads(matter)
    yield from near_duplicates(matter)


def ties_of(matter: Matter, number: int) -> Ties:
    found, groups, coding = THREADS.known(matter), NEAR_DUPLICATES.known(matter), matter.coding
    return Ties(
        bool(coding.catalogue.of_kind(Kind.EMAIL)[number]),
        int(found.sizes[number]) if found else None,
        bool(found.inclusive[number]) if found else None,
        int(groups.sizes[number]) - 1 if groups else None,
    )


def thread_of(matter: Matter, number: int, most: int | None = None) -> Job[Kin]:
    found = yield from threads(matter)
    numbers = found.of(number)
    outline = found.outline(numbers[matter.catalogue.dates[numbers].argsort(kind="stable")])
    at = [listed for listed, _ in outline].index(number)
    shown = dict(outline[at // most * most :][:most] if most else outline)
    members = [
        Member(document, shown[document.number], bool(found.inclusive[document.number]))
        for document in matter.documents(list(shown))
    ]
    return Kin(numbers, members)


def duplicates_of(matter: Matter, number: int, most: int | None = None) -> Job[Kin]:
    """The document itself first, then the rest of its group, most alike first."""
    numbers = (yield from near_duplicates(matter)).of(number)
    others, own, members = numbers[numbers != number][:most], runs(matter.text(number)), []
    for done, (document, text) in enumerate(zip(matter.documents(others), matter.texts(others), strict=True)):
        members.append(Member(document, likeness=likeness(own, runs(text))))
        yield Progress("Comparing", done, len(others))
    members.sort(key=lambda member: -(member.likeness or 0))
    return Kin(numbers, [Member(matter.document(number)), *members])


def compare(matter: Matter, number: int, other: int) -> Compared:
    """Headers are compared too: the same words to another person may be privileged in one copy alone."""
    documents, texts = list(matter.documents([number, other])), []
    for document in documents:
        header, date = document.header, document.header.date
        fields = {"From": header.sender, "To": header.to, "Cc": header.cc, "Bcc": header.bcc, "Subject": header.subject}
        fields["Date"] = f"{date.astimezone(matter.time_zone):%Y-%m-%d %H:%M}" if date else ""
        heading = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
        texts.append("\n".join(f"{heading}\n{matter.text(document.number)}".strip().splitlines()))
    left, right, shortened = shortened_alike(*texts)
    names = tuple(f"{document.id}  ·  {document.title}" for document in documents)
    return Compared((names[0], names[1]), (left, right), changes(left, right), shortened)


def more_like(matter: Matter, number: int, count: int) -> Job[Kin]:
    """By the words and phrases that the classifier sees, nearest first."""
    yield Progress("Finding similar documents")
    coding = matter.coding
    hidden = int(np.count_nonzero(coding.catalogue.present & ~coding.visible))
    numbers = collection_of(matter, coding.catalogue).similar(number, count + hidden)
    numbers = numbers[coding.visible[numbers]][:count]
    return Kin(numbers, [Member(document) for document in matter.documents(numbers)])


def undecided(matter: Matter, numbers: Numbers, with_attachments: bool = False) -> Numbers:
    """Those that coding a group would change: a call that someone has made is never overturned by it."""
    coding = matter.coding
    chosen = coding.catalogue.mask(numbers)
    return np.flatnonzero((coding.catalogue.with_families(chosen) if with_attachments else chosen) & coding.unread)


def code_group(matter: Matter, numbers: Numbers, call: Call, with_attachments: bool = False) -> int:
    """One action, which one undo takes back. Its calls never count as read."""
    with matter.ledger.lock:
        changed = undecided(matter, numbers, with_attachments)
        code_in_bulk(matter, changed, call, how=How.GROUP)
    return len(changed)
