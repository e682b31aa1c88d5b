from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, opened_to_cache, run
from tarapp.domain.calls import Call
from tarapp.matter.ids import resolve_ids
from tarapp.matter.search.kin import code_group, duplicates_of, more_like, thread_of


@click.command("similar")
@matter_argument
@click.argument("document", metavar="ID")
@click.option("--count", type=click.IntRange(1), default=20, show_default=True, help="How many like documents to list.")
@click.option("--duplicates", is_flag=True, help="List its near-duplicate group instead.")
@click.option("--thread", is_flag=True, help="List its email thread instead.")
@click.option(
    "--code",
    type=click.Choice([Call.RESPONSIVE.value, Call.NOT_RESPONSIVE.value]),
    help="Code the uncoded documents of that group or thread. They do not count as read.",
)
@json_option
def command(
    path: Path, document: str, count: int, duplicates: bool, thread: bool, code: str | None, as_json: bool
) -> None:
    """List the documents most like one."""
    if (duplicates and thread) or (code and not (duplicates or thread)):
        raise click.UsageError("Give one of --duplicates and --thread.")
    with opened(path, write=True) if code else opened_to_cache(path) as matter:
        [number] = resolve_ids(matter, [document])
        finding = thread_of if thread else duplicates_of
        kin = run(finding(matter, number) if thread or duplicates else more_like(matter, number, count))
        if code:
            code_group(matter, kin.numbers, Call(code))
        rows, zone = [], matter.time_zone
        for member in kin.members:
            found, header = member.document, member.document.header
            row: dict[str, object] = {"id": found.id, "source_id": found.source_id}
            if thread:
                row |= {"depth": member.depth, "inclusive": member.inclusive}
            if duplicates:
                row["likeness"] = 1.0 if member.likeness is None else member.likeness
            date = header.date and header.date.astimezone(zone).isoformat()
            rows.append(row | {"call": matter.coding.call(found.number), "date": date, "title": found.title})
    emit(rows, as_json)
