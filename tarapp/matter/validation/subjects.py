"""What can be measured: this model, a search, a tag, or another product's scores."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask, Scores
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.query import And, Field, Is, Not, Or, Query
from tarapp.matter.coding import TAG
from tarapp.matter.ids import match_ids
from tarapp.matter.marking import tag_name
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner, ranker_of
from tarapp.matter.validation.frozen import Rosters, pack, unpack

SCORES = "frozen-scores"  # {"name", "imported", "roster", "scores"}
MODEL, SEARCH, TAGGED, IMPORTED = "the model's scores", "a keyword search", "a tag", "imported scores"
_FOLDS = 5
_WORKED_ON = (Is(Field.IS, "read"), Is(Field.IS, "produced"))
_IDS = ("id", "control number", "source id", "document id", "doc id")
_SCORE_COLUMNS = ("score", "rank score", "relevance", "probability")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-−+]?[1-9]\d{0,2},\d{3}%?")


@dataclass(frozen=True, eq=False)
class Subject:
    kind: str  # in words that may be served
    label: str  # which may not
    scores: Scores  # 1 and 0 for a plain set
    cutoff: float = 0.5
    asks_about_work: bool = False  # a search for calls, tags and the like, and not only for what documents hold

    @property
    def ranked(self) -> bool:
        return self.kind in (MODEL, IMPORTED)

    @property
    def chosen(self) -> Mask:
        """At minus infinity, documents without a score are chosen too."""
        chosen: Mask = np.fmax(self.scores, -np.inf) >= np.float32(self.cutoff)
        return chosen


def model_subject(matter: Matter) -> Subject:
    learner = matter.part(Learner)
    if not (ranking := learner.update() if learner.busy else learner.ranking):
        raise TarappError("There is no model yet. Word the request, or code some documents.")
    return Subject(MODEL, f"model {ranking.version}", matter.catalogue.fit(ranking.scores, np.nan))


def search_subject(matter: Matter, query: str) -> Subject:
    from tarapp.matter.search.searching import find
    from tarapp.search.parser import parse

    if not query.strip():
        raise TarappError("Type the search to measure.")
    return Subject(SEARCH, query, find(matter, query).astype(np.float32), asks_about_work=_about_work(parse(query)))


def _about_work(query: Query) -> bool:
    match query:
        case And() | Or():
            return any(map(_about_work, query.parts))
        case Not():
            return _about_work(query.part)
        case Is():
            return query.field in (Field.CALL, Field.TAG, Field.PRIVILEGED) or query in _WORKED_ON
    return False


def tag_subject(matter: Matter, typed: str) -> Subject:
    if (name := tag_name(matter, typed)) not in matter.coding.names(TAG):
        raise TarappError(f"No document has the tag {name!r}.")
    return Subject(TAGGED, name, matter.coding.register(TAG, name).marked.astype(np.float32))


def imported_names(matter: Matter) -> list[str]:
    payloads = (event.payload for event in matter.ledger.of_kind(SCORES))
    return list(dict.fromkeys(payload["name"] for payload in payloads if payload.get("imported")))


def imported_subject(matter: Matter, name: str) -> Subject:
    with matter.ledger.lock:
        for payload in (event.payload for event in reversed(matter.ledger.of_kind(SCORES))):
            if payload.get("name", "").casefold() == name.casefold():
                kept, scores = unpack(payload["scores"], "<f4"), np.full(matter.catalogue.size, np.nan, np.float32)
                scores[matter.part(Rosters).numbers(payload["roster"], np.arange(len(kept)))] = kept
                middle = (float(np.nanmin(scores)) + float(np.nanmax(scores))) / 2
                return Subject(IMPORTED, payload["name"], scores, float(f"{middle:.2g}"))
    raise TarappError(f"No scores named {name!r} have been imported.")


def freeze_scores(matter: Matter, name: str, scores: Scores, imported: bool = False) -> None:
    with matter.ledger.lock:
        if imported or all(event.payload.get("name") != name for event in matter.ledger.of_kind(SCORES)):
            kept = pack(matter.catalogue.fit(scores, np.nan).astype("<f4"))
            roster = matter.part(Rosters).current()
            matter.ledger.append(SCORES, {"name": name, "imported": imported, "roster": roster, "scores": kept})


def import_scores(matter: Matter, path: Path) -> Subject:
    """From a table with the columns id and score, on any scale. They take the file's name."""
    from tarapp.loadfile.table import read_table

    matter.require_whole("Importing scores")
    table = read_table(path, known=[*_IDS, *_SCORE_COLUMNS])
    id_at, score_at = table.find(*_IDS), table.find(*_SCORE_COLUMNS)
    if id_at is None or score_at is None:
        raise TarappError(f"{path.name} needs the columns id and score. It has: {', '.join(table.columns)[:200]}.")
    rows = [(row.line, row.cells[id_at].strip(), row.cells[score_at].strip()) for row in table.rows()]
    numbers = match_ids(matter, [name for _, name, cell in rows if cell])
    scores = np.full(matter.catalogue.size, np.nan, np.float32)
    decimal_commas = any("," in cell and not _THOUSANDS_OR_DECIMALS.fullmatch(cell) for _, _, cell in rows)
    for line, name, cell in (row for row in rows if row[2]):
        score, fault = _number(cell), ""
        if name not in numbers:
            fault = f"No document of this matter has the id {name!r}."
        elif not abs(score) < 1e30:
            fault = f"{cell[:40]!r} is not a number."
        elif not decimal_commas and "," in cell:
            fault = f"{cell!r} could mean {cell.replace(',', '')} or {cell.replace(',', '.')}. Take out the comma."
        elif not np.isnan(earlier := scores[numbers[name]]) and earlier != np.float32(score):
            fault = f"{control_number(numbers[name])} already has another score."
        if fault:
            raise TarappError(f"{path.name}, line {line}: {fault} Nothing was imported.")
        scores[numbers[name]] = score
    if np.isnan(scores).all():
        raise TarappError(f"{path.name} holds no scores.")
    freeze_scores(matter, path.stem, scores, imported=True)
    return imported_subject(matter, path.stem)


