"""Says in plain English what a search asks for."""

from datetime import date

from tarapp.domain.query import (
    ANY_WORD,
    And,
    Dated,
    Field,
    Is,
    Near,
    Not,
    Numbered,
    Or,
    Phrase,
    Query,
    Scored,
    Zone,
    phrases_of,
    stem_of,
)

_ZONES = {
    Zone.ANYWHERE: "",
    Zone.BODY: " in the text",
    Zone.SUBJECT: " in the subject",
    Zone.FROM: " in From",
    Zone.TO: " in To",
    Zone.CC: " in Cc",
    Zone.BCC: " in Bcc",
    Zone.PARTICIPANT: " in From, To, Cc or Bcc",
    Zone.FILE_NAME: " in the file name",
}
_VALUES = {
    Field.CUSTODIAN: "belong to the custodian “{}”",
    Field.DOMAIN: "were sent from or to the domain “{}”",
    Field.TYPE: "are of the type {}",
    Field.TAG: "are tagged “{}”",
    Field.CALL: "are coded {}",
    Field.PROBLEM: "have the problem “{}”",
    Field.BATES: "bear a Bates number like {}",
    Field.IS: "are {}",
}
_PARTICULAR = {
    (Field.CALL, "none"): "are uncoded",
    (Field.CALL, "any"): "are coded",
    (Field.CALL, "skip"): "were skipped",
    (Field.CALL, "conflict"): "have calls that conflict",
    (Field.CALL, "not-responsive"): "are coded not responsive",
    (Field.PRIVILEGED, "yes"): "are coded privileged",
    (Field.PRIVILEGED, "no"): "are not coded privileged",
    (Field.PROBLEM, "none"): "were read without a problem",
    (Field.PROBLEM, "any"): "have a problem",
    (Field.IS, "attachment"): "are attachments",
    (Field.IS, "inclusive"): "are inclusive emails",
    (Field.IS, "near-duplicate"): "have a near duplicate",
    (Field.IS, "read"): "were read by a reviewer",
    (Field.IS, "produced"): "were produced",
}


def read_back(query: Query) -> str:
    return f"Documents that {_clause(query)}."


def _clause(query: Query, inner: bool = False) -> str:
    match query:
        case And() | Or():
            said = (" and " if isinstance(query, And) else " or ").join([_clause(part, True) for part in query.parts])
            return f"({said})" if inner else said
        case Not(And() | Or() as part):
            return f"are not among those that {_clause(part, True)}"
        case Not(Not(part)):
            return _clause(part, inner)
        case Not(part):
            verb, _, rest = _clause(part, True).partition(" ")
            if verb in ("are", "were"):
                return f"{verb} {rest.removeprefix('not ')}" if rest.startswith("not ") else f"{verb} not {rest}"
            return f"do not {verb} {rest}"
        case Phrase() | Near():
            return f"contain {_words(query)}{_ZONES[phrases_of(query)[0].zone]}"
        case Is(field, value):
            return _PARTICULAR.get((field, value)) or _VALUES[field].format(value)
        case Dated(first, last):
            return f"are dated {_between(_day(first), _day(last), 'or later', 'or earlier')}"
        case Scored(low, high):
            if (low, high) != (round(low, 8), round(high, 8)):
                return f"have a score above {round(low, 8):g}" if low else f"have a score below {round(high, 8):g}"
            return f"have a score from {low:g} to {high:g}"
        case Numbered(field, prefix, first, last, digits):
            ends = (f"{prefix}{end:0{digits}}" if 0 < end < 10**15 or first == last else None for end in (first, last))
            name = "Bates" if field is Field.BATES else "control"
            return f"bear the {name} number {_between(next(ends), next(ends), 'or higher', 'or lower')}"


def _day(day: date | None) -> str | None:
    return f"{day.day} {day:%B} {day.year}" if day else None


def _between(first: str | None, last: str | None, upward: str, downward: str) -> str:
    if first and last:
        return first if first == last else f"{first} to {last}"
    return f"{first} {upward}" if first else f"{last} {downward}"


def _words(query: Query, inner: bool = False) -> str:
    if isinstance(query, Phrase):
        return _phrase(query.words)
    if isinstance(query, Or):
        return f"({' or '.join([_words(part, True) for part in query.parts])})"
    assert isinstance(query, Near)
    count = f"{query.distance:,} word{'s' * (query.distance > 1)}"
    link = f"followed within {count} by" if query.ordered else f"within {count} of"
    said = f"{_words(query.left, True)} {'somewhere not ' * query.negated}{link} {_words(query.right, True)}"
    return f"({said})" if inner else said


def _phrase(words: tuple[str, ...]) -> str:
    text = " ".join(words)
    if len(words) == 1 and text == f"{stem_of(text)}*":
        return f"a word that starts with “{text[:-1]}”"
    if len(words) == 1 and text == f"*{stem_of(text[1:])}":
        return f"a word that ends with “{text[1:]}”"
    signs = {
        "a lone * is any word": ANY_WORD in words,
        "* is any letters": any("*" in word for word in words if word != ANY_WORD),
        "? is one letter": "?" in text,
        "= is one digit": "=" in text,
    }
    key = ", ".join(meaning for meaning, used in signs.items() if used)
    said = f"the phrase “{text}”" if len(words) > 1 else f"a word like “{text}”" if key else f"“{text}”"
    return f"{said} [{key}]" if key else said
