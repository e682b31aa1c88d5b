"""The options with which validation commands name what to measure."""

from collections.abc import Callable
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar

import click

from tarapp.cli.common import FILE
from tarapp.matter.matter import Matter
from tarapp.matter.validation import subjects
from tarapp.matter.validation.subjects import Subject

F = TypeVar("F", bound=Callable[..., Any])


def subject_options(command: F) -> F:
    for option in (
        click.option("--at", type=float, metavar="CUTOFF", help="Select the documents with at least this score."),
        click.option("--scores", type=FILE, help="Measure another product's scores: a table of id and score."),
        click.option("--tag", help="Measure the documents with this tag."),
        click.option("--query", help="Measure a keyword search."),
    ):
        command = option(command)
    return command


def subject_of(
    matter: Matter, query: str | None, tag: str | None, scores: Path | None, at: float | None
) -> Subject | None:
    """None if no option names one. A cutoff alone names the model."""
    if sum(given is not None for given in (query, tag, scores)) > 1:
        raise click.UsageError("Give only one of --query, --tag and --scores.")
    if at is not None and (query is not None or tag is not None or not isfinite(at)):
        raise click.UsageError("--at takes a number, and applies only to scores.")
    if query is not None:
        return subjects.search_subject(matter, query)
    if tag is not None:
        return subjects.tag_subject(matter, tag)
    if at is None:
        return subjects.import_scores(matter, scores) if scores else None
    return replace(subjects.import_scores(matter, scores) if scores else subjects.model_subject(matter), cutoff=at)
