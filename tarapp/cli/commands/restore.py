from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from tarapp.cli.common import FILE, emit, json_option, matter_argument, opened, unlocking
from tarapp.matter.safety.restoring import rebuild, restore


@click.command("restore")
@matter_argument
@click.argument("backup", metavar="BACKUP.tarback", type=FILE)
@click.option("--turn-back", is_flag=True, help="Also put all coding back as it was at the backup.")
@json_option
def command(path: Path, backup: Path, turn_back: bool, as_json: bool) -> None:
    """Bring back work from a backup. If MATTER does not exist, it is made from the backup, without documents."""
    if not path.exists():
        with unlocking(partial(rebuild, backup, path)) as matter:
            click.echo("Now import the same sources again. Each document will find its coding.", err=True)
            emit({"events": len(matter.ledger.events), "documents": 0}, as_json)
        return
    with opened(path, write=True) as matter:
        emit(asdict(unlocking(lambda passphrase: restore(matter, backup, passphrase, turn_back))), as_json)
