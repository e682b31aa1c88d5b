"""The parts of the validation report that give results."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction

from tarapp.domain.counting import plural
from tarapp.domain.events import Event
from tarapp.matter.coding import SCOPE
from tarapp.matter.matter import Matter
from tarapp.matter.validation import designs
from tarapp.matter.validation.batches import DRAWN
from tarapp.matter.validation.calibrating import diagrams_of
from tarapp.matter.validation.cutoffs import Measurement, precision_warning
from tarapp.matter.validation.proof import GOAL, ISSUED, Proof, proof_chart
from tarapp.matter.validation.results import Result, agreement_reading, strata_chart
from tarapp.matter.validation.samples import Purpose, Sample, label_of
from tarapp.output.report import Block, Facts, Heading, Paragraph, Table
from tarapp.stats.confusion import Confusion
from tarapp.stats.intervals import percent, percent_down
from tarapp.stats.levels import spelled

NOT_PEER_REVIEWED = (
    "The certificate adapts published sequential tests, but this form of it has not been peer reviewed. "
    "Its proof is in the tarapp manual, under Statistics; have an independent statistician check it."
)


def when(matter: Matter, event: Event) -> str:
    return f"{datetime.fromisoformat(event.time).astimezone(matter.time_zone):%Y-%m-%d %H:%M %Z}"


def _compared(credit: float, required: float) -> tuple[str, str]:
    """Batches are sized to pass narrowly, so two places may not show which figure is the larger."""
    places = next((places for places in range(2, 9) if round(credit, places) != round(required, places)), 9)
    return f"{credit:.{places}f}", f"{required:.{places}f}"


def argument(proof: Proof) -> str:
    """The certificate in words for a court."""
    tally, goal = proof.tally, proof.goal
    if tally.exhausted and proof.certified:
        return (
            f"We read and coded {plural(tally.found)} as responsive, and left {tally.pile:,} unread. Even if every "
            f"unread one were responsive, recall would be at least {spelled(goal.target)}. No sampling is involved."
        )
    if not tally.draws or tally.breaking_point < 1:
        return ""
    expected, required = _compared(tally.credit(tally.breaking_point), tally.required)
    verdict = "so the test is passed" if tally.certified else "and the test is not passed"
    return (
        f"We drew {plural(tally.draws, 'unread document')} at random. "
        f"Had we missed more than {spelled(1 - goal.target)} of the responsive documents, "
        f"we would expect those draws to turn up {expected} "
        f"or more. They turned up {tally.hits:,}. For {tally.hits:,}, a table fixed in advance requires "
        f"{required}, {verdict}. However often we checked, the chance of ever passing while short of "
        f"{spelled(goal.target)} is at most {spelled(1 - goal.confidence)}."
    )


def proof_facts(proof: Proof) -> list[tuple[str, object]]:
    tally = proof.tally
    facts: list[tuple[str, object]] = [
        ("Target", str(proof.goal)),
        ("Read and coded responsive", tally.found),
        ("Not read, and open to the draws", tally.pile),
        ("Random draws counted", tally.draws),
        ("Draws that were responsive or undecided", tally.hits),
        ("Responsive documents missed, at most", tally.most_missed + tally.undecided),
    ]
    if proof.found_aside:
        facts.insert(2, ("Of those, since culled or sequestered", proof.found_aside))
    if tally.undecided:
        facts.append(("Undecided draws, counted as missed", tally.undecided))
    if proof.outside:
        worst = f"if every one were responsive, recall would be at least {percent_down(proof.bound_with_exclusions)}"
        facts.append(("Set aside before review, and not covered", f"{proof.outside:,}; {worst}"))
    return facts


def issued_rows(matter: Matter, proof: Proof) -> list[tuple[str, str, str, str]]:
    issued, rows = matter.ledger.of_kind(ISSUED), []
    for event in issued:
        figures = event.payload["figures"]
        stands = event is issued[-1] and proof.certified and figures == proof.figures()
        target, bound = spelled(figures["target"]), percent_down(figures["recall_at_least"])
        rows.append((when(matter, event), target, bound, "Current" if stands else "Superseded"))
    return rows


def certificate_section(matter: Matter, proof: Proof) -> Iterator[Block]:
    tally, ledger = proof.tally, matter.ledger
    yield Heading("The recall certificate")
    drawing = (
        "Documents were drawn at random from all that nobody had read, and were mixed into the review unmarked, with "
        "scores hidden."
    )
    yield Paragraph(
        f"{drawing if ledger.of_kind(DRAWN) else 'No random draw has been made for the certificate.'} There is one "
        "tally for the matter: it cannot be reset, and no draw can be cancelled. Documents coded in bulk, or culled "
        "after review began, count as unread and can be drawn."
    )
    if words := argument(proof):
        yield Paragraph(words)
    if proof.hold or tally.contradicted:
        yield Paragraph(proof.reading, "callout")
    seeds = [event.payload for event in ledger.of_kind(DRAWN)]
    supplied = [(ledger.by_hash[seed["batch"]].payload, seed["seed"]) for seed in seeds if seed["supplied"]]
    targets = dict.fromkeys(spelled(Fraction(one.payload["target"])) for one in ledger.of_kind(GOAL))
    widenings = [event for event in ledger.of_kind(SCOPE) if event.payload["widened"]]
    yield Facts(
        [
            *proof_facts(proof),
            ("Recall is at least", percent_down(proof.bound)),
            ("Fewest missed that would break the target", max(0, tally.breaking_point)),
            ("Draws made but not yet counted", proof.drawn - tally.draws),
            ("Batches of draws", f"{len(seeds):,}, of which {len(supplied):,} had a seed that was typed in"),
            ("Every target that was set", ", ".join(targets) or "None"),
            *(
                (f"Request widened, {when(matter, event)}", f"{plural(event.payload['returned'])} returned to review")
                for event in widenings
            ),
        ]
    )
    if supplied:  # so that the other side can see that these are the seeds it gave, for the piles it was told of
        lines = (
            f"{plural(pile['draws'], 'draw')} from the pile {pile['hash']}, with the seed {seed}"
            for pile, seed in supplied
        )
        yield Paragraph("\n".join(lines), "small")
    if len(seeds) > 1:
        yield proof_chart(matter)
    if rows := issued_rows(matter, proof):
        yield Table(["Certificate issued", "Target", "Recall at least", "Status"], rows)
    yield Paragraph(NOT_PEER_REVIEWED, "small")


def _seed(sample: Sample) -> str:
    if not sample.seed:
        return "None yet"
    timing = "known before the population was frozen" if sample.seed["foreknown"] else "supplied after the freeze"
    return f"{sample.seed['seed']} ({timing if sample.seed['supplied'] else 'made by the computer after the freeze'})"


def sample_facts(matter: Matter, result: Result, private: bool) -> list[tuple[str, object]]:
    sample, design = result.sample, result.sample.design
    facts: list[tuple[str, object]] = [*result.measures.items()]
    if result.agreement:
        facts.append(("First and blind calls", agreement_reading(result.agreement)))
    if design["subject"]:
        facts.append(("Measures", design["subject"] + f": {label_of(matter, sample.event)}" * private))
    if design["cutoff"]:
        facts.append(("Score cutoff", design["cutoff"]))
    if sample.purpose is Purpose.ELUSION and not design["subject"]:
        facts.append(("Found before the draw", design["found"]))
    if sample.purpose.of_everything:
        facts.append(("Kept out of training", design["held_out"]))
    if design["until"]:
        facts.append(("Drawn until", f"{plural(design['until'], 'responsive document')} turned up"))
    if sample.abandoned:
        facts.append(("Why it was abandoned", sample.end["reason"]))
    frozen = f"{when(matter, sample.event)}, at {spelled(1 - sample.alpha)} confidence"
    return [*facts, ("Frozen", frozen), ("Seed", _seed(sample))]


def strata_table(result: Result) -> Table:
    """While a sample is being coded, counts by group would give the groups away."""
    hidden, done = result.sample.is_open and len(result.rows) > 1, result.sample.finished
    rows = [
        (row.name, row.counts.population)
        + ((None,) * 3 if hidden else (row.counts.sampled, row.counts.hits, row.counts.undecided))
        + (str(row.rate) if done else "",)
        for row in result.rows
    ]
    return Table(["Drawn from", "Documents", "Coded", "Responsive", "Undecided", "Responsive share"], rows)


def sample_section(matter: Matter, result: Result, private: bool) -> Iterator[Block]:
    sample = result.sample
    yield Heading(f"{sample.title}: {result.state}", 2)
    yield Paragraph(designs.METHODS[sample.purpose])
    if result.warning:
        yield Paragraph(result.warning, "callout")
    if not sample.finished:
        yield Paragraph(result.reading)
    yield strata_table(result)
    yield Facts(sample_facts(matter, result, private))
    hashes = (f"{stratum['name']}: {stratum['hash']}" for stratum in sample.design["strata"])
    yield Paragraph("\n".join(["SHA-256 of each population, logged before the seed:", *hashes]), "small")
    if sample.finished and sample.purpose is Purpose.DECILES:
        yield strata_chart(result)


def attempts_table(matter: Matter, results: list[Result]) -> Table:
    rows = []
    for result in results:
        name, measure = next(iter(result.measures.items()), ("", ""))
        said = f"{name} {measure}" if name else "No claim"
        rows.append((result.sample.title, when(matter, result.sample.event)[:10], result.state, result.counts, said))
    return Table(["Sample", "Date", "Status", "Counts", "Result"], rows)


def confusion_table(confusion: Confusion) -> Table:
    rows = [("Selected", confusion.caught, confusion.extra), ("Not selected", confusion.missed, confusion.cleared)]
    return Table(["Control set", "Responsive", "Not responsive"], rows)


def measurement_section(matter: Matter, measurement: Measurement, private: bool) -> Iterator[Block]:
    figures, cutoff = measurement.figures(), measurement.cutoff
    yield Heading(f"{measurement.name}: {figures['of']}, on control set {measurement.control.name}", 2)
    at = "" if cutoff is None else f" at a cutoff of {cutoff:.4g}" if cutoff > -1e30 else ", which is all of them"
    named = f" ({label_of(matter, measurement.event)})" * private
    yield Paragraph(
        f"{when(matter, measurement.event)}{named}: {figures['selected']:,} selected{at}. {measurement.basis}"
    )
    stale = "Stale: the documents, or the control set's calls, have changed since it was drawn." * measurement.stale
    if warning := f"{stale} {precision_warning(measurement.confusion)}".strip():
        yield Paragraph(warning, "callout")
    yield confusion_table(measurement.confusion)
    yield Facts([(name.capitalize(), interval) for name, interval in measurement.measures.items()])


def calibration_section(matter: Matter) -> Iterator[Block]:
    if diagrams := [diagram for diagram in diagrams_of(matter) if diagram.found]:
        yield Heading("Calibration")
        yield Paragraph(
            "Each score was recorded before the document was read. A score is not a probability, and no claim of "
            "recall rests on one. Small samples inflate the calibration error."
        )
    for diagram in diagrams:
        yield diagram.chart()
        yield Paragraph(diagram.scope, "small")
        yield Table(*diagram.table())
        if rows := diagram.probability_rows:
            yield Table(["Score", "Probability, tested on later draws"], [(str(x), percent(y)) for x, y in rows])
