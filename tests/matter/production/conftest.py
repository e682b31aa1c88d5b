import csv
import io
import subprocess
import zipfile
from contextlib import closing

import numpy as np
import pikepdf
import pytest
from PIL import Image

from tarapp.domain.calls import Call, How
from tarapp.domain.jobs import finish
from tarapp.domain.productions import Format
from tarapp.matter.coding import CALL
from tarapp.matter.marking import set_privileged
from tarapp.matter.produce.production import produce
from tarapp.matter.produce.production_checks import checking
from tarapp.matter.produce.production_plan import Specification, planning
from tarapp.matter.produce.redaction import Canvas, redact
from tarapp.matter.produce.redaction_hits import finding_hits, redacting_hits
from tarapp.pages.layout import TextPages
from tarapp.pages.opening import open_pages


class Case:
    """A matter, with short ways to do what an attorney does."""

    def __init__(self, matter, add_mail, folder):
        self.matter, self.folder, self._add_mail = matter, folder, add_mail

    def add(self, *mails, read=True):
        before = self.matter.catalogue.size
        self._add_mail(self.matter, mails)
        numbers = list(range(before, self.matter.catalogue.size))
        if read:
            self.code(numbers)
        return numbers

    def code(self, numbers, call=Call.RESPONSIVE):
        self.matter.mark(CALL, numbers, call, how=How.READ)

    def withhold(self, number):
        set_privileged(self.matter, number, True)

    def redact(self, *terms, among=None, reason="Attorney-client", patterns=()):
        mask = among and self.matter.catalogue.mask(among)
        hits = finish(finding_hits(self.matter, terms, patterns, mask))
        return finish(redacting_hits(self.matter, hits, reason))

    def draw(self, number, *boxes, **fields):
        with closing(Canvas(self.matter, number)) as canvas:
            return finish(redact(canvas, boxes, fields))

    def stops(self, **options):
        plan = finish(planning(self.matter, Specification("ABC", **options)))
        return {(finding.concern.value, finding.number) for finding in finish(checking(self.matter, plan))}

    def produce(self, kind="pdf", overrides={}, **options):  # noqa: B006
        specification = Specification(options.pop("prefix", "ABC"), format=Format(kind), **options)
        return finish(produce(self.matter, specification, self.folder, overrides))

    @staticmethod
    def rows(folder):
        with next(folder.glob("*.dat")).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter="\x14", quotechar="þ"))

    @staticmethod
    def images(folder):
        for path in sorted((folder / "IMAGES").rglob("*.*")):
            with open_pages(path.read_bytes()) as pages:
                yield from (pages.render(index, 150) for index in range(len(pages)))

    @classmethod
    def ocr(cls, folder):
        """Each page is cropped to its ink, which makes it several times quicker to read."""
        read = ""
        for image in cls.images(folder):
            levels = np.asarray(image.convert("L"))[:-60]
            ink = levels[np.convolve((levels < 128).any(axis=1), np.ones(21), "same") > 0]
            ink = ink[:, np.convolve((ink < 128).any(axis=0), np.ones(41), "same") > 0]
            for turn in (0, 1, 3) if ink.shape[0] > ink.shape[1] else (0,):
                Image.fromarray(np.pad(np.rot90(ink, turn), 20, constant_values=255)).save(file := io.BytesIO(), "PNG")
                command = ["tesseract", "-", "-", "--psm", "6"]
                read += subprocess.run(command, input=file.getvalue(), capture_output=True, check=True).stdout.decode()
        return read.lower()

    @staticmethod
    def contents(folder):
        """Every name and byte, with archives and PDF streams unpacked and text extracted, in lower case."""
        found = []
        for path in sorted(folder.rglob("*.*")):
            found += [path.name.encode(), data := path.read_bytes()]
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    found += map(archive.read, archive.namelist())
            if path.suffix == ".pdf":
                with pikepdf.open(path) as pdf:
                    pdf.save(plain := io.BytesIO(), qdf=True)
                with open_pages(data) as pages:
                    found += [plain.getvalue(), *(pages.text(at).text.encode() for at in range(len(pages)))]
        return b"\n".join(found).replace(b"\0", b"").lower().decode("latin-1")

    @staticmethod
    def word(body):
        buffer, office = io.BytesIO(), "http://schemas.openxmlformats.org"
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
            file.writestr(
                "[Content_Types].xml",
                f'<Types xmlns="{office}/package/2006/content-types">'
                '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
                '<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.'
                'wordprocessingml.document.main+xml"/></Types>',
            )
            file.writestr(
                "_rels/.rels",
                f'<Relationships xmlns="{office}/package/2006/relationships"><Relationship Id="r1" '
                f'Type="{office}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
                "</Relationships>",
            )
            file.writestr(
                "word/document.xml",
                f'<w:document xmlns:w="{office}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>',
            )
        return buffer.getvalue()

    @staticmethod
    def sheet(*cells):
        from openpyxl import Workbook

        book = Workbook()
        book.active.append(cells)
        book.save(buffer := io.BytesIO())
        return buffer.getvalue()

    @staticmethod
    def pdf(content, change=lambda pdf, page: None):
        with pikepdf.new() as pdf:
            page = pdf.add_blank_page()
            face = pikepdf.Dictionary(
                Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
            )
            page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F1=face))
            page.Contents = pdf.make_stream(content.encode())
            change(pdf, page)
            pdf.save(buffer := io.BytesIO())
        return buffer.getvalue()

    @staticmethod
    def scan(text, turn=0):
        image = TextPages((), text).render(0, 300).crop((100, 100, 1700, 700)).rotate(turn, expand=True)
        image.save(buffer := io.BytesIO(), "PNG", dpi=(300, 300))
        return buffer.getvalue()


@pytest.fixture
def case(matter, add_mail, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    return Case(matter, add_mail, tmp_path / "out")
