from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run
from tarapp.matter.verifying import verify


@click.command("verify")
@matter_argument
@json_option
def command(path: Path, as_json: bool) -> None:
    """Check a matter's ledger and its stored originals."""
    with opened(path) as matter:
        verdict = run(verify(matter))
    emit({"ok": verdict.ok, **asdict(verdict)}, as_json)
    if not verdict.ok:
        raise click.ClickException(verdict.faults[0])
