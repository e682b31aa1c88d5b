"""Sets documents aside from the review. A cull is counted, recorded with its reason, and can be reversed."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.catalogue import KINDS, NO_DATE
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Kind
from tarapp.matter.coding import CULLED
from tarapp.matter.matter import Matter
from tarapp.store.facts import custodians


@dataclass(frozen=True, eq=False)
class Cull:
    id: str
    reason: str
    reviewer: str
    time: datetime
    documents: Mask

    @property
    def count(self) -> int:
        return int(self.documents.sum())


def cullable(matter: Matter, chosen: Mask) -> Mask:
    """A family is culled whole or not at all, and never if one of it has been called responsive."""
    coding = matter.coding
    staying = (coding.visible & ~coding.catalogue.fit(chosen)) | coding.responsive
    return coding.visible & ~coding.catalogue.with_families(staying)


def cull(matter: Matter, chosen: Mask, reason: str) -> Cull:
    matter.require_whole("Culling")
    if not (documents := cullable(matter, chosen)).any():
        raise TarappError("That would cull nothing. Families stay whole, and those with a responsive document stay in.")
    name = secrets.token_hex(4)
    matter.mark(CULLED, np.flatnonzero(documents), True, name=name, reason=reason)
    return next(made for made in culls(matter) if made.id == name)


def culls(matter: Matter) -> list[Cull]:
    coding = matter.coding
    return [
        Cull(
            *(mark.payload.get("name", ""), mark.payload.get("reason", ""), mark.reviewer),
            *(datetime.fromisoformat(mark.time), coding.catalogue.mask(coding.numbers_of(mark))),
        )
        for mark in matter.ledger.standing(CULLED)
    ]


def reverse_cull(matter: Matter, cull_id: str) -> None:
    matter.require_whole("Culling")
    if not (marks := [mark for mark in matter.ledger.standing(CULLED) if mark.payload.get("name") == cull_id]):
        raise TarappError(f"No cull of this matter has the id {cull_id!r}.")
    matter.ledger.undo(marks)


def outside_dates(matter: Matter, first: date | None, last: date | None) -> tuple[Mask, str]:
    """Families whose first document is dated outside these days, and the reason in words. Undated ones stay."""
    if first and last and first > last:
        raise TarappError(f"The first day to keep, {first}, is after the last, {last}.")
    catalogue, zone = matter.catalogue, matter.time_zone
    dates = catalogue.dates[catalogue.families]
    start = datetime.combine(first, time.min, zone).timestamp() if first else -np.inf
    end = datetime.combine(last, time.max, zone).timestamp() if last else np.inf
    limits = " or ".join(f"{word} {day}" for word, day in (("before", first), ("after", last)) if day)
    return (dates != NO_DATE) & ((dates < start) | (dates > end)), f"Dated {limits} ({zone.key})"


def of_kinds(matter: Matter, kinds: Collection[Kind]) -> tuple[Mask, str]:
    """Families whose first document is of these types. An attachment stays with its email."""
    catalogue = matter.catalogue
    chosen = np.isin(catalogue.kinds[catalogue.families], [KINDS.index(kind) for kind in kinds])
    return chosen, f"Type: {', '.join(kind.label for kind in kinds)}"


def held_only_by(matter: Matter, names: Collection[str]) -> tuple[Mask, str]:
    """A document that another custodian also held stays."""
    catalogue, held = matter.catalogue, custodians(matter.store)
    wanted = {name.casefold() for name in names}
    if unknown := wanted - {name.casefold() for name in held}:
        raise TarappError(f"This matter has no custodian {min(unknown)!r}.")
    theirs, others = np.zeros((2, catalogue.size), bool)
    for name, numbers in held.items():
        (theirs if name.casefold() in wanted else others)[numbers[numbers < catalogue.size]] = True
    return theirs & ~others, f"Held only by {', '.join(names)}"
