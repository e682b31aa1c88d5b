import numpy as np
import pytest
import zstandard

from tarapp.domain.jobs import finish
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.marking import set_note
from tarapp.matter.matter import Matter
from tarapp.matter.produce import purges, sequestering
from tarapp.matter.produce.privilege_log import edit_entries
from tarapp.matter.produce.redaction import Canvas
from tarapp.matter.review.queues import Queue
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.verifying import verify
from tarapp.matter.search.duplicates import near_duplicates
from tarapp.matter.search.searching import find
from tarapp.store import purging

SECRET = "quixoticwombat"
FILLER = [f"Ordinary message {at} about pipelines." for at in range(40)]


def traces(matter, folder):
    """The matter's files as they are, and every compressed frame in them unpacked, in use or not."""
    files = [path for path in folder.rglob("*") if path.is_file() and matter.name in str(path.relative_to(folder))]
    found = b""
    for data in (path.read_bytes() for path in files):
        found, at = found + data, -1
        while (at := data.find(b"\x28\xb5\x2f\xfd", at + 1)) >= 0:
            try:
                found += zstandard.ZstdDecompressor().decompressobj().decompress(data[at : at + 20_000])
            except zstandard.ZstdError:
                continue
    return found.lower()


def planted(matter, folder):
    """The index shares the start of a word with the word before it, so only the end is looked for."""
    return SECRET[3:].encode() in traces(matter, folder)


def test_a_purge_leaves_nothing_but_a_tombstone(case, tmp_path):
    matter = case.matter
    secret, child, *_ = case.add(
        {"subject": SECRET, "body": SECRET, "attachments": {f"{SECRET}.txt": SECRET.encode()}}, *FILLER
    )
    case.add("Later mail, which makes the index merge.")
    case.redact(SECRET)
    set_note(matter, secret, f"Mentions {SECRET}")
    edit_entries(matter, [secret], SECRET)
    assert find(matter, "*wombat").sum() == 2
    finish(near_duplicates(matter))
    matter.part(Backups).make()
    assert planted(matter, tmp_path)
    plan = purges.plan_purge(matter, [secret])
    assert plan.numbers == [secret, child]
    finish(purges.purge(matter, plan, "Clawed back"))
    assert not planted(matter, tmp_path)
    assert not matter.store.rows("SELECT 1 FROM features WHERE number <= ?", [child])
    assert finish(verify(matter)).ok
    assert matter.ledger.latest(purges.PURGED)["reason"] == "Clawed back"
    assert case.produce().documents == len(FILLER) + 1


def test_purging_an_attachment_erases_the_original_that_embeds_it(case, tmp_path):
    attachments = {f"{SECRET}.txt": SECRET.encode()}
    parent, child, other, copy = case.add(
        *({"body": body, "attachments": attachments} for body in ("Call 713-555-0100", "Two"))
    )
    case.redact(patterns=["phone"])
    plan = purges.plan_purge(case.matter, [child])
    assert (plan.numbers, plan.holders) == ([child, copy], [parent, other])
    finish(purges.purge(case.matter, plan))
    assert not planted(case.matter, tmp_path)
    assert finish(verify(case.matter)).ok
    assert case.produce(all_natives=True).natives == 0


def test_purging_an_import_keeps_what_another_holds_too(matter, write_mail, tmp_path):
    both = {"subject": "Shared", "body": "In both folders."}
    wrong = write_mail([both, SECRET]).rename(tmp_path / f"{SECRET} folder")
    finish(import_sources(matter, [wrong], SECRET))
    finish(import_sources(matter, [write_mail([both, *FILLER])], "Ann"))
    plan = purges.plan_import_purge(matter, purges.imports(matter)[0].id)
    assert (plan.numbers, plan.shared) == ([2], 1)
    finish(purges.purge(matter, plan))
    assert not planted(matter, tmp_path)
    assert matter.document(1).custodians == ("Ann",)
    assert finish(verify(matter)).ok
    assert finish(import_sources(matter, [wrong], "Bob")).documents == 1


def test_a_purged_attachment_does_not_come_back_with_its_import(matter, write_mail, tmp_path):
    folder = write_mail([{"body": "Cover", "attachments": {"memo.txt": SECRET.encode()}}])
    finish(import_sources(matter, [folder]))
    finish(purges.purge(matter, purges.plan_purge(matter, [2])))
    finish(purges.purge(matter, purges.plan_import_purge(matter, purges.imports(matter)[0].id)))
    assert finish(import_sources(matter, [folder])).documents == 1
    assert matter.document(1).original is None
    assert not planted(matter, tmp_path)


def test_a_purge_that_was_cut_short_can_be_finished(case, tmp_path, monkeypatch):
    case.add(SECRET)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(purging, "erase", lambda *_: 1 / 0)
        finish(purges.purge(case.matter, purges.plan_purge(case.matter, [1])))
    assert purges.unfinished_purges(case.matter)
    purges.finish_purges(case.matter)
    assert not planted(case.matter, tmp_path) and not purges.unfinished_purges(case.matter)


def test_an_encrypted_matter_opens_after_a_purge(tmp_path, add_mail):
    with Matter.create(tmp_path / "locked.tarproj", "correct horse") as matter:
        add_mail(matter, [SECRET, "Stays"])
        finish(purges.purge(matter, purges.plan_purge(matter, [1])))
    with Matter.open(tmp_path / "locked.tarproj", "correct horse") as matter:
        assert (matter.text(1), matter.text(2).strip(), finish(verify(matter)).ok) == ("", "Stays", True)


def test_a_sequestered_document_is_hidden_until_it_is_restored(case):
    matter = case.matter
    parent, child, other = case.add(
        {"body": "Cover", "attachments": {f"{SECRET}.txt": SECRET.encode()}}, "Other", read=False
    )
    case.code([parent])
    sequestering.sequester(matter, [child], "Their clawback")
    assert not find(matter, SECRET).any()
    assert Queue(matter).upcoming(5).tolist() == [other]
    assert SECRET not in case.contents(case.produce(all_natives=True).folder)
    sequestering.restore(matter, [child])
    assert np.flatnonzero(find(matter, SECRET)).tolist() == [child]


def test_the_editor_does_not_name_a_sequestered_attachment(case):
    parent, child = case.add({"body": "Call 713-555-0100.", "attachments": {"Zanzibar.txt": b"Advice"}})
    case.redact(patterns=["phone"], among=[parent])
    before = Canvas(case.matter, parent)
    sequestering.sequester(case.matter, [child])
    after = Canvas(case.matter, parent)
    assert "Zanzibar" in before.text(0).text
    assert "Zanzibar" not in after.text(0).text
    assert before.render(0, 50) != after.render(0, 50)
