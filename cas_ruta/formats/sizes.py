"""How large an input may be. A usual file at one of these limits takes up to 6 GB of memory."""

from __future__ import annotations

import os

from cas_ruta.errors import InputError, RutaError

SIZE_VARIABLE = "CAS_RUTA_MAX_MB"
MAX_TEXT_MB = 100
MAX_CAS_MB = 300
MAX_TREE_MB = 1000  # A compiled word list spells out each character of its entries as an element.
_MB = 1_000_000
_BY_SUFFIX = {
    **dict.fromkeys(("txt", "csv", "tsv", "ruta"), MAX_TEXT_MB),
    **dict.fromkeys(("twl", "mtwl"), MAX_TREE_MB),
}


def check_size(size: int, name: str, megabytes: int | None = None, subject: str = "is") -> None:
    """Without `megabytes`, the name's suffix tells the limit."""
    if size <= _MB:
        return
    limit = _chosen_limit() or megabytes or _BY_SUFFIX.get(name.rpartition(".")[2].lower(), MAX_CAS_MB)
    if size > limit * _MB:
        advice = f"Split it, or with enough memory set {SIZE_VARIABLE} to more."
        raise InputError(name, f"{subject} larger than the limit of {limit:,} MB. {advice}")


def read_rest(descriptor: int, name: str, megabytes: int | None = None, start: bytes = b"") -> bytes:
    """A file that is too large is not read at all, and a pipe only up to the limit."""
    expected = os.fstat(descriptor).st_size
    check_size(expected, name, megabytes)
    pieces, size = [start] if start else [], len(start)
    while piece := os.read(descriptor, max(expected - size, 1 << 16)):
        pieces.append(piece)
        check_size(size := size + len(piece), name, megabytes)
    return b"".join(pieces)


def _chosen_limit() -> int | None:
    if not (written := os.environ.get(SIZE_VARIABLE, "").strip()):
        return None
    if not (written.isdecimal() and len(written) < 10 and int(written)):
        raise RutaError(f'{SIZE_VARIABLE} must be a whole number of megabytes above 0, not "{written}"')
    return int(written)
