"""The arithmetic of a term report."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask, Numbers, Scores
from tarapp.domain.catalogue import Catalogue


@dataclass(frozen=True, eq=False)
class TermCount:
    term: str
    hits: Numbers
    with_family: int
    unique: Numbers  # the hits that no other term has
    coded: int  # hits coded responsive or not responsive
    responsive: int

    @property
    def precision(self) -> float | None:
        return self.responsive / self.coded if self.coded else None


@dataclass(frozen=True)
class Contest:
    """The terms and the classifier on the coded documents, each allowed the same number of picks."""

    picks: int
    both: int  # these four count responsive documents
    terms_only: int
    classifier_only: int
    neither: int


def count_terms(
    hits: Mapping[str, Numbers], catalogue: Catalogue, searched: Mask, responsive: Mask, not_responsive: Mask
) -> tuple[list[TermCount], TermCount]:
    """A count for each term, and one for all of them together."""
    times = np.zeros(catalogue.size, np.int32)
    for numbers in hits.values():
        times[numbers] += 1
    family_sizes = np.bincount(catalogue.families[searched], minlength=catalogue.size)

    def counted(term: str, numbers: Numbers) -> TermCount:
        touched = np.zeros(catalogue.size, bool)
        touched[catalogue.families[numbers]] = True
        with_family = int(family_sizes[touched].sum())
        yes, no = int(responsive[numbers].sum()), int(not_responsive[numbers].sum())
        return TermCount(term, numbers, with_family, numbers[times[numbers] == 1], yes + no, yes)

    return [counted(term, numbers) for term, numbers in hits.items()], counted("Any term", np.flatnonzero(times))


def contest(hit: Mask, scores: Scores, folds: Numbers, responsive: Mask) -> Contest:
    """Each array has an entry for every coded document, in an order that has nothing to do with its call."""
    picked = np.zeros(len(hit), bool)
    for fold in np.unique(folds):  # each was scored by its own model, whose scale differs from the others'
        members = np.flatnonzero(folds == fold)
        picked[members[np.argsort(-np.fmax(scores[members], -1), kind="stable")[: hit[members].sum()]]] = True
    cells = hit & picked, hit & ~picked, ~hit & picked, ~hit & ~picked
    return Contest(int(hit.sum()), *(int((cell & responsive).sum()) for cell in cells))
