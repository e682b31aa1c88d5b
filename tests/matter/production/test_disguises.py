"""What is held back must be found where it is abridged, encoded, pictured or tucked inside a native."""

import io
import shutil
import zipfile

import pikepdf
import pytest
from openpyxl import Workbook
from openpyxl.worksheet.datavalidation import DataValidation

from tarapp.domain.calls import Call
from tarapp.domain.jobs import finish
from tarapp.domain.pages import Box
from tarapp.domain.redactions import Redaction
from tarapp.matter.collect.ocr import read_scans
from tarapp.matter.marking import set_privileged
from tarapp.matter.matter import Matter
from tarapp.matter.produce.findings import Concern
from tarapp.matter.produce.printing import MESSAGES
from tarapp.matter.produce.privilege_log import privilege_log
from tarapp.matter.produce.production_plan import Choice
from tarapp.matter.produce.protection import release
from tarapp.matter.produce.redaction import unredact
from tarapp.matter.produce.volume_check import check_volume
from tarapp.matter.team.assignments import assign
from tarapp.matter.team.merging import merge, open_packet, return_work
from tarapp.matter.team.packets import write_packet
from tarapp.pages import layout
from tarapp.pages.office import find_office

ADVICE = "My advice is that we settle the harbour claim for no more than four million before the trial begins."
CHAT = " ".join(f"Item {at} of the agenda can wait for the spring meeting." for at in range(12))
WHOLE_PAGE = Redaction(0, Box(0, 0, 1, 1), "Attorney-client")
needs_office = pytest.mark.skipif(not find_office(), reason="LibreOffice is not installed")


def dated(day, body, **more):
    return {"date": f"{day} Mar 2025 09:00:00 +0000", "body": body, **more}


def forwarded(said, quoted):
    return f"{said}\n\n-----Original Message-----\nFrom: Jane\nSubject: Claim\n\n{quoted}"


def test_a_subject_that_is_the_name_of_a_withheld_attachment(case):
    mail = {"subject": "Emailing: Why we will lose", "attachments": {"Why we will lose.txt": b"The witness is weak."}}
    parent, secret = case.add(mail)
    case.withhold(secret)
    assert case.stops() == {("quoted", parent)}


def test_a_common_name_of_a_withheld_attachment_stops_nothing(case):
    _, secret = case.add(
        {"body": "Here is the draft memo.", "attachments": {"Draft memo.txt": b"The witness is weak."}}
    )
    case.withhold(secret)
    assert not case.stops()


@pytest.mark.parametrize("prefix", ["Automatic reply:", "Accepted:", "[EXTERNAL] RE:", "Undeliverable: FW:"])
def test_a_short_subject_behind_a_mail_servers_prefix(case, prefix):
    secret, reply = case.add(
        dated(1, ADVICE, subject="Bribery risk"), dated(2, "Away.", subject=f"{prefix} Bribery risk")
    )
    case.withhold(secret)
    assert case.stops() == {("quoted", reply)}


def test_a_term_in_a_link_and_in_an_invitation(case):
    invitation = b"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDESCRIPTION:Agenda:\\nZanzibar\\, then lunch\r\nEND:VEVENT\r\n"
    first, link, _, invite = case.add(
        "Zanzibar is the buyer.",
        "The harbour papers: https://files.example/Project%20Zanzibar%20plan.docx",
        {"attachments": {"invite.ics": invitation}},
    )
    case.redact("Zanzibar", among=[first])
    assert case.stops() == {("quoted", link), ("quoted", invite)}
    case.redact("Zanzibar")
    contents = case.contents(case.produce().folder)
    assert "harbour" in contents and "zanzibar" not in contents


@pytest.mark.parametrize(("one", "other"), [("078-05-1120", "078051120"), ("078051120", "078 05 1120")])
def test_a_redacted_number_that_is_written_another_way(case, one, other):
    first, second = case.add(f"SSN {one} is mine.", f"Use {other} for the form.")
    case.redact(patterns=["ssn"], among=[first])
    assert case.stops() == {("quoted", second)}


