from hypothesis import given
from hypothesis import strategies as st

from tarapp.text.words import tokens, words


@given(st.text() | st.text(st.characters(max_codepoint=127)))
def test_the_fast_split_agrees_with_the_one_that_keeps_offsets(text):
    found = list(tokens(text))
    assert words(text) == [token.word for token in found]
    assert all(words(text[token.start : token.end]) == [token.word] for token in found)


def test_case_accents_and_width_are_ignored():
    assert words("Café CAFE\u0301 ＣＡＦＥ ca\u00adfe") == ["cafe"] * 4
    assert words("Straße, Łódź, Œuvre") == ["strasse", "lodz", "oeuvre"]


def test_unspaced_scripts_are_split_by_character():
    assert words("契約書abc") == ["契", "約", "書", "abc"]
