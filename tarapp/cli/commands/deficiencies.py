from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.collect.collecting import deficiencies


@click.command("deficiencies")
@matter_argument
@click.option("--save", type=PATH, help="Save the list for the other side, as .pdf, .html or .csv.")
@json_option
def command(path: Path, save: Path | None, as_json: bool) -> None:
    """List the Bates gaps and overlaps, missing files, broken families and bad rows of imported load files."""
    with opened(path) as matter:
        if save:
            from tarapp.matter.collect.processing_report import save_deficiencies

            run(save_deficiencies(matter, save))
        emit([found._asdict() for found in deficiencies(matter)], as_json)
