from dataclasses import asdict
from fractions import Fraction

import click

from tarapp.cli.common import emit, json_option, level_option
from tarapp.domain.errors import TarappError
from tarapp.stats.intervals import Interval, Stratum, elusion_recall, proportion

_COUNT = click.IntRange(0)
_confidence = level_option("--confidence", "Confidence", default="95%", help="For example 95% or 0.95.")


@click.group("stats")
def command() -> None:
    """Exact intervals from counts, with no matter."""


def _show(name: str, interval: Interval, as_json: bool) -> None:
    emit(asdict(interval) if as_json else {name: str(interval)}, as_json)


@command.command()
@click.argument("hits", metavar="K", type=_COUNT)
@click.argument("sample", metavar="N", type=click.IntRange(1))
@click.option("--population", type=_COUNT, help="How many documents the sample was drawn from.")
@_confidence
@json_option
def interval(hits: int, sample: int, population: int | None, confidence: Fraction, as_json: bool) -> None:
    """The responsive share of a population, when K of a random N were responsive."""
    _show("responsive", proportion(hits, sample, population, float(1 - confidence)), as_json)


@command.command()
@click.option("--found", type=_COUNT, required=True, help="Responsive documents found before the sample.")
@click.option("--unread", type=_COUNT, required=True, help="Documents that the sample was drawn from.")
@click.option("--hits", type=_COUNT, required=True, help="Responsive documents in the sample.")
@click.option("--sample", type=_COUNT, required=True, help="The size of the sample.")
@_confidence
@json_option
def elusion(found: int, unread: int, hits: int, sample: int, confidence: Fraction, as_json: bool) -> None:
    """Recall, from one random sample of the unread documents."""
    if unread and not sample:
        raise TarappError("A sample of 0 says nothing about the unread documents.")
    alpha = float(1 - confidence)
    _show("recall", elusion_recall(found, Stratum(unread, sample, hits), alpha), as_json)
