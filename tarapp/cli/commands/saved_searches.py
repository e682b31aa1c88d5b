from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.search.saved_searches import delete_search, saved_searches


@click.command("saved-searches")
@matter_argument
@click.option("--delete", metavar="NAME", help="Delete this one.")
@json_option
def command(path: Path, delete: str | None, as_json: bool) -> None:
    """List the saved searches. Save one with `search --save`."""
    with opened(path, write=delete is not None) as matter:
        if delete is not None:
            delete_search(matter, delete)
        emit([{"name": name, "query": query} for name, query in saved_searches(matter).items()], as_json)
