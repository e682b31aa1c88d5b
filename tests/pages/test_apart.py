import io
import os
import time
from functools import partial

import pytest
from PIL import Image

from tarapp.pages import apart
from tarapp.pages.apart import PagesApart
from tarapp.pages.base import UnreadablePages
from tarapp.pages.opening import open_pages


def grey(level):
    Image.new("L", (96, 96), level).save(file := io.BytesIO(), "PNG")
    return PagesApart(partial(open_pages, file.getvalue()))


def test_more_files_than_the_process_holds():
    files = [grey(level) for level in range(7)]
    assert [pages.render(0, 10).getpixel((0, 0)) for pages in files] == list(range(7))


def test_a_crash_or_a_hang_costs_only_that_file(monkeypatch):
    other = grey(9)
    with pytest.raises(UnreadablePages, match="crashed"):
        PagesApart(partial(os._exit, 1))
    with monkeypatch.context() as patch, pytest.raises(UnreadablePages, match="too long"):
        patch.setattr(apart, "SECONDS", 0.1)
        PagesApart(partial(time.sleep, 60))
    with pytest.raises(UnreadablePages, match="neither"):
        PagesApart(partial(open_pages, b"words"))
    assert other.render(0, 10).getpixel((0, 0)) == 9