def _number(cell: str) -> float:
    try:
        return float(cell.removesuffix("%").replace(",", ".").replace("−", "-"))
    except ValueError:
        return float("nan")


def scores_after(matter: Matter, yes: Mask, no: Mask) -> Scores:
    """From a fresh model that has seen only these calls."""
    coding = matter.coding
    ranker, hints = ranker_of(matter, coding.catalogue), matter.part(Learner).hints()
    model = ranker.update(np.flatnonzero(yes), np.flatnonzero(no), coding.unread, *hints)
    return model.scores if model else np.full(coding.catalogue.size, np.nan, np.float32)


def unseen_subject(matter: Matter) -> Job[Subject]:
    """Each document's score from a model that trained on neither it nor its family."""
    yield Progress("Training")
    whole = model_subject(matter)
    coding, scores = matter.coding, whole.scores.copy()
    yes, no, _ = matter.part(Learner).examples(coding)
    folds = coding.catalogue.keys[coding.catalogue.families] % np.uint64(_FOLDS)
    for fold in range(_FOLDS):
        yield Progress("Scoring coded documents afresh", fold, _FOLDS)
        if (hidden := (yes | no) & (folds == fold)).any():
            scores[hidden] = scores_after(matter, yes & ~hidden, no & ~hidden)[hidden]
    # Documents that a model has not seen score lower, so 0.5 alone would call most responsive ones unlikely.
    known = scores[yes & ~np.isnan(scores)]
    likely = min(0.5, float(np.quantile(known, 0.2, method="lower"))) if len(known) else 0.5
    return Subject(MODEL, f"{whole.label}, cross-validated", scores, likely)
