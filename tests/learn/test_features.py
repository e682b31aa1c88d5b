from datetime import UTC, date, datetime

from hypothesis import given
from hypothesis import strategies as st

from tarapp.domain.items import Header
from tarapp.learn.features import FORM_BITS, Features, codes, featurise
from tarapp.learn.terms import SLOTS, Kind, kinds_of, mentions_in
from tarapp.text.words import words


def features(text, header=Header(), file_name=""):  # noqa: B008
    return featurise(header, file_name, words(text), text)


def test_forms_of_a_word_share_a_stem_and_can_still_be_told_apart():
    forms = codes(["bid", "bids", "bidding"])
    assert len(set(forms)) == 3
    assert len({code >> FORM_BITS for code in forms}) == 1


def test_a_header_written_at_the_top_of_the_text_is_read_as_a_header():
    written = (
        "Message-ID: <1@example.com>\r\nDate: Mon, 3 Mar 2025 09:00:00 +0000\r\nFrom: ann@example.com\r\n"
        "To: bob@example.com,\r\n\tcy@example.com\r\nSubject: Valve tests\r\nX-Folder: responsive\r\n\r\nIt failed."
    )
    sent = datetime(2025, 3, 3, 9, tzinfo=UTC)
    header = Header("Valve tests", "ann@example.com", "bob@example.com; cy@example.com", date=sent)
    assert features(written) == features("It failed.", header)
    assert Features.unpack(features(written)).day == date(2025, 3, 3).toordinal()


def test_a_memo_keeps_the_lines_that_are_not_a_header():
    kept = Features.unpack(features("From: Ann\nDate: last spring\nWarning: the valve leaks\nSee me."))
    assert kept.day == 0
    assert kept.text == codes(words("Ann Warning the valve leaks See me"))


def test_a_forwarded_header_in_an_email_stays_text():
    kept = Features.unpack(features("From: Cy\nSubject: leak\n\nSee this", Header(sender="ann@example.com")))
    assert set(codes(["cy", "leak"])) <= set(kept.text)


def test_a_file_is_titled_by_its_name_and_heading():
    kept = Features.unpack(features("Test results\nAll passed.", file_name="valve report.docx"))
    assert kept.title == codes(["valve", "report", "test", "results"])


def test_a_huge_document_stays_small_and_keeps_its_last_word():
    kept = features("again and " * 200_000 + "finally")
    assert len(kept) < 100_000
    assert Features.unpack(kept).text[-1:] == codes(["finally"])


@given(st.lists(st.text() | st.text("From:Date \n@x1"), min_size=1, max_size=4))
def test_any_texts_give_the_same_terms_together_as_alone(texts):
    blobs = [features(text) for text in texts]
    together = mentions_in(blobs)
    assert (together.slots < SLOTS).all()
    for row, blob in enumerate(blobs):
        alone = mentions_in([blob]).slots
        assert together.slots[together.rows == row].tolist() == alone.tolist()
        assert (kinds_of(alone) == Kind.STEM).sum() == len(Features.unpack(blob).text)
