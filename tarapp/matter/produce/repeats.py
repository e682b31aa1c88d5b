"""Finds documents that repeat what is withheld or redacted, for the checks before and after a volume."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import PurePath

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.documents import Document, control_number
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.redactions import HIDDEN, Redaction, Redactions
from tarapp.matter.matter import Matter
from tarapp.matter.produce.findings import Concern, Finding, cause_of
from tarapp.matter.produce.outgoing import remains_of
from tarapp.matter.produce.printing import was_sent
from tarapp.matter.produce.protection import Protection
from tarapp.output.burning import covers
from tarapp.output.leaks import LeakFinder
from tarapp.output.runs import stretches
from tarapp.output.secrets import Origin, Secret
from tarapp.search.quotes import messages, topic
from tarapp.store.kept_pages import kept_digests
from tarapp.text.words import words

# What mail programs and servers put before a subject, besides RE and FW.
_PREFIX = re.compile(
    r"\s*(?:\[ext(?:ernal)?\]:?|(?:ext(?:ernal)?|automatic reply|out of office(?: autoreply)?|undeliverable"
    r"|(?:not )?read|delivered|recall|accepted|declined|tentative|cancell?ed"
    r"|(?:updated )?invitation|updated|emailing)\s*:)",
    re.IGNORECASE,
)


def _topic(subject: str) -> str:
    prefix = _PREFIX.match(subject := topic(subject))
    while prefix:
        prefix = _PREFIX.match(subject := topic(subject[prefix.end() :]))
    return subject


def origin_of(document: Document, subject: str) -> Origin:
    """`subject` is what goes out of it."""
    date, about = document.header.date, _topic(subject)
    sent = int(date.timestamp()) if date and was_sent(document) else None
    original = document.original if document.size else None
    return Origin(document.number, document.family, sent, " ".join(words(about)), about != subject.strip(), original)


def gathering_secrets(matter: Matter, protection: Protection) -> Job[LeakFinder]:
    """Of the whole matter: a privileged email need not be responsive to be quoted in one that is."""
    numbers, secrets = np.flatnonzero(protection.withheld | protection.redacted), []
    for done, (document, text) in enumerate(zip(matter.documents(numbers), matter.texts(numbers), strict=True)):
        if not done % 20:
            yield Progress("Reading what is held back", done, len(numbers))
        redactions, passages = protection.redactions.get(document.number), None
        # Without its pages nobody can say what the boxes cover, so all of it is guarded.
        if redactions and redactions.pages in kept_digests(matter.store, document.number):
            passages = list(_redacted_passages(matter, document, text, redactions))
        origin = origin_of(document, document.header.subject)
        said = [text] if origin.sent is None else [message.text for message in messages(text)]
        secrets.append(Secret(origin, said, document.file_name, passages))
    return LeakFinder(secrets)


def _redacted_passages(matter: Matter, document: Document, text: str, redactions: Redactions) -> Iterator[str]:
    remains, about = remains_of(matter, document.number, redactions), _topic(document.header.subject)
    yield from remains.telltales()
    left = remains.field("subject", document.header.subject)
    if "subject" in redactions.fields or (was_sent(document) and set(words(about)).isdisjoint(words(left))):
        yield about
    if "file_name" in redactions.fields:
        stem = PurePath(document.file_name).stem
        yield stem if len(words(stem)) >= 3 else document.file_name
    if HIDDEN in redactions.fields:
        yield from stretches(text, remains.unredacted, shared=False)


def leak_findings(protection: Protection, finder: LeakFinder) -> Iterator[Finding]:
    for number, source, likeness, buried in finder.leaks():
        detail = f"It {likeness} {control_number(source)}."
        if number == source:
            detail = "Words that are redacted in one place still show in another."
        elif buried:
            detail += " Look in its native, or redact its content that no page shows."
        yield Finding(Concern.QUOTED, number, detail, source, cause_of(protection, source, number))


def words_in_common(matter: Matter, finding: Finding) -> list[str]:
    """What the document shares with the withheld or redacted one, so that a signature can be told from advice."""
    pair = [finding.number, finding.source]
    if finding.source in (0, finding.number) or not matter.coding.visible[pair].all():
        return []
    return stretches(matter.text(finding.number), matter.text(finding.source), shared=True)


def unlike_copies(matter: Matter, protection: Protection, going: Mask) -> Iterator[Finding]:
    """A box may cover handwriting or a picture, which no search for its words would find in another copy."""
    copies: defaultdict[str, defaultdict[tuple[Redaction, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for document in matter.documents(list(protection.redactions)):
        if document.original:
            copies[document.original][protection.redactions[document.number].boxes].append(document.number)
    for ways in copies.values():
        for (boxes, numbers), (others, (source, *_)) in permutations(ways.items(), 2):
            if not all(covers(boxes, box) for box in others):
                detail = f"It is a duplicate of {control_number(source)}, which has a redaction that it lacks."
                for number in filter(going.__getitem__, numbers):
                    yield Finding(Concern.QUOTED, number, detail, source, cause_of(protection, source, number))
