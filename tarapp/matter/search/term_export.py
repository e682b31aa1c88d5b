"""Sets out a term report, for the window and for files."""

from pathlib import Path

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job
from tarapp.matter.search.terms import TermReport
from tarapp.output.report import Block, Bullets, Facts, Heading, Paragraph, Report, Table, writing
from tarapp.output.tables import write_csv
from tarapp.search.parser import parse
from tarapp.search.readback import read_back

FILE_KINDS = "PDF (*.pdf);;CSV (*.csv)"
NOT_A_SAMPLE = "The coded documents are not a random sample, so these figures describe them alone."


def term_table(report: TermReport, with_coding: bool) -> Table:
    columns = ["Term", "Hits", "With family", "Unique hits", "Coded", "Responsive", "Precision, %"]
    rows = [
        [
            *(count.term, len(count.hits), count.with_family, len(count.unique), count.coded, count.responsive),
            None if count.precision is None else round(100 * count.precision),
        ]
        for count in (*report.terms, report.total)
    ]
    shown = len(columns) if with_coding and report.coded else 4
    return Table(columns[:shown], [row[:shown] for row in rows], total=True)


def totals(report: TermReport, with_coding: bool) -> list[tuple[str, int]]:
    rows = [
        ("Documents searched", int(report.searched.sum())),
        ("Documents with a hit", len(report.total.hits)),
        ("With their families", report.total.with_family),
        ("Documents with no hit", int(report.searched.sum()) - len(report.total.hits)),
        ("Unsearchable documents", int(report.unsearchable.sum())),
    ]
    if report.culled:
        rows.append(("Culled, and not searched", report.culled))
    if with_coding and report.coded:
        rows += [("Coded responsive", report.responsive), ("Responsive, and hit by no term", int(report.missed.sum()))]
    return rows


def contest_table(report: TermReport) -> Table | None:
    if not (contest := report.contest):
        return None
    rows: list[list[object]] = []
    for name, alone in (("The terms", contest.terms_only), ("The classifier", contest.classifier_only)):
        found = contest.both + alone
        precision = round(100 * found / contest.picks) if contest.picks else None
        rows.append([name, contest.picks, found, precision, report.responsive - found, alone])
    return Table(["Method", "Picked", "Responsive", "Precision, %", "Missed", "Found by it alone"], rows)


def contest_note(report: TermReport) -> str:
    return (
        f"Among the {plural(report.coded, 'coded document')}, the classifier picks as many as the terms hit, "
        f"judging each without having seen its call. {NOT_A_SAMPLE}"
    )


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".pdf", ".html"):
        raise TarappError(f"The name {path.name!r} must end in .csv, .pdf or .html.")


def export_terms(report: TermReport, path: Path, with_coding: bool = False) -> Job[None]:
    """Figures that come from calls are work product, so they are left out unless they are asked for."""
    check_name(path)
    table, contest = term_table(report, with_coding), contest_table(report) if with_coding else None
    if path.suffix.lower() == ".csv":
        compared = [(), contest.columns, *contest.rows] if contest else []
        rows = [*table.rows, (), *totals(report, with_coding), *compared]
        write_csv(path, table.columns, rows)
        return
    notes = [
        "Hits are documents, not occurrences. A family is an email with its attachments.",
        "A unique hit is a document that no other term finds.",
        "An unsearchable document has no text, or text that could be read only in part.",
        "Every word is indexed. Case, accents and punctuation are ignored.",
    ]
    if report.repeats:
        notes.append(f"Given more than once, and counted once: {'; '.join(report.repeats)}.")
    blocks: list[Block] = [Facts(totals(report, with_coding)), Heading("Terms"), table, Bullets(notes)]
    if contest:
        blocks += [Heading("The terms and the classifier"), contest, Paragraph(contest_note(report), "small")]
    elif with_coding and report.coded:
        blocks.append(Paragraph(NOT_A_SAMPLE, "small"))
    meanings = [(count.term, read_back(parse(count.term))) for count in report.terms]
    blocks += [Heading("How each term was read"), Table(["Term", "Meaning"], meanings)]
    made = f"{report.made.day} {report.made:%B %Y, %H:%M %Z}"
    footer = "Attorney work product" if with_coding and report.coded else ""
    yield from writing(Report("Search term report", f"{report.matter}, {made}", blocks, footer), path)
