from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.produce.bates import volumes


@click.command("volumes")
@matter_argument
@json_option
def command(path: Path, as_json: bool) -> None:
    """List the volumes that have been produced."""
    with opened(path) as matter:
        rows = [
            {
                "volume": it.name,
                "date": it.event.time[:10],
                "format": it.format,
                "documents": len(it.numbers),
                "first_bates": it.numbering(it.first),
                "last_bates": it.numbering(it.last),
                "folder": it.facts["folder"],
            }
            for it in volumes(matter)
        ]
    emit(rows, as_json)
