"""The files of the open project: which there are, and reading and saving them without leaving its folder."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any

from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.files import decode_text, write_atomically
from cas_ruta.formats.search import read_file
from cas_ruta.java.strings import UnitIndex

MAX_FILES = 100_000
MAX_EDITED_BYTES = 5_000_000
GOLD_FOLDERS = ("gold", "test")
_DOCUMENTS = (".txt", ".xmi", ".html", ".htm")
_EDITABLE = (".ruta", ".txt", ".csv")
_PASSED_OVER = {"output", "results", "target", "node_modules", "venv", "__pycache__"}
_FILE_IN_SCRIPT = re.compile(r"""['"/]([^'"/\n]+\.(?:txt|csv))(?=['"])""")
_BOM = "\ufeff"
_EXAMPLE = Path(__file__).with_name("example")


class ConflictError(RutaError):
    """A file is no longer the one that the user began to edit."""


def _as_edited(text: str) -> str:
    """The editor has no byte order mark, and one kind of line end."""
    return re.sub(r"\r\n?", "\n", text.removeprefix(_BOM))


def edited_offsets(text: str) -> Callable[[int], int]:
    """From an offset in a file's text to the editor's, which also counts in UTF-16 units."""
    dropped, units = [each.start() for each in re.finditer(rf"\A{_BOM}|(?<=\r)\n", text)], UnitIndex(text)
    return lambda offset: units.to_unit(offset) - bisect_left(dropped, offset)


@dataclass(frozen=True, slots=True)
class Project:
    """`root` has no links in it. Files go by their path below it, with `/`."""

    root: Path

    def path(self, name: str) -> Path:
        try:
            if Path(os.path.realpath(self.root / name)).is_relative_to(self.root):
                return Path(os.path.normpath(self.root / name))
        except ValueError:
            raise InputError(repr(name), "is not a file's name") from None
        raise InputError(name, "is outside the project")

    def name_of(self, path: str | Path) -> str:
        return Path(path).relative_to(self.root).as_posix() if Path(path).is_relative_to(self.root) else str(path)

    def listing(self) -> dict[str, Any]:
        """`documents` gives each its gold file, or None. A gold file without a source is a document itself."""
        names = sorted(self._names(), key=str.casefold)
        scripts = [each for each in names if each.lower().endswith(".ruta")]
        named = {file for each in scripts for file in self._files_named_in(each)}
        texts = (each for each in names if each.lower().endswith((".txt", ".csv")))
        resources = [
            each
            for each in texts
            if "resources" in each.split("/") or (each.rpartition("/")[2] in named and not each.startswith("input/"))
        ]
        gold = {each for each in names if self.is_gold(each)}
        others = gold | set(resources)
        sources = [each for each in names if each.lower().endswith(_DOCUMENTS) and each not in others]
        sources = [each for each in sources if each.startswith("input/")] or sources
        documents = {each: own if (own := self.gold_name(each)) in gold else None for each in sources}
        documents |= {each: each for each in sorted(gold - set(documents.values()))}
        return {"root": str(self.root), "scripts": scripts, "resources": resources, "documents": documents}

    def is_gold(self, name: str) -> bool:
        return name.partition("/")[0] in GOLD_FOLDERS and name.lower().endswith(".xmi")

    def gold_name(self, document: str) -> str:
        if self.is_gold(document):
            return document
        return f"gold/{document.removeprefix('input/')}" + ("" if document.lower().endswith(".xmi") else ".xmi")

    def revision(self, name: str) -> str | None:
        path = self.path(name)
        return _digest(read_file(path)) if path.is_file() else None

    def expect(self, name: str, revision: str | None) -> None:
        if self.revision(name) != revision:
            raise ConflictError(f"{name} {'has changed on disk' if revision else 'exists already'}.")

    def read(self, name: str) -> dict[str, Any]:
        path = self._editable(name)
        if not path.is_file():
            raise InputError(name, "is not there any more")
        if path.stat().st_size > MAX_EDITED_BYTES:
            raise InputError(name, f"is larger than the editor's limit of {MAX_EDITED_BYTES:,} bytes")
        data = read_file(path)
        return {"text": _as_edited(decode_text(data, name)), "revision": _digest(data)}

    def save(self, name: str, text: str, revision: str | None) -> dict[str, Any]:
        """A file keeps its byte order mark and its line ends. The revision of a new one is None."""
        path = self._editable(name)
        earlier = read_file(path) if path.is_file() else b""
        text = text.replace("\n", "\r\n") if b"\r\n" in earlier else text
        try:
            data = (_BOM * earlier.startswith(_BOM.encode()) + text).encode()
        except UnicodeEncodeError as error:
            raise InputError(name, f"has half a surrogate pair at offset {error.start}") from None
        self.expect(name, revision)
        write_atomically(path, data)
        return {"revision": _digest(data)}

    def add_example(self) -> dict[str, Any]:
        """Files that are there already stay."""
        for file in _EXAMPLE.rglob("*.*"):
            if not os.path.lexists(target := self.path(file.relative_to(_EXAMPLE).as_posix())):
                write_atomically(target, read_file(file))
        return {}

    def _editable(self, name: str) -> Path:
        path = self.path(name)
        if not name.lower().endswith(_EDITABLE) or any(each.startswith(".") for each in PurePosixPath(name).parts):
            raise InputError(name, f"cannot be edited here: it must end in {', '.join(_EDITABLE)} and not be hidden")
        return path

    def _files_named_in(self, script: str) -> list[str]:
        try:
            return _FILE_IN_SCRIPT.findall(read_file(self.root / script).decode(errors="replace"))
        except InputError:  # It is reported when the script is opened.
            return []

    def _names(self) -> Iterator[str]:
        folders, count = [""], 0
        for folder in folders:
            try:
                entries = list(os.scandir(self.root / folder))
            except PermissionError:
                continue
            if (count := count + len(entries)) > MAX_FILES:
                raise InputError(str(self.root), f"has more than {MAX_FILES:,} files; open a smaller folder")
            for each in entries:
                if each.name.startswith(".") or each.name in _PASSED_OVER:
                    continue
                if each.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{each.name}/")
                elif each.is_file() and (not each.is_symlink() or Path(each).resolve().is_relative_to(self.root)):
                    yield folder + each.name


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
