from contextlib import closing
from pathlib import Path
from typing import Any

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.pages import Box
from tarapp.domain.redactions import FIELD_LABELS, Redaction
from tarapp.matter.ids import resolve_ids
from tarapp.matter.matter import Matter
from tarapp.matter.produce.protection import redactions_of
from tarapp.matter.produce.redaction import Canvas, checked_reason, redact, unredact
from tarapp.matter.produce.redaction_hits import finding_hits, redacting_hits
from tarapp.matter.search.searching import find
from tarapp.output.patterns import PATTERN_LABELS


@click.command("redact")
@matter_argument
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--term", "terms", multiple=True, help="A word or a phrase. End it with * to match longer words.")
@click.option("--pattern", "patterns", multiple=True, type=click.Choice(list(PATTERN_LABELS)))
@click.option("--query", help="Look for hits only in the documents that this search finds.")
@click.option("--apply", is_flag=True, help="Redact the hits. Without it they are only listed, for review.")
@click.option("--box", "boxes", metavar="PAGE:L,T,R,B", multiple=True, help="Edges as fractions of the page.")
@click.option("--field", "fields", multiple=True, type=click.Choice(list(FIELD_LABELS)))
@click.option("--reason", default="", help="It is printed on the box.")
@click.option("--remove", is_flag=True, help="Take away all of these documents' redactions.")
@json_option
def command(path: Path, ids: tuple[str, ...], reason: str, as_json: bool, **options: Any) -> None:
    """Redact terms, patterns, boxes or fields. With only IDs, list their redactions."""
    by_hits, by_hand = options["terms"] or options["patterns"], options["boxes"] or options["fields"]
    if sum(map(bool, (by_hits, by_hand, options["remove"]))) > 1:
        raise TarappError("Give terms and patterns, or boxes and fields, or --remove: one kind at a time.")
    if not (ids or by_hits):
        raise TarappError("Give a document's id, or a --term or --pattern to look for.")
    if by_hand or options["apply"]:
        checked_reason(reason)
    with opened(path, write=bool(by_hand or options["apply"] or options["remove"])) as matter:
        numbers = resolve_ids(matter, ids)
        if by_hits:
            emit(_hits(matter, numbers, reason, options), as_json)
            return
        for number in numbers:
            if options["remove"]:
                unredact(matter, number)
            elif by_hand:
                with closing(Canvas(matter, number)) as canvas:
                    boxes = [_box(typed, reason) for typed in options["boxes"]]
                    run(redact(canvas, boxes, dict.fromkeys(options["fields"], reason)))
        emit([row for number in numbers for row in _listed(matter, number)], as_json)


def _box(typed: str, reason: str) -> Redaction:
    page, _, edges = typed.partition(":")
    try:
        return Redaction(int(page) - 1, Box(*map(float, edges.split(","))), reason)
    except (ValueError, TypeError):
        raise TarappError(f"{typed!r} is not a box. Write one as 1:0.1,0.2,0.9,0.3.") from None


def _listed(matter: Matter, number: int) -> list[dict[str, str]]:
    found = redactions_of(matter.coding, number)
    boxes = [(f"{page + 1}:{','.join(map(str, box))}", reason) for page, box, reason in found.boxes]
    return [{"id": control_number(number), "where": at, "reason": why} for at, why in [*boxes, *found.fields.items()]]


def _hits(matter: Matter, numbers: list[int], reason: str, options: dict[str, Any]) -> object:
    among = matter.catalogue.mask(numbers) if numbers else matter.coding.visible
    among = among & find(matter, options["query"]) if options["query"] else among
    hits = run(finding_hits(matter, options["terms"], options["patterns"], among))
    if not options["apply"]:
        return [
            {"id": control_number(it.number), "hit": it.words, "times": it.times, "context": it.context} for it in hits
        ]
    done = run(redacting_hits(matter, hits, reason))
    return {"documents": done.documents, "boxes": done.boxes, "not_on_pages": [*map(control_number, done.unplaced)]}
