import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pypdfium2
import pytest

from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.domain.errors import TarappError
from tarapp.output.report import Bullets, Facts, Heading, Paragraph, Report, Signature, Table, write_report

HOSTILE = '<img src="x"> & 😀 co'
BARS = Series(HOSTILE, Shape.BARS, Tone.ACCENT, [0, 1], [0.2, 0.5], [0.1, 0.4], [0.3, 0.7])
LINE = Series("Line", Shape.LINE, Tone.GREEN, [0, 1], [0.3, float("nan")])
REPORT = Report(
    HOSTILE,
    HOSTILE,
    [
        Heading(HOSTILE),
        Paragraph(f"{HOSTILE} " * 30, "callout"),
        Bullets([HOSTILE]),
        Facts([(HOSTILE, 12345)]),
        Chart(HOSTILE, HOSTILE, Axis(HOSTILE, names=[HOSTILE, "b"]), Axis(HOSTILE, percent=True), [BARS, LINE]),
        Chart("Empty", "", Axis(""), Axis("", log=True)),
        Table(["Name", "Count"], [*([f"row{at}", at] for at in range(90)), ["long " * 3000 + "finis", None]]),
        Signature(HOSTILE),
    ],
)


def test_a_web_page_shows_text_as_text(tmp_path):
    write_report(REPORT, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<img" not in page and "&lt;img" in page and "<svg" in page and "12,345" in page


def test_a_pdf_from_another_thread_loses_no_text_between_pages(qapp, tmp_path):
    with ThreadPoolExecutor() as pool:
        pool.submit(write_report, REPORT, tmp_path / "report.pdf").result()
    with closing(pypdfium2.PdfDocument(tmp_path / "report.pdf")) as pdf:
        pages = [page.get_textpage().get_text_bounded() for page in pdf]
    words = " ".join(pages).split()
    assert {f"row{at}" for at in range(90)} | {"finis", "<img"} <= set(words)
    assert words.count("long") == 3000
    assert all("Count" in page for page in pages if "row" in page or "long" in page)
    assert f"Page 2 of {len(pages)}" in pages[1]


def test_an_unknown_ending_or_a_missing_folder_is_named(tmp_path):
    with pytest.raises(TarappError, match=r"\.pdf or \.html"):
        write_report(REPORT, tmp_path / "report.doc")
    with pytest.raises(FileNotFoundError):
        write_report(REPORT, tmp_path / "absent" / "report.pdf")


def test_a_pdfs_charts_are_set_in_its_own_font(qapp, tmp_path):
    chart = Chart("Found", "", Axis("Read"), Axis("Share", percent=True), [LINE])
    write_report(Report("Report", "", [chart]), tmp_path / "report.pdf")
    fonts = re.findall(rb"/BaseFont /(?:\w+\+)?(\w+)", (tmp_path / "report.pdf").read_bytes())
    assert set(fonts) == {b"LiberationSans"}
