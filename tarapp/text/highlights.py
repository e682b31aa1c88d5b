"""Finds words and phrases in a text, as the tokeniser sees them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeAlias

from tarapp.text.words import tokens, words

Span: TypeAlias = tuple[int, int]
Highlighter: TypeAlias = Callable[[str], Iterable[Span]]


def phrase_spans(phrases: Iterable[str], text: str) -> list[Span]:
    starting = defaultdict(list)
    for phrase in filter(None, map(words, phrases)):
        starting[phrase[0]].append(phrase)
    found = list(tokens(text)) if starting else []
    spelled = [token.word for token in found]
    return [
        (token.start, found[at + len(phrase) - 1].end)
        for at, token in enumerate(found)
        for phrase in starting.get(token.word, ())
        if spelled[at : at + len(phrase)] == phrase
    ]
