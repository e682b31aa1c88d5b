"""Trains word2vec (Mikolov and others, 2013) on a matter's own language."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import distinct
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.search.quotes import messages
from tarapp.search.vectors import Vectors, common_words
from tarapp.text.words import words

MOST_WORDS = 30_000_000  # beyond this, the rest of the texts are left unread
_MOST_TERMS = 100_000
_WORK = 30_000_000  # words seen over all passes, so that a small matter gets more of them
_FEWEST_PASSES = 2
_WORDS, _MOST_PASSES = (100_000, 200_000), (40, 20)  # only a very short text gains much from over twenty
_SIZE = 100
_RATES = 0.05, 0.0005
_SENTENCE, _STEP = 2000, 200_000  # words
Codes = NDArray[np.int32]  # each is a place in the list of terms; 0 ends a message


def train(texts: Iterable[str], total: int) -> Job[Vectors]:
    with ONE_AT_A_TIME:
        from gensim.models import Word2Vec

    terms, single = yield from _read(texts, total)
    phrased = _with_phrases(terms, single)
    counts = np.maximum(*(np.bincount(codes, minlength=len(terms)) for codes in (single, phrased)))
    counts[0] = 0
    kept = np.argsort(-counts, kind="stable")[: min(_MOST_TERMS, (counts >= (5 if len(single) > 10**6 else 3)).sum())]
    if len(kept) < 2:
        return Vectors([], np.zeros((0, _SIZE), np.float32))
    # A small text has few words to spare, and every one of them looks frequent.
    thinning = 1e-4 if len(single) > 10**6 else 1e-3
    model = Word2Vec(vector_size=_SIZE, min_count=1, sample=thinning, negative=8, workers=1, seed=0)
    model.build_vocab_from_freq({terms[at]: int(counts[at]) for at in kept.tolist()})
    passes, spelled = _passes(len(single)), np.array(terms, object)
    # Passes with and without phrases take turns, so that "blackouts" is learnt as well as "rolling blackouts".
    versions = [(single, phrased)[at % 2] for at in range(passes)]
    work, done = sum(map(len, versions)), 0
    for codes in versions:
        for start in range(0, len(codes), _STEP):
            yield Progress("Learning the matter's words", 100 * done // work, 100)
            step = codes[start : start + _STEP]
            first, last = np.interp([done, done := done + len(step)], [0, work], _RATES)
            sentences = list(_sentences(step, spelled))
            model.train(sentences, total_examples=len(sentences), epochs=1, start_alpha=first, end_alpha=last)
    # What all words share says nothing of any, and would make every pair look alike.
    return Vectors(list(model.wv.index_to_key), model.wv.vectors - model.wv.vectors.mean(0))


def _passes(length: int) -> int:
    return int(np.clip(_WORK // length, _FEWEST_PASSES, np.interp(length, _WORDS, _MOST_PASSES)))


def _read(texts: Iterable[str], total: int) -> Job[tuple[list[str], Codes]]:
    """A message counts once, however often it is quoted."""
    places = defaultdict(count(1).__next__, {"": 0})
    codes, seen = array("i"), set()
    for done, text in enumerate(texts):
        for message in messages(text[:1_000_000]):
            said = [word for word in words(message.text) if not word.isdigit() and len(word) < 30]
            if (digest := blake2b(" ".join(said).encode(), digest_size=8).digest()) not in seen:
                seen.add(digest)
                codes.extend(map(places.__getitem__, [*said, ""]))
        if len(codes) > MOST_WORDS:
            break
        if not done % 500:
            yield Progress("Reading the matter's words", done, total)
    return list(places), np.array(codes, np.int32)


def _with_phrases(terms: list[str], codes: Codes) -> Codes:
    """Joins pairs that are far commoner than chance, by normalised mutual information, and adds them to `terms`."""
    size, frequency, common = len(terms), np.bincount(codes, minlength=len(terms)), common_words()
    content = np.array([term not in common and (len(term) > 1 or not term.isascii()) for term in terms])
    content &= frequency >= 10
    starts = np.flatnonzero(content[codes[:-1]] & content[codes[1:]])
    pairs, which, counts = np.unique(codes[starts] * np.int64(size) + codes[starts + 1], False, True, True)
    firsts, seconds = np.divmod(pairs, size)
    chance = frequency[firsts] * frequency[seconds] / max(len(codes), 1)
    strong = (counts >= 10) & (np.log(counts / chance) > 0.45 * np.log(len(codes) / counts))
    terms += [f"{terms[first]} {terms[second]}" for first, second in zip(firsts[strong], seconds[strong], strict=True)]
    starts, joined = starts[strong[which]], (size - 1 + strong.cumsum())[which[strong[which]]]
    apart = np.diff(starts, prepend=-2) > 1
    phrased = codes.copy()
    phrased[starts[apart]] = joined[apart]
    return np.delete(phrased, starts[apart] + 1)


def _sentences(codes: Codes, spelled: NDArray[np.object_]) -> Iterator[list[str]]:
    cuts = distinct(np.r_[np.flatnonzero(codes == 0), 0 : len(codes) : _SENTENCE, len(codes)])
    return (spelled[codes[start:end]].tolist() for start, end in pairwise(cuts.tolist()))
