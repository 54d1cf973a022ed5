"""From a script, an engine descriptor or a project folder to what `Ruta` needs."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cas_ruta.engine.library import Shelf
from cas_ruta.engine.settings import Settings
from cas_ruta.errors import InputError, Source
from cas_ruta.formats.descriptors import read_descriptor
from cas_ruta.formats.files import decode_text
from cas_ruta.formats.search import File, SearchPath, read_file
from cas_ruta.projects.engine_reader import EngineDescriptor, read_engine, reroot
from cas_ruta.projects.layout import SHELVES, Layout, absolute, layout_around, layout_of
from cas_ruta.projects.main_script import main_script, scripts_of, unimported

_PACKAGE = re.compile(r"(?:\s|//[^\r\n]*|/\*.*?\*/)*+PACKAGE\s+([\w.]+)", re.DOTALL)
_PROJECT_FILES = ("pom.xml", ".project", ".buildpath")


class OpenedProject(NamedTuple):
    """`Ruta(source, name=name, **options)` compiles it."""

    source: Source
    name: str
    options: dict[str, Any]


def open_project(path: str | os.PathLike[str], main: str | None = None, **options: Any) -> OpenedProject:
    """Opens a script, an engine descriptor (`.xml`) or a project's folder, in which `main` names the script.

    `options` are keyword arguments of `Ruta`. Their paths and parameters take precedence over the project's.
    """
    file = Path(path)
    if folder := _as_folder(file):
        own = layout_of(folder)
        bare = Layout(folder, {shelf: [folder] for shelf in SHELVES})
        script = main_script(own or bare, main)
        return _open_script(script, own or layout_around(folder / "any", "script") or bare, options)
    if main is not None:
        raise InputError(str(file), "is not a project's folder, so there is no main script to choose in it")
    if file.suffix.lower() == ".xml":
        return _open_engine(file, options)
    return open_script(file, **options)


def top_scripts(path: str | os.PathLike[str]) -> list[str]:
    """The names of a project's scripts that no other imports, each of which may be `main`. A file has none."""
    folder = _as_folder(Path(path))
    return unimported(scripts_of(layout_of(folder) or Layout(folder, {"script": [folder]}))) if folder else []


def _as_folder(path: Path) -> Path | None:
    if path.name in _PROJECT_FILES and os.path.isfile(path):
        return path.parent
    return path if os.path.isdir(path) else None


def open_script(file: Path, draft: str | None = None, **options: Any) -> OpenedProject:
    """A `draft` is an editor's text. It counts in place of the file, which need not exist then."""
    return _open_script(file, layout_around(file, "script"), options, draft)


def _beneath(options: dict[str, Any], paths: Mapping[Shelf, Sequence[Path]], parameters: Mapping[str, Any]) -> None:
    for shelf, folders in paths.items():
        options[f"{shelf}_paths"] = [*options.get(f"{shelf}_paths", ()), *folders]
    options["parameters"] = {**parameters, **(options.get("parameters") or {})}


def _source(file: File, options: Mapping[str, Any]) -> Source:
    encoding = Settings.from_parameters(options["parameters"]).script_encoding
    text = decode_text(read_file(file), str(file), encoding, "the parameter scriptEncoding")
    return Source(str(file), text.removeprefix("\ufeff"))


def _open_script(file: Path, layout: Layout | None, options: dict[str, Any], draft: str | None = None) -> OpenedProject:
    _beneath(options, layout.search_paths() if layout else {}, {})
    if layout and layout.template:
        template = read_engine(layout.template)
        template.take("mainScript")
        template.take("rules")
        paths = {shelf: reroot(each, [layout.root]) for shelf, each in template.paths.items()}
        _beneath(options, paths, template.parameters)
    source = _source(file, options) if draft is None else Source(str(file), draft)
    name, roots = _script_name(file), [file.parent]
    if package := _PACKAGE.match(source.text):
        parts, folder = tuple(package[1].split(".")), absolute(file.parent)
        if folder.parts[-len(parts) :] == parts:
            name, roots = f"{package[1]}.{name}", [*roots, folder.parents[len(parts) - 1]]
    _beneath(options, {"script": roots, "resource": roots}, {})
    return OpenedProject(source, name, options)


def _script_name(file: Path) -> str:
    """It becomes part of the names of types, so `01-dates.ruta` is called `Script01_dates`."""
    parts = re.sub(r"[^\w.]", "_", file.stem).split(".")
    return ".".join(part if part[:1].isalpha() else f"Script{part}" for part in parts)


def _open_engine(file: Path, options: dict[str, Any]) -> OpenedProject:
    engine, layout = read_engine(file), layout_around(file, "descriptor")
    rules, name = engine.take("rules"), (engine.take("mainScript") or "").removesuffix(".ruta").replace("/", ".")
    # A generated descriptor lies in its script's package, in a folder of a project, in a workspace.
    above = list(absolute(file).parents)
    package_root = above[min(name.count("."), len(above) - 1)]
    project = layout.root if layout else package_root.parent
    bases = [project, package_root, above[0], project.parent]
    _beneath(options, {shelf: reroot(paths, bases) for shelf, paths in engine.paths.items()}, engine.parameters)
    _beneath(options, layout.search_paths() if layout else {}, {})
    _beneath(options, dict.fromkeys(SHELVES, (package_root, above[0])), {})
    if _has_own_types(file, engine, name, SearchPath(options["descriptor_paths"])):
        given = options.get("typesystem")
        options["typesystem"] = [
            *(given if isinstance(given, list | tuple) else [] if given is None else [given]),
            file,
        ]
    settings = Settings.from_parameters(options["parameters"])
    if rules:
        return OpenedProject(Source(f"{file} (rules)", rules), settings.rules_script_name, options)
    if not name:
        cause = "sets neither mainScript nor rules, so it may be a template. Give the project's folder or a script."
        raise InputError(str(file), cause)
    search = SearchPath([*options["script_paths"], *settings.script_paths])
    relative = f"{name.replace('.', '/')}.ruta"
    if not (script := search.find(relative)):
        raise InputError(str(file), f"its script {relative} is not in {search}. Add a folder with --script-path.")
    return OpenedProject(_source(script, options), name, options)


def _has_own_types(file: Path, engine: EngineDescriptor, script: str, search: SearchPath) -> bool:
    """A type system that was generated from the script is often not kept, and the script can stand in for it."""
    short_name = script.rpartition(".")[2]
    names = [re.split(r"[./\\]", each.removesuffix(".xml"))[-1] for each in engine.imports]
    try:
        read_descriptor(file, search)
    except InputError as error:
        if short_name and len(names) == 1 and names[0].startswith(short_name) and "is not found" in error.cause:
            return False
        raise
    return True
