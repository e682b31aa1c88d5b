"""Adds, changes and checks a matter's passphrase."""

import secrets
from contextlib import closing
from pathlib import Path

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.matter import Matter
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.parcels import OTHER_KEYS
from tarapp.store import file
from tarapp.store.connection import Store
from tarapp.store.copying import change_key
from tarapp.store.settings import load_settings, save_setting

SHORTEST = 8


def check_new(passphrase: str) -> None:
    if len(passphrase) < SHORTEST:
        raise TarappError(f"A passphrase needs at least {SHORTEST} characters. Several unrelated words are best.")


def opens(matter: Matter, passphrase: str) -> bool:
    key = matter.store.key
    return bool(key and secrets.compare_digest(file.new_key(passphrase, file.salt_of(key)), key))


def change_passphrase(path: Path, old: str | None, new: str) -> Job[None]:
    """Encrypt a closed matter and its backups. If it is stopped, the matter is whole under the one or the other."""
    check_new(new)
    yield Progress("Encrypting")
    key = file.new_key(new)
    with closing(Store(path, old)) as store:
        if store.key:  # so that work in the reviewers' hands can still be merged
            save_setting(store, OTHER_KEYS, [*load_settings(store).get(OTHER_KEYS, []), store.key])
        yield from change_key(store, key)
    with Matter.open(path, new) as matter:
        backups = matter.part(Backups)
        backups.encrypt_all()
        for copy in backups.full_copies():
            copy.unlink()  # it is in an older format, and must not outlive the old passphrase
