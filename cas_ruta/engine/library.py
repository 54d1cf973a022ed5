"""The files that a script names. What was read is kept, so that a pickled script needs none of them again."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from cas_ruta.cas import TypeDeclaration
from cas_ruta.engine import registry
from cas_ruta.errors import Diagnostic, Source
from cas_ruta.formats.descriptors import find_typesystem
from cas_ruta.formats.search import SearchPath, read_file
from cas_ruta.language.nodes import Script
from cas_ruta.language.parser import parse

Shelf = Literal["script", "resource", "descriptor"]


class Stored(NamedTuple):
    location: str
    data: bytes


@dataclass(slots=True)
class Library:
    paths: dict[Shelf, SearchPath]
    _files: dict[tuple[Shelf, str], Stored] = field(default_factory=dict)
    _typesystems: dict[str, list[TypeDeclaration] | None] = field(default_factory=dict)

    def with_paths(self, paths: dict[Shelf, SearchPath]) -> Library:
        """One of the same kind, which has read nothing yet."""
        return replace(self, paths=paths, _files={}, _typesystems={})

    def search_path(self, shelf: Shelf) -> SearchPath:
        """Its own folders first. Java also has the others on its classpath, and the jars in descriptor folders."""
        roots = [root for path in (self.paths[shelf], *self.paths.values()) for root in path.roots]
        roots += [jar for root in self.paths["descriptor"].roots for jar in jars_in(root)]
        jars = map(os.stat, filter(os.path.isfile, roots))
        return _search_path(tuple(roots), tuple((each.st_ino, each.st_mtime_ns) for each in jars))

    def read(self, shelf: Shelf, name: str) -> Stored | None:
        if (shelf, name) not in self._files and (file := self.search_path(shelf).find(name)):
            self._files[shelf, name] = Stored(str(file), read_file(file))
        return self._files.get((shelf, name))

    def parse(self, source: Source, warn: Callable[[Diagnostic], None]) -> Script:
        """An editor's library has the trees already."""
        return parse(source, registry.vocabulary(), warn)

    def typesystem(self, name: str) -> list[TypeDeclaration] | None:
        if name not in self._typesystems:
            self._typesystems[name] = find_typesystem(name, self.search_path("descriptor"))
        return self._typesystems[name]

    def where(self, shelf: Shelf) -> str:
        """A hint for a file that was not found."""
        looked = f"Looked in {self.paths[shelf]}." if self.paths[shelf].roots else f"There is no {shelf} path."
        return f"{looked} Add a folder or jar with --{shelf}-path, or `{shelf}_paths` in Python."

    def why_missing(self, shelf: Shelf, name: str) -> str:
        """Like `where`, but also knows near misses, and lists that a Maven build compiles."""
        parts = [each for each in name.removeprefix("classpath:").replace("\\", "/").split("/") if each]
        for root in self.search_path(shelf).roots if parts else ():
            for file in _ignoring_case(root, parts):
                return f"There is {file}. Spell the name in the same letter case and form of accents."
        for root in self.paths[shelf].roots if parts else ():
            if os.path.isfile(file := (above := Path(os.path.normpath(root / ".."))).joinpath(*parts)):
                return f"There is {file}. Add {above} with --{shelf}-path, or `{shelf}_paths` in Python."
        if name.endswith((".twl", ".mtwl")):
            return f"{self.where(shelf)} If a build made it, make it with `cas-ruta convert LIST.txt -o {parts[-1]}`."
        return self.where(shelf)


def jars_in(folder: Path) -> list[Path]:
    """As on Java's classpath, `lib/*` means the jars in `lib`."""
    folder = folder.parent if folder.name == "*" else folder
    return [folder / each for each in _names_in(folder) if each.endswith(".jar") and not each.startswith(".")]


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def _ignoring_case(folder: Path, parts: list[str]) -> Iterator[Path]:
    wanted = normalize("NFC", parts[0]).lower()  # macOS may store accents as separate characters.
    for path in (folder / each for each in _names_in(folder) if normalize("NFC", each).lower() == wanted):
        yield from _ignoring_case(path, parts[1:]) if parts[1:] else filter(os.path.isfile, [path])


@lru_cache(maxsize=16)
def _search_path(roots: tuple[Path, ...], versions: tuple[tuple[int, int], ...]) -> SearchPath:
    """It keeps the listings of its jars, which are slow to read, until one of the jars changes."""
    return SearchPath(roots)
