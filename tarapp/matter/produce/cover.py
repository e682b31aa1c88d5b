"""A volume's cover summary. It goes to the other side, so it says nothing of how the documents were chosen."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from tarapp.domain.productions import Format
from tarapp.matter.produce.production_plan import Plan
from tarapp.matter.produce.volume_run import Delivery
from tarapp.output.report import Facts, Heading, Paragraph, Report, Table


def cover(plan: Plan, made: Delivery, legends: Sequence[str], custodians: Mapping[str, int], zone: ZoneInfo) -> Report:
    name = plan.volume
    images = "Searchable PDF, a file for each document"
    if plan.specification.format is Format.TIFF:
        images = "300 dpi Group 4 TIFF, a file for each page; JPEG where there is colour or shading"
    facts = [
        ("Bates numbers", f"{made.first_bates} to {made.last_bates}"),
        *(("Documents", made.documents), ("Pages", made.pages), ("Native files", made.natives)),
        *(("Documents with redactions", made.redacted), ("Slip sheets for withheld documents", made.withheld)),
        *(("Images", images), ("Time zone", zone.key), ("Dates", plan.profile.dates)),
        ("Legends", "; ".join(filter(None, legends)) or "None"),
    ]
    files = [
        (f"{name}.dat", "Concordance load file, in UTF-8"),
        (f"{name}.opt", "Opticon image load file"),
        (f"{name}.sha256", "The SHA-256 hash of every file"),
        ("IMAGES, TEXT, NATIVES", "Files named by Bates number; text is in UTF-8"),
    ]
    table = Table(["Custodian", "Documents"], sorted(custodians.items()))
    fields = Paragraph(", ".join(heading for _, heading in plan.profile.columns))
    blocks = (Facts(facts), Heading("Files"), Facts(files), Heading("Fields"), fields, Heading("Custodians"), table)
    return Report(f"Production volume {name}", f"{datetime.now(zone):%Y-%m-%d}", blocks)
