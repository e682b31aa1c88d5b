"""Everything that the viewer needs of a document, fetched at once and off the window's thread."""

from dataclasses import dataclass

from tarapp.domain.documents import Document
from tarapp.matter.matter import Matter

_FAMILY_SHOWN = 12


@dataclass(frozen=True)
class Reading:
    document: Document
    text: str
    family: list[int]  # every member, this one too
    nearby: list[Document]  # the members that the family strip has room for


def read(matter: Matter, number: int) -> Reading:
    coding = matter.coding
    members = coding.catalogue.family(number)
    family = members[coding.visible[members] | (members == number)].tolist()
    start = family.index(number) // _FAMILY_SHOWN * _FAMILY_SHOWN
    nearby = list(matter.documents(family[start : start + _FAMILY_SHOWN]))
    return Reading(nearby[family.index(number) - start], matter.text(number), family, nearby)
