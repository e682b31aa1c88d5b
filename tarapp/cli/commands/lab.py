from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run
from tarapp.matter.lab.results import USUAL_BAND, rows
from tarapp.matter.lab.trials import MEASURES, compare


@click.command("lab")
@matter_argument
@click.option("--keywords", default="", metavar="QUERY", help="By default they are picked from the training documents.")
@click.option("--band", type=click.FloatRange(0, 1), nargs=2, default=USUAL_BAND, help="The scores to send to review.")
@click.option("--calibrated", is_flag=True, help="Apply the band to calibrated scores.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed gives another split.")
@json_option
def command(path: Path, keywords: str, band: tuple[float, float], calibrated: bool, seed: int, as_json: bool) -> None:
    """Compare ten classifiers on the coded documents."""
    low, high = sorted(band)
    with opened(path) as matter:
        comparison = run(compare(matter, keywords, seed))
    table = rows(comparison, (low, high), calibrated)
    remarks = [str(comparison.split), comparison.split.standing]
    remarks += [f"{name} did not finish. {reason}" for name, reason in comparison.failures.items()]
    if as_json:
        emit(table, True)
        click.echo("\n".join(remarks), err=True)
        return
    shown = [
        {
            "classifier": trial.name,
            **{name: str(trial.measures[name]) for name in MEASURES},
            f"scores {low:g} to {high:g}": row["in_band"],
            "responsive": row["responsive_in_band"],
        }
        for trial, row in zip(comparison.trials.values(), table, strict=True)
    ]
    emit(shown, False)
    emit(["", *remarks, "Intervals are 95%. A score above 0.5 counts as responsive.", ""], False)
    emit([f"{trial.name}: {trial.note}" for trial in comparison.trials.values()], False)
