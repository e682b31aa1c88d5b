"""Reads PDF, Office and image files. Each library is imported only when its format turns up."""

from collections.abc import Sequence

from tarapp.domain.items import Problem
from tarapp.domain.signatures import COMPOUND, ZIP
from tarapp.ingest.files.findings import Findings, Unreadable
from tarapp.pages.base import LockedPages, UnreadablePages
from tarapp.pages.opening import is_image, is_pdf


def examine(data: bytes, passwords: Sequence[str] = ()) -> Findings | None:
    """None for any other format. A failure keeps whatever was found before it, and becomes the file's problem."""
    found = Findings()
    try:
        _read(found, data, passwords)
    except Unreadable as error:
        found.fail(error.problem, str(error))
    except LockedPages as error:
        found.fail(Problem.ENCRYPTED, str(error))
    except UnreadablePages as error:
        found.fail(Problem.CORRUPT, str(error))
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # on damaged input these parsers raise every kind
        found.fail(Problem.CORRUPT, f"The file is damaged: {str(error)[:200] or type(error).__name__}")
    return found if found.kind else None


def _read(found: Findings, data: bytes, passwords: Sequence[str]) -> None:
    if data.startswith(COMPOUND):
        from tarapp.ingest.files.legacy import read_compound

        read_compound(found, data, passwords)
    elif data.startswith(ZIP):
        from tarapp.ingest.files.packages import read_package

        read_package(found, data, passwords)
    elif data[:64].lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{\\rtf"):
        from tarapp.ingest.files.rtf import read_into

        read_into(found, data)
    elif is_image(data):
        from tarapp.ingest.files.pictures import read_image

        read_image(found, data)
    elif is_pdf(data):
        from tarapp.ingest.files.pdf import read_pdf

        read_pdf(found, data, passwords)
    elif data.startswith(b"<?xml") and b"<office:document " in data[:1000]:
        from tarapp.ingest.files.odf import read_flat

        read_flat(found, data)
