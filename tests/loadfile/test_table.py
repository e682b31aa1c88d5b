import csv
from datetime import UTC

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.domain.errors import TarappError
from tarapp.loadfile.dates import date_order, read_date
from tarapp.loadfile.table import read_table

ROWS = [["A1", "José, again"], ["A2", "two\nlines"]]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", 'id,text\nA1,"José, again"\nA2,"two\nlines"\n'.encode()),
        ("a.csv", 'Export of 3 May;\r\n;\r\nID;Text\r\n\r\nA1; José, again\r\nA2;"two\r\nlines"'.encode("utf-8-sig")),
        ("a.txt", 'id\ttext\nA1\tJosé, again\nA2\t"two\nlines"\n'.encode("utf-16")),
        ("a.dat", "þidþ\x14þtextþ\r\nþA1þ\x14þJosé, againþ\r\nþA2þ\x14þtwo®linesþ\r\n".encode("cp1252")),
        ("a.dat", "þidþ\x14þtextþ\nþA1þ\x14þJosé, againþ\nþA2þ\x14þtwo\nlinesþ\n".encode()),
        ("a.dat", "id|text\n^A1^|^José, again^\n^A2^|^two\nlines^\n".encode()),
        ("a.jsonl", b'{"id": "A1", "text": "Jos\\u00e9, again"}\n\n{"text": "two\\nlines", "id": "A2"}'),
    ],
)
def test_every_way_of_saving_reads_the_same(tmp_path, name, data):
    (path := tmp_path / name).write_bytes(data)
    table = read_table(path, ["id", "text"])
    assert table.find("text") == 1
    assert [row.cells for row in table.rows()] == ROWS


@pytest.mark.parametrize("line", ["A1,one, two", 'A1,"never closed'])
def test_a_faulty_row_is_named_and_swallows_no_other(tmp_path, line):
    (path := tmp_path / "a.csv").write_text(f"id,text\n{line}\nA2,fine\n")
    table = read_table(path, ["id", "text"])
    with pytest.raises(TarappError, match="line 2"):
        list(table.rows())
    assert [(row.cells[0], bool(row.fault)) for row in table.rows(keep_faulty=True)] == [("A1", True), ("A2", False)]


@given(
    st.lists(st.text('ab,;|"^þ\n\t é', min_size=1).map(lambda text: f"x{text}x"), min_size=1), st.sampled_from(",;\t|")
)
def test_what_a_spreadsheet_writes_comes_back(tmp_path, texts, separator):
    with (path := tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [row.cells[1] for row in read_table(path, ["id", "text"]).rows()] == texts


def test_the_order_of_day_and_month_is_never_guessed():
    assert date_order(["01/02/2024", "2024-05-06"]) == (None, "01/02/2024")
    assert date_order(["01/02/2024", "25/02/2024"]) == (True, "")
    assert date_order(["01/02/2024", "25/02/2024", "02/25/2024"]) == (None, "01/02/2024")
    assert date_order(["01/02/2024", "13/21/2024"]) == (None, "01/02/2024")


@pytest.mark.parametrize(
    ("day", "time"),
    [
        ("3/4/2024", "3:30 PM"),
        ("03.04.24 15:30", ""),
        ("20240304", "15:30:00"),
        ("4 March 2024 10:30 EST", ""),
        ("45355", "15:30"),
    ],
)
def test_dates(day, time):
    assert read_date(day, time, False, UTC).astimezone(UTC).isoformat() == "2024-03-04T15:30:00+00:00"


@pytest.mark.parametrize("value", ["13/21/2001", "March", "2024", "soon"])
def test_part_of_a_date_is_not_filled_in(value):
    with pytest.raises(ValueError):
        read_date(value, "", False, UTC)


def test_a_trade_mark_is_not_taken_for_a_line_break(tmp_path):
    (path := tmp_path / "a.dat").write_text("þidþ\x14þtextþ\nþA1þ\x14þWidget® prices®®Ask Acme®þ\n", "utf-8")
    assert [row.cells[1] for row in read_table(path, ["id", "text"]).rows()] == ["Widget® prices\n\nAsk Acme®"]
