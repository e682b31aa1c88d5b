from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, opened_to_cache, run
from tarapp.domain.arrays import Mask
from tarapp.domain.documents import control_number
from tarapp.domain.jobs import Job
from tarapp.matter.marking import code_in_bulk
from tarapp.matter.matter import Matter
from tarapp.matter.search.culls import cull_by_search
from tarapp.matter.search.facets import facets
from tarapp.matter.search.results import hits, results
from tarapp.matter.search.saved_searches import save_search, saved_search
from tarapp.matter.search.searching import searching
from tarapp.search.parser import parse
from tarapp.search.readback import read_back


@click.command("search")
@matter_argument
@click.argument("query", required=False)
@click.option("--saved", metavar="NAME", help="Run a saved search.")
@click.option("--limit", type=click.IntRange(0), default=20, show_default=True, help="How many hits to show.")
@click.option("--sort", type=click.Choice(["id", "date", "score"]), default="id", show_default=True)
@click.option("--facets", "with_facets", is_flag=True, help="Count the hits by custodian, type, domain and date.")
@click.option("--save", metavar="NAME", help="Save the search.")
@click.option("--tag", metavar="NAME", help="Tag every hit.")
@click.option("--cull", type=click.Choice(["hits", "rest"]), help="Cull the hits, or everything else.")
@json_option
def command(
    path: Path,
    query: str | None,
    saved: str | None,
    limit: int,
    sort: str,
    with_facets: bool,
    save: str | None,
    tag: str | None,
    cull: str | None,
    as_json: bool,
) -> None:
    """Search, and show how the search was read, how many documents it finds, and a snippet of each."""
    if (query is None) == (saved is None):
        raise click.UsageError("Give either a search or --saved NAME.")
    with opened_to_cache(path) if (save, tag, cull) == (None, None, None) else opened(path, write=True) as matter:
        query = saved_search(matter, saved) if saved is not None else query or ""
        if sort == "score":
            run(searching(matter, "score>=0"))  # it brings the scores up to date, or says why there are none
        found = run(results(matter, query, sort, descending=sort == "score"))
        numbers = found.numbers
        result: dict[str, object] = {
            "query": query,
            "meaning": read_back(parse(query)),
            "count": len(numbers),
            "with_family": found.with_family,
            "culled": found.culled,
            "unsearchable": found.unsearchable,
        }
        if with_facets:
            result |= run(_facets(matter, found.mask, as_json))
        rows = [
            {"id": hit.document.id, "date": hit.date, "title": hit.title.text, "snippet": hit.snippet.text}
            | ({"source_id": hit.document.source_id, "highlights": hit.snippet.hits} if as_json else {})
            for hit in hits(matter, query, numbers[:limit])
        ]
        if tag is not None:
            code_in_bulk(matter, numbers, tags=[(tag, True)])
        if cull:
            result["newly_culled"] = cull_by_search(matter, query, found.mask, keeping=cull == "rest").count
        if save is not None:
            save_search(matter, save, query)
    if as_json:
        emit(result | {"ids": [control_number(number) for number in numbers.tolist()], "hits": rows}, True)
    else:
        emit(result, False)
        if rows:
            emit(rows, False)


def _facets(matter: Matter, found: Mask, as_json: bool) -> Job[dict[str, object]]:
    counted = yield from facets(matter, found)
    line = counted.timeline
    dates = [(name, len(numbers)) for name, numbers in line.periods.items()] + list(line.outside.items())
    pairs = {**{str(field): counts for field, counts in counted.counts.items()}, "date": [p for p in dates if p[1]]}
    if as_json:
        return {"facets": {name: dict(counts) for name, counts in pairs.items()}}
    shown = {name: counts if name == "date" else counts[:10] for name, counts in pairs.items()}
    return {name: [f"{value} ({count:,})" for value, count in counts] for name, counts in shown.items()}
