import numpy as np
import pytest

from tarapp.domain.calls import Call, How
from tarapp.domain.jobs import finish
from tarapp.matter import marking
from tarapp.matter.coding import CULLED, SEQUESTERED
from tarapp.matter.matter import Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.search.duplicates import NEAR_DUPLICATES, near_duplicates, quoting
from tarapp.matter.search.kin import code_group, compare, duplicates_of, more_like, thread_of
from tarapp.matter.search.searching import find
from tarapp.matter.search.threads import threads

ASK = "Can we move the Raptor hedge off the books before the quarter ends?"
LONG = " ".join(f"clause{at}" for at in range(100))


def mail(hour, body, quoting=None, subject="Raptor", **more):
    quoted = (
        f"\n\n-----Original Message-----\nFrom: A\nTo: B\nSubject: {quoting['subject']}\n\n{quoting['body']}"
        if quoting
        else ""
    )
    subject = f"RE: {subject}" if quoting else subject
    return {"body": body + quoted, "subject": subject, "date": f"3 Mar 2025 {hour:02}:00 +0000", **more}


def threaded(matter):
    found = finish(threads(matter))
    return found.leaders[1:].tolist(), np.flatnonzero(found.inclusive).tolist()


def test_a_chain_is_found_from_its_quotations_and_only_its_end_is_inclusive(matter, add_mail):
    first = mail(1, ASK)
    second = mail(2, "No.", first)
    add_mail(matter, [mail(3, "Why not?", second), first, second, mail(4, "A new matter with the same subject.")])
    assert threaded(matter) == ([1, 1, 1, 4], [1, 4])
    assert [(m.document.number, m.depth) for m in finish(thread_of(matter, 1)).members] == [(2, 0), (3, 1), (1, 2)]
    assert np.flatnonzero(find(matter, "is:inclusive")).tolist() == [1, 4]


def test_each_branch_ends_in_an_inclusive_email(matter, add_mail):
    first = mail(1, ASK)
    add_mail(matter, [first, mail(2, "I agree.", first, **{"from": "cy@example.com"}), mail(3, "I agree.", first)])
    assert threaded(matter) == ([1, 1, 1], [2, 3])


def test_a_dropped_attachment_keeps_an_email_inclusive(matter, add_mail):
    files = {"attachments": {"terms.txt": b"The terms"}}
    first = mail(1, ASK, **files)
    second = mail(2, "See this.", first, **files)
    add_mail(matter, [first, second, mail(3, "Thanks.", second)])
    assert threaded(matter)[1] == [3, 5]


def test_headers_join_a_reply_that_quotes_nothing_or_alters_its_quotation(matter, add_mail):
    first = mail(1, f"{ASK} Do not tell the auditors.", **{"message-id": "<1@x>"})
    altered = mail(2, "Done.", first | {"body": f"{ASK} Do tell the auditors."}, **{"in-reply-to": "<1@x>"})
    add_mail(matter, [first, altered, mail(3, "Call me", subject="Other", references="<0@x> <1@x>")])
    assert threaded(matter) == ([1, 1, 1], [1, 2, 3])


def test_an_inline_reply_holds_the_whole_email_that_it_answers(matter, add_mail):
    first = mail(1, "Is the price agreed?\nIs the date agreed too?")
    add_mail(
        matter, [first, mail(2, "> Is the price agreed?\nYes.\n> Is the date agreed too?\nNo.", subject="Re: Raptor")]
    )
    assert threaded(matter) == ([1, 1], [2])


def test_replies_to_an_email_that_was_not_collected_share_a_thread(matter, add_mail):
    add_mail(matter, [mail(2, "Yes.", mail(1, ASK)), mail(3, "No.", mail(1, ASK))])
    assert threaded(matter) == ([1, 1], [1, 2])


def test_culling_or_sequestering_a_reply_makes_what_it_quoted_inclusive(matter, add_mail):
    add_mail(matter, [mail(1, ASK), mail(2, "No.", mail(1, ASK))])
    assert threaded(matter) == ([1, 1], [2])
    matter.mark(CULLED, [2], True, name="late")
    assert threaded(matter) == ([1, 1], [1, 2])
    matter.mark(SEQUESTERED, [2], True)
    assert threaded(matter) == ([1, 2], [1])


@pytest.fixture
def drafts(matter, add_mail):
    add_mail(matter, [f"{LONG} pay 100", "Lunch at noon?", f"{LONG} pay 900", f"{LONG} pay 100 now", LONG[:300]])
    return matter


def test_near_duplicates_with_their_difference(drafts):
    kin = finish(duplicates_of(drafts, 1))
    assert [member.document.number for member in kin.members] == [1, 4, 3]
    compared = compare(drafts, 1, 3)
    last = compared.changes[-1]
    assert (compared.texts[0][slice(*last.left)], compared.texts[1][slice(*last.right)]) == ("100", "900")
    assert set(finish(more_like(drafts, 1, 3)).numbers.tolist()) == {3, 4, 5}
    assert quoting(drafts, "lunch, at\n> NOON") == {2: 1}


def test_a_large_encrypted_matter_is_grouped_in_another_process_and_kept(tmp_path, add_mail, monkeypatch):
    monkeypatch.setattr(NEAR_DUPLICATES, "large", 0)
    with Matter.create(tmp_path / "large.tarproj", "secret") as matter:
        add_mail(matter, [LONG, "Other", f"{LONG} more"])
        assert finish(near_duplicates(matter)).of(3).tolist() == [1, 3]
    with Matter.open(tmp_path / "large.tarproj", "secret") as matter:
        assert NEAR_DUPLICATES.known(matter).of(3).tolist() == [1, 3]
        add_mail(matter, ["A later load"])
        assert NEAR_DUPLICATES.known(matter) is None


def test_coding_a_group_is_marked_is_not_reading_and_overturns_nothing(drafts):
    review = drafts.part(Review)
    review.code(review.open(3), Call.NOT_RESPONSIVE)
    assert code_group(drafts, finish(duplicates_of(drafts, 1)).numbers, Call.RESPONSIVE) == 2
    calls = drafts.coding.calls
    assert np.flatnonzero(drafts.coding.responsive).tolist() == [1, 4]
    assert np.flatnonzero(calls.read).tolist() == [3]
    assert [mark.payload["how"] for mark in calls.standing([1, 4])] == [How.GROUP]
    marking.undo(drafts)
    assert not drafts.coding.responsive.any()
    assert drafts.coding.call(3) is Call.NOT_RESPONSIVE


def test_a_small_matter_with_one_very_long_text_is_worked_on_in_another_process(matter, add_mail):
    add_mail(matter, ["A short note", "word " * 300_000])
    assert "Getting ready to read the documents" in {progress.doing for progress in near_duplicates(matter)}
