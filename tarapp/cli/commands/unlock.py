from pathlib import Path

import click

from tarapp.cli.commands.import_ import read_waiting_scans
from tarapp.cli.common import emit, json_option, matter_argument, opened, run


@click.command("unlock")
@matter_argument
@click.option("--password", "passwords", multiple=True, required=True, help="May be repeated.")
@json_option
def command(path: Path, passwords: tuple[str, ...], as_json: bool) -> None:
    """Try passwords on the matter's encrypted documents."""
    from tarapp.matter.collect.importing import locked_documents, retry_passwords

    with opened(path, write=True) as matter:
        totals = run(retry_passwords(matter, passwords))
        read_waiting_scans(matter)
        emit(
            {"opened": totals.updated, "documents": totals.documents, "encrypted": len(locked_documents(matter))},
            as_json,
        )
