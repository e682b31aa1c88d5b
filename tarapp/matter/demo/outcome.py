"""A play's standing as the charts and sentences that a client sees."""

from dataclasses import dataclass

import numpy as np

from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.domain.counting import plural
from tarapp.matter.demo.standing import EVERYTHING, KEYWORDS, TAR, Standing, Way
from tarapp.stats.intervals import ALPHA, percent, percent_down
from tarapp.stats.levels import spelled

_POINTS = 150
_INSIDE = "The sample's range held the number that it set out to estimate."
_OUTSIDE = "This sample was unlucky: its range missed the number. At 95% confidence, up to one sample in twenty does."


@dataclass(frozen=True)
class Rates:
    documents_an_hour: int = 50
    price_an_hour: int = 75

    def hours(self, documents: int) -> float:
        return documents / self.documents_an_hour

    def cost(self, documents: int) -> float:
        return self.hours(documents) * self.price_an_hour


def _curve(way: Way, hits: np.ndarray) -> Series:
    steps = np.unique(np.linspace(0, len(hits), _POINTS).round().astype(int))
    return Series(way.name, Shape.LINE, way.tone, steps.tolist(), np.r_[0, hits.cumsum()][steps].tolist())


def race_chart(standing: Standing) -> Chart:
    """The other ways are drawn only as far as TAR has read, so that the total is not given away."""
    read, ways = standing.read, standing.ways.values()
    reading = f"The same reviewer, the same {read:,} documents' worth of time, three orders of reading."
    most = max(way.found(read) for way in ways)
    across = Axis("Documents read", (0, min(standing.documents, max(100, read * 1.1))))
    up = Axis("Found responsive", (0, max(20, most * 1.05)))
    return Chart("Responsive documents found", reading, across, up, [_curve(way, way.called[:read]) for way in ways])


def hours_chart(standing: Standing, rates: Rates) -> Chart:
    ways = list(standing.ways.values())
    hours = [round(rates.hours(way.read), 1) for way in ways]
    reading = f"At {rates.documents_an_hour:,} documents an hour."
    across = Axis("", (-0.6, len(ways) - 0.4), names=[way.name for way in ways])
    bars = Series("Hours", Shape.BARS, Tone.ACCENT, range(len(ways)), hours)
    return Chart("Hours of reading", reading, across, Axis("Hours"), [bars])


def truth_chart(standing: Standing) -> Chart:
    total, end = standing.responsive, standing.documents
    series = [_curve(way, way.right) for way in standing.ways.values()]
    series.append(Series(f"All {total:,} responsive", Shape.GUIDE, Tone.INK, [0, end], [total, total]))
    reached = [f"{way.name} {percent(standing.true_recall(way.name), 0)}" for way in standing.ways.values()]
    axes = Axis("Documents read", (0, end)), Axis("Truly responsive, found", (0, total))
    return Chart("Each way, to its end", f"True recall: {', '.join(reached)}.", *axes, series)


def keyword_verdict(standing: Standing) -> str:
    if not (keywords := standing.ways.get(KEYWORDS)):
        return ""
    return (
        f"The keywords bring in {plural(keywords.read)} and find {keywords.found():,}. "
        f"TAR has read {standing.read:,} and found {standing.ways[TAR].found():,}."
    )


def certificate_words(standing: Standing) -> str:
    proof = standing.proof
    tally, goal = proof.tally, proof.goal
    if not proof.certified:
        return proof.reading if proof.drawn else "Random draws are mixed into the review until the target is proven."
    if tally.exhausted or not tally.draws:
        return f"With only {plural(tally.pile)} unread, recall cannot be below {spelled(goal.target)}."
    return (
        f"We drew {plural(tally.draws, 'unread document')} at random. "
        f"Had we missed more than {spelled(1 - goal.target)}, we "
        f"would expect those draws to turn up {tally.credit(tally.breaking_point):.1f} responsive documents or more. "
        f"They turned up {tally.hits:,}. However often we checked, the chance of ever passing while short of "
        f"{spelled(goal.target)} is at most {spelled(1 - goal.confidence)}."
    )


def has_mistakes(standing: Standing) -> bool:
    everything = standing.ways[EVERYTHING]
    return not everything.found() == everything.right.sum() == standing.responsive


def beside_the_truth(standing: Standing) -> list[list[str]]:
    """A table with its headings. A second line in a cell is a note.

    A sample estimates what the reviewer would call responsive, so with a fallible reviewer there are two truths.
    """
    table = [["", "The estimate", "The truth\nas coded", "The truth\nby the key"]]
    if (sample := standing.elusion) and sample.finished:
        fewest, most = sample.stratum.bounds(ALPHA / 2)
        left = f"{sample.stratum.expected(True):,.0f}\n{fewest:,} to {most:,}"
        table.append(["Missed\nin the unread pile", left, f"{sample.left_as_coded:,}", f"{sample.truly_left:,}"])
        truths = sample.found / max(1, sample.found + sample.left_as_coded), sample.truly_found / standing.responsive
        estimate = f"{percent(sample.recall.estimate)}\n{sample.recall.range}"
        table.append(["Recall\nwhen sampled", estimate, *map(percent, truths)])
    bound = f"{percent_down(standing.proof.bound)}\nor more" + ", certified" * standing.proof.certified
    table.append(["Recall\nat the end", bound, percent(standing.recall_as_coded), percent(standing.true_recall())])
    if not has_mistakes(standing):
        table[0][2] = "The truth"
        return [line[:3] for line in table]
    return table


def truth_words(standing: Standing) -> str:
    agreed, made = standing.agreed
    said = [f"You agreed with the answer key on {agreed} of {made}."] * bool(made)
    if (sample := standing.elusion) and sample.finished:
        fewest, most = sample.stratum.bounds(ALPHA / 2)
        inside = fewest <= sample.left_as_coded <= most
        said.append(_INSIDE if inside else _OUTSIDE)
    if has_mistakes(standing):
        said.append(
            "A sample measures what the reviewer would code responsive, and cannot see their mistakes. "
            "Neither can reading everything: that way, this reviewer "
            f"would have reached a recall of {percent(standing.true_recall(EVERYTHING))}."
        )
    return " ".join(said)