def test_one_short_sentence_of_a_redacted_passage_in_a_reply(case):
    first, reply = case.add(
        dated(1, f"{ADVICE} Do not tell the board.", subject="Claim"),
        dated(2, "> Do not tell the board.\n\nWhy ever not?", subject="RE: Claim"),
    )
    case.draw(first, Redaction(0, Box(0, 0.142, 1, 1), "Attorney-client"))
    assert case.stops() == {("quoted", reply)}


@pytest.mark.parametrize(("advice", "day"), [("Settle at nine million.", 4), (ADVICE, 2)])
def test_two_forwards_of_advice_that_was_never_collected(case, advice, day):
    secret, other = case.add(
        dated(3, forwarded("This is what our lawyer thinks.", advice), subject="FW: Claim"),
        dated(day, forwarded("For your files.", advice), subject="FW: Claim"),
    )
    case.add(dated(1, "When is the hearing?", subject="Claim"))
    case.withhold(secret)
    assert case.stops() == {("quoted", other)}


def test_a_chain_that_was_sent_to_counsel_is_not_stopped(case):
    chain = forwarded("The delivery is late again.", CHAT)
    _, secret = case.add(
        dated(1, chain, subject="RE: Claim"), dated(2, forwarded("Can we sue?", chain), subject="FW: Claim")
    )
    case.withhold(secret)
    assert not case.stops()


def in_title(book):
    book.properties.title = "Project Zanzibar"


def in_formula(book):
    book.active["B1"] = '=IF(A1="x","Sell to Zanzibar","")'


def in_input_message(book):
    book.active.add_data_validation(DataValidation(prompt="Price for Zanzibar", sqref="A1"))


@pytest.mark.parametrize("plant", [in_title, in_formula, in_input_message])
def test_redacted_words_that_only_a_native_holds(case, plant):
    (book := Workbook()).active.append(["harbour", 4])
    plant(book)
    book.save(saved := io.BytesIO())
    cover, sheet = case.add({"body": "Zanzibar is the buyer.", "attachments": {"prices.xlsx": saved.getvalue()}})
    case.redact("Zanzibar", among=[cover])
    assert case.stops() == {("quoted", sheet)}
    case.draw(sheet, hidden="Attorney-client")
    contents = case.contents(case.produce().folder)
    assert "harbour" in contents and "zanzibar" not in contents


def test_withheld_words_in_the_source_of_a_web_page(case):
    page = f"<html><body><p>Harbour news</p><!-- {ADVICE} --></body></html>"
    secret, _, child = case.add(ADVICE, {"attachments": {"news.html": page.encode()}})
    case.withhold(secret)
    assert case.stops() == {("quoted", child)}


def test_a_redacted_note_that_no_page_shows_is_repeated_in_an_email(case):
    def annotate(pdf, page):
        page.Annots = [pikepdf.Dictionary(Subtype=pikepdf.Name.Text, Rect=[72, 500, 92, 520], Contents=ADVICE)]

    shown = "The deed of sale for the harbour was signed by both sides on Monday"
    deed = case.pdf(f"BT /F1 12 Tf 72 700 Td ({shown}) Tj ET", annotate)
    _, child, pasted, _ = case.add({"attachments": {"deed.pdf": deed}}, f"Her note says: {ADVICE}", f"{shown}. {CHAT}")
    case.draw(child, hidden="Attorney-client")
    assert case.stops() == {("quoted", pasted)}


