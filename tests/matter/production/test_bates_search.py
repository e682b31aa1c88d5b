import numpy as np
import pytest

from tarapp.domain.query import QueryError
from tarapp.matter.search.searching import find


def test_any_page_of_our_production_is_found_by_its_number(case):
    case.add("A line\n" * 150, "Short")
    case.produce(prefix="AC24_")
    last = case.rows(next(case.folder.iterdir()))[1]["BEGBATES"]
    assert int(last[-7:]) > 2

    def found(query):
        return np.flatnonzero(find(case.matter, query)).tolist()

    assert found("bates:ac24_0000002") == found("AC24_0000002") == found("bates:2") == [1]
    assert found(last) == found("bates>AC24_0000001 NOT id:1") == [2]
    assert found(f"AC24_0000002-{last}") == found("bates:AC24*") == [1, 2]
    assert found("bates:AC24_0000099") == found("XYZ0000002") == []
    for mistyped in ("bates:XYZ0000002", "bates:XYZ*"):
        with pytest.raises(QueryError, match="productions use AC24_"):
            found(mistyped)
