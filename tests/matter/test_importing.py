import io
import shutil
import zipfile
from concurrent.futures import Future
from datetime import date

import numpy as np
import pytest
import pyzipper

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Disposition, Kind, Problem, Totals
from tarapp.domain.jobs import finish
from tarapp.ingest import limits
from tarapp.ingest.workers import Failure, Workers
from tarapp.matter.collect import intake
from tarapp.matter.collect.collecting import account, items, rename_custodian
from tarapp.matter.collect.culling import cull, held_only_by, of_kinds, outside_dates, reverse_cull
from tarapp.matter.collect.importing import import_sources, resume, retry_passwords
from tarapp.matter.marking import code_in_bulk
from tarapp.matter.matter import Matter
from tarapp.matter.produce import purges
from tarapp.matter.safety.verifying import verify
from tarapp.matter.search.searching import find


def documents(matter):
    return list(matter.documents(np.flatnonzero(matter.catalogue.present)))


def zipped(files, password=None):
    with pyzipper.AESZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, encryption=password and pyzipper.WZ_AES
    ) as archive:
        archive.setpassword(password)
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


@pytest.fixture
def drive(tmp_path, write_mail):
    drive = tmp_path / "drive"
    shared = {"body": "The plan.", "subject": "Plan", "attachments": {"plan.zip": zipped({"plan.txt": "Step one."})}}
    shutil.move(write_mail([shared, {"body": "Old news.", "date": "3 Mar 2019 09:00 +0000"}]), drive / "Ann")
    shutil.move(write_mail([shared]), drive / "Bob")
    (drive / "Bob/Thumbs.db").write_bytes(b"\0")
    (drive / "Bob/files.zip").write_bytes(zipped({"memo.txt": "A memo.", "odd.bin": bytes(range(256)) * 9}))
    return drive


def test_every_item_has_one_disposition(matter, drive):
    totals = finish(import_sources(matter, [drive]))
    assert (
        totals
        == Totals(documents=5, duplicates=2, containers=3, excluded=1, problems=1)
        == account(matter).whole.totals
    )
    plan, attached, _, memo, odd = documents(matter)
    assert (plan.custodians, attached.custodians, memo.custodians) == (("Ann", "Bob"), ("Ann", "Bob"), ("Bob",))
    assert (attached.parent, attached.file_name, memo.parent) == (plan.number, "plan.txt", None)
    assert (memo.source_id, odd.problem) == ("Bob/files.zip/memo.txt", Problem.UNSUPPORTED)
    assert np.flatnonzero(find(matter, '"step one"')).tolist() == [attached.number]
    assert matter.original(plan) == min((drive / "Ann").iterdir()).read_bytes()


def test_a_second_import_adds_only_what_is_new(matter, drive):
    finish(import_sources(matter, [drive]))
    for path in drive.rglob("*.*"):
        path.touch()
    assert finish(import_sources(matter, [drive])).items == 0
    (drive / "Ann/late.txt").write_text("A late note.")
    [(source, _)] = account(matter).sources
    assert finish(resume(matter, source)).items == 1


def test_a_cancelled_import_ends_as_an_undisturbed_one(matter, drive, tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "_TASK_ENTRIES", 1)
    with Matter.create(tmp_path / "calm.tarproj") as calm:
        finish(import_sources(calm, [drive]))
        expected = documents(calm), account(calm).whole.totals
    for stop in (1, 2, 4, 5):
        job = import_sources(matter, [drive])
        next(progress for progress in job if progress.doing == "Importing" and progress.done >= stop)
        job.close()
        assert not account(matter).sources[0][0].finished
    finish(import_sources(matter, [drive]))
    assert (documents(matter), account(matter).whole.totals) == expected


@pytest.mark.parametrize("purged", [False, True])
def test_documents_join_the_review_during_an_import_unless_some_were_purged(matter, write_mail, monkeypatch, purged):
    monkeypatch.setattr(intake, "_BATCH_ENTRIES", 5)
    if purged:
        matter.ledger.append(purges.PURGED, {"documents": [], "holders": [], "reason": "", "erased": []})
    job = import_sources(matter, [write_mail([f"Note {at}" for at in range(8)])])
    assert max(matter.coding.visible.sum() for _ in job) == (0 if purged else 5)
    assert matter.coding.visible.sum() == 8


