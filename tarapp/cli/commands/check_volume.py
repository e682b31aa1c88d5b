from pathlib import Path

import click

from tarapp.cli.common import PATH, emit, json_option, matter_argument, opened, run
from tarapp.matter.produce.volume_check import check_volume


@click.command("check-volume")
@matter_argument
@click.argument("folder", type=PATH)
@click.option("--ocr", is_flag=True, help="Read every page image by OCR too. It takes seconds for each page.")
@json_option
def command(path: Path, folder: Path, ocr: bool, as_json: bool) -> None:
    """Re-read a volume for leaks, gaps and missing files."""
    with opened(path) as matter:
        found = run(check_volume(matter, folder, ocr))
    facts = {"volume": found.volume, "documents": found.documents, "files": found.files}
    emit({"ok": found.ok, **facts, "faults": found.complaints}, as_json)
    if not found.ok:
        raise click.ClickException(found.complaints[0])
