from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.domain.items import Disposition
from tarapp.matter.collect.collecting import account, item_row, items, rename_custodian

_ITEM_KEYS = ("disposition", "id", "custodian", "source_path", "note")


@click.command("collection")
@matter_argument
@click.option(
    "--list",
    "listed",
    type=click.Choice(["all", *(it.value for it in Disposition), "problem"]),
    help="List these items.",
)
@click.option("--by", type=click.Choice(["source", "custodian", "type"]), help="Give the totals for each.")
@click.option("--report", type=PATH, help="Save the processing report, as .pdf or .html.")
@click.option("--rename", nargs=2, metavar="OLD NEW", help="Rename a custodian, or merge two.")
@json_option
def command(
    path: Path, listed: str | None, by: str | None, report: Path | None, rename: tuple[str, str] | None, as_json: bool
) -> None:
    """Account for everything that was imported."""
    with opened(path, write=bool(rename)) as matter:
        if rename:
            rename_custodian(matter, *rename)
        if report:
            from tarapp.matter.collect.processing_report import save_processing_report

            run(save_processing_report(matter, report))
        found = account(matter)
        if listed:
            ids = found.whole.problems if listed == "problem" else found.whole.ids(*{listed} - {"all"})
            emit([dict(zip(_ITEM_KEYS, item_row(item), strict=True)) for item in items(matter, ids)], as_json)
        elif by == "type":
            emit([{"type": kind, "documents": int(mask.sum())} for kind, mask in found.kinds], as_json)
        elif by:
            shares = (
                found.custodians if by == "custodian" else [(source.path, share) for source, share in found.sources]
            )
            emit([{by: name, **share.totals.named()} for name, share in shares], as_json)
        else:
            emit(found.whole.totals.named(), as_json)
