import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.domain.productions import Format
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.ids import resolve_ids
from tarapp.matter.marking import add_tag, set_privileged, set_tag
from tarapp.matter.matter import Matter
from tarapp.matter.produce import printing, production
from tarapp.matter.produce.bates import bates_of, volumes
from tarapp.matter.produce.clawback import claw_back
from tarapp.matter.produce.field_profiles import REQUIRED, Profile, save_profile
from tarapp.matter.produce.findings import Concern
from tarapp.matter.produce.production_plan import Choice, Specification
from tarapp.matter.produce.protection import set_legend
from tarapp.matter.produce.volume_check import check_volume
from tarapp.matter.produce.volume_run import VolumeRun
from tarapp.matter.review.pages import pages_of
from tarapp.matter.search.searching import find
from tarapp.matter.validation import cutoffs
from tarapp.pages.office import find_office
from tarapp.store.sources import load_findings

LONG = "\n".join(f"Line {at} of the minutes." for at in range(120))


def family(case):
    attachments = {
        "prices.xlsx": case.sheet("Prices", 4),
        "deed.pdf": case.pdf("1 0 0 rg 72 400 200 100 re f BT /F1 14 Tf 72 700 Td (Deed of sale) Tj ET"),
    }
    first = {
        "subject": "Þórr’s 契約 Договор",
        "cc": "c@example.com, d@example.com",
        "body": LONG,
        "attachments": attachments,
    }
    return case.add(first, "A short note.")


@pytest.mark.parametrize("kind", ["pdf", "tiff"])
def test_a_volume_imports_as_it_was_produced(case, tmp_path, kind):
    numbers = family(case)
    made = case.produce(kind, legend="CONFIDENTIAL")
    assert (made.documents, made.pages, made.first_bates, made.last_bates) == (4, 6, "ABC0000001", "ABC0000006")
    assert [(row["BEGATTACH"], row["ENDATTACH"]) for row in case.rows(made.folder)][:3] == [
        ("ABC0000001", "ABC0000005")
    ] * 3
    with Matter.create(tmp_path / "theirs.tarproj") as theirs:
        totals = finish(import_sources(theirs, [made.folder]))
        assert (totals.documents, totals.problems, load_findings(theirs.store)[0]) == (4, 0, [])
        for ours, count in zip(case.matter.documents(numbers), (3, 1, 1, 1), strict=True):
            got = theirs.document(ours.number)
            assert (got.parent, got.file_name, got.custodians) == (ours.parent, ours.file_name, ours.custodians)
            assert got.header == ours.header
            with pages_of(theirs, got) as pages:
                assert len(pages) == count


@pytest.mark.skipif(not all(map(shutil.which, ["qpdf", "tiffinfo"])), reason="needs qpdf and tiffinfo")
def test_other_tools_accept_the_files(case):
    family(case)
    case.redact("minutes")
    for path in case.produce("pdf").folder.rglob("*.pdf"):
        subprocess.run(["qpdf", "--check", path], check=True, capture_output=True)
    folder = case.produce("tiff", choice=Choice(again=True)).folder
    assert [len(list(folder.rglob(pattern))) for pattern in ("*.tif", "*.jpg")] == [5, 1]
    for path in folder.rglob("*.tif"):
        said = subprocess.run(["tiffinfo", "-D", path], check=True, capture_output=True, text=True)
        assert ("CCITT Group 4" in said.stdout, "300, 300" in said.stdout, said.stderr) == (True, True, "")


def test_the_stamp_is_in_an_added_margin(case):
    _, scan = case.add({"attachments": {"scan.png": case.scan("Deed")}})
    set_legend(case.matter, [scan], "Highly confidential: " + "attorneys’ eyes only, " * 7)
    with Image.open(case.produce("tiff").folder / "IMAGES/001/ABC0000002.tif") as image:
        ink = ~np.asarray(image)
    assert ink[:200].any() and not ink[200:600].any() and ink[700:].any() and not ink[-20:].any()


