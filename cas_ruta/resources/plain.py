"""Reading lists and tables that are plain text."""

from __future__ import annotations

import re

from cas_ruta.errors import InputError
from cas_ruta.formats.files import decode_text
from cas_ruta.formats.signatures import other_format
from cas_ruta.formats.sizes import MAX_TEXT_MB, check_size
from cas_ruta.java.strings import trim

_OTHER_LINE_ENDS = re.compile("\r\n?|[\x85\u2028\u2029]")
_SAVE = "save it as UTF-8"


def read_text(data: bytes, name: str) -> tuple[str, InputError | None]:
    """The text, and what is wrong if it is not all UTF-8. Java then still uses the other lines, and so do we."""
    check_size(len(data), name, MAX_TEXT_MB)
    if cause := other_format(data):
        raise InputError(name, cause)
    if (zero := data.find(0)) >= 0:  # PowerShell's >> adds UTF-16 to any file.
        cause = f"has zero bytes, as UTF-16 and binary files do; {_SAVE}"
        raise InputError(name, cause, data.count(b"\n", 0, zero) + 1)
    try:
        return decode_text(data, name).removeprefix("\ufeff"), None
    except InputError as error:
        cause = f"is not UTF-8, so entries with such characters can never match; {_SAVE}"
        return data.decode("utf-8-sig", "replace"), InputError(name, cause, error.line)


def list_lines(text: str) -> list[str]:
    """The entry of each line, empty for a blank one. As in Java, a `=` at the end is no part of it."""
    lines = list(map(trim, _OTHER_LINE_ENDS.sub("\n", text).split("\n")))
    return [trim(each[:-1]) if each.endswith("=") else each for each in lines] if "=" in text else lines
