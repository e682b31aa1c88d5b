from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened
from tarapp.domain.documents import control_number
from tarapp.matter.produce.privilege import PrivilegeLearner, PrivilegeQueue, why_suspected


@click.command("privilege-queue")
@matter_argument
@click.option("--count", type=click.IntRange(1), default=50)
@json_option
def command(path: Path, count: int, as_json: bool) -> None:
    """List the possibly privileged documents that nobody has cleared, in the order to read them."""
    with opened(path) as matter:
        matter.part(PrivilegeLearner).update()
        numbers = PrivilegeQueue(matter).upcoming(count).tolist()
        reasons = zip(numbers, why_suspected(matter, numbers), strict=True)
    emit([{"id": control_number(number), "why": why} for number, why in reasons], as_json)
