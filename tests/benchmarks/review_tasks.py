"""Review tasks with known answers."""

import csv
import gzip
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np

from tarapp.domain.calls import Call, How
from tarapp.domain.jobs import finish
from tarapp.matter.coding import CALL
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.ids import resolve_ids
from tarapp.matter.matter import Matter
from tarapp.matter.review.simulation import read_answers
from tarapp.store.sources import item_groups, load_items

# The largest subject folders of the Enron mail, one for each custodian and kind. A folder is the answer key, and the
# model never sees it: features come from the subject, the participants and the text.
FOLDERS = (
    "farmer-d/logistics",
    "lokay-m/tw_commercial_group",
    "kitchen-l/_americas_esvl",
    "farmer-d/tufco",
    "kaminski-v/resumes",
    "heard-m/inbox/master_netting",
)


@dataclass(frozen=True)
class Task:
    name: str
    matter: Matter
    responsive: set[int]
    start: list[int]
    listed: dict[str, str] = field(default_factory=dict)  # its row of tasks.tsv, with the peers' results

    @property
    def size(self) -> int:
        return int(self.matter.catalogue.present.sum())


def labelled_tasks(scratch: Path) -> Iterator[Task]:
    """Matters are built in `scratch`, and used again if they are there."""
    root = Path(os.environ["TARAPP_DATA"]) / "review"
    rows = csv.DictReader((root / "tasks.tsv").read_text().splitlines(), delimiter="\t")
    for collection, tasks in groupby(rows, lambda row: row["collection"]):
        path = scratch / f"{collection}.tarproj"
        if not path.exists():
            source = path.with_suffix(".jsonl")
            source.write_bytes(gzip.decompress((root / collection / "docs.jsonl.gz").read_bytes()))
            with Matter.create(path) as matter:
                finish(import_sources(matter, [source]))
        with Matter.open(path) as matter:
            for row in tasks:
                responsive = read_answers(matter, root / collection / "qrels.tsv", row["topic"])
                start = resolve_ids(matter, [row["start_responsive"], row["start_not_responsive"]])
                yield Task(f"{collection} {row['topic']}", matter, responsive, start, row)


def folder_tasks(path: Path) -> Iterator[Task]:
    """From a matter that holds the Enron maildir."""
    with Matter.open(path) as matter:
        groups = [ids for _, _, disposition, ids, _ in item_groups(matter.store) if disposition]
        items = list(load_items(matter.store, np.concatenate(groups)))
        for folder in FOLDERS:
            filed = {item.document for item in items if item.source_path.rpartition("/")[0].endswith(folder)} - {None}
            yield Task(folder, matter, filed, [int(np.random.default_rng(0).choice(sorted(filed)))])


def read_elsewhere(matter: Matter, numbers, responsive: set[int], **details) -> None:
    """Record true calls at once, as a reviewer who attests an import does."""
    numbers = np.asarray(numbers)
    truth = np.isin(numbers, list(responsive))
    for call, chosen in ((Call.RESPONSIVE, numbers[truth]), (Call.NOT_RESPONSIVE, numbers[~truth])):
        if len(chosen):
            matter.mark(CALL, chosen, call, how=How.IMPORTED, attested=True, **details)