def test_volumes_continue_and_know_what_went_before(case):
    first, second = case.add(LONG, "Second", read=False)
    case.code([first])
    case.produce()
    with pytest.raises(TarappError, match="Nothing new"):
        case.produce()
    case.code([second])
    with pytest.raises(TarappError, match="next free one is ABC0000004"):
        case.produce(start=2)
    made = case.produce(prefix="abc", digits=4)
    assert (made.volume, made.documents, made.first_bates) == ("VOL002", 1, "ABC0000004")
    assert bates_of(case.matter, first) == ["ABC0000001–ABC0000003"]
    found = [find(case.matter, f"bates:{text}") for text in ("abc0000002", "ABC0000005", "ABC*")]
    assert [hits.nonzero()[0].tolist() for hits in found] == [[1], [], [1, 2]]
    assert resolve_ids(case.matter, ["ABC0000004"]) == [second]


def test_a_slip_sheet_is_made_good_once_privilege_is_withdrawn(case):
    _, child = case.add({"body": "Cover", "attachments": {"memo.txt": b"Advice"}})
    case.withhold(child)
    assert case.produce().withheld == 1
    set_privileged(case.matter, child, False)
    assert (made := case.produce()).documents == 2 and made.withheld == 0


def test_choosing_by_tag_search_and_cutoff(case):
    numbers = case.add("pipeline tariff", "lunch menu", "pipeline tariff again", "lunch menu again", read=False)
    case.code(numbers[:1])
    case.code(numbers[1:2], Call.NOT_RESPONSIVE)
    set_tag(case.matter, 2, add_tag(case.matter, "Food"), True)
    assert case.stops(choice=Choice(tag="food")) == set()
    assert case.stops(choice=Choice(query="lunch")) == {("unread", 4)}
    assert case.stops(choice=Choice(cutoff=0)) == {("unread", 3), ("unread", 4)}
    assert case.produce(choice=Choice(cutoff=0), overrides={Concern.UNREAD: "Agreed"}).documents == 3


def test_a_recorded_cutoff_chooses_what_was_frozen(case, monkeypatch):
    case.add("First", "Second", read=False)
    with pytest.raises(TarappError, match="No cutoff has been recorded"):
        case.stops(choice=Choice(measured=True))
    recorded = cutoffs.Measurement("M1", None, None, case.matter.catalogue.mask([2]), None, False)
    monkeypatch.setattr(cutoffs, "measurements_of", lambda _: [recorded])
    assert case.stops(choice=Choice(measured=True)) == {("unread", 2)}
    assert case.produce(choice=Choice(measured=True), overrides={Concern.UNREAD: "Agreed"}).documents == 1


def test_a_saved_profile_sets_the_columns(case):
    case.add("Hello")
    with pytest.raises(TarappError, match="needs BEGBATES"):
        save_profile(case.matter, Profile("Theirs", (("FROM", "Author"),)))
    save_profile(
        case.matter, Profile("Theirs", (("DATESENT", "Sent"), *((it, it.title()) for it in REQUIRED)), "MM/DD/YYYY")
    )
    [row] = case.rows(case.produce(profile="theirs").folder)
    assert list(row.items())[:2] == [("Sent", "03/03/2025"), ("Begbates", "ABC0000001")]


@pytest.mark.parametrize(
    "office", [pytest.param(True, marks=pytest.mark.skipif(not find_office(), reason="needs LibreOffice")), False]
)
def test_office_files_are_converted_or_go_natively(case, monkeypatch, office):
    if not office:
        monkeypatch.setattr(printing, "find_office", lambda: None)
    case.add(
        {"attachments": {"a.docx": case.word("<w:p><w:r><w:t>Deed</w:t></w:r></w:p>"), "b.pdf": b"%PDF-1.4 broken"}}
    )
    rows = case.rows(case.produce().folder)
    assert [row["NATIVEPATH"][-4:] for row in rows] == ["", "" if office else "docx", ".pdf"]


def test_a_cancelled_run_leaves_nothing(case):
    case.add(*(f"Note {at}" for at in range(30)))
    for stage in ("Counting pages", "Writing the volume", "Reading the volume back"):
        job = production.produce(case.matter, Specification("ABC"), case.folder)
        next(progress for progress in job if progress.doing == stage)
        assert not [path for path in case.folder.rglob("*") if path.suffix in (".dat", ".opt") or path.name == "VOL001"]
        job.close()
        assert (list(case.folder.iterdir()), volumes(case.matter)) == ([], [])
    assert case.produce().first_bates == "ABC0000001"


