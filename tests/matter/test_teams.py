import itertools
import shutil
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tarapp.domain import events
from tarapp.domain.calls import Call
from tarapp.domain.errors import PassphraseError, TarappError
from tarapp.domain.jobs import finish
from tarapp.matter import marking
from tarapp.matter.collect.culling import cull
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.matter import Matter
from tarapp.matter.produce import sequestering
from tarapp.matter.produce.purges import plan_purge, purge
from tarapp.matter.produce.redaction import Canvas
from tarapp.matter.produce.sequestering import sequester
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, set_request
from tarapp.matter.review.queues import Queue
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.copies import copies_holding, full_copy
from tarapp.matter.safety.passphrase import change_passphrase
from tarapp.matter.safety.restoring import restore
from tarapp.matter.safety.verifying import verify
from tarapp.matter.search.searching import find
from tarapp.matter.team.assignments import assign, deal_sample, outstanding, recall
from tarapp.matter.team.conflicts import conflicts, keep_both_notes, uphold
from tarapp.matter.team.merging import merge, open_packet, return_work
from tarapp.matter.team.packets import write_packet
from tarapp.matter.team.queues import Assigned, Conflicts
from tarapp.matter.team.report import team_report
from tarapp.matter.validation import certificate
from tarapp.matter.validation.proof import proof_of
from tarapp.matter.validation.results import result_of
from tarapp.matter.validation.samples import Purpose, sample_named
from tarapp.matter.validation.sampling import Order, draw_sample
from tarapp.store.kept_pages import kept_digests
from tarapp.store.parcels import Parcel

YES, NO = Call.RESPONSIVE, Call.NOT_RESPONSIVE
MAIL = [f"{'pipeline valve leak' if at % 2 else 'lunch menu salad'} token{at}" for at in range(1, 25)]


@pytest.fixture
def lead(matter, add_mail):
    """Odd numbers are about the pipeline."""
    add_mail(matter, MAIL)
    return matter


@pytest.fixture
def laptop(tmp_path):
    """Writes a reviewer's packet and opens it."""
    with ExitStack() as opened:

        def hand_over(matter, name, passphrase=None):
            packet = finish(write_packet(matter, name, tmp_path / name)).path
            copy = finish(open_packet(packet, tmp_path / name, passphrase))
            return opened.enter_context(Matter.open(copy, passphrase))

        yield hand_over


def numbers(mask):
    return np.flatnonzero(mask).tolist()


def work_through(matter, judge=lambda number: YES if number % 2 else NO):
    review = matter.part(Review)
    review.choose(Assigned(matter))
    while served := review.serve():
        review.code(served, judge(served.number), 30)


def bring_back(lead, copy):
    return finish(merge(lead, return_work(copy, copy.path.with_suffix("")).path))


def top_up(lead, copy):
    return finish(merge(copy, finish(write_packet(lead, copy.assigned_to, copy.path.with_suffix(""))).path))


def test_the_best_ranked_unread_documents_are_dealt_evenly_and_leave_the_leads_queue(lead):
    lead.mark("call", [1], YES, how="read")
    lead.mark("call", [2], NO, how="read")
    assert [hand.documents for hand in finish(assign(lead, ["Bob", "Cy", "bob ", "Di"], 9))] == [3, 3, 3]
    out = [number for name in ("Bob", "Cy", "Di") for number in numbers(outstanding(lead, name))]
    assert len(set(out)) == 9
    assert all(number % 2 and number != 1 for number in out)
    assert not set(out) & set(Queue(lead).upcoming(99).tolist())
    finish(assign(lead, ["Eve"], 99))
    assert outstanding(lead, "eve").sum() == 13
    with pytest.raises(TarappError, match="nothing to assign"):
        finish(assign(lead, ["Eve"], 1))


