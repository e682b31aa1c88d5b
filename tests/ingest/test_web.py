import pytest

from tarapp.domain.items import Problem
from tarapp.ingest.reading import extract, html_body

MAIL = b"From: ann@example.com\nTo: bob@example.com\nSubject: Deep\nContent-Type: text/html\n\n"


@pytest.mark.parametrize("header", [b"", MAIL])
@pytest.mark.parametrize("level", [b"<div>", b"<table><tr><td>", b"<ul><li>", b"<B class='a'>"])
def test_html_nested_past_the_limit_keeps_its_words_and_is_never_parsed(header, level):
    data = header + b"<html>" + level * 100_000 + b"Smith &amp; Co"
    found = extract("page", data)
    assert (found.problem, found.text, html_body(data)) == (Problem.TOO_LARGE, "Smith & Co", None)
    assert "5,000" in found.detail


def test_a_long_page_with_unclosed_tags_is_not_deep():
    found = extract("page", b"<table>" + b"<tr><td><font size=2>cell<br>" * 6000 + b"</table>" + b"<p>line" * 6000)
    assert (found.problem, found.text.count("cell"), found.text.count("line")) == (None, 6000, 6000)
