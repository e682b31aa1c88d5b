import gzip
import io
import tarfile
import zipfile

import py7zr
import pytest
import pyzipper

from tarapp.domain.items import Problem
from tarapp.ingest.archives import is_archive, unpack
from tarapp.ingest.limits import Allowance

FILES = {"a/one.txt": b"first", "two.txt": b"second" * 50}


def zipped(files=FILES, password=None):
    with pyzipper.AESZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, encryption=password and pyzipper.WZ_AES
    ) as archive:
        archive.setpassword(password and password.encode())
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def sevened(files=FILES, password=None):
    with py7zr.SevenZipFile(file := io.BytesIO(), "w", password=password) as archive:
        for name, data in files.items():
            archive.writestr(data, name)
    return file.getvalue()


def tarred(files=FILES, mode="w:gz"):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def opened(data, passwords=(), size=1 << 20, name="archive"):
    listing = unpack(name, io.BytesIO(data), spool := io.BytesIO(), passwords, Allowance(size, 100))
    return listing.problem, {name: spool.getvalue()[span.start :][: span.size] for name, span in listing.members}


@pytest.mark.parametrize("pack", [zipped, sevened, tarred])
def test_every_member_comes_out_and_too_much_is_refused(pack):
    assert opened(pack()) == (None, FILES)
    assert opened(pack({"zeros": bytes(2 << 20)})) == (Problem.TOO_LARGE, {})
    assert opened(pack({str(at): b"x" for at in range(101)}))[0] is Problem.TOO_LARGE
    assert opened(pack()[:-60])[0] is Problem.CORRUPT


@pytest.mark.parametrize("pack", [zipped, sevened])
def test_passwords(pack):
    data = pack(password="sésame")
    assert opened(data, ["wrong"]) == (Problem.ENCRYPTED, {})
    assert opened(data, ["wrong", "sésame"]) == (None, FILES)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_name_cannot_climb(pack):
    assert opened(pack({"../../up.txt": b"x", "/root.txt": b"y"})) == (None, {"up.txt": b"x", "root.txt": b"y"})


def test_a_tar_cut_between_members_is_reported():
    assert opened(tarred(mode="w")[:1024]) == (Problem.CORRUPT, {"a/one.txt": b"first"})


@pytest.mark.parametrize("inner", [FILES, {"[Content_Types].xml": b"a Word file"}])
def test_a_cut_zip_is_not_taken_for_the_zip_inside_it(inner):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in {"memo.txt": b"A memo.", "inner": zipped(inner), "last.txt": b"x" * 500}.items():
            archive.writestr(name, data)
    cut = file.getvalue()[:-400]
    assert is_archive(io.BytesIO(cut)) and opened(cut)[0] is Problem.CORRUPT


def test_one_compressed_file():
    assert opened(gzip.compress(b"log"), name="a.log.gz") == (None, {"a.log": b"log"})


def test_a_large_archive_from_windows_explorer():
    import inflate64

    deflater, data = inflate64.Deflater(), FILES["two.txt"]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("two.txt", deflater.deflate(data) + deflater.flush())
        member = archive.filelist[0]
        member.compress_type, member.file_size, member.CRC = 9, len(data), zipfile.crc32(data)
    assert opened(file.getvalue()) == (None, {"two.txt": data})
