from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
import numpy as np

from tarapp.cli.common import emit, emit_each, json_option, matter_argument, opened
from tarapp.domain.documents import control_number


@click.command("documents")
@matter_argument
@click.option("--query", help="List only the documents that this search finds.")
@click.option("--text", "with_text", is_flag=True, help="Include each document's text.")
@json_option
def command(path: Path, query: str | None, with_text: bool, as_json: bool) -> None:
    """List the documents of a matter."""
    with opened(path) as matter:
        coding, zone = matter.coding, matter.time_zone
        chosen = coding.visible
        if query is not None:
            from tarapp.matter.search.searching import find

            chosen = chosen & find(matter, query)
        numbers = np.flatnonzero(chosen)
        texts = matter.texts(numbers if with_text else [])
        rows = (
            {
                "id": document.id,
                "source_id": document.source_id,
                "source_path": document.source_path,
                "parent_id": document.parent and control_number(document.parent),
                "file_name": document.file_name,
                "type": document.kind,
                "subject": document.header.subject,
                "from": document.header.sender,
                "to": document.header.to,
                "cc": document.header.cc,
                "bcc": document.header.bcc,
                "date": document.header.date and document.header.date.astimezone(zone).isoformat(),
                "custodians": document.custodians,
                "problem": document.problem,
                "detail": document.detail,
                "call": coding.calls.value(document.number),
                "privileged": coding.privileged.value(document.number),
                "tags": coding.tags(document.number),
                "text": next(texts, None),
            }
            for document in matter.documents(numbers)
        )
        if as_json:
            emit_each(rows)
        else:
            emit([_brief(row) | ({"text": row["text"]} if with_text else {}) for row in rows], False)


def _brief(row: Mapping[str, Any]) -> dict[str, object]:
    shown = {"date": (row["date"] or "")[:10], "from": row["from"][:40], "title": row["subject"] or row["file_name"]}
    return {name: row[name] for name in ("id", "call", "problem")} | shown
