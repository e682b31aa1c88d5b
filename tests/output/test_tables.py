import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.output.tables import as_text, as_typed, write_csv, write_xlsx

FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t=1"]


def test_no_csv_cell_begins_a_formula(tmp_path):
    write_csv(tmp_path / "t.csv", ["=name"], [[text] for text in FORMULAS] + [[-3], ["plain"]])
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["'=name", *(f"'{text}" for text in FORMULAS), "-3", "plain"]


def test_no_xlsx_cell_is_a_formula(tmp_path):
    write_xlsx(tmp_path / "t.xlsx", ["name"], [[text] for text in FORMULAS])
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


@given(st.text("=+-@ a1").filter(lambda text: not text.startswith("'")))
def test_an_exported_cell_reads_back(text):
    assert as_typed(as_text(text)) == text


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    def rows():
        yield ["new"]
        raise RuntimeError

    (tmp_path / "t.csv").write_text("earlier")
    with pytest.raises(RuntimeError):
        write_csv(tmp_path / "t.csv", ["name"], rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
