import shutil
import threading
from collections import namedtuple
from pathlib import Path

import psutil
import pytest

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.matter.matter import Matter
from tarapp.matter.safety.copies import full_copy
from tarapp.matter.safety.verifying import verify
from tarapp.store.places import Place, place_of

Disk = namedtuple("Disk", "mountpoint fstype opts")


@pytest.fixture
def synced(tmp_path):
    (folder := tmp_path / "Dropbox (Firm)").mkdir()
    return folder / "case.tarproj"


@pytest.mark.parametrize(
    ("path", "place"),
    [
        ("/home/ada/case.tarproj", Place.LOCAL),
        ("/mnt/office2/case.tarproj", Place.LOCAL),
        ("/mnt/office/cases/case.tarproj", Place.NETWORK),
        ("/mnt/nas/case.tarproj", Place.NETWORK),
        ("/mnt/stick/case.tarproj", Place.REMOVABLE),
        ("/media/ada/disk/case.tarproj", Place.REMOVABLE),
        ("/home/ada/OneDrive - Firm/cases/case.tarproj", Place.SYNCED),
        ("/Users/ada/Library/CloudStorage/Box-Box/case.tarproj", Place.SYNCED),
    ],
)
def test_places_are_recognised(monkeypatch, path, place):
    mounts = {"/": "ext4", "/mnt/office": "cifs", "/mnt/nas": "nfs4", "/mnt/stick": "exfat", "/media/ada/disk": "ext4"}
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [Disk(*mount, "rw") for mount in mounts.items()])
    assert place_of(Path(path)) is place


@pytest.mark.parametrize("passphrase", [None, "correct horse"])
def test_in_a_synced_folder_the_file_alone_holds_every_call_at_once(synced, tmp_path, passphrase):
    with Matter.create(synced, passphrase) as matter:
        event = matter.ledger.append("probe", {})
        assert {path.name for path in synced.parent.iterdir()} == {
            "case.tarproj",
            "case.tarproj-lock",
            "case.tarproj-open",
        }
        shutil.copy(synced, tmp_path / "uploaded.tarproj")
    assert list(synced.parent.iterdir()) == [synced]
    with Matter.open(tmp_path / "uploaded.tarproj", passphrase) as uploaded:
        assert event.hash in uploaded.ledger.by_hash


def test_another_computer_is_kept_out_but_a_crash_of_this_one_is_not(synced, monkeypatch):
    with Matter.create(synced):
        sign = Path(f"{synced}-open").read_text()
    Path(f"{synced}-open").write_text("FRONT-DESK")
    with pytest.raises(TarappError, match="open on the computer FRONT-DESK"):
        Matter.open(synced)
    Path(f"{synced}-open").write_text(sign)
    Matter.open(synced).close()


def test_calls_go_on_beside_long_reads_without_the_log(synced, tmp_path, add_mail):
    with Matter.create(synced) as matter:
        add_mail(matter, [f"message {at}" for at in range(5)])
        checking = verify(matter)
        while next(checking).doing != "Checking the originals":
            pass
        coder = threading.Thread(target=lambda: [matter.mark("call", [1], "responsive") for _ in range(50)])
        coder.start()
        copy = finish(full_copy(matter, tmp_path / "copy"))
        coder.join()
        assert finish(checking).ok
        assert len(matter.ledger.of_kind("call")) == 50
    with Matter.open(copy) as copied:
        assert finish(verify(copied)).ok
