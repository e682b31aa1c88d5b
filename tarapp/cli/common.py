"""What every command shares: opening the matter, showing progress and printing the result."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import orjson

from tarapp.domain.errors import PassphraseError, TarappError
from tarapp.domain.jobs import Job, Progress, finish
from tarapp.stats.levels import level

if TYPE_CHECKING:
    from tarapp.matter.matter import Matter

T = TypeVar("T")
PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, exists=True, dir_okay=False)


def _matter_path(_context: object, _argument: object, path: Path) -> Path:
    """The suffix may be left off. A matter made without it could not be opened in the window."""
    return path if path.suffix or path.is_file() else Path(f"{path}.tarproj")


matter_argument = click.argument("path", metavar="MATTER", type=PATH, callback=_matter_path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def level_option(name: str, title: str, **settings: Any) -> Callable[[Any], Any]:
    """Takes 80, 80% or 0.8, and gives the command a Fraction."""

    def read(_context: object, _option: object, typed: str | None) -> Fraction | None:
        return None if typed is None else level(typed, title)

    return click.option(name, callback=read, show_default=True, **settings)


def opened(path: Path, write: bool = False, create: bool = False) -> "Matter":
    """The matter, to use in a `with`. Without `write`, it may be open in the window meanwhile."""
    from tarapp.matter.matter import Matter
    from tarapp.matter.safety.backups import Backups

    if create and not path.exists():
        matter = Matter.create(path, os.environ.get("TARAPP_PASSPHRASE"))
    else:
        matter = unlocking(lambda passphrase: Matter.open(path, passphrase, not (write or create)))
    if later := matter.part(Backups).missing:
        click.echo(f"A backup holds later work than this file. Get it back with tarapp restore: {later.path}", err=True)
    return matter


def opened_to_cache(path: Path) -> "Matter":
    """For a command that changes no work, but has something slow to keep for next time."""
    try:
        return opened(path, write=True)
    except PassphraseError:
        raise
    except TarappError:  # it is read-only, or open in the window
        return opened(path)


def unlocking(attempt: Callable[[str | None], T]) -> T:
    """Try with TARAPP_PASSPHRASE or with none, and ask at a terminal if one is needed."""
    passphrase = os.environ.get("TARAPP_PASSPHRASE")
    try:
        return attempt(passphrase)
    except PassphraseError as error:
        if passphrase:
            raise
        if not sys.stdin.isatty():
            raise PassphraseError(f"{error} Put it in TARAPP_PASSPHRASE.") from error
    return attempt(click.prompt("Passphrase", hide_input=True, err=True))


def new_passphrase() -> str:
    if passphrase := os.environ.get("TARAPP_NEW_PASSPHRASE"):
        return passphrase
    if not sys.stdin.isatty():
        raise PassphraseError("Put the new passphrase in TARAPP_NEW_PASSPHRASE.")
    return str(click.prompt("New passphrase", hide_input=True, confirmation_prompt=True, err=True))


def run(job: Job[T]) -> T:
    """Run a job, with its progress on standard error: in place on a terminal, now and then elsewhere."""
    terminal, shown = sys.stderr.isatty(), time.monotonic()

    def report(progress: Progress) -> None:
        nonlocal shown
        if time.monotonic() - shown > (0.2 if terminal else 5):
            shown = time.monotonic()
            click.echo(f"\r{progress}\x1b[K" if terminal else progress, nl=not terminal, err=True)

    try:
        return finish(job, report)
    finally:
        if terminal:
            click.echo("\r\x1b[K", nl=False, err=True)


def emit(result: Any, as_json: bool) -> None:
    """Print a mapping as named lines, a list of mappings as a table, and any other list one to a line."""
    if as_json:
        click.echo(orjson.dumps(result, default=str, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS))
    elif isinstance(result, Mapping):
        click.echo("\n".join(f"{name.replace('_', ' ')}: {_plain(value)}" for name, value in result.items()))
    elif result and isinstance(result[0], Mapping):
        rows = [[name.replace("_", " ") for name in result[0]], *([*map(_plain, row.values())] for row in result)]
        widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
        click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    elif result:
        click.echo("\n".join(map(_plain, result)))
    else:
        click.echo("There is nothing to list.", err=True)


def emit_each(rows: Iterator[Mapping[str, object]]) -> None:
    """Print a JSON list without ever holding all of it."""
    before = b""
    click.echo(b"[", nl=False)
    while some := list(islice(rows, 100)):
        click.echo(before + orjson.dumps(some)[1:-1], nl=False)
        before = b","
    click.echo(b"]")


def _plain(value: object) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(_plain, value))
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M %Z}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) and abs(value) < 1000 else str(value)
    # A document's control characters must not reach the terminal.
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
