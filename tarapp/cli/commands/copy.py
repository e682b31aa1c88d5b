from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.safety.copies import full_copy


@click.command("copy")
@matter_argument
@click.argument("file", metavar="COPY.tarproj", type=PATH)
@json_option
def command(path: Path, file: Path, as_json: bool) -> None:
    """Save a full copy: documents and work."""
    with opened(path, write=True) as matter:
        emit({"copy": run(full_copy(matter, file))}, as_json)
