"""Tells load files from the ordinary tables on a client's drive."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tarapp.domain.errors import TarappError
from tarapp.domain.signatures import TNEF
from tarapp.loadfile.fields import Field
from tarapp.loadfile.layout import CONTENT, IDS, JSON_LINES, Layout, propose
from tarapp.loadfile.records import open_bytes, suffix_of
from tarapp.loadfile.table import WORKBOOK
from tarapp.loadfile.volume import Volume, read_opticon

_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", ".json", ".txt")
_EXPANSION = 30  # text compresses about fourfold


def find_layouts(source: Path, opens: Callable[[Path], bool] = lambda _: True) -> list[Layout]:
    """The load file that `source` is, or those near the top of it. Any other table is an ordinary document.

    `opens` says whether a workbook is safe to open here.
    """
    if source.is_dir():
        found = [layout for path in _near_top(source) if (layout := _recognised(path, opens, named=False))]
        used = {layout.images for layout in found if layout.columns}
        return [layout for layout in found if layout.columns or layout.path not in used]
    if source.suffix.lower() == ".zip" and _is_zipped_volume(source):
        raise TarappError(f"{source.name} holds a production with its load files. Unpack it, and add the folder.")
    if suffix_of(source) in JSON_LINES and (source.suffix.lower() in JSON_LINES or _unpacks_whole(source)):
        return [propose(source)]
    return [layout] if (layout := _recognised(source, opens, named=True)) else []


def _is_zipped_volume(path: Path) -> bool:
    """Read as an archive, its pages and text files would become documents with no metadata or families."""
    with suppress(zipfile.BadZipFile, OSError, ValueError, NotImplementedError), zipfile.ZipFile(path) as archive:
        names = {name.lower() for name in archive.namelist()}
        return any(name.endswith(".dat") and f"{name[:-4]}.opt" in names for name in names)
    return False


def is_load_file(path: Path) -> bool:
    return bool(find_layouts(path))


def _near_top(source: Path, depth: int = 0) -> list[Path]:
    try:
        inside = sorted(os.scandir(source), key=lambda found: found.name)
    except OSError:
        return []
    # Opening every spreadsheet on a client's drive would be slow, so those count only beside a volume's folders.
    folders = [found for found in inside if found.is_dir(follow_symlinks=False)]
    in_volume = any(re.match(r"(?i)natives?|texts?|images?|vol\w*\d", found.name) for found in folders)
    suffixes = (
        ".dat",
        ".opt",
        *JSON_LINES,
        *((".csv", ".xlsx") if in_volume or Volume(source / "_").root != source else ()),
    )
    named = (it for it in inside if it.name.lower().removesuffix(".gz").endswith(suffixes))
    files = [Path(it) for it in named if it.is_file(follow_symlinks=False)]
    below = folders if depth < 2 else []
    return files + [path for found in below for path in _near_top(Path(found), depth + 1)]


def _recognised(path: Path, opens: Callable[[Path], bool], named: bool) -> Layout | None:
    suffix = suffix_of(path)
    if suffix not in (".dat", ".opt", *JSON_LINES, *_TABLES) or not path.is_file():
        return None
    try:
        if path.suffix.lower() == ".gz" and not _unpacks_whole(path):
            return None
        with open_bytes(path) as file:
            head = file.read(4096)
        if suffix == ".dat" and head.startswith(TNEF):  # winmail.dat
            return None
        if head.startswith(WORKBOOK) and not opens(path):
            return None
        if suffix == ".txt" and not re.search(rb"[\t\x14|;,]", head.partition(b"\n")[0]):
            return None
        layout = propose(path)
        if suffix == ".opt":
            pages = [image for document in islice(read_opticon(path).values(), 5) for _, image in document.pages]
            return layout if any(re.search(r"(?i)\.(tiff?|jpe?g|png|pdf)$", image) for image in pages) else None
        return layout if _holds_documents(layout, named, head) and (named or any(layout.examples())) else None
    except (TarappError, OSError):
        return None


def _unpacks_whole(path: Path) -> bool:
    """One that is cut short, or a bomb, is left to the archive reader, which reports it."""
    limit = max(1 << 30, _EXPANSION * path.stat().st_size)
    with suppress(EOFError, zlib.error, OSError), open_bytes(path) as file:
        return file.seek(limit) < limit
    return False


def _holds_documents(layout: Layout, named: bool, head: bytes) -> bool:
    fields: Sequence[Field] = layout.fields
    suffix, numbered = suffix_of(layout.path), bool(IDS & set(fields))
    if suffix == ".dat":
        concordance = re.match(rb"(\xef\xbb\xbf\xc3|\xc3|\xff\xfe|\xfe\xff\0)?[\xfe\xbe][^\n]*\x14", head) is not None
        return (
            (concordance and (named or numbered))
            or (numbered and len(set(fields)) > 2)
            or (named and numbered and layout.has_header)
        )
    if Field.BEGIN_BATES in fields and (layout.images or CONTENT & set(fields)):
        return True
    if named and suffix in (".csv", ".tsv", ".tab"):
        return Field.TEXT in fields or (numbered and bool(CONTENT & set(fields) or layout.images))
    if named or suffix in JSON_LINES:
        return numbered and bool(CONTENT & set(fields) or layout.images)
    return numbered and bool(Field.TEXT_PATH in fields or Field.NATIVE_PATH in fields or layout.images)
