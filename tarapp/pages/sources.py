"""What a document's pages are made from, as plain data that a worker process can be sent."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tarapp.pages.base import Pages, UnreadablePages
from tarapp.pages.layout import Row, TextPages
from tarapp.pages.office import to_pdf, to_pdfs
from tarapp.pages.opening import is_pdf, open_pages


@dataclass(frozen=True)
class TextSource:
    rows: tuple[Row, ...]
    text: str
    notice: str = ""
    fixed_pitch: bool = False

    def open(self) -> Pages:
        return TextPages(self.rows, self.text, self.notice, self.fixed_pitch)

    @property
    def whole_text(self) -> str:
        header = "".join(f"{row.label} {row.text}".lstrip() + "\n" for row in self.rows)
        return f"{header}\n{self.text}" if header else self.text


@dataclass(frozen=True)
class FileSource:
    """A PDF or an image file."""

    data: bytes
    passwords: tuple[str, ...] = ()

    def open(self) -> Pages:
        return open_pages(self.data, self.passwords)

    def open_flat(self) -> Pages:
        """With typed annotations and form values as part of the page, so that their words have boxes too."""
        return self._flattened().open()

    def _flattened(self) -> "FileSource":
        import pikepdf

        if not is_pdf(self.data):
            return self
        for password in ("", *self.passwords):
            try:
                with pikepdf.open(io.BytesIO(self.data), password=password) as pdf:
                    if not any(page.get("/Annots") for page in pdf.pages):
                        return self
                    pdf.generate_appearance_streams()
                    pdf.flatten_annotations()
                    for page in pdf.pages:
                        left = (note for note in page.get("/Annots", ()) if isinstance(note, pikepdf.Dictionary))
                        page.Annots = [note for note in left if note.get("/Subtype") not in ("/FreeText", "/Widget")]
                    pdf.save(saved := io.BytesIO())
                    return FileSource(saved.getvalue())
            except pikepdf.PasswordError:
                continue
            except pikepdf.PdfError:
                break
        return self


@dataclass(frozen=True)
class OfficeSource:
    data: bytes
    file_name: str
    converted: Path  # in the matter's private folder; made at the first opening

    def open(self) -> Pages:
        return open_pages(self.pdf())

    def pdf(self) -> bytes:
        if not self.converted.exists():
            self.converted.write_bytes(to_pdf(self.data, self.file_name, self.converted.parent))
        return self.converted.read_bytes()


def convert_together(sources: Sequence[OfficeSource]) -> None:
    """It only saves time. A file that fails here, or follows one that crashes, is tried alone when it is opened."""
    pdfs = to_pdfs([(source.data, source.file_name) for source in sources], sources[0].converted.parent)
    for source, pdf in zip(sources, pdfs, strict=True):
        if pdf:
            source.converted.write_bytes(pdf)


Source = TextSource | FileSource | OfficeSource


def count_pages(source: Source) -> int:
    with source.open() as pages:
        if not [pages.size(index) for index in range(len(pages))]:
            raise UnreadablePages("The file has no pages.")
        return len(pages)
