from pathlib import Path

import click

from tarapp.cli.common import FILE, PATH, emit, json_option, opened, run
from tarapp.domain.errors import TarappError


@click.command("demo")
@click.argument("path", metavar="[MATTER]", type=PATH, required=False)
@click.option("--qrels", type=FILE, help="MATTER's answers, if they are not its own calls.")
@click.option("--topic", default="", help="Which topic of the qrels file.")
@click.option("--query", "request", default="", help="The wording of the request. By default, MATTER's own.")
@click.option("--keywords", default="", metavar="QUERY", help="A search to race against.")
@click.option("--no-window", is_flag=True, help="Play to the end at once, and print the figures. --json does too.")
@click.option("--error-rate", type=click.FloatRange(0, 0.5), help="With no window: the reviewer's. [default: 0.05]")
@click.option("--seed", type=click.IntRange(0), help="With no window: makes the play repeatable.")
@json_option
@click.pass_context
def command(
    context: click.Context,
    path: Path | None,
    qrels: Path | None,
    topic: str,
    request: str,
    keywords: str,
    no_window: bool,
    error_rate: float | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Open a guided tour of a fictional matter, or of any MATTER whose answers are known."""
    if not path and (qrels or topic or request or keywords):
        raise TarappError("Name the matter to play. The fictional one has its own request, keywords and answers.")
    if topic and not qrels:
        raise TarappError("A topic needs the --qrels file that lists it.")
    if not (no_window or as_json):
        if error_rate is not None or seed is not None:
            raise TarappError("--error-rate and --seed need --no-window. In the window, set the rate below the charts.")
        context.obj(path, {"qrels": qrels, "topic": topic, "request": request, "keywords": keywords} if path else {})
        return
    from tarapp.matter.demo.answers import FICTION, answers_of, read_demo_scans
    from tarapp.matter.demo.building import demo_matter
    from tarapp.matter.demo.play import USUAL_ERROR, Play
    from tarapp.matter.demo.standing import standing_of

    matter, answers = (opened(path), None) if path else run(demo_matter())
    with matter:
        if answers:
            read_demo_scans(matter)
        answers = answers or answers_of(matter, qrels, topic, request, keywords)
        play = Play(matter, answers, USUAL_ERROR if error_rate is None else error_rate, seed)
        with play.matter:
            run(play.to_the_end())
            emit({"fictional": answers.fictional, **standing_of(play).figures()}, as_json)
    if answers.fictional:
        click.echo(FICTION, err=True)
