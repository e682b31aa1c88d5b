from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, opened_to_cache, run
from tarapp.matter.review.steering import accept_terms, accepted_terms, withdraw_term
from tarapp.matter.search.related import related, train_vectors


@click.command("related")
@matter_argument
@click.argument("question", default="")
@click.option("--count", type=click.IntRange(1, 1000), default=15, show_default=True, help="How many terms to list.")
@click.option("--background", type=PATH, metavar="FOLDER", help="Train afresh, with this folder of background reading.")
@click.option("--retrain", is_flag=True, help="Train afresh on the matter alone.")
@click.option("--accept", metavar="TERM", multiple=True, help="Let a term steer the ranking.")
@click.option("--withdraw", metavar="TERM", multiple=True, help="Take an accepted term back.")
@click.option("--accepted", is_flag=True, help="List the accepted terms.")
@json_option
def command(
    path: Path,
    question: str,
    count: int,
    background: Path | None,
    retrain: bool,
    accept: tuple[str, ...],
    withdraw: tuple[str, ...],
    accepted: bool,
    as_json: bool,
) -> None:
    """Suggest terms for a search or, with no QUESTION, for the request.

    QUESTION may also be an analogy, "a is to b as c is to ?", or a sum, "a + b - c".
    """
    training = background is not None or retrain
    with opened(path, write=True) if accept or withdraw or training else opened_to_cache(path) as matter:
        accept_terms(matter, accept)
        for term in withdraw:
            withdraw_term(matter, term)
        trained = run(train_vectors(matter, background)) if training else None
        if not question and (accept or withdraw or accepted):
            emit(accepted_terms(matter), as_json)
        elif not question and trained:
            emit({"terms": len(trained.terms)}, as_json)
        else:
            found = run(related(matter, question, count))
            for seed in found.unknown:
                click.echo(f"“{seed}” is too rare in this matter to have been learnt.", err=True)
            emit([asdict(suggestion) for suggestion in found.suggestions], as_json)
