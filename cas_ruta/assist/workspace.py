"""The scripts in an editor, loaded with their projects as `cas-ruta check` loads them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from cas_ruta.assist.script import Script, read_script
from cas_ruta.cas import TypeDeclaration, TypeSystem
from cas_ruta.cas.declarations import TypeSystemError
from cas_ruta.cas.ruta_types import BASIC_TYPES
from cas_ruta.compilation import Recipe
from cas_ruta.engine.library import Library, Shelf, Stored
from cas_ruta.engine.settings import Settings
from cas_ruta.errors import Diagnostic, RutaError, ScriptError, Source
from cas_ruta.formats.files import decode_text
from cas_ruta.language import nodes
from cas_ruta.language.parser import report_warnings
from cas_ruta.projects.opening import open_script


@dataclass(slots=True)
class _EditedLibrary(Library):
    """Gives each script as it is in the editor, and mended."""

    drafts: Mapping[str, str] = field(default_factory=dict)
    encoding: str = "utf-8"
    scripts: dict[str, Script] = field(default_factory=dict)

    def read(self, shelf: Shelf, name: str) -> Stored | None:
        stored = Library.read(self, shelf, name)
        if stored is None or shelf != "script":
            return stored
        file = os.path.abspath(stored.location)
        if (text := self.drafts.get(file)) is None:
            text = decode_text(stored.data, file, self.encoding).removeprefix("\ufeff")
        script = self.scripts[file] = read_script(Source(file, text))
        return Stored(file, script.mended.text.encode(self.encoding, errors="replace"))

    def parse(self, source: Source, warn: Callable[[Diagnostic], None]) -> nodes.Script:
        script = self.scripts.get(source.name)
        if script is None or script.mended.text != source.text:
            return Library.parse(self, source, warn)
        report_warnings(script.mended.tokens, warn)
        return script.mended.tree


class Loaded:
    """A script with its imports. If something cannot be read, `failure` says why and the script stands alone."""

    def __init__(self, file: str, workspace: Workspace) -> None:
        self.failure: Exception | None = None
        text = workspace.drafts.get(file)
        try:
            if os.path.isabs(file):
                source, name, options = open_script(Path(file), text, **workspace.options)
                self._load(Source(file, source.text), workspace, name=name, **options)
            else:
                self._load(Source(file, text or ""), workspace, **workspace.options)
        except (RutaError, OSError) as error:
            if text is None:
                raise
            self.failure = error
            self._load(Source(file, text), workspace)

    def _load(self, source: Source, workspace: Workspace, **options: Any) -> None:
        self.main = read_script(source)
        self.scripts = {source.name: self.main}
        encoding = Settings.from_parameters(options.get("parameters") or {}).script_encoding
        library = partial(_EditedLibrary, drafts=workspace.drafts, encoding=encoding, scripts=self.scripts)
        self.recipe = Recipe.of(Source(source.name, self.main.mended.text), library=library, **options)
        self.project = self.recipe.project()

    @cached_property
    def typesystem(self) -> TypeSystem:
        """Declarations that contradict each other are left out."""
        types: list[TypeDeclaration] = self.project.types()
        while True:
            try:
                return TypeSystem(types)
            except TypeSystemError as error:
                culprits = set(error.culprits).difference(BASIC_TYPES)
                kept = [each for each in types if each not in culprits]
                types = kept if len(kept) < len(types) else list(BASIC_TYPES)


@dataclass(frozen=True, slots=True)
class Workspace:
    """`drafts` are the texts in the editor by absolute path, or by any other name for one that has no file.

    `folders` are searched for scripts that use a name. `options` are keyword arguments of `Ruta`.
    """

    drafts: Mapping[str, str]
    folders: Sequence[Path] = ()
    options: Mapping[str, Any] = field(default_factory=dict)

    def load(self, file: str) -> Loaded:
        return Loaded(file, self)

    def may_use(self, file: str, others: Collection[str]) -> bool:
        """Whether a script is one of the others or imports one. If it cannot be loaded, it may."""
        try:
            return file in others or bool((loaded := self.load(file)).failure or loaded.scripts.keys() & others)
        except ScriptError:
            return True
