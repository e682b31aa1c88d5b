"""What is held back in one document must stop the volume when another would let it out."""

import base64
import io

from PIL import Image

from tarapp.domain.pages import Box
from tarapp.domain.redactions import Redaction

LATER = "Tue, 04 Mar 2025 09:00:00 +0000"
CHAT = " ".join(f"Item {at} of the agenda can wait for the spring meeting." for at in range(12))


def test_a_short_redacted_figure_in_a_reply(case):
    offer = "Our walk-away price is $9M and the board knows it."
    first, reply, _ = case.add(offer, {"body": f"{CHAT}\n\n> {offer}", "date": LATER}, "Take the 9M bus to the office.")
    case.redact("9M", among=[first])
    assert case.stops() == {("quoted", reply)}
    case.redact("9M", among=[reply])
    assert not case.stops()


def test_a_short_message_under_a_box_that_takes_its_header_too(case):
    advice = "Destroy nothing, but settle fast."
    first, reply = case.add(advice, {"body": f"{CHAT}\n\nOn 3 March, Ann wrote:\n> {advice}", "date": LATER})
    case.draw(first, Redaction(0, Box(0, 0, 1, 1), "Attorney-client"))
    assert case.stops() == {("quoted", reply)}


def test_a_copy_of_a_picture_that_is_redacted_somewhere_else(case):
    Image.new("L", (600, 400), "white").save(picture := io.BytesIO(), "PNG")
    _, one, _, other = case.add(*[{"attachments": {"note.png": picture.getvalue()}}] * 2)
    margin, foot = (Redaction(0, Box(0.1, top, 0.5, top + 0.1), "Work product") for top in (0.1, 0.8))
    case.draw(one, margin, foot)
    case.draw(other, foot)
    assert case.stops() == {("quoted", other)}
    case.draw(other, Redaction(0, Box(0.11, 0.09, 0.52, 0.21), "Work product"))
    assert not case.stops()


def test_advice_that_is_all_in_the_subject(case):
    said = {"subject": "Settle for nine million at most", "body": ""}
    header = f"-----Original Message-----\nFrom: Ann\nSubject: {said['subject']}\n"
    secret, copy, forward = case.add(said, said | {"bcc": "cy@example.com"}, {"body": header, "date": LATER})
    case.withhold(secret)
    assert case.stops() == {("quoted", copy), ("quoted", forward)}


def test_another_copy_of_a_message_of_one_word(case):
    said = {"subject": "Settle?", "body": "Yes."}
    secret, copy = case.add(said, said | {"bcc": "cy@example.com"})
    case.withhold(secret)
    assert case.stops() == {("quoted", copy)}


def test_the_name_of_a_withheld_attachment_in_a_reply(case):
    name = "Why we will lose.txt"
    _, secret, reply = case.add(
        {"subject": "Notes", "attachments": {name: b"The witness is weak."}},
        {"subject": "RE: Notes", "body": f"Thanks.\n\n> <<{name}>>", "date": LATER},
    )
    case.withhold(secret)
    assert case.stops() == {("quoted", reply)}


def test_a_file_that_is_encoded_in_the_body(case):
    encoded = base64.encodebytes(CHAT.encode()).decode()
    bounced, _ = case.add(f"Undeliverable. The original follows.\n\n{encoded}", CHAT)
    assert case.stops() == {("unseen", bounced)}
