from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.domain.documents import control_number
from tarapp.matter.team.conflicts import conflicts


@click.command("conflicts")
@matter_argument
@json_option
def command(path: Path, as_json: bool) -> None:
    """List what reviewers have coded differently. The lead's own call settles each."""
    with opened(path) as matter:
        found = [{"id": control_number(one.number), "field": one.kind, "coding": str(one)} for one in conflicts(matter)]
    emit(found, as_json)
