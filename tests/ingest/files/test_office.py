import gzip
import io
import json
import os
import struct
import zipfile
from pathlib import Path

import olefile
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import Image, ImageDraw

from tarapp.domain.items import Kind, Problem
from tarapp.ingest.files import examine, packages
from tarapp.ingest.files.compound import write_compound
from tarapp.ingest.files.embedded import storage_of
from tarapp.ingest.files.rtf import read_rtf
from tarapp.ingest.reading import extract
from tarapp.text.words import words

MADE = Path(__file__).parent / "made"
PLANTED = {
    "letter": (
        Kind.WORD,
        "привет za zb zbox zcomment zdeleted zhidden zheader zfooter zfootnote",
        {"comments", "tracked deletions", "hidden text", "headers and footers"},
    ),
    "ledger": (
        Kind.SPREADSHEET,
        "zcell zcolumn zrow zsheet zbox zcomment zheader zfooter",
        {"comments", "hidden sheets", "hidden rows or columns", "headers and footers"},
    ),
    "slides": (Kind.PRESENTATION, "zslide zhidden zcomment znotes", {"comments", "hidden slides", "speaker notes"}),
}
NAMES = sorted(path.name for path in MADE.glob("[ls]*"))


def made(name):
    data = (MADE / name).read_bytes()
    return gzip.decompress(data) if name.endswith(".gz") else data


def with_members(name, members):
    package = io.BytesIO(made(name))
    with zipfile.ZipFile(package, "a", zipfile.ZIP_DEFLATED) as archive:
        for member, data in members.items():
            archive.writestr(member, data)
    return package.getvalue()


def packaged(name, data):
    return b"\2\0%b\0C:\\%b\0\0\0\3\0\2\0\0\0x\0%b%b" % (name, name, struct.pack("<I", len(data)), data)


def png(image):
    image.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


@pytest.mark.parametrize("name", NAMES)
def test_every_hiding_place_is_read_and_flagged_whatever_the_name(name):
    kind, planted, hidden = PLANTED[name.partition(".")[0]]
    found = extract("misnamed.txt", made(name))
    assert (found.kind, found.problem) == (kind, None)
    assert set(planted.split()) <= set(words(found.text))
    assert hidden <= set(found.hidden)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("share", [0.3, 0.7])
def test_a_file_cut_short_never_loses_text_silently(name, share):
    data = made(name)
    found = extract(name.removesuffix(".gz"), data[: int(len(data) * share)])
    assert found.problem in (Problem.CORRUPT, Problem.INCOMPLETE)


@given(st.sampled_from([name for name in NAMES if "ppt" not in name]), st.randoms(use_true_random=True), st.integers())
def test_damage_is_a_problem_and_never_an_exception(name, chance, seed):
    data = bytearray(made(name))
    chance.seed(seed)
    for _ in range(20):
        data[chance.randrange(600, len(data))] = chance.randrange(256)
    found = extract(name, bytes(data))
    assert found is None or found.problem or found.text.strip()


@pytest.mark.parametrize(
    "data", [b"", b"BMW sales\n" * 9, b"Subject: x\n\n%PDF-1.4\n1 0 obj", b"PK\3\4", b"<?xml ?><a/>"]
)
def test_other_content_is_left_to_others(data):
    assert examine(data) is None


def test_a_password_opens_a_file_among_wrong_ones():
    OOXMLFile(io.BytesIO(made("letter.docx"))).encrypt("sesame", locked := io.BytesIO())
    assert extract("a", locked.getvalue()).problem is Problem.ENCRYPTED
    assert "zdeleted" in extract("a", locked.getvalue(), ["wrong", "sesame"]).text


