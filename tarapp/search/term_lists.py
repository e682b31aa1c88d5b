"""Reads a list of search terms as it is pasted from a letter or saved from a spreadsheet."""

import re
from pathlib import Path
from string import ascii_lowercase

from tarapp.domain.errors import TarappError

_HEADINGS = ("term", "terms", "search term", "search terms", "search", "query", "keyword", "keywords")
_MARKER = re.compile(r"(?:\(?\d{1,4}[.)]|\(?[a-z]\)(?=\t)|[•·▪◦‣–*-])\s+|\d{1,4}\t+|[•·▪]")
_COUNTED = re.compile(r"(?:\(?([a-z]+)[.)]|(\d+))\s+(.+)", re.IGNORECASE)
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = ["x" * (n // 10) + _UNITS[n % 10] for n in range(1, 40)]
_SERIES = (list(ascii_lowercase), _ROMAN, [str(n) for n in range(1, 10_000)])


def terms_in(text: str) -> list[str]:
    """A term to each line, without the list's own heading, numbers or bullets."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    # A heading of one word could be a term, unless it ends in a colon.
    if lines and re.fullmatch(r"(?i).*:|(?:.*\t)?search terms?|.*\tterms?", lines[0]):
        del lines[0]
    unmarked = [line[marker.end() :] if (marker := _MARKER.match(line)) else line for line in _uncounted(lines)]
    if columns := next((line for line in unmarked if "\t" in line), None):
        raise TarappError(f"“{columns[:80].replace(chr(9), ' | ')}” has several columns. Give the terms alone.")
    return [term for line in unmarked if (term := " ".join(line.split()).rstrip(";, "))]


def _uncounted(lines: list[str]) -> list[str]:
    """`B. Smith` and `2 percent` are terms, unless lines count up to them from A or 1."""
    lines = lines.copy()
    for series in _SERIES:
        run: list[tuple[int, str]] = []
        for at, line in enumerate(lines):
            if not (found := _COUNTED.fullmatch(line)):
                continue
            label = (found[1] or found[2]).lower()
            if label == series[0]:
                run = []
            if series[len(run) : len(run) + 1] == [label]:
                run.append((at, found[3]))
                for place, term in run[-2:] if len(run) > 1 else ():
                    lines[place] = term
    return lines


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
