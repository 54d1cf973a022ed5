"""A script on another machine: its files travel with it, and documents come as bytes."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from cas_ruta.batch.folders import Folders
from cas_ruta.batch.reading import Reader
from cas_ruta.compilation import Recipe
from cas_ruta.engine.library import Library, Shelf, Stored
from cas_ruta.errors import InputError
from cas_ruta.formats.search import SearchPath, read_file


@dataclass(slots=True)
class ShippedLibrary(Library):
    """It has no search paths, so that a script finds the same files on its own machine as on any other."""

    packed: dict[str, Stored] = field(default_factory=dict)

    def read(self, shelf: Shelf, name: str) -> Stored | None:
        return Library.read(self, shelf, name) or self.packed.get(_key(name))

    def where(self, shelf: Shelf) -> str:
        return "It was not sent to the workers. Name the files that are opened while the rules run in `files`."


def shipped(recipe: Recipe, files: Iterable[str]) -> Recipe:
    """With what the script has read so far, and with the `files`: names or glob patterns on its search paths."""
    library, packed = recipe.library, dict[str, Stored]()
    search = library.search_path("resource")
    for pattern in files:
        found = {name: file for name in _names(pattern, search) if (file := search.find(name))}
        if not found:
            raise InputError(pattern, f"no such file is on the script's paths. {library.where('resource')}")
        packed |= {_key(name): Stored(str(file), read_file(file)) for name, file in found.items()}
    state = {each.name: getattr(library, each.name) for each in fields(Library)}
    state["paths"] = {shelf: SearchPath() for shelf in library.paths}
    return replace(recipe, library=ShippedLibrary(**state, packed=packed))


def _names(pattern: str, search: SearchPath) -> list[str]:
    """The pattern itself may be an absolute name, or one in a jar."""
    if Path(pattern).anchor or not Path(pattern).parts:
        return [pattern]
    return [pattern, *(each.relative_to(root).as_posix() for root in search.roots for each in root.glob(pattern))]


def _key(name: str) -> str:
    return posixpath.normpath(name.removeprefix("classpath*:").removeprefix("classpath:")).lstrip("/")


class NoFolders(Folders):
    def typesystem_beside(self, path: str) -> None:
        return None


class MemoryReader(Reader):
    """Reads `data`, whatever the path. The path still names the document, and its suffix can tell the kind."""

    data = b""

    def content(self, path: str) -> bytes:
        return self.data

    def head(self, path: str, size: int) -> bytes:
        return self.data[:size]
