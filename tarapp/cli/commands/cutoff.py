from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run
from tarapp.cli.measuring import subject_of, subject_options
from tarapp.matter.validation import cutoff_charts, cutoffs
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.subjects import MODEL, model_subject


@click.command("cutoff")
@matter_argument
@subject_options
@click.option("--method", type=click.Choice([cutoffs.QBCB, cutoffs.TARGET_METHOD]), help="Choose it with a guarantee.")
@click.option("--control", default="", metavar="SAMPLE", help="By default, the latest control set.")
@click.option("--record", is_flag=True, help="Freeze the scores and the selection, for the report.")
@click.option("--code", is_flag=True, help="Record it, and code the selected unread documents responsive in bulk.")
@click.option("--rounds", is_flag=True, help="Also show the model round by round. This is monitoring, not proof.")
@json_option
def command(
    path: Path, method: str | None, control: str, record: bool, code: bool, rounds: bool, as_json: bool, **measured: Any
) -> None:
    """Measure a score cutoff, a search or a tag on a control set."""
    if method and measured["at"] is not None:
        raise click.UsageError("Give --at or --method, not both.")
    with opened(path, write=record or code or bool(measured["scores"])) as matter:
        subject, goal = subject_of(matter, **measured) or model_subject(matter), goal_of(matter)
        sample = cutoffs.control_for(matter, subject, control)
        if rounds and subject.kind != MODEL:
            raise click.UsageError("--rounds applies only to this matter's own model.")
        subject = cutoffs.with_guarantee(matter, sample, subject, method) if method else subject
        confusion = cutoffs.confusion_on(sample, subject.chosen)
        result: dict[str, object] = {
            "control_set": sample.name,
            "cutoff": max(subject.cutoff, -1e30) if subject.ranked else None,
            "selected": count(subject.chosen & population_of(matter).covered),
            **asdict(confusion),
            **{name: asdict(one) if as_json else one for name, one in confusion.measures(sample.alpha).items()},
            "basis": cutoffs.guarantee(method or cutoffs.BY_HAND, goal.target, goal.confidence) * subject.ranked,
            "warning": cutoffs.warning(matter, sample, confusion),
        }
        if record or code:
            measurement = cutoffs.record_measurement(matter, sample, subject, method or cutoffs.BY_HAND)
            result |= {"recorded": measurement.name, "coded": cutoffs.code_selected(matter, measurement) if code else 0}
        columns, rows = run(cutoff_charts.rounds_chart(matter, sample, subject.cutoff)).table() if rounds else ([], [])
    by_round = [dict(zip(columns[:5], row, strict=False)) for row in rows]
    emit({**result, "rounds": by_round} if as_json else result, as_json)
    if not as_json:
        emit(by_round, False)
