"""A search as a tree, which `search` parses and `store` compiles."""

import dataclasses
import re
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import TypeAlias

from tarapp.domain.errors import TarappError

ANY_WORD = "*"
_WILDCARDS = {"*": "[^\n]*", "?": "[^\n]", "=": r"\d"}


class QueryError(TarappError):
    """A search that cannot be run. `start` and `end` mark the place in `query`."""

    def __init__(self, reason: str, query: str, start: int, end: int):
        self.reason, self.query, self.start, self.end = reason, query, start, max(end, start + 1)
        first = max(start - 40, 0)
        shown = "".join(char if char.isprintable() else " " for char in query[first : first + 100])
        marker = " " * (start - first) + "^" * min(self.end - start, 60)
        super().__init__(f"At character {start + 1} of the search: {reason}\n  {shown}\n  {marker}")


class Zone(StrEnum):
    """Where words are looked for."""

    ANYWHERE = "anywhere"
    BODY = "body"
    SUBJECT = "subject"
    FROM = "from"
    TO = "to"
    CC = "cc"
    BCC = "bcc"
    PARTICIPANT = "participant"
    FILE_NAME = "filename"


class Field(StrEnum):
    """What is known of a document, other than its words."""

    CUSTODIAN = "custodian"
    DOMAIN = "domain"
    TYPE = "type"
    TAG = "tag"
    CALL = "call"
    PRIVILEGED = "privileged"
    PROBLEM = "problem"
    IS = "is"
    DATE = "date"
    SCORE = "score"
    BATES = "bates"
    ID = "id"


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words in a row, folded as they are indexed. In a word, * is any characters, ? is one, and = is a digit."""

    words: tuple[str, ...]
    zone: Zone = Zone.ANYWHERE


@dataclass(frozen=True, slots=True)
class Near:
    """Neighbouring words are at distance 1. Each side is a Phrase, a Near, or an Or of these, all in one zone."""

    left: "Query"
    right: "Query"
    distance: int
    ordered: bool = False
    negated: bool = False  # the left side occurs somewhere with no right side near it


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Query"


@dataclass(frozen=True, slots=True)
class Is:
    field: Field
    value: str
    place: tuple[int, int] = dataclasses.field(default=(0, 0), compare=False)  # in the query, for showing a fault


@dataclass(frozen=True, slots=True)
class Dated:
    """Both days are included, in the matter's time zone."""

    first: date | None
    last: date | None


@dataclass(frozen=True, slots=True)
class Scored:
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Numbered:
    """A run of Bates or control numbers."""

    field: Field
    prefix: str
    first: int
    last: int
    digits: int
    # Where it stands in the query. None for a bare word, which only looks like a number and may well be none.
    place: tuple[int, int] | None = dataclasses.field(default=None, compare=False)


Query: TypeAlias = Phrase | Near | And | Or | Not | Is | Dated | Scored | Numbered


def stem_of(word: str) -> str:
    """What comes before a word's first wildcard."""
    return re.split(r"[*?=]", word, maxsplit=1)[0] if not word.isalnum() else word


def is_simple(word: str) -> bool:
    """A whole word or a prefix, which the index finds without a list of every word."""
    return word != ANY_WORD and stem_of(word) == word.removesuffix("*")


def word_pattern(word: str) -> re.Pattern[str]:
    """Matches each line that is a word which this one stands for."""
    *pieces, last = ("".join(_WILDCARDS.get(char) or re.escape(char) for char in piece) for piece in word.split("*"))
    # Each inner piece takes its first chance and keeps it, so that many stars cannot make matching slow.
    inner = "".join(f"(?>[^\n]*?{piece})" for piece in pieces[1:])
    return re.compile(f"^{pieces[0]}{inner}{_WILDCARDS['*']}{last}$" if pieces else f"^{last}$", re.MULTILINE)


def phrases_of(query: Query) -> list[Phrase]:
    """The phrases that a search looks for, and not those that it rules out."""
    match query:
        case Phrase():
            return [query]
        case Near():
            return phrases_of(query.left) + ([] if query.negated else phrases_of(query.right))
        case And() | Or():
            return [phrase for part in query.parts for phrase in phrases_of(part)]
    return []
