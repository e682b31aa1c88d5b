from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.team.assignments import recall


@click.command("recall-assignment")
@matter_argument
@click.argument("reviewer")
@json_option
def command(path: Path, reviewer: str, as_json: bool) -> None:
    """Take back the documents that a reviewer has not returned."""
    with opened(path, write=True) as matter:
        emit({"recalled": recall(matter, reviewer)}, as_json)
