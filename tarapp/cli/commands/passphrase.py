from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, new_passphrase, run, unlocking
from tarapp.matter.matter import Matter
from tarapp.matter.safety.passphrase import change_passphrase


@click.command("passphrase")
@matter_argument
@json_option
def command(path: Path, as_json: bool) -> None:
    """Add or change the passphrase. The new one comes from a prompt or TARAPP_NEW_PASSPHRASE."""

    def checked(passphrase: str | None) -> str | None:
        with Matter.open(path, passphrase, read_only=True):
            return passphrase

    run(change_passphrase(path, unlocking(checked), new_passphrase()))
    emit({"encrypted": True}, as_json)
