"""Which fields a recipient gets in the DAT, and under what names. No call, tag, note or score is among them."""

import re
from dataclasses import dataclass

from tarapp.domain.errors import TarappError
from tarapp.matter.matter import Matter

PROFILE = "field-profile"
FIELDS = {
    "BEGBATES": "First Bates number",
    "ENDBATES": "Last Bates number",
    "BEGATTACH": "First Bates number of the family",
    "ENDATTACH": "Last Bates number of the family",
    "PARENTBATES": "First Bates number of the parent",
    "CUSTODIAN": "Custodian",
    "ALLCUSTODIANS": "All custodians",
    "FROM": "Sender or author",
    "TO": "To",
    "CC": "CC",
    "BCC": "BCC",
    "SUBJECT": "Subject or title",
    "DATESENT": "Date sent",
    "TIMESENT": "Time sent",
    "DATECREATED": "Date created",
    "DATEMOD": "Date modified",
    "TIMEMOD": "Time modified",
    "TIMEZONE": "Time zone",
    "FILENAME": "File name",
    "PAGECOUNT": "Pages",
    "MD5HASH": "MD5 hash of the original",
    "CONFIDENTIALITY": "Legend",
    "REDACTED": "Whether it is redacted",
    "WITHHELD": "Whether it is withheld",
    "NATIVEPATH": "Path to the native",
    "TEXTPATH": "Path to the text",
    "DOCTYPE": "Type of document",
    "FILEEXT": "File extension",
    "FILESIZE": "Size in bytes",
    "SHA256HASH": "SHA-256 hash of the original",
    "MESSAGEID": "Message ID",
    "VOLUME": "Volume",
}
_USUAL = list(FIELDS)[: list(FIELDS).index("TEXTPATH") + 1]
REQUIRED = ("BEGBATES", "ENDBATES", "NATIVEPATH", "TEXTPATH")
DATE_STYLES = {
    "YYYY-MM-DD": "{0.year:04}-{0:%m-%d}",
    "MM/DD/YYYY": "{0:%m/%d}/{0.year:04}",
    "DD/MM/YYYY": "{0:%d/%m}/{0.year:04}",
}


@dataclass(frozen=True)
class Profile:
    name: str
    columns: tuple[tuple[str, str], ...]  # each field, with the recipient's name for it
    dates: str = "YYYY-MM-DD"


STANDARD = Profile("Standard", tuple(zip(_USUAL, _USUAL, strict=True)))


def profiles(matter: Matter) -> list[Profile]:
    payloads = (event.payload for event in matter.ledger.standing(PROFILE))
    saved = {it["name"]: Profile(it["name"], tuple(map(tuple, it["columns"])), it["dates"]) for it in payloads}
    return [STANDARD, *(saved[name] for name in sorted(saved))]


def profile_named(matter: Matter, name: str) -> Profile:
    for profile in (known := profiles(matter)):
        if profile.name.casefold() == name.strip().casefold():
            return profile
    raise TarappError(f"There is no field profile {name!r}. There are: {', '.join(it.name for it in known)}.")


def save_profile(matter: Matter, profile: Profile) -> None:
    name = profile.name.strip()
    if not name or name.casefold() == STANDARD.name.casefold():
        raise TarappError("Give the profile a name of its own, such as the recipient's.")
    fields, headings = [field for field, _ in profile.columns], [heading.upper() for _, heading in profile.columns]
    if unknown := [field for field in fields if field not in FIELDS]:
        raise TarappError(f"There is no field {unknown[0]!r}. The fields are {', '.join(FIELDS)}.")
    if missing := [field for field in REQUIRED if field not in fields]:
        raise TarappError(f"A profile needs {', '.join(missing)}: without them a volume cannot be loaded.")
    if len(set(headings)) < len(headings) or not all(re.fullmatch(r"[\w #./:()-]{1,60}", it) for it in headings):
        raise TarappError("Each column needs a name of its own, of up to 60 letters, digits and spaces.")
    if profile.dates not in DATE_STYLES:
        raise TarappError(f"Dates are written as {', '.join(DATE_STYLES)}.")
    name = next((it.name for it in profiles(matter) if it.name.casefold() == name.casefold()), name)
    matter.ledger.replace(PROFILE, {"name": name, "columns": profile.columns, "dates": profile.dates})
