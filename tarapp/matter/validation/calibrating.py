"""Whether scores behave like probabilities, among documents served and in the unread pile."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call
from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.domain.counting import plural
from tarapp.matter.matter import Matter
from tarapp.matter.review.progress import served_scores
from tarapp.matter.validation.batches import Batches
from tarapp.matter.validation.samples import NO, YES, frozen_set, samples_of
from tarapp.stats.calibration import Calibration, ProbabilityMap, calibration, probability_map

_SHOWN_SCORES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True, eq=False)
class Diagram:
    title: str
    scope: str
    numbers: Numbers
    found: Calibration | None
    probabilities: ProbabilityMap | None = None
    span: tuple[float, float] = (0, 0)  # of the scores seen

    @property
    def reading(self) -> str:
        if not (found := self.found):
            return "No scored document has been coded this way yet."
        return (
            f"Over {plural(found.count)}, a score is {found.ece * 100:.1f} points from the responsive share (ECE). "
            f"Its average squared error (Brier) is {found.brier:.3f}, against {found.baseline:.3f} for always guessing."
        )

    @property
    def probability_rows(self) -> list[tuple[float, float]]:
        """Scores and their tested probabilities, only within the range of scores that was drawn."""
        scores = [score for score in _SHOWN_SCORES if self.span[0] <= score <= self.span[1]]
        return list(zip(scores, self.probabilities(scores).tolist(), strict=True)) if self.probabilities else []

    def chart(self) -> Chart:
        series = [Series("If scores were probabilities", Shape.GUIDE, Tone.MUTED, [0, 1], [0, 1])]
        for name, tone, exact in (("Calls, with 95% intervals", Tone.RESPONSIVE, True), ("Weighted", Tone.GOLD, False)):
            if bins := [one for one in (self.found.bins if self.found else ()) if bool(one.interval) == exact]:
                points, limits = ([one.score for one in bins], [one.rate for one in bins]), [b.interval for b in bins]
                low, high = [one.low for one in limits if one], [one.high for one in limits if one]
                documents = [self.numbers[one.members] for one in bins]
                series.append(Series(name, Shape.POINTS, tone, *points, low, high, documents))
        if rows := self.probability_rows:
            series.append(Series("Probability", Shape.LINE, Tone.GREEN, [x for x, _ in rows], [y for _, y in rows]))
        axes = Axis("Score before the call", (0, 1)), Axis("Responsive", (0, 1), percent=True)
        return Chart(self.title, self.reading, *axes, series)

    def table(self) -> tuple[list[str], list[tuple[str, int, int, str]]]:
        rows = [
            (f"{one.start:.1f} to {one.end:.1f}", one.count, one.hits, str(one.interval or f"{one.rate:.1%}, weighted"))
            for one in (self.found.bins if self.found else ())
        ]
        return ["Score", "Documents", "Responsive", "Responsive share"], rows

    def figures(self) -> dict[str, Any]:
        found = self.found
        bins = [
            {"from": one.start, "to": one.end, "count": one.count, "responsive": one.hits, "rate": one.rate}
            | {"low": one.interval and one.interval.low, "high": one.interval and one.interval.high}
            for one in (found.bins if found else ())
        ]
        return {
            "diagram": self.title,
            "documents": len(self.numbers),
            **{name: found and getattr(found, name) for name in ("brier", "baseline", "ece")},
            "bins": bins,
            "probabilities": [{"score": x, "probability": round(y, 3)} for x, y in self.probability_rows],
        }


def _first_scores(matter: Matter, numbers: Numbers) -> NDArray[np.float64]:
    """The score frozen before each document's first call. Any later one comes from a model that has seen a call."""
    histories = (matter.coding.calls.history(number) for number in numbers.tolist())
    firsts = (next((mark.payload for mark in marks if mark.payload["value"] != Call.SKIP), {}) for marks in histories)
    return np.array([first.get("score", np.nan) for first in firsts], float)


def _random(matter: Matter, title: str, scope: str, numbers: Numbers, responsive: Mask, weights: Any) -> Diagram:
    with matter.ledger.lock:
        scores = _first_scores(matter, numbers)
    known = ~np.isnan(scores)
    scores, responsive, weights = scores[known], responsive[known], weights[known]
    if not len(scores):
        return Diagram(title, scope, numbers[known], None)
    mapped = probability_map(scores, responsive) if np.ptp(weights) == 0 else None
    span = float(scores.min()), float(scores.max())
    return Diagram(title, scope, numbers[known], calibration(scores, responsive, weights), mapped, span)


def diagrams_of(matter: Matter) -> list[Diagram]:
    """First the documents served, then one for each source of random draws from the unread, or one empty one."""
    numbers, scores, responsive = served_scores(matter)
    scope = "It describes only the range of scores that was served."
    served = Diagram("Calibration of documents served", scope, numbers, calibration(scores, responsive))
    with matter.ledger.lock:
        log, coding = matter.part(Batches), matter.coding
        drawn = (draws := log.draws()).numbers[: log.counted(draws)]
        drawn = drawn[(coding.responsive | coding.not_responsive)[drawn]]
        piles = [(sample, frozen_set(matter, sample, "pile")) for sample in samples_of(matter) if sample.finished]
    scope = "Each draw stands for the pile and the model of its own time, not the final ones."
    title = "Calibration in the unread pile"
    pooled = _random(matter, f"{title}: certificate draws", scope, drawn, coding.responsive[drawn], np.ones(len(drawn)))
    unread = [pooled]
    for sample, pile in piles:
        kept = pile[sample.numbers] & np.isin(sample.answers, (YES, NO))
        weights = np.array([one["population"] / one["sampled"] for one in sample.design["strata"]])[sample.strata[kept]]
        scope = "Documents of the sample that nobody had read, each weighted by its chance of being drawn."
        yes = sample.answers[kept] == YES
        unread.append(_random(matter, f"{title}: {sample.name}", scope, sample.numbers[kept], yes, weights))
    return [served, *([diagram for diagram in unread if diagram.found] or [pooled])]
