"""A play's standing as the charts and sentences that a client sees."""

from dataclasses import dataclass

import numpy as np

from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.matter.demo.standing import EVERYTHING, KEYWORDS, TAR, Standing, Way
from tarapp.stats.intervals import percent, percent_down
from tarapp.stats.levels import spelled

_POINTS = 150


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
        f"The keywords bring in {keywords.read:,} documents and find {keywords.found():,}. "
        f"TAR has read {standing.read:,} and found {standing.ways[TAR].found():,}."
    )


def certificate_words(standing: Standing) -> str:
    proof = standing.proof
    tally, goal = proof.tally, proof.goal
    if not proof.certified:
        return proof.reading if proof.drawn else "Random draws are mixed into the review until the target is proven."
    if tally.exhausted or not tally.draws:
        return f"Only {tally.pile:,} documents are unread, too few to bring recall below {spelled(goal.target)}."
    return (
        f"We drew {tally.draws:,} unread documents at random. Had we missed more than {spelled(1 - goal.target)}, we "
        f"would expect those draws to turn up {tally.credit(tally.breaking_point):.1f} responsive documents or more. "
        f"They turned up {tally.hits:,}. However often we checked, the chance of ever passing while short of "
        f"{spelled(goal.target)} is at most {spelled(1 - goal.confidence)}."
    )


def beside_the_truth(standing: Standing) -> list[tuple[str, str, str, str]]:
    """For each claim: what it is about, the estimate, a note on it, and the truth."""
    claims = []
    if (elusion := standing.elusion) and elusion.finished:
        fewest, most = elusion.stratum.bounds(0.025)
        left = f"about {elusion.stratum.expected(True):,.0f}"
        claims.append(("Responsive, left unread", left, f"{fewest:,} to {most:,}", f"{elusion.truly_left:,}"))
        truth = percent(elusion.truly_found / standing.responsive)
        claims.append(("Recall when sampled", percent(elusion.recall.estimate), elusion.recall.range, truth))
    note = f"certified at {spelled(standing.proof.goal.confidence)} confidence" * standing.proof.certified
    bound = f"at least {percent_down(standing.proof.bound)}"
    return [*claims, ("Recall at the end", bound, note, percent(standing.true_recall()))]


def error_words(standing: Standing) -> str:
    tar, (agreed, made) = standing.ways[TAR], standing.agreed
    said = [f"You agreed with the answers on {agreed} of {made}."] * bool(made)
    if standing.recall_as_coded != standing.true_recall() or tar.found() != tar.right.sum():
        said.append(
            f"Samples measure recall as the reviewer codes it, which was {percent(standing.recall_as_coded)}. They "
            "cannot see the reviewer's own mistakes. Reading everything, this reviewer would have reached "
            f"{percent(standing.true_recall(EVERYTHING))}."
        )
    return " ".join(said)
