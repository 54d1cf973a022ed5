"""Runs rules on the user's documents, after the preprocessing script, just as `run` will."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from cas_ruta.api import Ruta
from cas_ruta.compilation import Compiler, PathLike
from cas_ruta.errors import RutaError
from cas_ruta.formats.search import SearchPath
from cas_ruta.projects import open_project

_SCRIPT_NAME = "LearntRules"
_PATH_OPTIONS = ("script_paths", "resource_paths", "descriptor_paths")


class Host:
    """`options` are keyword arguments of `Ruta`. `folder` is where the learnt script will be."""

    def __init__(self, preprocess: PathLike | None, folder: PathLike | None, options: dict[str, Any]) -> None:
        if options.get("fixed_types"):
            raise RutaError("learnt rules declare types of their own, so they cannot be learnt with fixed types")
        self.options = options
        for key in _PATH_OPTIONS:
            paths = options.get(key, ())
            options[key] = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self.script: str | None = None
        self.imports: list[str] = []
        self.unless_present: str | None = None
        main = options.pop("main", None)
        if preprocess is not None:
            roots = [*options["script_paths"], *filter(None, [folder])]
            source, name, self.options = open_project(_find(preprocess, roots), main, **options)
            self.script = _import_name(Path(source.name), name, roots)
            self.options["script_paths"] += roots[-1:]

    def header(self) -> list[str]:
        imports = [f"IMPORT {each};" for each in self.imports]
        if self.script is None:
            return imports
        condition = f"-CONTAINS({self.unless_present}) " if self.unless_present else ""
        return [
            f"SCRIPT {self.script};",
            *imports,
            "",
            f"Document{{{condition}-> CALL({self.script.split('.')[-1]})}};",
        ]

    def compile(self, lines: Iterable[str]) -> Ruta:
        """Errors are raised with the first document, which may bring the types that are missing."""
        options: dict[str, Any] = {"name": _SCRIPT_NAME, **self.options, "raise_errors": False}
        return Ruta("\n".join(lines), **options)

    def bare(self) -> Compiler:
        """It has the types of the preprocessing, but no rule."""
        return self.compile(self.header()[:1]).compiler


def _find(script: PathLike, roots: Sequence[PathLike]) -> PathLike:
    """A script can also be given by the name that imports it."""
    found = None if os.path.exists(script) else SearchPath(roots).find(f"{os.fspath(script).replace('.', '/')}.ruta")
    return str(found) if found else script


def _import_name(file: Path, name: str, roots: Sequence[PathLike]) -> str:
    """One by which the script is found from these folders, if there is one."""
    file = Path(os.path.abspath(file))
    bases = [each for each in map(os.path.abspath, roots) if file.is_relative_to(each)]
    ways = [file.relative_to(each).with_suffix("").parts for each in bases]
    names = [".".join(parts) for parts in ways if all(each.isidentifier() for each in parts)]
    if file.suffix == ".ruta" and not file.stem.isidentifier():
        raise RutaError(f"{file}: cannot be imported by another script. Name it with letters, digits and _ only.")
    return name if name in names or not names else names[0]
