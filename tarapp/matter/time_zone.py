"""Chooses the zone in which a matter's dates are shown, searched and produced."""

from zoneinfo import available_timezones

from tarapp.domain.errors import TarappError
from tarapp.matter.matter import TIME_ZONE, Matter


def set_time_zone(matter: Matter, typed: str) -> None:
    matter.require_whole("Setting the time zone")
    zones = {name.casefold(): name for name in available_timezones()}
    if not (zone := zones.get(typed.strip().casefold())):
        raise TarappError(f"{typed!r} is not a time zone. Name one such as America/Chicago, Europe/London or UTC.")
    if zone != matter.time_zone.key:
        matter.ledger.replace(TIME_ZONE, {"zone": zone})
