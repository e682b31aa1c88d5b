"""Dates as load files spell them. The order of day and month is never guessed."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

_NUMERIC = re.compile(r"(?<![\d./:-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_BLANK = re.compile(r"[0\W]*|n/?a|null|none|nan|undated|unknown", re.IGNORECASE)
_AMERICAN = re.compile(  # as Windows names them, with summer time
    r"(?:\((?:UTC|GMT)-0[5-8]:00\) )?(Eastern|Central|Mountain|Pacific)(?: Standard)?(?: Time)?(?: \(US & Canada\))?",
    re.IGNORECASE,
)
_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_ZONES = {name: hours * 3600 for name, hours in _HOURS.items()}


def date_order(values: Iterable[str]) -> tuple[bool | None, str]:
    """Whether the day comes first, if the values show it; and if they do not, one that could be read either way."""
    shown, doubtful = set(), ""
    for value in values:
        if found := _NUMERIC.search(value):
            first, second = int(found[1]), int(found[3])
            if 0 < min(first, second) <= 12 < max(first, second) <= 31:
                shown.add(first > 12)
            elif first != second and 0 < min(first, second) <= max(first, second) <= 12:
                doubtful = doubtful or value
    return (shown.pop(), "") if len(shown) == 1 else (None, doubtful)


def read_date(value: str, time: str, day_first: bool | None, zone: tzinfo) -> datetime | None:
    """None for a blank. Raises ValueError for what is not a whole date. `zone` is for times that name none."""
    if _BLANK.fullmatch(value):
        return None
    try:
        date = _date(value, day_first)
        if time and not _BLANK.fullmatch(time) and date.time() == datetime.min.time():
            date = _parsed(f"{date.date()} {time}")
    except (OverflowError, OSError) as error:
        raise ValueError(value) from error
    if not 1000 < date.year < 9999:
        raise ValueError(value)
    return date if date.utcoffset() is not None else date.replace(tzinfo=zone)


def read_zone(name: str) -> tzinfo | None:
    """None for a name that is not known."""
    if name.endswith("Coordinated Universal Time"):
        return UTC
    if american := _AMERICAN.fullmatch(name):
        return ZoneInfo(f"US/{american[1].title()}")
    with suppress(ValueError, KeyError, OSError):
        return ZoneInfo(name)
    with suppress(ValueError, OverflowError):  # "UTC-05:00" means five hours behind, which the parser would turn round
        return _parsed(f"2000-01-01 00:00 {re.sub('(UTC|GMT) ?(?=[+-])', '', name)}").tzinfo
    return None


def _date(value: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", value):  # a spreadsheet's count of days
        seconds = round(float(value.replace(",", ".")) * 86400)
        return datetime.fromisoformat("1899-12-30") + timedelta(seconds=seconds)
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{13}", value):
        return datetime.fromtimestamp(float(value) / (1000 if len(value) == 13 and value.isdigit() else 1), UTC)
    if found := _NUMERIC.search(value):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        day, month = (first, second) if (first > 12 if day_first is None else day_first) else (second, first)
        year += 0 if year > 99 else 1900 if year >= 69 else 2000  # as POSIX reads two digits
        value = f"{datetime(year, month, day, tzinfo=UTC).date()}{value[found.end() :]}"
    with suppress(ValueError):
        return datetime.fromisoformat(value)
    return _parsed(value)


def _parsed(value: str) -> datetime:
    from dateutil.parser import parse

    with warnings.catch_warnings(action="ignore"):  # of an unknown zone, which is then left out
        one, other = (
            parse(value[:100], default=datetime.fromisoformat(day), tzinfos=_ZONES)
            for day in ("2000-01-01", "2004-03-02")
        )
    if one != other:  # the parser fills in what is left out
        raise ValueError(value)
    date: datetime = one
    return date
