import csv

import pytest

from tarapp.cli.main import tarapp
from tarapp.domain.resources import MANUAL
from tarapp.matter.matter import Matter

MAIL = [
    "lunch on friday",
    {"subject": "=cmd|' /C calc'!A0", "body": "turbine blade cracked"},
    "printer jammed",
    "blade report",
]


@pytest.fixture
def path(matter, add_mail):
    add_mail(matter, MAIL)
    matter.close()
    return matter.path


@pytest.fixture
def code(cli, path, tmp_path):
    def run(table, *options, **expected):
        (tmp_path / "calls.csv").write_text(table, "utf-8")
        return cli("code", path, tmp_path / "calls.csv", *options, **expected)

    return run


@pytest.mark.parametrize(
    "table",
    [
        "id,call,privileged,tags\nDOC0000001,not-responsive,,\nDOC0000002,responsive,yes,Hot; Blades\n",
        "Calls of Monday\n\nID;Call;Privileged;Tags\n\n"
        'doc0000001; Not Responsive ;;\nDOC0000002;RESPONSIVE;Y;"hot;Blades"\n;;;\n',
    ],
)
def test_calls_are_imported_however_the_table_is_saved(cli, path, code, table):
    assert code(table) == {"coded": 2}
    coding = [(row["call"], row["privileged"], row["tags"]) for row in cli("documents", path)]
    assert coding[:3] == [("not-responsive", None, []), ("responsive", True, ["Blades", "Hot"]), (None, None, [])]
    assert cli("next", path) == ["DOC0000004"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("DOC0000009,skip", "line 3: No document of this matter has the id 'DOC0000009'"),
        ("DOC0000002,maybe", "line 3: 'maybe' is not a call"),
        ("DOC0000001,skip", "line 3: Line 2 codes DOC0000001 differently"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(cli, path, code, rows, cause):
    assert cause in code(f"id,call\nDOC0000001,responsive\n{rows}\n", fails=True)
    assert not any(row["call"] for row in cli("documents", path))


def test_every_bad_row_is_named_at_once(code):
    message = code("id,call\nDOC0000009,skip\nDOC0000001,skip\nDOC0000002,maybe\n", fails=True)
    assert "line 2" in message and "line 3" not in message and "line 4" in message


def test_an_id_of_two_documents_is_an_error(cli, path, code, tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "note.txt").write_text(f"a note from {name}")
        cli("import", path, tmp_path / name)
    assert "matches 2 documents" in code("id,call\nnote.txt,skip\n", fails=True)


def test_an_id_that_a_spreadsheet_gave_a_decimal_point(cli, path, code, tmp_path):
    (tmp_path / "rows.csv").write_text("id,text\n1001,price caps\n")
    cli("import", path, tmp_path / "rows.csv")
    assert code("id,call\n1001.0,responsive\n") == {"coded": 1}
    assert cli("documents", path)[-1]["call"] == "responsive"


def test_only_attested_calls_count_as_read(path, code):
    code("id,call\nDOC0000001,responsive\nDOC0000002,responsive\n")
    code("id,call\nDOC0000002,responsive\n", "--read")
    with Matter.open(path) as matter:
        assert matter.coding.calls.read[1:3].tolist() == [False, True]


def test_an_export_holds_no_formula_and_reads_back(cli, path, code, tmp_path):
    code("id,call,tags\nDOC0000002,responsive,+plus\n")
    cli("export", path, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        row = list(csv.DictReader(file))[1]
    assert (row["subject"][:2], row["tags"]) == ("'=", "'+plus") and float(row["score"]) > 0.5
    assert cli("code", path, tmp_path / "out.csv") == {"coded": 1}
    assert cli("documents", path)[1]["tags"] == ["+plus"]


def test_a_simulation_repeats_reads_exactly_its_limit_and_writes_nothing(cli, path, tmp_path):
    ids = [row["source_id"] for row in cli("documents", path)]
    (tmp_path / "qrels").write_text(f"t\t{ids[1]}\nt\t{ids[3]}\nother\t{ids[0]}\n")
    simulate = ["simulate", path, "--qrels", tmp_path / "qrels", "--topic", "t", "--start", ids[1]]
    before = cli("verify", path)
    assert cli(*simulate, "--until-recall", 1)["order"] == [ids[1], ids[3]]
    order = cli(*simulate, "--limit", 3)["order"]
    assert len(set(order)) == 3 and order == cli(*simulate, "--limit", 3)["order"]
    assert before["ok"] and cli("verify", path) == before


def test_a_matter_named_without_its_suffix_gets_it(cli, write_mail, tmp_path):
    cli("import", tmp_path / "smith", write_mail(MAIL))
    assert cli("documents", tmp_path / "smith") == cli("documents", tmp_path / "smith.tarproj") != []


def test_the_time_zone_governs_dates(cli, path):
    assert cli("time-zone", path) == {"time_zone": "UTC"}
    assert "is not a time zone" in cli("time-zone", path, "Mars/Olympus", fails=True)
    assert cli("time-zone", path, "asia/tokyo") == {"time_zone": "Asia/Tokyo"}
    assert cli("documents", path)[0]["date"].endswith("+09:00")


def test_a_missing_matter_is_named_and_not_made(cli, tmp_path):
    assert "There is no matter at" in cli("documents", tmp_path / "none.tarproj", fails=True)
    assert not list(tmp_path.iterdir())


def test_the_manual_names_every_command():
    manual = "".join(page.read_text("utf-8") for page in MANUAL.glob("*.md"))
    assert [name for name in tarapp.list_commands(None) if f"tarapp {name}" not in manual] == []
