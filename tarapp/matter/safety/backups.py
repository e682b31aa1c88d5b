"""Small automatic backups of the work: the ledger, and no document."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tarapp.domain.errors import TarappError, explain
from tarapp.domain.events import Payload
from tarapp.matter.coding import count_calls
from tarapp.matter.matter import Matter
from tarapp.matter.safety.parcels import open_parcel
from tarapp.store import parcels
from tarapp.store.file import backups_folder, is_under

SUFFIX = ".tarback"
BACKUPS = "backups"  # announced when one has been made, or has failed
FOLDER = "backup-folder"
_SECONDS = 300
_LATEST, _DAYS = 10, 30


@dataclass(frozen=True)
class Backup:
    path: Path
    time: datetime
    events: int
    calls: int
    missing: int  # events that it holds and the matter does not


class Backups:
    """Get it with `matter.part(Backups)`. From then on new work is backed up every five minutes, and at close."""

    def __init__(self, matter: Matter):
        self.matter = matter
        self.failure = ""
        self.missing: Backup | None = None  # a backup with later work than the file has
        self._lock = threading.RLock()
        self._saved = ""
        self._closing = threading.Event()
        if matter.is_rehearsal or matter.store.read_only:
            return
        self._look_back()
        thread = threading.Thread(target=self._keep_up, name="backups", daemon=True)
        thread.start()
        matter.closing.callback(self.catch_up)
        matter.closing.callback(thread.join)
        matter.closing.callback(self._closing.set)

    @property
    def folder(self) -> Path:
        chosen = self.matter.setting(FOLDER)
        return Path(chosen) / backups_folder(self.matter.path).name if chosen else backups_folder(self.matter.path)

    def keep_in(self, parent: Path | None) -> None:
        """From now on make them in this folder, or with None beside the matter. Those made so far move too."""
        if parent and not parent.is_dir():
            raise TarappError(f"There is no folder {parent}.")
        with self._lock:
            earlier, old_folder = self.listed(), self.folder
            self.matter.remember(FOLDER, parent and str(parent.resolve()))
            if self.folder.resolve() != old_folder.resolve():
                for backup in reversed(earlier):
                    self._rewrite(backup, self._next_path(backup.time))
                    backup.path.unlink()
            self.make()

    def listed(self) -> list[Backup]:
        """Newest first. Files that are damaged, or of another matter, are left out and left alone."""
        with self._lock:
            return [backup for path in self._paths() if (backup := self._read(path))]

    def make(self) -> Path:
        ledger = self.matter.ledger
        with self._lock:
            with ledger.lock:
                events, state = list(ledger.events), ledger.hash
                heads = {copy: head.sequence for copy, head in ledger.heads.items()}
            now, calls = datetime.now(UTC), count_calls(events)
            whose = {"matter": self.matter.id, "name": self.matter.name, "reviewer": self.matter.assigned_to}
            label = {"kind": "backup", **whose, "time": now.isoformat(), "heads": heads, "hash": state, "calls": calls}
            path = self._next_path(now)
            with parcels.writing(path, self.matter.store.key, label, events):
                pass
            self._saved, self.failure = state, ""
            self._rotate()
        self.matter.announce(BACKUPS)
        return path

    def catch_up(self) -> None:
        """Make one if there is new work. A failure is noted, and stops nothing."""
        try:
            if self._saved != self.matter.ledger.hash:
                self.make()
            self.encrypt_all()  # any that were out of reach when the passphrase changed
        except (TarappError, OSError) as error:
            self.failure = explain(error) or str(error)
            self.matter.announce(BACKUPS)

    def start_afresh(self) -> None:
        """After a purge: erase every earlier backup of this matter, and the full copy made before a migration."""
        with self._lock:
            listed = self.listed()
            earlier = [backup.path for backup in listed if not backup.missing]
            try:
                self.make()
                for backup in listed:
                    if backup.missing:  # the only record of that work: it loses just what the matter has erased
                        self._rewrite(backup, self._next_path(backup.time))
                        earlier.append(backup.path)
            finally:
                for path in (*earlier, *self.full_copies(), *self.folder.glob("*.unfinished")):
                    path.unlink(missing_ok=True)

    def full_copies(self) -> list[Path]:
        return sorted(backups_folder(self.matter.path).glob("format *.tarproj"))

    def encrypt_all(self) -> None:
        """Put every backup under the matter's present key."""
        key = self.matter.store.key
        with self._lock:
            for path in self._paths():
                if key and not is_under(path, key) and (backup := self._read(path)):
                    self._rewrite(backup, path)
            for path in self.folder.glob("*.unfinished"):
                path.unlink()

    def _rewrite(self, backup: Backup, path: Path) -> None:
        with open_parcel(self.matter, backup.path) as parcel:
            label, here = parcel.label, self.matter.ledger.by_hash
            events = [here.get(event.hash, event) for event in parcel.events()]
        with parcels.writing(path, self.matter.store.key, label, events):
            pass

    def _paths(self) -> list[Path]:
        # They are numbered, since a laptop's clock may be set back.
        return sorted(self.folder.glob(f"{'[0-9]' * 6} *{SUFFIX}"), reverse=True)

    def _next_path(self, time: datetime) -> Path:
        self.folder.mkdir(exist_ok=True)
        serial = max((int(path.name[:6]) for path in self._paths()), default=0) + 1
        return self.folder / f"{serial:06} {time:%Y-%m-%d %H.%M} UTC{SUFFIX}"

    def _label(self, path: Path) -> Payload | None:
        with suppress(TarappError, OSError), open_parcel(self.matter, path) as parcel:
            return parcel.label if parcel.label["matter"] == self.matter.id else None
        return None

    def _read(self, path: Path) -> Backup | None:
        if not (label := self._label(path)):
            return None
        missing = sum(max(length - self._length(copy), 0) for copy, length in label["heads"].items())
        return Backup(
            path, datetime.fromisoformat(label["time"]), sum(label["heads"].values()), label["calls"], missing
        )

    def _length(self, copy: str) -> int:
        head = self.matter.ledger.heads.get(copy)
        return head.sequence if head else 0

    def _look_back(self) -> None:
        for path in self._paths():
            if label := self._label(path):
                self._saved, copy = label["hash"], self.matter.ledger.copy
                if any(length > self._length(of) for of, length in label["heads"].items()):
                    self.missing = self._read(path)
                # An older copy was put in the file's place. Going on with its chain would fork it from the lost work.
                if label["heads"].get(copy, 0) > self._length(copy):
                    self.matter.new_chain()
                return

    def _rotate(self) -> None:
        """Keep the latest, the last of each recent day, and any that holds work that the matter has lost."""
        paths = self._paths()
        last_of_day = {path.name[7:17]: path for path in reversed(paths)}
        kept = {*paths[:_LATEST], *sorted(last_of_day.values(), reverse=True)[:_DAYS]}
        for path in set(paths) - kept:
            if (backup := self._read(path)) and not backup.missing:
                path.unlink()
        for path in self.folder.glob(f"*{SUFFIX}.unfinished"):
            path.unlink()

    def _keep_up(self) -> None:
        while not self._closing.wait(_SECONDS):
            self.catch_up()
