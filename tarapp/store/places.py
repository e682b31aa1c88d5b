"""Recognises the places where a database needs more care than on a computer's own disk."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

import psutil

from tarapp.domain.errors import TarappError

_NETWORK = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "ceph", "afs", "vboxsf", "virtiofs", "fuse.")
_PORTABLE = ("vfat", "fat", "exfat", "msdos", "fuseblk")
_PLUGGED_IN = ("/media/", "/run/media/", "/Volumes/")
_SYNCED = (
    *("dropbox", "onedrive", "google drive", "my drive", "shared drives", "icloud", "mobile documents"),
    *("cloudstorage", "box sync", "nextcloud", "owncloud", "sharefile", "egnyte", "tresorit"),
)
_SYNC_MARKERS = (".dropbox.cache", ".stfolder", ".sync")
_ICLOUD = "Library/Mobile Documents/com~apple~CloudDocs"


class Place(StrEnum):
    LOCAL = "this computer's own disk"
    NETWORK = "a network share"
    SYNCED = "a synced folder"
    REMOVABLE = "a removable drive"


def place_of(path: Path) -> Place:
    """A wrong guess of anything but LOCAL costs only a little speed."""
    if path.drive.startswith("\\\\"):
        return Place.NETWORK
    if any(map(_is_synced, path.parents)):
        return Place.SYNCED
    disks = [disk for disk in psutil.disk_partitions(all=True) if path.is_relative_to(disk.mountpoint)]
    if disk := max(reversed(disks), key=lambda disk: len(disk.mountpoint), default=None):
        kind, options = disk.fstype.lower(), disk.opts.split(",")
        if kind.startswith(_NETWORK) or "remote" in options:
            return Place.NETWORK
        if kind.startswith(_PORTABLE) or "removable" in options or disk.mountpoint.startswith(_PLUGGED_IN):
            return Place.REMOVABLE
    return Place.LOCAL


def _is_synced(folder: Path) -> bool:
    name = folder.name.casefold()
    if name.startswith(_SYNCED) or name == "box" or str(folder) == os.environ.get("ONEDRIVE"):
        return True
    if name in ("desktop", "documents") and os.access(folder.parent / _ICLOUD / folder.name, os.F_OK):
        return True
    # Dropbox also keeps a hidden folder in the user's home, which says nothing about the rest of it.
    return folder != Path.home() and any(os.access(folder / marker, os.F_OK) for marker in _SYNC_MARKERS)


@contextmanager
def signposted(path: Path) -> Iterator[None]:
    """Keep other computers out. A lock does not travel through a sync service or every share, but a file does."""
    sign, computer = Path(f"{path}-open"), platform.node()
    holder = sign.read_text("utf-8", errors="replace").strip() if sign.exists() else ""
    if holder not in ("", computer):
        raise TarappError(
            f"{path.name} is open on the computer {holder[:80]}. Close it there, and let the folder finish syncing. "
            f"If that computer crashed or is gone, delete {sign.name} beside the matter."
        )
    with suppress(OSError):  # a full disk must not stop the matter from opening
        sign.write_text(computer, "utf-8")
    try:
        yield
    finally:
        with suppress(OSError):
            sign.unlink()
