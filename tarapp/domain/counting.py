"""A count in words."""


def plural(count: int, noun: str = "document") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
