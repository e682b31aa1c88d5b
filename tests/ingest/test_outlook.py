"""Each format is written here from its specification, holding the same message."""

import itertools
import random
import struct
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.domain.items import Kind, Problem
from tarapp.domain.signatures import TNEF
from tarapp.ingest.entries import Span, Unread
from tarapp.ingest.families import Opener
from tarapp.ingest.files.compound import write_compound
from tarapp.ingest.mail import pst_nodes
from tarapp.ingest.mail.mime import read_mail
from tarapp.ingest.mail.pst import list_store, stored_mail

SENT = struct.pack("<Q", 133_854_660_000_000_000)


def text(value):
    return 0x1F, value.encode("utf-16-le")


def number(value):
    return 0x03, struct.pack("<I", value)


INNER = {0x37: text("Earlier"), 0x1000: text("The attached email.")}
OUTER = {
    0x37: text("Größe"),
    0x1000: text("See both."),
    0x39: (0x40, SENT),
    0x42: text("Lee, Ann"),
    0x65: text("ann@example.com"),
}
BLIND_COPY = {0x0C15: number(3), 0x3001: text("Cy"), 0x3003: text("cy@example.com")}
FILE = {0x3707: text("note.txt"), 0x3701: (0x102, b"A note.")}


def check(data):
    outer, note, inner = (member.content for member in Opener().family("item", data))
    assert (outer.header.subject, outer.header.sender) == ("Größe", "Lee, Ann <ann@example.com>")
    assert (outer.header.bcc, str(outer.header.date)) == ("Cy <cy@example.com>", "2025-03-03 09:00:00+00:00")
    assert (outer.text, note.text, inner.text) == ("See both.", "A note.", "The attached email.")


def storage(properties, header):
    fixed = {tag: value for tag, value in properties.items() if value[0] in (0x03, 0x40)}
    streams = {f"__substg1.0_{tag:04X}{kind:04X}": data for tag, (kind, data) in properties.items() if tag not in fixed}
    records = b"".join(struct.pack("<HH4x8s", kind, tag, data) for tag, (kind, data) in fixed.items())
    return streams | {"__properties_version1.0": bytes(header) + records}


def test_msg():
    parts = {
        "__recip_version1.0_#00000000": storage(BLIND_COPY, 8),
        "__attach_version1.0_#00000000": storage(FILE, 8),
        "__attach_version1.0_#00000001": {"__substg1.0_3701000D": storage(INNER, 24)},
    }
    check(write_compound(storage(OUTER, 32) | parts))


def test_an_old_msg_is_read_in_its_senders_code_page():
    data = write_compound(storage({0x37: (0x1E, "Цена".encode("cp1251")), 0x3FF1: number(1049)}, 32))
    assert Opener().read("a.msg", data).header.subject == "Цена"


def listed(properties):
    def value(kind, data):
        return data if kind in (0x03, 0x40) else struct.pack("<II", 1, len(data)) + data + bytes(-len(data) % 4)

    return struct.pack("<I", len(properties)) + b"".join(
        struct.pack("<HH", it[0], tag) + value(*it) for tag, it in properties.items()
    )


def tnef(*attributes):
    return (
        TNEF
        + b"\0\0"
        + b"".join(struct.pack("<BII", level, name, len(data)) + data + b"\0\0" for level, name, data in attributes)
    )


WINMAIL = tnef(
    (1, 0x9003, listed(OUTER)),
    (1, 0x9004, struct.pack("<I", 1) + listed(BLIND_COPY)),
    *((2, 0x9002, b""), (2, 0x9005, listed(FILE))),
    *((2, 0x9002, b""), (2, 0x9005, listed({0x3701: (0x0D, bytes(16) + tnef((1, 0x9003, listed(INNER))))}))),
)


def test_winmail():
    check(WINMAIL)


@given(st.integers(20, len(WINMAIL) - 3))
def test_a_cut_winmail_is_read_as_far_as_it_goes(size):
    texts = {member.content.text for member in Opener().family("winmail.dat", WINMAIL[:size])}
    assert texts <= {"", "See both.", "A note."}