def test_embedded_files_come_out_of_their_wrappers():
    wrapped = write_compound({"\1Ole10Native": b"\0\0\0\0" + packaged(b"note.txt", b"the side deal")})
    members = {"word/embeddings/oleObject1.bin": wrapped, "word/embeddings/Sheet.xlsx": made("ledger.xlsx")}
    parts = extract("a", with_members("letter.docx", members)).parts
    assert {part.name: part.data for part in parts} == {"note.txt": b"the side deal", "Sheet.xlsx": made("ledger.xlsx")}


def test_a_workbook_inside_a_word_97_file_stands_alone():
    with olefile.OleFileIO(made("letter.doc")) as letter, olefile.OleFileIO(made("ledger.xls")) as ledger:
        data = write_compound({**storage_of(letter), "ObjectPool": {"_1": storage_of(ledger)}})
    [part] = extract("a", data).parts
    assert part.name.endswith(".xls")
    assert "zsheet" in extract(part.name, part.data).text


def test_a_pasted_scan_joins_the_family_and_a_logo_does_not():
    scan = Image.new("L", (900, 1100), 255)
    ImageDraw.Draw(scan).multiline_text((50, 50), "The parties agree to the terms set out below.\n" * 20, font_size=30)
    members = {"word/media/scan.png": png(scan), "word/media/logo.png": png(Image.new("RGB", (200, 80), "blue"))}
    assert [part.name for part in extract("a", with_members("letter.docx", members)).parts] == ["scan.png"]


def test_a_package_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(packages, "MOST_UNPACKED", 1 << 20)
    assert extract("a", with_members("letter.docx", {"word/x.xml": bytes(2 << 20)})).problem is Problem.TOO_LARGE


def test_an_entity_reads_no_local_file(tmp_path):
    (tmp_path / "private").write_text("zprivate")
    doctype = f'?><!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'.encode()
    found = extract("a", made("letter.fodt").replace(b"?>", doctype, 1).replace(b"zbox", b"&e;"))
    assert "zcomment" in found.text
    assert "zprivate" not in found.text


_STREAMS = st.builds(
    lambda byte, size: byte * size, st.binary(min_size=1, max_size=3), st.sampled_from([0, 1, 64, 4096])
)


def _storages(contents):
    return st.dictionaries(st.text("abcdef", min_size=1, max_size=9), contents, min_size=1, max_size=9)


@given(_storages(st.recursive(_STREAMS, _storages, max_leaves=8)))
def test_a_written_compound_file_reads_back(storage):
    with olefile.OleFileIO(write_compound(storage), raise_defects=olefile.DEFECT_INCORRECT) as file:
        assert storage_of(file) == storage


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_rtf_gives_back_any_text(text):
    units = struct.iter_unpack("<h", text.encode("utf-16-le"))
    assert read_rtf(b"{\\rtf1 %b}" % b"".join(b"\\u%d\\'3f" % unit for unit in units)).text == text.replace(
        "\uf0b7", "•"
    )


def test_rtf_fonts_choose_the_code_page_and_objects_come_out():
    native = packaged(b"a.txt", b"inside")
    held = b"\1\5\0\0\2\0\0\0\x08\0\0\0Package\0" + bytes(8) + struct.pack("<I", len(native)) + native
    found = read_rtf(
        rb"{\rtf1\ansi{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset128 B;}}caf\'e9 {\f1\'93\'fa}{\*\unknown junk}"
        rb"{\object{\*\objdata %b}}}" % held.hex().encode()
    )
    assert (found.text, found.parts[0].name, found.parts[0].data) == ("café 日", "a.txt", b"inside")


@pytest.mark.skipif("TARAPP_DATA" not in os.environ, reason="needs the public sample files")
def test_each_public_sample_with_a_password_opens():
    folder = Path(os.environ["TARAPP_DATA"], "formats")
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text("utf-8").splitlines()]
    locked = [case for case in cases if case.get("password") and not case["path"].startswith(("archive", "eml"))]
    assert locked
    for case in locked:
        assert extract("a", (folder / case["path"]).read_bytes(), ["x", case["password"]]).problem is None
