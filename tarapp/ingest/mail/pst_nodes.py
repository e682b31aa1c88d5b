"""The two lower layers of an Outlook store, after [MS-PST]: nodes in B-trees, and the heaps and tables inside them.

Only the pages that lead to an item are read, so a store of any size opens at once.

libpff is not used: its Python binding cannot open an email attached to an email, and raises nothing.
tests/benchmarks/outlook_stores.py checks this reader against it.
"""

import struct
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import IO, NamedTuple

from tarapp.ingest import limits
from tarapp.ingest.mail.mapi import Properties

# The substitution tables of [MS-PST] 5.1. They need no key: a store's password is not encryption.
_R = bytes.fromhex(
    "41361362a8216ebbf416cc047f64e85d1ef2cb2a74c55e35d295479e962d9a884c7d843fdbac31b6485ff6c4d8398be7233b388e"
    "c8c1df25b120a546604e9cfbaad35651457c550007c92b9d859b09a08fadb30f63ab894bd7a7155a716642bf264a6b98faea7753"
    "b270052cfd593a867ece06eb827857c78d43afb41cd45bcde2e9274fc3087280cfb0eff5286dbe304d3492d50e3c2232e5e4f99f"
    "c2d10a8112e1ee918376e397e6618a1779a4b7dc907a5c8c02a6ca69de501a1193b9528758fced1d37491b6ae0293399bd6cd994"
    "f340546ff0c673b8d63e6518441fdd6710f10c19ecae03a1147ba90bfff8a3c0a201f72ebc2468750dfeba2fb5d0da3d"
)
_S = bytes.fromhex(
    "14530f56b3c87a9ceb65481716159f02cc547c83000d0c0ba262a876dbd9edc7c5a4dcac8574d6d0a79bae9a967166c36399b8dd"
    "73928e847da55ed15d93b1575150808952944f4e0a6bbc8d7f6e47464140440111cb033ff7f4e1a98f3c3af9fbf0193082092ec9"
    "9da08649ee6f4d6dc42d813425871b88aafc06a11238fd4c4272641337246a757743ffe6b44b365ce4d8353d45b92cecb7312b29"
    "0768a30e697b189e2139be281a5b78f523ca2ab0af3efe048ce7e5983295d3f64ae8a6eae9f3d52f7020f21f0567ad5510cecde3"
    "273bdabad7c226d4911dd21c2233f8faf15aefcf90b68bb5bdc0bf08971e6ce261e0c6c159abbb58de5fdf60797eb28a"
)
_I = bytes(_R.index(byte) for byte in range(256))
_IN_RECORD = {0x02, 0x03, 0x04, 0x0A, 0x0B}  # types of up to four bytes
_IN_ROW = {*_IN_RECORD, 0x05, 0x06, 0x07, 0x14, 0x40}
DAMAGE = (ValueError, LookupError, struct.error, zlib.error)


class _Format(NamedTuple):
    word: str  # a block id or an offset, for `struct`
    size_at: int
    roots_at: tuple[int, int]  # of the nodes' tree and the blocks'
    cipher_at: int
    page: int
    counts: str  # a page's number of entries, their size and its level
    counts_at: int


_ANSI = _Format("I", 168, (188, 196), 461, 512, "<BxBB", 496)
_UNICODE = _Format("Q", 184, (224, 240), 513, 512, "<BxBB", 488)
_LARGE_PAGES = _Format("Q", 184, (224, 240), 513, 4096, "<H2xBB", 4056)  # OST files since Outlook 2013


