"""Compiles one script for its own types, and again for each set of further types that documents bring."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import cas_ruta.builtins  # noqa: F401
from cas_ruta.cas import TypeDeclaration, TypeSystem
from cas_ruta.cas.declarations import merge_declarations
from cas_ruta.cas.ruta_types import BASIC_PRIORITIES
from cas_ruta.engine import registry
from cas_ruta.engine.build import build
from cas_ruta.engine.library import Library, Shelf
from cas_ruta.engine.loader import Project, raise_errors
from cas_ruta.engine.program import Program
from cas_ruta.engine.runner import Runner
from cas_ruta.engine.settings import Settings
from cas_ruta.errors import Diagnostic, ScriptError, Source
from cas_ruta.formats.descriptors import Descriptor
from cas_ruta.formats.partial_types import supplement
from cas_ruta.formats.search import SearchPath
from cas_ruta.projects.detection import read_types

MAX_CACHED_PROGRAMS = 8
_MISSING_TYPES = ("unknown-type", "missing-typesystem")
_MISSING_ENGINES = ("unknown-callee", "unknown-engine")
PathLike = str | os.PathLike[str]
Priorities = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Recipe:
    """All that a program is made from. Unlike a program, it can be pickled."""

    source: Source
    name: str
    library: Library
    settings: Settings
    given: Descriptor
    fixed_types: bool
    engines: Mapping[str, Callable[..., Any]]

    @classmethod
    def of(
        cls,
        rules: str | Source,
        typesystem: Any = None,
        *,
        name: str | None = None,
        fixed_types: bool = False,
        script_paths: Iterable[PathLike] = (),
        resource_paths: Iterable[PathLike] = (),
        descriptor_paths: Iterable[PathLike] = (),
        parameters: Mapping[str, Any] | None = None,
        engines: Mapping[str, Callable[..., Any]] | None = None,
        library: Callable[[dict[Shelf, SearchPath]], Library] = Library,
    ) -> Recipe:
        """From the arguments of `Ruta`. An editor gives a `library` that knows its unsaved files."""
        settings = Settings.from_parameters(parameters or {})
        name = name or settings.rules_script_name
        files = library(
            {
                "script": SearchPath([*listed_paths(script_paths), *settings.script_paths]),
                "resource": SearchPath([*listed_paths(resource_paths), *settings.resource_paths]),
                "descriptor": SearchPath([*listed_paths(descriptor_paths), *settings.descriptor_paths]),
            }
        )
        source = rules if isinstance(rules, Source) else Source(name, rules)
        given = _given_types(typesystem, files.search_path("descriptor"))
        return cls(source, name, files, settings, given, fixed_types, dict(engines or {}))

    def project(self, types: Sequence[TypeDeclaration] = ()) -> Project:
        given = [*self.given.types, *types]
        return Project(self.source, self.name, self.library, self.settings, given, self.fixed_types)

    def declared_types(self) -> list[TypeDeclaration]:
        """Those of the script and its imports."""
        try:
            return self.project().main.all_types()
        except ScriptError:
            return self.compile().project.main.all_types()  # It may need an extension's syntax.

    def compile(self, types: Sequence[TypeDeclaration] = (), priorities: Priorities = ()) -> Program:
        return self._with_plugins(partial(self._build, types, priorities, True))

    def diagnose(self) -> list[Diagnostic]:
        """What `compile` would report, without the time that generating code takes."""
        return self._with_plugins(partial(self._build, (), (), False)).diagnostics

    @staticmethod
    def _with_plugins(attempt: Callable[[], Program]) -> Program:
        """An unknown name may be one from an installed extension, and can even make a syntax error."""
        try:
            program = attempt()
        except ScriptError:
            if not registry.load_plugins():
                raise
        else:
            has_unknown_name = program.has_errors or any(each.code in _MISSING_ENGINES for each in program.diagnostics)
            if not has_unknown_name or not registry.load_plugins():
                return program
        return attempt()

    def _build(self, types: Sequence[TypeDeclaration], priorities: Priorities, is_for_running: bool) -> Program:
        project = self.project(types)
        typesystem = TypeSystem(project.types(), (*self.given.priorities, *priorities, *BASIC_PRIORITIES))
        program = build(project, typesystem, self.engines, is_for_running)
        program.diagnostics = _without_echoes(program.diagnostics, has_types=bool(self.given.types or types))
        return program


class Compiler:
    """`program` is the script compiled for its own and the given types. It may have errors."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.program = recipe.compile()
        self._cached_runner = lru_cache(MAX_CACHED_PROGRAMS)(self._new_runner)

    def __reduce__(self) -> tuple[Any, ...]:
        return Compiler, (self.recipe,)

    @cached_property
    def runner(self) -> Runner:
        return Runner(self.program)

    @cached_property
    def lacks_types(self) -> bool:
        return any(each.code in _MISSING_TYPES for each in self.program.diagnostics)

    def raise_certain_errors(self) -> None:
        """Those that no document can cure by bringing types. An argument can be wrong because its type is unknown."""
        curable = (*_MISSING_TYPES, "wrong-argument") if self.lacks_types else ()
        if any(each.severity == "error" and each.code not in curable for each in self.program.diagnostics):
            raise_errors(self.program.diagnostics)

    def runner_for(self, types: Iterable[TypeDeclaration], priorities: Iterable[tuple[str, ...]] = ()) -> Runner:
        """For documents that have these types too."""
        own = self.program.schema.typesystem
        merged = supplement(own.declarations, merge_declarations(types))[len(own.declarations) :]
        new = sorted((each for each in merged if not _declares(own, each)), key=lambda each: each.name)
        ranks = tuple(each for each in priorities if each not in own.priorities)
        if not new and not ranks:
            return self.runner
        # Equal types from different files share a program.
        return self._cached_runner(tuple(replace(each, origin="the input's types") for each in new), ranks)

    def _new_runner(self, types: tuple[TypeDeclaration, ...], priorities: Priorities) -> Runner:
        return Runner(self.recipe.compile(types, priorities))


