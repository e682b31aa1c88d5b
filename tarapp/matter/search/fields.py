"""Searches by what is known of a document, other than its words."""

import re
from datetime import datetime, time
from difflib import get_close_matches
from fnmatch import fnmatchcase

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.catalogue import NO_DATE, Catalogue
from tarapp.domain.items import Kind, Problem
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.query import Dated, Field, Is, Numbered, QueryError, Scored
from tarapp.matter.coding import TAG, Coding
from tarapp.matter.marking import tag_names
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import produced_mask
from tarapp.matter.search.bates_search import stamped, stamped_like
from tarapp.text.words import fold, words

_UNREAD = (Problem.ENCRYPTED, Problem.CORRUPT, Problem.UNSUPPORTED, Problem.TOO_LARGE, Problem.MISSING)
_CODING = (Field.CALL, Field.TAG, Field.PRIVILEGED)
_PARTLY_READ = (Problem.INCOMPLETE, Problem.AWAITING_OCR, Problem.POOR_OCR)


def unsearchable(coding: Coding) -> Mask:
    """Documents whose text is missing, wholly or in part, so that a search may pass them by."""
    catalogue = coding.catalogue
    problems = np.any([catalogue.with_problem(problem) for problem in (*_UNREAD, *_PARTLY_READ)], axis=0)
    found: Mask = (problems | ~catalogue.has_text) & coding.visible
    return found


def dates_of(catalogue: Catalogue) -> Numbers:
    """An attachment with no date of its own takes its family's."""
    return np.where(catalogue.dates == NO_DATE, catalogue.dates[catalogue.families], catalogue.dates)


def having(matter: Matter, coding: Coding, wanted: Is | Dated | Scored | Numbered, query: str) -> Job[Mask]:
    _refuse_if_blind(matter, wanted, query)
    catalogue = coding.catalogue
    match wanted:
        case Dated(first, last):
            start = datetime.combine(first, time.min, matter.time_zone).timestamp() if first else NO_DATE + 1
            end = datetime.combine(last, time.max, matter.time_zone).timestamp() if last else np.inf
            dates = dates_of(catalogue)
            return (dates >= int(start)) & (dates <= end)
        case Scored(low, high):
            from tarapp.matter.review.learning import Learner

            yield Progress("Scoring")
            if not (learner := matter.part(Learner)).update():
                raise QueryError("There are no scores yet. Code some documents first.", query, 0, len(query))
            scores = learner.scores(catalogue).astype(float).round(7)
            return (scores >= low) & (scores <= high)
        case Numbered(Field.ID, _, first, last):
            return catalogue.mask(np.arange(min(first, catalogue.size), min(last + 1, catalogue.size)))
        case Numbered():
            return catalogue.mask(stamped(matter, wanted, query))
        case Is(Field.CUSTODIAN):
            from tarapp.matter.search.facets import custodians_of

            held = custodians_of(matter)
            return catalogue.mask(held.bearing(_named(wanted, held.names, query, in_part=True)))
        case Is(Field.DOMAIN, value):
            from tarapp.matter.search.facets import DOMAINS

            domains, typed = (yield from DOMAINS.get(matter)), value.lower().lstrip("@.")
            # Its subdomains count, and the ending may be left off.
            shapes = [typed, f"*.{typed}"] + ([] if "." in typed else [f"{typed}.*", f"*.{typed}.*"])
            return catalogue.mask(domains.bearing({n for n in domains.names if any(fnmatchcase(n, s) for s in shapes)}))
        case Is(Field.TAG):
            named = _named(wanted, tag_names(matter), query)
            return np.logical_or.reduce([coding.register(TAG, name).marked for name in named])  # type: ignore[no-any-return]
        case Is(Field.TYPE, value):
            return catalogue.of_kind(Kind(value))
        case Is(Field.CALL, value):
            calls = coding.calls
            special = {"none": calls.where(None), "any": calls.marked, "conflict": calls.conflicts}
            return special[value] if value in special else calls.where(value)
        case Is(Field.PRIVILEGED, value):
            return coding.privileged.where(True) ^ (value == "no")
        case Is(Field.PROBLEM, value):
            return catalogue.with_problem(None if value in ("none", "any") else Problem(value)) ^ (value == "any")
        case Is(Field.BATES):
            return catalogue.mask(stamped_like(matter, wanted, query))
    return (yield from _in_state(matter, coding, wanted.value))


def _refuse_if_blind(matter: Matter, wanted: Is | Dated | Scored | Numbered, query: str) -> None:
    from tarapp.matter.review.cycle import Review

    if isinstance(wanted, Scored) and matter.part(Review).blind:
        raise QueryError(
            "Scores are hidden during a blind sample, and while recall is being proven.", query, 0, len(query)
        )
    coded = isinstance(wanted, Is) and (wanted.field in _CODING or wanted == Is(Field.IS, "read"))
    if coded and matter.part(Review).queue.blind:
        raise QueryError("Earlier calls are hidden while you code a blind sample.", query, 0, len(query))


def _in_state(matter: Matter, coding: Coding, state: str) -> Job[Mask]:
    catalogue = coding.catalogue
    match state:
        case "attachment":
            found: Mask = catalogue.families != np.arange(catalogue.size)
        case "culled":
            found = coding.culled
        case "read":
            found = coding.calls.read & ~coding.skipped
        case "undated":
            found = dates_of(catalogue) == NO_DATE
        case "unsearchable":
            found = unsearchable(coding)
        case "produced":
            found = produced_mask(matter)
        case "inclusive":
            from tarapp.matter.search.threads import threads

            found = (yield from threads(matter)).inclusive
        case _:
            from tarapp.matter.search.duplicates import near_duplicates

            found = (yield from near_duplicates(matter)).sizes > 1
    return catalogue.fit(found)


def _named(wanted: Is, names: list[str], query: str, in_part: bool = False) -> set[str]:
    """A name that matches nothing is a slip of the fingers, and must not pass for "no documents"."""
    _refuse_half(wanted, names, query)
    typed, plain = fold(wanted.value), wanted.value.casefold().replace("[", "[[]")
    if "*" in plain or "?" in plain:
        found = {name for name in names if fnmatchcase(name.casefold(), plain)}
    else:
        found = {name for name in names if name.casefold() == wanted.value.casefold()}
        found = found or {name for name in names if fold(name) == typed}
    if in_part and not found and (parts := set(words(wanted.value))):
        found = {name for name in names if parts <= set(words(name))}
    if not found:
        close = get_close_matches(wanted.value, names, 3, 0.5) or names[:8]
        advice = f" Did you mean {' or '.join(f'“{name}”' for name in close)}?" if close else ""
        raise QueryError(f"This matter has no {wanted.field} “{wanted.value}”.{advice}", query, *wanted.place)
    return found


def _refuse_half(wanted: Is, names: list[str], query: str) -> None:
    """`custodian:Ken Lay` would otherwise be any Ken's documents that hold the word "lay"."""
    start, end = wanted.place
    following = re.match(r"\s+(?!(?i:and|or|not)\b)(\w+)(?![\w:])", query[end:])
    if following and query[start:end] == wanted.value:
        parts = {*words(wanted.value), *words(following[1])}
        if whole := [name for name in names if parts <= set(words(name))]:
            reason = f'Put a name of several words in quotes: {wanted.field}:"{whole[0]}". Or put AND between them.'
            raise QueryError(reason, query, start, end + following.end())
