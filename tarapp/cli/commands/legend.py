from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.ids import resolve_ids
from tarapp.matter.produce.protection import set_legend


@click.command("legend")
@matter_argument
@click.argument("text")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@json_option
def command(path: Path, text: str, ids: tuple[str, ...], as_json: bool) -> None:
    """Give documents a confidentiality legend of their own. An empty TEXT takes it away."""
    with opened(path, write=True) as matter:
        set_legend(matter, numbers := set(resolve_ids(matter, ids)), text)
    emit({"documents": len(numbers)}, as_json)
