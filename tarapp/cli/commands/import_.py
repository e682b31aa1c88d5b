from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.domain.errors import TarappError
from tarapp.loadfile.fields import field_named
from tarapp.loadfile.layout import Layout, Undecided, propose

if TYPE_CHECKING:
    from tarapp.matter.matter import Matter

_FAULTS_SHOWN = 20
_UNPRINTED = dict.fromkeys([*range(32), *range(127, 160)], " ")  # a load file must not drive the terminal


@click.command("import")
@matter_argument
@click.argument("sources", metavar="SOURCE...", type=PATH, nargs=-1, required=True)
@click.option("--custodian", help="Whose files these are. Without it, each top folder names a custodian.")
@click.option("--password", "passwords", multiple=True, help="For encrypted files. May be repeated.")
@click.option("--no-ocr", is_flag=True, help="Leave scans to be read later.")
@click.option("--field", "fields", multiple=True, metavar="COLUMN=FIELD", help="What a load file's column holds.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How a load file writes 01/02/2024.")
@click.option("--overlay", is_flag=True, help="Update the documents that a load file's rows name, and add none.")
@click.option("--preview", is_flag=True, help="Show how the load files would be read, and import nothing.")
@json_option
def command(
    path: Path,
    sources: tuple[Path, ...],
    custodian: str | None,
    passwords: tuple[str, ...],
    no_ocr: bool,
    fields: tuple[str, ...],
    dates: str | None,
    overlay: bool,
    preview: bool,
    as_json: bool,
) -> None:
    """Add folders, mailboxes, archives and load files to a matter, which is created if it is missing."""
    from tarapp.matter.collect.collecting import deficiencies
    from tarapp.matter.collect.importing import import_sources, load_files_in

    layouts = load_files_in(sources)
    for source, found in layouts.items():
        if (fields or overlay) and not found and source.is_file():
            found = [propose(source.resolve())]
        layouts[source] = [_adjusted(layout, fields, dates, overlay) for layout in found]
    every = [layout for found in layouts.values() for layout in found]
    if (fields or overlay) and not every:
        raise TarappError("--field and --overlay need a load file, and none was found.")
    if preview:
        emit([row for layout in every for row in _mapping(layout)], as_json)
        return
    for layout in every:
        try:
            layout.check()
        except Undecided as error:
            raise TarappError(f"{error} Use {error.option}.") from error
        if layout.note:
            click.echo(layout.note, err=True)
    for source in [it for it, found in layouts.items() if not found and it.suffix.lower() in (".csv", ".tsv")]:
        click.echo(
            f"{source.name} names no text column, so it is one document. For one to a row, use --field COLUMN=text.",
            err=True,
        )
    with opened(path, create=True) as matter:
        before = matter.catalogue.present
        totals = run(import_sources(matter, sources, custodian, passwords, layouts))
        if not no_ocr:
            read_waiting_scans(matter)
        catalogue = matter.catalogue
        added = catalogue.present & ~catalogue.fit(before)
        totals = replace(totals, problems=int((added & ~catalogue.with_problem(None)).sum()))
        faults = deficiencies(matter) if every else []
    if not (totals.documents or totals.duplicates or totals.already or totals.updated):
        click.echo("No document was found. `tarapp collection --list all` shows what the sources held.", err=True)
    for fault in faults[:_FAULTS_SHOWN]:
        click.echo(
            f"{fault.load_file}, line {fault.line}, {fault.document!r}: {fault.fault}. {fault.detail}".translate(
                _UNPRINTED
            ),
            err=True,
        )
    if len(faults) > _FAULTS_SHOWN:
        click.echo(f"`tarapp deficiencies` lists all {len(faults):,}.", err=True)
    emit({**totals.named(), "already": totals.already, "updated": totals.updated, "deficiencies": len(faults)}, as_json)


def read_waiting_scans(matter: "Matter") -> None:
    from tarapp.ingest.ocr.tesseract import NoTesseract
    from tarapp.matter.collect.ocr import read_scans

    try:
        run(read_scans(matter))
    except NoTesseract as error:
        click.echo(error, err=True)


def _adjusted(layout: Layout, fields: tuple[str, ...], dates: str | None, overlay: bool) -> Layout:
    for column, _, field in (choice.rpartition("=") for choice in fields if layout.columns):
        layout = layout.with_field(column, field_named(field))
    return replace(layout, overlay=overlay, day_first=None if dates is None else dates == "day-first")


def _mapping(layout: Layout) -> list[dict[str, str]]:
    columns = zip(layout.columns, layout.fields, layout.examples(), strict=True)
    return [
        {"file": layout.path.name, "column": name, "field": field, "example": first} for name, field, first in columns
    ]
