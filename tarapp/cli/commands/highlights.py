from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.search.highlight_sets import (
    COLOURS,
    checked_set,
    delete_highlight_set,
    highlight_sets,
    save_highlight_set,
)


@click.command("highlights")
@matter_argument
@click.argument("name", required=False)
@click.argument("terms", metavar="[TERM]...", nargs=-1)
@click.option("--colour", type=click.Choice(list(COLOURS), case_sensitive=False), default="Green", show_default=True)
@click.option("--delete", is_flag=True, help="Delete the set of this name.")
@json_option
def command(path: Path, name: str | None, terms: tuple[str, ...], colour: str, delete: bool, as_json: bool) -> None:
    """List the sets of terms that are highlighted in every document, or save one under NAME."""
    if delete and (name is None or terms):
        raise click.UsageError("--delete takes a set's name, and no terms.")
    with opened(path, write=name is not None) as matter:
        if name is not None and delete:
            delete_highlight_set(matter, name)
        elif name is not None:
            save_highlight_set(matter, checked_set(name, COLOURS[colour], terms))
        colours = {tone: colour for colour, tone in COLOURS.items()}
        sets = highlight_sets(matter)
    emit([{"name": it.name, "colour": colours[it.tone], "shown": it.shown, "terms": it.terms} for it in sets], as_json)
