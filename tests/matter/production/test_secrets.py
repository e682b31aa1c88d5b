"""Each test plants a secret, holds it back, and then fails to find it in the volume."""

import io
import shutil
import zlib

import pikepdf
import pytest
from openpyxl import Workbook
from PIL import Image

from tarapp.domain.jobs import finish
from tarapp.domain.pages import Box
from tarapp.domain.redactions import Redaction
from tarapp.matter.collect.ocr import read_scans
from tarapp.matter.marking import add_tag, set_note, set_privileged, set_tag
from tarapp.matter.produce import printing
from tarapp.matter.produce.findings import Concern
from tarapp.matter.produce.protection import release
from tarapp.matter.produce.volume_check import check_volume
from tarapp.pages.office import find_office

SECRET = "Zanzibar"
PUBLIC = "The harbour contract was signed on Monday."
needs_ocr = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
needs_office = pytest.mark.skipif(not find_office(), reason="LibreOffice is not installed")
both = pytest.mark.parametrize("kind", ["pdf", "tiff"])


def assert_gone(case, kind, **options):
    """The public words must be found in the same ways, or the search proves nothing."""
    folder = case.produce(kind, all_natives=True, **options).folder
    found = [case.contents(folder), *([case.ocr(folder)] if shutil.which("tesseract") else [])]
    for text in found:
        assert "harbour" in text
        assert SECRET.lower() not in text
    return case.rows(folder)


@both
def test_the_search_finds_a_secret_that_is_not_held_back(case, kind):
    case.add(f"{PUBLIC} {SECRET}")
    folder = case.produce(kind).folder
    assert SECRET.lower() in case.contents(folder)
    assert not shutil.which("tesseract") or SECRET.lower() in case.ocr(folder)


@both
def test_body_subject_and_quoted_reply(case, kind):
    case.add(
        {"subject": f"Plan for {SECRET} now", "body": f"{PUBLIC}\nOffer ({SECRET}) four million."},
        {"subject": "Re: plan", "body": f"Agreed.\n\n> Offer ({SECRET.upper()})\n> four million."},
    )
    case.redact(SECRET)
    rows = assert_gone(case, kind)
    assert rows[0]["SUBJECT"] == "Plan for [Redacted] now"
    assert [(row["REDACTED"], row["NATIVEPATH"], row["MD5HASH"]) for row in rows] == [("Yes", "", "")] * 2


@both
def test_file_name(case, kind):
    case.add({"body": "See attached.", "attachments": {f"{SECRET}Plan.txt": PUBLIC.encode()}})
    case.redact(SECRET)
    parent, child = assert_gone(case, kind)
    assert (child["FILENAME"], parent["NATIVEPATH"]) == ("[Redacted]", "")


def test_what_follows_the_full_stop_of_a_redacted_file_name(case):
    _, child = case.add({"attachments": {"Project.Zeus": PUBLIC.encode()}})
    case.draw(child, file_name="Work product")
    assert "zeus" not in case.contents(case.produce().folder)


@needs_office
def test_cells_that_are_too_wide_for_their_columns(case):
    case.add(
        {"attachments": {"a.xlsx": case.sheet("harbour", "SSN 078-05-1120", "x"), "b.xlsx": case.sheet("Secret", 1.5)}}
    )
    assert case.redact("Secret", patterns=["ssn"]).boxes == 2
    contents = case.contents(case.produce().folder)
    assert "078-0" not in contents
    assert "ssn [redacted]" in contents


@needs_office
def test_a_number_that_its_cell_formats(case):
    book = Workbook()
    for cells in (["Name", "SSN", "Paid"], ["harbour", 78051120, 4]):
        book.active.append(cells)
    book.active["B2"].number_format, book.active.column_dimensions["B"].width = "000-00-0000", 20
    book.save(saved := io.BytesIO())
    case.add({"attachments": {"pay.xlsx": saved.getvalue()}})
    assert case.redact(patterns=["ssn"]).boxes == 1
    text = next(case.produce().folder.rglob("ABC0000002.txt")).read_text("utf-8-sig")
    assert text.split() == ["Name", "SSN", "Paid", "harbour", "[Redacted]", "4"]


