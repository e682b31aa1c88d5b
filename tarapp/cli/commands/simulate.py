from fractions import Fraction
from pathlib import Path
from statistics import median

import click

from tarapp.cli.common import FILE, emit, json_option, level_option, matter_argument, opened, run
from tarapp.matter.ids import resolve_ids
from tarapp.matter.review.simulation import Plan, read_answers, simulate


@click.command("simulate")
@matter_argument
@click.option("--qrels", type=FILE, required=True, help="A line of topic, tab and id for each responsive document.")
@click.option("--topic", required=True)
@click.option("--start", default="", metavar="ID,ID", help="Documents to read first.")
@click.option("--query", default="", help="The wording of the request.")
@click.option("--batch", type=click.Choice(["1", "growing"]), default="1", help="Calls between two trainings.")
@click.option("--until-recall", type=click.FloatRange(0, 1, min_open=True), help="Stop at this true recall.")
@click.option("--until-certified", is_flag=True, help="Mix in random draws, and stop once the target is proven.")
@level_option("--target", "The target", default="80%", help="The recall to prove.")
@level_option("--confidence", "Confidence", default="95%")
@click.option("--limit", type=click.IntRange(0), help="Read at most this many documents.")
@click.option("--seed", type=click.IntRange(0), default=0)
@json_option
def command(
    path: Path,
    qrels: Path,
    topic: str,
    start: str,
    query: str,
    batch: str,
    until_recall: float | None,
    until_certified: bool,
    target: Fraction,
    confidence: Fraction,
    limit: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Play a review with known answers. No call is saved."""
    if until_certified and until_recall:
        raise click.UsageError("Give --until-recall or --until-certified, not both.")
    goal = (target, confidence) if until_certified else None
    with opened(path) as matter:
        responsive = read_answers(matter, qrels, topic)
        first = resolve_ids(matter, [name.strip() for name in start.split(",") if name.strip()])
        plan = Plan(first, query, batch == "growing", until_recall, limit, seed, goal)
        outcome = run(simulate(matter, responsive, plan))
        order = [document.source_id for document in matter.documents(outcome.order)]
    result: dict[str, object] = {
        "read": len(order),
        "found": outcome.found,
        "responsive": len(responsive),
        "certified": outcome.certified,
    }
    if proof := outcome.proof:
        result |= {"draws": proof.tally.draws, "hits": proof.tally.hits, "recall_at_least": proof.bound}
    if as_json:
        emit({"order": order, "update_seconds": outcome.update_seconds, **result}, True)
    else:
        emit({**result, "median_update_seconds": median(outcome.update_seconds or [0.0])}, False)
