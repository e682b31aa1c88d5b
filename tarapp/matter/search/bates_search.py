"""Finds documents by the Bates numbers under which they were produced or received."""

import re
from collections.abc import Iterator
from functools import cache

import orjson

from tarapp.domain.query import Is, Numbered, QueryError
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import bates_ranges, volumes
from tarapp.store.facts import received_numbers, received_ranges
from tarapp.text.words import words

_NUMBERED = re.compile(r"(.*?)(\d{1,15})")


def stamped(matter: Matter, wanted: Numbered, query: str) -> list[int]:
    """A number with no prefix is looked for under every prefix."""
    prefix = words(wanted.prefix)
    series = [
        (number, int(first), last)
        for number, its_prefix, first, last in _ranges(matter, re.split(r"[\W_]", wanted.prefix)[0])
        if not prefix or words(its_prefix) == prefix
    ]
    if not series and wanted.place:
        raise _no_such_series(matter, wanted.prefix, query, wanted.place)
    return [number for number, first, last in series if first <= wanted.last and last >= wanted.first]


def stamped_like(matter: Matter, wanted: Is, query: str) -> list[int]:
    start = wanted.value.upper().rstrip("*")
    found = [
        number
        for number, prefix, first, last in _ranges(matter, start.rstrip("0123456789"))
        if f"{prefix}{first}"[: len(start)] <= start <= f"{prefix}{last:0{len(first)}}"[: len(start)]
    ]
    if not found:
        raise _no_such_series(matter, start, query, wanted.place)
    return found


def _no_such_series(matter: Matter, start: str, query: str, place: tuple[int, int]) -> QueryError:
    ours = ", ".join(dict.fromkeys(volume.numbering.prefix for volume in volumes(matter)))
    advice = f"Your productions use {ours}." if ours else "Nothing has been produced yet."
    missing = f"Bates number that starts with “{start}”" if start else "Bates numbers"
    return QueryError(f"This matter has no {missing}. {advice}", query, *place)


def _ranges(matter: Matter, start: str) -> Iterator[tuple[int, str, str, int]]:
    """Number, prefix, first digits and last number of all that we produced, and what we received under `start`."""
    for number, first, last in bates_ranges(matter):
        if (low := _NUMBERED.fullmatch(first.upper())) and (high := _NUMBERED.fullmatch(last)):
            yield number, low[1], low[2], int(high[2])
    if not (rows := received_numbers(matter.store, start)):
        return
    lasts = received_ranges(matter.store)
    for number, source_id, fields in rows:
        cells = orjson.loads(fields)
        for first in {source_id, *(cells[column] for column in cells if _is_first_bates(column))}:
            if "/" not in first and (low := _NUMBERED.fullmatch(first.upper())):
                yield number, low[1], low[2], lasts.get((low[1], int(low[2])), int(low[2]))


@cache
def _is_first_bates(column: str) -> bool:
    from tarapp.loadfile.fields import Field, guess_fields

    return guess_fields([column], []) == [Field.BEGIN_BATES]
