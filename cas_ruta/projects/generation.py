"""The type system and engine descriptors of scripts, laid out as ruta-maven-plugin does."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from cas_ruta.cas.ruta_types import BASIC_TYPES, BUNDLED, ENGINE_PACKAGE
from cas_ruta.engine.loader import SCRIPT_TYPES, Module, Project, raise_errors
from cas_ruta.errors import RutaError
from cas_ruta.formats.descriptors import Import, typesystem_xml
from cas_ruta.formats.files import write_atomically
from cas_ruta.language import nodes
from cas_ruta.language.traversal import walk
from cas_ruta.projects.engine_writer import engine_xml, java_values
from cas_ruta.projects.java_engine import EXTENSION_CLASSES
from cas_ruta.projects.layout import SHELVES, absolute

_RUTA_TYPE_SYSTEMS = [f"{ENGINE_PACKAGE}.{each}TypeSystem" for each in ("Basic", "PlainText", "Html")]


@dataclass(frozen=True, slots=True)
class DescriptorOptions:
    """Where descriptors go and how they refer to each other. Without `paths`, Java looks on its classpath."""

    folder: Path
    typesystem_folder: Path | None = None
    imports: Literal["location", "name", "resolved"] = "location"
    typesystem_suffix: str = "TypeSystem"
    engine_suffix: str = "Engine"
    paths: bool = True
    ruta_types: bool = False

    def typesystem_file(self, name: str) -> Path:
        return _file(self.typesystem_folder or self.folder, name)


def write_descriptors(projects: Iterable[Project], options: DescriptorOptions) -> list[Path]:
    """For each project's main script and all that it imports. Nothing is written if one of them fails."""
    for suffix in (options.typesystem_suffix, options.engine_suffix):
        if not re.fullmatch(r"\w*", suffix):
            raise RutaError(f'the suffix "{suffix}" can have only letters, digits and "_"')
    files: dict[Path, bytes] = {}
    owners: dict[Path, tuple[str, Path]] = {}
    for project in projects:
        raise_errors(project.diagnostics)
        for module in project.modules:
            script = absolute(module.tree.span.source.name)
            for kind, file, data in _Generator(project, module, options).descriptors():
                if (owner := owners.setdefault(file, (kind, script))) != (kind, script):
                    raise RutaError(f"{file} would be both the {owner[0]} of {owner[1]} and the {kind} of {script}")
                if file not in files or module is project.main:
                    files[file] = data
    for name in _RUTA_TYPE_SYSTEMS if options.ruta_types else ():
        files[options.typesystem_file(name)] = typesystem_xml(BUNDLED[name], name)
    for file, data in files.items():
        write_atomically(file, data)
    return list(files)


def _file(folder: Path, dotted_name: str) -> Path:
    return folder / f"{dotted_name.replace('.', '/')}.xml"


class _Generator:
    def __init__(self, project: Project, module: Module, options: DescriptorOptions) -> None:
        self._project, self._module, self._options = project, module, options
        self._name = module.namespace + options.typesystem_suffix
        self._file = options.typesystem_file(self._name)

    def descriptors(self) -> Iterator[tuple[str, Path, bytes]]:
        module, options, given = self._module, self._options, self._project.given_types
        imports = list(dict.fromkeys(self._imports()))
        if options.imports == "resolved":
            yield "type system", self._file, typesystem_xml([*BASIC_TYPES, *given, *module.all_types()], self._name)
        else:
            yield "type system", self._file, typesystem_xml([*given, *module.declared], self._name, imports)
        name = module.namespace + options.engine_suffix
        file = _file(options.folder, name)
        declared = list(dict.fromkeys(each.name for each in module.declared))
        yield "engine", file, engine_xml(name, self._values(), self._import(self._name, self._file, file), declared)

    def _imports(self) -> Iterator[Import]:
        yield "name", _RUTA_TYPE_SYSTEMS[0]
        scripts = {each.name + SCRIPT_TYPES: each for each in self._project.modules}
        search = self._project.library.search_path("descriptor")
        for name in self._module.typesystems:
            file = search.find(f"{name.replace('.', '/')}.xml")
            if scripts.get(name) is self._module or (isinstance(file, Path) and absolute(file) == absolute(self._file)):
                cause = f"{self._module.name} imports {name}, so its own type system cannot have that name"
                raise RutaError(f"{cause}. Choose another with --typesystem-suffix.")
            yield self._generated(scripts[name]) if name in scripts else self._import(name, file, self._file)
        yield from map(self._generated, self._module.scripts.values())

    def _generated(self, module: Module) -> Import:
        name = module.namespace + self._options.typesystem_suffix
        return self._import(name, self._options.typesystem_file(name), self._file)

    def _import(self, name: str, file: object, importer: Path) -> Import:
        """What is in a jar, or comes with Ruta, has no location."""
        if self._options.imports == "name" or not isinstance(file, Path):
            return "name", name
        try:
            return "location", quote(Path(os.path.relpath(file, importer.parent)).as_posix())
        except ValueError:  # On another drive.
            return "location", absolute(file).as_uri()

    def _values(self) -> dict[str, Any]:
        module, project, options = self._module, self._project, self._options
        values = java_values(project.settings)
        source = module.tree.span.source
        stored = project.library.read("script", f"{module.name.replace('.', '/')}.ruta")
        if stored and absolute(stored.location) == absolute(source.name):
            values |= {"mainScript": module.name, "rules": None}
        else:  # Java could not find it by its name.
            values |= {"mainScript": None, "rules": source.text, "rulesScriptName": module.name}
        for shelf in SHELVES:
            roots = [*project.library.paths[shelf].roots]
            roots += [options.folder, options.typesystem_folder or options.folder] if shelf == "descriptor" else []
            values[f"{shelf}Paths"] = list(dict.fromkeys(str(absolute(each)) for each in roots if options.paths))
        includes = [each for each in module.tree.imports if isinstance(each, nodes.Include)]
        values["additionalScripts"] = list(module.scripts)
        for parameter, kind in (("additionalEngines", "ENGINE"), ("additionalUimafitEngines", "UIMAFIT")):
            names = [_with_settings(each) for each in includes if each.kind == kind]
            values[parameter] = list(dict.fromkeys([*values.get(parameter, ()), *names]))
        values["additionalExtensions"] = sorted({each for script in module.reachable() for each in _extensions(script)})
        return values


def _with_settings(include: nodes.Include) -> str:
    settings = ",".join(each.text for each in include.settings)
    return f"{include.name.text}[{settings}]" if settings else include.name.text


def _extensions(module: Module) -> Iterator[str]:
    """Only those in use, so that other scripts need no ruta-core-ext."""
    for each in walk(module.tree):
        name = each.name if isinstance(each, nodes.Call) else each.kind if isinstance(each, nodes.Block) else None
        if name and name.text in EXTENSION_CLASSES:
            yield EXTENSION_CLASSES[name.text]
