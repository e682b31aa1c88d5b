import pikepdf
import pytest
from pikepdf import Dictionary, Name

from tarapp.domain.items import Problem
from tarapp.ingest.reading import extract
from tarapp.pages.opening import open_pages
from tests.paper import FONTS, pdf, saved, scan, written

XFA = b"""<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/">
<template><draw><value><text>Claimant's name</text></value></draw>
</template><datasets><data><form><name>Zelda Fitz</name></form></data></datasets></xdp:xdp>"""


def annotate(book):
    look = book.make_stream(written("APPROVED", 5, 10), Subtype=Name.Form, BBox=[0, 0, 100, 30], Resources=FONTS)
    field = book.make_indirect(Dictionary(Subtype=Name.Widget, FT=Name.Tx, T="Price", V="nine million", Rect=[0] * 4))
    book.pages[0].Annots = [
        Dictionary(Subtype=Name.Text, T="Ann", Contents="Do not send", Rect=[0, 0, 20, 20]),
        Dictionary(Subtype=Name.Stamp, Rect=[306, 100, 406, 130], AP=Dictionary(N=look)),
        field,
    ]
    book.Root.AcroForm = Dictionary(Fields=[field], XFA=book.make_stream(XFA))
    book.attachments["deal.txt"] = b"the side deal"
    book.docinfo.Author, book.docinfo.ModDate = "Bob", "D:20010504093000-05'00'"


def test_what_lies_outside_the_pages_is_read():
    found = extract("a", pdf("The contract of sale between us", change=annotate))
    for phrase in ("contract of sale", "Ann: Do not send", "APPROVED", "Price: nine million", "Zelda Fitz", "Claimant"):
        assert phrase in found.text
    assert (found.problem, found.hidden) == (None, ("annotations", "form fields"))
    assert [(part.name, part.data) for part in found.parts] == [("deal.txt", b"the side deal")]
    assert (found.fields["Author"], found.header.date.isoformat()) == ("Bob", "2001-05-04T09:30:00-05:00")


def test_a_stamp_has_a_box_where_it_is_drawn():
    with open_pages(pdf("Text", change=annotate)) as pages:
        page = pages.text(0)
    [box] = page.boxes(at := page.text.index("APPROVED"), at + 8)
    assert (box.left, box.bottom) == pytest.approx((311 / 612, 1 - 108 / 792), abs=0.01)


def test_only_pages_without_usable_text_wait_for_ocr():
    def stamp(book):
        book.pages[3].Resources.Font = FONTS.Font
        book.pages[3].contents_add(written("Case 1:24-cv-00001 Document 7 Filed 01/02/24", 5, 5))

    found = extract("a", pdf("A page of real text", scan(), "", scan(), change=stamp))
    assert (found.scanned_pages, found.problem, found.text.count("\f")) == ((1, 3), Problem.AWAITING_OCR, 4)


def test_a_blank_locked_or_damaged_pdf_says_so():
    locked = pdf("The secret terms", encryption=pikepdf.Encryption(user="sesame", owner="other"))
    assert extract("a", locked).problem is Problem.ENCRYPTED
    assert "secret terms" in extract("a", locked, ["wrong", "sesame"]).text
    assert extract("a", pdf("")).problem is Problem.NO_TEXT
    assert extract("a", b"%PDF-1.4\nnothing").problem is Problem.CORRUPT
    assert extract("a", pdf("One", "Two")[:-300]).problem in (Problem.CORRUPT, Problem.INCOMPLETE)


def test_every_page_of_a_tiff_waits_for_ocr():
    assert extract("a", saved(scan(), "TIFF", save_all=True, append_images=[scan()] * 2)).scanned_pages == (
        0,
        1,
        2,
    )


@pytest.mark.parametrize(("text_at", "waiting"), [(700, (0,)), (280, ())])
def test_a_scan_beside_typed_text_waits_for_ocr_but_not_one_under_it(text_at, waiting):
    def type_on(book):
        page = book.pages[0]
        page.Resources = Dictionary(Font=Dictionary(F=Dictionary(dict(FONTS.Font.F))))  # a copy: it is added to
        page.add_overlay(book.pages[1], pikepdf.Rectangle(50, 100, 550, 350))
        for line in range(10):
            page.contents_add(written("The parties agree that the letter below was sent.", 72, text_at - 15 * line))
        del book.pages[1]

    assert extract("a", pdf("Exhibit", scan(), change=type_on)).scanned_pages == waiting