def listed_paths(paths: Iterable[PathLike] | PathLike) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _given_types(typesystem: Any, search: SearchPath) -> Descriptor:
    found, from_cassis = Descriptor(), []
    for each in typesystem if isinstance(typesystem, list | tuple) else [] if typesystem is None else [typesystem]:
        if hasattr(each, "get_types"):
            from cas_ruta.formats.cassis_adapter import declarations_of

            from_cassis += declarations_of(each)
        else:
            descriptor = each if isinstance(each, Descriptor) else read_types(each, search)
            found.types += descriptor.types
            found.priorities += descriptor.priorities
    return Descriptor(supplement(found.types, from_cassis), found.priorities)


def _without_echoes(diagnostics: list[Diagnostic], has_types: bool) -> list[Diagnostic]:
    """Given types may stand in for a missing descriptor. Without any, it is the one cause of all unknown types."""
    codes = {each.code for each in diagnostics}
    if "missing-typesystem" not in codes or (has_types and "unknown-type" in codes):
        return diagnostics
    if has_types:
        return [each for each in diagnostics if each.code != "missing-typesystem"]
    return [each for each in diagnostics if (each.code, each.severity) != ("unknown-type", "warning")]


def warnings_of(program: Program) -> list[Diagnostic]:
    return [each for each in program.diagnostics if each.severity == "warning"]


def _declares(typesystem: TypeSystem, declaration: TypeDeclaration) -> bool:
    kind, parent = typesystem.get(declaration.name), typesystem.get(declaration.parent)
    if kind is None or parent is None or not parent.subsumes(kind):
        return False
    ranges = {name: feature.range.name for name, feature in kind.features.items()}
    return all(ranges.get(each.name) == each.range for each in declaration.features)
