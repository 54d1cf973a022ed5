"""The tokens of a text, as Ruta's own seeder makes them."""

from __future__ import annotations

from cas_ruta.engine.runtime.seeds import KINDS, Seeds
from cas_ruta.java.strings import UnitIndex

LINE = r"[^\s\uFEFF](?:[^\r\n]*\S)?"  # Without the white space around it.
_WHITE_SPACE = {KINDS[name] for name in ("SPACE", "NBSP", "BREAK")}
_IS_TOKEN = bytes(code != 0 and code not in _WHITE_SPACE for code in range(256))


def token_spans(text: str) -> list[tuple[int, int]]:
    """Words, numbers and single other characters, without white space. Offsets count code points."""
    begins, ends = (each.tolist() for each in Seeds(text, {}).spans(_IS_TOKEN))
    index = UnitIndex(text)
    if not index.is_identity:
        begins, ends = map(index.to_point, begins), map(index.to_point, ends)
    return list(zip(begins, ends, strict=True))
