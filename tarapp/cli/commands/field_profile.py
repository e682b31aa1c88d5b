from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.produce.field_profiles import DATE_STYLES, STANDARD, Profile, profiles, save_profile


@click.command("field-profile")
@matter_argument
@click.argument("name", default="")
@click.argument("fields", metavar="[FIELD[=COLUMN]]...", nargs=-1)
@click.option("--dates", type=click.Choice(list(DATE_STYLES)), default=STANDARD.dates)
@json_option
def command(path: Path, name: str, fields: tuple[str, ...], dates: str, as_json: bool) -> None:
    """Save a recipient's load file fields, in order, under NAME. With no NAME, list the profiles."""
    with opened(path, write=bool(name)) as matter:
        if name:
            pairs = (field.partition("=") for field in fields)
            columns = tuple((field.upper(), column or field.upper()) for field, _, column in pairs)
            save_profile(matter, Profile(name, columns or STANDARD.columns, dates))
        known = profiles(matter)
    emit([{"name": it.name, "dates": it.dates, "columns": [name for _, name in it.columns]} for it in known], as_json)
