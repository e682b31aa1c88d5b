"""Reads a list of search terms as it is pasted from a letter or saved from a spreadsheet."""

import re
from pathlib import Path

from tarapp.domain.errors import TarappError

_HEADINGS = ("term", "terms", "search term", "search terms", "search", "query", "keyword", "keywords")
_MARKER = re.compile(r"(?:\(?\d{1,4}[.)]|\(?[a-z]\)(?=\t)|[•·▪◦‣–*-])\s+|\d{1,4}\t+|[•·▪]")


def terms_in(text: str) -> list[str]:
    """A term to each line, without the list's own heading, numbers or bullets."""
    lines = (line.strip() for line in text.splitlines())
    unmarked = (line[marker.end() :] if (marker := _MARKER.match(line)) else line for line in lines)
    terms = [term for line in unmarked if (term := " ".join(line.split()).rstrip(";, "))]
    # A heading of one word could be a term, unless it ends in a colon.
    first = terms[0].lower() if terms else ""
    return terms[first.endswith(":") or first in ("search term", "search terms") :]


def terms_in_file(path: Path) -> list[str]:
    if path.suffix.lower() in (".docx", ".doc", ".pdf", ".rtf"):
        raise TarappError(f"Copy the terms out of {path.name}, and save them as text or in a spreadsheet.")
    from tarapp.loadfile.encoding import decode

    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        return terms_in(decode(path.read_bytes()))
    from tarapp.loadfile.table import read_table

    table = read_table(path, known=_HEADINGS)
    rows, at = [row.cells for row in table.rows()], table.find(*_HEADINGS)
    if at is None:
        if len(table.columns) > 1:
            raise TarappError(f"{path.name} has several columns. Head the one to search for “Term”.")
        rows, at = [table.columns, *rows], 0
    return terms_in("\n".join(" ".join(cells[at].split()) for cells in rows))
