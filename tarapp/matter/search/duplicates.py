"""Documents that repeat one another: near duplicates, and those that quote a passage."""

from collections import Counter
from functools import partial

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.jobs import Job
from tarapp.domain.query import Phrase
from tarapp.matter.matter import Matter
from tarapp.matter.search.derived import Arrays, Derived
from tarapp.search.duplicates import find_duplicates
from tarapp.search.groups import Groups
from tarapp.store.connection import Store
from tarapp.store.contents import texts_of
from tarapp.store.index import Lookup, expression
from tarapp.text.words import words

_PASSAGE, _MOST_PASSAGES = 8, 40


def _build(store: Store, visible: Mask) -> Job[Arrays]:
    groups = yield from find_duplicates(len(visible), np.flatnonzero(visible), partial(texts_of, store))
    return {"leaders": groups.leaders}


NEAR_DUPLICATES = Derived("near-duplicates", _build, lambda arrays: Groups(**arrays))


def near_duplicates(matter: Matter) -> Job[Groups]:
    return NEAR_DUPLICATES.get(matter)


def quoting(matter: Matter, text: str, most_passages: int = _MOST_PASSAGES) -> dict[int, float]:
    """The share of a text's eight-word passages that each document holds. A long text is sampled evenly."""
    said = words(text)
    last = max(len(said) - _PASSAGE, 0)
    starts = np.linspace(0, last, min(-(-len(said) // _PASSAGE), most_passages)).astype(int)
    passages = {Phrase(tuple(said[start : start + _PASSAGE])) for start in starts}
    lookup, visible = Lookup(matter.store), matter.coding.visible
    held = Counter(number for passage in passages for number in lookup.documents(expression(passage) or "").tolist())
    return {
        number: count / len(passages) for number, count in held.items() if number < len(visible) and visible[number]
    }
