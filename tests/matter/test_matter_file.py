import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tarapp.domain.errors import PassphraseError, TarappError
from tarapp.domain.jobs import finish
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner, request_of, set_request
from tarapp.matter.safety.verifying import verify
from tarapp.store import file, migrations


def alter(matter, sql):
    matter.close()
    with closing(sqlite3.connect(matter.path)) as db:
        db.executescript(sql)


@pytest.mark.parametrize("content", [b"", b"Dear Sir,\n" * 500])
def test_another_file_is_refused_and_left_alone(tmp_path, content):
    path = tmp_path / "letter.tarproj"
    path.write_bytes(content)
    with pytest.raises(TarappError, match="is not a tarapp matter"):
        Matter.open(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("pragma", "message"), [("application_id = 7", "not a tarapp matter"), ("user_version = 99", "newer tarapp")]
)
def test_another_database_or_a_newer_format_is_refused_and_left_alone(matter, pragma, message):
    alter(matter, f"PRAGMA {pragma}")
    before = matter.path.read_bytes()
    with pytest.raises(TarappError, match=message):
        Matter.open(matter.path)
    assert matter.path.read_bytes() == before


def test_a_passphrase_hides_the_work_and_a_wrong_one_is_named(tmp_path):
    path = tmp_path / "sealed.tarproj"
    with Matter.create(path, 'it\'s "sealed"') as matter:
        set_request(matter, "turbine warranty")
    assert b"turbine" not in path.read_bytes()
    for wrong, message in ((None, "needs its passphrase"), ("other", "not the passphrase")):
        with pytest.raises(PassphraseError, match=message):
            Matter.open(path, wrong)
    with Matter.open(path, 'it\'s "sealed"') as matter:
        assert request_of(matter) == "turbine warranty"


def test_a_second_copy_can_read_but_not_write(matter):
    with pytest.raises(TarappError, match="open in another copy"):
        Matter.open(matter.path)
    with Matter.open(matter.path, read_only=True) as reader, pytest.raises(TarappError, match="reading only"):
        set_request(reader, "anything")


def test_an_existing_matter_is_never_replaced(matter):
    matter.close()
    with pytest.raises(TarappError, match="already exists"):
        Matter.create(matter.path)


def test_a_read_only_folder_is_named_and_can_still_be_read(matter, monkeypatch):
    set_request(matter, "kept")
    matter.close()
    monkeypatch.setattr(os, "access", lambda *_, **__: False)  # permissions do not bind root, as which CI may run
    with pytest.raises(TarappError, match="read-only"):
        Matter.open(matter.path)
    with Matter.open(matter.path, read_only=True) as reader:
        assert request_of(reader) == "kept"


def test_a_full_disk_is_named_and_work_goes_on_once_there_is_room(matter):
    set_request(matter, "kept")
    with matter.store.exclusive() as db:
        db.execute("PRAGMA max_page_count = 1").fetchall()
    with pytest.raises(TarappError, match="is full"):
        set_request(matter, "long " * 200_000)
    assert request_of(matter) == "kept"
    with matter.store.exclusive() as db:
        db.execute("PRAGMA max_page_count = 100000").fetchall()
    set_request(matter, "later")
    assert finish(verify(matter)).ok


CODER = """
import itertools, pathlib, sys
from tarapp.matter.matter import Matter
matter = Matter.open(pathlib.Path(sys.argv[1]))
for turn in itertools.count():
    print(matter.mark("call", [1 + turn % 3], "responsive", how="read").hash, flush=True)
"""


def test_an_acknowledged_call_survives_a_kill(matter, add_mail):
    add_mail(matter, ["one", "two", "three"])
    matter.close()
    with subprocess.Popen([sys.executable, "-c", CODER, matter.path], stdout=subprocess.PIPE, text=True) as coder:
        acknowledged = {coder.stdout.readline().strip() for _ in range(40)}
        coder.kill()
    with Matter.open(matter.path) as reopened:
        assert len(acknowledged) == 40 and acknowledged <= set(reopened.ledger.by_hash)
        assert finish(verify(reopened)).ok


def test_a_copied_file_keeps_its_own_chain_so_both_can_be_merged(matter, add_mail):
    add_mail(matter, ["one", "two"])
    matter.close()
    shutil.copy(matter.path, other := matter.path.with_stem("other"))
    with Matter.open(matter.path) as here, Matter.open(other) as there:
        here.mark("call", [1], "responsive")
        there.mark("call", [2], "not-responsive")
        here.ledger.merge(there.ledger.events)
    with Matter.open(matter.path) as here:
        assert [here.coding.call(1), here.coding.call(2)] == ["responsive", "not-responsive"]
        assert finish(verify(here)).ok


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE events SET body = replace(body, 'responsive', 'skip') WHERE kind = 'call'", "has been altered"),
        ("DELETE FROM events WHERE kind = 'call'", "does not follow"),
        ("UPDATE originals SET data = x'00'", "DOC0000001 has changed"),
        ("DELETE FROM originals", "DOC0000001 is missing"),
    ],
)
def test_verify_finds_damage(matter, add_mail, damage, fault):
    add_mail(matter, ["one"])
    matter.mark("call", [1], "responsive")
    set_request(matter, "last")
    matter.close()
    with Matter.open(matter.path) as opened, opened.store.write() as db:
        db.execute(damage)
    with Matter.open(matter.path) as damaged:
        assert fault in finish(verify(damaged)).faults[0]


def test_lost_caches_come_back(matter, add_mail):
    add_mail(matter, ["turbine blade cracks", "lunch on friday", "turbine blade report"])
    matter.mark("call", [1], "responsive")
    with matter.store.write() as db:
        db.execute("DROP TABLE features")
        db.execute("DELETE FROM caches")
    matter.close()
    with Matter.open(matter.path) as reopened:
        scores = reopened.part(Learner).update().scores
        assert scores[3] > scores[2]


@pytest.mark.parametrize("passphrase", [None, "sealed"])
def test_a_migration_is_backed_up_first_and_taken_whole_or_not_at_all(tmp_path, monkeypatch, passphrase):
    def half_a_step(db):
        db.execute("DELETE FROM events")
        raise TarappError("interrupted")

    path = tmp_path / "old.tarproj"
    with Matter.create(path, passphrase) as old:
        set_request(old, "kept")
    with monkeypatch.context() as later:
        later.setattr(file, "FORMAT", 2)
        later.setitem(migrations.STEPS, 1, half_a_step)
        with pytest.raises(TarappError, match="interrupted"):
            Matter.open(path, passphrase)
        later.setitem(migrations.STEPS, 1, lambda db: db.execute("CREATE TABLE added (value TEXT)"))
        with Matter.open(path, passphrase) as migrated:
            assert request_of(migrated) == "kept"
            assert migrated.store.rows(
                "SELECT user_version, (SELECT count(*) FROM added) FROM pragma_user_version"
            ) == [(2, 0)]
    with Matter.open(file.backups_folder(path) / "format 1.tarproj", passphrase) as backup:
        assert request_of(backup) == "kept"


def test_a_damaged_file_says_where_its_backups_are(matter):
    matter.close()
    os.truncate(matter.path, matter.path.stat().st_size // 2)
    with pytest.raises(TarappError, match=f"is damaged.*latest backup.*{matter.path.name}-backups"):
        Matter.open(matter.path)
