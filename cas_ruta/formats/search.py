"""Finding files by relative name in folders, jars and zips, as Java does on its classpath."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cas_ruta.errors import InputError
from cas_ruta.formats.files import open_archive, unpack
from cas_ruta.formats.sizes import read_rest


@dataclass(frozen=True, slots=True)
class ArchiveMember:
    """A file in a jar or zip."""

    archive: Path
    member: str

    def read_bytes(self) -> bytes:
        with open_archive(str(self.archive), str(self.archive)) as archive:
            return unpack(archive, self.member, str(self))

    def __str__(self) -> str:
        return f"{self.archive}!/{self.member}"


File = Path | ArchiveMember


def read_file(file: File) -> bytes:
    try:
        if isinstance(file, ArchiveMember):
            return file.read_bytes()
        with open(file, "rb", buffering=0) as stream:
            return read_rest(stream.fileno(), str(file))
    except OSError as error:
        raise InputError(str(file), f"cannot be read: {error.strerror or error}") from None


class SearchPath:
    """Folders and archives, searched in order. A root that does not exist holds nothing."""

    def __init__(self, roots: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.roots = tuple(dict.fromkeys(map(Path, roots)))
        self._listings: dict[Path, frozenset[str]] = {}

    def find(self, name: str) -> File | None:
        """The first file of this relative name. An absolute name is first tried as it is, except after `classpath:`."""
        name = name.replace("\\", "/")  # Java takes it for a separator on every system.
        scheme, colon, rest = name.partition(":")
        if colon and scheme in ("classpath", "classpath*"):
            name = rest.lstrip("/")
        elif os.path.isabs(name):
            if os.path.isfile(name):
                return Path(name)
            name = name.lstrip("/")
        for root in self.roots:
            if found := self._member(root, name) if os.path.isfile(root) else _existing(root / name):
                return found
        return None

    def beside(self, file: File, name: str) -> File | None:
        """The file that `name` means when it is relative to another, in a folder or in the same archive."""
        if isinstance(file, ArchiveMember) and not os.path.isabs(name):
            return self._member(file.archive, posixpath.join(posixpath.dirname(file.member), name))
        path = file.parent / name if isinstance(file, Path) else Path(name)
        return _existing(Path(os.path.normpath(path))) or _existing(path)

    def _member(self, root: Path, name: str) -> ArchiveMember | None:
        if root not in self._listings:
            with open_archive(str(root), str(root)) as archive:
                self._listings[root] = frozenset(archive.namelist())
        member = posixpath.normpath(name)
        return ArchiveMember(root, member) if member in self._listings[root] else None

    def __str__(self) -> str:
        return ", ".join(map(str, self.roots))


def scripts_below(folder: Path) -> list[Path]:
    """In any letter case, and without the hidden companions that macOS and editors leave beside files."""
    return sorted(each for each in folder.rglob("[!.]*.[rR][uU][tT][aA]") if each.is_file())


def _existing(path: Path) -> Path | None:
    return path if os.path.isfile(path) else None
