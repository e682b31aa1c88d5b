"""The responsive documents that samples and draws found, and what counsel made of them."""

from dataclasses import dataclass

from tarapp.domain.arrays import Mask
from tarapp.matter.matter import Matter
from tarapp.matter.validation.frozen import Rosters, pack
from tarapp.matter.validation.proof import proof_of
from tarapp.matter.validation.samples import YES, frozen_set, samples_of

ASSESSED = "finds-assessed"  # {"roster", "finds", "hot", "new_kind"}


@dataclass(frozen=True, eq=False)
class Finds:
    documents: Mask
    unassessed: Mask
    hot: bool
    new_kind: bool


def finds_of(matter: Matter) -> Finds:
    """A count cannot show how much a missed document matters, so someone must look at what was nearly missed."""
    with matter.ledger.lock:
        catalogue = matter.catalogue
        found = catalogue.mask(proof_of(matter).hits) & matter.coding.responsive
        for sample in samples_of(matter):
            if not sample.is_open and not sample.purpose.of_everything:
                hits = catalogue.mask(sample.numbers[sample.answers == YES])
                found |= hits & ~frozen_set(matter, sample, "responsive") & matter.coding.visible
        answer = matter.ledger.latest(ASSESSED)
        assessed = matter.part(Rosters).thaw(answer["roster"], answer["finds"]) if answer else found & False
        return Finds(found, found & ~assessed, answer.get("hot", False), answer.get("new_kind", False))


def assess_finds(matter: Matter, hot: bool, new_kind: bool) -> None:
    with matter.ledger.lock:
        seen = {"roster": matter.part(Rosters).current(), "finds": pack(finds_of(matter).documents)}
        matter.ledger.replace(ASSESSED, {**seen, "hot": hot, "new_kind": new_kind})
