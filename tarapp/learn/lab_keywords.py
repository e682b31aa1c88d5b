"""Picks a keyword list from training documents, for a Lab run in which the user gives none."""

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.text.words import words

MOST_KEYWORDS = 10


def pick_keywords(task: tuple[list[str], Mask]) -> list[str]:
    """Add whichever word most raises F1 on these documents, until none does."""
    with ONE_AT_A_TIME:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    texts, responsive = task
    said = [{word for word in words(text) if word.isalpha() and len(word) > 2} - ENGLISH_STOP_WORDS for text in texts]
    vocabulary = sorted(set().union(*(held for held, yes in zip(said, responsive, strict=True) if yes)))
    if not vocabulary:
        return []
    holds = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(said).T.tocsr()
    hit, best, picked = np.zeros(len(texts), bool), 0.0, list[str]()
    while len(picked) < MOST_KEYWORDS:
        caught = (hit & responsive).sum() + holds @ (~hit & responsive).astype(int)
        f1 = 2 * caught / (hit.sum() + holds @ (~hit).astype(int) + responsive.sum())
        if f1.max() <= best:
            break
        best, hit[holds[f1.argmax()].indices] = f1.max(), True
        picked.append(vocabulary[f1.argmax()])
    return picked
