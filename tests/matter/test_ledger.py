from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.domain.catalogue import Catalogue
from tarapp.domain.errors import TarappError
from tarapp.domain.events import chain_faults
from tarapp.matter.coding import CALL, Coding
from tarapp.matter.ledger import Ledger

SIZE = 5
KEYS = np.array([0, 2**63 + 5, 7, 2**40, 3], np.uint64)
ZEROS = np.zeros(SIZE, np.int8)
CATALOGUE = Catalogue(KEYS > 0, KEYS, np.arange(SIZE), ZEROS, ZEROS, ZEROS, KEYS > 0, KEYS.argsort())
CALLS = st.sampled_from(["responsive", "not-responsive", "skip"])
DOCUMENTS = st.sets(st.integers(1, SIZE - 1), min_size=1)


class Copy:
    def __init__(self, name, events=()):
        self.ledger = Ledger(name, name, events, lambda _: None)
        self.coding = Coding(self.ledger, CATALOGUE)
        self.ledger.on_arrival = self.coding.apply

    def code(self, numbers, call, how="read"):
        return self.ledger.append(*self.coding.entry(CALL, numbers, call, how=how))

    def state(self):
        calls = self.coding.calls
        return [(calls.value(n), bool(calls.conflicts[n]), bool(calls.read[n])) for n in range(SIZE)]


@given(st.lists(st.none() | st.tuples(DOCUMENTS, CALLS, st.sampled_from(["read", "bulk"]))))
def test_coding_and_undo_behave_like_a_stack_of_snapshots(steps):
    copy, snapshots, marks = Copy("a"), [[(None, False, False)] * SIZE], []
    for step in steps:
        if step:
            numbers, call, how = step
            marks.append(copy.code(numbers, call, how))
            snapshots.append(
                [(call, False, how == "read") if n in numbers else old for n, old in enumerate(snapshots[-1])]
            )
        elif marks:
            copy.ledger.undo([marks.pop()])
            snapshots.pop()
        assert copy.state() == snapshots[-1]
    assert Copy("reopened", copy.ledger.events).state() == snapshots[-1]
    assert not chain_faults(copy.ledger.events)


@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(["code", "code", "undo", "merge"]), DOCUMENTS, CALLS)),
    st.randoms(),
)
def test_the_union_of_two_chains_is_the_same_in_any_order(steps, random):
    copies, marks = [Copy("a"), Copy("b")], [[], []]
    for who, act, numbers, call in steps:
        if act == "code":
            marks[who].append(copies[who].code(numbers, call))
        elif act == "merge":
            copies[who].ledger.merge(copies[1 - who].ledger.events)
        elif marks[who]:
            copies[who].ledger.undo([marks[who].pop(random.randrange(len(marks[who])))])
    everything = copies[0].ledger.events + copies[1].ledger.events
    random.shuffle(everything)
    copies.append(Copy("c"))
    for copy in copies:
        copy.ledger.merge(everything)
        assert copy.ledger.merge(everything) == []
    assert copies[0].state() == copies[1].state() == copies[2].state()
    assert len({copy.ledger.hash for copy in copies}) == 1


def test_calls_that_differ_are_a_conflict_until_someone_decides():
    a, b = Copy("a"), Copy("b")
    a.code([1, 2], "responsive")
    b.code([1], "not-responsive")
    b.code([2], "responsive")
    a.ledger.merge(b.ledger.events)
    assert a.state()[1:3] == [(None, True, False), ("responsive", False, True)]
    a.code([1], "responsive")
    b.ledger.merge(a.ledger.events)
    assert b.state()[1] == ("responsive", False, True)


def three_events():
    copy = Copy("a")
    return [copy.code([number], "responsive") for number in (1, 2, 3)]


def test_a_chain_verifies_without_its_payloads():
    assert not chain_faults(event.without_payload() for event in three_events())


@pytest.mark.parametrize(
    "change", [{"body": '{"documents":[],"value":"skip"}'}, {"reviewer": "b"}, {"time": "1999"}, {"kind": "tag"}]
)
def test_an_altered_event_is_found_and_nothing_is_merged(change):
    events, other = three_events(), Copy("b")
    events[1] = replace(events[1], **change)
    with pytest.raises(TarappError, match="Event 2 of copy a has been altered"):
        other.ledger.merge(events)
    assert not other.ledger.events


def test_a_gap_or_a_fork_is_refused():
    events = three_events()
    assert chain_faults(events[::2]) == ["Event 3 of copy a does not follow the event before it."]
    fork = Copy("a", events[:1])
    fork.code([4], "skip")
    with pytest.raises(TarappError, match="does not follow"):
        fork.ledger.merge(events)


def test_an_event_that_could_not_be_saved_changes_nothing():
    def refuse(_):
        raise TarappError("full")

    ledger = Ledger("a", "a", [], refuse)
    with pytest.raises(TarappError):
        ledger.append("request", {})
    assert not ledger.events and not ledger.heads
