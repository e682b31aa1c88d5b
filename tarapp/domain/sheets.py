"""One sheet of a spreadsheet, as the viewer shows it."""

from collections.abc import Sequence
from typing import NamedTuple


class Sheet(NamedTuple):
    name: str
    rows: Sequence[str]  # the same number of cells in each, separated by tabs: a million cells stay quick to pass on
    corner: tuple[int, int] = (0, 0)  # the row and column of the first cell in `rows`
    hidden: bool = False
