"""The population that each kind of sample is drawn from, and how it is divided."""

from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask, Numbers, Scores
from tarapp.matter.validation.population import Population, count
from tarapp.matter.validation.samples import Purpose
from tarapp.matter.validation.subjects import Subject
from tarapp.search.groups import Groups
from tarapp.stats.intervals import size_for_margin

USUAL_SIZES = {purpose: 200 if purpose.is_audit else size_for_margin(0.05) for purpose in Purpose} | {
    Purpose.CONTROL: size_for_margin(0.02, 2_000_000),  # the customary 2,399
    Purpose.BLIND: 3000,
}
EXPLANATIONS = {
    Purpose.RICHNESS: "How much of the collection is responsive? Kept out of training, it is also a control set.",
    Purpose.CONTROL: "Random documents that the model never trains on, to measure a cutoff, a search or a tag.",
    Purpose.ELUSION: "How much was missed among the documents that nobody read? It gives recall, from one look.",
    Purpose.PRECISION: "How much of what is to be produced is really responsive?",
    Purpose.BLIND: "Coded, unread and culled documents, shuffled and coded afresh. It gives recall and reviewer error.",
    Purpose.LIKELY: "Coded not responsive, yet ranked likely responsive by models that did not train on them.",
    Purpose.UNLIKELY: "Everything that the model ranks unlikely to be responsive, read or not.",
    Purpose.DECILES: "The same number from each tenth of the ranking, to show how responsiveness falls with the score.",
    Purpose.DUPLICATES: "Copies of one document that were coded differently.",
}
METHODS = {
    Purpose.RICHNESS: "A random sample of all documents covered, to estimate the share that is responsive.",
    Purpose.CONTROL: "A random sample of all documents covered, which the model is not trained on.",
    Purpose.ELUSION: "A random sample of the documents left unread or unselected, to estimate what was missed.",
    Purpose.PRECISION: "A random sample of the documents chosen for production, coded afresh.",
    Purpose.BLIND: "A random sample of each group, shuffled together and coded afresh with the groups hidden.",
    Purpose.LIKELY: "A random sample of documents coded not responsive that rank as likely responsive, coded afresh.",
    Purpose.UNLIKELY: "A random sample of all documents, read or not, that rank as unlikely to be responsive.",
    Purpose.DECILES: "A random sample from each tenth of the ranking, shuffled together and coded afresh.",
    Purpose.DUPLICATES: "A random sample of duplicates and near duplicates that were coded differently, coded afresh.",
}
NOTHING_TO_DRAW = dict.fromkeys(Purpose, "This matter has no documents to review.") | {
    Purpose.ELUSION: "Every document has been read.",
    Purpose.PRECISION: "No document is selected, or coded responsive.",
    Purpose.LIKELY: "No document that was coded not responsive ranks as likely responsive.",
    Purpose.UNLIKELY: "No document ranks as unlikely to be responsive.",
    Purpose.DUPLICATES: "No duplicates are coded differently.",
}
CODED_YES, CODED_NO = "Coded responsive", "Coded not responsive"


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    members: Mask
    weight: float = 1  # its claim on the sample
    produced: bool = False


def layers(
    population: Population, purpose: Purpose, subject: Subject | None, copies: Groups | None = None
) -> list[Layer]:
    coding, covered = population.coding, population.covered
    yes, no = coding.responsive, coding.not_responsive
    if purpose.of_everything:
        return [Layer("All documents", covered)]
    if copies:
        return [Layer("Duplicates coded differently", _at_odds(coding.catalogue.fit(copies.leaders), yes, no))]
    if subject:
        return _by_subject(population, purpose, subject)
    if purpose is Purpose.PRECISION:
        return [Layer(CODED_YES, yes, produced=True)]
    if purpose is Purpose.ELUSION:
        unread_yes = Layer("Coded responsive without being read", population.pile & yes, produced=True)
        return [Layer("Unread", population.pile & ~yes, 4), unread_yes]
    culled = (coding.culled | population.outside) & ~yes
    return [
        Layer(CODED_YES, yes, produced=True),
        Layer(CODED_NO, no & ~culled),
        Layer("Unread", covered & ~yes & ~no & ~culled, 4),
        Layer("Culled", culled),
    ]


def _by_subject(population: Population, purpose: Purpose, subject: Subject) -> list[Layer]:
    covered, catalogue = population.covered, population.coding.catalogue
    chosen, scores = catalogue.fit(subject.chosen) & covered, catalogue.fit(subject.scores, np.nan)
    if purpose is Purpose.LIKELY:
        return [Layer("Coded not responsive, ranked likely", chosen & population.coding.not_responsive)]
    if purpose is Purpose.UNLIKELY:
        return [Layer("Ranked unlikely", covered & ~chosen & ~np.isnan(scores))]
    if purpose is Purpose.DECILES:
        return [*_deciles(population, scores), Layer("No score", covered & np.isnan(scores))]
    inside = Layer("Selected", chosen, produced=True)
    return [inside] if purpose is Purpose.PRECISION else [inside, Layer("Not selected", covered & ~chosen, 4)]


def _deciles(population: Population, scores: Scores) -> list[Layer]:
    catalogue = population.coding.catalogue
    numbers = np.flatnonzero(population.covered & ~np.isnan(scores))
    tenths = np.array_split(numbers[np.lexsort((catalogue.keys[numbers], -scores[numbers]))], 10)
    return [Layer(f"Decile {at}" + " (highest)" * (at == 1), catalogue.mask(part)) for at, part in enumerate(tenths, 1)]


def _at_odds(leaders: Numbers, yes: Mask, no: Mask) -> Mask:
    return (yes | no) & (leaders > 0) & np.isin(leaders, np.intersect1d(leaders[yes], leaders[no]))


def allocation(chosen: list[Layer], size: int) -> list[int]:
    """Shares the sample by weight. What a small stratum cannot take goes to the others."""
    sizes, taken = [count(layer.members) for layer in chosen], [0] * len(chosen)
    weight = sum(layer.weight for layer in chosen)
    for done, at in enumerate(sorted(range(len(chosen)), key=lambda at: sizes[at] / chosen[at].weight), 1):
        room = size - sum(taken)
        taken[at] = min(sizes[at], max(1, min(room - (len(chosen) - done), round(room * chosen[at].weight / weight))))
        weight -= chosen[at].weight
    return taken


def usual_size(purpose: Purpose, chosen: list[Layer]) -> int:
    """A blind check takes 500 from each coded or culled stratum, and 2,000 from the unread."""
    if purpose is Purpose.BLIND:
        return sum(min(count(layer.members), round(500 * layer.weight)) for layer in chosen)
    return USUAL_SIZES[purpose]
