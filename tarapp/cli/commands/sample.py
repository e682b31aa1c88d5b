from pathlib import Path
from typing import Any

import click
import numpy as np

from tarapp.cli.common import FILE, PATH, emit, json_option, matter_argument, opened, run
from tarapp.cli.measuring import subject_of, subject_options
from tarapp.domain.documents import control_number
from tarapp.matter.matter import Matter
from tarapp.matter.validation import planning, sampling, sections
from tarapp.matter.validation.finds import assess_finds, finds_of
from tarapp.matter.validation.population import count
from tarapp.matter.validation.report import export_summary
from tarapp.matter.validation.results import result_of, results_of
from tarapp.matter.validation.samples import Purpose, sample_named

_name = click.argument("name", metavar="SAMPLE")


@click.group("sample")
def command() -> None:
    """Draw, code and read random samples and audits."""


def _show(matter: Matter, name: str, as_json: bool) -> None:
    result = result_of(matter, sample_named(matter, name))
    sample = result.sample
    if as_json:
        emit({**result.figures(), "waiting": [control_number(number) for number in sample.waiting]}, True)
        return
    lines = {"sample": sample.title, "status": result.warning or result.state, "counts": result.counts}
    hashes = {"population hash": [stratum["hash"] for stratum in sample.design["strata"]]}
    emit(
        {**lines, **{name.lower(): fact for name, fact in sections.sample_facts(matter, result, True)}, **hashes}, False
    )
    table = sections.strata_table(result)
    emit([dict(zip(table.columns, row, strict=True)) for row in table.rows], False)


@command.command()
@matter_argument
@click.argument("kind", type=click.Choice([purpose.value for purpose in Purpose], case_sensitive=False))
@click.option("--size", type=int, help="How many documents to draw.")
@click.option("--until", type=click.IntRange(1), help="For a control set: stop once this many are responsive.")
@click.option("--train", is_flag=True, help="Let the model train on a richness sample. It is then no control set.")
@click.option("--wait-for-seed", is_flag=True, help="Only freeze the population, and print its hash.")
@click.option("--seed", help="A seed that is already known. The report discloses that it was.")
@subject_options
@json_option
def draw(
    path: Path,
    kind: str,
    size: int | None,
    until: int | None,
    train: bool,
    wait_for_seed: bool,
    seed: str | None,
    as_json: bool,
    **measured: Any,
) -> None:
    """Freeze a population, and draw from it."""
    if wait_for_seed and seed is not None:
        raise click.UsageError("Give --seed or --wait-for-seed, not both.")
    with opened(path, write=True) as matter:
        order = sampling.Order(Purpose(kind), size, until or 0, not train, subject_of(matter, **measured))
        warning = "" if order.subject or until else planning.plan_sample(matter, order.purpose, size).warning
        job = sampling.freeze_sample(matter, order) if wait_for_seed else sampling.draw_sample(matter, order, seed)
        name = run(job).name
        if warning:
            click.echo(warning, err=True)
        _show(matter, name, as_json)


@command.command("seed")
@matter_argument
@_name
@click.argument("seed")
@json_option
def give_seed(path: Path, name: str, seed: str, as_json: bool) -> None:
    """Draw a frozen sample, with a seed from dice or the other side."""
    with opened(path, write=True) as matter:
        sampling.seed_sample(matter, name, seed)
        _show(matter, name, as_json)


@command.command("next")
@matter_argument
@_name
@json_option
def waiting(path: Path, name: str, as_json: bool) -> None:
    """List a sample's documents that still need a call."""
    with opened(path) as matter:
        emit([control_number(number) for number in sample_named(matter, name).waiting], as_json)


@command.command()
@matter_argument
@_name
@click.argument("calls", metavar="FILE", type=FILE)
@json_option
def code(path: Path, name: str, calls: Path, as_json: bool) -> None:
    """Take a sample's calls from a table of id and call, attesting that each document was read."""
    with opened(path, write=True) as matter:
        sampling.answer_from_file(matter, name, calls)
        _show(matter, name, as_json)


@command.command()
@matter_argument
@_name
@click.option("--reason", required=True, help="It is disclosed in the report.")
@json_option
def abandon(path: Path, name: str, reason: str, as_json: bool) -> None:
    """Give a sample up. It stays on record."""
    with opened(path, write=True) as matter:
        sampling.abandon_sample(matter, name, reason)
        _show(matter, name, as_json)


@command.command()
@matter_argument
@_name
@click.option("--summary", type=PATH, help="Also save a summary to serve, as .pdf or .html.")
@json_option
def show(path: Path, name: str, summary: Path | None, as_json: bool) -> None:
    """A sample's counts and result."""
    with opened(path) as matter:
        if summary:
            run(export_summary(matter, name, summary))
        _show(matter, name, as_json)


@command.command("list")
@matter_argument
@json_option
def attempts(path: Path, as_json: bool) -> None:
    """Every attempt, finished or not."""
    with opened(path) as matter:
        results = results_of(matter)
        table = sections.attempts_table(matter, results)
        rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
        emit([result.figures() for result in results] if as_json else rows, as_json)


@command.command()
@matter_argument
@click.option("--hot", type=bool, metavar="yes|no", help="Record whether any of them is Hot.")
@click.option("--new-kind", type=bool, metavar="yes|no", help="Record whether any is of a new kind.")
@json_option
def finds(path: Path, hot: bool | None, new_kind: bool | None, as_json: bool) -> None:
    """The responsive documents that samples and draws found."""
    if (hot is None) != (new_kind is None):
        raise click.UsageError("Answer both --hot and --new-kind.")
    with opened(path, write=hot is not None) as matter:
        if hot is not None and new_kind is not None:
            assess_finds(matter, hot, new_kind)
        found = finds_of(matter)
    ids = [control_number(number) for number in np.flatnonzero(found.documents).tolist()]
    emit(
        {"documents": ids, "unassessed": count(found.unassessed), "hot": found.hot, "new_kind": found.new_kind}, as_json
    )
