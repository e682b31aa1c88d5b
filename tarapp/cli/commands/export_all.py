from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.safety.open_export import export_everything


@click.command("export-all")
@matter_argument
@click.argument("folder", type=PATH)
@json_option
def command(path: Path, folder: Path, as_json: bool) -> None:
    """Export originals, text, coding and the ledger in open formats, unencrypted."""
    with opened(path, write=True) as matter:
        emit(asdict(run(export_everything(matter, folder))), as_json)
