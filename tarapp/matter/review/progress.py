"""How the review is going: the count so far, and the live charts."""

from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call, How
from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.matter.coding import CALL, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner
from tarapp.stats.calibration import calibration

_SCORE_BANDS, _RECENT, _POINTS = 10, 50, 200
_DECISIVE = (Call.RESPONSIVE, Call.NOT_RESPONSIVE)


@dataclass(frozen=True)
class Tally:
    responsive: int
    not_responsive: int
    unread: int
    undecided: int
    in_conflict: int

    def __str__(self) -> str:
        counts = f"{self.responsive:,} responsive  ·  {self.not_responsive:,} not  ·  {self.unread:,} unread"
        rare = {"undecided": self.undecided, "in conflict": self.in_conflict}
        return counts + "".join(f"  ·  {count:,} {name}" for name, count in rare.items() if count)


def tally(matter: Matter) -> Tally:
    coding = matter.coding
    undecided, conflicts = coding.calls.where(Call.UNDECIDED), coding.calls.conflicts
    masks = coding.responsive, coding.not_responsive, coding.unread, undecided, conflicts
    return Tally(*(int(np.count_nonzero(mask & coding.active)) for mask in masks))


class _Readings:
    """Each document's first call on screen, with the score that was frozen before it. It only reads new events."""

    def __init__(self, matter: Matter):
        self._matter = matter
        self._seen = 0
        self._scores: dict[str, float] = {}

    def now(self) -> tuple[Coding, Numbers, np.ndarray]:
        """Those that are still coded one way or the other, in the order they were read, and their scores."""
        with self._matter.ledger.lock:
            coding, calls = self._matter.coding, self._matter.ledger.of_kind(CALL)
            for mark in calls[self._seen :]:
                call = mark.payload
                if call.get("how") == How.READ and call["value"] in _DECISIVE:
                    # A score given after an earlier call comes from a model that has seen the answer.
                    earlier = (self._matter.ledger.by_hash[digest].payload.get("value") for digest in mark.supersedes)
                    fresh = all(value == Call.SKIP for value in earlier)
                    self._scores.setdefault(call["documents"][0], call.get("score", np.nan) if fresh else np.nan)
            self._seen = len(calls)
            keys, scores = list(self._scores), np.array(list(self._scores.values()), float)
        numbers = coding.catalogue.numbers_of(keys)
        kept = (coding.responsive | coding.not_responsive)[numbers]
        return coding, numbers[kept], scores[kept]


def score_chart(matter: Matter) -> Chart:
    coding = matter.coding
    scores = matter.part(Learner).scores(coding.catalogue)
    scored = coding.active & ~np.isnan(scores)
    centres = list((np.arange(_SCORE_BANDS) + 0.5) / _SCORE_BANDS)

    def bars(name: str, tone: Tone, mask: Mask) -> Series:
        numbers = np.flatnonzero(mask & scored)
        bands = np.minimum(scores[numbers] * _SCORE_BANDS, _SCORE_BANDS - 1).astype(np.int8)
        documents = [numbers[bands == band] for band in range(_SCORE_BANDS)]
        listable = [] if matter.part(Review).blind else documents  # a bar's list would betray its documents' scores
        return Series(name, Shape.BARS, tone, centres, list(map(len, documents)), documents=listable)

    series = [
        bars("Responsive", Tone.RESPONSIVE, coding.responsive),
        bars("Not responsive", Tone.NOT_RESPONSIVE, coding.not_responsive),
        bars("Unread", Tone.MUTED, coding.unread),
    ]
    above = sum(series[2].y[_SCORE_BANDS // 2 :])
    reading = f"{above:,} unread at 0.5 or more. A score is not a probability."
    if not scored.any():
        waiting = matter.part(Learner).busy and coding.calls.marked.any()
        reading = "Preparing the scores…" if waiting else "Scores appear after a request is worded or a call is made."
    return Chart("Scores", reading, Axis("Score", (0, 1)), Axis("Documents", log=True), series)


def _thinned(count: int) -> Numbers:
    return np.unique(np.linspace(0, count, min(count, _POINTS) + 1).round().astype(np.int64))


def gain_chart(matter: Matter) -> Chart:
    coding, numbers, _ = matter.part(_Readings).now()
    found = np.concatenate([[0], np.cumsum(coding.responsive[numbers])])
    read, steps = len(numbers), _thinned(len(numbers))
    # The collection's true richness is unknown. What has been found so far is the least it can be.
    at_random = read * np.count_nonzero(coding.responsive & coding.active) / (int(coding.active.sum()) or 1)
    reading = (
        f"{found[-1]:,} responsive in {read:,} read. At random, about {at_random:,.0f} of those known would be found."
        if read
        else "The curve starts with your first call on screen."
    )
    series = [
        Series("This review", Shape.LINE, Tone.RESPONSIVE, steps.tolist(), found[steps].tolist()),
        Series("At random, of those known", Shape.GUIDE, Tone.INK, [0, read], [0, float(at_random)]),
    ]
    return Chart(
        "Responsive found",
        reading,
        Axis("Documents read", (0, max(read, 10))),
        Axis("Found", (0, max(int(found[-1]), 5))),
        series,
    )


def rate_chart(matter: Matter) -> Chart:
    coding, numbers, _ = matter.part(_Readings).now()
    found = np.concatenate([[0], np.cumsum(coding.responsive[numbers])])
    steps = _thinned(len(numbers))[1:]
    spans = np.minimum(steps, _RECENT)
    hits = found[steps] - found[steps - spans]
    reading = (
        f"{hits[-1]} of the last {spans[-1]} read were responsive."
        if len(steps)
        else "The rate starts with your first call on screen."
    )
    series = [Series(f"Of the last {_RECENT}", Shape.LINE, Tone.RESPONSIVE, steps.tolist(), (hits / spans).tolist())]
    return Chart(
        "Recent responsive rate",
        reading,
        Axis("Documents read", (0, max(len(numbers), 10))),
        Axis("Responsive", (0, 1), percent=True),
        series,
    )


def served_scores(matter: Matter) -> tuple[Numbers, np.ndarray, Mask]:
    """Documents read, the score that each had before it was read, and whether it is now responsive."""
    coding, numbers, scores = matter.part(_Readings).now()
    known = ~np.isnan(scores)
    return numbers[known], scores[known], coding.responsive[numbers[known]]


def calibration_chart(matter: Matter) -> Chart:
    numbers, scores, responsive = served_scores(matter)
    series = [Series("Ideal", Shape.GUIDE, Tone.MUTED, [0, 1], [0, 1])]
    reading = "Compares each score, as it stood before the call, with the call."
    if found := calibration(scores, responsive):
        bins = found.bins
        rates, intervals = [band.rate for band in bins], [band.interval for band in bins if band.interval]
        low, high = [interval.low for interval in intervals], [interval.high for interval in intervals]
        documents = [numbers[band.members] for band in bins]
        middles = [band.score for band in bins]
        series.append(
            Series("Calls, 95% interval", Shape.POINTS, Tone.RESPONSIVE, middles, rates, low, high, documents)
        )
        reading = (
            f"{found.count:,} read: mean score beforehand {scores.mean():.2f}, {responsive.mean():.0%} responsive."
        )
    return Chart(
        "Calibration", reading, Axis("Score before the call", (0, 1)), Axis("Responsive", (0, 1), percent=True), series
    )
