from hypothesis import given
from hypothesis import strategies as st

from tarapp.loadfile.records import QUOTE, SEPARATOR, delimited
from tarapp.loadfile.writing import DAT_ENCODING, dat_line, opt_lines

cells = st.text(st.sampled_from('aþÞ",\\契'), min_size=1, max_size=8)


@given(st.lists(st.lists(cells, min_size=3, max_size=3), min_size=1, max_size=4))
def test_a_dat_reads_back(tmp_path, rows):
    (path := tmp_path / "a.dat").write_text("".join(map(dat_line, rows)), DAT_ENCODING, newline="")
    assert [row.cells for row in delimited(path, DAT_ENCODING, SEPARATOR, QUOTE)] == rows


def test_a_value_cannot_break_its_line():
    assert dat_line(["a\r\nb\x14c"]) == "þa®b cþ\r\n"


def test_opticon_lines():
    lines = opt_lines("VOL001", [("A1", "IMAGES/001/A1.tif"), ("A2", "IMAGES/001/A2.tif")], 2)
    assert list(lines) == ["A1,VOL001,IMAGES\\001\\A1.tif,Y,,,2\r\n", "A2,VOL001,IMAGES\\001\\A2.tif,,,,\r\n"]