def test_no_batch_is_saved_after_one_that_failed(matter, write_mail, monkeypatch):
    save, tried = intake.save_arrivals, []

    def third_fails(*arguments):
        tried.append(arguments)
        if len(tried) == 3:
            raise TarappError("The disk is full.")
        return save(*arguments)

    monkeypatch.setattr(intake, "_BATCH_ENTRIES", 2)
    monkeypatch.setattr(intake, "_BATCH_SECONDS", 600)
    monkeypatch.setattr(intake, "save_arrivals", third_fails)
    notes = [f"Note {at}" for at in range(12)]
    folder = write_mail(notes)
    with pytest.raises(TarappError, match="full"):
        finish(import_sources(matter, [folder]))
    assert len(documents(matter)) == 4
    finish(import_sources(matter, [folder]))
    assert [matter.text(document.number).strip() for document in documents(matter)] == notes


def test_only_a_call_makes_long_jobs_give_way(matter, add_mail):
    add_mail(matter, ["A note"])
    assert not matter.store.someone_is_coding
    code_in_bulk(matter, [1], Call.RESPONSIVE)
    assert matter.store.someone_is_coding


def test_an_attachment_that_crashes_its_reader_is_the_only_problem(matter, add_mail, monkeypatch):
    from tarapp.ingest import families

    steps, extract = [], families.extract

    def crash_on_one(name, data, passwords):
        if name == "bad.txt":
            raise SystemExit
        return extract(name, data, passwords)

    def in_process(_, function, tasks):
        future = Future()
        try:
            future.set_result([function(task) for task in tasks])
        except SystemExit:
            future.set_result([Failure("It crashed.", step=steps[-1])])
        return future

    monkeypatch.setattr(families, "extract", crash_on_one)
    monkeypatch.setattr(families, "begin_step", steps.append)
    monkeypatch.setattr(Workers, "submit", in_process)
    add_mail(matter, [{"body": "Both attached.", "attachments": {"bad.txt": b"bad", "good.txt": b"good"}}])
    assert [document.problem for document in documents(matter)] == [None, Problem.CORRUPT, None]
    assert matter.original(matter.document(2)) == b"bad"


def test_a_password_adds_children_and_changes_no_key_or_call(matter, write_mail):
    folder = write_mail([{"body": "Locked.", "attachments": {"a.zip": zipped({"in.txt": "Hidden price."}, b"one")}}])
    (folder / "loose.zip").write_bytes(zipped({"out.txt": "Hidden cost."}, b"two"))
    assert finish(import_sources(matter, [folder])).problems == 2
    before = [document.key for document in documents(matter)]
    code_in_bulk(matter, np.array([2]), Call.RESPONSIVE)
    shutil.rmtree(folder)
    assert finish(retry_passwords(matter, ["wrong"])) == Totals()
    assert finish(retry_passwords(matter, ["one", "two"])) == Totals(documents=2, updated=2)
    after = documents(matter)
    assert [document.key for document in after[:3]] == before and matter.coding.call(2) is Call.RESPONSIVE
    assert [(document.family, document.problem) for document in after] == [
        (1, None),
        (1, None),
        (3, None),
        (1, None),
        (5, None),
    ]
    assert find(matter, "hidden").sum() == 2


