"""Refuses what other systems take for an operator, and would otherwise be searched for as if it were text."""

import re
from itertools import groupby

from lark import Token

from tarapp.domain.query import QueryError

AS_TEXT = "If it is text, put it in quotes."
_WORDS = {
    r"(?:w|pre)?/(?:s|p|sent|para|seg)|\+[sp]": "Sentences and paragraphs are not indexed. "
    "Use W/n: W/15 is about a sentence, and W/50 a paragraph.",
    r"(?:w|pre|near)[/\\].*|/\d+\D.*|/n": f"This needs a number of words, then a space, as in W/5. {AS_TEXT}",
    r".*[*!](?:w|pre)?/\d+": "Put a space before W/n.",
    r".*\|.*": f"Write OR. {AS_TEXT}",
    r".*&&.*|\+[^\W\d].*": f"Write AND. {AS_TEXT}",
    r"%|!|-[^\W\d].*|andnot|butnot": f"To leave something out, write AND NOT. {AS_TEXT}",
    r"[\[{][^\]}]*|[^\[{]*[\]}]": f"Only round brackets group a search. {AS_TEXT}",
    r"[^\W\d]{3,}(?:\$\d?|\[.*\])": f"For a word's other endings use *, as in negotiat*. {AS_TEXT}",
    r"x(?:first|last)word|andany": "This dtSearch word is not supported.",
    r".*~\d*": "There is no ~. For a word's other endings use *, as in negotiat*.",
    r"[^\W\d]*%+[^\W\d]+": "There is no fuzzy search. Use ? or *, or add the misspellings that Related words suggests.",
}
# Here it takes the words around to tell. Each marks its first group.
_IN_A_PHRASE = {
    r"(?<=\s)((?i:(?:w|pre|near|adj) ?[/\\]? ?\d\d?|within \w+ words?(?: of)?)|NEAR|ADJ|WITHIN)\s": "For words "
    f"that are near each other, write W/n, as in W/5. {AS_TEXT}",
    r"[^\W\d]{3}(/\d+)\s": f"For words that are near each other, put a space before this. {AS_TEXT}",
    r"(?<!\d)(;)\s|(?<!\d)(,)\s[^,]+,\s|@[\w.-]{1,99}>?,?\s+([^\s@]{1,99}@\S+)": "For any one of several terms, "
    f"put OR between them. {AS_TEXT}",
}
_SINGLY_QUOTED = re.compile(r"(['‘`]+)\w[^'‘’`\"“”]*\s(?:and|or|not)\s[^'‘’`\"“”]*['’](?!\w)", re.IGNORECASE)


def check_word(token: Token, query: str) -> None:
    for pattern, reason in _WORDS.items():
        if re.fullmatch(pattern, token, re.IGNORECASE):
            raise QueryError(reason, query, token.start_pos or 0, token.end_pos or 0)


def check_phrases(tokens: list[Token], query: str) -> None:
    for is_word, run in groupby(tokens, lambda token: token.type == "WORD"):
        if not is_word:
            continue
        words = list(run)
        start, end = words[0].start_pos or 0, words[-1].end_pos or 0
        for pattern, reason in _IN_A_PHRASE.items():
            if found := re.search(pattern, query[start:end]):
                first, last = found.span(found.lastindex or 0)
                raise QueryError(reason, query, start + first, start + last)
        if any(found := _SINGLY_QUOTED.match(query, word.start_pos or 0) for word in words) and found:
            raise QueryError("Put a phrase in double quotes, or AND, OR and NOT split it.", query, *found.span(1))
