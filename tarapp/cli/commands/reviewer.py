from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.team.assignments import outstanding


@click.command("reviewer")
@matter_argument
@click.argument("name", required=False)
@json_option
def command(path: Path, name: str | None, as_json: bool) -> None:
    """Show or change who is reviewing in this copy."""
    with opened(path, write=name is not None) as matter:
        if name is not None:
            matter.sign_in(name)
        emit({"reviewer": matter.reviewer, "outstanding": int(outstanding(matter, matter.reviewer).sum())}, as_json)
