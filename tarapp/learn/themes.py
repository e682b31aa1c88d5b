"""Latent semantic analysis (Deerwester et al., 1990): words that are used together share what is learnt of them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from tarapp.learn.terms import Kind, Weights
from tarapp.learn.vocabulary import Vocabulary

_THEMES, _MOST_STEMS = 64, 1 << 15
_DOCUMENTS_A_THEME = 10  # with fewer, a theme is just one document
_LENGTH = 0.5  # of a document's themes, beside 1 for its words


@dataclass(frozen=True, eq=False)
class Themes:
    loadings: Weights  # a row for each of the commonest stems, which are the vocabulary's first columns
    centre: Weights

    @classmethod
    def found_in(cls, rows: csr_matrix, vocabulary: Vocabulary) -> "Themes":
        stems = min(_MOST_STEMS, int(np.count_nonzero(vocabulary.kinds == Kind.STEM)))
        count = min(_THEMES, rows.shape[0] // _DOCUMENTS_A_THEME, stems)
        if count < 2:
            return cls(np.zeros((stems, 1), np.float32), np.zeros(1, np.float32))
        sample = normalize(rows[:, :stems])
        with threadpool_limits(1):  # as quick as several, and the same whatever the number of cores
            loadings = np.ascontiguousarray(randomized_svd(sample, count, n_iter=2, random_state=0)[2].T)
        return cls(loadings, _unit(sample @ loadings).mean(0))

    def of(self, rows: csr_matrix) -> Weights:
        raw = _unit(rows[:, : len(self.loadings)] @ self.loadings)
        return _LENGTH * _unit(raw - self.centre * raw.any(1, keepdims=True))

    def through_words(self, row: csr_matrix, weights: Weights) -> Weights:
        """The weight that reaches each stem of one document by way of its themes."""
        raw = (row[:, : len(self.loadings)] @ self.loadings)[0]
        scale = np.linalg.norm(raw - np.linalg.norm(raw) * self.centre)
        reached: Weights = self.loadings @ weights * (_LENGTH / scale if scale else 0)
        return reached


def _unit(vectors: Weights) -> Weights:
    scaled: Weights = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    return scaled
