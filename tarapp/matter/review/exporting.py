"""Exports calls, tags and scores."""

from contextlib import suppress
from math import isnan
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import TAG
from tarapp.matter.matter import SUFFIX, Matter
from tarapp.matter.review.learning import Learner
from tarapp.output.tables import csv_rows

_COLUMNS = (
    *("id", "source_id", "call", "privileged", "tags", "score", "how", "reviewer", "note"),
    *("custodians", "date", "from", "subject", "file_name"),
)


def export_coding(matter: Matter, path: Path, retrain: bool = False, only: Numbers | None = None) -> Job[int]:
    """One row for each document, which `import_calls` can read back."""
    if path.suffix.lower() == SUFFIX or path.resolve() == matter.path:
        raise TarappError(f"{path.name} is the name of a matter. Choose a name that ends in .csv.")
    learner = matter.part(Learner)
    if retrain:
        yield Progress("Scoring")
        with suppress(Exception):  # the calls matter more than fresh scores
            learner.update()
    coding, zone = matter.coding, matter.time_zone
    numbers = np.flatnonzero(coding.visible) if only is None else only[coding.visible[only]]
    scores = learner.scores(coding.catalogue)
    tags = {name: coding.register(TAG, name).marked for name in coding.names(TAG)}
    conflicts = coding.calls.conflicts
    with csv_rows(path, _COLUMNS) as write:
        for done, document in enumerate(matter.documents(numbers)):
            number, header = document.number, document.header
            marks, score = coding.calls.standing([number]), float(scores[number])
            write([
                document.id,
                document.source_id,
                coding.calls.value(number),
                {True: "yes", False: "no", None: ""}[coding.privileged.value(number)],
                "; ".join(name for name, tagged in tags.items() if tagged[number]),
                None if isnan(score) else round(score, 4),
                "conflict" if conflicts[number] else "; ".join(sorted({mark.payload.get("how", "") for mark in marks})),
                "; ".join(sorted({mark.reviewer for mark in marks})),
                coding.notes.value(number),
                "; ".join(document.custodians),
                header.date and header.date.astimezone(zone).isoformat(),
                header.sender,
                header.subject,
                document.file_name,
            ])  # fmt: skip
            if not done % 500:
                yield Progress("Exporting", done, len(numbers))
    return len(numbers)
