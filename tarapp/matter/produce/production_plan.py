"""Which documents a volume is to hold."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call
from tarapp.domain.documents import Document
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Format, Numbering, Treatment
from tarapp.matter.coding import TAG, Coding
from tarapp.matter.marking import tag_names
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import CLAWED_BACK, next_bates, volumes
from tarapp.matter.produce.field_profiles import STANDARD, Profile, profile_named
from tarapp.matter.produce.protection import Protection, checked_legend
from tarapp.matter.search.searching import searching

if TYPE_CHECKING:
    from tarapp.matter.validation.subjects import Subject

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,29}")


@dataclass(frozen=True)
class Choice:
    """Documents must meet every condition that is given. With none, they are those coded responsive."""

    calls: tuple[Call, ...] = ()
    tag: str = ""
    query: str = ""
    cutoff: float | None = None  # adds the uncoded documents that score at least this to the calls
    again: bool = False  # include families that earlier volumes hold
    measured: bool = False  # adds the uncoded documents above the cutoff that was last recorded in Validate


@dataclass(frozen=True)
class Specification:
    prefix: str
    choice: Choice = Choice()
    format: Format = Format.PDF
    digits: int = 7
    start: int | None = None
    volume: str = ""
    legend: str = ""  # for documents that have none of their own
    profile: str = STANDARD.name
    all_natives: bool = False  # add the native wherever that is safe
    native_tag: str = ""  # documents with this tag go natively


@dataclass(frozen=True, eq=False)
class Plan:
    specification: Specification
    protection: Protection
    numbers: Numbers  # in the order of the volume: each parent, then its attachments
    chosen: Mask  # for their own sake, not for a relative's
    left_out: Numbers  # families that are withheld whole: they are logged, and get no slip sheet
    before: int  # documents passed over because they have been produced
    natively: Mask
    volume: str
    numbering: Numbering
    first: int
    profile: Profile
    cut: "Subject | None" = None  # the scores that a cutoff was applied to

    @property
    def going(self) -> Mask:
        """The documents of which any content goes out."""
        return self.protection.coding.catalogue.mask(self.numbers) & ~self.protection.withheld

    def adds_native(self, document: Document) -> bool:
        """Beside its pages, where that is safe."""
        return self.specification.all_natives or document.kind is Kind.WEB_PAGE


def _tagged(matter: Matter, coding: Coding, typed: str) -> Mask:
    for name in tag_names(matter):
        if name.casefold() == typed.strip().casefold():
            return coding.register(TAG, name).marked
    raise TarappError(f"There is no tag {typed!r}.")


def _cut(matter: Matter, choice: Choice) -> "Subject":
    from tarapp.matter.validation.cutoffs import measurements_of
    from tarapp.matter.validation.subjects import TAGGED, Subject, model_subject

    if choice.cutoff is None:
        if not (recorded := measurements_of(matter)):
            raise TarappError("No cutoff has been recorded in Validate.")
        last = recorded[-1]  # its selection was frozen, so later calls do not move it
        return Subject(TAGGED, f"measurement {last.name}", last.chosen.astype(np.float32))
    if choice.measured:
        raise TarappError("Give a cutoff, or use the one that was recorded in Validate, but not both.")
    if not 0 <= choice.cutoff <= 1:
        raise TarappError("A cutoff is a score from 0 to 1.")
    return replace(model_subject(matter), cutoff=choice.cutoff)


def _choosing(matter: Matter, coding: Coding, choice: Choice) -> Job[tuple[Mask, "Subject | None"]]:
    chosen, cut = coding.visible.copy(), None
    if choice.measured or choice.cutoff is not None:
        yield Progress("Scoring the documents")
        cut = _cut(matter, choice)
    if choice.calls or cut or not (choice.tag or choice.query):
        called = np.any([coding.calls.where(call) for call in choice.calls or [Call.RESPONSIVE]], axis=0)
        called |= coding.calls.conflicts  # so that the check stops for them, and none is silently left out
        chosen &= called | (coding.unread & coding.catalogue.fit(cut.chosen)) if cut else called
    if choice.tag:
        chosen &= _tagged(matter, coding, choice.tag)
    if choice.query:
        found = coding.catalogue.fit((yield from searching(matter, choice.query)))
        chosen &= found & (coding.active | coding.responsive)
    return chosen, cut


def _owed(matter: Matter, protection: Protection) -> Mask:
    """Documents that no volume holds as they would now go out."""
    coding, catalogue = protection.coding, protection.coding.catalogue
    listed, sent, cut = (np.zeros(catalogue.size, bool) for _ in range(3))
    for volume in volumes(matter):
        listed[volume.numbers], sent[volume.numbers], cut[volume.numbers] = True, True, False
        sent[volume.where(Treatment.WITHHELD)], cut[volume.where(Treatment.REDACTED)] = False, True
        place = matter.ledger.events.index(volume.event)
        for event in matter.ledger.standing(CLAWED_BACK):
            if matter.ledger.events.index(event) > place:
                sent[np.intersect1d(coding.numbers_of(event), volume.numbers)] = False
    return catalogue.present & (~listed | (~protection.withheld & (~sent | (cut & ~protection.redacted))))


def _volume_name(matter: Matter, typed: str) -> str:
    taken = {volume.name.upper() for volume in volumes(matter)}
    if typed and not (_NAME.fullmatch(typed) and typed[-1] != "."):
        raise TarappError("A volume's name can have up to 30 letters, digits, hyphens, full stops and underscores.")
    if typed.upper() in taken:
        raise TarappError(f"There is a volume {typed} already.")
    return typed or next(name for at in range(1, len(taken) + 2) if (name := f"VOL{at:03}") not in taken)


def _numbering(matter: Matter, specification: Specification) -> tuple[Numbering, int]:
    prefix, start = specification.prefix.strip(), specification.start
    if not _NAME.fullmatch(prefix):
        raise TarappError("A Bates prefix needs 1 to 30 letters, digits, hyphens, full stops and underscores.")
    if not 3 <= specification.digits <= 12:
        raise TarappError("A Bates number can have 3 to 12 digits.")
    numbering = Numbering(prefix, specification.digits)
    for earlier in (volume.numbering for volume in volumes(matter)):
        if earlier.prefix.upper() == prefix.upper():
            numbering = earlier  # a series keeps its spelling and its width
    first = next_bates(matter, prefix)
    if start is not None and start < first:
        raise TarappError(f"Bates numbers are never used twice. The next free one is {numbering(first)}.")
    return numbering, start or first


def planning(matter: Matter, specification: Specification) -> Job[Plan]:
    matter.require_whole("Producing")
    numbering, first = _numbering(matter, specification)
    volume, profile = _volume_name(matter, specification.volume.strip()), profile_named(matter, specification.profile)
    checked_legend(specification.legend)
    protection = Protection(matter)
    coding, catalogue = protection.coding, protection.coding.catalogue
    chosen, cut = yield from _choosing(matter, coding, specification.choice)
    whole = catalogue.with_families(chosen)
    left_out = whole & ~catalogue.with_families(whole & ~protection.withheld)
    due = whole & ~left_out
    if not specification.choice.again:
        due &= catalogue.with_families(due & _owed(matter, protection))
    numbers = np.flatnonzero(due)
    tag = specification.native_tag
    return Plan(
        specification,
        protection,
        numbers=numbers[catalogue.families[numbers].argsort(kind="stable")],
        chosen=chosen,
        left_out=np.flatnonzero(left_out),
        before=int(np.count_nonzero(whole & ~left_out & ~due)),
        natively=_tagged(matter, coding, tag) if tag else np.zeros(catalogue.size, bool),
        volume=volume,
        numbering=numbering,
        first=first,
        profile=profile,
        cut=cut,
    )
