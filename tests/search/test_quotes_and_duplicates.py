import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.domain.jobs import finish
from tarapp.search.difference import changes, shortened_alike
from tarapp.search.duplicates import THRESHOLD, find_duplicates, likeness, runs
from tarapp.search.quotes import messages, own_text, quoted_spans


@pytest.mark.parametrize(
    "quoting",
    [
        " -----Original Message-----\nFrom: \tAnn\nSent:\tMonday\nTo:\tBob;\nCy\nSubject:\tLunch\n\nShall we meet?",
        "________________\nFrom: Ann\nDate: 3 March\nSubject: Lunch\nTo: Bob\n\nShall we meet?",
        "\tAnn Lee\n\t03/03/2001 09:00 AM\n\t\t \n\t\t To: Bob\n\t\t cc: \n\t\t Subject: Lunch\n\nShall we meet?",
        "------- Forwarded by Bob on 03/03/2001 \n09:10 AM ---------------------------\n\n\n"
        "Ann <ann@example.com> on 03/03/2001 09:00:00 AM\nTo: Bob\ncc:\nSubject: Lunch\n\n\nShall we meet?",
        "Ann Lee\n03/03/2001 09:00\nTo: Bob\ncc: Cy,\nDee\n\nSubject: Lunch\n\nShall we meet?",
        "Ann Lee 03/03/2001 09:00 AM  To: Bob  cc:   Subject: Lunch\n\nShall we meet?",
        "On 3 March 2025, Ann <ann@example.com> wrote:\n> Shall we meet?",
        "On Mon, Mar 3, 2025 at 9:00 AM Ann Lee <\nann@example.com> wrote:\n\n> Shall we meet?",
    ],
)
def test_each_way_of_quoting_is_recognised(quoting):
    text = f"Yes, at noon.\n\n{quoting}"
    assert [message.text for message in messages(text)] == ["Yes, at noon.", "Shall we meet?"]
    assert [text[start:end] for start, end in quoted_spans(text)] == [quoting]


def test_answers_between_quoted_lines_are_the_writers_own():
    text = "> First question?\nFirst answer.\n> Second question?\nSecond answer."
    assert own_text(text) == "First answer.\nSecond answer."
    assert [text[start:end] for start, end in quoted_spans(text)] == ["> First question?", "> Second question?"]


def test_prose_about_a_subject_is_not_a_quotation():
    assert not quoted_spans("As the court wrote:\nThe subject: whether 5 > 3.\nSubject: to change")


@given(st.lists(st.sampled_from(["> a", ">", "", "b", "To: c", "Subject: d", "From: e", "1/1/01 9:00", "-" * 25])))
def test_quoted_spans_are_in_order_and_inside_the_text(lines):
    text = "\n".join(lines)
    edges = [0, *(edge for span in quoted_spans(text) for edge in span), len(text)]
    assert edges == sorted(edges)


def test_groups_are_those_that_exact_jaccard_gives():
    rng, texts = random.Random(1), ["", "", "...", "ok then", "OK, then!"]
    for _ in range(40):
        said = [f"w{rng.randrange(5000)}" for _ in range(rng.randint(40, 300))]
        texts.append(" ".join(said))
        for at in rng.sample(range(len(said)), rng.randint(0, 6)):
            said[at] = "changed"
        texts.append(" ".join(said))
    groups = finish(find_duplicates(len(texts), np.arange(1, len(texts)), lambda numbers: [texts[n] for n in numbers]))
    sets, pairs = list(map(runs, texts)), list(combinations(range(1, len(texts)), 2))
    exact = [(a, b) for a, b in pairs if likeness(sets[a], sets[b]) >= THRESHOLD]
    assert 15 < len(exact) < 38
    assert [(a, b) for a, b in pairs if groups.leaders[a] == groups.leaders[b]] == exact


def test_a_document_in_many_doubtful_pairs_is_read_only_once_more(monkeypatch):
    rng, reads = random.Random(2), Counter()
    bodies = [" ".join(f"w{rng.randrange(5000)}" for _ in range(100)) for _ in range(5)]
    texts = [" ".join([*(f"n{at}x{n}" for n in range(rng.randint(8, 20))), bodies[at % 5]]) for at in range(150)]

    def read(numbers):
        reads.update(numbers.tolist())
        return [texts[number] for number in numbers]

    groups = finish(find_duplicates(len(texts), np.arange(len(texts)), read))
    assert max(reads.values()) == 2
    assert 0 < (groups.sizes > 1).sum() < len(texts)
    monkeypatch.setattr("tarapp.search.duplicates._MOST_HELD", 0)
    assert finish(find_duplicates(len(texts), np.arange(len(texts)), read)).leaders.tolist() == groups.leaders.tolist()


@pytest.mark.parametrize("padding", [0, 4000])
def test_the_difference_marks_changed_words_and_ignores_wrapping(padding):
    before = " ".join(f"w{at}" for at in range(padding))
    left, right = f"{before} We will not pay $100 by Friday.", f"{before} We will\npay  $900 by Friday."
    found = [(left[slice(*change.left)], right[slice(*change.right)]) for change in changes(left, right)]
    assert found == [("not", ""), ("$100", "$900")]


def test_long_texts_are_shown_from_where_they_first_differ():
    left, right, note = shortened_alike("same " * 50_000 + "yes", "same " * 50_000 + "no")
    assert (left[-3:], right[-2:], bool(note)) == ("yes", "no", True)
