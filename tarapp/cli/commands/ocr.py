import re
from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run


@click.command("ocr")
@matter_argument
@click.option("--language", "languages", multiple=True, help="As Tesseract names it, such as deu. May be repeated.")
@click.option("--again", type=click.Choice(["poor", "all"]), help="Also read these scans again.")
@click.option("--status", is_flag=True, help="Show the counts and the installed languages, and read nothing.")
@json_option
def command(path: Path, languages: tuple[str, ...], again: str | None, status: bool, as_json: bool) -> None:
    """Read the scanned pages that are waiting. The languages are kept for later imports."""
    from tarapp.ingest.ocr.tesseract import installed_languages
    from tarapp.matter.collect import ocr

    with opened(path, write=not status) as matter:
        chosen = re.findall(r"[^+,\s]+", " ".join(languages))
        pages = 0 if status else run(ocr.read_scans(matter, chosen, again))
        about = {"languages": ocr.languages_of(matter), "installed": installed_languages()}
        emit({"pages_read": pages, **asdict(ocr.count_scans(matter)), **about}, as_json)
