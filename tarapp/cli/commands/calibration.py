from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.validation.calibrating import diagrams_of


@click.command("calibration")
@matter_argument
@json_option
def command(path: Path, as_json: bool) -> None:
    """Compare scores, as they stood before each call, with the calls."""
    with opened(path) as matter:
        diagrams = diagrams_of(matter)
    if as_json:
        emit([diagram.figures() for diagram in diagrams], True)
        return
    for diagram in diagrams:
        columns, rows = diagram.table()
        emit([diagram.title, diagram.reading], False)
        emit([dict(zip(columns, row, strict=True)) for row in rows], False)
        emit(diagram.figures()["probabilities"], False)
