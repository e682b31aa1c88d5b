import shutil
from datetime import UTC, datetime, timedelta

import pytest

from tarapp.domain.errors import PassphraseError, TarappError
from tarapp.domain.jobs import finish
from tarapp.matter import marking
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.matter import Matter
from tarapp.matter.produce.purges import plan_purge, purge
from tarapp.matter.safety import backups as module
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.copies import copies_holding, full_copy
from tarapp.matter.safety.passphrase import change_passphrase, opens
from tarapp.matter.safety.restoring import rebuild, restore
from tarapp.matter.safety.verifying import verify
from tarapp.matter.search.searching import find
from tarapp.matter.validation.certificate import answer_scope
from tarapp.store import file, migrations
from tarapp.store.parcels import Parcel

SECRET = "correct horse"


def code(matter, number, call="responsive"):
    matter.mark("call", [number], call, how="read")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "own.tarproj"


def test_closing_backs_up_new_work_and_only_new_work(path):
    for works in (True, False, True):
        with Matter.open(path) if path.exists() else Matter.create(path) as matter:
            matter.part(Backups)
            if works:
                matter.ledger.append("probe", {})
    with Matter.open(path, read_only=True) as matter:
        assert [backup.events for backup in matter.part(Backups).listed()] == [3, 2]


def test_work_is_backed_up_while_the_matter_stays_open(matter, monkeypatch, qtbot):
    monkeypatch.setattr(module, "_SECONDS", 0.01)
    qtbot.waitUntil(lambda: bool(matter.part(Backups).listed()))


def test_rotation_keeps_the_latest_and_one_for_each_recent_day(matter, monkeypatch):
    class Clock(datetime):
        at = datetime(2026, 1, 1, tzinfo=UTC)

        @classmethod
        def now(cls, zone):
            cls.at += timedelta(hours=12)
            return cls.at

    monkeypatch.setattr(module, "datetime", Clock)
    for _ in range(81):
        matter.part(Backups).make()
    kept = matter.part(Backups).listed()
    assert len({backup.time.date() for backup in kept}) == 30
    assert len(kept) == 35


def test_an_older_copy_put_in_place_is_noticed_and_gets_its_work_back(path, tmp_path, add_mail):
    with Matter.create(path) as matter:
        add_mail(matter, ["one", "two", "three"])
        code(matter, 1)
    shutil.copy(path, tmp_path / "monday")
    with Matter.open(path) as matter:
        matter.part(Backups)
        code(matter, 2)
    shutil.copy(tmp_path / "monday", path)
    with Matter.open(path) as matter:
        later = matter.part(Backups).missing
        code(matter, 3)
        for _ in range(12):  # rotation must spare it
            matter.part(Backups).make()
        assert restore(matter, later.path).events == later.missing == 1
        assert restore(matter, later.path).events == 0
        assert matter.coding.responsive.sum() == 3
        assert finish(verify(matter)).ok


def test_turning_back_restores_the_coding_and_can_itself_be_undone(matter, add_mail):
    add_mail(matter, ["one", "two", "three"])
    code(matter, 1)
    marking.set_note(matter, 1, "as it was")
    backup = matter.part(Backups).make()
    marking.code_in_bulk(matter, [1, 2], "not-responsive", True, [("Hot", True)])
    assert restore(matter, backup, turn_back=True).documents == 2
    coding = matter.coding
    assert (coding.call(1), coding.calls.read[1], coding.notes.value(1)) == ("responsive", True, "as it was")
    assert (coding.call(2), coding.tags(2), coding.privileged.value(2)) == (None, [], None)
    marking.undo(matter)
    assert (coding.call(1), coding.tags(2)) == ("not-responsive", ["Hot"])


@pytest.mark.parametrize("passphrase", [None, SECRET])
def test_a_destroyed_matter_is_rebuilt_from_a_backup_and_its_sources(path, write_mail, passphrase):
    mail = write_mail(["one", "two"])
    with Matter.create(path, passphrase, "Lee") as matter:
        finish(import_sources(matter, [mail], "Ann"))
        code(matter, 2)
        backup, identity = matter.part(Backups).make(), matter.id
    path.unlink()
    with rebuild(backup, path, passphrase) as matter:
        finish(import_sources(matter, [mail], "Ann"))
        assert (matter.id, bool(matter.store.key), matter.reviewer) == (identity, bool(passphrase), "Lee")
        assert [matter.coding.call(number) for number in (1, 2)] == [None, "responsive"]
        assert finish(verify(matter)).ok


def test_a_purged_document_does_not_come_back_when_the_matter_is_rebuilt(matter, write_mail, tmp_path):
    mail = write_mail([{"subject": "zanzibar"}, "stays"])
    finish(import_sources(matter, [mail], "Ann"))
    finish(purge(matter, plan_purge(matter, [1])))
    with rebuild(matter.part(Backups).make(), tmp_path / "rebuilt.tarproj") as rebuilt:
        finish(import_sources(rebuilt, [mail], "Ann"))
        assert rebuilt.catalogue.present.tolist() == [False, False, True]
        assert finish(verify(rebuilt)).ok
    assert b"zanzibar" not in rebuilt.path.read_bytes()


def test_calls_that_a_wider_request_withdrew_cannot_be_put_back(matter, add_mail):
    add_mail(matter, ["one"])
    code(matter, 1, "not-responsive")
    backup = matter.part(Backups).make()
    answer_scope(matter, True)
    with pytest.raises(TarappError, match="has widened"):
        restore(matter, backup, turn_back=True)
    assert matter.coding.call(1) is None


