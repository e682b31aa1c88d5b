"""Real files for the demo's attachments: Word, Excel, PDF and scans."""

import io
import textwrap
from pathlib import Path
from random import Random
from zlib import crc32

import office_oxide
import pikepdf
from PIL import Image, ImageDraw, ImageFont

from tarapp.domain.resources import RESOURCES

_SCAN_DPI = 150


def attachment(name: str, lines: list[str], scratch: Path) -> tuple[str, bytes]:
    """Its file name and content. The first line is the title, or a sheet's column names."""
    if name.endswith((".tif", ".scan.pdf")):
        return name.replace(".scan.", "."), _scan(lines, "TIFF" if name.endswith(".tif") else "PDF")
    if name.endswith(".pdf"):
        return name, _pdf(lines)
    kind = name.rpartition(".")[2]
    if kind == "xlsx":
        rows = [f"| {line.replace(';', ' |')} |" for line in lines]
        markdown = "\n".join([rows[0], "|---" * (lines[0].count(";") + 1) + "|", *rows[1:]])
    else:
        markdown = "# " + "\n\n".join(lines)
    path = scratch / f"attachment.{kind}"
    office_oxide.create_from_markdown(markdown, kind, str(path))
    data = path.read_bytes()
    path.unlink()
    return name, data


def _pdf(lines: list[str]) -> bytes:
    def shown(line: str) -> bytes:
        return b"".join(pikepdf.String(part).unparse() + b" ' " for part in [*textwrap.wrap(line, 84), ""])

    font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
    drawing = b"BT 72 720 Td 16 TL /F 15 Tf " + shown(lines[0]) + b"/F 11 Tf " + b"".join(map(shown, lines[1:])) + b"ET"
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page()
        page.obj.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        page.obj.Contents = pdf.make_stream(drawing)
        pdf.save(saved := io.BytesIO(), deterministic_id=True)
    return saved.getvalue()


def _scan(lines: list[str], kind: str) -> bytes:
    """A picture only, a little crooked and speckled, so that its words come from OCR."""
    random = Random(crc32("".join(lines).encode()))
    page = Image.new("1", (int(8.5 * _SCAN_DPI), 11 * _SCAN_DPI), 1)
    pen = ImageDraw.Draw(page)
    font = ImageFont.truetype(RESOURCES / "fonts" / "LiberationMono-Regular.ttf", 30)
    pen.multiline_text((150, 190), "\n\n".join(lines), fill=0, font=font, spacing=8)
    pen.point([(random.randrange(page.width), random.randrange(page.height)) for _ in range(150)], fill=0)
    page = page.rotate(random.uniform(-0.7, 0.7), fillcolor=1)
    options = {"compression": "group4"} if kind == "TIFF" else {"creationDate": None, "modDate": None}
    page.save(saved := io.BytesIO(), kind, dpi=(_SCAN_DPI, _SCAN_DPI), **options)
    return saved.getvalue()
