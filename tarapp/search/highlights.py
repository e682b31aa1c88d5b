"""Finds a search's hits in one text, for highlights and snippets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.query import And, Near, Not, Or, Phrase, Query, Zone, phrases_of, stem_of, word_pattern
from tarapp.search.parser import parse
from tarapp.search.places import Locate, matches
from tarapp.text.highlights import Span
from tarapp.text.words import tokens, words

_SNIPPET, _LEAD = 220, 50  # characters
_STRETCH = 50_000


@dataclass(frozen=True, slots=True)
class Snippet:
    text: str
    hits: tuple[Span, ...] = ()


def hit_spans(query: str, text: str, zone: Zone = Zone.BODY) -> list[Span]:
    """In order, and never overlapping. What the search rules out is not a hit."""
    sought = [part for part in _sought(parse(query)) if phrases_of(part)[0].zone in (Zone.ANYWHERE, zone)]
    if not sought:
        return []
    locate = _locator(words(text))
    runs = sorted({(int(a), int(b)) for part in sought for a, b in zip(*matches(part, locate), strict=True)})
    if not runs:
        return []
    found = [token for _, token in zip(range(max(last for _, last in runs) + 1), tokens(text), strict=False)]
    spans: list[Span] = []
    for first, last in runs:
        start, end = found[first].start, found[last].end
        if spans and start <= spans[-1][1]:
            start, earlier = spans.pop()
            end = max(end, earlier)
        spans.append((start, end))
    return spans


def snippet(query: str, text: str) -> Snippet:
    """A line from around the first hit, or else the text's opening."""
    for at in range(0, len(text) if query.strip() else 0, _STRETCH):
        # A long text is taken in overlapping stretches, each cut between words.
        stretch = re.sub(r"^\S*" if at else "^", "", text[at : at + _STRETCH + 5000], count=1)
        if (spans := hit_spans(query, stretch)) and spans[0][0] <= _STRETCH:
            return _around(stretch, spans, continues=at > 0)
    return Snippet(" ".join(text[: _SNIPPET * 4].split())[:_SNIPPET])


def _around(text: str, spans: list[Span], continues: bool) -> Snippet:
    before = " ".join(f"{text[: spans[0][0]]}|".split())[:-1]
    line = f"…{before[-_LEAD:].split(' ', 1)[-1]}" if continues or len(before) > _LEAD else before
    hits = []
    for (start, end), following in zip(spans, [*(start for start, _ in spans[1:]), len(text)], strict=True):
        if len(line) >= _SNIPPET:
            break
        hit = " ".join(text[start:end].split())[:_SNIPPET]
        hits.append((len(line), len(line) + len(hit)))
        line += hit + re.sub(r"\s+", " ", text[end:following])
    length = max(_SNIPPET, hits[-1][1])
    return Snippet(f"{line[:length]}…" if len(line) > length else line.rstrip(), tuple(hits))


def _sought(query: Query, wanted: bool = True) -> Iterator[Query]:
    if isinstance(query, And | Or):
        for part in query.parts:
            yield from _sought(part, wanted)
    elif isinstance(query, Not):
        yield from _sought(query.part, not wanted)
    elif wanted and isinstance(query, Phrase | Near):
        yield query
        if isinstance(query, Near) and query.ordered:  # a chain stands only for its last link
            yield from (side for side in (query.left, query.right) if isinstance(side, Near) and side.ordered)


def _locator(said: list[str]) -> Locate:
    places = defaultdict(list)
    for at, word in enumerate(said):
        places[word].append(at)
    vocabulary = "\n".join(places)

    @cache
    def locate(word: str) -> Numbers:
        spellings = [word] if stem_of(word) == word else word_pattern(word).findall(vocabulary)
        return np.array(sorted(at for spelling in spellings for at in places.get(spelling, ())), np.int64)

    return locate