def test_a_hit_that_the_pages_show_only_in_part_stops_the_volume(case):
    off_the_edge = f"BT /F1 14 Tf 550 700 Td ({SECRET} holdings limited) Tj ET"
    _, child = case.add({"attachments": {"deed.pdf": case.pdf(off_the_edge)}})
    assert case.redact(f"{SECRET} holdings limited").unplaced == [child]
    assert case.stops() == {("unseen", child)}


@both
def test_withheld_attachment(case, kind):
    attachments = {f"{SECRET}.xlsx": case.sheet(SECRET), "prices.xlsx": case.sheet("Prices", 4)}
    _, secret, _ = case.add({"body": PUBLIC, "attachments": attachments})
    case.withhold(secret)
    parent, slip, other = assert_gone(case, kind)
    assert (parent["NATIVEPATH"], slip["NATIVEPATH"], slip["WITHHELD"], slip["FILENAME"]) == ("", "", "Yes", "")
    assert other["NATIVEPATH"].endswith("ABC0000003.xlsx")


def test_name_on_a_kept_page_of_an_attachment_that_is_withheld_later(case):
    parent, child = case.add({"body": f"{PUBLIC} Call 713-555-0100.", "attachments": {f"{SECRET}.txt": b"Advice"}})
    case.redact(patterns=["phone"], among=[parent])
    case.withhold(child)
    assert_gone(case, "tiff")


def test_withheld_parent(case):
    parent, deed = case.add({"subject": SECRET, "body": SECRET, "attachments": {"deed.txt": PUBLIC.encode()}})
    case.withhold(parent)
    assert case.stops() == {("privilege", deed)}
    set_privileged(case.matter, deed, False)
    slip, child = assert_gone(case, "pdf")
    assert (slip["SUBJECT"], slip["FROM"], child["BEGATTACH"]) == ("", "", "ABC0000001")


def annotate(pdf, page):
    drawn = pdf.make_stream(f"BT /F1 14 Tf 4 8 Td (Ask {SECRET} first) Tj ET".encode())
    drawn.BBox, drawn.Subtype, drawn.Resources = [0, 0, 200, 30], pikepdf.Name.Form, page.Resources
    typed = {"/Subtype": pikepdf.Name.FreeText, "/Rect": [72, 600, 272, 630], "/AP": {"/N": drawn}}
    sticky = {"/Subtype": pikepdf.Name.Text, "/Rect": [72, 500, 92, 520]}
    page.Annots = [pikepdf.Dictionary({**note, "/Contents": f"Ask {SECRET} first"}) for note in (typed, sticky)]
    pdf.docinfo["/Title"] = f"About {SECRET}"


@both
def test_annotations_and_title(case, kind):
    case.add({"attachments": {"deed.pdf": case.pdf(f"BT /F1 14 Tf 72 700 Td ({PUBLIC}) Tj ET", annotate)}})
    assert case.redact(SECRET).boxes == 1
    assert_gone(case, kind)


def test_words_that_a_page_hides_do_not_survive_a_redaction(case):
    content = f"BT /F1 14 Tf 72 700 Td ({PUBLIC}) Tj 0 -100 Td (Buy {SECRET}) Tj 1 g 0 -100 Td ({SECRET}) Tj"
    _, child = case.add({"attachments": {"deed.pdf": case.pdf(f"{content} 0 g 0 -900 Td ({SECRET}) Tj ET")}})
    case.draw(child, Redaction(0, Box(0.1, 0.22, 0.4, 0.25), "Work product"))
    assert_gone(case, "pdf")


