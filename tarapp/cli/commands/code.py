from pathlib import Path

import click

from tarapp.cli.common import FILE, emit, json_option, matter_argument, opened
from tarapp.matter.review.call_files import apply_calls, read_calls


@click.command("code")
@matter_argument
@click.argument("file", metavar="FILE.csv", type=FILE)
@click.option("--read", "attested", is_flag=True, help="Attest that a reviewer read each of these documents.")
@click.option("--reviewer", help="Sign in under this name first.")
@json_option
def command(path: Path, file: Path, attested: bool, reviewer: str | None, as_json: bool) -> None:
    """Import calls from a table with the columns id and call, and optionally privileged and tags."""
    with opened(path, write=True) as matter:
        calls = read_calls(matter, file)
        if reviewer is not None:
            matter.sign_in(reviewer)
        apply_calls(matter, calls, attested)
    emit({"coded": calls.count}, as_json)
