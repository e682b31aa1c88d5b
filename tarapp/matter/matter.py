"""An open matter: its documents, its ledger, and the coding that follows from them."""

import copy
import getpass
import platform
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Self, TypeVar
from zoneinfo import ZoneInfo

import platformdirs

from tarapp.domain.arrays import Numbers
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.documents import Document
from tarapp.domain.errors import TarappError
from tarapp.domain.events import UNDO, Event
from tarapp.matter.coding import CALL, CULLED, SEQUESTERED, Coding
from tarapp.matter.ledger import Ledger
from tarapp.store.connection import Store
from tarapp.store.contents import load_original, load_texts, texts_of
from tarapp.store.documents import load_catalogue, load_documents
from tarapp.store.events import load_events, save_events
from tarapp.store.settings import load_settings, save_setting

SUFFIX = ".tarproj"
CREATED, TIME_ZONE = "created", "time-zone"
DOCUMENTS = "documents"  # the change that `documents_changed` announces
T = TypeVar("T")


class Matter:
    """Any thread may use it. One opened for reading only takes no lock, so it may be open elsewhere too."""

    def __init__(self, store: Store):
        self.store, self.path, self.name = store, store.path, store.path.stem
        self.is_rehearsal = False
        self._settings = load_settings(store)
        self._begin(load_events(store), partial(save_events, store), load_catalogue(store))

    @classmethod
    def open(cls, path: Path, passphrase: str | None = None, read_only: bool = False) -> Self:
        return cls._on(Store(path, passphrase, read_only=read_only))

    @classmethod
    def create(cls, path: Path, passphrase: str | None = None, reviewer: str = "") -> Self:
        return cls._on(Store(path, passphrase, create=True), reviewer)

    @classmethod
    def _on(cls, store: Store, reviewer: str = "") -> Self:
        try:
            matter = cls(store)
            if not store.read_only:
                matter._settle_in(reviewer)
        except BaseException:
            store.close()
            raise
        matter.closing.callback(store.close)
        return matter

    def rehearsal(self, keep_work: bool = False) -> "Matter":
        """The same documents with a ledger that lives in memory, for simulations. Close it before this matter."""
        rehearsal = copy.copy(self)
        rehearsal.is_rehearsal, rehearsal._settings = True, dict(self._settings)
        # Even a fresh start leaves out what was culled or sequestered.
        scope = (event for kind in (CREATED, TIME_ZONE, CULLED, SEQUESTERED) for event in self.ledger.of_kind(kind))
        kept = self.ledger.events if keep_work else [event for event in scope if event.hash not in self.ledger.undone]
        rehearsal._begin(kept, lambda _: None, self.catalogue)
        rehearsal.ledger.copy = self.ledger.copy
        rehearsal.original_matter = self.original_matter
        return rehearsal

    def _begin(self, events: Iterable[Event], save: Callable[[Sequence[Event]], object], catalogue: Catalogue) -> None:
        self.closing = ExitStack()  # what to stop or save at close, last added first
        self.original_matter: Matter = self
        self._listeners: list[Callable[[set[str]], object]] = []
        self._parts: dict[Callable[[Matter], Any], Any] = {}
        self.ledger = Ledger(self.setting("copy", ""), self.setting("reviewer", ""), events, save)
        self.ledger.on_arrival = self._take
        self.coding = Coding(self.ledger, catalogue)

    def _settle_in(self, reviewer: str) -> None:
        shutil.rmtree(self._scratch_root, ignore_errors=True)
        # A file that was copied or moved starts its own chain, so that two copies can always be merged.
        home = sha256(f"{platform.node()}\0{self.path}".encode(errors="replace")).hexdigest()
        if self.setting("home") != home:
            self.new_chain()
            self.remember("home", home)
        self.sign_in(reviewer or self.reviewer or getpass.getuser())
        if not self.ledger.events:
            self.ledger.append(CREATED, {})

    def new_chain(self) -> None:
        self.remember("copy", secrets.token_hex(8))
        self.ledger.copy = self.setting("copy")

    def reload_ledger(self) -> None:
        with self.ledger.lock:
            self.ledger.reload(load_events(self.store))
            self.documents_changed()

    @property
    def assigned_to(self) -> str:
        """The reviewer whose work packet this copy was made from. It is empty in the lead's matter."""
        return str(self.setting("packet-for", ""))

    def require_whole(self, doing: str) -> None:
        if self.assigned_to:
            raise TarappError(
                f"{doing} is done in the lead's matter. This copy holds only the documents of {self.assigned_to}."
            )

    @property
    def id(self) -> str:
        """The same in every copy of this matter."""
        return self.ledger.of_kind(CREATED)[0].hash

    @property
    def catalogue(self) -> Catalogue:
        return self.coding.catalogue

    @property
    def reviewer(self) -> str:
        return self.ledger.reviewer

    def sign_in(self, reviewer: str) -> None:
        if not reviewer.strip():
            raise TarappError("A reviewer needs a name.")
        self.remember("reviewer", reviewer.strip())
        self.ledger.reviewer = reviewer.strip()
        self.announce("reviewer")

    @property
    def time_zone(self) -> ZoneInfo:
        """It governs every date that is shown, filtered or produced."""
        return ZoneInfo(self.ledger.latest(TIME_ZONE).get("zone", "UTC"))

    def setting(self, name: str, default: Any = None) -> Any:
        return self._settings.get(name, default)

    def remember(self, name: str, value: object) -> None:
        """Keep a JSON value that belongs to this copy alone. What must be shared or proven goes in the ledger."""
        if self._settings.get(name) != value:
            if not self.is_rehearsal:
                save_setting(self.store, name, value)
            self._settings[name] = value

    def part(self, make: Callable[["Matter"], T]) -> T:
        """The one object that `make` builds for this matter, such as its learner."""
        if make not in self._parts:
            with self.ledger.lock:
                if make not in self._parts:
                    self._parts[make] = make(self)
        part: T = self._parts[make]
        return part

    def mark(self, kind: str, numbers: Iterable[int] | Numbers, value: object, **details: object) -> Event:
        """Set a field of these documents. Earlier marks stay in the ledger."""
        with self.ledger.lock:
            return self.ledger.append(*self.coding.entry(kind, numbers, value, **details))

    def document(self, number: int) -> Document:
        return load_documents(self.store, [number])[0]

    def documents(self, numbers: Sequence[int] | Numbers) -> Iterator[Document]:
        for start in range(0, len(numbers), 1000):
            yield from load_documents(self.store, numbers[start : start + 1000])

    def text(self, number: int) -> str:
        return load_texts(self.store, [number])[0]

    def texts(self, numbers: Sequence[int] | Numbers) -> Iterator[str]:
        return texts_of(self.store, numbers)

    def original(self, document: Document) -> bytes:
        return load_original(self.store, document.original or "")

    @cached_property
    def scratch(self) -> Path:
        """The private folder for this matter's temporary files. It is swept at open and close."""
        self._scratch_root.mkdir(0o700, parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self._scratch_root))

    @property
    def _scratch_root(self) -> Path:
        return platformdirs.user_cache_path("tarapp") / sha256(bytes(self.path)).hexdigest()[:16]

    def subscribe(self, listener: Callable[[set[str]], object]) -> None:
        """Hear what changed: the kinds of new or undone events, or an announced name.

        The listener runs on the thread that made the change, and must only take note.
        """
        self._listeners.append(listener)

    def announce(self, *changes: str) -> None:
        for listener in list(self._listeners):
            listener(set(changes))

    def documents_changed(self) -> None:
        """Call after writing documents, their text or their features."""
        catalogue = load_catalogue(self.store)
        with self.ledger.lock:
            self.coding = Coding(self.ledger, catalogue)
        self.announce(DOCUMENTS)

    def _take(self, events: Sequence[Event]) -> None:
        self.coding.apply(events)
        if any(event.kind == CALL for event in events) and not self.is_rehearsal:
            self.store.note_call()
        undone = [self.ledger.by_hash[digest] for event in events if event.kind == UNDO for digest in event.supersedes]
        self.announce(*{event.kind for event in [*events, *undone]})

    def close(self) -> None:
        self.closing.close()
        self._listeners.clear()
        if not self.is_rehearsal and "scratch" in self.__dict__:
            shutil.rmtree(self.scratch, ignore_errors=True)
            with suppress(OSError):  # another copy of the app may be reading
                self._scratch_root.rmdir()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
