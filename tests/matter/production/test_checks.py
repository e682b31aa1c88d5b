import csv

import numpy as np
import pytest

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.domain.pages import Box
from tarapp.domain.redactions import Redaction
from tarapp.matter.coding import CALL, PRIVILEGED
from tarapp.matter.marking import code_in_bulk, set_privileged, undo
from tarapp.matter.produce import redaction
from tarapp.matter.produce.findings import Concern, Stopped
from tarapp.matter.produce.privilege import PrivilegeLearner, PrivilegeQueue, suspects
from tarapp.matter.produce.privilege_list import Role, add_entries, entries_in
from tarapp.matter.produce.privilege_log import edit_entries, export_log, privilege_log
from tarapp.matter.produce.production_checks import DECISION
from tarapp.matter.produce.production_plan import Choice
from tarapp.matter.produce.protection import Protection, redactions_of, release
from tarapp.matter.review.cycle import Review
from tarapp.matter.validation import account
from tarapp.matter.validation.population import population_of
from tarapp.pages import layout

ADVICE = "My advice is that we settle the harbour claim for no more than four million before the trial begins."
BOX = Redaction(0, Box(0.05, 0.5, 0.5, 0.6), "Work product")


def dated(day, body, **more):
    return {"date": f"{day} Mar 2025 09:00:00 +0000", "body": body, **more}


def test_unread_documents_stop_a_production_until_a_decision_is_recorded(case):
    parent, child, bulk = case.add({"body": "Cover", "attachments": {"a.txt": b"Unread"}}, "Other", read=False)
    case.code([parent])
    code_in_bulk(case.matter, np.array([bulk]), Call.RESPONSIVE)
    assert case.stops() == {("unread", child), ("unread", bulk)}
    with pytest.raises(Stopped):
        case.produce()
    with pytest.raises(TarappError, match="needs a reason"):
        case.produce(overrides={Concern.UNREAD: " "})
    assert case.produce(overrides={Concern.UNREAD: "Agreed with them"}).documents == 3
    assert case.matter.ledger.latest(DECISION)["reason"] == "Agreed with them"


def test_the_list_finds_lawyers_however_they_are_written(case):
    entries = entries_in("Roe, Jane Q., Esq.\nhttps://www.Law.example/; Finch & Boo LLP\n\nmax@other.example")
    assert [entry.role for entry in entries] == [Role.ATTORNEY, Role.DOMAIN, Role.FIRM, Role.ATTORNEY]
    add_entries(case.matter, entries)
    *named, _ = case.add(
        {"from": "jane.roe@example.com"},
        {"bcc": "x@mail.law.example", "attachments": {"a.txt": b"Draft"}},
        *("Ask Jane M. Roe.", "Finch and Boo say no.", {"to": "jroe2@example.com, max@other.example"}),
        "Jane sold the fish with the finch.",
    )
    assert case.stops() == {("privilege", number) for number in named}
    set_privileged(case.matter, named[0], False)
    assert ("privilege", named[0]) not in case.stops()


def test_the_model_learns_privilege_through_the_review_cycle(case):
    legal = [f"Counsel gives legal advice on the lawsuit and liability, point {at}." for at in range(6)]
    case.add(*legal, *(f"Lunch menu and parking for week {at}." for at in range(20)))
    for number, value in ((1, True), (2, True), (3, True), (7, False), (8, False)):
        set_privileged(case.matter, number, value)
    assert np.flatnonzero(suspects(case.matter, case.matter.coding).all).tolist() == [4, 5, 6]
    review = case.matter.part(Review)
    review.choose(PrivilegeQueue(case.matter))
    review.code(skipped := review.serve(), Call.SKIP)
    review.code(served := review.serve(), Call.RESPONSIVE)
    assert [case.matter.coding.privileged.value(it.number) for it in (skipped, served)] == [None, True]
    assert case.matter.part(PrivilegeLearner).busy


