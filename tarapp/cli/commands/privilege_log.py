from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.matter.ids import resolve_ids
from tarapp.matter.produce.privilege_log import COLUMNS, edit_entries, export_log, privilege_log


@click.command("privilege-log")
@matter_argument
@click.argument("file", type=PATH, required=False)
@click.option("--edit", "ids", metavar="ID", multiple=True, help="The entry to give a description or a basis.")
@click.option("--description")
@click.option("--basis")
@json_option
def command(
    path: Path, file: Path | None, ids: tuple[str, ...], description: str | None, basis: str | None, as_json: bool
) -> None:
    """Show the privilege log, or save it as FILE (.xlsx, .csv or .pdf)."""
    if bool(ids) == (description is None and basis is None):
        raise TarappError("--edit goes together with --description or --basis.")
    with opened(path, write=bool(file or ids)) as matter:
        edit_entries(matter, resolve_ids(matter, ids), description, basis)
        log = run(export_log(matter, file) if file else privilege_log(matter))
    entries = [dict(zip(COLUMNS, line.cells, strict=True)) for line in log.lines]
    faults = [f"{control_number(number)}: {fault}" for number, fault in log.discrepancies]
    totals = {"withheld": log.withheld, "redacted": log.redacted, "reconciles": not faults, "discrepancies": faults}
    if not (as_json or file):
        emit(entries, False)
    emit(totals | ({"entries": entries} if as_json else {}), as_json)
