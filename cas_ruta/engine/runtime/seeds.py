"""The seed tokens of a text, as columns. A token becomes an object only when something asks for it."""

from __future__ import annotations

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cas_ruta.cas import FeatureStructure, Type

# Fifteen kinds, so that two of them fit in a byte.
_NAMES = "SW CW CAP NUM SPACE NBSP BREAK COLON COMMA PERIOD EXCLAMATION SEMICOLON QUESTION SPECIAL AMP"
KINDS = {name: code for code, name in enumerate(_NAMES.split(), 1)}
_SW, _CW, _CAP, _NUM = (KINDS[name] for name in ("SW", "CW", "CAP", "NUM"))
_LISTED = {
    "NUM": "0123456789",
    "SPACE": " \t",
    "NBSP": "\u00a0\u202f\ufeff\u2007\u180e",
    "BREAK": "\n\r\b\v\u2028",
    "COLON": ":",
    "COMMA": ",",
    "PERIOD": ".",
    "EXCLAMATION": "!",
    "SEMICOLON": ";",
    "QUESTION": "?",
}
_KIND_OF_LISTED = {character: KINDS[name] for name, characters in _LISTED.items() for character in characters}
_CONTINUES = {(_SW, _SW), (_CW, _SW), (_CAP, _CAP), (_NUM, _NUM)}
# From the kinds of a character and the one before it, to the kind of the token that starts there, or 0.
_STARTS = bytes(0 if divmod(pair, 16) in _CONTINUES else pair % 16 for pair in range(256))
_ENTITY = re.compile("&[A-Za-z]+;")
# Java Ruta's lexer has the tables of an older Unicode, in which nothing here has a case. Georgian is among these.
_WITHOUT_CASE = (
    *((0x560, 0x560), (0x588, 0x588), (0x10D0, 0x1CBF), (0x2C2F, 0x2C2F), (0x2C5F, 0x2C5F), (0xA7AE, 0xA7AF)),
    *((0xA7B2, 0xA7F6), (0xAB60, 0xAB63), (0xAB66, 0xABBF), (0x104B0, 0x10D85), (0x16E40, 0x16ED3), (0x1DF00, 0x1E943)),
)
IS_SET = bytes([0] + [1] * 255)


@cache
def _kind_of(code_point: int) -> int:
    character = chr(code_point)
    by_case = _SW if character.islower() else _CW if character.isupper() else None
    if by_case and not any(first <= code_point <= last for first, last in _WITHOUT_CASE):
        return by_case
    return _KIND_OF_LISTED.get(character, KINDS["SPECIAL"])


_LATIN_1 = bytes(map(_kind_of, range(256)))


def _token_starts(text: str) -> bytearray:
    """For each UTF-16 unit, the kind of the token that starts there."""
    points = None
    if text.isascii():
        letters = text.encode().translate(_LATIN_1)
    else:
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        kinds = np.frombuffer(_LATIN_1, np.uint8)[points.astype(np.uint8)]
        beyond = (points > 255).nonzero()[0]
        kinds[beyond] = list(map(_kind_of, points[beyond].tolist()))
        letters = kinds.tobytes()
    # Two capitals in a row are CAP, and so is the last of an odd run.
    capitals = bytes([_CAP, _CAP])
    letters = letters.replace(bytes([_CW, _CW]), capitals).replace(bytes([_CAP, _CW]), capitals)
    padded = np.frombuffer(b"\0" + letters, np.uint8)
    starts = bytearray((padded[:-1] * 16 + padded[1:]).data).translate(_STARTS)
    if "&" in text:
        for entity in _ENTITY.finditer(text):
            kind = KINDS["NBSP" if entity[0] in ("&nbsp;", "&NBSP;") else "AMP"]
            starts[entity.start() : entity.end()] = bytes([kind]).ljust(len(entity[0]), b"\0")
    if points is not None and len(pairs := (points > 0xFFFF).nonzero()[0]):
        starts = bytearray(np.insert(np.frombuffer(starts, np.uint8), pairs + 1, 0).data)
    return starts


class Seeds:
    """`starts` has a token's kind at its first unit and `spread` at all its units; both have 0 for removed tokens.

    `limits` has 1 wherever a token began or ended, and never changes.
    """

    __slots__ = ("_born", "_objects", "_types", "limits", "offsets", "replaced", "spread", "starts")

    def __init__(self, text: str, types: dict[int, Type]) -> None:
        self._types = types
        self._objects: dict[int, FeatureStructure] = {}
        self.replaced: list[tuple[int, int]] = []
        self.starts = _token_starts(text)
        self.limits = self.starts.translate(IS_SET) + b"\1"
        self.starts.append(0)
        self._born = bytes(self.starts)
        self.offsets = np.frombuffer(self.limits, np.bool_).nonzero()[0]
        kinds = np.frombuffer(self.starts, np.uint8).take(self.offsets[:-1])
        self.spread = bytearray(kinds.repeat(self.offsets[1:] - self.offsets[:-1]).data) + b"\0"

    def token(self, begin: int) -> FeatureStructure:
        found = self._objects.get(begin)
        if found is None:
            found = FeatureStructure(self._types[self._born[begin]], begin, self.limits.find(1, begin + 1))
            self._objects[begin] = found
        return found

    def spans(self, mask: bytes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The begins and ends of the remaining tokens whose kind the mask accepts."""
        chosen = np.frombuffer(self.starts.translate(mask), np.bool_).take(self.offsets).nonzero()[0]
        return self.offsets.take(chosen), self.offsets[1:].take(chosen)

    def holds(self, annotation: FeatureStructure) -> bool:
        return self._objects.get(annotation.begin) is annotation and self.starts[annotation.begin] != 0

    def replace(self, begin: int, end: int) -> None:
        """Removes the tokens in a stretch of markup, and their boundaries with them."""
        first, last = self.limits.find(1, begin), self.limits.rfind(1, 0, end + 1)
        if first < last:
            self.starts[first:last] = self.spread[first:last] = bytes(last - first)
            self.replaced.append((first, last))

    def remove(self, begin: int) -> None:
        end = self.limits.find(1, begin + 1)
        self.starts[begin] = 0
        self.spread[begin:end] = bytes(end - begin)
