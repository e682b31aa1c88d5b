from fractions import Fraction
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, level_option, matter_argument, opened
from tarapp.matter.matter import Matter
from tarapp.matter.validation import certificate, sections
from tarapp.matter.validation.planning import certificate_warning
from tarapp.matter.validation.proof import proof_of
from tarapp.matter.validation.ranked import prompt


@click.group("certificate")
def command() -> None:
    """Prove recall with random draws, which `tarapp next` and the window mix into the review."""


def _show(matter: Matter, as_json: bool) -> None:
    proof = proof_of(matter)
    reading = proof.reading if proof.goal.is_set else "No target is set. Begin with: tarapp certificate start"
    notes = {"status": reading, "prompt": prompt(matter), "awaited_hash": proof.awaited_hash}
    if as_json:
        emit({**proof.figures(), "remaining": proof.remaining, **notes}, True)
    else:
        lines = {
            "so far": proof.headline,
            **notes,
            **{name.lower(): fact for name, fact in sections.proof_facts(proof)},
        }
        emit({name: line for name, line in lines.items() if line != ""}, False)


@command.command()
@matter_argument
@level_option("--target", "The target", help="The recall to prove.  [default: 80%]")
@level_option("--confidence", "Confidence", help="The first draw fixes it.  [default: 95%]")
@json_option
def start(path: Path, target: Fraction | None, confidence: Fraction | None, as_json: bool) -> None:
    """Set or change the target, or resume the draws."""
    with opened(path, write=True) as matter:
        certificate.set_goal(matter, target, confidence)
        if warning := certificate_warning(matter):
            click.echo(warning, err=True)
        _show(matter, as_json)


@command.command()
@matter_argument
@json_option
def status(path: Path, as_json: bool) -> None:
    """The recall proven so far, and about how many documents remain."""
    with opened(path) as matter:
        _show(matter, as_json)


@command.command()
@matter_argument
@json_option
def pause(path: Path, as_json: bool) -> None:
    """Open no new batch of draws. The tally is kept, and an open batch must still be coded."""
    with opened(path, write=True) as matter:
        certificate.set_goal(matter, mixing=False)
        _show(matter, as_json)


@command.command()
@matter_argument
@click.option("--draws", type=click.IntRange(1, 50_000), help="By default, about as many as the proof needs.")
@json_option
def freeze(path: Path, draws: int | None, as_json: bool) -> None:
    """Freeze the unread pile for a batch whose seed comes from outside, and print its hash."""
    with opened(path, write=True) as matter:
        certificate.ask_for_seed(matter, draws)
        _show(matter, as_json)


@command.command("seed")
@matter_argument
@click.argument("seed")
@json_option
def give_seed(path: Path, seed: str, as_json: bool) -> None:
    """Draw the frozen batch."""
    with opened(path, write=True) as matter:
        certificate.give_seed(matter, seed)
        _show(matter, as_json)


@command.command()
@matter_argument
@click.argument("change", type=click.Choice(["wider", "same"], case_sensitive=False))
@json_option
def request(path: Path, change: str, as_json: bool) -> None:
    """Say whether the request now asks for more. "wider" returns every Not responsive call to review."""
    with opened(path, write=True) as matter:
        certificate.answer_scope(matter, change == "wider")
        _show(matter, as_json)
