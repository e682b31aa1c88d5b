from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.validation.protocol import METHODS, export_protocol
from tarapp.stats.levels import level


@click.command("protocol")
@matter_argument
@click.argument("destination", metavar="FILE", type=PATH)
@click.option("--method", type=click.Choice(list(METHODS)), default="certificate", show_default=True)
@click.option("--target", help="Also sets the matter's target.  [default: 80%]")
@click.option("--confidence", help="Also sets the matter's confidence.  [default: 95%]")
@json_option
def command(
    path: Path, destination: Path, method: str, target: str | None, confidence: str | None, as_json: bool
) -> None:
    """Write a one-page protocol for the other side, as .pdf or .html, and set the matter to follow it."""
    wanted = None if target is None else level(target, "The target")
    sureness = None if confidence is None else level(confidence, "Confidence")
    with opened(path, write=True) as matter:
        run(export_protocol(matter, destination, method, wanted, sureness))
        emit({"protocol": destination, "ledger_hash": matter.ledger.hash}, as_json)
