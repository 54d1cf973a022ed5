"""Java's casts and arithmetic, and the door to its ways of printing and reading numbers. Nothing here raises."""

from __future__ import annotations

import math
from collections.abc import Callable

from cas_ruta.java.float_format import double_text, float_text, shortest_float, to_float
from cas_ruta.java.number_parsing import parse_boolean, parse_double, parse_float, parse_int, parse_long, parse_number

__all__ = [
    "cos",
    "divide",
    "double_text",
    "exp",
    "float_text",
    "log",
    "parse_boolean",
    "parse_double",
    "parse_float",
    "parse_int",
    "parse_long",
    "parse_number",
    "power",
    "remainder",
    "shortest_float",
    "sin",
    "tan",
    "to_float",
    "to_int",
    "to_long",
    "wrap_int",
]


def wrap_int(value: int) -> int:
    """The low 32 bits, with their sign."""
    return (value + 0x80000000 & 0xFFFFFFFF) - 0x80000000


def to_int(value: float) -> int:
    """`(int) value`. A float is truncated and saturates; an int stands for a long, which wraps around."""
    if -0x80000000 <= value <= 0x7FFFFFFF:
        return int(value)
    return wrap_int(value) if isinstance(value, int) else _saturated(value, 2**31)


def to_long(value: float) -> int:
    """`(long) value`. A float is truncated and saturates; an int wraps around."""
    if -(2**63) <= value < 2**63:
        return int(value)
    return (value + 2**63) % 2**64 - 2**63 if isinstance(value, int) else _saturated(value, 2**63)


def _saturated(value: float, limit: int) -> int:
    return limit - 1 if value > 0 else -limit if value < 0 else 0


def divide(dividend: float, divisor: float) -> float:
    try:
        return dividend / divisor
    except ZeroDivisionError:
        return dividend * math.copysign(math.inf, divisor)


def remainder(dividend: float, divisor: float) -> float:
    """Java's `%`, whose result has the dividend's sign."""
    try:
        return math.fmod(dividend, divisor)
    except ValueError:
        return math.nan


def power(base: float, exponent: float) -> float:
    if abs(base) == 1 and not math.isfinite(exponent):
        return math.nan  # C says 1.
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and exponent % 1:
            return math.nan
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


def log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf if value == 0 else math.nan


def exp(value: float) -> float:
    try:
        return math.exp(value)
    except OverflowError:
        return math.inf


def _of_any_angle(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda angle: function(angle) if math.isfinite(angle) else math.nan


sin = _of_any_angle(math.sin)
cos = _of_any_angle(math.cos)
tan = _of_any_angle(math.tan)