def test_a_packet_holds_whole_families_and_nothing_of_other_documents(matter, add_mail, laptop):
    parts = {"a.txt": b"first part", "b.txt": b"second part"}
    add_mail(matter, [{"body": "cover", "attachments": parts}, {"body": "zanzibar", "subject": "quokka"}, "unread"])
    matter.mark("call", [2, 4], YES, how="read")
    marking.set_note(matter, 4, "a note about zanzibar")
    marking.set_note(matter, 2, "a note for Bob")
    finish(assign(matter, ["Bob"], within=matter.catalogue.mask([3])))
    bob = laptop(matter, "Bob")
    assert numbers(bob.catalogue.present) == [1, 2, 3]
    assert numbers(outstanding(bob, "Bob")) == [1, 3]
    assert (bob.reviewer, bob.coding.notes.value(2), bob.coding.call(4)) == ("Bob", "a note for Bob", YES)
    assert bob.original(bob.document(3)) == b"second part"
    assert numbers(find(bob, "second")) == [3]
    assert bob.text(4) == ""
    with Parcel(bob.path.with_suffix(".tarpack")) as packet:
        dumped = repr([list(table.rows) for table in packet.db.tables]) + repr(packet.events())
    assert "zanzibar" not in dumped
    assert "quokka" not in dumped
    assert finish(verify(bob)).ok
    assert (len(copies_holding(matter, [1])), copies_holding(matter, [4])) == (1, [])


def test_a_sequestered_attachment_does_not_leave_inside_its_parent(matter, add_mail, laptop):
    add_mail(matter, [{"body": "cover", "attachments": {"a.txt": b"clawed back"}}])
    matter.mark("sequestered", [2], True)
    finish(assign(matter, ["Bob"]))
    bob = laptop(matter, "Bob")
    assert numbers(bob.catalogue.present) == [1]
    assert not bob.store.rows("SELECT * FROM originals")
    assert finish(verify(bob)).ok


def test_a_purge_reaches_the_reviewers_copy_and_the_notes_that_come_back(matter, add_mail, laptop, tmp_path):
    add_mail(matter, [{"subject": "zanzibar"}, {"subject": "quokka"}, "stays"])
    finish(assign(matter, ["Bob"]))
    bob = laptop(matter, "Bob")
    first = shutil.copy(tmp_path / "Bob.tarpack", tmp_path / "first.tarpack")
    marking.set_note(bob, 1, "it says marmalade")
    finish(purge(matter, plan_purge(matter, [1])))
    matter.mark("sequestered", [2], True)
    bring_back(matter, bob)
    assert b"marmalade" not in matter.path.read_bytes() + Path(f"{matter.path}-wal").read_bytes()
    top_up(matter, bob)
    finish(merge(bob, first))
    assert numbers(bob.catalogue.present) == [3]
    kept = bob.path.read_bytes() + Path(f"{bob.path}-wal").read_bytes()
    assert [word for word in (b"zanzibar", b"quokka", b"marmalade", b"stays") if word in kept] == [b"stays"]
    assert bring_back(matter, bob).events == 0
    assert (finish(verify(matter)).ok, finish(verify(bob)).ok) == (True, True)


def test_a_packet_does_not_say_why_other_documents_were_sequestered_purged_or_culled(lead, laptop):
    sequester(lead, [1], "zanzibar: advice to the board")
    finish(purge(lead, plan_purge(lead, [2]), "zanzibar: a diagnosis"))
    cull(lead, lead.catalogue.mask([3]), "Matches zanzibar")
    finish(assign(lead, ["Bob"]))
    bob = laptop(lead, "Bob")
    cull(lead, lead.catalogue.mask([4]), "Too early")
    sequester(lead, [5], "zanzibar again")
    top_up(lead, bob)
    assert "zanzibar" not in repr(bob.ledger.events)
    assert numbers(outstanding(bob, "Bob")) == list(range(6, 25))
    sequestering.restore(lead, [5])
    top_up(lead, bob)
    assert "token5" in bob.text(5)


def test_a_reviewers_note_on_a_purged_document_is_erased_once_the_lead_knows_of_it(lead, laptop):
    finish(assign(lead, ["Bob"]))
    bob = laptop(lead, "Bob")
    marking.set_note(bob, 1, "it says marmalade")
    finish(purge(lead, plan_purge(lead, [1])))
    top_up(lead, bob)
    bring_back(lead, bob)
    top_up(lead, bob)
    assert "marmalade" not in repr(bob.ledger.events)


