"""Makes, recognises and unlocks a matter file."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import pbkdf2_hmac
from pathlib import Path

import sqlcipher3
from sqlite_utils import Database

from tarapp.domain.errors import PassphraseError, TarappError
from tarapp.domain.files import whole_or_nothing

APPLICATION_ID = int.from_bytes(b"TARP")
FORMAT = 1
PAGE_BYTES = 16384
PARCEL_MARK = b"tarapp parcel"  # ends a packet, returned work or a backup
_PLAIN = b"SQLite format 3\0"
# An encrypted file shows nothing but its salt, so the salt's first bytes are what tell it from noise.
_ENCRYPTED = b"TARP"
_JOURNALS = ("-wal", "-shm", "-journal")
_KEY_ROUNDS = 256_000  # SQLCipher 4's own, so that its tools open the file with the passphrase

_DAMAGED = (
    "{name} is damaged. Open a full copy of it, or else its latest backup. "
    "Backups are in the folder {name}-backups, unless you keep them elsewhere."
)
_CAUSES = {
    "disk is full": "The disk that holds {name} is full. Earlier work is safe. Free some space, then try again.",
    "disk I/O error": "{name} could not be read or written: its disk may be full or unplugged. Earlier work is safe.",
    "readonly database": "{name} is read-only. Copy it to a folder that you can write to, and open the copy.",
    "unable to open database": "{name} could not be opened. Its folder may be missing, full or read-only.",
    "database is locked": "{name} is in use by another program. Close that, then try again.",
    "malformed": _DAMAGED,
    "not a database": _DAMAGED,
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the database's errors about the disk into ones that a user can act on."""
    try:
        yield
    except sqlcipher3.DatabaseError as error:
        for sign, message in _CAUSES.items():
            if sign in str(error):
                raise TarappError(message.format(name=path.name)) from error
        raise


def new_key(passphrase: str, salt: bytes = b"") -> str:
    """SQLCipher's raw key. Deriving it is slow on purpose, so it is done once and not for each connection."""
    salt = salt or _ENCRYPTED + secrets.token_bytes(16 - len(_ENCRYPTED))
    return f"x'{pbkdf2_hmac('sha512', passphrase.encode(), salt, _KEY_ROUNDS, 32).hex()}{salt.hex()}'"


def salt_of(key: str) -> bytes:
    return bytes.fromhex(key[-33:-1])


def is_under(path: Path, key: str) -> bool:
    with path.open("rb") as file:
        return file.read(16) == salt_of(key)


def unlock(path: Path, passphrase: str | None, known: Iterable[str] = ()) -> str | None:
    """The key of an encrypted file, or None for a plain one. A `known` key with its salt needs no passphrase."""
    if not path.is_file():
        raise TarappError(f"There is no matter at {path}.")
    with path.open("rb") as file:
        start = file.read(16)
    if start == _PLAIN:
        return None
    if not start.startswith(_ENCRYPTED):
        raise TarappError(f"{path.name} is not a tarapp matter.")
    if key := next((key for key in known if salt_of(key) == start), None):
        return key
    if not passphrase:
        raise PassphraseError(f"{path.name} needs its passphrase.")
    return new_key(passphrase, start)


def connect(path: Path, key: str | None, options: str = "mode=rw") -> Database:
    connection = sqlcipher3.connect(
        f"{path.as_uri()}?{options}", uri=True, check_same_thread=False, isolation_level=None, timeout=30
    )
    try:
        if key:
            connection.executescript(
                f'PRAGMA cipher_log_level = NONE; PRAGMA key = "{key}"; PRAGMA cipher_page_size = {PAGE_BYTES};'
            )
        # Temporary tables on disk would spill plain text.
        connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON; PRAGMA cache_size = -16384;")
    except sqlcipher3.DatabaseError as error:
        connection.close()
        if key and "not a database" in str(error):
            raise PassphraseError(f"That is not the passphrase of {path.name}.") from error
        raise
    return Database(connection, execute_plugins=False, strict=True)


def is_parcel(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - len(PARCEL_MARK), 0))
        return file.read() == PARCEL_MARK


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write a database, which takes the name `path` only when it is whole and on the disk."""
    if not path.parent.is_dir():
        raise TarappError(f"There is no folder {path.parent}.")
    with whole_or_nothing(path) as unfinished:
        _remove(unfinished, "", *_JOURNALS)
        try:
            with explained(path):
                yield unfinished
        finally:
            _remove(unfinished, *_JOURNALS)
        _remove(path, *_JOURNALS)  # the journal of an earlier file of this name would be played into the new one


def _remove(path: Path, *endings: str) -> None:
    for ending in endings:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def create(path: Path, key: str | None) -> None:
    """Write an empty matter."""
    with replacing(path) as unfinished, closing(connect(unfinished, key, "mode=rwc")) as db:
        if not key:
            db.execute(f"PRAGMA page_size = {PAGE_BYTES}")
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};")
        add_missing_tables(db)


def backups_folder(path: Path) -> Path:
    return Path(f"{path}-backups")


def format_of(db: Database, path: Path) -> int:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise TarappError(f"{path.name} is not a tarapp matter.")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise TarappError(f"{path.name} was saved by a newer tarapp (format {version}). Update tarapp to open it.")
    return version


def add_missing_tables(db: Database) -> None:
    """Run at every opening, so that a lost cache comes back empty and blocks nothing."""
    scripts = (script.read_text("utf-8") for script in sorted(Path(__file__).with_name("schema").glob("*.sql")))
    db.conn.executescript(f"BEGIN; {''.join(scripts)} COMMIT;")
