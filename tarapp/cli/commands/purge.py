import sys
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.matter.ids import resolve_ids
from tarapp.matter.matter import Matter
from tarapp.matter.produce.purges import finish_purges, imports, plan_import_purge, plan_purge, purge, unfinished_purges


@click.command("purge")
@matter_argument
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--import", "source", help="A whole import, by its path or its number.")
@click.option("--reason", default="", help="Kept in the tombstone.")
@click.option("--yes", is_flag=True, help="Confirm without being asked.")
@json_option
def command(path: Path, ids: tuple[str, ...], source: str | None, reason: str, yes: bool, as_json: bool) -> None:
    """Erase documents, or a whole import, from the matter and its backups. It cannot be undone."""
    with opened(path, write=True) as matter:
        if unfinished_purges(matter) and not (ids or source):
            finish_purges(matter)
            emit({"finished": True}, as_json)
            return
        if bool(ids) == bool(source):
            raise TarappError(f"Give either ids or --import. {_choices(matter)}")
        if source:
            plan = plan_import_purge(matter, _import_named(matter, source))
        else:
            plan = plan_purge(matter, resolve_ids(matter, ids, sequestered=True))
        warning = "\n".join(plan.warnings)
        if not (yes or sys.stdin.isatty()):
            raise TarappError(f"{warning}\nNothing was erased. Add --yes to confirm.")
        if not yes:
            click.confirm(f"{warning}\nErase?", abort=True, err=True)
        run(purge(matter, plan, reason))
    others = {"originals_removed": plan.holders, "quoted_in": plan.quoting}
    named = {name: [*map(control_number, numbers)] for name, numbers in others.items()}
    emit({"purged": len(plan.numbers), **named, "kept": plan.shared, "out_of_reach": plan.out_of_reach}, as_json)


def _choices(matter: Matter) -> str:
    return "The imports are: " + "; ".join(f"{source.id}, {source.path}" for source in imports(matter)) + "."


def _import_named(matter: Matter, typed: str) -> int:
    found = [it.id for it in imports(matter) if typed == str(it.id) or Path(typed).resolve() == Path(it.path)]
    if len(found) != 1:
        raise TarappError(f"{typed!r} names {'more than one' if found else 'no'} import. {_choices(matter)}")
    return found[0]
