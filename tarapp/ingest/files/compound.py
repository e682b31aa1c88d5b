"""Writes an OLE compound file ([MS-CFB] version 4), so that an object inside another file can stand alone."""

import struct
from collections.abc import Mapping
from typing import TypeAlias

from tarapp.domain.signatures import COMPOUND

Storage: TypeAlias = Mapping[str, "bytes | Storage"]

_SECTOR, _MINI_SECTOR = 4096, 64
_FREE, _END, _TABLE = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
_MOST_TABLE_SECTORS = 109  # those that the header can list: 450 MB of content


class _Sectors:
    def __init__(self, size: int) -> None:
        self.size = size
        self.data = bytearray()
        self.links: list[int] = []

    def add(self, data: bytes | bytearray, padding: bytes = b"\0") -> int:
        if not data:
            return _END
        first = len(self.links)
        self.data += data + padding * (-len(data) % self.size)
        self.links += [*range(first + 1, len(self.data) // self.size), _END]
        return first


def _numbers(numbers: list[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _entry(name: str, kind: int, left: int, right: int, child: int, start: int, size: int) -> bytes:
    spelled = name.encode("utf-16-le")[:62]
    return struct.pack("<64sHBB3I36xIQ", spelled, len(spelled) + 2, kind, 1, left, right, child, start, size)


def write_compound(root: Storage) -> bytes:
    sectors, small = _Sectors(_SECTOR), _Sectors(_MINI_SECTOR)
    entries = [b""]

    def add_tree(storage: Storage, names: list[str] | None = None) -> int:
        names = sorted(storage, key=lambda name: (len(name), name.upper())) if names is None else names
        if not names:
            return _FREE
        middle = len(names) // 2
        sides = add_tree(storage, names[:middle]), add_tree(storage, names[middle + 1 :])
        content = storage[names[middle]]
        if isinstance(content, bytes):
            start = (small if len(content) < _SECTOR else sectors).add(content)
            entries.append(_entry(names[middle], 2, *sides, _FREE, start, len(content)))
        else:
            entries.append(_entry(names[middle], 1, *sides, add_tree(content), 0, 0))
        return len(entries) - 1

    top = add_tree(root)
    entries[0] = _entry("Root Entry", 5, _FREE, _FREE, top, sectors.add(small.data), len(small.data))
    small_table = sectors.add(_numbers(small.links), b"\xff"), -(-len(small.links) * 4 // _SECTOR)
    directory = sectors.add(b"".join(entries))
    used = len(sectors.links)
    tables = list(range(used, used - (-used // (_SECTOR // 4 - 1))))
    if len(tables) > _MOST_TABLE_SECTORS:
        raise ValueError("an embedded object is larger than 450 MB")
    sectors.add(_numbers(sectors.links + [_TABLE] * len(tables)), b"\xff")
    header = COMPOUND + struct.pack("<16x5H6x", 0x3E, 4, 0xFFFE, 12, 6)
    header += _numbers([used - directory, len(tables), directory, 0, _SECTOR, *small_table, _END, 0, *tables])
    return header.ljust(512, b"\xff").ljust(_SECTOR, b"\0") + bytes(sectors.data)