def with_picture(case, picture):
    office = "http://schemas.openxmlformats.org"
    shape = (
        f'<v:shape xmlns:v="urn:schemas-microsoft-com:vml" xmlns:r="{office}/officeDocument/2006/relationships" '
        'style="width:400pt;height:150pt"><v:imagedata r:id="p1"/></v:shape>'
    )
    word = io.BytesIO(
        case.word(f"<w:p><w:r><w:t>{CHAT}</w:t></w:r></w:p><w:p><w:r><w:pict>{shape}</w:pict></w:r></w:p>")
    )
    with zipfile.ZipFile(word, "a") as file:
        file.writestr("word/media/image1.png", picture)
        file.writestr(
            "word/_rels/document.xml.rels",
            f'<Relationships xmlns="{office}/package/2006/relationships"><Relationship Id="p1" '
            f'Type="{office}/officeDocument/2006/relationships/image" Target="media/image1.png"/></Relationships>',
        )
    return word.getvalue()


@needs_office
@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_picture_under_a_box_is_a_document_of_its_own_too(case):
    _, memo, picture = case.add({"attachments": {"memo.docx": with_picture(case, case.scan(f"{ADVICE}\n" * 6))}})
    finish(read_scans(case.matter))
    case.draw(memo, Redaction(0, Box(0, 0.25, 1, 0.6), "Attorney-client"))
    assert case.stops() == {("unseen", picture)}


def test_a_decision_lapses_when_the_documents_own_redactions_go(case):
    shared = "The minutes of the last meeting are in the usual place on the shelf."
    secret, reply = case.add(dated(1, f"{ADVICE}\n\n{shared}"), dated(2, f"> {ADVICE}\n\n{CHAT} {shared}"))
    case.withhold(secret)
    case.redact(ADVICE, among=[reply])
    case.produce(overrides={Concern.QUOTED: "Only the minutes are shared"})
    unredact(case.matter, reply)
    assert case.stops() == {("quoted", reply)}


def test_a_decision_lapses_when_a_redacted_document_is_withheld_whole(case):
    first, reply = case.add(dated(1, f"Zanzibar. {ADVICE}"), dated(2, f"{CHAT} Zanzibar\n\n> {ADVICE}"))
    case.redact("Zanzibar", among=[first])
    case.produce(overrides={Concern.QUOTED: "The name is public"})
    case.withhold(first)
    assert case.stops(choice=Choice(again=True)) == {("quoted", reply)}


@pytest.mark.parametrize("moved", [False, True])
def test_lost_pages_of_a_redacted_document_that_stays_behind(case, monkeypatch, moved):
    """A backup of the ledger brings the boxes without the page images."""
    first, reply = case.add(dated(1, ADVICE), dated(2, f"{CHAT}\n\n> {ADVICE}"))
    case.code([first], Call.NOT_RESPONSIVE)
    case.redact("four million", among=[first])
    with case.matter.store.write() as db:
        db.execute("DELETE FROM kept_pages")
    if moved:
        monkeypatch.setattr(layout, "_TOP", 900)
    assert case.stops() == {("quoted", reply)}


@pytest.fixture
def colleague(case, tmp_path):
    """Does some work in a packet of every document, while the lead does other work, and then merges it."""

    def meanwhile(theirs, ours):
        finish(assign(case.matter, ["Bob"], within=case.matter.catalogue.present))
        packet = finish(write_packet(case.matter, "Bob", tmp_path / "bob")).path
        with Matter.open(finish(open_packet(packet, tmp_path / "bob", None))) as copy:
            theirs(type(case)(copy, None, None))
            returned = return_work(copy, copy.path.with_suffix("")).path
        ours()
        finish(merge(case.matter, returned))

    return meanwhile


@pytest.mark.parametrize("kind", ["pdf", "tiff"])
def test_redactions_from_a_packet_join_the_leads(case, colleague, kind):
    numbers = case.add("The harbour goes to Zanzibar for Quokka.", "The pier goes to Wombat, not Numbat.", read=False)
    case.redact("Wombat")

    def theirs(bob):
        bob.redact("Zanzibar")
        unredact(bob.matter, numbers[1])

    colleague(theirs, lambda: case.redact("Quokka", "Numbat"))
    case.code(numbers)
    folder = case.produce(kind).folder
    for found in (case.contents(folder), *([case.ocr(folder)] if shutil.which("tesseract") else [])):
        assert "harbour" in found
        assert not [word for word in ("zanzibar", "quokka", "wombat", "numbat") if word in found]


