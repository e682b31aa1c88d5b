"""Proposes terms that a search or a request may be missing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import Stemmer

from tarapp.domain.arrays import Mask
from tarapp.domain.query import Query, phrases_of, stem_of
from tarapp.search.vectors import Vectors, common_words
from tarapp.search.vocabulary import Vocabulary
from tarapp.text.words import words

# The wording of every request for production, which says nothing of this one.
_BOILERPLATE = """documents document communications communication concerning relating related relate regarding referring
refer reflecting reflect discussing discuss describing describe including limited evidencing constituting report
sufficient show request production produce records correspondence pertaining company present period"""
_MOST_SEEDS = 24
_WEAKEST = 0.3  # closeness below which two terms have little to do with each other
_CLOSE, _SELDOM = 0.55, 0.05


class Relation(StrEnum):
    RELATED = "related"
    CODE_WORD = "possible code word"  # it is used in the same way, but hardly ever in the same documents
    VARIANT = "other form"
    MISSPELLING = "possible misspelling"
    ANSWER = "answer"


@dataclass(frozen=True, slots=True)
class Suggestion:
    term: str
    relation: Relation
    to: str  # the term of the question that it comes from
    closeness: float | None  # a cosine; None for a word too rare to have been learnt
    documents: int
    new_documents: int  # those that the question's own terms do not find


def seeds_of_search(query: Query) -> list[str]:
    return list(dict.fromkeys(" ".join(p.words) for p in phrases_of(query)))


def seeds_of_request(request: str) -> list[str]:
    common = {*common_words(), *_BOILERPLATE.split()}
    said = (word for word in words(request) if not word.isdigit() and (len(word) > 2 or not word.isascii()))
    return list(dict.fromkeys(word for word in said if word not in common))


def suggest(
    seeds: Sequence[str], vectors: Vectors, vocabulary: Vocabulary, holding: Callable[[str], Mask], count: int
) -> list[Suggestion]:
    """Up to `count` terms that are used like the seeds, closest first, then their other forms and misspellings."""
    seeds = seeds[:_MOST_SEEDS]
    found = {seed: holding(seed) for seed in seeds}
    anywhere = np.any(list(found.values()), axis=0)
    points = {seed: point for seed in seeds if (point := vectors.point(seed)) is not None}
    stem = Stemmer.Stemmer("english", 0).stemWords

    def weigh(term: str, seed: str, misspelt: bool) -> Suggestion:
        point, held = vectors.point(term), holding(term)
        closeness = float(point @ points[seed]) if point is not None and seed in points else None
        documents, beside = int(np.count_nonzero(held)), np.count_nonzero(held & found[seed])
        if stem(term.split()) == stem(seed.split()):
            relation = Relation.VARIANT
        elif misspelt:
            relation = Relation.MISSPELLING
        elif (
            (closeness or 0) >= _CLOSE
            and vectors.knows(seed)
            and beside + 0.5 <= _SELDOM * min(documents, int(found[seed].sum()))
        ):
            relation = Relation.CODE_WORD
        else:
            relation = Relation.RELATED
        return Suggestion(term, relation, seed, closeness, documents, int(np.count_nonzero(held & ~anywhere)))

    slips = {
        slip: seed
        for seed in seeds
        for slip in (*_forms(seed, vocabulary), *_slips(seed, vocabulary))
        if slip not in found
    }
    listed: list[Suggestion] = []
    if points:
        closeness = vectors.points @ np.array(list(points.values())).T
        # Close to one seed, and in keeping with the rest.
        for term, _ in vectors.nearest(
            (closeness.max(1) + closeness.mean(1)) / 2,
            count * 4,
            {*seeds, *slips, *" ".join(seeds).split(), *common_words()},
        ):
            seed = max(points, key=lambda seed: float(points[seed] @ vectors.point(term)))  # type: ignore[operator]
            if len(listed) < count and (made := weigh(term, seed, False)).new_documents:
                listed.append(made)
    misspelt = (weigh(slip, seed, True) for slip, seed in slips.items())
    # A near spelling that is used quite differently is another word: "prize" is no slip for "price".
    kept = [
        made
        for made in misspelt
        if made.documents and (made.relation is Relation.VARIANT or (made.closeness or 1) >= _WEAKEST)
    ]
    return listed + sorted(kept, key=lambda made: -made.documents)[:count]


def weigh_answers(
    question: str, signed: Sequence[tuple[int, str]], vectors: Vectors, holding: Callable[[str], Mask], count: int
) -> list[Suggestion]:
    """The terms nearest an analogy or a sum. One that only the background reading uses has no documents."""
    answers = vectors.answer(signed, count)
    anywhere, listed = np.any([holding(term) for _, term in signed], axis=0), []
    for term, closeness in answers:
        held = holding(term)
        listed.append(
            Suggestion(term, Relation.ANSWER, question, closeness, int(held.sum()), int((held & ~anywhere).sum()))
        )
    return listed


def _forms(seed: str, vocabulary: Vocabulary) -> list[str]:
    stem = Stemmer.Stemmer("english", 0).stemWord
    if " " in seed or stem_of(seed) != seed or len(root := stem(seed)) < 3:
        return []
    return [word for word in vocabulary.matching(f"{root[:-1]}*") if stem(word) == root]


def _slips(seed: str, vocabulary: Vocabulary) -> list[str]:
    """Near spellings that are much rarer. Those of a short word are mostly other words."""
    if " " in seed or stem_of(seed) != seed or not 5 <= len(seed) <= 40:
        return []
    usual = vocabulary.count(seed)
    slips = vocabulary.slips(seed)
    if not usual:  # the seed may be the slip
        return slips
    return [slip for slip in slips if vocabulary.count(slip) <= max(usual / 4, 2)]