def test_copies_and_later_quotes_of_a_withheld_email_stop_a_production(case):
    asked = "Could you tell me by Friday what we ought to do about the harbour claim, please?"
    _, advice, *leaks, _ = case.add(
        dated(1, asked, subject="Claim"),
        dated(2, f"{ADVICE}\n\n> {asked}", subject="Re: Claim"),
        dated(3, "Thanks.\n\n> we SETTLE the harbour claim for\n> no more than four million", subject="Other"),
        dated(1, ADVICE.replace("begins", "starts"), subject="Draft"),
        dated(4, f"Any news?\n\n> {asked}", subject="Re: Claim"),
    )
    case.withhold(advice)
    assert case.stops() == {("quoted", number) for number in leaks}


def test_a_decision_does_not_cover_a_document_that_is_withheld_later(case):
    other = "The second opinion is that the patent will not survive a challenge in any court."
    _, _, reply = case.add(dated(1, ADVICE), dated(1, other), dated(2, f"> {ADVICE}\n> {other}"))
    case.withhold(1)
    case.produce(overrides={Concern.QUOTED: "Waived"})
    case.withhold(2)
    assert case.stops(choice=Choice(again=True)) == {("quoted", reply)}


def test_redacted_words_elsewhere_stop_a_production(case):
    first, second = case.add("Number 078-05-1120 is mine.", "Her number is 078 05 1120.")
    case.redact(patterns=["ssn"], among=[first])
    assert case.stops() == {("quoted", second)}
    case.redact(patterns=["ssn"])
    assert case.stops() == set()


def test_a_box_over_the_body_does_not_let_the_subject_tell(case):
    [number] = case.add({"subject": "Zanzibar", "body": "Zanzibar"})
    case.draw(number, Redaction(0, Box(0, 0.142, 1, 0.2), "Work product"))
    assert case.stops() == {("quoted", number)}
    case.draw(number, subject="Work product")
    assert "zanzibar" not in case.contents(case.produce().folder)


def test_a_privilege_conflict_cannot_be_overridden(case):
    _, child = case.add({"body": "Cover", "attachments": {"a.txt": b"Advice"}})
    for value in (True, False):
        case.matter.ledger.append(PRIVILEGED, {"documents": [case.matter.document(child).key], "value": value})
    with pytest.raises(TarappError, match="cannot be overridden"):
        case.produce(overrides={Concern.CONFLICT: "Never mind"})


def test_a_document_whose_calls_differ_is_not_silently_left_out(case):
    case.add("Agreed")
    [disputed] = case.add("Disputed", read=False)
    for call in (Call.RESPONSIVE, Call.NOT_RESPONSIVE):
        case.matter.ledger.append(CALL, {"documents": [case.matter.document(disputed).key], "value": call})
    assert ("conflict", disputed) in case.stops()


def test_a_redaction_is_undone_and_keeps_its_pages(case, monkeypatch):
    [number] = case.add("The code is Zanzibar. " + "More words follow here. " * 20)
    original = case.matter.original(case.matter.document(number))
    case.redact("Zanzibar")
    case.draw(number, BOX)
    undo(case.matter)
    assert len(redactions_of(case.matter.coding, number).boxes) == 1
    monkeypatch.setattr(layout, "_TOP", 900)  # as a later version might lay it out
    assert "zanzibar" not in case.contents(case.produce().folder)
    assert case.matter.original(case.matter.document(number)) == original
    assert not any("anzibar" in event.body for event in case.matter.ledger.events)


def test_lost_pages_are_made_again_only_if_they_are_the_same(case, monkeypatch):
    [number] = case.add("The code is Zanzibar.")
    case.redact("Zanzibar")
    for top, stops in ((layout._TOP, set()), (900, {("lost-pages", number)})):
        monkeypatch.setattr(layout, "_TOP", top)
        with case.matter.store.write() as db:
            db.execute("DELETE FROM kept_pages")
        assert case.stops() == stops


def test_a_release_lapses_with_its_redactions(case):
    [number] = case.add(ADVICE)
    case.withhold(number)
    with pytest.raises(TarappError, match="no redactions"):
        release(case.matter, number)
    case.draw(number, BOX)
    case.redact("million")
    release(case.matter, number)
    case.redact("harbour")
    assert not Protection(case.matter).withheld[number]
    redaction.unredact(case.matter, number, [BOX])
    assert Protection(case.matter).withheld[number]
    release(case.matter, number)
    case.withhold(number)
    assert Protection(case.matter).withheld[number]