class Store:
    def __init__(self, cipher, gap=0):
        self.gap = gap  # unused bytes after the header
        self.cipher, self.data, self.blocks, self.nodes = cipher, bytearray(1024), [], []
        self.ids = itertools.count(4, 4)

    def block(self, data, internal=False):
        block = next(self.ids) + 2 * internal
        if not internal:
            data = [data, data.translate(pst_nodes._R), pst_nodes.uncycled(data, block)][self.cipher]
        self.blocks.append(struct.pack("<QQHH4x", block, self.gap + len(self.data), len(data), 1))
        self.data += data
        return block

    def heap(self, kind, values):
        ends = list(itertools.accumulate(map(len, values), initial=12))
        head = struct.pack("<HBBI4x", ends[-1], 0xEC, kind, 1 << 5)
        return self.block(head + b"".join(values) + struct.pack(f"<HH{len(ends)}H", len(values), 0, *ends))

    def properties(self, properties):
        records = b"".join(
            struct.pack("<HH", tag, kind) + (data if kind == 0x03 else struct.pack("<I", at << 5))
            for at, (tag, (kind, data)) in enumerate(properties.items(), 3)
        )
        return self.heap(
            0xBC, [struct.pack("<4BI", 0xB5, 2, 6, 0, 2 << 5), records, *(data for _, data in properties.values())]
        )

    def table(self, row):
        columns = b"".join(
            struct.pack("<HHHBB", kind, tag, 4 * at, 4, at) for at, (tag, (kind, _)) in enumerate(row.items())
        )
        cells = b"".join(
            data if kind == 0x03 else struct.pack("<I", at << 5) for at, (kind, data) in enumerate(row.values(), 3)
        )
        info = struct.pack("<BB4H3I", 0x7C, len(row), *[len(cells)] * 3, len(cells) + 1, 0, 2 << 5, 0) + columns
        return self.heap(0x7C, [info, cells + b"\xff", *(data for _, data in row.values())])

    def below(self, *subnodes):
        return self.block(
            struct.pack("<BBH4x", 2, 0, len(subnodes)) + b"".join(struct.pack("<3Q", *it) for it in subnodes), True
        )

    def node(self, node, parent, properties, below=0):
        self.nodes.append(struct.pack("<3QI4x", node, self.properties(properties), below, parent))

    def long_data(self, data):
        """Over 8 MB, it takes two levels of blocks."""
        blocks = [self.block(data[at : at + 8176]) for at in range(0, len(data), 8176)]
        for level in (1, 2):
            groups = [blocks[at : at + 1021] for at in range(0, len(blocks), 1021)]
            blocks = [
                self.block(struct.pack(f"<BBHI{len(it)}Q", 1, level, len(it), len(data), *it), True) for it in groups
            ]
        return blocks[0]

    def tree(self, entries, kind, level=0):
        above = []
        for start in range(0, len(entries), 15):
            some = entries[start : start + 15]
            above.append(some[0][:8] + struct.pack("<8xQ", at := self.gap + len(self.data)))
            self.data += b"".join(some).ljust(488, b"\0")
            self.data += struct.pack("<4B4xB15x", len(some), 20, len(some[0]), level, kind)
        return at if len(above) == 1 else self.tree(above, kind, level + 1)

    def save(self, path):
        nodes, blocks = self.tree(self.nodes, 0x81), self.tree(self.blocks, 0x80)
        size = self.gap + len(self.data)
        struct.pack_into("<4s6xH172xQ32xQ8xQ", self.data, 0, b"!BDN", 23, size, nodes, blocks)
        self.data[513] = self.cipher
        with path.open("wb") as file:
            file.write(self.data[:1024])
            file.seek(self.gap + 1024)
            file.write(self.data[1024:])
        return Span(str(path), 0, size)


def write_store(path, cipher=1, declared=2):
    store = Store(cipher)
    embedded = {0x3705: number(5), 0x3701: (0x0D, struct.pack("<II", 0x204, 0))}
    attachments = (
        (0x25, store.properties(FILE), 0),
        (0x45, store.properties(embedded), store.below((0x204, store.properties(INNER), 0))),
    )
    store.node(0x122, 0x122, {})
    store.node(0x8022, 0x122, {0x3001: text("Inbox"), 0x3602: number(declared)})
    store.node(0x9004, 0x8022, OUTER, store.below(*attachments, (0x692, store.table(BLIND_COPY), 0)))
    store.node(0x9024, 0x8022, {0x1A: text("IPM.Contact"), 0x3001: text("Dee Fox"), 0x3A08: text("555 0100")})
    return store.save(path)


@pytest.mark.parametrize("cipher", [0, 1, 2])
def test_pst(tmp_path, cipher):
    listing = list_store(write_store(tmp_path / "a.pst", cipher))
    (name, email), (_, contact) = listing.members
    assert name.startswith("Inbox/") and listing.problem is None
    check(stored_mail(email))
    card = Opener().read("a.eml", stored_mail(contact))
    assert (card.kind, card.text) == (Kind.CONTACT, "Name: Dee Fox\nTelephone: 555 0100")


@pytest.mark.skipif(sys.platform == "win32", reason="its files are not sparse")
def test_a_store_past_4_gb_with_deep_indexes_and_a_long_attachment(tmp_path):
    store, data = Store(1, gap=5 << 30), random.Random(0).randbytes(9 << 20)
    store.node(0x122, 0x122, {})
    for at in range(4000):
        store.node(0x9004 + 32 * at, 0x122, {0x37: text(f"Message {at}")})
    attached = store.properties({0x3707: text("long.bin"), 0x3701: (0x102, b"long")})
    # Its value is in a subnode, which the record names in place of a part of the heap.
    store.data[-200:] = store.data[-200:].replace(
        struct.pack("<HHI", 0x3701, 0x102, 4 << 5).translate(pst_nodes._R),
        struct.pack("<HHI", 0x3701, 0x102, 0x3F).translate(pst_nodes._R),
    )
    store.node(0x90004, 0x122, {}, store.below((0x25, attached, store.below((0x3F, store.long_data(data), 0)))))
    listing = list_store(store.save(tmp_path / "a.pst"))
    assert (listing.problem, len(listing.members)) == (None, 4001)
    assert Opener().read("a.eml", stored_mail(listing.members[3456][1])).header.subject == "Message 3456"
    assert [part.data for part in read_mail(stored_mail(listing.members[-1][1])).parts] == [data]


def test_a_folder_that_declares_more_than_it_holds_is_reported(tmp_path):
    listing = list_store(write_store(tmp_path / "a.pst", declared=7))
    assert (listing.problem, listing.declared, len(listing.members)) == (Problem.INCOMPLETE, 7, 2)
    assert "Inbox/ lacks 5 messages" in listing.detail


def test_a_store_cut_short_is_reported(tmp_path):
    span = write_store(tmp_path / "a.pst")
    assert list_store(span._replace(size=span.size - 600)).problem is Problem.CORRUPT


@given(at=st.integers(10, 3000), byte=st.integers(0, 255))
def test_damage_anywhere_in_a_store_raises_nothing(tmp_path, at, byte):
    path = tmp_path / "a.pst"
    span, data = write_store(path), bytearray(path.read_bytes())
    data[at % len(data)] = byte
    path.write_bytes(data)
    assert all(isinstance(stored_mail(item), bytes | Unread) for _, item in list_store(span).members)
