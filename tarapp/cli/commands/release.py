from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.ids import resolve_ids
from tarapp.matter.produce.clawback import lift
from tarapp.matter.produce.protection import Protection, release


@click.command("release")
@matter_argument
@click.argument("name", metavar="ID")
@click.option("--withdraw", is_flag=True, help="Withhold it again.")
@click.option("--lift-clawback", is_flag=True, help="Take back its clawback instead.")
@json_option
def command(path: Path, name: str, withdraw: bool, lift_clawback: bool, as_json: bool) -> None:
    """Mark one privileged document Produce with redactions."""
    with opened(path, write=True) as matter:
        [number] = resolve_ids(matter, [name])
        if lift_clawback:
            lift(matter, [number])
        else:
            release(matter, number, not withdraw)
        emit({"withheld": bool(Protection(matter).withheld[number])}, as_json)