def test_work_restored_from_a_lost_copys_backup_is_returned(lead, laptop, tmp_path):
    finish(assign(lead, ["Bob"]))
    lost = laptop(lead, "Bob")
    lost.mark("call", [1], YES, how="read")
    bring_back(lead, lost)
    lost.mark("call", [2, 3], NO, how="read")
    backup = lost.part(Backups).make()
    assert lost.part(Backups).listed()[0].calls == 3
    packet = finish(write_packet(lead, "Bob", tmp_path / "again")).path
    with Matter.open(finish(open_packet(packet, tmp_path / "new"))) as new:
        restore(new, backup)
        top_up(lead, new)
        assert bring_back(lead, new).calls == 2


def test_a_top_up_under_another_passphrase_says_how_to_add_it(lead, tmp_path):
    finish(assign(lead, ["Bob"], 1))
    first, second = (finish(write_packet(lead, "Bob", tmp_path / word, word * 3)).path for word in ("one", "two"))
    finish(open_packet(first, tmp_path / "Bob", "one" * 3))
    with pytest.raises(TarappError, match="Add a top-up"):
        finish(open_packet(second, tmp_path / "Bob", "two" * 3))
    with Matter.open(tmp_path / "Bob.tarproj", "one" * 3) as bob:
        assert finish(merge(bob, second, "two" * 3)).events


@pytest.mark.parametrize("whole_copy", [False, True])
def test_a_reviewers_redactions_come_back_with_the_pages_that_they_were_drawn_on(lead, laptop, whole_copy):
    finish(assign(lead, ["Bob"]))
    bob = laptop(lead, "Bob")
    finish(Canvas(bob, 1).keeping())
    [digest] = kept_digests(bob.store, 1)
    bob.mark("redaction", [1], {"pages": digest, "boxes": [[0, 0, 0, 1, 1, ""]], "fields": {}, "unplaced": False})
    finish(merge(lead, bob.path)) if whole_copy else bring_back(lead, bob)
    assert kept_digests(lead.store, 1) == [digest]


def test_a_reviewers_classifier_starts_from_the_teams_calls_and_learns_from_their_own(lead, laptop):
    lead.mark("call", [1, 3], YES, how="read")
    lead.mark("call", [2, 4], NO, how="read")
    finish(assign(lead, ["Bob"]))
    bob = laptop(lead, "Bob")
    scores = bob.part(Learner).update().scores
    assert scores[5::2].min() > scores[6::2].max()
    bob.mark("call", range(5, 20, 2), NO, how="read")
    bob.mark("call", range(6, 20, 2), YES, how="read")
    scores = bob.part(Learner).update().scores
    assert scores[22] > scores[21]


def test_double_coding_is_blind_and_differences_wait_for_the_lead(lead, laptop):
    finish(assign(lead, ["Bob", "Cy"], 20, double=0.5))
    shared = numbers(outstanding(lead, "Bob") & outstanding(lead, "Cy"))
    assert len(shared) == 10
    bob, cy = laptop(lead, "Bob"), laptop(lead, "Cy")
    work_through(bob, lambda number: YES if number in shared[:5] else NO)
    assert bring_back(lead, bob).calls == 15
    top_up(lead, cy)
    assert cy.coding.uncoded[shared].all()
    assert cy.coding.calls.marked.sum() == 5
    work_through(cy, lambda number: YES if number in shared[1:7] else NO)
    assert bring_back(lead, cy).conflicts == 3
    assert not lead.coding.responsive[[shared[0], *shared[5:7]]].any()

    review = lead.part(Review)
    review.choose(Conflicts(lead))
    put_off = review.serve()
    assert "Bob: " in put_off.reason
    review.code(put_off, Call.SKIP)
    assert (review.queue.remaining(), review.serve().number != put_off.number) == (3, True)
    while served := review.serve():
        review.code(served, YES)
    _, first, second = team_report(lead)
    assert (first.agreement.kappa, first.agreement.overlap) == (pytest.approx(0.4), pytest.approx(4 / 7))
    assert (first.coded, first.outstanding, first.per_hour) == (15, 0, 120)
    assert [(one.overturned, one.checked) for one in (first, second)] == [(2, 10), (1, 10)]

    top_up(lead, cy)
    assert {mark.reviewer for mark in cy.coding.calls.history(shared[0])} == {"Ada", "Bob", "Cy"}
    assert finish(verify(cy)).ok


