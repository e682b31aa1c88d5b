"""Unpacks ZIP, 7z and tar archives into one spool file. No member's name ever becomes a path on disk."""

import bz2
import copy
import errno
import gzip
import io
import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from tarapp.domain.items import Problem
from tarapp.domain.signatures import ZIP
from tarapp.ingest import limits
from tarapp.ingest.entries import Listing, Span, Unread
from tarapp.ingest.limits import Allowance
from tarapp.ingest.sources import LINK, SYSTEM_FILE, is_system_file, printable
from tarapp.ingest.workers import begin_step
from tarapp.loadfile.encoding import encoding_of

_ZIPS, _SEVEN = (ZIP, b"PK\x05\x06", b"PK\x07\x08"), b"7z\xbc\xaf\x27\x1c"
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
}
_DOCUMENT_MEMBERS = {"[content_types].xml", "_rels/.rels"}
_DOCUMENT_START = re.compile(rb"\[Content_Types\]\.xml|_rels/|docProps/|word/|xl/|ppt/|mimetypeapplication/vnd")
_BLOCK = 1 << 20
TOO_LARGE = f"It unpacks to more than the limit of 1 GB or {limits.EXPANSION} times its size, or to too many files."


class _TooLarge(Exception):
    pass


def may_be_archive(head: bytes) -> bool:
    if head.startswith(b"BZh"):
        return head[4:10] == b"1AY&SY"
    return head.startswith((*_ZIPS, _SEVEN, *_COMPRESSED)) or head[257:263] in (b"ustar\0", b"ustar ")


def is_archive(file: IO[bytes]) -> bool:
    """Office documents are ZIP files too, and are told apart by their members."""
    head = file.read(512)
    if not head.startswith(_ZIPS):
        return may_be_archive(head)
    try:
        with zipfile.ZipFile(file) as archive:
            _require_own_directory(archive)
            names = {name.lower() for name in archive.namelist()}
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return not _DOCUMENT_START.match(head, 30)
    return not (names & _DOCUMENT_MEMBERS or {"content.xml", "meta-inf/manifest.xml"} <= names)


def _require_own_directory(archive: Any) -> None:
    """If a ZIP file is cut short, the library may find the directory of one inside it, and take that for the whole."""
    if min((member.header_offset for member in archive.infolist()), default=0) > len(ZIP):
        raise zipfile.BadZipFile("its list of files does not cover its start")


def unpack(
    name: str, file: IO[bytes], spool: IO[bytes], passwords: Sequence[str], allowance: Allowance, step: int = 0
) -> Listing:
    """Members are spans of `spool`. The listing has a problem if anything was left behind."""
    out = _Spool(spool, allowance, step)
    file.seek(0)
    head = file.read(512)
    file.seek(0)
    try:
        if head.startswith(_ZIPS):
            _unzip(file, out, passwords)
        elif head.startswith(_SEVEN):
            _unpack_7z(file, out, passwords)
        else:
            _untar(name, _COMPRESSED[head[:3]](file) if head[:3] in _COMPRESSED else file, out)
    except _TooLarge:
        out.listing.problem, out.listing.detail = Problem.TOO_LARGE, TOO_LARGE
    except Exception as error:
        _raise_if_ours(error)
        out.listing.problem, out.listing.detail = Problem.CORRUPT, f"The archive is damaged or cut short ({error})."
    return out.finish()


def _raise_if_ours(error: Exception) -> None:
    if isinstance(error, MemoryError | _TooLarge) or getattr(error, "errno", None) == errno.ENOSPC:
        raise error


class _Spool:
    def __init__(self, file: IO[bytes], allowance: Allowance, step: int):
        self.listing = Listing()
        self.locked: list[str] = []
        self.damaged: list[str] = []
        self._file, self.allowance, self._step = file, allowance, step

    def expect(self, sizes: Sequence[int]) -> None:
        """Refuse at once what the archive itself says is too much."""
        self.listing.declared = len(sizes)
        if sum(sizes) > self.allowance.size or len(sizes) > self.allowance.files:
            raise _TooLarge

    def write(self, data: bytes) -> int:
        begin_step(self._step)
        if not self.allowance.take(len(data), files=0):
            raise _TooLarge
        return self._file.write(data)

    def tell(self) -> int:
        return self._file.tell()

    def copy(self, name: str, member: IO[bytes], start_with: bytes = b"") -> None:
        start = self.tell()
        self.write(start_with)
        shutil.copyfileobj(member, self, _BLOCK)
        self.add(name, self.span(start, self.tell() - start))

    def span(self, start: int, size: int) -> Span:
        return Span(getattr(self._file, "name", ""), start, size)

    def add(self, name: str, content: Span | Unread) -> None:
        if not self.allowance.take(0):
            raise _TooLarge
        steps = [step for step in re.split(r"[/\\]", printable(name)) if step not in ("", ".", "..")] or ["unnamed"]
        if is_system_file(steps[-1], content.size):
            content = SYSTEM_FILE
        self.listing.members.append(("/".join(steps), content))

    def finish(self) -> Listing:
        listing = self.listing
        listing.declared = max(listing.declared, len(listing.members))
        faults = (
            (self.locked, Problem.ENCRYPTED, "A password is needed for"),
            (self.damaged, Problem.CORRUPT, "Damaged:"),
        )
        for names, problem, fate in faults:
            if names:
                listed = printable(", ".join(names[:10])) + (", …" if len(names) > 10 else "")
                listing.problem = listing.problem or problem
                listing.detail = f"{listing.detail} {fate} {len(names):,} of its {listing.declared:,} files ({listed})."
        listing.detail = listing.detail.strip()
        return listing


