"""Walks a folder in a fixed order, naming each file's custodian."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tarapp.domain.items import Problem
from tarapp.ingest.entries import Entry, Span, Unread, mark_of

LINK = Unread(None, "A link or a device, not a file. Links are not followed.")
SYSTEM_FILE = Unread(None, "A system file.")
_SYSTEM_NAME = re.compile(
    r"thumbs\.db|ehthumbs\.db|desktop\.ini|\.ds_store|\.localized|\._.+|~\$.+|\.~lock\..+#"
    r"|dovecot(\.(list\.)?index.*|\.mailbox\.log|-(uidlist|uidvalidity.*|keywords|acl|acl-list))|maildirfolder|.+\.msf",
    re.IGNORECASE,
)
# Top folders with such names belong to one person: they are not people.
_NOT_A_PERSON = re.compile(
    r"cur|new|tmp|inbox|outbox|drafts|(sent|deleted)([ _]?(items|mail|messages))?|all[ _]documents|(my )?documents"
    r"|desktop|downloads|pictures|attachments|e?-?mails?|scans|natives?|images|text|data|(vol)?\d+|\..*|__macosx",
    re.IGNORECASE,
)
_MAILBOX = re.compile(r"(.+)\.(pst|ost|mbox)", re.IGNORECASE)
_DIGITS = re.compile(r"(\d+)")


def printable(name: str) -> str:
    """A name that can be stored, even one that the file system holds as broken bytes."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()


def is_system_file(name: str, size: int) -> bool:
    if name.startswith("~$") and size > 1024:  # Office's lock files are tiny; this is someone's own
        return False
    return _SYSTEM_NAME.fullmatch(name) is not None


def custodians_by_folder(source: str, top_folders: Iterable[str]) -> Callable[[str], str]:
    """Gives the custodian of a path within a source: its top folder, unless those are one person's folders."""
    one_person = any(folder.lower() in ("inbox", "cur") for folder in top_folders)

    def custodian(path: str) -> str:
        top, below, _ = path.partition("/")
        if one_person or (below and _NOT_A_PERSON.fullmatch(top)):
            return source
        if below:
            return top
        mailbox = _MAILBOX.fullmatch(top)
        return mailbox[1] if mailbox and not _NOT_A_PERSON.fullmatch(mailbox[1]) else source

    return custodian


def walk(source: Path, custodian: str | None, passing: Callable[[str], bool] = lambda _: False) -> Iterator[Entry]:
    """Every file of a source, but those whose full path `passing` accepts."""
    name = printable(source.name)
    if not source.is_dir():
        owner = custodian or custodians_by_folder("", ())(name)
        yield _entry(str(source), name, owner, source.stat())
        return
    with os.scandir(source) as top:
        owner_of = custodians_by_folder(name, [found.name for found in top if found.is_dir()])
    stack = [(str(source), "", True)]
    while stack:
        path, within, is_folder = stack.pop()
        owner = custodian or owner_of(f"{within}/" if is_folder else within)
        try:
            if is_folder:
                with os.scandir(path) as listing:
                    inside = sorted(listing, key=_natural, reverse=True)
                prefix = f"{within}/" if within else ""
                stack += [(it.path, prefix + printable(it.name), it.is_dir(follow_symlinks=False)) for it in inside]
            elif not passing(path):
                yield _entry(path, within, owner, os.lstat(path))
        except OSError as error:
            yield Entry(within, printable(path), owner, Unread(Problem.MISSING, f"{error.strerror}."), 0)


def _entry(path: str, within: str, custodian: str, status: os.stat_result) -> Entry:
    content: Span | Unread = Span(path, 0, status.st_size)
    if not stat.S_ISREG(status.st_mode):  # a link on the client's drive may point at the attorney's own files
        content = LINK
    elif is_system_file(within.rpartition("/")[2], status.st_size):
        content = SYSTEM_FILE
    return Entry(within, printable(path), custodian, content, mark_of(path, status.st_size, status.st_mtime_ns))


def _natural(found: os.DirEntry[str]) -> tuple[list[str | int], str]:
    pieces = _DIGITS.split(found.name.casefold())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], found.name


def count_files(folder: Path, limit: float = float("inf")) -> int:
    """A folder that cannot be listed counts as one, since it will be reported."""
    count = 0
    errors: list[OSError] = []
    for _, _, files in os.walk(folder, onerror=errors.append):
        if (count := count + len(files)) >= limit:
            break
    return count + len(errors)