class NodeStore:
    def __init__(self, file: IO[bytes]):
        self._file = file
        header = self._read(0, 564)
        version = int.from_bytes(header[10:12], "little")
        self._format = form = _ANSI if version < 21 else _UNICODE if version < 36 else _LARGE_PAGES
        self.large_pages = form is _LARGE_PAGES
        self.declared_size, self._nodes, self._blocks = (
            struct.unpack_from(f"<{form.word}", header, at)[0] for at in (form.size_at, *form.roots_at)
        )
        self.cipher = header[form.cipher_at]
        self.damaged_pages = 0
        self._page = lru_cache(4096)(self._read_page)

    def node(self, number: int) -> "Node":
        return Node(self, *self._find(self._nodes, number)[1:3])

    def every_node(self) -> Iterator[tuple[int, int]]:
        """Each node's number and its parent's."""
        waiting, visited = [self._nodes], set()
        while waiting:
            try:
                if (offset := waiting.pop()) in visited:
                    raise ValueError("a loop")
                visited.add(offset)
                level, keys, entries = self._read_page(offset, True)
            except DAMAGE:
                self.damaged_pages += 1
                continue
            if level:
                waiting += [entry[2] for entry in reversed(entries)]
            else:
                yield from ((key, entry[3]) for key, entry in zip(keys, entries, strict=True))

    def blocks(self, block: int, depth: int = 0) -> Iterator[bytes]:
        data = self._block(block)
        if not block & 2:
            yield data
            return
        kind, _, count, size = struct.unpack_from("<BBHI", data)
        if kind != 1 or depth > 1 or size > limits.FILE_BYTES:
            raise ValueError("not a tree of blocks")
        for inner in struct.unpack_from(f"<{count}{self._format.word}", data, 8):
            yield from self.blocks(inner, depth + 1)

    def subnodes(self, block: int, depth: int = 0) -> dict[int, "Node"]:
        if not block:
            return {}
        data, word = self._block(block), self._format.word
        kind, level, count = struct.unpack_from("<BBH", data)
        if kind != 2 or depth > 1:
            raise ValueError("not a tree of subnodes")
        entry = struct.Struct(f"<{2 if level else 3}{word}")
        entries = (entry.unpack_from(data, struct.calcsize(word) + at * entry.size) for at in range(count))
        if level:
            return {number: node for _, inner in entries for number, node in self.subnodes(inner, depth + 1).items()}
        return {number & 0xFFFFFFFF: Node(self, content, below) for number, content, below in entries}

    def _block(self, block: int) -> bytes:
        _, offset, size, inflated = self._find(self._blocks, block & ~1)
        data = self._read(offset, size)
        if self.large_pages and inflated != size:
            data = zlib.decompress(data)
        if block & 2 or not self.cipher:
            return data
        return data.translate(_I) if self.cipher == 1 else uncycled(data, block & 0xFFFFFFFF)

    def _find(self, root: int, key: int) -> tuple[int, ...]:
        offset = root
        for _ in range(16):
            level, keys, entries = self._page(offset, root == self._nodes)
            at = bisect_right(keys, key) - 1
            if at < 0 or not level:
                break
            offset = entries[at][2]
        if at < 0 or level or keys[at] != key:
            raise KeyError(key)
        return entries[at]

    def _read_page(self, offset: int, of_nodes: bool) -> tuple[int, list[int], list[tuple[int, ...]]]:
        form = self._format
        page = self._read(offset, form.page)
        count, size, level = struct.unpack_from(form.counts, page, form.counts_at)
        if page[form.page - (12 if form is _ANSI else 24 if self.large_pages else 16)] != 0x80 + of_nodes:
            raise ValueError("not a page of this tree")
        layout = f"<3{form.word}" if level else f"<3{form.word}I" if of_nodes else f"<2{form.word}HH"
        entries = [struct.unpack_from(layout, page, at * size) for at in range(count)]
        return level, [entry[0] & (0xFFFFFFFF if of_nodes else ~1) for entry in entries], entries

    def _read(self, offset: int, size: int) -> bytes:
        self._file.seek(min(offset, 1 << 46))
        if len(data := self._file.read(size)) < size:
            raise ValueError("past the end of the file")
        return data


def uncycled(data: bytes, key: int) -> bytes:
    """[MS-PST] 5.2, which is its own inverse."""
    import numpy as np

    salt = (np.arange(len(data)) + (key ^ key >> 16)).astype(np.uint16)
    low, high = salt.astype(np.uint8), (salt >> 8).astype(np.uint8)
    r, s, i = (np.frombuffer(table, np.uint8) for table in (_R, _S, _I))
    return bytes(i[s[r[np.frombuffer(data, np.uint8) + low] + high] - high] - low)


class Node:
    def __init__(self, store: NodeStore, content: int, below: int):
        self._store, self._content, self._below = store, content, below

    @cached_property
    def subnodes(self) -> dict[int, "Node"]:
        return self._store.subnodes(self._below)

    @cached_property
    def blocks(self) -> list[bytes]:
        return list(self._store.blocks(self._content)) if self._content else []

    def properties(self) -> Properties:
        tree = self._root(0xBC)
        found = Properties()
        for record in self._records(int.from_bytes(tree[4:8], "little"), min(tree[3], 4)):
            tag, kind, value = record
            found[tag] = kind, value.to_bytes(4, "little") if kind in _IN_RECORD else self._value(value)
        return found

    def rows(self) -> list[Properties]:
        info = self._root(0x7C)
        count, flags_at, width, place = struct.unpack_from("<xB4xHH4xI", info)
        columns = list(struct.iter_unpack("<HHHBB", info[22 : 22 + 8 * count]))
        rows = []
        for block in self.subnodes[place].blocks if place & 0x1F else [self._value(place)]:
            for start in range(0, len(block) - width + 1, width):
                rows.append(row := Properties())
                for kind, tag, at, size, bit in columns:
                    if block[start + flags_at + bit // 8] & (0x80 >> bit % 8):
                        cell = block[start + at : start + at + size]
                        row[tag] = kind, cell if kind in _IN_ROW else self._value(int.from_bytes(cell, "little"))
        return rows

    def _root(self, expected: int) -> bytes:
        signature, kind, root = struct.unpack_from("<2xBBI", self.blocks[0])
        if (signature, kind) != (0xEC, expected):
            raise ValueError("not the heap that was expected")
        return self._value(root)

    def _records(self, place: int, levels: int) -> Iterator[tuple[int, ...]]:
        if not levels:
            yield from struct.iter_unpack("<HHI", self._value(place))
            return
        for _, inner in struct.iter_unpack("<HI", self._value(place)):
            yield from self._records(inner, levels - 1)

    def _value(self, place: int) -> bytes:
        if place & 0x1F:
            return b"".join(self.subnodes[place].blocks)
        if not place:
            return b""
        block_at, index = divmod(place >> 5, 1 << (14 if self._store.large_pages else 11))
        block = self.blocks[block_at]
        start, end = struct.unpack_from("<HH", block, int.from_bytes(block[:2], "little") + 2 + 2 * index)
        return block[start:end]
