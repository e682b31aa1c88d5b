"""Trains and tests every classifier on one split."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Event
from typing import TypeVar

import numpy as np

from tarapp.domain.arrays import Mask, Numbers, Scores
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.ingest.workers import Failure, Workers, cores
from tarapp.learn.lab_keywords import pick_keywords
from tarapp.learn.lab_models import CLASSIFIERS, Classifier, Exercise, scored, shared_words, topics, try_classifier
from tarapp.learn.lab_split import subsample
from tarapp.matter.lab.split import Split, split_coded
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner, collection_of, ranker_of
from tarapp.matter.search.searching import find
from tarapp.search.parser import quoted
from tarapp.stats.confusion import Confusion
from tarapp.stats.intervals import Interval

OWN, KEYWORDS = "tarapp", "Keywords"
NAMES = (OWN, *(classifier.name for classifier in CLASSIFIERS), KEYWORDS)
MEASURES = ("precision", "recall", "f1", "accuracy")
_KEYWORD_SAMPLE, _KEYWORD_CHARACTERS = 4000, 10_000
Outcome = tuple[Scores, Scores | None] | Failure  # before and after calibration
T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Trial:
    """One classifier's scores for the test documents."""

    name: str
    note: str
    responsive: Mask
    raw: Scores
    calibrated: Scores | None  # None where the training documents are too few

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.raw > 0.5, self.responsive)

    @cached_property
    def measures(self) -> dict[str, Interval]:
        return self.confusion.measures()

    def scores(self, calibrated: bool) -> Scores:
        return self.calibrated if calibrated and self.calibrated is not None else self.raw

    def in_band(self, band: tuple[float, float], calibrated: bool = False) -> Mask:
        scores = self.scores(calibrated)
        return (band[0] <= scores) & (scores <= band[1])


@dataclass(frozen=True, eq=False)
class Comparison:
    split: Split
    trials: dict[str, Trial] = field(default_factory=dict)  # in the order of NAMES
    failures: dict[str, str] = field(default_factory=dict)

    def with_outcome(self, name: str, note: str, outcome: Outcome) -> "Comparison":
        if isinstance(outcome, Failure):
            reason = "It needed too much time or memory." if outcome.over_limit else outcome.reason
            return replace(self, failures={**self.failures, name: reason})
        trials = {**self.trials, name: Trial(name, note, self.split.responsive, *outcome)}
        return replace(self, trials={name: trials[name] for name in NAMES if name in trials})


def compare(
    matter: Matter, keywords: str = "", seed: int = 0, show: Callable[[Comparison], object] = lambda _: None
) -> Job[Comparison]:
    """`show` is given the comparison so far, each time that a classifier finishes. Nothing is saved."""
    hits = find(matter, keywords) if keywords.strip() else None  # first, so that a mistyped query is refused at once
    split = yield from split_coded(matter, seed)
    show(comparison := Comparison(split))
    yield Progress("Loading the documents")
    numbers, training = np.r_[split.training, split.test], len(split.training)
    words = Exercise(shared_words(collection_of(matter).rows(numbers)), split.training_responsive, split.folds)
    notes = {classifier.name: classifier.note(training) for classifier in CLASSIFIERS}
    notes |= {OWN: "The model that ranks your review", KEYWORDS: " ".join(keywords.split())}
    ended = Event()

    def on(exercise: Exercise | Failure, classifier: Classifier) -> Outcome:
        return exercise if isinstance(exercise, Failure) else apart(try_classifier, (classifier, exercise))

    def on_topics(classifier: Classifier) -> Outcome:
        return on(reduced.result(), classifier)

    def apart(function: Callable[[T], R], task: T) -> R | Failure:
        return workers.submit(function, [task]).result()[0]

    def by_keywords() -> Outcome:
        if hits is not None:
            return _keyword_scores(hits, split)
        if isinstance(picked := apart(pick_keywords, _to_pick_from(matter, split)), Failure):
            return picked
        notes[KEYWORDS] = f"Picked from the training documents: {', '.join(picked) or 'none'}"
        query = " OR ".join(map(quoted, picked))
        return _keyword_scores(find(matter, query) if picked else matter.catalogue.mask(()), split)

    # Each thread waits for one classifier. The workers are stopped first, which ends the waiting.
    with ThreadPoolExecutor(len(NAMES) + 1, "lab") as threads, Workers(min(cores(), 4)) as workers:
        running = {threads.submit(on, words, one): one.name for one in CLASSIFIERS if not one.on_topics}
        reduced = threads.submit(lambda: apart(topics, words))
        running |= {threads.submit(on_topics, one): one.name for one in CLASSIFIERS if one.on_topics}
        running |= {threads.submit(_own_model, matter, split, ended): OWN, threads.submit(by_keywords): KEYWORDS}
        try:
            while running:
                yield Progress("Training classifiers", len(NAMES) - len(running), len(NAMES))
                for future in wait(running, 0.1, FIRST_COMPLETED).done:
                    name = running.pop(future)
                    show(comparison := comparison.with_outcome(name, notes[name], future.result()))
        finally:
            ended.set()
    return comparison


def _own_model(matter: Matter, split: Split, ended: Event) -> Outcome:
    coding, numbers = matter.coding, np.r_[split.training, split.test]
    ranker, (wording, terms) = ranker_of(matter, coding.catalogue), matter.part(Learner).hints()

    def score(learn: Numbers, judge: Numbers) -> Scores:
        chosen, yes = numbers[learn], split.training_responsive[learn]
        unread = coding.unread & ~coding.catalogue.mask(numbers)
        if ended.is_set() or not (model := ranker.update(chosen[yes], chosen[~yes], unread, wording, terms)):
            raise TarappError("The model could not be trained on these documents.")
        scores: Scores = np.nan_to_num(model.scores[numbers[judge]])
        return scores

    return scored(score, split.training_responsive, split.folds, len(numbers))


def _to_pick_from(matter: Matter, split: Split) -> tuple[list[str], Mask]:
    some = subsample(split.training_responsive, _KEYWORD_SAMPLE)
    return [text[:_KEYWORD_CHARACTERS] for text in matter.texts(split.training[some])], split.training_responsive[some]


def _keyword_scores(hits: Mask, split: Split) -> Outcome:
    """A hit scores 1, and any other document 0."""
    scores = hits[np.r_[split.training, split.test]].astype(np.float32)
    return scored(lambda _, judge: scores[judge], split.training_responsive, split.folds, len(scores))
