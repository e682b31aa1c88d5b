"""The syntax of a search: dtSearch's, with Westlaw's extras and fields."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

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
_AS_TEXT = "If it is text, put it in quotes."
# What other systems accept, and would otherwise be searched for as if it were text.
_FOREIGN = {
    r"(?:w|pre)?/(?:s|p|sent|para|seg)|\+[sp]": "Sentences and paragraphs are not indexed. "
    "Use W/n: W/15 is about a sentence, and W/50 a paragraph.",
    r"(?:w|pre|near)[/\\].*|/\d+\D.*|/n": f"This needs a number of words, then a space, as in W/5. {_AS_TEXT}",
    r".*[*!](?:w|pre)?/\d+": "Put a space before W/n.",
    r".*\|.*": f"Write OR. {_AS_TEXT}",
    r".*&&.*|\+[^\W\d].*": f"Write AND. {_AS_TEXT}",
    r"%|!|-[^\W\d].*|andnot|butnot": f"To leave something out, write AND NOT. {_AS_TEXT}",
    r"[\[{][^\]}]*|[^\[{]*[\]}]": f"Only round brackets group a search. {_AS_TEXT}",
    r"[^\W\d]{3,}(?:\$\d?|\[.*\])": f"For a word's other endings use *, as in negotiat*. {_AS_TEXT}",
    r"x(?:first|last)word|andany": "This dtSearch word is not supported.",
    rf"(?:{_NAME})=.+": f"Put a colon after a field's name, as in from:lay. {_AS_TEXT}",
    r".*~\d*": "There is no ~. For a word's other endings use *, as in negotiat*.",
    r"[^\W\d]*%+[^\W\d]+": "There is no fuzzy search. Use ? or *, or add the misspellings that Related words suggests.",
}
# The same, where it takes the words around to tell. Each marks its first group.
_FOREIGN_IN_A_PHRASE = {
    r"(?<=\s)((?i:(?:w|pre|near|adj) ?[/\\]? ?\d\d?|within \w+ words?(?: of)?)|NEAR|ADJ|WITHIN)\s": "For words that are "
    f"near each other, write W/n, as in W/5. {_AS_TEXT}",
    r"[^\W\d]{3}(/\d+)\s": f"For words that are near each other, put a space before this. {_AS_TEXT}",
    r"(?<!\d)(;)\s|(?<!\d)(,)\s[^,]+,\s|@[\w.-]{1,99}>?,?\s+([^\s@]{1,99}@\S+)": "For any one of several terms, "
    f"put OR between them. {_AS_TEXT}",
}
_SINGLY_QUOTED = re.compile(r"(['‘`]+)\w[^'‘’`\"“”]*\s(?:and|or|not)\s[^'‘’`\"“”]*['’](?!\w)", re.IGNORECASE)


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
    _check_phrases(seen, query)
    return tree


def _check_phrases(tokens: list[Token], query: str) -> None:
    for is_word, run in groupby(tokens, lambda token: token.type == "WORD"):
        if not is_word:
            continue
        words = list(run)
        start, end = words[0].start_pos or 0, words[-1].end_pos or 0
        for pattern, reason in _FOREIGN_IN_A_PHRASE.items():
            if found := re.search(pattern, query[start:end]):
                first, last = found.span(found.lastindex or 0)
                raise QueryError(reason, query, start + first, start + last)
        if any(found := _SINGLY_QUOTED.match(query, word.start_pos or 0) for word in words) and found:
            raise QueryError("Put a phrase in double quotes, or AND, OR and NOT split it.", query, *found.span(1))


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
