"""Says what a file really is, for the message that refuses it. No reader chooses its way by this."""

from __future__ import annotations

import re

_SIGNATURES = {
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "is compressed; unpack it first",
    rb"PK\x03\x04": "is a zip file, such as .xlsx or .docx; unpack it, or save it as text",
    rb"\xd0\xcf\x11\xe0": "is an Office file, such as .xls or .doc; save it as text",
    rb"%PDF-": "is a PDF file; extract its text first",
    rb"\{\\rtf": "is rich text (RTF); save it as plain text",
    rb"version \S+git-lfs": "is a Git LFS pointer; get the file itself with `git lfs pull`",
}
_UTF_16 = rb"\xff\xfe|\xfe\xff|\0?[^\0]\0[^\0]\0"


def other_format(data: bytes) -> str | None:
    return next((cause for signature, cause in _SIGNATURES.items() if re.match(signature, data)), None)


def seems_utf16(data: bytes) -> bool:
    return re.match(_UTF_16, data) is not None
