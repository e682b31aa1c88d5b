from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened
from tarapp.matter.safety.backups import Backups


@click.command("backup")
@matter_argument
@click.option("--list", "only_list", is_flag=True, help="List the backups, and make none.")
@click.option("--folder", type=PATH, help="Keep them in this folder from now on.")
@json_option
def command(path: Path, only_list: bool, folder: Path | None, as_json: bool) -> None:
    """Back up the work now, and list the backups."""
    with opened(path, write=bool(folder) or not only_list) as matter:
        backups = matter.part(Backups)
        if folder:
            backups.keep_in(folder)
        elif not only_list:
            backups.make()
        emit(list(map(asdict, backups.listed())), as_json)