def test_reviewers_take_turns_on_one_laptop_without_seeing_or_replacing_each_others_calls(lead):
    finish(assign(lead, ["Bob", "Cy"], 4, double=1))
    for name, call in (("Bob", YES), ("cy", NO)):
        lead.sign_in(name)
        assert Assigned(lead).blind == (name == "cy")
        work_through(lead, lambda _, call=call: call)
    assert lead.coding.calls.conflicts.sum() == 4


def test_coded_documents_can_be_dealt_for_a_second_reading_by_someone_else(lead, laptop):
    lead.mark("call", [1], YES, how="read")
    finish(assign(lead, ["Ada", "Bob"], within=lead.coding.responsive))
    bob = laptop(lead, "Bob")
    assert bob.coding.call(1) is None
    work_through(bob, lambda _: NO)
    assert bring_back(lead, bob).conflicts == 1


def test_privilege_and_notes_in_conflict_are_settled_by_the_lead(lead, laptop):
    finish(assign(lead, ["Bob", "Cy"], 24, double=1))
    for name, privileged in (("Bob", True), ("Cy", False)):
        copy = laptop(lead, name)
        marking.set_privileged(copy, 1, privileged)
        marking.set_note(copy, 1, f"{privileged}")
        bring_back(lead, copy)
    notes, privilege = conflicts(lead)
    assert str(privilege) == "Bob: Privileged; Cy: Not privileged"
    uphold(lead, privilege, privilege.marks[0])
    keep_both_notes(lead, notes)
    assert (lead.coding.privileged.value(1), lead.coding.notes.value(1)) == (True, "Bob: True\nCy: False")
    assert not list(conflicts(lead))


def test_top_ups_add_recalls_take_away_and_late_calls_are_kept(lead, laptop):
    finish(assign(lead, ["Bob"], 4))
    bob = laptop(lead, "Bob")
    first = shutil.copy(bob.path.with_suffix(".tarpack"), bob.path.with_name("first.tarpack"))
    early = numbers(outstanding(bob, "Bob"))[0]
    bob.mark("call", [early], YES, how="read")
    finish(assign(lead, ["Bob"], 3))
    assert top_up(lead, bob).documents == 3
    assert finish(merge(bob, first)).events == 0
    assert outstanding(bob, "Bob").sum() == 6
    assert recall(lead, "bob") == 7
    assert Queue(lead).remaining() == 24
    top_up(lead, bob)
    assert not outstanding(bob, "Bob").any()
    bring_back(lead, bob)
    assert lead.coding.call(early) == YES


def test_a_sample_dealt_to_two_laptops_is_coded_blind_and_gives_its_result(lead, laptop):
    lead.mark("call", [1, 3, 5, 7], YES, how="read")
    drawn = finish(draw_sample(lead, Order(Purpose.ELUSION, 10))).numbers
    assert [hand.documents for hand in deal_sample(lead, ["Bob", "Cy"], "S1")] == [5, 5]
    for name in ("Bob", "Cy"):
        assert sample_named(lead, "S1").is_open
        copy = laptop(lead, name)
        assert Assigned(copy).blind
        with pytest.raises(TarappError, match="lead's matter"):
            finish(draw_sample(copy, Order(Purpose.RICHNESS, 2)))
        work_through(copy)
        bring_back(lead, copy)
    sample = sample_named(lead, "S1")
    assert sample.end
    missed = 20 * (drawn % 2).mean()
    assert result_of(lead, sample).measures["Recall"].estimate == pytest.approx(4 / (4 + missed))


