"""Learns from the calls so far, and scores every document."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack
from scipy.special import expit
from sklearn.svm import LinearSVC

from tarapp.domain.arrays import Mask, Numbers, Scores
from tarapp.learn.collection import Collection
from tarapp.text.words import words

_BORROWED = 100


@dataclass(frozen=True, eq=False)
class Model:
    scores: Scores
    _collection: Collection
    _weights: NDArray[np.float32]

    def explain(self, text: str) -> list[tuple[str, float]]:
        """The words and phrases of a text that raised (+) or lowered (-) its score, strongest first."""
        said = words(text)
        single, pairs = self._collection.columns(said)
        effect = self._collection.rows_of([text]).toarray()[0] * self._weights
        phrases = [*said, *map(" ".join, zip(said, said[1:], strict=False))]
        effects = dict(zip(phrases, effect[np.r_[single, pairs]].tolist(), strict=True))
        return sorted((item for item in effects.items() if item[1]), key=lambda item: -abs(item[1]))


class Ranker:
    def __init__(self, collection: Collection):
        self._collection = collection

    def update(
        self,
        responsive: Numbers,
        not_responsive: Numbers,
        unread: Mask,
        wording: str = "",
        terms: Sequence[str] = (),
        seed: int = 0,
    ) -> Model | None:
        collection = self._collection
        hints = collection.rows_of([wording, " ".join(terms)])
        yes = vstack([collection.rows(responsive[collection.featured[responsive]]), hints[hints.getnnz(1) > 0]])
        no = not_responsive[collection.featured[not_responsive]]
        if not yes.shape[0] + len(no):
            return None
        pool = np.flatnonzero(unread & collection.featured)
        borrowed = np.random.default_rng([seed, len(no)]).choice(pool, min(len(pool), _BORROWED), replace=False)
        nothing = collection.rows(np.zeros(1, np.int64))  # on both sides, so that neither is ever empty
        rows = vstack([nothing, yes, nothing, collection.rows(np.r_[no, borrowed])], "csr")
        svm = LinearSVC(dual=True, tol=0.01, random_state=0).fit(rows, np.arange(rows.shape[0]) <= yes.shape[0])
        weights = svm.coef_[0].astype(np.float32)
        return Model(expit(2 * (collection.dot(weights) + np.float32(svm.intercept_[0]))), collection, weights)
