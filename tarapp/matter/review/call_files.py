"""Imports calls, privilege and tags from a table."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from tarapp.domain.calls import Call, How
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.loadfile.table import plain_number, read_table
from tarapp.matter.coding import CALL, PRIVILEGED, TAG
from tarapp.matter.ids import match_ids
from tarapp.matter.marking import mark_together, tag_name
from tarapp.matter.matter import Matter
from tarapp.matter.validation.certificate import Mixer
from tarapp.matter.validation.sampling import close_samples
from tarapp.output.tables import as_typed

_IDS = ("id", "control number", "source id", "document id", "doc id")
_CALLS = {call.replace("-", ""): call for call in Call} | {"nonresponsive": Call.NOT_RESPONSIVE, "skipped": Call.SKIP}
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_FAULTS_SHOWN = 20
T = TypeVar("T")


@dataclass(frozen=True)
class CallFile:
    count: int  # of documents that it codes
    marks: Mapping[tuple[str, str, object], list[int]]  # the documents for each kind, name and value


def read_calls(matter: Matter, path: Path) -> CallFile:
    """Check the whole file before anything is changed. An empty cell leaves the document as it is."""
    table = read_table(path, known=[*_IDS, "call", "privileged", "tags"])
    places = [table.find(*_IDS), table.find("call"), table.find("privileged"), table.find("tags")]
    if places[0] is None or places[1:] == [None] * 3:
        raise TarappError(f"{path.name} needs the columns id and call. It has: {', '.join(table.columns)[:200]}.")
    cells = {row.line: ["" if at is None else as_typed(row.cells[at]) for at in places] for row in table.rows()}
    rows = {line: values for line, values in cells.items() if any(values[1:])}
    ids = [values[0] for values in rows.values()]
    written = {plain: name for name in ids if (plain := plain_number(name)) != name}
    numbers = {written[plain]: number for plain, number in match_ids(matter, list(written)).items()}
    numbers |= match_ids(matter, ids)
    given: dict[tuple[str, str, int], tuple[object, int]] = {}
    spellings: dict[str, str] = {}
    faults = []
    for line, (name, call, privileged, tags) in rows.items():
        try:
            if name not in numbers:
                raise TarappError(f"No document of this matter has the id {name!r}.")
            values: dict[tuple[str, str], object] = {}
            if call:
                values[CALL, ""] = _meaning(call, _CALLS, "a call: use responsive, not-responsive or skip")
            if privileged:
                values[PRIVILEGED, ""] = _meaning(privileged, _ANSWERS, "an answer for privileged: use yes or no")
            for tag in filter(str.strip, tags.split(";")):
                if (folded := " ".join(tag.casefold().split())) not in spellings:
                    spellings[folded] = tag_name(matter, tag)
                values[TAG, spellings[folded]] = True
            for field, value in values.items():
                earlier, earlier_line = given.setdefault((*field, numbers[name]), (value, line))
                if earlier != value:
                    raise TarappError(f"Line {earlier_line} codes {control_number(numbers[name])} differently.")
        except TarappError as error:
            faults.append(f"{path.name}, line {line}: {error}")
    if faults:
        more = [f"{len(faults):,} rows have faults in all."] * (len(faults) > _FAULTS_SHOWN)
        raise TarappError("\n".join([*faults[:_FAULTS_SHOWN], *more, "Nothing was imported."]))
    marks = defaultdict(list)
    for (kind, name, number), (value, _) in given.items():
        marks[kind, name, value].append(number)
    return CallFile(len({number for _, _, number in given}), marks)


def _meaning(cell: str, meanings: Mapping[str, T], expected: str) -> T:
    if (word := re.sub(r"[\s_\-‐-―]", "", cell).casefold()) not in meanings:
        raise TarappError(f"{cell[:40]!r} is not {expected}.")
    return meanings[word]


def apply_calls(matter: Matter, calls: CallFile, attested: bool = False) -> None:
    """With `attested`, the reviewer states in the ledger that each document was read."""
    marks = [(kind, name, np.array(numbers), value) for (kind, name, value), numbers in calls.marks.items()]
    mark_together(matter, marks, how=How.IMPORTED, attested=attested)
    with matter.ledger.lock:
        close_samples(matter)
        matter.part(Mixer).close_batches()
