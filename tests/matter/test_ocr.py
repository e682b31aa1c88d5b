import shutil

import pikepdf
import pytest
from PIL import Image, ImageDraw

from tarapp.domain.errors import TarappError
from tarapp.domain.items import Problem
from tarapp.domain.jobs import finish
from tarapp.ingest.ocr.tesseract import NoTesseract
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.collect.ocr import count_scans, read_scans
from tarapp.matter.review.pages import pages_of
from tarapp.matter.search.searching import find
from tests.paper import pdf, saved, scan

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


@pytest.fixture
def add(tmp_path, matter):
    def run(name, data, passwords=()):
        (tmp_path / name).write_bytes(data)
        finish(import_sources(matter, [tmp_path / name], passwords=passwords))

    return run


@needs_tesseract
def test_scanned_pages_take_their_place_in_the_text_and_the_index(matter, add):
    lock = pikepdf.Encryption(user="sesame", owner="other")
    add(
        "mixed.pdf",
        pdf(scan(), "A typed page in the middle", scan(["Signed by the auditor"]), encryption=lock),
        ["sesame"],
    )
    assert not find(matter, "turbine").any()
    assert finish(read_scans(matter)) == 2
    first, second, third, _ = matter.text(1).split("\f")
    assert ("turbine" in first, "typed" in second, "auditor" in third) == (True, True, True)
    assert find(matter, '"blade cracked" AND typed')[1]
    assert matter.document(1).problem is None
    with pages_of(matter, matter.document(1)) as pages:
        assert len(pages.text(2).words) == 4
    text = matter.text(1)
    assert (finish(read_scans(matter)), finish(read_scans(matter, again="all")), matter.text(1)) == (0, 2, text)


@needs_tesseract
def test_an_image_that_an_overlay_replaces_is_read_afresh(cli, tmp_path):
    path, rows = tmp_path / "received.tarproj", tmp_path / "rows.csv"
    rows.write_text("ID,NativePath\nA1,1.tif\n")
    (tmp_path / "1.tif").write_bytes(saved(Image.new("1", (800, 1000), 1), "TIFF"))
    cli("import", path, rows)
    assert cli("documents", path)[0]["problem"] == "no-text"
    (tmp_path / "1.tif").write_bytes(saved(scan(), "TIFF"))
    cli("import", path, rows, "--overlay")
    [document] = cli("documents", path, "--text")
    assert (document["problem"], "turbine" in document["text"]) == (None, True)


@needs_tesseract
def test_a_cancelled_job_resumes_without_reading_a_page_twice(matter, add):
    pages = [scan([f"This is the page about {topic}"]) for topic in ("oil", "gas", "coal", "wind", "water", "steam")]
    add("six.tif", saved(pages[0], "TIFF", save_all=True, append_images=pages[1:]))
    job = read_scans(matter)
    done = next(progress.done for progress in job if progress.done)
    job.close()
    assert matter.document(1).problem is Problem.AWAITING_OCR
    assert finish(read_scans(matter)) == 6 - done
    assert find(matter, "oil AND gas AND coal AND wind AND water AND steam")[1]
    assert not list(matter.scratch.iterdir())


@needs_tesseract
def test_empty_and_poor_results_are_flagged(matter, add):
    scrawl = scan([])
    ImageDraw.Draw(scrawl).line([(x * 9 + 80, 200 + x * x * 37 % 190) for x in range(110)], width=5)
    add("blank.png", saved(scan([])))
    add("scrawl.pdf", pdf(scan(), scrawl))
    add("broken.png", saved(scan())[:900])
    finish(read_scans(matter))
    blank, poor, broken = matter.documents([1, 2, 3])
    assert (blank.problem, poor.problem, broken.problem) == (Problem.NO_TEXT, Problem.POOR_OCR, Problem.CORRUPT)
    assert "page 2" in poor.detail
    assert count_scans(matter).waiting == 0


@needs_tesseract
def test_a_language_that_is_not_installed_is_named(matter):
    with pytest.raises(TarappError, match="no language “xyz”"):
        finish(read_scans(matter, ["xyz"]))


def test_without_tesseract_scans_wait_and_the_message_says_how_to_get_it(matter, add, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    assert finish(read_scans(matter)) == 0
    add("letter.png", saved(scan()))
    with pytest.raises(NoTesseract, match=r"is not installed\. It is free"):
        finish(read_scans(matter))
    assert matter.document(1).problem is Problem.AWAITING_OCR


@needs_tesseract
def test_import_waits_for_ocr_unless_told_otherwise(cli, tmp_path):
    (tmp_path / "letter.png").write_bytes(saved(scan()))
    assert cli("import", tmp_path / "now.tarproj", tmp_path / "letter.png")["problems"] == 0
    assert cli("import", tmp_path / "later.tarproj", tmp_path / "letter.png", "--no-ocr")["problems"] == 1
    assert cli("ocr", tmp_path / "later.tarproj", "--language", "eng")["pages_read"] == 1
    assert "turbine" in cli("documents", tmp_path / "later.tarproj", "--text")[0]["text"]
