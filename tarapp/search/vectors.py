"""Terms as points in space, where those that are used alike lie close together."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import Stemmer
from numpy.typing import NDArray

from tarapp.domain.errors import TarappError
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.domain.query import stem_of, word_pattern
from tarapp.text.words import words

Point = NDArray[np.float32]
_ANALOGY = re.compile(
    r"(.+?) is to (.+?),? as (.+?) is to(?: what)?\W*|([^:]+):([^:]+)::([^:]+)(?::\W*)?", re.IGNORECASE
)
_SIGN = re.compile(r"\s[-−–]\s|\+(?!\d)")


class Vectors:
    def __init__(self, terms: list[str], points: NDArray[np.floating]):
        """The commonest terms come first. A term is a word, or two with a space between."""
        self.terms = terms
        self.points = _unit(points.astype(np.float32))
        self._places = {term: at for at, term in enumerate(terms)}

    def knows(self, term: str) -> bool:
        return term in self._places

    def point(self, term: str) -> Point | None:
        """A phrase lies amid its words, a wildcard amid what it stands for, and a rare word amid its other forms."""
        if term in self._places:
            return _unit(self.points[self._places[term]])
        if " " in term:
            parts = [point for word in term.split() if (point := self.point(word)) is not None]
        elif stem_of(term) != term:
            pattern = word_pattern(term)
            parts = [self.points[at] for at, word in enumerate(self.terms) if " " not in word and pattern.match(word)]
            parts = parts[:5]
        else:
            stem = Stemmer.Stemmer("english", 0).stemWord
            root = stem(term)
            forms = (at for at, word in enumerate(self.terms) if word.startswith(root[:-1]) and stem(word) == root)
            parts = [self.points[at] for at in forms]
        return _unit(np.sum(parts, axis=0)) if parts else None

    def nearest(self, closeness: Point, count: int, apart_from: Collection[str] = ()) -> list[tuple[str, float]]:
        """The terms that stand highest on `closeness`, which has a value for each."""
        order = np.argsort(-closeness, kind="stable")[: count + len(apart_from)].tolist()
        return [(self.terms[at], float(closeness[at])) for at in order if self.terms[at] not in apart_from][:count]

    def answer(self, signed: Sequence[tuple[int, str]], count: int) -> list[tuple[str, float]]:
        """The terms nearest a sum, other than those in it."""
        total = np.zeros(self.points.shape[1], np.float32)
        for sign, term in signed:
            if (point := self.point(term)) is None:
                raise TarappError(f"“{term}” is too rare in this matter to have been learnt.")
            total += sign * point
        return self.nearest(self.points @ _unit(total), count, {term for _, term in signed})

    def flattened(self, terms: Sequence[str]) -> dict[str, tuple[float, float]]:
        """A place from 0 to 1 each way for every known term, keeping near neighbours near."""
        with ONE_AT_A_TIME:
            from sklearn.manifold import TSNE

        known = {term: point for term in terms if (point := self.point(term)) is not None}
        if len(known) < 4:
            return {term: (at / 2, at % 2) for at, term in enumerate(known)}
        flattener = TSNE(
            perplexity=min(8, len(known) / 2), method="exact", max_iter=500, learning_rate=10, random_state=0
        )
        flat = flattener.fit_transform(np.array(list(known.values())))
        flat = (flat - flat.min(0)) / np.maximum(np.ptp(flat, axis=0), 1e-9)
        return dict(zip(known, map(tuple, flat.tolist()), strict=True))


def common_words() -> frozenset[str]:
    """Words that only hold a sentence together. The usual list has some that are the very subject of lawsuits."""
    with ONE_AT_A_TIME:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS) - {"amount", "bill", "fire", "interest", "mill", "mine", "system"}


def arithmetic(question: str) -> list[tuple[int, str]] | None:
    """The signed terms of "a is to b as c is to ?" or of "a + b - c", or None for anything else."""
    question = " ".join(question.split())
    if len(question) > 200:
        return None
    if analogy := _ANALOGY.fullmatch(question):
        signs, parts = [-1, 1, 1], [part for part in analogy.groups() if part]
    elif found := _SIGN.findall(question):
        signs, parts = [1, *(1 if sign == "+" else -1 for sign in found)], _SIGN.split(question)
    else:
        return None
    terms = [" ".join(words(part)) for part in parts]
    if not all(terms):
        raise TarappError("A term is missing. Write it like “gas + pipeline - power” or “a is to b as c is to ?”.")
    return list(zip(signs, terms, strict=True))


def _unit(points: Point) -> Point:
    scaled: Point = points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), np.float32(1e-12))
    return scaled
