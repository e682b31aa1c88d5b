"""Builds a document's body as plain text and as simple HTML at once."""

from collections.abc import Iterable
from html import escape


class Prose:
    def __init__(self) -> None:
        self._text: list[str] = []
        self._html: list[str] = []
        self._paragraph: list[str] = []
        self._cell: list[str] = []
        self._row: list[str] = []
        self._in_table = False

    def write(self, text: str, tags: Iterable[str] = ()) -> None:
        self._text.append(text)
        marked = escape(text, quote=False).replace("\n", "<br>")
        for tag in tags:
            marked = f"<{tag}>{marked}</{tag}>"
        self._paragraph.append(marked)

    def _take(self, tag: str) -> str:
        content = "".join(self._paragraph)
        self._paragraph.clear()
        return f"<{tag}>{content}</{tag}>" if content else ""

    def end_paragraph(self, tag: str = "p", in_cell: bool = False) -> None:
        self._text.append("\n")
        if in_cell:
            self._cell.append(self._take(tag))
        else:
            self._end_table()
            self._html.append(self._take(tag))

    def _end_with(self, separator: str, replacing: str) -> None:
        if self._text and self._text[-1] == replacing:
            self._text.pop()
        self._text.append(separator)

    def end_cell(self) -> None:
        self._end_with("\t", replacing="\n")
        self._row.append(f"<td>{''.join(self._cell)}{self._take('p')}</td>")
        self._cell.clear()

    def end_row(self) -> None:
        self._end_with("\n", replacing="\t")
        self._html.append(f"{'' if self._in_table else '<table>'}<tr>{''.join(self._row)}</tr>")
        self._row.clear()
        self._in_table = True

    def _end_table(self) -> None:
        self._html += "</table>" if self._in_table else "", *self._row, *self._cell
        self._row.clear()
        self._cell.clear()
        self._in_table = False

    def text(self) -> str:
        return "".join(self._text).strip()

    def html(self) -> str:
        self._end_table()
        return "".join(self._html) + self._take("p")
