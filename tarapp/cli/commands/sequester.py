from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.domain.documents import control_number
from tarapp.matter.ids import resolve_ids
from tarapp.matter.produce.sequestering import restore, sequester, sequestered


@click.command("sequester")
@matter_argument
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--reason", default="")
@click.option("--restore", "back", is_flag=True, help="Bring them back.")
@json_option
def command(path: Path, ids: tuple[str, ...], reason: str, back: bool, as_json: bool) -> None:
    """Hide documents everywhere, with their attachments and copies. It prints all that are now sequestered."""
    with opened(path, write=bool(ids)) as matter:
        if (numbers := resolve_ids(matter, ids, sequestered=True)) and back:
            restore(matter, numbers)
        elif numbers:
            sequester(matter, numbers, reason)
        emit({"sequestered": [*map(control_number, sequestered(matter))]}, as_json)
