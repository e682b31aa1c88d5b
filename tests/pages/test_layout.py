import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.pages.kept import pixels
from tarapp.pages.layout import Row, TextPages


@given(st.text(st.sampled_from("ab \n\t契😀مש"), max_size=200), st.integers(1, 30))
def test_no_letter_is_lost_or_without_a_box(piece, times):
    pages = TextPages((), piece * times)
    placed = (text.text[word.start : word.end] for text in map(pages.text, range(len(pages))) for word in text.words)
    assert "".join(placed) == "".join((piece * times).split())


@pytest.mark.parametrize(
    "text",
    ["Plain words\tfjord", "契約 😀 です", "Договор 계약서", "العقد مع Acme 2024 تم", "החוזה (7) עם", "สวัสดี नमस्ते"],
)
def test_the_boxes_cover_all_the_ink(text):
    pages = TextPages([Row("Subject:", text, "subject")], f"{text} " * 12)
    image = pages.render(0, 300)
    assert np.asarray(image).min() < 50
    for word in pages.text(0).words:
        image.paste(255, pixels(word.box, image.size, 4))
    ink = np.asarray(image) < 128
    assert ink.any(axis=1).sum() <= 3  # only the rule under the header
    start, end = pages.places(0)["subject"]
    assert pages.text(0).text[start:end] == " ".join(text.split())
