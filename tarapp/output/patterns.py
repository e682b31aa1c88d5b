"""Finds terms and personal information to redact."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from tarapp.text.highlights import Span
from tarapp.text.words import tokens, words

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}|{_MONTH}\s+\d{{1,2}}(?:st|nd|rd|th)?,?\s+\d{{2,4}}"
    rf"|\d{{1,2}}(?:st|nd|rd|th)?[-\s]+(?:of\s+)?{_MONTH},?[-\s]+\d{{2,4}}"
)
_DASH = r"[-\u2010-\u2015]"
_START, _END = r"(?<![\w-])", r"(?![\w]|-\d)"


def _is_card(hit: str) -> bool:
    """Luhn's check digit."""
    digits = [int(digit) for digit in reversed(hit) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


class _Rule(NamedTuple):
    """Its one group is what to redact; the rest is the cue."""

    pattern: str
    accepts: Callable[[str], bool] = bool
    heading: str = ""  # it holds only in a text that has this too


PATTERN_LABELS = {
    "ssn": "Social security numbers",
    "account": "Account and card numbers",
    "phone": "Phone numbers",
    "birth-date": "Birth dates",
}
_RULES = {
    "ssn": [
        _Rule(rf"(?<!\d)(?<!\d-)(\d{{3}}(?:{_DASH}\s?|[ .])\d\d(?:{_DASH}\s?|[ .])\d{{4}})(?!\d|-\d)"),
        _Rule(rf"\b(?:ssn?|s\.s\.|social|soc\.? sec|tin|taxpayer)\b\D{{0,40}}(\d{{3}}-?\d\d-?\d{{4}}){_END}"),
        # A spreadsheet holds one as a number, without its dashes and its leading zeros.
        _Rule(r"(?<![^\t\n,;])(\d{7,9})-*(?![^\t\r\n,;])", heading=r"\b(?:ssn?|social security)\b[^\n]{0,8}[\t\r\n,;]"),
    ],
    "account": [
        _Rule(rf"{_START}(\d{{4}}(?:[- ]?\d{{4}}){{3}}|\d{{4}}[- ]?\d{{6}}[- ]?\d{{5}}){_END}", _is_card),
        _Rule(
            r"\b((?-i:[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?))\b",
            lambda hit: sum(map(str.isdigit, hit)) >= 10,
        ),
        _Rule(
            r"\b(?:account|acct?|a/c|routing|aba|iban|card|visa|mastercard|amex|policy|loan|checking|savings)\b"
            rf"[^\d$]{{0,30}}?([A-Z]{{0,4}}-?\d(?:[- ]?\d){{5,23}}){_END}"
        ),
    ],
    "phone": [
        _Rule(
            rf"(?<![\d-])((?:\+?1[-. ]?)?(?:\(\d{{3}}\)[-\s]{{0,2}}|\d{{3}}(?:{_DASH}|[./\s]) ?)"
            rf"\d{{3}}(?:{_DASH}|[.\s])\d{{4}})(?!\d)"
        ),
        _Rule(r"(?<![\w+])(\+\d{1,3}(?:[-. ]?\(?\d\)?){7,13})(?!\d)"),
        _Rule(
            rf"\b(?:phone|tel|telephone|cell|mobile|fax|call)\b[^\d$]{{0,20}}"
            rf"(\d{{10,11}}|\d{{3}}-\d{{4}}|0\d(?:[- ]?\d){{8,10}}){_END}"
        ),
    ],
    "birth-date": [_Rule(rf"(?:\bdob\b|\bd\.o\.b\b|\bborn\b|\bbirth(?:day|date)?\b)\D{{0,40}}?({_DATE}){_END}")],
}


# The rules are slow, so they are tried only within reach of something that every hit has, and that is quick to find.
_SIGNS = {
    "ssn": re.compile(r"\d\d\d(?:\W{0,2}\d\d\W{0,2})?\d{4}"),
    "account": re.compile(r"\d(?:[- ]?\d){5,}|\d(?<=[A-Z]{2}\d)\d ?[A-Z\d]{4}"),
    "phone": re.compile(r"\d(?:[^\w:]{0,4}\d){6,}"),
    "birth-date": re.compile(r"[BbDd](?i:ob|\.o\.b|orn|irth)"),
}
_REACH = 80
_ESCAPE = re.compile(r"[%=](?:2[0-9A-F]|3[A-F]|5[B-F]|0[9AD])|\\n")


def pattern_spans(name: str, text: str) -> list[Span]:
    stretches: list[list[int]] = []
    for sign in _SIGNS[name].finditer(text):
        if not stretches or sign.start() - _REACH > stretches[-1][1]:
            stretches.append([max(0, sign.start() - _REACH), 0])
        stretches[-1][1] = sign.end() + _REACH
    found: set[Span] = set()
    for rule in _RULES[name] if stretches else ():
        pattern = re.compile(rule.pattern, re.IGNORECASE)
        hits = [
            hit.span(1) for stretch in stretches for hit in pattern.finditer(text, *stretch) if rule.accepts(hit[1])
        ]
        if hits and re.search(rule.heading, text, re.IGNORECASE):
            found.update(hits)
    return sorted(found)


def squeezed(text: str) -> str:
    return "".join(words(text))


def unescaped(text: str) -> str:
    """With spaces for the escapes of links, invitations and raw mail, which run into the word that follows."""
    return _ESCAPE.sub(lambda escape: " " * len(escape[0]), text)


class Letters:
    """A text as its letters and digits alone, so that a term is found however it is spaced, wrapped or hyphenated."""

    def __init__(self, text: str):
        self._tokens = list(tokens(text))
        self._letters = "".join(token.word for token in self._tokens)
        self._starts = [0, *accumulate(len(token.word) for token in self._tokens)]
        self._unescaped = Letters(plain) if (plain := unescaped(text)) != text else None

    def find(self, term: str, inside_words: bool = False) -> Iterator[Span]:
        """Whole words, unless the term ends in *."""
        spans = {end: start for start, end in self._unescaped.find(term, inside_words)} if self._unescaped else {}
        spans |= {end: start for start, end in self._find(term, inside_words)}
        return ((start, end) for end, start in sorted(spans.items()))

    def _find(self, term: str, inside_words: bool) -> Iterator[Span]:
        wanted, open_ended, at = squeezed(term), term.rstrip().endswith("*"), -1
        while wanted and (at := self._letters.find(wanted, at + 1)) >= 0:
            first, past = bisect_left(self._starts, at + 1) - 1, bisect_left(self._starts, at + len(wanted))
            if inside_words or (self._starts[first] == at and (open_ended or self._starts[past] == at + len(wanted))):
                yield self._tokens[first].start, self._tokens[past - 1].end