def test_another_matters_backup_is_refused_and_never_rotated_away(path):
    with Matter.create(path) as matter:
        theirs = matter.part(Backups).make()
    path.unlink()
    with Matter.create(path) as matter:
        with pytest.raises(TarappError, match="another matter"):
            restore(matter, theirs)
        for _ in range(12):
            matter.part(Backups).make()
        matter.part(Backups).start_afresh()
        assert len(matter.part(Backups).listed()) == 1
    assert theirs.exists()


def test_backups_move_to_a_chosen_folder_and_its_loss_stops_nothing(matter, tmp_path):
    backups = matter.part(Backups)
    first = backups.make()
    (stick := tmp_path / "stick").mkdir()
    backups.keep_in(stick)
    assert not first.exists()
    assert [backup.path.parent.parent for backup in backups.listed()] == [stick, stick]
    shutil.rmtree(stick)
    matter.ledger.append("probe", {})
    backups.catch_up()
    assert "No such file" in backups.failure


@pytest.mark.parametrize("passphrase", [None, SECRET])
def test_a_full_copy_is_a_whole_matter_with_its_own_chain(path, tmp_path, add_mail, passphrase):
    with Matter.create(path, passphrase) as matter:
        add_mail(matter, ["walrus"])
        code(matter, 1)
        copy = finish(full_copy(matter, tmp_path / "safe"))
        with pytest.raises(TarappError, match="already exists"):
            finish(full_copy(matter, path))
        add_mail(matter, ["later"])
        assert str(copy) in copies_holding(matter, [1])[0]
        assert not copies_holding(matter, [2])
    with Matter.open(copy, passphrase) as copied:
        assert (copied.text(1).strip(), copied.coding.call(1)) == ("walrus", "responsive")
        assert copied.ledger.copy != matter.ledger.copy
        assert bool(copied.store.key) == bool(passphrase)
        assert finish(verify(copied)).ok


def test_a_migration_keeps_a_full_copy_first(path, monkeypatch):
    Matter.create(path, SECRET).close()
    with monkeypatch.context() as later:
        later.setattr(file, "FORMAT", 2)
        later.setitem(migrations.STEPS, 1, lambda db: db.execute("DELETE FROM settings"))
        with Matter.open(path, SECRET) as matter:
            [kept] = matter.part(Backups).full_copies()
    with Matter.open(kept, SECRET, read_only=True) as before:
        assert before.setting("reviewer")


def test_a_passphrase_is_added_and_changed_for_the_matter_and_its_backups(path, add_mail):
    with Matter.create(path) as matter:
        add_mail(matter, ["walrus"])
        backup = matter.part(Backups).make()
    for old, new in ((None, SECRET), (SECRET, "battery staple")):
        finish(change_passphrase(path, old, new))
        with pytest.raises(PassphraseError):
            Matter.open(path, old)
        with pytest.raises(PassphraseError):
            rebuild(backup, path.with_stem("rebuilt"), old)
        with Matter.open(path, new) as matter:
            assert (opens(matter, new), opens(matter, "wrong")) == (True, False)
            assert find(matter, "walrus")[1]
            assert restore(matter, backup).events == 0
            assert finish(verify(matter)).ok
            add_mail(matter, [new])


def test_a_cancelled_or_refused_change_leaves_the_matter_as_it_was(path):
    with Matter.create(path, SECRET), pytest.raises(TarappError, match="open in another"):
        finish(change_passphrase(path, SECRET, "battery staple"))
    with pytest.raises(TarappError, match="at least 8"):
        finish(change_passphrase(path, SECRET, "short"))
    with pytest.raises(PassphraseError):
        finish(change_passphrase(path, "wrong", "battery staple"))
    Matter.open(path, SECRET).close()
    assert not list(path.parent.glob("*.unfinished"))


def test_backups_that_were_unplugged_when_a_passphrase_was_added_are_encrypted_when_they_are_back(tmp_path):
    path, disk = tmp_path / "case.tarproj", tmp_path / "disk"
    disk.mkdir()
    with Matter.create(path) as matter:
        matter.part(Backups).keep_in(disk)
    unplugged = disk.rename(tmp_path / "unplugged")
    finish(change_passphrase(path, None, "correct horse"))
    unplugged.rename(disk)
    with Matter.open(path, "correct horse") as matter:
        matter.part(Backups)
    assert {backup.read_bytes()[:4] for backup in disk.rglob("*.tarback")} == {b"TARP"}


def test_a_purge_keeps_the_backup_of_lost_work_but_not_the_erased_note_in_it(tmp_path, add_mail):
    path, old = tmp_path / "case.tarproj", tmp_path / "old.tarproj"
    with Matter.create(path) as matter:
        add_mail(matter, ["one", "two"])
        marking.set_note(matter, 1, "marmalade")
        finish(full_copy(matter, old))
        matter.part(Backups)
        matter.mark("call", [2], "responsive", how="read")
    old.replace(path)
    with Matter.open(path) as matter:
        matter.part(Backups)
        finish(purge(matter, plan_purge(matter, [1])))
        [later] = [backup.path for backup in matter.part(Backups).listed() if backup.missing]
        with Parcel(later) as parcel:
            assert "marmalade" not in repr(parcel.events())
        restore(matter, later)
        assert matter.coding.call(2) == "responsive"
