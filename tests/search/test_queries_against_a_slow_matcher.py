"""Random nested searches must find exactly what reading every document word by word finds."""

import json
import random
import re
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tarapp.domain.jobs import finish
from tarapp.domain.query import Zone
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.marking import code_in_bulk
from tarapp.matter.matter import Matter
from tarapp.matter.search.searching import find
from tarapp.search.highlights import hit_spans
from tarapp.store.index import Lookup

SPELLINGS = {
    "cap": ["cap", "CAP", "Cäp"],
    "caps": ["caps"],
    "cat": ["cat", "Cat"],
    "gas": ["gas", "gàs"],
    "rate": ["rate"],
    "gate": ["gate"],
    "the": ["the", "The"],
    "a1": ["a1"],
    "京": ["京"],
    "北": ["北"],
}
PATTERNS = [*SPELLINGS, "absent", "ca*", "cap!", "ca?", "*ate", "g*s", "?a*", "*a*s"]
ZONES = {"": ("body", "subject"), "body": ("body",), "subject": ("subject",)}


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    rng, folder = random.Random(5), tmp_path_factory.mktemp("collection")

    def typed(said):
        return "".join(rng.choice(SPELLINGS[word]) + rng.choice([" ", ", ", " - ", "/"]) for word in said)

    documents = [
        {
            "body": rng.choices(list(SPELLINGS), k=rng.randint(1, 14)),
            "subject": rng.choices(list(SPELLINGS), k=rng.randint(1, 4)),
            "year": rng.randint(2000, 2003),
            "hot": rng.random() < 0.4,
        }
        for _ in range(120)
    ]
    rows = []
    for at, document in enumerate(documents):
        document["text"] = typed(document["body"])
        date = f"{document['year']}-06-01"
        rows.append({"id": f"n{at}", "subject": typed(document["subject"]), "text": document["text"], "date": date})
    (folder / "mail.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with Matter.create(folder / "case.tarproj") as matter:
        finish(import_sources(matter, [folder / "mail.jsonl"], "Ann"))
        code_in_bulk(matter, np.flatnonzero([False] + [d["hot"] for d in documents]), tags=[("Hot", True)])
        yield matter, documents


word = st.sampled_from(PATTERNS)
phrases = st.one_of(st.tuples(word), st.tuples(word), st.tuples(word, word), st.tuples(word, word | st.just("*"), word))
placed = st.recursive(
    st.tuples(st.just("phrase"), phrases, st.booleans()),
    lambda inner: (
        st.tuples(st.just("either"), inner, inner)
        | st.tuples(st.sampled_from(["W/", "/", "PRE/", "NOT W/", "not pre/"]), inner, inner, st.integers(1, 5))
    ),
    max_leaves=5,
)
searches = st.recursive(
    st.tuples(st.just("in"), st.sampled_from(["", *ZONES]), placed)
    | st.tuples(st.just("in"), st.just(""), placed)
    | st.tuples(st.just("since"), st.integers(2000, 2004))
    | st.just(("hot",)),
    lambda inner: st.tuples(st.sampled_from(["AND", "or", "AND NOT"]), inner, inner) | st.tuples(st.just("NOT"), inner),
    max_leaves=5,
)


def written(node):
    match node:
        case ("phrase", said, in_quotes):
            return f"“{' '.join(said)}”" if in_quotes else " ".join(said)
        case ("either", one, other):
            return f"({written(one)} OR {written(other)})"
        case (operator, one, other, distance):
            return f"({written(one)} {operator}{distance} {written(other)})"
        case ("in", zone, inner):
            return f"{zone}:({written(inner)})" if zone else written(inner)
        case ("since", year):
            return f"date>={year}"
        case ("hot",):
            return "tag:hot"
        case ("NOT", inner):
            return f"(NOT {written(inner)})"
        case (operator, one, other):
            return f"({written(one)} {operator} {written(other)})"


def runs(node, said, side="both"):
    """The first and last position of every match."""
    match node:
        case ("phrase", wanted, _):
            shapes = [re.sub("[*!]", ".*", pattern.replace("?", ".")) for pattern in wanted]
            starts = range(len(said) - len(wanted) + 1)
            return {(at, at + len(wanted) - 1) for at in starts if all(map(re.fullmatch, shapes, said[at:]))}
        case ("either", one, other):
            return runs(one, said, side) | runs(other, said, side)
    operator, one, other, distance = node
    ordered = "pre" in operator.lower()
    lefts, rights = runs(one, said, "last" if ordered else "both"), runs(other, said, "first" if ordered else "both")
    pairs = [
        (left, right)
        for left in lefts
        for right in rights
        if 1 <= right[0] - left[1] <= distance or (not ordered and 1 <= left[0] - right[1] <= distance)
    ]
    met_left, met_right = {left for left, _ in pairs}, {right for _, right in pairs}
    if "not" in operator.lower():
        return lefts - met_left
    return {"first": met_left, "last": met_right}[side] if ordered and side != "both" else met_left | met_right


def holds(node, document):
    match node:
        case ("in", zone, inner):
            return any(runs(inner, document[column]) for column in ZONES[zone])
        case ("since", year):
            return document["year"] >= year
        case ("hot",):
            return document["hot"]
        case ("NOT", inner):
            return not holds(inner, document)
        case ("AND", one, other):
            return holds(one, document) and holds(other, document)
        case ("or", one, other):
            return holds(one, document) or holds(other, document)
        case ("AND NOT", one, other):
            return holds(one, document) and not holds(other, document)


@settings(max_examples=400)
@given(searches, st.sampled_from([7, 10_000]))
def test_a_search_finds_exactly_what_the_slow_matcher_finds(collection, search, at_once):
    matter, documents = collection
    expected = [number for number, document in enumerate(documents, 1) if holds(search, document)]
    with patch("tarapp.search.places._AT_ONCE", at_once):
        assert np.flatnonzero(find(matter, written(search))).tolist() == expected, written(search)


@settings(max_examples=60)
@given(placed)
def test_a_text_is_highlighted_exactly_when_it_matches(collection, search):
    for document in collection[1][:20]:
        assert bool(hit_spans(written(search), document["text"])) == bool(runs(search, document["body"]))


def test_places_that_come_in_pieces_are_the_same(collection, monkeypatch):
    matter, documents = collection
    lookup, word = Lookup(matter.store), documents[0]["body"][0]
    whole = lookup.places([word], Zone.BODY, matter.coding.visible)
    assert len(whole) == sum(document["body"].count(word) for document in documents)
    for piece in (41, 42, 43):
        monkeypatch.setattr("tarapp.store.index._PIECE", piece)
        assert lookup.places([word], Zone.BODY, matter.coding.visible).tolist() == whole.tolist()
