from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, new_passphrase, opened, run
from tarapp.matter.team.packets import write_packet


@click.command("packet")
@matter_argument
@click.argument("reviewer")
@click.argument("file", metavar="FILE.tarpack", type=PATH)
@click.option("--own-passphrase", is_flag=True, help="Ask for a passphrase to use in place of the matter's.")
@json_option
def command(path: Path, reviewer: str, file: Path, own_passphrase: bool, as_json: bool) -> None:
    """Write a reviewer's work packet, or its top-up."""
    with opened(path, write=True) as matter:
        emit(asdict(run(write_packet(matter, reviewer, file, new_passphrase() if own_passphrase else None))), as_json)
