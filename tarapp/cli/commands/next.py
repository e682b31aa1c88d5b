from contextlib import ExitStack
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, opened_to_cache
from tarapp.domain.documents import control_number
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner
from tarapp.matter.review.queues import STANDARD, Queue
from tarapp.matter.validation.proof import goal_of

_QUEUES = {queue.name: queue for queue in STANDARD}


@click.command("next")
@matter_argument
@click.option("--count", type=click.IntRange(1), default=1, help="How many documents to list.")
@click.option("--queue", type=click.Choice(list(_QUEUES)), default="likely", show_default=True)
@json_option
def command(path: Path, count: int, queue: str, as_json: bool) -> None:
    """List the documents to read next."""
    with ExitStack() as stack:
        matter = stack.enter_context(opened_to_cache(path))
        # Random draws may be due, and they go in the ledger.
        if matter.store.read_only and queue == Queue.name and goal_of(matter).is_set:
            stack.close()
            matter = stack.enter_context(opened(path, write=True))
        matter.part(Learner).update()
        source = matter.part(Review) if queue == Queue.name else _QUEUES[queue](matter)
        emit([control_number(number) for number in source.upcoming(count)], as_json)
