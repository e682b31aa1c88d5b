import gzip
import io
import shutil

import pikepdf
import pytest
from PIL import Image

from tarapp.matter.matter import Matter
from tarapp.output.tables import write_xlsx
from tarapp.store.sources import page_images
from tests.paper import pdf

COLUMNS = "BEGBATES|ENDBATES|BEGATTACH|ENDATTACH|ALLCUSTODIANS|DATESENT|RESPONSIVE|TEXTPATH|NATIVEPATH"


def write_dat(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\x14".join(f"þ{cell}þ" for cell in row.split("|")) + "\r\n" for row in rows), "utf-8-sig")
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "received.tarproj"


@pytest.fixture
def volume(tmp_path):
    volume = tmp_path / "VOL001"
    for folder in ("text", "images", "natives"):
        (volume / folder).mkdir(parents=True)
    (volume / "text/1.txt").write_text("The cover email.")
    (volume / "natives/3.txt").write_text("The native ledger.")
    for page, mode, suffix in ((1, "1", "tif"), (2, "RGB", "jpg"), (3, "1", "tif")):
        Image.new(mode, (80 + page, 100), "white").save(volume / f"images/{page}.{suffix}")
    write_dat(
        volume / "DATA/VOL001.dat",
        COLUMNS,
        r"ABC003|ABC003|ABC001|ABC003|Ann|00/00/0000|||X:\VOL001\NATIVES\3.TXT",
        r"ABC001|ABC002|ABC001|ABC003|Ann; Bob|25/02/2024|Yes|TEXT\1.txt|",
    )
    pages = r"ABC001,V,IMAGES\1.tif,Y,,,2", r"ABC002,V,IMAGES\2.jpg,,,,", r"ABC003,V,IMAGES\3.tif,Y,,,1"
    (volume / "DATA/VOL001.opt").write_text("\n".join(pages))
    return volume


@pytest.mark.parametrize("source", ["", "DATA/VOL001.dat"])
def test_a_volume_comes_with_its_natives_text_images_and_families(cli, path, volume, source):
    totals = cli("import", path, volume / source)
    assert (totals["items"], totals["documents"], totals["deficiencies"]) == (2, 2, 0)
    email, ledger = cli("documents", path, "--text")
    assert (email["text"], email["custodians"], email["date"][:10]) == (
        "The cover email.",
        ["Ann", "Bob"],
        "2024-02-25",
    )
    assert (ledger["text"], ledger["parent_id"], ledger["date"]) == ("The native ledger.", email["id"], None)
    assert email["call"] is None
    with Matter.open(path) as matter:
        pages = Image.open(io.BytesIO(matter.original(matter.document(1))))
        pages.seek(1)
        assert (pages.n_frames, pages.width) == (2, 82)
        assert matter.document(1).fields["RESPONSIVE"] == "Yes" and page_images(matter.store, 2)
    assert cli("import", path, volume / source)["items"] == 0


def test_deficiencies_are_named_across_volumes(cli, path, volume, tmp_path):
    (tmp_path / "secret.txt").write_text("Not theirs to name.")
    second = write_dat(
        tmp_path / "VOL002/VOL002.dat",
        COLUMNS,
        r"ABC006|ABC007|ABC001|ABC007||13/21/2024||..\secret.txt|",
        rf"ABC007|ABC008|ABC004|ABC008|||||{tmp_path}/secret.txt",
        "ABC009|ABC009|ABC009|ABC012|||||",
    )
    cli("import", path, volume, second)
    found = {
        (it["document"], it["fault"]): it["detail"] for it in cli("deficiencies", path, "--save", tmp_path / "list.csv")
    }
    assert found.keys() == {
        *(("ABC006", "Bates gap"), ("ABC006", "Bad value"), ("ABC006", "Missing file")),
        *(("ABC007", "Bates overlap"), ("ABC007", "Broken family"), ("ABC007", "Missing file")),
        ("ABC009", "Broken family"),
    }
    assert "ABC004 to ABC005" in found["ABC006", "Bates gap"] in (tmp_path / "list.csv").read_text("utf-8")
    listed = cli("documents", path, "--text")
    assert listed[2]["parent_id"] == listed[0]["id"]
    assert not any("theirs" in document["text"] for document in listed)


def test_a_date_that_could_be_either_is_asked_about(cli, path, tmp_path):
    (rows := tmp_path / "rows.csv").write_text("id,date,text\n1,01/02/2024,Same\n2,01/02/2024,Same\n")
    assert "--dates" in cli("import", path, rows, fails=True)
    assert not path.exists()
    assert cli("import", path, rows, "--dates", "day-first")["documents"] == 2
    assert cli("documents", path)[0]["date"].startswith("2024-02-01")


def test_columns_can_be_mapped_and_a_broken_row_is_kept(cli, path, tmp_path):
    (rows := tmp_path / "rows.jsonl").write_text('{"id": 7, "prose": "Whole."}\n{"id": 8, "prose": "Cut sho')
    assert "prose" in cli("import", path, rows, fails=True)
    cli("import", path, rows, "--field", "prose=text")
    whole, broken = cli("documents", path, "--text")
    assert (whole["source_id"], whole["text"], broken["problem"]) == ("7", "Whole.", "corrupt")
    assert "Cut sho" in broken["text"]


def test_an_overlay_changes_only_what_it_gives(cli, path, volume, tmp_path):
    cli("import", path, volume)
    (tmp_path / "new.txt").write_text("A better native.")
    (rows := tmp_path / "overlay.csv").write_text(
        "BegBates,Subject,Custodian,Text,NativePath\n"
        "ABC001,Pricing,,Corrected words.,\nABC003,,Cy,,new.txt\nZZZ009,None,,,\n"
    )
    totals = cli("import", path, rows, "--overlay")
    assert (totals["items"], totals["updated"], totals["deficiencies"]) == (0, 2, 1)
    email, ledger = cli("documents", path, "--text")
    assert (email["subject"], email["custodians"], email["date"][:10]) == ("Pricing", ["Ann", "Bob"], "2024-02-25")
    assert (ledger["custodians"], ledger["parent_id"], ledger["text"]) == (["Cy"], email["id"], "The native ledger.")
    assert [it["id"] for it in cli("documents", path, "--query", "corrected AND NOT cover")] == [email["id"]]
    with Matter.open(path) as matter:
        assert matter.original(matter.document(2)) == b"A better native."


def test_an_overlay_keeps_a_file_name_that_it_does_not_give_and_counts_no_broken_row(cli, path, tmp_path):
    (rows := tmp_path / "rows.csv").write_text("ID,FileName,NativePath\nA1,Budget.txt,A1.txt\nA2,Plan.txt,A2.txt\n")
    cli("import", path, rows)
    (tmp_path / "A1.txt").write_text("The missing native.")
    (rows := tmp_path / "overlay.csv").write_text("ID,NativePath\nA1,A1.txt\nA2,A2.txt,stray\n")
    assert cli("import", path, rows, "--overlay")["updated"] == 1
    budget = cli("documents", path, "--text")[0]
    assert (budget["file_name"], budget["text"], budget["problem"]) == ("Budget.txt", "The missing native.", None)


def test_a_password_keeps_the_metadata_of_a_row_that_came_without_text(cli, path, tmp_path):
    lock = pikepdf.Encryption(user="sesame", owner="other")
    (tmp_path / "1.pdf").write_bytes(pdf("The turbine report, typed out in full.", encryption=lock))
    (rows := tmp_path / "rows.csv").write_text("BegBates,Subject,Date,NativePath\nABC001,Turbines,2024-02-25,1.pdf\n")
    cli("import", path, rows)
    cli("unlock", path, "--password", "sesame")
    with Matter.open(path) as matter:
        report = matter.document(1)
        assert (report.problem, report.header.subject, report.fields.get("BegBates")) == (None, "Turbines", "ABC001")
        assert "turbine report" in matter.text(1)


def test_a_time_zone_is_read_as_windows_names_it_or_else_reported_once(cli, path, tmp_path):
    zones = "(UTC-05:00) Eastern Time (US & Canada)", "Pacific Standard Time", "UTC-03:00", "Shipboard", "Shipboard"
    lines = (f"R{at},Words,2024-07-01 09:00,{zone}\n" for at, zone in enumerate(zones))
    (rows := tmp_path / "rows.csv").write_text("ID,Text,Date,TimeZone\n" + "".join(lines))
    assert cli("import", path, rows)["deficiencies"] == 1
    with Matter.open(path) as matter:
        assert [f"{it.header.date:%H%z}" for it in matter.documents([1, 2, 3, 4])] == [
            *("09-0400", "09-0700", "09-0300", "09+0000")
        ]


def test_a_packed_load_file_is_never_silently_taken_as_text(cli, path, volume, tmp_path):
    assert "Unpack it" in cli("import", path, shutil.make_archive(volume, "zip", volume), fails=True)
    (folder := tmp_path / "rows").mkdir()
    (folder / "rows.jsonl").write_text('{"id": 1, "text": "One."}\n')
    assert cli("import", path, shutil.make_archive(folder, "zip", folder))["problems"] == 1


@pytest.mark.parametrize(
    ("name", "rows"),
    [("a.CSV.gz", "id;text\n1;Café\n2;Two\n"), ("a.jsonl.gz", '{"id": 1, "text": "Café"}\n{"id": 2, "text": "Two"}')],
)
def test_a_gzipped_table_is_read_as_rows_unless_it_is_cut_short(cli, path, tmp_path, name, rows):
    (packed := tmp_path / name).write_bytes(gzip.compress(rows.encode()))
    cli("import", path, packed)
    assert [(it["source_id"], it["text"]) for it in cli("documents", path, "--text")] == [("1", "Café"), ("2", "Two")]
    packed.write_bytes(packed.read_bytes()[:-12])
    assert cli("import", path, packed)["problems"] == 1


def test_a_clients_own_table_is_one_document(cli, path, tmp_path):
    (folder := tmp_path / "drive").mkdir()
    (folder / "tickets.csv").write_text("id,text\n1,Printer\n2,Mouse\n")
    assert cli("import", path, folder)["documents"] == 1


def test_a_workbook_is_a_load_file_only_if_it_lists_documents(cli, path, tmp_path):
    for name, columns in (("list.xlsx", ["Control Number", "Extracted Text"]), ("ledger.xlsx", ["ID", "Amount"])):
        write_xlsx(tmp_path / name, columns, [("A1", "One"), ("A2", "Two")])
    cli("import", path, tmp_path / "list.xlsx", tmp_path / "ledger.xlsx")
    assert [document["source_id"] for document in cli("documents", path)] == ["A1", "A2", "ledger.xlsx"]
