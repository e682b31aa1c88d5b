"""What a load file's columns mean. They have no standard names."""

from collections.abc import Sequence
from enum import StrEnum

from tarapp.domain.errors import TarappError
from tarapp.loadfile.table import plain_name


class Field(StrEnum):
    """None of these is a call: another party's coding is only ever kept as metadata."""

    ID = "Document ID"
    BEGIN_BATES = "First Bates number"
    END_BATES = "Last Bates number"
    PARENT = "Parent ID"
    BEGIN_FAMILY = "First number of family"
    END_FAMILY = "Last number of family"
    ATTACHMENTS = "Number of attachments"
    PAGES = "Page count"
    CUSTODIAN = "Custodian"
    ALL_CUSTODIANS = "All custodians"
    FROM = "From"
    TO = "To"
    CC = "CC"
    BCC = "BCC"
    SUBJECT = "Subject"
    DATE = "Date"
    TIME = "Time"
    OTHER_DATE = "Date, if the first is blank"
    OTHER_TIME = "Time of that date"
    TIME_ZONE = "Time zone"
    MESSAGE_ID = "Message ID"
    FILE_NAME = "File name"
    TEXT = "Text"
    TEXT_PATH = "Path to text"
    NATIVE_PATH = "Path to native"
    METADATA = "Keep as metadata"


# Best first.
_ALIASES = {
    Field.BEGIN_BATES: "begbates beginbates batesbegin batesbeg batesstart startbates firstbates prodbeg "
    "prodbegbates begprod "
    "productionbeginbates begdoc begno begindoc batesnumber bates",
    Field.END_BATES: "endbates batesend lastbates prodend prodendbates endprod productionendbates enddoc endno",
    Field.ID: "id docid documentid controlnumber controlno docno docnumber documentnumber sourceid recordid upi "
    "identifier uid",
    Field.PARENT: "parentid parentdocid parentdocumentid parentbates attachmentparent parent",
    Field.BEGIN_FAMILY: "begattach begatt beginattach begattachment beginattachment prodbegattach attachbegin "
    "productionbeginattachment groupidentifier familyid groupid",
    Field.END_FAMILY: "endattach endatt endattachment prodendattach attachend productionendattachment",
    Field.ATTACHMENTS: "attachcount attachmentcount numberofattachments",
    Field.PAGES: "pagecount pgcount pages",
    Field.CUSTODIAN: "custodian",
    Field.ALL_CUSTODIANS: "allcustodians custodians duplicatecustodians othercustodians dupcustodian",
    Field.FROM: "from emailfrom sender author",
    Field.TO: "to emailto recipients recipient",
    Field.CC: "cc emailcc",
    Field.BCC: "bcc emailbcc",
    Field.SUBJECT: "emailsubject subject title",
    Field.DATE: "datesent sentdate datetimesent sent date docdate documentdate timestamp",
    Field.TIME: "timesent senttime time",
    Field.OTHER_DATE: "datemod datemodified datelastmodified datelastmod modifieddate datecreated creationdate "
    "createdat datereceived",
    Field.OTHER_TIME: "timemod timemodified timelastmodified modifiedtime",
    Field.TIME_ZONE: "timezone",
    Field.MESSAGE_ID: "messageid internetmessageid",
    Field.FILE_NAME: "filename",
    Field.TEXT_PATH: "textpath textlink textfile textfilepath extractedtextpath fulltextpath ocrpath",
    Field.TEXT: "text extractedtext fulltext documenttext doctext ocrtext body bodytext emailbody messagebody content "
    "contents abstract message",
    Field.NATIVE_PATH: "nativepath nativelink nativefile nativefilepath nativefilelink native doclink filepath",
}
KNOWN = [alias for aliases in _ALIASES.values() for alias in aliases.split()]


def guess_fields(columns: Sequence[str], sample: Sequence[Sequence[str]]) -> list[Field]:
    """A field for each column, from its name and its first values."""
    names = [plain_name(column) for column in columns]
    fields = [Field.METADATA] * len(columns)
    for field, aliases in _ALIASES.items():
        named = [names.index(alias) for alias in (*aliases.split(), plain_name(field)) if alias in names]
        if free := [at for at in named if fields[at] is Field.METADATA]:
            fields[next((at for at in free if any(row[at] for row in sample)), free[0])] = field
    if Field.TEXT in fields and Field.TEXT_PATH not in fields:
        at = fields.index(Field.TEXT)
        values = [row[at] for row in sample if row[at]]
        if values and all(map(_is_text_path, values)):
            fields[at] = Field.TEXT_PATH
    return fields


def _is_text_path(value: str) -> bool:
    return value.lower().endswith(".txt") and "\n" not in value and len(value) < 300 and ("\\" in value or "/" in value)


def field_named(typed: str) -> Field:
    for field in Field:
        if plain_name(typed) in (plain_name(field.name), plain_name(field)):
            return field
    choices = ", ".join(field.name.lower().replace("_", "-") for field in Field)
    raise TarappError(f"There is no field {typed!r}. Choose from: {choices}.")
