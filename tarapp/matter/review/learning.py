"""Keeps a ranking up to date with the calls, on a background thread or on demand."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tarapp.domain.arrays import Mask, Scores
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import step_back
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.ingest.workers import Failure, Workers
from tarapp.learn import features
from tarapp.matter.coding import CALL, CULLED, HELD_OUT, SEQUESTERED, Coding
from tarapp.matter.matter import DOCUMENTS, Matter
from tarapp.store.caches import load_cache, save_cache
from tarapp.store.features import feature_blocks, featured, save_features
from tarapp.store.index import edition
from tarapp.text.words import words

if TYPE_CHECKING:
    from tarapp.learn.collection import Block, Collection
    from tarapp.learn.model import Model
    from tarapp.learn.ranker import Fitted, Lesson, Ranker

REQUEST = "request"  # {"text": the wording of the request for production}
STEER = "steer"  # {"terms": accepted words}
RANKING = "ranking"
_SAVE_SECONDS = 120
_GIVING_WAY = 0.06  # seconds, at most
_KEPT, _WORTH_KEEPING = "terms and themes", 3000  # the cache's name, and from how many documents
_BRIEF_TERMS = 1 << 20  # about 3,000 emails
_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: Scores
    version: str  # the start of the hash of the last event that the model saw
    model: "Model | None" = None  # None for scores saved at the last close
    complete: "Callable[[], Model] | None" = None  # while documents far down still have the scores of earlier models

    @property
    def partial(self) -> bool:
        return self.complete is not None


class _ClosingError(TarappError):
    pass


class Features:
    """The collection that every learner of a matter shares. Loading it takes seconds, so never ask from the window."""

    def __init__(self, matter: Matter):
        self._matter = matter
        self._lock = threading.Lock()
        self._loaded: tuple[Catalogue, Collection] | None = None
        self._closing = threading.Event()
        self.beside_a_window = False
        self.may_train = threading.Event()  # the window clears it while it turns to the next document
        self.may_train.set()
        self._trainer = Workers(1, seconds=3600, memory=sys.maxsize, standing=True)
        matter.closing.callback(self.close)

    def collection(self, catalogue: Catalogue) -> "Collection":
        with self._lock:
            if not self._loaded or self._loaded[0] is not catalogue:
                self._loaded = None
                self._restore(catalogue)
                self._loaded = catalogue, self._load(catalogue)
            return self._loaded[1]

    def fit(self, lesson: "Lesson") -> "Fitted":
        """No other thread can run while scikit-learn copies the rows, so a window has many fitted in a process."""
        with ONE_AT_A_TIME:
            from tarapp.learn.ranker import fit

        if not self.beside_a_window or lesson.rows.nnz <= _BRIEF_TERMS:
            return fit(lesson)
        self._stop_if_closing()
        [fitted] = self._trainer.submit(fit, [lesson]).result()
        self._stop_if_closing()
        if isinstance(fitted, Failure):
            raise TarappError("Training stopped unexpectedly. The computer may be short of memory.")
        return fitted

    def give_way(self) -> None:
        if not self.may_train.wait(_GIVING_WAY):
            self.may_train.set()  # the window may itself be waiting for a ranking

    def close(self) -> None:
        self._closing.set()
        self._trainer.close()
        with self._lock:
            self._loaded = None

    def _load(self, catalogue: Catalogue) -> "Collection":
        """Counting the terms and finding the themes is over half the work, so a large matter keeps them."""
        with ONE_AT_A_TIME:
            from tarapp.learn.collection import Collection

        store = self._matter.store
        began = edition(store)
        stamp, kept = f"{features.VERSION} {began} {catalogue.size}", load_cache(store, _KEPT)
        inherited = load_cache(store, "definition")  # only a reviewer's packet has one
        definition = inherited or (kept if kept and str(kept["stamp"]) == stamp else None)
        collection = Collection(partial(self._blocks, catalogue.size), catalogue.size, catalogue.families, definition)
        if not definition and catalogue.size > _WORTH_KEEPING:
            with suppress(TarappError), store.write():  # it may be read-only or full
                if edition(store) == began:  # what was purged meanwhile must not be written back
                    save_cache(store, _KEPT, {**collection.definition(), "stamp": stamp})
        return collection

    def _blocks(self, size: int) -> Iterator["Block"]:
        for block in feature_blocks(self._matter.store, features.VERSION, size):
            self._stop_if_closing()
            yield block

    def _stop_if_closing(self) -> None:
        """So that nobody waits to close a large matter that they have only just opened."""
        if self._closing.is_set():
            raise _ClosingError("The matter was closed.")

    def _restore(self, catalogue: Catalogue) -> None:
        store = self._matter.store
        lost = np.flatnonzero(
            catalogue.has_text & catalogue.present & ~catalogue.mask(featured(store, features.VERSION))
        )
        for start in range(0, len(lost), 200):
            self._stop_if_closing()
            batch = lost[start : start + 200]
            rows = [
                (document.number, features.featurise(document.header, document.file_name, words(text), text))
                for document, text in zip(self._matter.documents(batch), self._matter.texts(batch), strict=True)
            ]
            save_features(store, features.VERSION, rows)


def features_of(matter: Matter) -> Features:
    return matter.original_matter.part(Features)


def collection_of(matter: Matter, catalogue: Catalogue | None = None) -> "Collection":
    return features_of(matter).collection(catalogue or matter.catalogue)


def ranker_of(matter: Matter, catalogue: Catalogue) -> "Ranker":
    with ONE_AT_A_TIME:
        from tarapp.learn.ranker import Ranker

    shared = features_of(matter)
    return Ranker(shared.collection(catalogue), shared.fit, shared.give_way)


class Learner:
    """Learns responsiveness. Get it with `matter.part(Learner)`; a subclass learns another field."""

    announces = RANKING
    learns_from = frozenset({CALL, REQUEST, STEER, HELD_OUT, CULLED, SEQUESTERED, DOCUMENTS})

    def __init__(self, matter: Matter):
        self.matter = matter
        self.seed = 0
        self.failure = ""
        saved = None if matter.is_rehearsal else load_cache(matter.store, self.announces)
        self.ranking = Ranking(saved["scores"], str(saved["version"])) if saved else None
        self._saved = self.ranking
        self._updating = threading.Lock()
        self._stale = threading.Event()
        self._stale.set()
        self._stopping = self._unfinished = False
        self._thread: threading.Thread | None = None
        matter.subscribe(lambda changes: self._stale.set() if changes & self.learns_from else None)
        matter.closing.callback(self._stop)

    def examples(self, coding: Coding) -> tuple[Mask, Mask, Mask]:
        """The documents coded yes, those coded no, and those still to read."""
        usable = coding.register(HELD_OUT).where(None) & coding.register(SEQUESTERED).where(None)
        return coding.calls.where("responsive") & usable, coding.calls.where("not-responsive") & usable, coding.unread

    def hints(self) -> tuple[str, list[str]]:
        """The wording to start from, and the terms that steer."""
        ledger = self.matter.ledger
        terms = [term for event in ledger.standing(STEER) for term in event.payload.get("terms", ())]
        return ledger.latest(REQUEST).get("text", ""), terms

    @property
    def busy(self) -> bool:
        return self._stale.is_set() or self._updating.locked() or bool(self.ranking and self.ranking.partial)

    def scores(self, catalogue: Catalogue) -> Scores:
        ranking = self.ranking
        return catalogue.fit(ranking.scores if ranking else np.zeros(0, np.float32), np.nan)

    def update(self, hurried: bool = False) -> Ranking | None:
        """Wait for a ranking that has seen every call so far. In a large matter, a hurried one may be partial."""
        with self._updating:
            if self._stale.is_set() or self._unfinished:
                self._stale.clear()
                self._unfinished = True  # if training fails, the old ranking must not pass for a new one
                self.ranking = self._rank(hurried)
                self.failure, self._unfinished = "", False
            elif self.ranking and self.ranking.complete and not hurried:
                model = self.ranking.complete()
                self.ranking = Ranking(model.scores, self.ranking.version, model)
        self.matter.announce(self.announces)
        return self.ranking

    def start(self) -> None:
        """Retrain after every call from now on, without making anyone wait."""
        if not self._thread:
            shared = features_of(self.matter)
            shared.beside_a_window = True
            if not self.matter.is_rehearsal:
                self.matter.closing.callback(shared.close)  # first, or closing would wait for the thread to load them
            self._thread = threading.Thread(target=self._keep_up, name="learner", daemon=True)
            self._thread.start()

    def _rank(self, hurried: bool) -> Ranking | None:
        with self.matter.ledger.lock:
            coding, version = self.matter.coding, self.matter.ledger.events[-1].hash[:12]
            yes, no, unread = self.examples(coding)
            wording, terms = self.hints()
        if not coding.catalogue.has_text.any():
            return None
        collection, ranker = collection_of(self.matter, coding.catalogue), ranker_of(self.matter, coding.catalogue)
        last = self.ranking.model if self.ranking and hurried and collection.is_large else None
        earlier = last.scores if last and last.vocabulary is collection.vocabulary else None
        calls = np.flatnonzero(yes), np.flatnonzero(no)
        if not (model := ranker.update(*calls, unread, wording, terms, self.seed, earlier)):
            return None
        return Ranking(model.scores, version, model, None if earlier is None else partial(ranker.complete, model))

    def _keep_up(self) -> None:
        step_back()
        saved_at = -float("inf")
        while self._stale.wait() and not self._stopping:
            features_of(self.matter).give_way()
            try:
                ranking = self.update(hurried=True)
                if ranking and ranking.partial and not self._stale.is_set():
                    self.update()
            except _ClosingError:
                return
            except Exception as error:  # whatever went wrong, coding and export go on
                _log.error("Training failed with %s", type(error).__name__)  # its message might hold client text
                self.failure = str(error) or type(error).__name__
                self.matter.announce(self.announces)
            if self._stopping:
                return
            if self.ranking and time.monotonic() - saved_at > _SAVE_SECONDS:
                self._save()
                saved_at = time.monotonic()

    def _save(self) -> None:
        """So that the matter reopens on its queue before the features have loaded."""
        ranking = self.ranking
        if ranking and ranking is not self._saved and not self.matter.is_rehearsal:
            with suppress(TarappError):
                save_cache(self.matter.store, self.announces, {"scores": ranking.scores, "version": ranking.version})
            self._saved = ranking

    def _stop(self) -> None:
        self._stopping = True
        self._stale.set()
        if self._thread:
            self._thread.join()
        self._save()
        self.ranking = self._saved = None


def request_of(matter: Matter) -> str:
    return str(matter.ledger.latest(REQUEST).get("text", ""))


def set_request(matter: Matter, text: str) -> None:
    if text.strip() != request_of(matter):
        matter.ledger.replace(REQUEST, {"text": text.strip()})
