"""Reads what follows a field's name: a date, a score, a run of numbers, or one of a few words."""

import re
from calendar import monthrange
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from tarapp.domain.calls import Call
from tarapp.domain.items import Kind, Problem
from tarapp.domain.query import Dated, Field, Is, Numbered, Query, Scored

_TYPES = {
    Kind.EMAIL: "emails mail e-mail eml msg",
    Kind.TEXT: "txt",
    Kind.WEB_PAGE: "html htm web",
    Kind.WORD: "word doc docx rtf odt",
    Kind.SPREADSHEET: "excel xls xlsx ods",
    Kind.PRESENTATION: "powerpoint ppt pptx odp",
    Kind.IMAGE: "picture jpg jpeg png tif tiff",
    Kind.MEDIA: "audio video media",
    Kind.ARCHIVE: "zip",
}
STATES = ("attachment", "culled", "produced", "read", "undated", "unsearchable", "inclusive", "near-duplicate")
_CHOICES: dict[Field, tuple[str, ...]] = {
    Field.TYPE: tuple(Kind),
    Field.CALL: (*Call, "none", "any", "conflict"),
    Field.PRIVILEGED: ("yes", "no"),
    Field.PROBLEM: (*Problem, "none", "any"),
    Field.IS: STATES,
}
_ALIASES: dict[Field, dict[str, str]] = {
    Field.TYPE: {alias: kind for kind, aliases in _TYPES.items() for alias in aliases.split()},
    Field.CALL: {"nonresponsive": Call.NOT_RESPONSIVE, "skipped": Call.SKIP, "uncoded": "none", "unread": "none"},
    Field.PRIVILEGED: {"true": "yes", "false": "no"},
}
_RANGE = re.compile(r"\s*(?:\.\.+|~~|–|\s-\s|\s(?:to|through)\s)\s*", re.IGNORECASE)
_NUMBER = re.compile(r"(.*?)(\d{1,15})")
_LAST_NUMBER = 10**15


def value_of(field: Field, text: str, place: tuple[int, int]) -> Query:
    """Raises ValueError with a reason fit to show."""
    text = " ".join(text.split())
    if field is Field.DATE:
        return Is(Field.IS, "undated") if text.lower() == "none" else _dated(text)
    if field is Field.SCORE:
        return _scored(text)
    if field is Field.ID or (field is Field.BATES and not text.endswith("*")):
        return replace(numbered(field, text), place=place)
    if field not in _CHOICES:
        return Is(field, text, place)
    spellings = {choice: choice for choice in _CHOICES[field]} | _ALIASES.get(field, {})
    for spelling, choice in spellings.items():
        if _letters(spelling) == _letters(text):
            return Is(field, str(choice), place)
    choices = ", ".join(choice.replace(" ", "-") for choice in _CHOICES[field])
    raise ValueError(f"After {field}: write one of {choices}.")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _limits(text: str) -> tuple[str, str, bool]:
    """The low and the high limit as typed, either of which may be empty, and whether the limit itself is left out."""
    if compared := re.fullmatch(r"([<>])(=?)\s*(.*)", text):
        limits = [compared[3], ""] if compared[1] == ">" else ["", compared[3]]
    else:
        limits = _RANGE.split(text.strip("=[] "))
    low, high = (limit.strip("* ") for limit in (limits[0], limits[-1]))
    if len(limits) > 2 or not (low or high):
        raise ValueError("Give one value, or two with .. between them.")
    return low, high, bool(compared and not compared[2])


def _dated(text: str) -> Dated:
    low, high, strict = _limits(re.sub(r"^(\d{4})-(\d{4})$", r"\1..\2", text))
    first = (_days(low)[1] + timedelta(1) if strict else _days(low)[0]) if low else None
    last = (_days(high)[0] - timedelta(1) if strict else _days(high)[1]) if high else None
    if first and last and first > last:
        raise ValueError("The first date is after the second.")
    return Dated(first, last)


def _days(text: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    from dateutil.parser import parse

    unclear = ValueError(f"“{text}” is not a date. Write it like 2001-03-31, 2001-03 or 2001.")
    if not re.search(r"(?<!\d)(?:1[6-9]|2\d)\d\d", text):
        raise unclear
    if (short := re.fullmatch(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})", text)) and int(short[1]) != int(short[2]):
        one, other, year = map(int, short.groups())
        if max(one, other) <= 12 and min(one, other):
            raise ValueError(
                f"“{text}” can be read two ways. Write {year}-{one:02}-{other:02} or {year}-{other:02}-{one:02}."
            )
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            date.fromisoformat(text)  # dateutil would swap a month above 12 with the day
        # What was left out shows as a difference between the two readings.
        defaults = datetime(2000, 1, 1, tzinfo=UTC), datetime(2000, 12, 28, tzinfo=UTC)
        early, late = (parse(text, default=default, ignoretz=True).date() for default in defaults)
    except (ValueError, OverflowError):
        raise unclear from None
    if early.month != late.month and early.day == late.day:
        raise unclear
    return early, late if early.day == late.day else late.replace(day=monthrange(late.year, late.month)[1])


def _scored(text: str) -> Scored:
    low, high, strict = _limits(re.sub(r"(?<=\d)-", "..", text))
    try:
        limits = float(low or 0), float(high or 1)
    except ValueError:
        limits = 1, 0
    if not 0 <= limits[0] <= limits[1] <= 1 or low == high:
        raise ValueError("A score runs from 0 to 1. Write score>0.8 or score:0.4..0.6.")
    nudge = 1e-9 * strict  # far finer than a score is kept
    return Scored(limits[0] + nudge * bool(low), limits[1] - nudge * bool(high))


def numbered(field: Field, text: str) -> Numbered:
    text = re.sub(r"^(.*\D|)(\d+)-(?=\1\d+$)", r"\1\2..", text.upper())
    # A citation drops the digits that both ends share: ABC0000112-15.
    if (cited := re.fullmatch(r"(.*\D)(\d{5,15})[-–](\d+)", text)) and len(cited[3]) < len(cited[2]):
        text = f"{cited[1]}{cited[2]}..{cited[2][: -len(cited[3])]}{cited[3]}"
    low, high, strict = _limits(text)
    ends = [_NUMBER.fullmatch(end) for end in (low or high, high or low)]
    if not ends[0] or not ends[1] or ends[1][1] not in ("", ends[0][1]) or re.search(r"^\*|\?", text):
        example = "DOC" if field is Field.ID else "ABC"
        raise ValueError(f"Write a number like {example}0000012, or a range like {example}0000012..{example}0000040.")
    prefix = ends[0][1]
    if field is Field.ID and prefix not in ("", "DOC"):
        raise ValueError("A control number starts with DOC. For a production's numbers, use bates:.")
    first, last = int(ends[0][2]) + strict if low else 0, int(ends[1][2]) - strict if high else _LAST_NUMBER
    if first > last:
        raise ValueError("The first number is after the second.")
    if field is Field.ID:
        return Numbered(field, "DOC", first, last, 7)
    return Numbered(field, prefix, first, last, len(ends[0][2]))
