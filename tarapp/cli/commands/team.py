from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.team.report import COLUMNS, team_report


@click.command("team")
@matter_argument
@json_option
def command(path: Path, as_json: bool) -> None:
    """Show each reviewer's progress, pace, agreement and overturn rate."""
    with opened(path) as matter:
        standings = team_report(matter)
    emit(
        [
            {**asdict(one), "kappa": one.agreement.kappa, "overlap": one.overlap, "overturn_rate": one.overturn_rate}
            if as_json
            else dict(zip(COLUMNS, one.in_words(), strict=True))
            for one in standings
        ],
        as_json,
    )
