"""How a matter's packets, returned work and backups are named and unlocked."""

import re
from pathlib import Path

from tarapp.matter.matter import Matter
from tarapp.store.parcels import Parcel

# Earlier keys of this matter, and those of packets with a passphrase of their own. Only an encrypted matter has any.
OTHER_KEYS = "other-keys"


def open_parcel(matter: Matter, path: Path, passphrase: str | None = None) -> Parcel:
    own = [matter.store.key] if matter.store.key else []
    return Parcel(path, [*own, *matter.setting(OTHER_KEYS, [])], passphrase)


def keep_key(matter: Matter, key: str | None) -> None:
    known = matter.setting(OTHER_KEYS, [])
    if key and matter.store.key and key not in (matter.store.key, *known):
        matter.remember(OTHER_KEYS, [*known, key])


def with_suffix(path: Path, suffix: str) -> Path:
    """Each kind of file has its own suffix, so that writing one can never replace another, or a matter."""
    return path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)


def file_name(words: str, suffix: str) -> str:
    """A name that every system's sticks can hold."""
    return re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", words)[:120] + suffix
