"""Java counts UTF-16 units where Python counts code points."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_UP_TO_SPACE = "".join(map(chr, range(0x21)))
_NOT_WHITESPACE = re.compile(r"[\S\x85\xa0\u2007\u202f]")


def _surrogate_pair(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def to_units(text: str) -> str:
    """The text with one character per UTF-16 unit, so that Java's offsets index it."""
    return text if text.isascii() else _ASTRAL.sub(_surrogate_pair, text)


def from_units(units: str) -> str:
    """The inverse of `to_units`. Half a pair stays as it is."""
    return units if units.isascii() else units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def upper_character(character: str) -> str:
    """`Character.toUpperCase`: never more than one character, so ß stays."""
    for mapped in (character.upper(), character.title()):
        if len(mapped) == 1:
            return mapped
    return character


def fold_character(character: str) -> str:
    """What Java compares when it ignores case."""
    return upper_character(character).lower()[0]


def equals_ignore_case(left: str, right: str) -> bool:
    if len(left) != len(right):
        return False
    if left.isascii() and right.isascii():
        return left.lower() == right.lower()
    return all(a == b or fold_character(a) == fold_character(b) for a, b in zip(left, right, strict=True))


def trim(text: str) -> str:
    """Strips spaces and control characters, but no other white space."""
    return text.strip(_UP_TO_SPACE)


def is_blank(text: str) -> bool:
    """Whether there is only white space, which for Java excludes the no-break spaces."""
    return _NOT_WHITESPACE.search(text) is None


class UnitIndex:
    """Maps offsets in one text between code points and UTF-16 units.

    An offset in the middle of a pair maps to the start of its character. Offsets outside the text keep their
    distance from it. `is_identity` says that both counts agree everywhere.
    """

    __slots__ = ("_points", "_units", "is_identity")

    def __init__(self, text: str) -> None:
        self.is_identity = length(text) == len(text)
        # Where the astral characters start, in either count.
        self._points: Sequence[int] = ()
        self._units: Sequence[int] = ()
        if not self.is_identity:
            self._points = [match.start() for match in _ASTRAL.finditer(text)]
            self._units = [start + before for before, start in enumerate(self._points)]

    def to_unit(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def to_point(self, unit: int) -> int:
        return unit - bisect_left(self._units, unit)

    def to_unit_array(self, points: NDArray[np.int64]) -> NDArray[np.int64]:
        import numpy as np

        return points if self.is_identity else points + np.searchsorted(self._points, points)
