from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.domain.calls import Call
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.productions import Format
from tarapp.matter.produce.findings import Concern, Stopped
from tarapp.matter.produce.production import produce
from tarapp.matter.produce.production_checks import checking
from tarapp.matter.produce.production_plan import Choice, Specification, planning

_OVERRIDES = [concern.value for concern in Concern if concern.can_be_overridden]


@click.command("produce")
@matter_argument
@click.argument("folder", type=PATH)
@click.option("--prefix", required=True, help="What each Bates number starts with.")
@click.option("--format", "kind", type=click.Choice([*map(str, Format)], case_sensitive=False), default="pdf")
@click.option("--call", "calls", multiple=True, type=click.Choice([*map(str, Call)]), help="Default: responsive.")
@click.option("--tag", default="", help="Only documents with this tag.")
@click.option("--query", default="", help="Only documents that this search finds.")
@click.option("--cutoff", type=float, help="Add the uncoded documents that score at least this.")
@click.option("--measured", is_flag=True, help="Add the uncoded ones above the cutoff last recorded in Validate.")
@click.option("--again", is_flag=True, help="Include families that earlier volumes hold.")
@click.option("--digits", default=7, help="The width of a new series of Bates numbers.")
@click.option("--start", type=int, help="The first Bates number. Default: the next free one.")
@click.option("--volume", default="", help="Its name. Default: VOL001, VOL002 and so on.")
@click.option("--legend", default="", help="Stamped on documents that have no legend of their own.")
@click.option("--profile", default="Standard", help="A saved field profile.")
@click.option("--all-natives", is_flag=True, help="Add the native wherever it holds nothing that is held back.")
@click.option("--native-tag", default="", help="Documents with this tag go natively, behind a slip sheet.")
@click.option("--check", is_flag=True, help="Only list what would stop the production.")
@click.option("--override", "overrides", multiple=True, type=click.Choice(_OVERRIDES), help="Go past this stop.")
@click.option("--reason", default="", help="Why. It is recorded with each override.")
@json_option
def command(path: Path, folder: Path, kind: str, check: bool, as_json: bool, **options: Any) -> None:
    """Write a Bates-numbered volume into a new folder inside FOLDER."""
    overrides = dict.fromkeys(map(Concern, options.pop("overrides")), reason := options.pop("reason"))
    if overrides and not reason.strip():
        raise TarappError("--override needs --reason, which is kept in the matter's record.")
    choice = Choice(
        tuple(map(Call, options.pop("calls"))), *map(options.pop, ("tag", "query", "cutoff", "again", "measured"))
    )
    specification = Specification(choice=choice, format=Format(kind), **options)
    with opened(path, write=True) as matter:
        if check:
            findings = run(checking(matter, run(planning(matter, specification))))
            emit([{"id": control_number(it.number), "stop": it.concern, "why": it.detail} for it in findings], as_json)
            return
        try:
            emit(asdict(run(produce(matter, specification, folder, overrides))), as_json)
        except Stopped as stop:
            ways = "--check lists them all. --override STOP --reason TEXT records a decision to go on."
            raise TarappError(f"{stop}\n{ways}") from stop
