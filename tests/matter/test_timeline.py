from zoneinfo import ZoneInfo

import numpy as np
import pytest

from tarapp.domain.catalogue import NO_DATE
from tarapp.matter.timeline import timeline


def line_of(*days):
    dates = np.array([np.datetime64(day, "s").astype(int) if day else NO_DATE for day in days])
    return timeline(dates, np.ones(len(dates), bool), ZoneInfo("UTC"))


@pytest.mark.parametrize("copies", [1, 10])
def test_wrong_clocks_do_not_stretch_the_scale(copies):
    line = line_of("1979-12-31", "2044-01-04", None, *[f"2001-{month:02}-15" for month in range(1, 13)] * copies)
    assert list(line.periods) == [f"2001-{month:02}" for month in range(1, 13)]
    assert line.chart("Hits").reading.endswith("Not shown: 1 earlier, 1 later, 1 undated.")


def test_a_burst_does_not_hide_the_quiet_years():
    line = line_of(*["2001-10-16"] * 80, *[f"{year}-03-01" for year in range(1995, 2005)] * 2)
    assert sum(map(len, line.periods.values())) == 100


def test_nothing_dated():
    assert line_of(None).chart("Hits").reading == "None has a date. Not shown: 1 undated."
