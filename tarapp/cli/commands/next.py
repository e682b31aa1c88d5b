from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.domain.documents import control_number
from tarapp.matter.learning import Learner
from tarapp.matter.queues import STANDARD

_QUEUES = {queue.name: queue for queue in STANDARD}


@click.command("next")
@matter_argument
@click.option("--count", type=click.IntRange(1), default=1, help="How many documents to list.")
@click.option("--queue", type=click.Choice(list(_QUEUES)), default="likely", show_default=True)
@json_option
def command(path: Path, count: int, queue: str, as_json: bool) -> None:
    """List the documents to read next."""
    with opened(path) as matter:
        matter.part(Learner).update()
        emit([control_number(number) for number in _QUEUES[queue](matter).upcoming(count)], as_json)
