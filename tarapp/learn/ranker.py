"""Learns from the calls so far, and scores every document. docs/learning.md describes the method."""

import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_matrix, hstack, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from tarapp.domain.arrays import Mask, Numbers, Scores
from tarapp.learn.collection import Collection, Rule
from tarapp.learn.emphasis import emphasis, novelty
from tarapp.learn.flags import Flags
from tarapp.learn.model import Model
from tarapp.learn.terms import Weights
from tarapp.learn.wording import request_features, term_features

_COST = 0.06  # low, so that no one call, right or wrong, sways the model far
_RESPONSIVE_WEIGHT, _BALANCE = 3.3, 0.7  # a balance of 1 would weigh the two sides equally
_BORROWED, _BORROWED_WEIGHT = 200, 0.25  # unread documents, taken for one update as not responsive
_TERM_SIZE, _TERM_WEIGHT = 0.3, 10  # an accepted term counts as a word among others would, and as several calls
_LEANING = 0.15  # unread responsive documents have lower margins than those trained on, so the boundary is lowered
_STEEPNESS = 3
_SHORTLIST = 2000
_fitting = threading.Lock()  # liblinear has one random number generator for the whole process
# A fit that stops at its limit of passes still ranks, and an attorney can do nothing about it.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.svm")


class Lesson(NamedTuple):
    rows: csr_matrix
    found: int  # the first so many rows are the responsive ones
    costs: np.ndarray


Fitted: TypeAlias = tuple[Weights, float]  # the weights and the intercept


def fit(lesson: Lesson) -> Fitted:
    svm = LinearSVC(C=_COST, dual=True, tol=0.4, intercept_scaling=1.7, random_state=0)
    with _fitting:
        svm.fit(lesson.rows, np.arange(len(lesson.costs)) < lesson.found, lesson.costs)
    return svm.coef_[0].astype(np.float32), float(svm.intercept_[0])


class Ranker:
    """It calls `give_way` between its steps, which may hold it up while something more urgent is done."""

    def __init__(
        self, collection: Collection, fit: Callable[[Lesson], Fitted] = fit, give_way: Callable[[], None] = lambda: None
    ):
        self._collection, self._fit, self._give_way = collection, fit, give_way

    def update(
        self,
        responsive: Numbers,
        not_responsive: Numbers,
        unread: Mask,
        wording: str = "",
        terms: Sequence[str] = (),
        seed: int = 0,
        earlier: Scores | None = None,
    ) -> Model | None:
        """A model of these calls alone, whatever came before. None if there is nothing to learn from.

        Given `earlier` scores, only the likeliest unread and a share of the others get new ones, which is quicker.
        """
        collection = self._collection
        yes, no = (numbers[collection.featured[numbers]] for numbers in (responsive, not_responsive))
        request, accepted = self._hints([request_features(wording)]), self._hints(list(map(term_features, terms)))
        hints = vstack([accepted * np.float32(_TERM_SIZE), request], "csr")
        if not hints.shape[0] + len(yes) + len(no):
            return None
        pool = np.flatnonzero(unread & collection.featured)
        chance = np.random.default_rng([seed, len(yes), len(no)])
        borrowed = chance.choice(pool, min(len(pool), _BORROWED), replace=False)
        # Number 0 is never a document. Its empty row stands in for a side that has no example.
        wanted = yes if len(yes) + hints.shape[0] else np.zeros(1, np.int64)
        unwanted = np.r_[no, borrowed] if len(no) + len(borrowed) else np.zeros(1, np.int64)
        numbers, found = np.r_[wanted, unwanted], hints.shape[0] + len(wanted)
        rows = vstack([hints, collection.rows(numbers)], "csr")
        themes = np.vstack([collection.themes.of(hints), collection.document_themes[numbers]])
        themes[: accepted.shape[0]] = 0  # a term lifts the documents that hold it, and no others

        self._give_way()
        costs = np.ones(rows.shape[0])
        costs[len(costs) - len(borrowed) :] = _BORROWED_WEIGHT
        if len(yes) + hints.shape[0]:
            costs[:found] = _RESPONSIVE_WEIGHT * (costs[found:].sum() / found) ** _BALANCE
        costs[: accepted.shape[0]] *= _TERM_WEIGHT
        costs[hints.shape[0] : found] *= novelty(themes[hints.shape[0] : found])
        of_terms, of_themes = emphasis(collection.vocabulary.shares, rows, found, len(no))
        rows.data = rows.data * of_terms.astype(np.float64).take(rows.indices)  # or scikit-learn converts, more slowly
        rows = hstack([rows, csr_matrix(themes * of_themes)], "csr")  # the old rows go before liblinear copies these
        self._give_way()
        weights, intercept = self._fit(Lesson(rows, found, costs))
        self._give_way()
        term_weights, theme_weights = weights[: len(of_terms)] * of_terms, weights[len(of_terms) :] * of_themes
        rule, flags = Rule(term_weights, theme_weights), Flags.among(term_weights, collection.vocabulary.rarity)

        offsets = collection.flagged(flags) + collection.periods.effects(yes) + (intercept + _LEANING)
        shortlist = None if earlier is None else _likeliest(pool, earlier)
        scores = _scores(collection.margins(rule, shortlist, len(yes) + len(no), self._give_way) + offsets)
        if earlier is not None:
            scores = np.where(np.isnan(scores), earlier, scores)
        return Model(scores, collection.vocabulary, collection.themes, rule, flags, offsets)

    def complete(self, model: Model) -> Model:
        """Score the documents that kept their earlier scores too."""
        margins = self._collection.margins(model.rule, give_way=self._give_way)
        return replace(model, scores=_scores(margins + model.offsets))

    def _hints(self, blobs: list[bytes]) -> csr_matrix:
        rows = self._collection.vocabulary.rows(blobs)
        return rows[rows.getnnz(1) > 0]


def _scores(margins: Scores) -> Scores:
    """The logistic curve, in a form that is quicker than SciPy's."""
    scores: Scores = (0.5 + 0.5 * np.tanh(_STEEPNESS / 2 * margins)).astype(np.float32, copy=False)
    return scores


def _likeliest(pool: Numbers, scores: Scores) -> Numbers:
    if len(pool) <= _SHORTLIST:
        return pool
    return np.sort(pool[np.argpartition(-scores[pool], _SHORTLIST)[:_SHORTLIST]])