def test_a_document_withheld_meanwhile_stops_the_run(case):
    [number] = case.add("Advice")
    job = production.produce(case.matter, Specification("ABC", format=Format.TIFF), case.folder)
    next(progress for progress in job if progress.doing == "Reading the volume back")
    case.withhold(number)
    with pytest.raises(TarappError, match="withheld"):
        finish(job)
    assert list(case.folder.iterdir()) == []


def test_the_check_afterwards_discards_a_volume_whose_boxes_were_not_burnt(case, monkeypatch):
    case.add("The code is Zanzibar.")
    case.redact("Zanzibar")
    honest = VolumeRun._task
    monkeypatch.setattr(
        VolumeRun,
        "_task",
        lambda *given: replace(honest(*given), redactions=type(given[2].redactions)()),
    )
    with pytest.raises(TarappError, match="not blacked out"):
        case.produce()
    assert list(case.folder.iterdir()) == []


def test_the_check_afterwards_finds_harm_to_a_volume(case):
    *_, last = case.add("The buyer of the harbour will be Zanzibar and nobody else.", LONG, "Short")
    case.withhold(1)
    folder = case.produce("tiff").folder
    assert finish(check_volume(case.matter, folder)).ok
    (folder / "IMAGES/001/ABC0000002.tif").unlink()
    (folder / "TEXT/001/ABC0000001.txt").write_text(case.matter.text(1))
    (folder / "TEXT/notes.txt").write_text("")
    case.withhold(last)
    said = " ".join(finish(check_volume(case.matter, folder)).complaints)
    for fault in ("2.tif is missing", "gap", "1.txt has changed", "notes.txt does not", "Claw it", "of DOC0000001"):
        assert fault in said


def test_a_clawback_replaces_every_page(case):
    _, child = case.add({"body": "Cover", "attachments": {"memo.txt": LONG.encode()}})
    with pytest.raises(TarappError, match="has not been produced"):
        finish(claw_back(case.matter, [child], case.folder))
    volume = case.produce("tiff", all_natives=True).folder
    done = finish(claw_back(case.matter, [child], case.folder))
    names = [path.relative_to(done.folder) for path in done.folder.rglob("ABC*")]
    assert len(names) == 4 and all((volume / name).exists() for name in names)
    assert "minutes" not in case.contents(done.folder)
    assert [entry.range for entry in done.natives] == ["ABC0000001"]
    assert case.produce(choice=Choice(again=True)).withheld == 1


def test_the_commands(cli, write_mail, tmp_path):
    path, out = tmp_path / "cli.tarproj", tmp_path / "out"
    cli("import", path, write_mail(["My number is 078-05-1120.", {"from": "roe@law.example", "body": "Advice"}]))
    (calls := tmp_path / "calls.csv").write_text("id,call\nDOC0000001,responsive\nDOC0000002,responsive\n")
    cli("code", path, calls)
    assert cli("privilege-list", path, "--add", "law.example")[0]["documents"] == 1
    assert [row["id"] for row in cli("privilege-queue", path)] == ["DOC0000002"]
    assert cli("redact", path, "--pattern", "ssn")[0]["hit"] == "078-05-1120"
    assert cli("redact", path, "--pattern", "ssn", "--apply", "--reason", "PII")["boxes"] == 1
    assert "Possibly privileged" in cli("produce", path, out, "--prefix", "ABC", fails=True)
    made = cli(
        "produce", path, out, "--prefix", "ABC", "--format", "tiff", "--override", "privilege", "--reason", "Public"
    )
    assert [made[key] for key in ("documents", "pages", "first_bates", "last_bates")] == [
        2,
        2,
        "ABC0000001",
        "ABC0000002",
    ]
    assert cli("check-volume", path, made["folder"])["ok"]
    assert cli("clawback", path, out, "ABC0000002")["replaced"] == ["ABC0000002"]
    assert cli("privilege-log", path, tmp_path / "log.xlsx")["reconciles"]
    assert "--yes" in cli("purge", path, "DOC0000002", fails=True)
    assert cli("sequester", path, "DOC0000002")["sequestered"] == ["DOC0000002"]
    assert cli("purge", path, "DOC0000002", "--yes")["purged"] == 1
    assert cli("verify", path)["ok"] and cli("volumes", path)[0]["volume"] == "VOL001"
