from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run
from tarapp.matter.search.searching import find
from tarapp.matter.team.assignments import assign, deal_sample


@click.command("assign")
@matter_argument
@click.argument("reviewers", metavar="REVIEWER...", nargs=-1, required=True)
@click.option(
    "--count", type=click.IntRange(1), help="How many documents in all. The default is 500 for each reviewer."
)
@click.option("--double", type=click.FloatRange(0, 100), default=0, help="The percentage that two code blind.")
@click.option("--query", help="Deal only this search's hits. Coded ones get a blind second reading.")
@click.option("--sample", help="Deal out this open sample, such as S1, in place of ranked documents.")
@json_option
def command(
    path: Path,
    reviewers: tuple[str, ...],
    count: int | None,
    double: float,
    query: str | None,
    sample: str | None,
    as_json: bool,
) -> None:
    """Deal the best-ranked unread documents evenly among reviewers."""
    if sample and (count or double or query):
        raise click.UsageError("A sample is dealt whole, so --sample takes no --count, --double or --query.")
    with opened(path, write=True) as matter:
        if sample:
            dealt = deal_sample(matter, reviewers, sample)
        else:
            within = find(matter, query) if query else None
            dealt = run(assign(matter, reviewers, count or 500 * len(reviewers), double / 100, within))
    emit(list(map(asdict, dealt)), as_json)
