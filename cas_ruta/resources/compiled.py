"""Java Ruta's compiled word lists: `.twl` holds one list as a tree of characters, and `.mtwl` several.

Both are XML, either plain or as the only member of a zip file.
"""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.files import open_archive, unpack
from cas_ruta.formats.markup import XmlSource, escape
from cas_ruta.formats.signatures import other_format
from cas_ruta.resources.plain import list_lines, read_text

MAX_ENTRY_LENGTH = 2000
# Java writes each UTF-16 unit by itself, and XML cannot hold half a character.
_UNWRITABLE = re.compile("[^\t\x20-\ud7ff\ue000-\ufffd]")


def read_entries(data: bytes, name: str) -> list[str]:
    """The entries of a `.txt` list, in its order."""
    text, flaw = read_text(data, name)
    if flaw:
        raise flaw
    return list(filter(None, list_lines(text)))


def read_twl(data: bytes, name: str) -> list[str]:
    return list(_TreeReader(name, "node").read(data))


def read_mtwl(data: bytes, name: str) -> dict[str, list[str]]:
    """Each entry with the names of the lists that have it."""
    return _TreeReader(name, "n").read(data)


class _TreeReader:
    def __init__(self, name: str, node_tag: str) -> None:
        self._name, self._node_tag = name, node_tag
        self._prefixes = [""]
        self._text: list[str] = []
        self._entries: dict[str, list[str]] = {}
        self._labels: dict[str, str] = {}

    def read(self, data: bytes) -> dict[str, list[str]]:
        from xml.parsers import expat  # Unlike libxml2, it has no limit of its own on nesting.

        parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        source = XmlSource(self._unpacked(data), self._name)
        try:
            parser.Parse(source.data, True)
        except expat.ExpatError as error:
            cause = other_format(source.data) or f"is not a compiled word list: {expat.ErrorString(error.code)}"
            raise InputError(self._name, cause, error.lineno) from None
        if not (self._entries or source.data.startswith(b"<root", source.root)):
            raise InputError(self._name, "is not a compiled word list, whose XML begins with <root>")
        return self._entries

    def _unpacked(self, data: bytes) -> bytes:
        if not data.startswith(b"PK"):
            return data
        with open_archive(data, self._name) as archive:
            members = [each for each in archive.namelist() if not each.endswith("/") and "__MACOSX" not in each]
            return unpack(archive, members[0], self._name) if members else b""

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._text.clear()
        if tag == self._node_tag:
            if len(self._prefixes) > MAX_ENTRY_LENGTH:
                raise InputError(self._name, f"has an entry longer than the limit of {MAX_ENTRY_LENGTH:,} characters")
            self._prefixes.append(self._prefixes[-1] + (attributes.get("char") or " ")[0])
            if attributes.get("isWordEnd", "").lower() == "true":
                self._entries[self._prefixes[-1]] = []
        elif tag in ("n", "node"):
            raise InputError(self._name, f"holds {'an .mtwl' if tag == 'n' else 'a .twl'} list; rename it")

    def _end(self, tag: str) -> None:
        if tag == self._node_tag:
            self._prefixes.pop()
        elif tag == "c" and self._text:
            self._prefixes[-1] = self._prefixes[-1][:-1] + self._text[-1][0]
        elif tag == "t" and (label := "".join(self._text)):
            self._entries.setdefault(self._prefixes[-1], []).append(self._labels.setdefault(label, label))


def twl_bytes(entries: Iterable[str]) -> bytes:
    words = set(_writable(list(entries), "the list"))

    def opening(prefix: str) -> str:
        return f'<node char="{escape(prefix[-1])}" isWordEnd="{str(prefix in words).lower()}">'

    return _file(_tree(words, opening, "</node>"), "list.twl")


def mtwl_bytes(lists: Mapping[str, Iterable[str]]) -> bytes:
    """`lists` has the entries by the name that TRIE will call their list, such as "names.txt"."""
    labels: dict[str, str] = {}
    for name, entries in lists.items():
        if not name or _UNWRITABLE.search(name):
            raise RutaError(f"a compiled list cannot hold the name {name!r}")
        for entry in set(_writable(list(entries), name)):
            labels[entry] = f"{labels.get(entry, '')}<t>{escape(name)}</t>"

    def opening(prefix: str) -> str:
        # Java takes the character from the start of its parser's buffer, which only a CDATA section has to itself.
        return f"\n<n><c><![CDATA[{prefix[-1]}]]></c>{labels.get(prefix, '')}"

    return _file(_tree(labels, opening, "</n>"), "list.mtwl")


def _writable(entries: Sequence[str], name: str) -> Sequence[str]:
    for entry in entries:
        if found := _UNWRITABLE.search(entry):
            raise InputError(name, f"a compiled list cannot hold the character U+{ord(found[0]):04X} of {entry!r}")
        if len(entry) > MAX_ENTRY_LENGTH:
            raise InputError(name, f"{entry[:30]!r}... is longer than the limit of {MAX_ENTRY_LENGTH:,} characters")
    return entries


def _tree(entries: Iterable[str], opening: Callable[[str], str], closing: str) -> Iterator[str]:
    previous = ""
    for entry in [*sorted(entries), ""]:
        shared = sum(takewhile(bool, map(str.__eq__, previous, entry)))
        opened = (opening(entry[:size]) for size in range(shared + 1, len(entry) + 1))
        yield closing * (len(previous) - shared) + "".join(opened)
        previous = entry


def _file(nodes: Iterable[str], member: str) -> bytes:
    import zipfile

    markup = f'<?xml version="1.0" ?><root>{"".join(nodes)}</root>'.encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo(member), markup, zipfile.ZIP_DEFLATED)  # No date, so equal lists are equal.
    return packed.getvalue()
