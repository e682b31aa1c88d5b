import io
from datetime import timedelta
from email.message import EmailMessage
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tarapp.domain.items import Disposition, Kind, Problem
from tarapp.ingest.entries import Span
from tarapp.ingest.families import Opener
from tarapp.ingest.mail import mime
from tarapp.ingest.mail.headers import addresses
from tarapp.ingest.mail.mbox import list_mbox, unquote
from tarapp.ingest.mail.mime import read_mail
from tarapp.ingest.reading import extract, html_body

HEAD = b"From: ann@example.com\nTo: bob@example.com\nDate: Mon, 3 Mar 2025 09:00:00 -0500\nSubject: Prices\n"


def message(body="The new prices."):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = "ann@example.com", "bob@example.com", "Prices"
    made.set_content(body)
    return made


def picture(width, height):
    Image.new("RGB", (width, height), "navy").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def key(data):
    return Opener().family("1", data)[0].key


def test_mail_is_told_by_content_and_a_memo_is_not_mail():
    found = extract("17", HEAD + b"X-Folder: \\Fraud\n\nThe new prices.")
    assert (found.kind, found.text, found.header.date.utcoffset()) == (
        Kind.EMAIL,
        "The new prices.",
        timedelta(hours=-5),
    )
    assert "Fraud" not in repr(found)
    assert extract("memo.txt", b"To: Staff\nFrom: Ann\nRe: Parking\n\nMove your cars.").text.startswith("To: Staff")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('"Lee, Ann" <ann@example.com>, bob@example.com', "Lee, Ann <ann@example.com>; bob@example.com"),
        ("Lee, Ann <ann@example.com>,\n <bob@example.com>", "Lee, Ann <ann@example.com>; bob@example.com"),
        ("=?utf-8?q?M=C3=BCller=2C_J?= <j@example.com>", "Müller, J <j@example.com>"),
    ],
)
def test_addresses(written, read):
    assert addresses(written) == read


def test_a_badly_folded_header_loses_no_later_one():
    found = read_mail(b"Subject: Prices for\nnext year\nFrom: ann@example.com\nBcc: cy@example.com\n\nBody")
    assert (found.header.subject, found.header.bcc, found.text) == ("Prices for next year", "cy@example.com", "Body")


def test_words_that_only_the_html_holds_are_kept():
    made = message("Open this in a browser.")
    made.add_alternative("<p>Ship <b>now</b></p><p>or never</p><script>alert(1)</script>", subtype="html")
    text = read_mail(bytes(made)).text
    assert "Ship now\n\nor never" in text and "browser" in text and "alert" not in text
    assert "<b>now</b>" in html_body(bytes(made))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_long_attachment_keeps_its_bytes_alone_and_inside_attached_mail(ending):
    inner, outer, data = message(), message(), bytes(range(256)) * 100
    inner.add_attachment(data, "application", "octet-stream", filename="a.bin")
    outer.add_attachment(inner)
    written = outer.as_bytes(policy=outer.policy.clone(linesep=ending))
    [attached] = read_mail(written).parts
    assert attached.data in written
    assert [part.data for part in read_mail(attached.data).parts] == [data]


def test_attached_mail_keeps_its_bytes_and_its_own_attachments():
    inner, outer = message("Inner"), message("Outer")
    inner.add_attachment(b"the deepest note", "application", "octet-stream", filename="ü.txt")
    outer.add_attachment(inner)
    first, second, third = Opener().family("a.eml", bytes(outer))
    assert (second.parent, third.parent) == (first.key, second.key)
    assert (second.content.text, third.name, third.content.text) == ("Inner", "ü.txt", "the deepest note")
    assert second.data in bytes(outer)


def test_a_logo_is_excluded_but_a_pasted_screenshot_is_not():
    made = message()
    made.add_related(picture(120, 40), "image", "png", cid="<logo>")
    made.add_related(picture(900, 500), "image", "png", cid="<shot>")
    fates = [member.disposition for member in Opener().family("a.eml", bytes(made))[1:]]
    assert fates == [Disposition.EXCLUDED, Disposition.DOCUMENT]


def test_a_message_cut_short_says_so():
    made = message()
    made.add_attachment(b"x" * 3000, "application", "octet-stream", filename="a.bin")
    assert read_mail(bytes(made)[:-900]).problem is Problem.INCOMPLETE


def test_copies_are_the_same_only_if_their_readers_saw_the_same():
    original = key(HEAD + b"Message-ID: <1@x>\n\nThe new prices.\n")
    copy = HEAD.replace(b"bob@example.com", b'"Bob" <BOB@example.com>').replace(b"09:00:00 -0500", b"14:00:00 +0000")
    assert key(copy + b"Message-ID: <2@x>\n\nThe  new\r\nprices.") == original
    assert key(HEAD + b"Bcc: cy@example.com\n\nThe new prices.\n") != original
    assert key(HEAD + b"\nThe old prices.\n") != original


def test_an_mbox_splits_only_between_messages(tmp_path):
    line = b"From ann@example.com Mon Mar  3 09:00:00 2025\n"
    path = tmp_path / "box"
    size = path.write_bytes(line + HEAD + b"\nFrom here on\n>From there\n\n" + line + HEAD + b"\nSecond\n")
    bodies = [read_mail(unquote(span.read())).text for _, span in list_mbox(Span(str(path), 0, size)).members]
    assert bodies == ["From here on\nFrom there", "Second"]


@given(
    st.lists(
        st.sampled_from(
            [
                HEAD,
                b"\n",
                b"--b\n",
                b"--b--",
                b"Content-Type: multipart/mixed; boundary=b\n",
                b"Content-Transfer-Encoding: base64\n",
                b"Content-Type: text/plain; charset=x; name*=y''%ff\n",
                b"Cc: =?z?b?!?=\n",
            ]
        )
        | st.binary(max_size=20)
    )
)
def test_any_message_can_be_read(pieces):
    assert read_mail(HEAD + b"".join(pieces)).header.subject.startswith("Prices")


@pytest.mark.parametrize(
    ("whole", "cut"),
    [
        (HEAD + b"Content-Transfer-Encoding: base64\n\nVGhlIG5ldyBwcmljZXMu\n", 3),
        (HEAD + b"Content-Length: 40\n\n" + b"The new prices.\n" * 2 + b"Regards\n", 20),
        (HEAD + b'Content-Type: text/html\n\n<p>Prices</p><p class="new">', 4),
        (HEAD, 4),
    ],
)
def test_a_cut_message_of_one_part_is_flagged_where_the_cut_shows(whole, cut):
    assert (read_mail(whole).problem, read_mail(whole[:-cut]).problem) == (None, Problem.INCOMPLETE)


@given(
    st.lists(st.sampled_from([*HEAD.splitlines(True), b" more\n", b"stray\n", b"Cc:cy@x\r\n", b"\n", b": x\n", b"\r"]))
)
def test_the_short_way_reads_plain_mail_as_the_parser_does(lines):
    data = b"".join([*lines, b"\n\nBody\r\n"])
    with patch.object(mime, "plain_mail", return_value=None):
        parsed = read_mail(data)
    assert read_mail(data) == parsed
