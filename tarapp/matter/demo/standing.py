"""How a play stands: the three ways of reviewing, the sample, the certificate and the truth."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.charts import Chart, Tone
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.matter.demo.play import Play, Stage
from tarapp.matter.demo.turns import headline
from tarapp.matter.validation.proof import Proof, proof_chart, proof_of
from tarapp.matter.validation.samples import OPEN, YES, frozen_set, sample_named
from tarapp.stats.intervals import Interval, Stratum, elusion_recall, share
from tarapp.text.words import words

TAR, KEYWORDS, EVERYTHING = "TAR", "Keywords", "Reading everything"
_RECENT, _WORDS = 12, 8


@dataclass(frozen=True, eq=False)
class Way:
    """One way of reviewing, by the same reviewer with the same mistakes."""

    name: str
    tone: Tone
    called: Mask  # responsive, for each document in the order it is read
    right: Mask  # and truly so

    @property
    def read(self) -> int:
        return len(self.called)

    def found(self, within: int | None = None) -> int:
        return int(self.called[:within].sum())


@dataclass(frozen=True, eq=False)
class Elusion:
    size: int
    calls: Mask  # so far, in the order drawn
    pile: int
    found: int  # before the sample
    truly_left: int
    truly_found: int
    left_as_coded: int  # what the reviewer would find in the whole pile, which is what a sample estimates

    @property
    def stratum(self) -> Stratum:
        return Stratum(self.pile, len(self.calls), int(self.calls.sum()))

    @property
    def finished(self) -> bool:
        return len(self.calls) == self.size

    @property
    def rate(self) -> Interval:
        return share(self.stratum)

    @property
    def recall(self) -> Interval:
        return elusion_recall(self.found, self.stratum)


@dataclass(frozen=True, eq=False)
class Standing:
    stage: Stage
    error: float
    ways: dict[str, Way]  # with no keywords, that way is left out
    responsive: int  # the truth
    agreed: tuple[int, int]  # the person's calls that match the answers, and all of them
    recent: list[tuple[str, bool]]  # titles and calls, latest first
    learnt: list[str]
    elusion: Elusion | None
    proof: Proof
    proven: Chart
    recall_as_coded: float  # of all that the reviewer would call responsive, which is what a certificate covers

    @property
    def read(self) -> int:
        return self.ways[TAR].read

    @property
    def documents(self) -> int:
        return self.ways[EVERYTHING].read

    def true_recall(self, name: str = TAR) -> float:
        return int(self.ways[name].right.sum()) / max(1, self.responsive)

    def figures(self) -> dict[str, Any]:
        elusion, keywords = self.elusion, self.ways.get(KEYWORDS)
        return {
            "documents": self.documents,
            "read": self.read,
            "found": self.ways[TAR].found(),
            "keywords_read": keywords and keywords.read,
            "keywords_found": keywords and keywords.found(),
            "sampled": elusion and elusion.size,
            "sample_hits": elusion and elusion.stratum.hits,
            "recall_estimate": elusion and elusion.recall.estimate,
            "recall_low": elusion and elusion.recall.low,
            "recall_high": elusion and elusion.recall.high,
            "true_recall_at_sample": elusion and elusion.truly_found / self.responsive,
            "certified": self.proof.certified,
            "recall_at_least": self.proof.bound,
            "responsive": self.responsive,
            "recall_as_coded": self.recall_as_coded,
            "true_recall": self.true_recall(),
            "keywords_true_recall": keywords and self.true_recall(KEYWORDS),
        }


def standing_of(play: Play) -> Standing:
    def way(name: str, tone: Tone, order: Numbers) -> Way:
        return Way(name, tone, play.calls[order], play.calls[order] & play.responsive[order])

    matter, order = play.matter, np.array(play.order, np.int64)
    unranked = np.random.default_rng([play.seed, 1]).permutation(np.flatnonzero(play.active))
    ways = [
        way(TAR, Tone.ACCENT, order),
        way(KEYWORDS, Tone.NOT_RESPONSIVE, unranked[play.hits[unranked]]),
        way(EVERYTHING, Tone.MUTED, unranked),
    ]
    recent = matter.documents(order[::-1][:_RECENT])
    return Standing(
        play.stage,
        play.error,
        {one.name: one for one in ways if one.name != KEYWORDS or play.answers.keywords},
        int(play.responsive.sum()),
        (sum(call == bool(play.responsive[number]) for number, call in play.yours), len(play.yours)),
        [(headline(matter, document), bool(play.calls[document.number])) for document in recent],
        _learnt(play, order[play.calls[order]]),
        _elusion(play),
        proof_of(matter),
        proof_chart(matter),
        ways[0].found() / max(1, ways[2].found()),
    )


def _elusion(play: Play) -> Elusion | None:
    if not play.sample:
        return None
    sample = sample_named(play.matter, play.sample)
    pile, found = (frozen_set(play.matter, sample, name) for name in ("pile", "responsive"))
    calls = sample.answers[sample.answers != OPEN] == YES
    left, right = (int((documents & play.responsive).sum()) for documents in (pile, found))
    return Elusion(sample.size, calls, int(pile.sum()), int(found.sum()), left, right, int(play.calls[pile].sum()))


def _learnt(play: Play, found: Numbers) -> list[str]:
    """Words of the documents found that now raise a score most, and that nobody gave the model."""
    ranking = play.learner.ranking
    if not ranking or not ranking.model or not len(found):
        return []
    with ONE_AT_A_TIME:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    some = list(play.matter.documents(found[:: 1 + len(found) // 40]))
    people = " ".join(f"{one.header.sender} {one.header.to}" for one in some)
    given = {word[:4] for word in words(f"{play.answers.request} {play.answers.keywords} {people}")}
    text = "\n".join(text[:600] for text in play.matter.texts([one.number for one in some]))
    text = re.sub(r"\w+n['’]t\b", "", text)  # or "isn" would be listed as a word
    raising = (word for word, effect in ranking.model.explain(text) if effect > 0 and word.isalpha())
    fresh = {word[:5]: word for word in raising if word[:4] not in given and word not in ENGLISH_STOP_WORDS}
    return list(fresh.values())[:_WORDS]