def test_the_log_is_filled_from_metadata_and_reconciles(case, tmp_path):
    add_entries(case.matter, entries_in("Jane Roe"))
    advice, _, memo, personal, late = case.add(
        {"from": "Jane Roe <jr@law.example>", "subject": "Zanzibar", "body": ADVICE},
        {"body": "Cover", "attachments": {"Zanzibar.txt": b"Memo"}},
        *("Call 713-555-0100.", "Went out by mistake."),
    )
    case.withhold(advice)
    case.withhold(memo)
    case.redact(patterns=["phone"], reason="Personal information")
    case.produce()
    assert finish(privilege_log(case.matter)).discrepancies == [(memo, "Give the basis for withholding it.")]
    edit_entries(case.matter, [memo], "=Memo for counsel", "Work product")
    for name in ("log.csv", "log.xlsx", "log.pdf"):
        log = finish(export_log(case.matter, tmp_path / name))
    assert (log.withheld, log.redacted, log.discrepancies) == (2, 1, [])
    _, *rows = csv.reader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines())
    assert rows[0][:5] == ["PRIV00001", "DOC0000001", "2025-03-03", "Email", "Jane Roe <jr@law.example>*"]
    assert rows[0][-3] == "Email from Jane Roe (counsel) to bob@example.com"
    assert [row[1] for row in rows[1:]] == ["ABC0000002", "ABC0000003"]
    assert rows[1][-3:] == ["'=Memo for counsel", "Work product", "Withheld"]
    assert "Zanzibar" not in str(rows)
    case.withhold(late)
    set_privileged(case.matter, advice, False)
    log = finish(privilege_log(case.matter))
    assert [line.cells[0] for line in log.lines] == ["PRIV00002", "PRIV00003", "RED00001"]
    assert "Claw it back" in str(log.discrepancies) and personal not in dict(log.discrepancies)


def test_only_a_claim_of_privilege_takes_a_privilege_number(case, tmp_path):
    personal, advice, released = case.add("Call 713-555-0100.", ADVICE, "Zanzibar is the buyer.")
    case.redact(patterns=["phone"], reason="Personal information")
    case.redact("four million", reason="Spousal")
    case.redact("Zanzibar", reason="Confidential")
    case.withhold(released)
    release(case.matter, released)
    log = finish(export_log(case.matter, tmp_path / "log.csv"))
    numbered = {line.number: line.cells[0] for line in log.lines}
    assert numbered == {advice: "PRIV00001", released: "PRIV00002", personal: "RED00001"}
    case.withhold(personal)
    numbered[personal] = "PRIV00003"
    assert {line.number: line.cells[0] for line in finish(privilege_log(case.matter)).lines} == numbered


def test_the_validation_report_and_the_volume_count_alike(case):
    _, child, memo = case.add(
        {"body": "Call 713-555-0100.", "attachments": {"a.txt": b"713-555-0100", "b.txt": b"Memo"}}
    )
    case.code([child, memo], Call.NOT_RESPONSIVE)
    case.redact(patterns=["phone"])
    case.withhold(memo)
    made = case.produce()
    table = account.produced(case.matter, population_of(case.matter))
    rows = {name: counts for name, *counts in table.rows}
    assert rows["Produced with redactions"] == [1, 1, made.redacted]
    assert rows["Withheld"] == [0, 1, made.withheld]
    assert rows["Total"] == [1, 2, made.documents]


def test_a_description_gives_the_people_and_the_family_but_no_words(case):
    add_entries(case.matter, entries_in("Jane Roe"))
    to = "Al <al@example.com>, Bo <bo@example.com>, Jane Roe <jr@law.example>"
    body = "Zanzibar?\n\n-----Original Message-----\nFrom: Al\nSubject: Zanzibar\n\nZanzibar."
    for number in case.add({"to": to, "body": body, "attachments": {"Zanzibar.txt": b"Zanzibar"}}):
        case.withhold(number)
    assert [line.description for line in finish(privilege_log(case.matter)).lines] == [
        "Chain of 2 emails, the latest from ann@example.com to Jane Roe (counsel), Al and 1 other, with 1 attachment",
        "Text file attached to PRIV00001",
    ]