def test_a_privilege_call_from_a_packet_outweighs_a_release(case, colleague):
    secret, other = case.add(ADVICE, "The harbour is closed.", read=False)

    def ours():
        case.withhold(secret)
        case.redact("four million")
        release(case.matter, secret)

    colleague(lambda bob: set_privileged(bob.matter, secret, True), ours)
    case.code([secret, other])
    assert "advice" not in case.contents(case.produce().folder)


def test_the_log_does_not_name_someone_who_is_redacted_in_an_appointment(case):
    meeting = {"to": "Zed Zanzibar <source@example.com>", "Content-Class": "urn:content-classes:appointment"}
    [number] = case.add(meeting | {"body": "Meet at noon."})
    assert case.matter.document(number).kind in MESSAGES[1:]
    case.redact("Zed Zanzibar")
    [line] = finish(privilege_log(case.matter)).lines
    assert "Zanzibar" not in str(line.cells) and "source@example.com" in str(line.cells)


def test_a_copy_of_an_uncleared_attachment_of_a_privileged_email(case):
    memo = {"memo.txt": ADVICE.encode()}
    secret, _ = case.add(dated(1, "Here is my opinion.", attachments=memo), read=False)
    _, copy = case.add(dated(2, "For the file.", attachments=memo))
    case.withhold(secret)
    assert case.stops() == {("privilege", copy)}


def test_a_hidden_sheet_that_pages_of_text_would_print(case):
    (book := Workbook()).active.append(["harbour", 4])
    (reserves := book.create_sheet("Reserves")).append(["Zanzibar", 9])
    reserves.sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    _, sheet = case.add({"attachments": {"prices.xlsx": saved.getvalue()}})
    case.draw(sheet, hidden="Work product")
    assert case.stops() == {("unseen", sheet)}


def test_a_redacted_subject_without_its_prefix(case):
    first, reply = case.add(dated(1, CHAT, subject="Bribery risk"), dated(2, "Noted.", subject="RE: Bribery risk"))
    case.draw(reply, subject="Attorney-client")
    assert case.stops() == {("quoted", first)}


def test_the_check_afterwards_reads_inside_natives(case):
    (book := Workbook()).active.append(["harbour", 4])
    in_formula(book)
    book.save(saved := io.BytesIO())
    _, sheet = case.add({"attachments": {"prices.xlsx": saved.getvalue()}})
    folder = case.produce().folder
    case.add("Zanzibar is the buyer.")
    case.redact("Zanzibar")
    assert [leak.number for leak in finish(check_volume(case.matter, folder)).leaks] == [sheet]


def test_a_term_that_is_only_in_a_workbooks_properties(case):
    (book := Workbook()).active.append(["harbour", 4])
    in_title(book)
    book.save(saved := io.BytesIO())
    case.add({"attachments": {"prices.xlsx": saved.getvalue()}})
    assert case.redact("Zanzibar").documents == 1
    contents = case.contents(case.produce(overrides={Concern.UNSEEN: "Looked at"}).folder)
    assert "harbour" in contents and "zanzibar" not in contents


def test_an_archive_that_could_not_be_opened(case):
    secret, _, archive = case.add(ADVICE, {"attachments": {"all mail.rar": b"Rar!\x1a\x07\0" + bytes(99)}})
    assert not case.stops()
    case.withhold(secret)
    assert case.stops() == {("unseen", archive)}


def test_a_withheld_scan_that_ocr_has_not_read(case):
    _, scan, _ = case.add({"attachments": {"letter.png": case.scan(ADVICE)}}, ADVICE)
    case.withhold(scan)
    assert case.stops() == {("unseen", scan)}
