from pathlib import Path

import click

from tarapp.cli.common import FILE, emit, json_option, matter_argument, run, unlocking
from tarapp.matter.team.merging import open_packet


@click.command("open-packet")
@click.argument("packet", metavar="FILE.tarpack", type=FILE)
@matter_argument
@json_option
def command(packet: Path, path: Path, as_json: bool) -> None:
    """Make a reviewer's own copy from a work packet, or top up the one that is there."""
    emit({"matter": unlocking(lambda passphrase: run(open_packet(packet, path, passphrase)))}, as_json)