def test_archives_nested_past_the_limit_are_one_problem(matter, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DEPTH", 3)
    data = b"The centre."
    for _ in range(5):
        data = zipped({"inner": data})
    (path := tmp_path / "deep.zip").write_bytes(data)
    finish(import_sources(matter, [path]))
    assert [document.problem for document in documents(matter)] == [Problem.TOO_LARGE]
    assert not list(matter.scratch.iterdir())


def test_a_link_is_listed_and_not_followed(matter, drive, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("The attorney's own notes.")
    (drive / "Ann/link.txt").symlink_to(secret)
    finish(import_sources(matter, [drive]))
    assert not find(matter, "notes").any()
    assert any("link" in item.detail for item in items(matter, account(matter).whole.ids(Disposition.EXCLUDED)))


def test_a_missing_or_empty_source_is_an_error(matter, tmp_path):
    (tmp_path / "empty").mkdir()
    for name, cause in (("absent", "no file or folder"), ("empty", "holds no files")):
        with pytest.raises(TarappError, match=cause):
            finish(import_sources(matter, [tmp_path / name]))


def test_culls_are_counted_keep_families_whole_and_can_be_reversed(matter, drive):
    before = finish(import_sources(matter, [drive]))
    assert cull(matter, *outside_dates(matter, date(2020, 1, 1), None)).count == 1  # the undated stay
    assert cull(matter, *of_kinds(matter, [Kind.TEXT])).count == 1  # the attachment stays with its email
    last = cull(matter, *held_only_by(matter, ["bob"]))
    assert last.count == 2  # Ann held the plan too
    totals = account(matter).whole.totals
    assert (totals.items, totals.documents, totals.excluded) == (before.items, 2, 4)
    reverse_cull(matter, last.id)
    assert matter.coding.active.sum() == 3
    code_in_bulk(matter, np.array([2]), Call.RESPONSIVE)
    with pytest.raises(TarappError, match="nothing"):
        cull(matter, matter.catalogue.mask([1, 2]), "The plan")


def test_custodians_can_be_merged(matter, drive):
    finish(import_sources(matter, [drive]))
    rename_custodian(matter, "Bob", "Ann")
    assert {document.custodians for document in documents(matter)} == {("Ann",)}


def test_the_command_line_accounts_for_everything(cli, drive, tmp_path):
    path, report = tmp_path / "new.tarproj", tmp_path / "report.html"
    assert cli("import", path, drive)["items"] == len(cli("collection", path, "--list", "all")) == 11
    [made] = cli("cull", path, "--before", "2020-01-01")
    assert cli("collection", path, "--report", report)["excluded"] == 2
    assert "Dated before 2020-01-01" in report.read_text("utf-8") and "odd.bin" in report.read_text("utf-8")
    assert cli("cull", path, "--reverse", made["id"]) == []


@pytest.mark.parametrize("where", ["alone", "among files", "attached"])
def test_a_nested_bomb_is_one_problem(matter, tmp_path, write_mail, where):
    bomb = b"0" * (1 << 20)
    for _ in range(5):
        bomb = zipped({"readme.txt": "Open me.", **{f"{at}.zip": bomb for at in range(10)}})
    if where == "attached":
        source = write_mail([{"body": "Enclosed.", "attachments": {"bomb.zip": bomb}}])
    else:
        around = {"bomb.zip": bomb, "memo.txt": "A memo.", "plan.txt": "A plan.", "ok.zip": zipped({"in.txt": "In."})}
        (source := tmp_path / "drive.zip").write_bytes(bomb if where == "alone" else zipped(around))
    totals = finish(import_sources(matter, [source]))
    assert totals.items == {"alone": 1, "among files": 6, "attached": 2}[where]
    assert [document.problem for document in documents(matter) if document.problem] == [Problem.TOO_LARGE]


def test_an_archive_of_ordinary_archives_is_read(matter, tmp_path):
    inner = {f"{at}.zip": zipped({"deeper.zip": zipped({"memo.txt": f"Memo {at}."})}) for at in range(3)}
    (path := tmp_path / "all.zip").write_bytes(zipped(inner))
    assert finish(import_sources(matter, [path])) == Totals(documents=3, containers=7)
    assert list(matter.texts(np.array([1, 2, 3]))) == ["Memo 0.", "Memo 1.", "Memo 2."]


def test_importing_again_after_a_purge(matter, drive):
    finish(import_sources(matter, [drive]))
    before = documents(matter)
    finish(purges.purge(matter, purges.plan_import_purge(matter, purges.imports(matter)[0].id)))
    assert finish(import_sources(matter, [drive])).documents == len(before)
    assert documents(matter) == before and find(matter, '"step one"').sum() == 1

    finish(purges.purge(matter, purges.plan_purge(matter, [2, 4])))  # an attachment, and a file of an archive
    for custodian in (None, "Carol"):
        assert finish(import_sources(matter, [drive], custodian)).documents == 0
    assert not find(matter, '"step one" OR memo').any()
    assert [document.number for document in documents(matter)] == [1, 3, 5]

    for source in purges.imports(matter):
        finish(purges.purge(matter, purges.plan_import_purge(matter, source.id)))
    assert finish(import_sources(matter, [drive])).documents == 3
    assert [bool(document.original) for document in documents(matter)] == [False, True, True]  # one embeds what went
    assert finish(verify(matter)).ok
