"""Targets and confidence levels, held as exact fractions: floating point would misplace a whole document."""

import re
from fractions import Fraction

from tarapp.domain.errors import TarappError

TARGET, CONFIDENCE = Fraction(4, 5), Fraction(19, 20)


def level(typed: object, name: str) -> Fraction:
    """From 80, 80% or 0.8."""
    match = re.fullmatch(r"\s*(\d{1,3}(?:[.,]\d{0,8})?|[.,]\d{1,8})\s*(%?)\s*", str(typed))
    value = Fraction(match[1].replace(",", ".")) if match else Fraction(0)
    if value > 1 or (match and match[2]):
        value /= 100
    if not Fraction(1, 2) <= value <= Fraction(999, 1000):
        raise TarappError(f"{name} must be from 50% to 99.9%, not {str(typed)[:20]!r}.")
    return value


def spelled(value: Fraction | float) -> str:
    return f"{float(value) * 100:.6g}%"
