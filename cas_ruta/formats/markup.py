"""XML as UIMA uses it: versions 1.0 and 1.1, and no document type.

libxml2 does the parsing. It knows only XML 1.0, so references to control characters are masked while it reads.
"""

from __future__ import annotations

import codecs
import os
import re
from typing import Any, cast

from lxml import etree

from cas_ruta.errors import InputError
from cas_ruta.formats.files import OutputError
from cas_ruta.formats.signatures import other_format, seems_utf16
from cas_ruta.formats.sizes import check_size
from cas_ruta.java.strings import from_units

MAX_DEPTH = 2048  # Set by libxml2.
_DECLARATION = re.compile(rb"<\?xml\s[^<>]*\?>")
_ENCODING = re.compile(rb"""encoding\s*=\s*["']([^"']*)""")
_DECLARED_ENCODING = re.compile(rb"""\A((?:\xef\xbb\xbf)?<\?xml[^>]{0,100}?)\sencoding\s*=\s*["'][^"']*["']""")
_VERSION_1_1 = re.compile(rb"""version\s*=\s*["']1\.1""")
_PROLOG = re.compile(rb"(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)
_LINE_END_1_1 = re.compile(rb"\r?\xc2\x85|\xe2\x80\xa8")
_CONTROL_CODE = r"#(?:0*(?:[1-8]|1[124-9]|2[0-9]|3[01])|x0*(?:[1-8bBcCeEfF]|1[0-9a-fA-F]));"
_CONTROL_REFERENCE = re.compile(f"&{_CONTROL_CODE}".encode())
_MASKABLE = re.compile(rf"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|&({_CONTROL_CODE})".encode(), re.DOTALL)
_MASK = f"control{os.urandom(8).hex()}"
_MASKED = re.compile(f"{_MASK}([^;]+);")
_REFERENCE = re.compile("&([^;]+);")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_SPECIAL = re.compile(f'[&<>"{_CONTROLS}]')
_COMMON = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"), ("\n", "&#10;"), ("\r", "&#13;"))
_UNWRITABLE = re.compile("&#0;|[\ud800-\udfff\ufffe\uffff]")
_RESTRICTED_IN_1_1 = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80\xa8")


class _NoTree:
    """A parser target that takes no events, so that libxml2 only checks."""

    def close(self) -> None:
        return None


class XmlSource:
    """An XML file as UTF-8 with its lines in place. `root` is the offset at which the root element starts."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        check_size(len(data), name)
        data = self._as_utf8(data)
        declaration = _DECLARATION.match(data)
        self.is_xml_1_1 = bool(declaration and _VERSION_1_1.search(declaration[0]))
        self.declaration_end = declaration.end() if declaration else 0
        self.data = self._masked = data
        if self.is_xml_1_1:
            self.data = self._masked = data if data.isascii() else _LINE_END_1_1.sub(b"\n", data)
            if _CONTROL_REFERENCE.search(data):
                self._masked = _MASKABLE.sub(lambda hit: _MASK.encode() + hit[1] if hit[1] else hit[0], self.data)
        prolog = _PROLOG.match(self.data)
        self.root = prolog.end() if prolog else 0
        if self.data.startswith(b"<!DOCTYPE", self.root):
            line = self.data.count(b"\n", 0, self.root) + 1
            raise InputError(name, "has a DOCTYPE, which UIMA files may not have: it could name other files", line)
        if not self.data.strip():
            raise InputError(name, "is empty")

    def _as_utf8(self, data: bytes) -> bytes:
        if data.startswith(codecs.BOM_UTF8):
            return data.removeprefix(codecs.BOM_UTF8)
        encoding = "utf-8"
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = "utf-16"
        elif (declaration := _DECLARATION.match(data)) and (declared := _ENCODING.search(declaration[0])):
            encoding = declared[1].decode("latin-1").lower()
        try:
            return data if encoding == "utf-8" else data.decode(encoding).encode()
        except (LookupError, ValueError) as error:
            raise InputError(self.name, f"cannot be read in its encoding {encoding!r}: {error}") from None

    def _parse(self, **options: Any) -> etree._Element:
        parser: Any = etree.XMLParser(
            encoding="utf-8", huge_tree=True, resolve_entities=False, no_network=True, collect_ids=False, **options
        )
        try:
            root: etree._Element = etree.fromstring(self._masked, parser)
            if not parser.error_log.filter_from_errors():  # Without a tree, an undeclared prefix is only logged.
                return root
        except etree.XMLSyntaxError as error:
            if not parser.error_log.filter_from_errors():
                raise self._malformed(error.msg, error.lineno, error.position[1]) from None
        first = parser.error_log.filter_from_errors()[0]
        if first.type == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError
        raise self._malformed(first.message.strip(), first.line, first.column)

    def _malformed(self, detail: str, line: int | None, column: int) -> InputError:
        if cause := other_format(self.data):
            return InputError(self.name, cause)
        if seems_utf16(self.data):
            return InputError(self.name, "seems to be UTF-16 without a byte order mark; save it as UTF-8")
        if detail.startswith("Excessive depth"):
            return InputError(self.name, f"nests elements more than {MAX_DEPTH:,} deep", line)
        end = self.data[-200:]
        is_cut = self.data.startswith(b"<", self.root) and b"</" not in end and not end.rstrip().endswith(b">")
        hint = "; it seems to be cut off" * is_cut
        return InputError(self.name, f"is not well-formed XML: {detail} (column {column}){hint}", line)

    def check(self) -> None:
        """Refuses a file that is not well-formed, several times faster than a tree is built."""
        self._parse(target=_NoTree())

    def tree(self) -> etree._Element:
        """The root element, without comments and processing instructions. Pass its strings through `unmask`."""
        return self._parse(remove_comments=True, remove_pis=True)

    def rewritten(self) -> bytes:
        """The file with its root in libxml2's spelling: no comments or CDATA, and `<` and `>` only around tags."""
        root = etree.tostring(self.tree(), encoding="utf-8", xml_declaration=False).replace(_MASK.encode(), b"&")
        return self.data[: self.root] + (upgrade_to_xml_1_1(root) if self.is_xml_1_1 else root)


def without_declared_encoding(utf8: bytes) -> bytes:
    """For XML that came as a string, and so is no longer in the encoding that it declares."""
    return _DECLARED_ENCODING.sub(rb"\1", utf8)


def line_of(node: etree._Element) -> int:
    return cast(int, node.sourceline)


def unmask(text: str) -> str:
    return _MASKED.sub(_referenced, text)


def _referenced(reference: re.Match[str]) -> str:
    name = reference[1]
    if name in _ENTITIES:
        return _ENTITIES[name]
    return chr(int(name[2:], 16) if name[1] == "x" else int(name[1:].lstrip("0")))


def unescape(raw: bytes, in_attribute: bool = True) -> str:
    """The value that a well-formed attribute value or text stands for."""
    text = raw.decode()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if in_attribute:
        text = text.replace("\n", " ").replace("\t", " ")
    return _REFERENCE.sub(_referenced, text) if "&" in text else text


def _reference(special: re.Match[str]) -> str:
    return f"&#{ord(special[0])};"


def escape(text: str) -> str:
    """For an attribute in double quotes, or for content; valid in both versions of XML where the text allows."""
    if not _SPECIAL.search(text):
        return text
    for character, reference in _COMMON:
        if character in text:
            text = text.replace(character, reference)
    return text if text.isprintable() else _CONTROL.sub(_reference, text)


def encode(markup: str, name: str) -> bytes:
    """Escaped markup as UTF-8. Refuses the few characters that no version of XML can hold."""
    if "&#0;" not in markup and "\ufffe" not in markup and "\uffff" not in markup:
        try:
            return markup.encode()
        except UnicodeEncodeError:
            markup = from_units(markup)
    if unwritable := _UNWRITABLE.search(markup):
        code = 0 if unwritable[0] == "&#0;" else ord(unwritable[0])
        before = markup[max(0, unwritable.start() - 30) : unwritable.start()].rpartition('"')[2]
        raise OutputError(f"{name or 'the document'}: XML cannot hold the character U+{code:04X}, after {before!r}")
    return markup.encode()


def needs_xml_1_1(markup: bytes) -> bool:
    return b"#" in markup and _CONTROL_REFERENCE.search(markup) is not None


def declaration(is_xml_1_1: bool) -> bytes:
    return b'<?xml version="1.%d" encoding="UTF-8"?>' % is_xml_1_1


def upgrade_to_xml_1_1(markup: bytes) -> bytes:
    """Escapes the characters of XML 1.0 markup that 1.1 would refuse or read as line ends."""
    return _RESTRICTED_IN_1_1.sub(lambda hit: b"&#%d;" % ord(hit[0].decode()), markup)
