"""Bytes to text."""


def encoding_of(data: bytes) -> str:
    import chardet

    return chardet.detect(data, prefer_superset=True)["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data), "replace").removeprefix("\ufeff")