def test_the_certificate_counts_only_merged_calls_and_a_draw_that_anyone_called_responsive_is_a_hit(lead, laptop):
    lead.mark("call", [1, 3, 5, 7], YES, how="read")
    finish(assign(lead, ["Bob"]))
    bob = laptop(lead, "Bob")
    work_through(bob, lambda _: YES)
    certificate.set_goal(lead)
    certificate.ask_for_seed(lead, 3)
    certificate.give_seed(lead, "31415926535897932384")
    assert proof_of(lead).tally.pile == 20
    mixer = lead.part(certificate.Mixer)
    lead.mark("call", mixer.close_batches(), NO, how="read")
    mixer.close_batches()
    assert proof_of(lead).tally.hits == 0
    assert bring_back(lead, bob).conflicts == 3
    assert (proof_of(lead).tally.hits, proof_of(lead).tally.found) == (3, 21)


@pytest.mark.parametrize("double", [0, 1])
def test_not_responsive_calls_under_a_narrower_request_lapse_however_late_they_come_back(lead, laptop, double):
    finish(assign(lead, ["Bob", "Cy"], double=double))
    bob, cy = laptop(lead, "Bob"), laptop(lead, "Cy")
    for copy in (bob, cy):
        work_through(copy)
    bring_back(lead, cy)
    certificate.answer_scope(lead, widened=True)
    assert bring_back(lead, bob).conflicts == 0
    assert (lead.coding.not_responsive.sum(), proof_of(lead).tally.pile, proof_of(lead).tally.found) == (0, 12, 12)
    for copy in (bob, cy):
        top_up(lead, copy)
        assert outstanding(copy, copy.reviewer).any()
        work_through(copy)
        assert bring_back(lead, copy).conflicts == 0
    lead.reload_ledger()
    assert (lead.coding.not_responsive.sum(), proof_of(lead).tally.pile) == (12, 0)


def test_a_request_widened_in_a_full_copy_withdraws_the_calls_made_here_meanwhile(lead, tmp_path):
    with Matter.open(finish(full_copy(lead, tmp_path / "home"))) as home:
        certificate.answer_scope(home, widened=True)
        home.mark("call", [4], NO, how="read")
    lead.mark("call", [2], NO, how="read")
    finish(merge(lead, home.path))
    assert numbers(lead.coding.not_responsive) == [4]


def test_a_reviewers_copy_does_not_do_the_leads_work(lead, laptop, write_mail):
    finish(assign(lead, ["Bob"], 2))
    bob = laptop(lead, "Bob")
    for job in (assign(bob, ["Cy"]), import_sources(bob, [write_mail(["more"])], "Ann")):
        with pytest.raises(TarappError, match="lead's matter"):
            finish(job)


def test_any_damage_or_the_wrong_file_is_refused_and_changes_nothing(lead, laptop, tmp_path):
    finish(assign(lead, ["Bob", "Cy"], 4))
    bob, cy = laptop(lead, "Bob"), laptop(lead, "Cy")
    work_through(bob)
    work, before = return_work(bob, tmp_path / "work").path, lead.ledger.hash
    whole, damaged = work.read_bytes(), tmp_path / "damaged.tarwork"
    flipped = (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), 397))
    for data in (*flipped, whole[:-1], whole[:100], b""):
        damaged.write_bytes(data)
        with pytest.raises(TarappError, match="damaged or incomplete"):
            finish(merge(lead, damaged))
    with pytest.raises(TarappError, match="went out to Bob"):
        finish(merge(lead, tmp_path / "Bob.tarpack"))
    with pytest.raises(TarappError, match="is for Bob"):
        finish(merge(cy, tmp_path / "Bob.tarpack"))
    with pytest.raises(TarappError, match="not a matter, but a work packet"):
        Matter.open(tmp_path / "Bob.tarpack")
    with Matter.create(tmp_path / "other.tarproj") as other, pytest.raises(TarappError, match="another matter"):
        finish(merge(other, work))
    assert lead.ledger.hash == before


def test_work_in_a_full_copy_merges_too(lead, tmp_path):
    with Matter.open(finish(full_copy(lead, tmp_path / "home"))) as home:
        home.mark("call", [1], YES, how="read")
    assert finish(merge(lead, home.path)).calls == 1


