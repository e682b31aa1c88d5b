"""One made-up matter, from the client's drive to a second volume, as docs/first-matter.md takes it."""

import csv
import re

import pytest
from pypdfium2 import PdfDocument
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from tarapp.gui.help import Manual
from tarapp.matter.search.searching import find
from tarapp.matter.validation.proof import proof_of

ADVICE = "Counsel warns that the zeppelin arrangement is unlawful and must end before the auditors come."
SSN = "078-05-1120"


def rebates(start, count):
    return [f"The rebate on order {at} is paid to depot d{at}." for at in range(start, start + count)]


@pytest.fixture
def drive(tmp_path, write_mail):
    """Of 63 documents, 24 speak of a rebate. Ben has a copy of one of Ann's emails."""
    both = {"subject": "Prices", "body": "The rebate doubles in May."}
    ann = [
        both,
        {"from": "roe@law.example", "subject": "Exposure", "body": f"{ADVICE} Stop the rebate."},
        {"to": "roe@law.example", "body": "The rebate seminar has moved to Friday."},
        f"Send the rebate to our driver, SSN {SSN}.",
        {"body": "The rebate list is attached.", "attachments": {"list.txt": b"North gets a rebate. South does not."}},
        *rebates(100, 18),
    ]
    ben = [both, *(f"Lunch at table t{at} has soup and salad." for at in range(39))]
    (folder := tmp_path / "drive").mkdir()
    write_mail(ann).rename(folder / "Ann")
    write_mail(ben).rename(folder / "Ben")
    return folder


def is_hit(user, term):
    session = user.window.session
    return find(session.matter, term)[session.document]


def code(user):
    user.press("R" if is_hit(user, "rebate") else "N")


def answer(user, text, kind=QLineEdit):
    user.qtbot.keyClicks(user.dialog().findChild(kind), text)
    user.confirm()


def dismiss(user, title):
    assert user.dialog().windowTitle() == title
    user.confirm()


def collect(user, folder):
    user.press("Ctrl+D")
    user.give_path(folder)
    user.confirm()
    step = user.go("Collect")
    step.refresh()
    user.settle()
    return [int(figure.text()) for figure in step.totals.figures.values()][:3]


def count_terms(user, report):
    user.press("Ctrl+Shift+F, T")
    page = user.go("Search").terms
    page.terms.setPlainText("1. rebate*\n2. driver W/3 SSN")
    user.press("Ctrl+Return", "Ctrl+Shift+F, E")
    user.give_path(report)
    return [len(term.hits) for term in page.report.terms]


def share_with_bob(user, stick):
    lead = user.window.session.matter.path
    stick.mkdir()
    user.press("Ctrl+Shift+M, A")
    user.dialog().count.setValue(6)
    answer(user, "Bob", QPlainTextEdit)
    user.confirm()
    user.give_path(stick)
    dismiss(user, "The packets are ready")

    user.press("Ctrl+O")
    user.give_path(next(stick.iterdir()))
    user.dialog().findChild(QLineEdit).setText(str(stick))
    user.confirm()
    assert user.window.session.matter.reviewer == "Bob"
    calls = 0
    while user.window.session.document:
        code(user)
        calls += 1
    user.press("Ctrl+Shift+M, R")
    user.give_path(stick / "bob.tarwork")
    dismiss(user, "Give this file to the lead")

    user.press("Ctrl+O")
    user.give_path(lead)
    user.press("Ctrl+Shift+M, M")
    user.give_path(stick / "bob.tarwork")
    dismiss(user, "The work has been merged")
    return calls


def review_until_proven(user):
    matter = user.window.session.matter
    user.go("Validate").page("Certificate").review.click()
    user.settle()
    while not proof_of(matter).certified or (matter.coding.unread & find(matter, "rebate")).any():
        code(user)


def clear_privilege(user):
    user.press("Ctrl+Shift+P, Q")
    while user.window.session.document:
        user.press("P" if is_hit(user, "zeppelin") else "N")


