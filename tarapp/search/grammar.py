"""The syntax of a search: dtSearch's, with Westlaw's extras and fields."""

import re
from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from tarapp.domain.query import Field, QueryError, Zone
from tarapp.search.foreign import AS_TEXT, check_phrases, check_word

MOST_BRACKETS = 100
FIELDS: dict[str, Zone | Field] = {
    **{field.value: field for field in (*Zone, *Field) if field is not Zone.ANYWHERE},
    "text": Zone.BODY,
    "sender": Zone.FROM,
    "author": Zone.FROM,
    "title": Zone.SUBJECT,
    "participants": Zone.PARTICIPANT,
    "file": Zone.FILE_NAME,
    "name": Zone.FILE_NAME,
    "tags": Field.TAG,
    "filetype": Field.TYPE,
    "sent": Field.DATE,
    "after": Field.DATE,
    "before": Field.DATE,
}
_NAME = "|".join(FIELDS)
_LETTER = r'[^\s()"“”„«»]'
_END = rf"(?!{_LETTER})"
_ORDERED, _UP_TO = "(?:date|sent|score|bates|id)", r"(?:to|through|\.\.|-|–)"
_COMPARED = r"\s*:?\s*(?:[<>]=?|=)"
_GRAMMAR = rf"""
?start: any
?any: all (_OR all)*
?all: negation (_AND negation | excluded)*
?negation: excluded | near
excluded: NOT negation
?near: run (NEAR run)*
?run: WORD | QUOTED | LIMITS | group | field | phrase
phrase: WORD WORD+
field: FIELD (WORD | QUOTED | group) | CONTAINS (WORD | QUOTED | group | phrase)
group: OPEN any CLOSE

LIMITS.5: /{_ORDERED}:\s*(?:\[[^\]]*\]|{_LETTER}+\s+{_UP_TO}\s+{_LETTER}+)|call:\s*not\s+responsive{_END}/i
FIELD.4: /{_ORDERED}{_COMPARED}|(?:{_NAME})(?::|(?=\())/i
CONTAINS.4: /(?:{_NAME})\s+contains{_END}/i
NEAR.3: /(?:not\s+)?(?:(?:w|pre|near)\/ ?|\/|\+)\d+{_END}/i
_OR.2: /(?:and\/)?or{_END}/i
_AND.2: /(?:and|&|but(?=\s+not\b)){_END}/i
NOT.2: /not{_END}/i
QUOTED: /["“”„«][^"“”„«»]*["“”»]/
WORD: /{_LETTER}+(?:(?<=\d)(?:\(\w{{1,4}}\))+{_LETTER}*)*/
OPEN: "("
CLOSE: ")"
%ignore /\s+/
"""
_STARTS, _ENDS = ("WORD", "QUOTED", "OPEN", "LIMITS", "FIELD", "CONTAINS"), ("WORD", "QUOTED", "CLOSE", "LIMITS")


class _Joiner(PostLex):
    """Puts AND around a field that has no operator beside it, as in `from:lay california`."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        previous, after_field, brackets = "", False, []
        for token in stream:
            if previous in _ENDS and token.type in _STARTS and (after_field or token.type in _STARTS[3:]):
                yield Token.new_borrow_pos("_AND", "AND", token)
            if token.type == "OPEN":
                brackets.append(previous == "FIELD")
            closes_field = token.type == "CLOSE" and bool(brackets) and brackets.pop()
            after_field = closes_field or token.type == "LIMITS" or (previous == "FIELD" and token.type != "OPEN")
            previous = token.type
            yield token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", postlex=_Joiner())


def error_at(token: Token, query: str, reason: str) -> QueryError:
    return QueryError(reason, query, token.start_pos or 0, token.end_pos or 0)


def syntax_of(query: str) -> Tree[Token] | Token:
    seen: list[Token] = []
    opened: list[Token] = []
    try:
        reader = _parser().parse_interactive(query)
        for token in reader.iter_parse():
            if token.type == "WORD":
                check_word(token, query)
                if not seen or seen[-1].type != "FIELD":
                    _check_field(token, query)
            elif token.type == "OPEN":
                opened.append(token)
            elif token.type == "CLOSE" and opened:
                opened.pop()
            if len(opened) > MOST_BRACKETS:
                raise error_at(token, query, f"Brackets may be nested {MOST_BRACKETS} deep at most.")
            seen.append(token)
        tree: Tree[Token] | Token = reader.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        raise QueryError("This quotation mark has no partner.", query, at, at + 1) from None
    except UnexpectedToken as error:
        raise _explained(error.token, seen, opened, query) from None
    check_phrases(seen, query)
    return tree


def _check_field(token: Token, query: str) -> None:
    named = re.match(rf"([a-z_]{{2,}}):(?:[^/\\]|$)|(?:{_NAME})=.", token, re.IGNORECASE)
    if named and not named[1]:
        raise error_at(token, query, f"Put a colon after a field's name, as in from:lay. {AS_TEXT}")
    if named and named[1].lower() not in ("re", "fw", "fwd", "mailto"):
        fields = ", ".join(field for field in (*Zone, *Field) if field is not Zone.ANYWHERE)
        raise error_at(token, query, f"There is no field {named[1]}. {AS_TEXT} The fields are {fields}.")


def _explained(token: Token, seen: list[Token], opened: list[Token], query: str) -> QueryError:
    ended = token.type == "$END"
    before = seen if ended else seen[:-1]
    if ended and not before:
        return QueryError("Type something to search for.", query, 0, 1)
    previous = before[-1] if before else None
    if previous is not None and previous.type in _ENDS:
        if ended:
            return error_at(opened[-1], query, "This bracket is never closed.")
        if token.type == "CLOSE":
            return error_at(token, query, "This bracket closes nothing.")
        return error_at(
            token, query, "Put AND, OR or W/n before this. For a phrase, put all its words in one pair of quotes."
        )
    if previous is not None and previous.type == "OPEN" and (ended or token.type == "CLOSE"):
        return error_at(previous, query, "Nothing follows this bracket.")
    advice = "If you mean the word itself, put the phrase in quotes."
    if previous is not None and previous.type == "NEAR" and token.type == "NOT":
        return error_at(token, query, "NOT cannot follow W/n. Write a NOT W/5 b to find a where b is not near.")
    if previous is not None and previous.type != "OPEN":
        return error_at(previous, query, f"Something to search for must follow {previous.upper()}. {advice}")
    if token.type == "CLOSE":
        return error_at(token, query, "This bracket closes nothing.")
    return error_at(token, query, f"Something to search for must come before {token.upper()}. {advice}")
