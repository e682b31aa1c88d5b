"""What a sample shows, and whether the matter has changed under it."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tarapp.domain.calls import Call
from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.domain.counting import plural
from tarapp.matter.matter import Matter
from tarapp.matter.validation.designs import CODED_NO, CODED_YES
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.samples import NO, OPEN, UNDECIDED, YES, Purpose, Sample, frozen_set, samples_of
from tarapp.stats.agreement import Agreement
from tarapp.stats.intervals import Interval, Stratum, percent, share, stratified_recall
from tarapp.stats.levels import spelled


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    produced: bool
    counts: Stratum  # of the documents coded so far
    rate: Interval


@dataclass(frozen=True, eq=False)
class Result:
    sample: Sample
    rows: list[Row]
    measures: dict[str, Interval]  # empty until the last document is coded
    agreement: Agreement | None
    changes: list[str]  # since the draw

    @property
    def stale(self) -> bool:
        return bool(self.changes)

    @property
    def state(self) -> str:
        return "stale" if self.stale and self.sample.finished else self.sample.state

    @property
    def warning(self) -> str:
        if not self.stale or self.sample.abandoned:
            return ""
        describes = "Its result will describe" if self.sample.is_open else "It describes"
        return f"Stale: since the draw, {' and '.join(self.changes)}. {describes} the matter as it was."

    @property
    def hits(self) -> int:
        return sum(row.counts.hits for row in self.rows)

    @property
    def counts(self) -> str:
        sample, undecided = self.sample, sum(row.counts.undecided for row in self.rows)
        coded = f"{sample.coded:,} coded" if sample.finished else f"{sample.coded:,} of {sample.size:,} coded"
        if sample.design["until"] and sample.is_open:
            return f"{sample.coded:,} coded, {self.hits:,} responsive of the {sample.design['until']:,} wanted"
        return f"{coded}, {self.hits:,} responsive" + f", {undecided:,} undecided" * bool(undecided)

    @property
    def provisional(self) -> float | None:
        """The responsive share so far, with no interval: stopping at a good moment would void one."""
        only = [row.counts for row in self.rows if len(self.rows) == 1 or not row.produced]
        return only[0].hits / only[0].sampled if len(only) == 1 and only[0].sampled else None

    @property
    def reading(self) -> str:
        if not self.measures:
            return f"{self.counts}. No claim is made from an unfinished sample."
        name, interval = next(iter(self.measures.items()))
        return f"{name}: {interval}, at {spelled(1 - self.sample.alpha)} confidence."

    def figures(self) -> dict[str, Any]:
        sample, hidden = self.sample, self.sample.is_open and len(self.rows) > 1
        strata = [
            {"name": row.name, "hash": design["hash"], "population": design["population"]}
            | ({} if hidden else asdict(row.counts))
            for row, design in zip(self.rows, sample.design["strata"], strict=True)
        ]
        return {
            "name": sample.name,
            "kind": sample.purpose.value,
            "state": self.state,
            "size": sample.size,
            "coded": sample.coded,
            "responsive": self.hits,
            "seed": sample.seed.get("seed"),
            "strata": strata,
            "measures": {name.lower().replace(" ", "_"): asdict(found) for name, found in self.measures.items()},
            "kappa": self.agreement and self.agreement.kappa,
            "overlap": self.agreement and self.agreement.overlap,
            "changes": self.changes,
        }


def _rows(sample: Sample) -> list[Row]:
    rows = []
    for at, stratum in enumerate(sample.design["strata"]):
        answers = sample.answers[sample.strata == at]
        counts = Stratum(stratum["population"], *map(count, (answers != OPEN, answers == YES, answers == UNDECIDED)))
        rate = share(counts, sample.alpha, not stratum["produced"]) if sample.finished else Interval(None, 0, 1)
        rows.append(Row(stratum["name"], stratum["produced"], counts, rate))
    return rows


def _measures(sample: Sample, rows: list[Row]) -> dict[str, Interval]:
    purpose, by_name = sample.purpose, {row.name: row.rate for row in rows}
    if purpose.of_everything:
        return {"Richness": rows[0].rate}
    if purpose is Purpose.PRECISION:
        return {"Precision": rows[0].rate}
    produced, left = [row for row in rows if row.produced], [row for row in rows if not row.produced]
    if purpose is Purpose.DECILES:
        return {"Responsive in the top decile": rows[0].rate}
    if purpose.is_audit:
        return {"Responsive on a second look": rows[0].rate}
    read = Stratum(*[sample.design["found"]] * 3)
    sides = [read, *(row.counts for row in produced)], [row.counts for row in left]
    measures = {"Recall": stratified_recall(*sides, sample.alpha)}
    if elusion := by_name.get("Unread") or by_name.get("Not selected"):
        measures["Elusion"] = elusion
    if precision := by_name.get(CODED_YES) or by_name.get("Selected"):
        measures["Precision"] = precision
    if (kept := by_name.get(CODED_YES)) and kept.estimate is not None:
        measures["Responsive calls overturned"] = Interval(1 - kept.estimate, 1 - kept.high, 1 - kept.low)
    if CODED_NO in by_name:
        measures["Not responsive calls overturned"] = by_name[CODED_NO]
    return measures


def _agreement(rows: list[Row]) -> Agreement | None:
    """Between the first calls and the blind ones, with each stratum weighted up to its population."""
    coded = {row.name: row.counts for row in rows}
    if CODED_YES not in coded or CODED_NO not in coded:
        return None
    yes, no = coded[CODED_YES], coded[CODED_NO]
    kept, overturned = yes.expected(False), no.expected(True)
    return Agreement(kept, yes.population - kept, overturned, no.population - overturned)


def _changes(matter: Matter, sample: Sample) -> list[str]:
    now = population_of(matter)
    coding, covered, changes = now.coding, frozen_set(matter, sample, "covered"), []
    if moved := count(covered ^ now.covered):
        changes.append(f"{plural(moved)} joined or left the review")
    if not sample.purpose.of_everything and (sample.purpose.is_audit or not sample.design["subject"]):
        recoded = frozen_set(matter, sample, "pile") ^ now.pile
        recoded |= frozen_set(matter, sample, "responsive") ^ coding.responsive
        recoded |= frozen_set(matter, sample, "not_responsive") ^ coding.not_responsive
        recoded[sample.numbers] = False
        if others := count(recoded & covered & now.covered):
            changes.append(f"{plural(others, 'call')} {'was' if others == 1 else 'were'} made or changed")
    for_sample = np.zeros(len(sample.numbers), bool)
    for letter, call in ((YES, Call.RESPONSIVE), (NO, Call.NOT_RESPONSIVE)):
        for_sample |= (sample.answers == letter) & ~(coding.calls.where(call) | coding.calls.conflicts)[sample.numbers]
    if overturned := count(for_sample):
        changes.append(f"{plural(overturned, 'call')} of the sample itself changed")
    return changes


def result_of(matter: Matter, sample: Sample) -> Result:
    with matter.ledger.lock:
        changes = _changes(matter, sample)
    rows = _rows(sample)
    if not sample.finished:
        return Result(sample, rows, {}, None, changes)
    return Result(sample, rows, _measures(sample, rows), _agreement(rows), changes)


def results_of(matter: Matter) -> list[Result]:
    return [result_of(matter, sample) for sample in samples_of(matter)]


def agreement_reading(agreement: Agreement) -> str:
    kappa = "undefined" if agreement.kappa is None else f"{agreement.kappa:.2f}"
    return f"kappa {kappa}, overlap {percent(agreement.overlap)}, same call on {percent(agreement.raw)}"


def strata_chart(result: Result) -> Chart:
    sample, rows = result.sample, result.rows if result.sample.finished else []
    rates = [row.rate for row in rows]
    bars = Series(
        "Responsive",
        Shape.BARS,
        Tone.RESPONSIVE,
        range(len(rows)),
        [rate.estimate or 0 for rate in rates],
        [rate.low for rate in rates],
        [rate.high for rate in rates],
        [sample.numbers[sample.strata == at] for at in range(len(rows))],
    )
    deciles = sample.purpose is Purpose.DECILES
    names = [row.name.removeprefix("Decile ").removesuffix(" (highest)") for row in rows]
    across = Axis("Score decile, highest first" if deciles else "Group", names=names)
    reading = f"The responsive share of each group, with {spelled(1 - sample.alpha)} intervals."
    return Chart(sample.title, reading, across, Axis("Responsive", percent=True), [bars])
