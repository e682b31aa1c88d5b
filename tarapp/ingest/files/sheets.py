"""A spreadsheet's cells."""

import io
import re
from collections.abc import Iterator
from datetime import datetime

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tarapp.domain.sheets import Sheet

_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f]{2}[-+0-9A-Fa-f]{4}|\d+|[A-Za-z])')


def header_text(coded: str) -> str:
    """A sheet's header or footer, without its font and position codes."""
    return " ".join("&".join(_HEADER_CODE.sub(" ", piece) for piece in coded.split("&&")).split())


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return str(value).upper() if isinstance(value, bool) else str(value).replace("\t", " ").replace("\n", " ")


def sheets_of(data: bytes) -> Iterator[Sheet]:
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.ChartSheet:
                cells = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = ["\t".join(map(_shown, row)) for row in cells.to_python()]
                yield Sheet(about.name, rows, cells.start or (0, 0), about.visible != SheetVisibleEnum.Visible)
