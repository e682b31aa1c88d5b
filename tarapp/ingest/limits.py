"""How much an import will take on. Past these, a file is reported as too large and the import goes on."""

from dataclasses import dataclass

FILE_BYTES = 1 << 30  # mail stores and archives are streamed, and may be any size
TEXT_CHARACTERS = 100_000_000
DEPTH = 50
HTML_DEPTH = 5_000
SECONDS = 120  # for one file, or one attachment
MEMORY = 4 << 30
EXPANSION = 200


@dataclass
class Allowance:
    """What an archive may still unpack to, counting the archives inside it."""

    size: int
    files: int

    @classmethod
    def for_archive(cls, size: int) -> "Allowance":
        return cls(max(FILE_BYTES, EXPANSION * size), 10_000 + size // 10)

    @classmethod
    def for_family(cls) -> "Allowance":
        return cls(FILE_BYTES, 20_000)  # a family is held in memory

    def take(self, size: int, files: int = 1) -> bool:
        if size > self.size or files > self.files:
            return False
        self.size -= size
        self.files -= files
        return True
