from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.review.exporting import export_coding


@click.command("export")
@matter_argument
@click.argument("file", metavar="FILE.csv", type=PATH)
@json_option
def command(path: Path, file: Path, as_json: bool) -> None:
    """Export calls, tags and scores as CSV."""
    with opened(path) as matter:
        emit({"documents": run(export_coding(matter, file, retrain=True))}, as_json)
