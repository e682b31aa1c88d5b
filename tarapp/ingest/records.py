"""Joins a load file's row with its native, text and images."""

import io
from dataclasses import fields, replace
from pathlib import Path

from tarapp.domain.items import Extraction, Header, Kind, Problem
from tarapp.ingest import limits
from tarapp.ingest.entries import Record
from tarapp.ingest.families import Member, Opener, checked
from tarapp.ingest.sources import printable
from tarapp.loadfile.encoding import decode


def open_record(record: Record, opener: Opener) -> tuple[list[Member], bytes | None]:
    """Its family, and its page images as one file if it has a native as well."""
    name = name_of(record)
    if record.size > limits.FILE_BYTES:
        record = replace(record, native=None, images=(), text_file=None, problem=Problem.TOO_LARGE)
        record = replace(record, detail="Its files come to more than the limit of 1 GB. They were left in the volume.")
    try:
        images = joined([image.read() for image in record.images]) if record.images else None
    except (OSError, ValueError, RuntimeError, SyntaxError) as error:
        images, record = None, replace(record, problem=Problem.CORRUPT, detail=f"An image is damaged ({error}).")
    data = record.native.read() if record.native else images
    if data is None:
        found = Extraction(Kind.EMAIL if record.header.sender and record.header.to else Kind.TEXT)
    else:
        found = opener.read(record.native.path if record.native else "pages.tif", data)
    supplied = record.text or (decode(record.text_file.read()).replace("\r\n", "\n") if record.text_file else "")
    if supplied.strip():
        # The text can be reviewed, whatever is wrong with the native. A password may still bring out its attachments.
        kept = found.problem if found.problem in (Problem.ENCRYPTED, Problem.CORRUPT) else None
        found = replace(found, text=supplied, scanned_pages=(), problem=kept, detail=found.detail if kept else "")
    found = replace(
        found,
        header=overlaid(replace(found.header, date=None) if record.undated else found.header, record.header),
        fields={**found.fields, **record.fields},
        parts=() if record.has_children else found.parts,
    )
    if record.problem:
        found = replace(found, problem=record.problem, detail=record.detail)
    first = Member(record.key, record.parent, "", name, data, checked(found))
    return [first, *opener.inside(first)], images if record.native else None


def name_of(record: Record) -> str:
    return record.file_name or (printable(Path(record.native.path).name) if record.native else "")


def overlaid(under: Header, over: Header) -> Header:
    return Header(*(getattr(over, field.name) or getattr(under, field.name) for field in fields(Header)))


def joined(pages: list[bytes]) -> bytes:
    """Page images as one file, so that a produced document is viewed, read and redacted like any other scan."""
    if len(pages) == 1:
        return pages[0]
    whole = io.BytesIO()
    if all(page.startswith(b"%PDF") for page in pages):
        import pikepdf

        with pikepdf.new() as book:
            parts = [pikepdf.open(io.BytesIO(page)) for page in pages]
            book.pages.extend(page for part in parts for page in part.pages)
            book.save(whole, deterministic_id=True)
        return whole.getvalue()
    from PIL import ImageSequence
    from PIL.TiffImagePlugin import AppendingTiffWriter

    from tarapp.pages.base import UnreadablePages
    from tarapp.pages.images import open_image

    with AppendingTiffWriter(whole) as tiff:
        for page in pages:
            try:
                image = open_image(page)
            except UnreadablePages as error:
                raise ValueError(str(error)) from error
            if page.startswith(b"II*\0") and getattr(image, "n_frames", 1) == 1:
                tiff.write(page)  # as it came
                tiff.newFrame()
                continue
            for frame in ImageSequence.Iterator(image):
                how = "group4" if frame.mode == "1" else "jpeg" if image.format == "JPEG" else "tiff_adobe_deflate"
                frame.save(tiff, "TIFF", compression=how, dpi=frame.info.get("dpi", (300, 300)))
                tiff.newFrame()
    return whole.getvalue()
