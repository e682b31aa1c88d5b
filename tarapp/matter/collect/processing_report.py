"""The papers that come of collecting: the processing report, lists of items, and a production's deficiencies."""

from collections import Counter
from datetime import datetime
from pathlib import Path

from tarapp.domain.arrays import Numbers
from tarapp.domain.counting import plural
from tarapp.domain.jobs import Job, Progress
from tarapp.loadfile.deficiencies import DEFICIENCY_COLUMNS
from tarapp.matter.collect.collecting import (
    ITEM_COLUMNS,
    TOTAL_COLUMNS,
    account,
    deficiencies,
    item_row,
    items,
    total_row,
)
from tarapp.matter.matter import Matter
from tarapp.output.report import Block, Bullets, Heading, Paragraph, Report, Table, writing
from tarapp.output.tables import csv_rows, write_csv

_LISTED = 2000
_METHOD = (
    "Sources were only read. Each file's type was told by its content, and it is kept under its SHA-256 hash.",
    "Mail stores and archives are containers. Attachments and embedded files are documents of their parent's family.",
    "Duplicates were judged on whole families, across all custodians, and every custodian and path is kept. Emails "
    "were compared on sender, recipients, blind copies, date, subject, body and attachments; files on their bytes.",
    "Rows of load files were never dropped as duplicates.",
    "System files, links, digital signatures and emails' logos were excluded, as was whatever was culled.",
    "A file that could not be read in full is still a document, and is listed as a problem.",
)


def save_processing_report(matter: Matter, path: Path) -> Job[None]:
    yield Progress("Counting")
    found = account(matter)
    totals, problems = found.whole.totals, found.whole.problems
    summary = (
        f"The sources held {plural(totals.items, 'item')}: {plural(totals.documents)} for review, "
        f"{plural(totals.duplicates, 'duplicate')}, {plural(totals.containers, 'container')} "
        f"and {totals.excluded:,} excluded. "
        f"Of the documents, {totals.problems:,} could not be read in full."
    )
    sources = [
        (source.path + ("" if source.finished else " (not finished)"), *total_row(share.totals))
        for source, share in found.sources
    ]
    custodians = [(name, *total_row(share.totals)) for name, share in found.custodians]
    blocks: list[Block] = [
        Paragraph(summary, "callout"),
        Heading("Sources"),
        Table(("Source", *TOTAL_COLUMNS), [*sources, ("Total", *total_row(totals))], total=True),
        Heading("Custodians"),
        Table(("Custodian", *TOTAL_COLUMNS), [*custodians, ("Total", *total_row(totals))], total=True),
        Heading("Types and dates"),
        Table(("Type", "Documents"), [(kind.label, int(mask.sum())) for kind, mask in found.kinds]),
        found.dates,
    ]
    if found.culls:
        rows = [(cull.reason, cull.count, cull.reviewer, _day(matter, cull.time)) for cull in found.culls]
        blocks += [Heading("Culling"), Table(("Reason", "Documents", "By", "On"), rows)]
        blocks.append(Paragraph("A document that two culls cover is counted once among the excluded.", "small"))
    if found.problems:
        blocks += [
            Heading("Problems"),
            Table(("Problem", "Documents"), [(problem.label, int(mask.sum())) for problem, mask in found.problems]),
            Table(ITEM_COLUMNS[1:], [item_row(item)[1:] for item in items(matter, problems[:_LISTED])]),
        ]
    if len(problems) > _LISTED:
        blocks.append(Paragraph(f"The first {_LISTED:,} are listed. The whole list can be saved as CSV.", "small"))
    blocks += [Heading("Method"), Bullets(_METHOD)]
    yield from writing(Report("Processing report", _subtitle(matter), blocks), path)


def save_items(matter: Matter, ids: Numbers, path: Path) -> Job[None]:
    with csv_rows(path, ITEM_COLUMNS) as write:
        for done, item in enumerate(items(matter, ids)):
            write(item_row(item))
            if not done % 1000:
                yield Progress("Saving the list", done, len(ids))


def save_deficiencies(matter: Matter, path: Path) -> Job[None]:
    """It goes to the other side, so it holds only what their own load files say."""
    found = deficiencies(matter)
    if path.suffix.lower() == ".csv":
        write_csv(path, DEFICIENCY_COLUMNS, found)
        return
    counts = Counter(deficiency.fault.value for deficiency in found)
    blocks = [Table(("Deficiency", "Count"), sorted(counts.items())), Table(DEFICIENCY_COLUMNS, found)]
    today = _day(matter, datetime.now(matter.time_zone))
    report = Report(
        "Deficiencies in the production received", today, blocks if found else [Paragraph("None was found.")]
    )
    yield from writing(report, path)


def _subtitle(matter: Matter) -> str:
    return f"{matter.name}, {_day(matter, datetime.now(matter.time_zone))}. Dates are in {matter.time_zone.key}."


def _day(matter: Matter, time: datetime) -> str:
    return f"{time.astimezone(matter.time_zone):%Y-%m-%d}"
