"""Word vectors for a matter, what they suggest, and the accepted terms that steer the classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import request_of
from tarapp.matter.search.derived import Arrays, Derived, as_array, as_text
from tarapp.matter.search.searching import Finder
from tarapp.matter.search.vocabulary import VOCABULARY
from tarapp.search.parser import parse
from tarapp.search.suggestions import Suggestion, seeds_of_request, seeds_of_search, suggest, weigh_answers
from tarapp.search.vectors import Vectors, arithmetic
from tarapp.store.connection import Store
from tarapp.store.contents import texts_of

BACKGROUND = "background-reading"  # a setting: the folder, if there is one
_MOST_BACKGROUND = 60_000_000  # characters
_MAPPED = 36


@dataclass(frozen=True)
class Related:
    seeds: list[str]
    suggestions: list[Suggestion]
    unknown: list[str]  # seeds too rare to have been learnt
    places: dict[str, tuple[float, float]]  # on the map


def _build(store: Store, visible: Mask, background: Sequence[str]) -> Job[Arrays]:
    from tarapp.search.training import train

    # In no order, so that a matter too large to read whole is read evenly.
    numbers = np.random.default_rng(0).permutation(np.flatnonzero(visible))
    found = yield from train(chain(background, texts_of(store, numbers)), len(background) + len(numbers))
    return {"terms": as_array("\n".join(found.terms)), "points": found.points.astype(np.float16)}


VECTORS = Derived("vectors", _build, lambda saved: Vectors(as_text(saved["terms"]).splitlines(), saved["points"]), 200)


def vectors(matter: Matter) -> Job[Vectors]:
    """Trained if they are missing or the documents have changed."""
    if (known := VECTORS.known(matter)) is not None:
        return known
    folder = matter.setting(BACKGROUND)
    background = (yield from _reading(Path(folder))) if folder and Path(folder).is_dir() else []
    return (yield from VECTORS.get(matter, background))


def train_vectors(matter: Matter, folder: Path | None) -> Job[Vectors]:
    """Train afresh. Background reading teaches the trade's language, and never becomes part of the matter."""
    background = (yield from _reading(folder)) if folder else []
    if folder and not background:
        raise TarappError(f"No text could be read from the files in {folder}.")
    trained = yield from VECTORS.get(matter, background, afresh=True)
    matter.remember(BACKGROUND, folder and str(folder.resolve()))
    return trained


def _reading(folder: Path) -> Job[list[str]]:
    from tarapp.ingest.workers import Workers

    if not folder.is_dir():
        raise TarappError(f"There is no folder {folder}.")
    files, texts, room = sorted(path for path in folder.rglob("*") if path.is_file()), [], _MOST_BACKGROUND
    with Workers() as workers:
        for done, text in enumerate(workers.map(_text_of, files)):
            yield Progress("Reading the background", done, len(files))
            if isinstance(text, str) and text.strip():
                texts.append(text[:room])
                if (room := room - len(text)) <= 0:
                    break
    return texts


def _text_of(path: Path) -> str:
    from tarapp.ingest.reading import extract

    return extract(path.name, path.read_bytes()).text


def related(matter: Matter, question: str = "", count: int = 25, mapped: bool = False) -> Job[Related]:
    """The question is a search, an analogy or a sum. With none, it is the request for production."""
    signed = arithmetic(question)
    if signed:
        seeds = [term for _, term in signed]
    else:
        seeds = seeds_of_search(parse(question)) if question.strip() else seeds_of_request(request_of(matter))
    if not seeds:
        raise TarappError("Give a word, a search or an analogy, or first enter the request for production.")
    learnt, vocabulary = (yield from vectors(matter)), (yield from VOCABULARY.get(matter))
    finder = Finder(matter)

    def holding(term: str) -> Mask:
        return finder.find(f'"{term}"')

    if signed:
        work = partial(weigh_answers, question, signed, learnt, holding, count)
    else:
        work = partial(suggest, seeds, learnt, vocabulary, holding, count)
    suggestions = yield from finder.job(work)
    unknown = [seed for seed in seeds if learnt.point(seed) is None]
    places = learnt.flattened([*seeds[:10], *(made.term for made in suggestions)][:_MAPPED]) if mapped else {}
    return Related(seeds, suggestions, unknown, places)
