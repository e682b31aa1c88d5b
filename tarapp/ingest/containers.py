"""Mail stores and archives, which are listed and then read a member at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tarapp.domain.signatures import OUTLOOK_STORE
from tarapp.ingest.archives import is_archive, may_be_archive
from tarapp.ingest.bombs import unpack_unless_bomb
from tarapp.ingest.entries import Listing, Span
from tarapp.ingest.limits import Allowance
from tarapp.ingest.mail.mbox import is_mbox, list_mbox

HEAD = 2048


def is_container(name: str, span: Span, head: bytes) -> bool:
    if may_be_archive(head):
        with span.open() as file:
            return is_archive(file)
    return not span.quoted and (head.startswith(OUTLOOK_STORE) or is_mbox(name, head))


class Unpacking(NamedTuple):
    name: str
    span: Span
    spool: Path
    passwords: Sequence[str]
    allowance: Allowance


def list_container(task: Unpacking) -> tuple[Listing, Allowance]:
    """Its members, and what is left of the allowance."""
    head = task.span.read(HEAD)
    if head.startswith(OUTLOOK_STORE):
        from tarapp.ingest.mail.pst import list_store

        return list_store(task.span), task.allowance
    if not may_be_archive(head):
        return list_mbox(task.span), task.allowance
    with task.span.open() as file, task.spool.open("w+b") as spool:
        return unpack_unless_bomb(task.name, file, spool, task.passwords, task.allowance), task.allowance
