"""The syntax of a search: dtSearch's, with Westlaw's extras and fields."""

import re
from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from tarapp.domain.query import Field, QueryError, Zone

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

LIMITS.5: /(?:date|sent|score|bates|id):\s*(?:\[[^\]]*\]|{_LETTER}+\s+(?:to|\.\.|-)\s+{_LETTER}+)/i
FIELD.4: /(?:date|sent|score|bates|id){_COMPARED}|(?:{_NAME})(?::|(?=\())/i
CONTAINS.4: /(?:{_NAME})\s+contains{_END}/i
NEAR.3: /(?:not\s+)?(?:(?:w|pre|near)\/ ?|\/|\+)\d+{_END}/i
_OR.2: /or{_END}/i
_AND.2: /(?:and|&|but(?=\s+not\b)){_END}/i
NOT.2: /not{_END}/i
QUOTED: /["“”„«][^"“”„«»]*["“”»]/
WORD: /{_LETTER}+/
OPEN: "("
CLOSE: ")"
%ignore /\s+/
"""
_STARTS, _ENDS = ("WORD", "QUOTED", "OPEN", "LIMITS", "FIELD", "CONTAINS"), ("WORD", "QUOTED", "CLOSE", "LIMITS")
# What other systems accept, and would otherwise be searched for as if it were text.
_FOREIGN = {
    r"(?:w|pre)?/(?:s|p|sent|para|seg)|\+[sp]": "Sentences and paragraphs are not indexed. "
    "Use W/n: W/15 is about a sentence, and W/50 a paragraph.",
    r"(?:w|pre|near)/.*|/\d+\D.*|/n": "This needs a number of words, then a space, as in W/5. "
    "If it is text, put it in quotes.",
    r"\|+": "Write OR.",
    r"&&": "Write AND.",
    r"%|!|-[^\W\d].*": "To leave something out, write AND NOT. If this is text, put it in quotes.",
    r".*~\d*": "There is no ~. For a word's other endings use *, as in negotiat*.",
    r"[^\W\d]*%+[^\W\d]+": "There is no fuzzy search. Use ? or *, or add the misspellings that Related words suggests.",
}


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
                _check_word(token, query, in_field=bool(seen) and seen[-1].type == "FIELD")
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
    return tree


def _check_word(token: Token, query: str, in_field: bool) -> None:
    for pattern, reason in _FOREIGN.items():
        if re.fullmatch(pattern, token, re.IGNORECASE):
            raise error_at(token, query, reason)
    if not in_field and (named := re.match(r"([a-z_]{2,}):(?:[^/\\]|$)", token, re.IGNORECASE)):
        if named[1].lower() in ("re", "fw", "fwd", "mailto"):
            return
        fields = ", ".join(field for field in (*Zone, *Field) if field is not Zone.ANYWHERE)
        raise error_at(
            token, query, f"There is no field {named[1]}. If it is text, put it in quotes. The fields are {fields}."
        )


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
