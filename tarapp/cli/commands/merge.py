from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from tarapp.cli.common import FILE, emit, json_option, matter_argument, opened, run, unlocking
from tarapp.matter.team.merging import Merged, merge


@click.command("merge")
@matter_argument
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@json_option
def command(path: Path, files: tuple[Path, ...], as_json: bool) -> None:
    """Merge returned work, a top-up packet, or the work in another copy of the matter."""

    def take(file: Path, passphrase: str | None) -> Merged:
        return run(merge(matter, file, passphrase))

    with opened(path, write=True) as matter:
        emit([{"file": file.name, **asdict(unlocking(partial(take, file)))} for file in files], as_json)
