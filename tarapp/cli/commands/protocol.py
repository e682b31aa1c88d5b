from fractions import Fraction
from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, level_option, matter_argument, opened, run
from tarapp.matter.validation.protocol import METHODS, export_protocol


@click.command("protocol")
@matter_argument
@click.argument("destination", metavar="FILE", type=PATH)
@click.option("--method", type=click.Choice(list(METHODS)), default="certificate", show_default=True)
@level_option("--target", "The target", help="Also sets the matter's target.  [default: 80%]")
@level_option("--confidence", "Confidence", help="Also sets the matter's confidence.  [default: 95%]")
@json_option
def command(
    path: Path, destination: Path, method: str, target: Fraction | None, confidence: Fraction | None, as_json: bool
) -> None:
    """Write a one-page protocol for the other side, as .pdf or .html, and set the matter to follow it."""
    with opened(path, write=True) as matter:
        run(export_protocol(matter, destination, method, target, confidence))
        emit({"protocol": destination, "ledger_hash": matter.ledger.hash}, as_json)