def _unzip(file: IO[bytes], out: _Spool, passwords: Sequence[str]) -> None:
    import pyzipper  # the standard library's own code, with AES added

    with pyzipper.AESZipFile(file) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        out.expect([member.file_size for member in members])
        # Names that are not marked as UTF-8 are in the code page of the computer that made the archive.
        unmarked = {member: member.filename.encode("cp437") for member in members if not member.flag_bits & 0x800}
        encoding = encoding_of(b"\n".join(unmarked.values())) or "cp437"
        keys = [word.encode(code, "replace") for word in passwords for code in ("utf-8", "cp437", "cp1252")]
        for member in members:
            name = unmarked[member].decode(encoding, "replace") if member in unmarked else member.filename
            locked = member.flag_bits & 1
            for key in dict.fromkeys(keys) if locked else [None]:
                try:
                    with _zip_member(archive, member, key) as content:
                        out.copy(name, content)
                    break
                except Exception as error:
                    _raise_if_ours(error)
            else:
                (out.locked if locked else out.damaged).append(name)
        _require_own_directory(archive)


@contextmanager
def _zip_member(archive: Any, member: Any, key: bytes | None) -> Iterator[Any]:
    if member.compress_type != 9:
        with archive.open(member, pwd=key) as content:
            yield content
        return
    # Windows Explorer packs large archives with Deflate64, which Python lacks. The bytes are read as if stored.
    raw = copy.copy(member)
    raw.compress_type, raw.file_size = zipfile.ZIP_STORED, member.compress_size
    with archive.open(raw, pwd=key) as content:
        content._expected_crc = None
        yield _Deflate64(content, member.CRC)


class _Deflate64:
    def __init__(self, packed: IO[bytes], checksum: int):
        from inflate64 import Inflater

        self._packed, self._inflater, self._expected, self._checksum = packed, Inflater(), checksum, 0

    def read(self, _: int) -> bytes:
        while block := self._packed.read(4096):
            if data := self._inflater.inflate(block):
                self._checksum = zlib.crc32(data, self._checksum)
                return bytes(data)
        if self._expected not in (0, self._checksum):
            raise zipfile.BadZipFile("wrong checksum")
        return b""


def _unpack_7z(file: IO[bytes], out: _Spool, passwords: Sequence[str]) -> None:
    import py7zr
    from py7zr.io import NullIO, WriterFactory

    class Member(NullIO):
        def __init__(self, name: str):
            self.name, self.start, self.length = name, out.tell(), 0

        def write(self, data: Any) -> int:
            self.length += out.write(data)
            return len(data)

    class Members(WriterFactory):
        def create(self, filename: str) -> Any:
            written.append(Member(filename))
            return written[-1]

    locked, names = False, ["its list of files"]
    for password in (None, *passwords):
        written: list[Member] = []
        file.seek(0)
        try:
            with py7zr.SevenZipFile(file, password=password) as archive:
                listed = [member for member in archive.list() if not member.is_directory]
                names = [member.filename for member in listed]
                out.expect([member.uncompressed for member in listed])
                for at, member in enumerate(archive.files.files_list):
                    member["filename"] = f"{at}/{member.get('filename', '').replace('..', '_')}"
                archive.extractall(factory=Members())
        except py7zr.PasswordRequired:
            locked = True
        except Exception as error:
            _raise_if_ours(error)
            if not locked:
                _add_7z(out, written[:-1])
                raise
        else:
            _add_7z(out, written)
            return
    out.listing.declared = len(names)
    out.locked = names


def _add_7z(out: _Spool, written: list[Any]) -> None:
    for member in written:
        out.add(member.name.partition("/")[2], out.span(member.start, member.length))


def _untar(name: str, file: IO[bytes], out: _Spool) -> None:
    head = file.read(512)
    if head[257:262] != b"ustar":  # one compressed file
        out.copy(name.rpartition(".")[0] or name, file, head)
        return
    file.seek(0)
    with tarfile.open(fileobj=file, mode="r|", encoding="utf-8") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                if member.size > out.allowance.size:
                    raise _TooLarge
                out.copy(member.name, content)
            elif not member.isdir():
                out.add(member.name, LINK)
        end = archive.offset
    # The library stops without a word at a damaged or missing header, as it does at the true end.
    with suppress(io.UnsupportedOperation):
        file.seek(end)
        if file.read(512) != bytes(512):
            raise tarfile.ReadError("it has no proper end")
