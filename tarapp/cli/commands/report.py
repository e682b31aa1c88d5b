from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.validation.report import export_report


@click.command("report")
@matter_argument
@click.argument("destination", metavar="FILE", type=PATH)
@click.option(
    "--private", is_flag=True, help="For your own file: adds titles, tags, searches and costs. Never serve it."
)
@click.option("--reason", default="", help="Why the review stopped, in your own words.")
@json_option
def command(path: Path, destination: Path, private: bool, reason: str, as_json: bool) -> None:
    """Write the validation report, as .pdf or .html, and its audit file."""
    with opened(path, write=True) as matter:
        emit(asdict(run(export_report(matter, destination, private, reason))), as_json)