@pytest.mark.parametrize(("office", "kind"), [pytest.param(True, "pdf", marks=needs_office), (False, "tiff")])
def test_tracked_change(case, monkeypatch, office, kind):
    if not office:
        monkeypatch.setattr(printing, "find_office", lambda: None)
    struck = f'<w:del w:id="1" w:author="Ann"><w:r><w:delText>Pay {SECRET} twice</w:delText></w:r></w:del>'
    case.add(
        {"attachments": {"deed.docx": case.word(f"<w:p><w:r><w:t>{PUBLIC} </w:t></w:r></w:p><w:p>{struck}</w:p>")}}
    )
    assert case.redact(SECRET).documents == 1
    assert_gone(case, kind, overrides={Concern.UNSEEN: "Looked at"})
    assert office or not shutil.which("tesseract") or "text only" in case.ocr(case.folder / "VOL001")


@needs_ocr
@pytest.mark.parametrize(("turn", "kind"), [(90, "pdf"), (270, "tiff")])
def test_rotated_scan(case, turn, kind):
    text = f"{PUBLIC}\nThe buyer will be {SECRET} and nobody else.\nPlease keep these papers in the safe until spring."
    case.add({"attachments": {"scan.png": case.scan(text, turn)}})
    finish(read_scans(case.matter))
    assert case.redact(SECRET).boxes == 1
    assert_gone(case, kind)


@needs_ocr
def test_scan_whose_own_text_lies_in_the_wrong_place(case):
    picture = Image.open(io.BytesIO(case.scan(f"{PUBLIC}\n\n\n{SECRET}")))

    def add_picture(pdf, page):
        image = pdf.make_stream(zlib.compress(picture.tobytes()), Filter=pikepdf.Name.FlateDecode, BitsPerComponent=8)
        image.Subtype, image.ColorSpace = pikepdf.Name.Image, pikepdf.Name.DeviceGray
        image.Width, image.Height = picture.size
        page.Resources.XObject, page.MediaBox = pikepdf.Dictionary(Scan=image), [0, 0, 384, 144]

    layer = f"BT 3 Tr /F1 10 Tf 26 112 Td ({SECRET} {PUBLIC * 4}) Tj ET"
    _, child = case.add(
        {"attachments": {"scan.pdf": case.pdf(f"q 384 0 0 144 0 0 cm /Scan Do Q {layer}", add_picture)}}
    )
    case.draw(child, Redaction(0, Box(0.03, 0.38, 0.4, 0.52), "Work product"))
    assert_gone(case, "pdf")


def test_a_privileged_document_is_withheld_until_it_is_released(case):
    secret, _ = case.add(f"Four million at most. {SECRET}", PUBLIC)
    case.withhold(secret)
    case.redact(SECRET)
    assert "million" not in case.contents(case.produce().folder)
    release(case.matter, secret)
    contents = case.contents(case.produce().folder)
    assert "million" in contents
    assert SECRET.lower() not in contents


def test_work_never_enters_a_volume(case):
    [number] = case.add(PUBLIC)
    set_note(case.matter, number, SECRET)
    set_tag(case.matter, number, add_tag(case.matter, SECRET), True)
    contents = case.contents(case.produce().folder)
    assert not [word for word in (SECRET.lower(), "responsive", "score", "doc0000001") if word in contents]


@needs_ocr
def test_ocr_of_a_volume_finds_withheld_words_that_only_a_picture_shows(case):
    advice = f"Our advice is to sell {SECRET} before the trial begins in the spring."
    secret, _, picture = case.add(advice, {"body": PUBLIC, "attachments": {"screen.png": case.scan(advice)}})
    case.withhold(secret)
    folder = case.produce("tiff", overrides={Concern.UNSEEN: "No time for OCR"}).folder
    assert finish(check_volume(case.matter, folder)).ok
    assert [leak.number for leak in finish(check_volume(case.matter, folder, ocr=True)).leaks] == [picture]
