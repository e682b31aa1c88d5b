"""Turns a search as it was typed into a tree."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tarapp.domain.query import ANY_WORD, And, Field, Near, Not, Or, Phrase, Query, QueryError, Zone, phrases_of
from tarapp.search.values import numbered, value_of
from tarapp.text.words import fold, tokens, words

if TYPE_CHECKING:
    from lark import Token

MOST_CHARACTERS = 100_000
MOST_DISTANCE = 100_000
_DEEPEST = 220
_PLAIN = re.compile(r'"[a-zA-Z0-9 ]*[a-zA-Z0-9]"|(?!(?i:and|or|not)$)[a-zA-Z0-9]+[*!]?')
_ONE_STAMP = r"[a-z](?:[a-z_.-]*(?:0\d{2,14}|\d{6,15})|[\w.-]{0,40}[_. -]0\d{4,14})"
# The look of a Bates or control number, or of a range of them.
_STAMP = re.compile(rf"{_ONE_STAMP}(?: ?(?:-|–|\.\.| to ) ?(?:{_ONE_STAMP}|\d{{1,15}}))?", re.IGNORECASE)
_RESERVED = re.compile("and|or|(?:and|but)?not|andany|x(?:first|last)word", re.IGNORECASE)
_WILDCARD = re.compile(r"([*?=])")


@lru_cache(maxsize=256)
def parse(query: str) -> Query:
    """Raises a QueryError that says where and why."""
    if len(query) > MOST_CHARACTERS:
        raise QueryError(f"A search may have {MOST_CHARACTERS:,} characters at most.", query, MOST_CHARACTERS, 0)
    if _PLAIN.fullmatch(query) and not _STAMP.fullmatch(query):  # the parser would take longer than the index
        return Phrase(tuple(query.strip('"').replace("!", "*").lower().split()))
    if broken := re.search("[\ud800-\udfff]", query):
        raise QueryError("This is not a character. The text may be in another encoding.", query, *broken.span())
    from tarapp.search.grammar import syntax_of

    return _Builder(query).build(syntax_of(query), Zone.ANYWHERE, 0)


def patterns(text: str) -> tuple[str, ...]:
    """The words of a phrase, split and folded as the index does it, with their wildcards."""
    text = re.sub(r"(?<=\w)!+(?!\w)", "*", text)
    if not _WILDCARD.search(text):
        return tuple(words(text))
    text = re.sub(r"(?<![=\d])=(?![=\d])", " ", text)  # an equals sign by itself is punctuation
    text = re.sub(r"(?<=[\u2e80-\u9fff])\*+(?=\s)", "", text)  # such a character is a whole word already
    pieces = (_WILDCARD.split(text[token.start : token.end]) for token in tokens(_WILDCARD.sub("x", text)))
    found = [re.sub(r"\*+", "*", "".join(map(fold, word))) for word in pieces]
    kept = [at for at, word in enumerate(found) if word != ANY_WORD]
    return tuple(found[kept[0] : kept[-1] + 1]) if kept else ()


def quoted(text: str) -> str:
    """A search for just these words, whatever they hold."""
    said = words(text)
    plain = len(said) == 1 and not _RESERVED.fullmatch(said[0])
    return said[0] if plain else f'"{" ".join(said)}"'


def with_value(field: Field, value: str) -> str:
    """The part of a search that asks for one value of a field."""
    value = re.sub('["“”„«»]', "?", value)
    plain = re.fullmatch(r"\w[\w.-]*", value) and not _RESERVED.fullmatch(value)
    return f"{field}:{value}" if plain else f'{field}:"{value}"'


def narrowed(query: str, further: str) -> str:
    if not query.strip():
        return further
    return f"({query}) AND {further}" if isinstance(parse(query), Or) else f"{query} AND {further}"


def widened(query: str, terms: list[str]) -> str:
    if query.strip() and isinstance(parse(query), And | Near | Not):
        query = f"({query})"
    return " OR ".join(filter(None, [query.strip(), *map(quoted, terms)]))


class _Builder:
    def __init__(self, query: str):
        self._query = query
        self._proximities = 0  # that enclose what is being built

    def build(self, node: Any, where: Zone | Field, depth: int) -> Query:
        if isinstance(node, str) or node.data == "phrase":
            return self._leaf([node] if isinstance(node, str) else node.children, where)  # type: ignore[list-item]
        children = node.children
        if depth + (len(children) // 2 if node.data == "near" else 0) > _DEEPEST:
            raise self._error("This is nested too deeply. Split it into several searches.", node)
        if node.data == "group":
            return self.build(children[1], where, depth)
        if node.data == "field":
            return self._field(children[0], children[1], where, depth + 1)
        if node.data == "excluded":
            return Not(self.build(children[1], where, depth + 1))
        if node.data == "near":
            self._proximities += 1
            sides = [self.build(side, where, depth + len(children) // 2) for side in children[::2]]
            self._proximities -= 1
            built = sides[0]
            for operator, side in zip(children[1::2], sides[1:], strict=True):
                built = self._near(built, operator, side)
            return built
        parts = tuple([self.build(child, where, depth + 1) for child in children])
        return Or(parts) if node.data == "any" else And(parts)

    def _field(self, name: "Token", value: Any, outer: Zone | Field, depth: int) -> Query:
        from tarapp.search.grammar import FIELDS

        if outer is not Zone.ANYWHERE:
            raise self._error("One field cannot stand inside another's brackets.", name)
        typed, comparison = re.findall(r"(?i)([a-z]+)[\s:]*([<>=]*)", name)[0]
        comparison = {"after": ">", "before": "<"}.get(typed.lower(), comparison)
        field = FIELDS[typed.lower()]
        if not comparison:
            return self.build(value, field, depth)
        inner = value if isinstance(value, str) else value.children[1] if value.data == "group" else value
        if not isinstance(inner, str) and inner.data != "phrase":
            raise self._error("One value must follow this.", name)
        return self._leaf([inner] if isinstance(inner, str) else inner.children, field, comparison)  # type: ignore[list-item]

    def _leaf(self, typed: list["Token"], where: Zone | Field, comparison: str = "") -> Query:
        first = typed[0]
        if len(typed) > 1 and all(_STAMP.fullmatch(token.rstrip(",;")) for token in typed):  # a pasted list
            return Or(tuple(self._leaf([token.update(value=token.rstrip(",;"))], where) for token in typed))
        if first.type == "LIMITS":
            name, _, limits = first.partition(":")
            return self._field(first.update("FIELD", name), first.update("WORD", limits), where, 0)
        text = first[1:-1] if first.type == "QUOTED" else " ".join(typed)
        start, end = first.start_pos or 0, typed[-1].end_pos or 0
        if isinstance(where, Field):
            try:
                return value_of(where, comparison + text, (start, end))
            except ValueError as error:
                raise QueryError(str(error), self._query, start, end) from None
        if not (found := patterns(text)):
            raise QueryError("This has no letter or digit. Punctuation is not indexed.", self._query, start, end)
        if where is Zone.ANYWHERE and first.type == "WORD" and _STAMP.fullmatch(text) and not self._proximities:
            with suppress(ValueError):
                field = Field.ID if re.match(r"(?i)doc\d", text) else Field.BATES
                return Or((Phrase(found), numbered(field, text)))
        return Phrase(found, where)

    def _near(self, left: Query, operator: "Token", right: Query) -> Query:
        digits = re.findall(r"\d+", operator)[0]
        if len(digits) > 9 or not 1 <= int(digits) <= MOST_DISTANCE:
            raise self._error(f"The distance must be from 1 (the next word) to {MOST_DISTANCE:,}.", operator)
        if not (_of_words(left) and _of_words(right)):
            raise self._error("Only words and phrases can be near each other, not NOT or a field's value.", operator)
        if len({phrase.zone for phrase in [*phrases_of(left), *phrases_of(right)]}) > 1:
            raise self._error("Both sides must be in one field. Write it like subject:(a W/5 b).", operator)
        ordered, negated = bool(re.search(r"(?i)pre|\+", operator)), operator.lower().startswith("not")
        if not (_has_place(left) or _has_place(right)) or (negated and not _has_place(right)):
            raise self._error("With AND here, it is unclear what must be near what. Write each pair out.", operator)

        def spread(one: Query, other: Query) -> Query:
            """(a AND b) W/5 c asks for each of them near c."""
            if isinstance(one, And | Or) and not _has_place(one):
                return type(one)(tuple(spread(part, other) for part in one.parts))
            if isinstance(other, And | Or) and not _has_place(other):
                return type(other)(tuple(spread(one, part) for part in other.parts))
            return Near(one, other, int(digits), ordered, negated)

        return spread(left, right)

    def _error(self, reason: str, node: Any) -> QueryError:
        while not isinstance(node, str):
            node = node.children[0]
        token: Any = node
        return QueryError(reason, self._query, token.start_pos, token.end_pos)


def _of_words(query: Query) -> bool:
    return all(map(_of_words, query.parts)) if isinstance(query, And | Or) else isinstance(query, Phrase | Near)


def _has_place(query: Query) -> bool:
    return all(map(_has_place, query.parts)) if isinstance(query, Or) else isinstance(query, Phrase | Near)
