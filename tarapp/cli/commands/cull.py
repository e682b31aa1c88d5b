from datetime import datetime
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.domain.items import Kind
from tarapp.matter.collect.culling import cull, culls, held_only_by, of_kinds, outside_dates, reverse_cull

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("cull")
@matter_argument
@click.option("--before", type=_DAY, help="Cull families dated before this day.")
@click.option("--after", type=_DAY, help="Cull families dated after this day.")
@click.option("--type", "kinds", multiple=True, type=click.Choice([kind.value for kind in Kind], case_sensitive=False))
@click.option("--custodian", "custodians", multiple=True, help="Cull what only these custodians held.")
@click.option("--reverse", metavar="ID", help="Bring a cull's documents back.")
@json_option
def command(
    path: Path,
    before: datetime | None,
    after: datetime | None,
    kinds: tuple[str, ...],
    custodians: tuple[str, ...],
    reverse: str | None,
    as_json: bool,
) -> None:
    """Set documents aside by date, type or custodian, and list the culls that stand."""
    asked = sum(map(bool, (before or after, kinds, custodians, reverse)))
    if asked > 1:
        raise click.UsageError("Make one cull at a time, so that each has its own count and can be reversed alone.")
    with opened(path, write=bool(asked)) as matter:
        if reverse:
            reverse_cull(matter, reverse)
        elif kinds:
            cull(matter, *of_kinds(matter, list(map(Kind, kinds))))
        elif custodians:
            cull(matter, *held_only_by(matter, custodians))
        elif asked:
            cull(matter, *outside_dates(matter, before and before.date(), after and after.date()))
        emit(
            [{"id": it.id, "documents": it.count, "reason": it.reason, "by": it.reviewer} for it in culls(matter)],
            as_json,
        )
