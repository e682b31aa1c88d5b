"""OLE compound files: Office 97 to 2003, and any Office file with a password."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import olefile

from tarapp.domain.items import Kind, Part, Problem
from tarapp.ingest.files import doc, ppt, xls
from tarapp.ingest.files.embedded import from_storage, storage_of
from tarapp.ingest.files.findings import CUT_SHORT, LOCKED_FOR_GOOD, NEEDS_PASSWORD, Findings, Unreadable
from tarapp.ingest.files.office import read_body
from tarapp.ingest.files.pictures import add_pictures
from tarapp.loadfile.encoding import code_page

_KINDS = {
    "WordDocument": Kind.WORD,
    "Workbook": Kind.SPREADSHEET,
    "Book": Kind.SPREADSHEET,
    "PowerPoint Document": Kind.PRESENTATION,
    "EncryptedPackage": Kind.OTHER,
}
# Excel and PowerPoint use these for files that open without asking.
_BUILT_IN_PASSWORDS = "VelvetSweatshop", "/01Hannes Ruescher/01"
_PROPERTIES = {2: "Title", 3: "Subject", 4: "Author", 5: "Keywords", 6: "Description", 8: "Last saved by"}
_PROPERTIES |= {12: "Created", 13: "Modified"}


def read_compound(found: Findings, data: bytes, passwords: Sequence[str]) -> None:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        name = next((name for name in _KINDS if file.exists(name)), None)
        if name is None:
            return
        found.kind = _KINDS[name]
        stream = file.openstream(name).read()
        if not _is_encrypted(file, name, stream):
            _read_plain(found, file, data, stream)
            return
    data = _decrypted(data, passwords)
    if data.startswith(b"PK"):
        from tarapp.ingest.files.packages import read_package

        read_package(found, data, passwords)
    else:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            _read_plain(found, file, data, file.openstream(name).read())


def _is_encrypted(file: Any, name: str, stream: bytes) -> bool:
    if file.exists("\x06DataSpaces") or file.exists("\tDRMContent") or name == "EncryptedPackage":
        return True
    if name == "WordDocument":
        return bool(stream[11] & 1)
    if name == "PowerPoint Document":
        return bool(
            file.exists("Current User") and file.openstream("Current User").read(16)[12:] == b"\xdf\xc4\xd1\xf3"
        )
    return xls.is_encrypted(stream)


def _decrypted(data: bytes, passwords: Sequence[str]) -> bytes:
    import msoffcrypto
    from msoffcrypto.exceptions import InvalidKeyError

    for password in (*passwords, *_BUILT_IN_PASSWORDS):
        try:
            locked = msoffcrypto.OfficeFile(io.BytesIO(data))
            locked.load_key(password=password, **({"verify_password": True} if locked.format == "ooxml" else {}))
            locked.decrypt(plain := io.BytesIO())
            return plain.getvalue()
        except InvalidKeyError:
            continue
        except Exception as error:
            raise Unreadable(Problem.ENCRYPTED, LOCKED_FOR_GOOD) from error
    raise Unreadable(Problem.ENCRYPTED, NEEDS_PASSWORD)


def _read_plain(found: Findings, file: Any, data: bytes, stream: bytes) -> None:
    _read_properties(found, file)
    objects = {tuple(path[:2]) for path in file.listdir() if len(path) > 2 and path[0] == "ObjectPool"}
    objects |= {tuple(path[:1]) for path in file.listdir() if len(path) > 1 and path[0].startswith("MBD")}
    for number, path in enumerate(sorted(objects), 1):
        found.parts += from_storage(f"Embedded object {number}", storage_of(file, path))
    if found.kind is Kind.WORD:
        read_body(found, data, "doc")
        doc.read_asides(found, file, stream)
        pictured = [stream, file.openstream("Data").read() if file.exists("Data") else b""]
    elif found.kind is Kind.SPREADSHEET:
        found.workbook = data
        read_body(found, data, "xls")
        pictured = [xls.read_asides(found, stream)]
    else:
        read_body(found, data, "ppt")
        ppt.read_asides(found, stream)
        pictured = [file.openstream("Pictures").read() if file.exists("Pictures") else b""]
    add_pictures(found, _pictures(b"".join(pictured)))
    if any(len(file.openstream(path).read()) < file.get_size(path) for path in file.listdir()):
        found.fail(Problem.INCOMPLETE, CUT_SHORT)


def _read_properties(found: Findings, file: Any) -> None:
    with suppress(OSError, LookupError, OverflowError):
        properties = file.getproperties("\x05SummaryInformation", convert_time=True, no_conversion=[10])
        encoding = code_page(properties.get(1, 1252) & 0xFFFF) or "cp1252"
        for key, name in _PROPERTIES.items():
            value = properties.get(key)
            if not str(value).startswith("1601-"):
                found.describe([(name, value.decode(encoding, "replace") if isinstance(value, bytes) else value)])


def _pictures(drawings: bytes) -> Iterator[Part]:
    """The JPEG and PNG records of [MS-ODRAW] 2.2.27 and 2.2.28: a header, one or two ids, a tag, and the file."""
    blip = re.compile(rb"[\x1d\x1e\x2a]\xf0(....)(?:.{17}|.{33})(?=(\x89PNG)|\xff\xd8\xff)", re.DOTALL)
    for number, match in enumerate(blip.finditer(drawings), 1):
        end = match.end(1) + int.from_bytes(match[1], "little")
        yield Part(f"Picture {number}.{'png' if match[2] else 'jpg'}", drawings[match.end() : end])
