import sys
from pathlib import Path

import click
import numpy as np

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened_to_cache, run
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.matter.search.term_export import check_name, contest_table, export_terms, term_table, totals
from tarapp.matter.search.terms import term_report
from tarapp.search.term_counts import TermCount
from tarapp.search.term_lists import terms_in, terms_in_file


@click.command("terms")
@matter_argument
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False, allow_dash=True), required=False)
@click.option("--term", "given", multiple=True, help="A term, in place of a file or as well.")
@click.option("--out", type=PATH, multiple=True, help="Write the report to a .csv or .pdf file.")
@click.option(
    "--with-coding", is_flag=True, help="Put precision and missed documents, which are work product, in the file."
)
@click.option("--with-culled", is_flag=True, help="Search culled documents too.")
@json_option
def command(
    path: Path,
    file: Path | None,
    given: tuple[str, ...],
    out: tuple[Path, ...],
    with_coding: bool,
    with_culled: bool,
    as_json: bool,
) -> None:
    """Count the hits of each term in FILE, one to a line. A FILE of - is standard input."""
    piped = file == Path("-")
    terms = terms_in(sys.stdin.read()) if piped else terms_in_file(file) if file else []
    for destination in out:
        check_name(destination)
        if file and destination.resolve() == file.resolve():
            raise TarappError(f"The report would replace the list of terms, {file.name}. Choose another name.")
    with opened_to_cache(path) as matter:
        report = run(term_report(matter, [*terms, *given], with_culled))
    for destination in out:
        run(export_terms(report, destination, with_coding))
    if as_json:
        result = {
            "terms": [_counted(count) for count in report.terms],
            "total": _counted(report.total),
            "repeated": report.repeats,
            "searched": int(report.searched.sum()),
            "culled": report.culled,
            "unsearchable": int(report.unsearchable.sum()),
            "responsive": report.responsive,
            "missed": [control_number(number) for number in np.flatnonzero(report.missed).tolist()],
            "classifier": report.contest,
        }
        emit(result, True)
        return
    for table in filter(None, (term_table(report, True), contest_table(report))):
        emit([dict(zip(table.columns, row, strict=True)) for row in table.rows], False)
        click.echo()
    emit(dict(totals(report, True)), False)


def _counted(count: TermCount) -> dict[str, object]:
    return {
        "term": count.term,
        "hits": len(count.hits),
        "with_family": count.with_family,
        "unique": len(count.unique),
        "coded": count.coded,
        "responsive": count.responsive,
        "precision": count.precision,
    }
