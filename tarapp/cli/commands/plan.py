from dataclasses import asdict, replace
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.validation import planning, spending
from tarapp.matter.validation.samples import Purpose

_PRICE = click.FloatRange(0)


@click.group("plan")
def command() -> None:
    """What a sample could prove, and what the review costs."""


@command.command()
@matter_argument
@click.argument("kind", type=click.Choice([purpose.value for purpose in Purpose], case_sensitive=False))
@click.option("--size", type=click.IntRange(1, 50_000), help="A size to add to the usual ones.")
@click.option("--richness", type=click.FloatRange(0, 1), help="The responsive share to assume, such as 0.02.")
@json_option
def sample(path: Path, kind: str, size: int | None, richness: float | None, as_json: bool) -> None:
    """What each size could prove, and its hours at this reviewer's pace."""
    with opened(path) as matter:
        plan = planning.plan_sample(matter, Purpose(kind), size, richness)
    emit(asdict(plan) if as_json else [asdict(option) for option in plan.options], as_json)
    if not as_json:
        emit([line for line in (plan.basis, plan.warning) if line], False)


@command.command()
@matter_argument
@click.option("--read", type=_PRICE, help="Set the price of reading a document.")
@click.option("--miss", type=_PRICE, help="Set the price of missing a responsive one.")
@click.option("--over", type=_PRICE, help="Set the price of producing one that is not responsive.")
@json_option
def cost(path: Path, as_json: bool, **prices: float | None) -> None:
    """The cost of each further find, the total at your prices, and what has been saved."""
    given = {name: price for name, price in prices.items() if price is not None}
    with opened(path, write=bool(given)) as matter:
        spending.set_prices(matter, replace(spending.prices_of(matter), **given))
        spent = spending.spending_of(matter)
    saved = {"hours_saved": spent.pace.hours(spent.never_read), "saved": spent.saved}
    emit({**asdict(spent), "total": spent.total, **saved} if as_json else dict(spent.facts()), as_json)
