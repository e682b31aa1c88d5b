from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.matter.time_zone import set_time_zone


@click.command("time-zone")
@matter_argument
@click.argument("zone", required=False)
@json_option
def command(path: Path, zone: str | None, as_json: bool) -> None:
    """Show or set the zone, such as America/Chicago, in which every date is shown, searched and produced."""
    with opened(path, write=zone is not None) as matter:
        if zone is not None:
            set_time_zone(matter, zone)
        emit({"time_zone": matter.time_zone.key}, as_json)
