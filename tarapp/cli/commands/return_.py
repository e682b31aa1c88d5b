from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened
from tarapp.matter.team.merging import return_work


@click.command("return")
@matter_argument
@click.argument("file", metavar="FILE.tarwork", type=PATH)
@json_option
def command(path: Path, file: Path, as_json: bool) -> None:
    """Write a reviewer's work to a small file for the lead."""
    with opened(path, write=True) as matter:
        emit(asdict(return_work(matter, file)), as_json)