def produce(user, folder, prefix=""):
    user.press("Ctrl+P")
    user.qtbot.keyClicks(user.window.focusWidget(), prefix)
    user.press("Return")
    user.give_path(folder)


def bates_numbers(volume):
    return sorted(path.stem for path in volume.glob("IMAGES/*/*.pdf"))


def words_in(volume):
    texts = [path.read_text("utf-8") for path in (*volume.glob("TEXT/*/*"), *volume.glob("*.dat"))]
    for path in volume.rglob("*.pdf"):
        with PdfDocument(path) as pdf:
            texts += [page.get_textpage().get_text_range() for page in pdf]
    return " ".join(texts)


def test_from_the_drive_to_a_second_volume(user, drive, write_mail, tmp_path):
    (out := tmp_path / "out").mkdir()
    user.press("Ctrl+N")
    user.dialog().folder.setText(str(tmp_path))
    answer(user, "Rebates")
    assert collect(user, drive) == [64, 63, 1]
    assert count_terms(user, out / "terms.pdf") == [24, 1]
    assert (out / "terms.pdf").exists()

    user.press("Ctrl+Shift+V, C")
    user.confirm()
    user.press("Ctrl+K")
    user.qtbot.keyClicks(user.window.focusWidget(), "rebate")
    user.press("Return", "Ctrl+Shift+F, R")
    for _ in range(3):
        code(user)
    by_bob = share_with_bob(user, tmp_path / "stick")
    matter = user.window.session.matter
    assert by_bob >= 5 and matter.coding.calls.marked.sum() == 3 + by_bob
    review_until_proven(user)
    assert matter.coding.responsive.sum() == 24

    user.press("Ctrl+Shift+P, A")
    answer(user, "law.example", QPlainTextEdit)
    produce(user, out, "REB")
    dismiss(user, "Nothing was produced")
    clear_privilege(user)
    user.press("Ctrl+Shift+P, R")
    redaction = user.go("Produce").tabs.redaction
    redaction.patterns["ssn"].click()
    redaction.find_hits()
    user.settle()
    redaction.apply.click()
    user.settle()
    produce(user, out)
    dismiss(user, "VOL001 is ready")
    assert bates_numbers(out / "VOL001") == [f"REB{at:07}" for at in range(1, 24)]
    words = words_in(out / "VOL001")
    assert "seminar" in words and "driver" in words
    assert not any(secret in words for secret in (SSN, "zeppelin", "Exposure", "Lunch"))

    user.press("Ctrl+Shift+P, E")
    user.give_path(out / "log.csv")
    log = (out / "log.csv").read_text("utf-8-sig").splitlines()
    bases = sorted(line["Basis"] for line in csv.DictReader(log))
    assert bases == ["Attorney-client privilege", "Personal information"]
    user.press("Ctrl+Shift+V, R")
    user.confirm()
    user.give_path(out / "report.html")
    dismiss(user, "The report is saved")
    report = (out / "report.html").read_text("utf-8")
    assert "The target of 80% is met" in report
    assert ("were drawn at random" in report) == bool(proof_of(matter).drawn)

    late = write_mail([*rebates(200, 8), "The car park is closed."]).rename(tmp_path / "Cy")
    assert collect(user, late) == [73, 72, 1]
    assert not proof_of(matter).certified
    review_until_proven(user)
    clear_privilege(user)
    produce(user, out)
    dismiss(user, "VOL002 is ready")
    assert bates_numbers(out / "VOL002") == [f"REB{at:07}" for at in range(24, 32)]
    user.press("Ctrl+Shift+V, K")
    user.give_path(out / "report.audit.json")
    dismiss(user, "Every draw and figure is confirmed")


def test_help_opens_at_the_first_matter_with_its_pictures(user):
    user.press("F1")
    page = user.dialog(Manual).page
    assert page.toPlainText().startswith("A first matter")
    pictures = re.findall(r'<img src="([^"]+)"', page.toHtml())
    assert pictures
    for name in pictures:
        shown = page.document().resource(page.document().ResourceType.ImageResource, name)
        assert 300 < shown.width() < page.viewport().width()
