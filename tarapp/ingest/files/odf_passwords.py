"""Opens the members of an OpenDocument file that has a password (ODF 1.2, part 3, section 3.4)."""

import hashlib
import zlib
from base64 import b64decode
from collections.abc import Callable, Sequence
from zipfile import ZipFile

from tarapp.domain.items import Problem
from tarapp.ingest.files.findings import LOCKED_FOR_GOOD, NEEDS_PASSWORD, Unreadable
from tarapp.ingest.files.markup import Element, attribute, parse
from tarapp.ingest.files.packages import MOST_UNPACKED


def unlocked(package: ZipFile, passwords: Sequence[str]) -> Callable[[str], bytes]:
    """A function that reads a member."""
    manifest = parse(package.read("META-INF/manifest.xml"))
    locks = {attribute(lock.getparent(), "full-path"): lock for lock in manifest.iter("{*}encryption-data")}
    if "content.xml" not in locks:
        return package.read
    lock = locks["content.xml"]
    if "aes256-cbc" not in attribute(lock.find("{*}algorithm"), "algorithm-name"):
        raise Unreadable(Problem.ENCRYPTED, LOCKED_FOR_GOOD)
    for password in passwords:
        start = _decrypted(package.read("content.xml"), lock, password)[:1024]
        if hashlib.sha256(start).digest() == b64decode(attribute(lock, "checksum")):
            break
    else:
        raise Unreadable(Problem.ENCRYPTED, NEEDS_PASSWORD)

    def read(name: str) -> bytes:
        if name not in locks:
            return package.read(name)
        return zlib.decompressobj(-15).decompress(_decrypted(package.read(name), locks[name], password), MOST_UNPACKED)

    return read


def _decrypted(data: bytes, lock: Element, password: str) -> bytes:
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    derivation = lock.find("{*}key-derivation")
    salt, rounds = b64decode(attribute(derivation, "salt")), int(attribute(derivation, "iteration-count"))
    key = hashlib.pbkdf2_hmac("sha1", hashlib.sha256(password.encode()).digest(), salt, rounds, 32)
    vector = b64decode(attribute(lock.find("{*}algorithm"), "initialisation-vector"))
    padded = Cipher(algorithms.AES(key), modes.CBC(vector)).decryptor().update(data)
    return padded[: -padded[-1]]
