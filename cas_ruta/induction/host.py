"""Runs rules on the user's documents, after the preprocessing script, just as `run` will."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from cas_ruta.analysis.documents import numbered, several
from cas_ruta.api import PathLike, Ruta
from cas_ruta.batch.folders import Folders
from cas_ruta.batch.plan import Plan
from cas_ruta.batch.reading import Reader
from cas_ruta.cas import Document
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import RutaError
from cas_ruta.formats.search import SearchPath
from cas_ruta.projects import open_project

_SCRIPT_NAME = "LearntRules"
_PATH_OPTIONS = ("script_paths", "resource_paths", "descriptor_paths")


class _File(str):
    """Remembers the folder that it was found in, whose TypeSystem.xml holds for the sub-folders too."""

    root = ""


def documents_in(given: Any, include: Sequence[str] = ()) -> list[Any]:
    """Paths of files, and cassis objects."""
    found: list[Any] = []
    for each in several(given):
        if isinstance(each, _File):
            found.append(each)
        elif isinstance(each, str | os.PathLike):
            plan = Plan()
            plan.add_inputs([os.fspath(each)], include)
            for task in plan.tasks:
                found.append(_File(task.source))
                found[-1].root = plan.folders.root_of(task.source)
        elif hasattr(each, "sofas"):
            found.append(each)
        else:
            raise TypeError(f"a document must be a path or a cassis.Cas, not {type(each).__name__}")
    return found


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


def opened_for(ruta: Ruta, sources: Sequence[Any]) -> Iterator[tuple[Document, Runner]]:
    """Each document lasts until the next is asked for. Changes reach neither a file nor a Cas."""
    folders = Folders()
    folders.roots.update(each.root for each in sources if isinstance(each, _File))
    reader = Reader(ruta.compiler, folders)
    for place, source in enumerate(sources):
        document: Document
        if isinstance(source, str):
            document, runner = reader.read(str(source))
        else:
            from cas_ruta.formats.cassis_adapter import CassisDocument, declarations_of

            runner = ruta.compiler.runner_for(declarations_of(source.typesystem))
            document = CassisDocument(source, runner.program.schema.typesystem)
        document.name = numbered(document.name, place)
        with closing(document):
            yield document, runner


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
