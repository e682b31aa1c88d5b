from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.review.learning import request_of, set_request


@click.command("request")
@matter_argument
@click.argument("wording", required=False)
@json_option
def command(path: Path, wording: str | None, as_json: bool) -> None:
    """Show or set the wording of the request for production, from which the ranking starts."""
    with opened(path, write=wording is not None) as matter:
        if wording is not None:
            set_request(matter, wording)
        emit({"request": request_of(matter)}, as_json)
