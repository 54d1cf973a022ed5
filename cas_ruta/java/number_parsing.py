"""Reading numbers as Java does: strictly, like `Double.valueOf`, or by a locale's signs, like `NumberFormat`."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from cas_ruta.java.float_format import to_float
from cas_ruta.java.locales import NumberSigns, number_signs
from cas_ruta.java.strings import trim

_DIGIT = r"[^\D\U00010000-\U0010ffff]"  # Java looks at single units, so it knows no astral digits.
_WHOLE = re.compile(rf"([+-]?)({_DIGIT}+)")
_FLOATING = re.compile(
    r"(?P<special>[+-]?(?:NaN|Infinity))"
    r"|(?:(?P<decimal>[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<hex>[+-]?0[xX](?:[0-9a-fA-F]+(?:\.[0-9a-fA-F]*)?|\.[0-9a-fA-F]+)[pP][+-]?[0-9]+))[fFdD]?"
)
_LONG_DIGITS = 19


def _significant(digits: str) -> str:
    """In ASCII, without leading zeros."""
    return (digits if digits.isascii() else "".join(str(int(digit)) for digit in digits)).lstrip("0")


def parse_boolean(text: str | None) -> bool:
    """`Boolean.valueOf`: anything but "true" is false."""
    return (text or "").lower() == "true"


def parse_long(text: str) -> int | None:
    """`Long.valueOf`, or None."""
    match = _WHOLE.fullmatch(text)
    if match is None or len(digits := _significant(match[2])) > _LONG_DIGITS:
        return None
    value = int(f"{match[1]}0{digits}")
    return value if -(2**63) <= value < 2**63 else None


def parse_int(text: str) -> int | None:
    """`Integer.valueOf`, or None."""
    if len(text) < 10 and text.isascii() and text.isdigit():
        return int(text)
    value = parse_long(text)
    return value if value is not None and -(2**31) <= value < 2**31 else None


def parse_double(text: str) -> float | None:
    """`Double.valueOf`, or None."""
    match = _FLOATING.fullmatch(trim(text))
    if match is None:
        return None
    if not match["hex"]:
        return float(match["decimal"] or match["special"])
    try:
        return float.fromhex(match["hex"])
    except OverflowError:
        return -math.inf if match["hex"].startswith("-") else math.inf


def parse_float(text: str) -> float | None:
    """`Float.valueOf`, or None."""
    value = parse_double(text)
    if value is None:
        return None
    rounded = to_float(value)
    if rounded == value or not math.isfinite(value):
        return rounded
    below, above = to_float(math.nextafter(value, -math.inf)), to_float(math.nextafter(value, math.inf))
    if below == above or "x" in text.lower():
        return rounded
    # The double is about halfway between two floats, so rounding twice could choose the wrong one.
    from decimal import Decimal

    halfway = (max(below, -(2.0**128)) + min(above, 2.0**128)) / 2
    side = Decimal(trim(text).rstrip("fFdD")).compare(Decimal(halfway))
    return below if side < 0 else above if side > 0 else to_float(halfway)


@lru_cache(maxsize=256)
def _number_pattern(locale: str | None) -> tuple[NumberSigns, re.Pattern[str]]:
    signs = number_signs(locale)
    minus, grouping, decimal = re.escape(signs.minus), re.escape(signs.grouping or ""), re.escape(signs.decimal)
    whole = f"(?:{_DIGIT}|{grouping})*+" if grouping else f"{_DIGIT}*+"
    return signs, re.compile(
        f"({minus})?(?:({re.escape(signs.infinity)})|({whole})(?:{decimal}({_DIGIT}*))?"
        f"(?:{re.escape(signs.exponent)}({minus})?({_DIGIT}+))?)"
    )


def parse_number(text: str, locale: str | None = None) -> float | int | None:
    """The number that the text starts with, as `NumberFormat` reads it for a language tag; None if there is none.

    Grouping signs may stand anywhere before the decimal sign, and whatever follows the number is ignored.
    The result is an int where Java's is a Long, and a float where it is a Double.
    """
    if len(text) < _LONG_DIGITS and text.isascii() and text.isdigit():
        return int(text)
    signs, pattern = _number_pattern(locale)
    if signs.reads_nan and text.startswith("NaN"):
        return math.nan
    match = pattern.match(text)
    assert match is not None  # Every part is optional.
    negative, infinite, whole, fraction, small, exponent = match.groups("")
    if infinite:
        return -math.inf if negative else math.inf
    digits = whole.replace(signs.grouping or "", "") + fraction
    if not digits:
        return None
    digits, scale = _significant(digits), -len(fraction)
    if exponent:
        scale += parse_long(f"-{exponent}" if small else exponent) or 0
    return _long_or_double("-" if negative else "", digits, scale)


def _long_or_double(sign: str, digits: str, scale: int) -> float | int:
    if not digits:
        return -0.0 if sign else 0
    shortened = digits.rstrip("0")
    zeros = scale + len(digits) - len(shortened)
    if 0 <= zeros <= _LONG_DIGITS - len(shortened):
        value = int(sign + shortened + "0" * zeros)
        if -(2**63) <= value < 2**63:
            return value
    return float(f"{sign}{digits}e{scale}")
