from pathlib import Path

import click

from tarapp.cli.common import FILE, emit, json_option, matter_argument, opened
from tarapp.loadfile.encoding import decode
from tarapp.matter.produce.privilege_list import Role, Screen, add_entries, entries_in, entry_of, remove_entry


@click.command("privilege-list")
@matter_argument
@click.option("--add", multiple=True, help="An attorney's name or address, a firm or a domain.")
@click.option("--file", type=FILE, help="A text file with an entry on each line.")
@click.option("--role", type=click.Choice([*map(str, Role)]), help="Default: told from the spelling.")
@click.option("--remove", multiple=True)
@json_option
def command(
    path: Path, add: tuple[str, ...], file: Path | None, role: str | None, remove: tuple[str, ...], as_json: bool
) -> None:
    """Show or change the list that screens for privilege."""
    kind = Role(role) if role else None
    new = [*(entry_of(text, kind) for text in add), *entries_in(decode(file.read_bytes()) if file else "", kind)]
    with opened(path, write=bool(new or remove)) as matter:
        add_entries(matter, new)
        for text in remove:
            remove_entry(matter, text)
        hits, _ = matter.part(Screen).hits(matter.catalogue)
    emit([{"entry": it.text, "role": it.role, "documents": len(found)} for it, found in hits.items()], as_json)
