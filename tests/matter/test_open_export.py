import json
from hashlib import sha256

import pytest

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.loadfile.table import read_table
from tarapp.matter import marking
from tarapp.matter.safety.open_export import export_everything


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_everything_can_be_read_and_checked_without_tarapp(matter, add_mail, tmp_path):
    add_mail(matter, [{"body": "Grüße", "attachments": {"../up.TXT": b"attached"}}, "hidden away"])
    marking.code_in_bulk(matter, [2], "responsive", True, [("Hot", True)])
    marking.set_note(matter, 2, "two\nlines")
    marking.set_note(matter, 3, "it says hidden away")
    matter.mark("sequestered", [3], True)
    folder = finish(export_everything(matter, tmp_path / "out")).folder
    email, attached = lines(folder / "documents.jsonl")
    assert "Grüße" in (folder / email["text"]).read_text("utf-8")
    assert sha256((folder / email["original"]).read_bytes()).hexdigest() == email["sha256"]
    assert attached["original"] == "originals/0000/DOC0000002.txt"
    assert [attached[name] for name in ("parent_id", "call", "tags")] == ["DOC0000001", "responsive", ["Hot"]]
    assert not any(b"hidden away" in path.read_bytes() for path in folder.rglob("*.*"))

    table = read_table(folder / "documents.dat", known=["controlnumber"])
    row = dict(zip(table.columns, list(table.rows())[1].cells, strict=True))
    assert (row["PRIVILEGED"], row["NOTE"], row["NATIVEPATH"]) == ("Yes", "two\nlines", attached["original"])

    previous = ""
    for event in lines(folder / "ledger.jsonl"):
        if event["kind"] != "note" or event["body"]:
            assert event["digest"] == sha256((event["salt"] + event["body"]).encode()).hexdigest()
        sealed = [*(event[name] for name in ("copy", "sequence", "reviewer", "time", "kind")), previous]
        sealed += [" ".join(event["supersedes"]), event["digest"]]
        previous = sha256(json.dumps(sealed, separators=(",", ":"), ensure_ascii=False).encode()).hexdigest()
        assert previous == event["hash"]


def test_a_cancelled_export_leaves_nothing_and_a_used_folder_is_refused(matter, add_mail, tmp_path):
    add_mail(matter, ["one"])
    job = export_everything(matter, tmp_path / "out")
    next(job)
    job.close()
    assert not list(tmp_path.glob("out*"))
    with pytest.raises(TarappError, match="not empty"):
        finish(export_everything(matter, tmp_path))