def test_packets_are_encrypted_if_the_matter_is_and_outlive_a_change_of_passphrase(tmp_path, add_mail, laptop):
    path = tmp_path / "secret.tarproj"
    with Matter.create(path, "correct horse") as lead:
        add_mail(lead, MAIL[:4])
        finish(assign(lead, ["Bob", "Cy"]))
        bob = laptop(lead, "Bob", "correct horse")
        own = finish(write_packet(lead, "Cy", tmp_path / "Cy", "for Cy alone")).path
    for packet, wrong in ((tmp_path / "Bob.tarpack", None), (own, "correct horse")):
        with pytest.raises(PassphraseError):
            finish(open_packet(packet, tmp_path / "stolen", wrong))
    finish(change_passphrase(path, "correct horse", "battery staple"))
    cy_path = finish(open_packet(own, tmp_path / "Cy", "for Cy alone"))
    with Matter.open(path, "battery staple") as lead, Matter.open(cy_path, "for Cy alone") as cy:
        for copy in (bob, cy):
            work_through(copy)
            assert bring_back(lead, copy).calls == 2


STEP = st.tuples(
    st.integers(0, 2),
    st.sampled_from([YES, NO, YES, NO, Call.SKIP, "undo", "privileged", "return", "exchange", "widen"]),
    st.integers(1, 3),
    st.integers(-999, 999),
)


def test_three_reviewers_work_merges_alike_in_any_order_with_repeats(matter, add_mail, tmp_path, monkeypatch):
    class Clock(datetime):
        days = 0

        @classmethod
        def now(cls, zone):
            return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(cls.days)

    def coding_of(copy):
        registers = copy.coding.calls, copy.coding.privileged
        return [(one.value(at), one.conflicts[at], one.read[at]) for one in registers for at in (1, 2, 3)]

    monkeypatch.setattr(events, "datetime", Clock)
    add_mail(matter, MAIL[:3])
    set_request(matter, "pipeline")
    names = ["Bob", "Cy", "Di"]
    for name in names:
        matter.mark("assigned", [1, 2, 3], "first", name=name)
    for name in names:
        finish(open_packet(finish(write_packet(matter, name, tmp_path / name)).path, tmp_path / name))
    finish(full_copy(matter, tmp_path / "lead"))

    @settings(max_examples=20)
    @given(st.lists(STEP, min_size=4, max_size=14), st.randoms())
    def check(steps, random):
        folder, serial, returns = Path(tempfile.mkdtemp(dir=tmp_path)), itertools.count(), []
        with ExitStack() as opened:

            def fresh(source):
                return opened.enter_context(Matter.open(shutil.copy(source, folder / f"{next(serial)}.tarproj")))

            lead, copies = fresh(tmp_path / "lead.tarproj"), [fresh(tmp_path / f"{name}.tarproj") for name in names]
            for who, deed, number, Clock.days in steps:
                copy = copies[who]
                if deed in ("return", "exchange"):
                    returns.append(return_work(copy, folder / str(next(serial))).path)
                if deed == "exchange":
                    finish(merge(lead, returns[-1]))
                    top_up(lead, copy)
                elif deed == "widen":
                    certificate.answer_scope(lead, widened=True)
                elif deed == "undo":
                    marking.undo(copy)
                elif deed == "privileged":
                    marking.set_privileged(copy, number, Clock.days > 0)
                elif isinstance(deed, Call):
                    copy.mark("call", [number], deed, how="read")
            returns += [return_work(copy, folder / str(next(serial))).path for copy in copies]
            leads = [fresh(finish(full_copy(lead, folder / "before"))), lead]
            for merged in leads:
                order = returns + random.choices(returns, k=3)
                random.shuffle(order)
                for path in order:
                    finish(merge(merged, path))
            assert coding_of(leads[0]) == coding_of(leads[1])
            assert all(event.hash in lead.ledger.by_hash for copy in copies for event in copy.ledger.events)
            for number in (1, 2, 3):
                calls = {mark.payload["value"] for mark in lead.coding.calls.standing([number])}
                assert lead.coding.calls.conflicts[number] == (len(calls - {Call.SKIP}) > 1)
        shutil.rmtree(folder)

    check()
