from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.ids import resolve_ids
from tarapp.matter.produce.clawback import claw_back


@click.command("clawback")
@matter_argument
@click.argument("folder", type=PATH)
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--not-privileged", is_flag=True, help="Withhold them without coding them privileged.")
@json_option
def command(path: Path, folder: Path, ids: tuple[str, ...], not_privileged: bool, as_json: bool) -> None:
    """Mark produced documents as clawed back, and write their replacement slip sheets inside FOLDER."""
    with opened(path, write=True) as matter:
        done = run(claw_back(matter, resolve_ids(matter, ids, sequestered=True), folder, not not_privileged))
    groups = {"replaced": done.replaced, "natives_to_destroy": done.natives, "quoted_in": done.quoting}
    emit({"folder": done.folder} | {name: [it.range for it in group] for name, group in groups.items()}, as_json)
