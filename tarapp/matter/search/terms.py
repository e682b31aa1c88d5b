"""The term report, for negotiating keywords."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.query import Query, QueryError
from tarapp.matter.coding import HELD_OUT, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import ranker_of
from tarapp.matter.search.fields import unsearchable
from tarapp.matter.search.searching import Finder
from tarapp.search.parser import parse
from tarapp.search.term_counts import Contest, TermCount, contest, count_terms

MOST_TERMS = 5000
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class TermReport:
    matter: str
    made: datetime
    terms: list[TermCount]
    total: TermCount
    repeats: list[str]  # terms left out because an earlier one means the same
    searched: Mask
    culled: int  # left out of the search
    unsearchable: Mask
    coded: int
    responsive: int
    missed: Mask  # coded responsive, and hit by no term
    contest: Contest | None


def term_report(matter: Matter, terms: Sequence[str], with_culled: bool = False) -> Job[TermReport]:
    if not 0 < len(terms) <= MOST_TERMS:
        raise TarappError(f"A term report needs from 1 to {MOST_TERMS:,} terms, one to a line.")
    finder = Finder(matter)
    coding = finder.coding
    catalogue, searched = coding.catalogue, coding.visible if with_culled else coding.active
    distinct, repeats = _distinct(terms)
    hits = yield from finder.job(partial(_hits, finder, distinct, searched))
    responsive, not_responsive = coding.responsive & searched, coding.not_responsive & searched
    counts, total = count_terms(hits, catalogue, searched, responsive, not_responsive)
    hit = catalogue.mask(total.hits)
    return TermReport(
        matter=matter.name,
        made=datetime.now(matter.time_zone),
        terms=counts,
        total=total,
        repeats=repeats,
        searched=searched,
        culled=int((coding.visible & ~searched).sum()),
        unsearchable=unsearchable(coding) & searched,
        coded=int((responsive | not_responsive).sum()),
        responsive=int(responsive.sum()),
        missed=responsive & ~hit,
        contest=(yield from _contest(matter, coding, hit, responsive, not_responsive)),
    )


def _distinct(terms: Sequence[str]) -> tuple[list[str], list[str]]:
    """A term given twice would have no unique hits."""
    firsts: dict[Query, str] = {}
    repeats, faults = [], []
    for term in terms:
        try:
            if parse(term) in firsts:
                repeats.append(term)
            firsts.setdefault(parse(term), term)
        except QueryError as error:
            faults.append(error)
    _refuse(faults)
    return list(firsts.values()), repeats


def _hits(finder: Finder, terms: Sequence[str], searched: Mask) -> dict[str, Numbers]:
    hits, faults = {}, []
    for done, term in enumerate(terms):
        finder.progress = Progress("Counting terms", done, len(terms))
        try:
            hits[term] = np.flatnonzero(finder.find(term) & searched)
        except QueryError as error:
            faults.append(error)
    _refuse(faults)
    return hits


def _refuse(faults: Sequence[QueryError]) -> None:
    """Totals that quietly left a term out would mislead the other side."""
    if faults:
        listed = (f"{error.query[:120]}\n    At character {error.start + 1}: {error.reason}" for error in faults[:20])
        heading = f"{len(faults):,} terms cannot be run." if len(faults) > 1 else "A term cannot be run."
        raise TarappError("\n".join([heading, *listed]))


def _contest(matter: Matter, coding: Coding, hit: Mask, yes: Mask, no: Mask) -> Job[Contest | None]:
    """Each coded document is scored by a model that has not seen its family, or the classifier would look perfect."""
    if min(yes.sum(), no.sum()) < _FOLDS:
        return None
    yield Progress("Comparing with the classifier", 0, _FOLDS)
    catalogue = coding.catalogue
    ranker, scores = ranker_of(matter, catalogue), np.full(catalogue.size, np.nan, np.float32)
    folds, usable = (
        (catalogue.keys[catalogue.families] % _FOLDS).astype(np.int64),
        coding.register(HELD_OUT).where(None),
    )
    for fold in range(_FOLDS):
        tested = (yes | no) & (folds == fold)
        known = (np.flatnonzero(calls & usable & ~tested) for calls in (yes, no))
        if model := ranker.update(next(known), next(known), coding.unread):
            scores[tested] = model.scores[tested]
        yield Progress("Comparing with the classifier", fold + 1, _FOLDS)
    coded = catalogue.key_order[(yes | no)[catalogue.key_order]]
    return contest(hit[coded], scores[coded], folds[coded], yes[coded])
