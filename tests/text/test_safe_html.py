import html
import re

from hypothesis import given
from hypothesis import strategies as st

from tarapp.text.safe_html import safe_parts

SAFE_TAG = re.compile(r'</?[a-z]+\d?( (color="#[0-9a-f]{6}"|(colspan|start)="\d+"))?>')
PIECES = [
    *("<img src='file:///a.png'>", "<table background='//host/a'>", "<td colspan=2 style='background:url(a)'>"),
    *("<a href='http://a' title='>'>", "<link href=a>", "<style>", "</style>", "<svg>", "<p style='color:#f00'>"),
    *("<font color='red\"><img src=a>'>", "</table>", "<tr>", "</td>", "<b>", "</b>", "<", ">", "&lt;img src=a&gt;"),
    *("<span style='x:<img src=a>'>", "<!--", "-->", "<ol start=x>", "<p style='color:#zzzzzz'>", "words "),
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_nothing_that_names_a_file_or_an_address_is_left(markup):
    for part in safe_parts(markup):
        assert "<" not in SAFE_TAG.sub("", part)
        assert not re.search("<(img|link|style|a|svg)\\b", part)


def test_a_long_document_is_split_with_no_word_lost_or_broken():
    cells = "".join(f"<tr><td>a{at}</td> <td>b{at}</td></tr> " for at in range(900))
    markup = f"<div><table>{cells}</table><p>{'R&amp;D word ' * 9000}</p></div>"
    parts = safe_parts(markup)
    assert len(parts) > 5
    assert all(part.count("<table>") == part.count("</table>") for part in parts)
    kept = [word for part in parts for word in html.unescape(SAFE_TAG.sub(" ", part)).split()]
    assert kept == html.unescape(SAFE_TAG.sub(" ", markup)).split()


def test_layout_tables_are_flattened_and_red_stays_red():
    [part] = safe_parts("<table><tr><td>" * 40 + "a</td><td><font color=red>no</font><font color=white>seen</font>")
    assert part.count("<table>") == 1
    assert re.findall('color="#(..)(..)(..)"', part) == [("dd", "2c", "2c")]
