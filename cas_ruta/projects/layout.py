"""Where a Workbench or Maven project keeps its scripts, descriptors and resources."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from cas_ruta.engine.library import Shelf, jars_in
from cas_ruta.formats.markup import XmlSource
from cas_ruta.formats.search import read_file

SHELVES: tuple[Shelf, ...] = ("script", "descriptor", "resource")
_WORKBENCH: dict[Shelf, str] = {"script": "script", "descriptor": "descriptor", "resource": "resources"}
_GENERATED = "target/generated-sources/ruta"
_MAVEN: dict[Shelf, tuple[str, ...]] = {
    "script": ("src/main/ruta", "src/main/resources"),
    "descriptor": ("src/main/resources", f"{_GENERATED}/descriptor"),
    "resource": ("src/main/resources", f"{_GENERATED}/resources"),
}
_LIBRARIES = ("lib", "libs", "target/dependency")
_MAVEN_VARIABLES = {
    "${basedir}": ".",
    "${project.basedir}": ".",
    "${project.build.directory}": "target",
    "${project.build.outputDirectory}": "target/classes",
}


@dataclass(slots=True)
class Layout:
    """Only folders that exist. `template` is the engine descriptor from which the project's own are made.

    `libraries` are jars, and folders of jars.
    """

    root: Path
    folders: dict[Shelf, list[Path]] = field(default_factory=lambda: {each: [] for each in SHELVES})
    template: Path | None = None
    dependencies: list[str] = field(default_factory=list)
    libraries: list[Path] = field(default_factory=list)

    def add(self, shelf: Shelf, name: str) -> None:
        folder = Path(os.path.normpath(self.root / name))
        if os.path.isdir(folder) and folder not in self.folders[shelf]:
            self.folders[shelf].append(folder)

    def search_paths(self) -> dict[Shelf, list[Path]]:
        """Its own folders, then those of the projects that it depends on, which lie beside it."""
        layouts, seen = [self], {absolute(self.root).name}
        for each in layouts:
            for name in each.dependencies:
                if name not in seen and (other := layout_of(absolute(self.root).parent / name)):
                    layouts.append(other)
                seen.add(name)
        paths = {shelf: [folder for each in layouts for folder in each.folders[shelf]] for shelf in SHELVES}
        paths["descriptor"] += [library for each in layouts for library in each.libraries]
        return paths


def absolute(path: str | os.PathLike[str]) -> Path:
    """Links are not followed, so a project is the one that its user sees."""
    return Path(os.path.abspath(path))


def xml_root(file: Path) -> etree._Element:
    return XmlSource(read_file(file), str(file)).tree()


def layout_of(root: Path) -> Layout | None:
    """None unless the folder is a project with a folder for scripts."""
    layout = Layout(root)
    if os.path.isfile(root / ".buildpath"):
        _read_buildpath(layout)
    if os.path.isfile(root / "pom.xml"):
        _read_pom(layout)
    for shelf in SHELVES:
        if not layout.folders[shelf]:
            layout.add(shelf, _WORKBENCH[shelf])
    if not layout.folders["script"]:
        return None
    if os.path.isfile(root / ".project"):
        names = xml_root(root / ".project").iterfind("projects/project")
        layout.dependencies += [(each.text or "").strip() for each in names]
    _find_libraries(layout)
    templates = (each / "BasicEngine.xml" for each in layout.folders["descriptor"])
    layout.template = layout.template or next(filter(os.path.isfile, templates), None)
    return layout


def layout_around(file: Path, *shelves: Shelf) -> Layout | None:
    """The nearest project that has the file in one of these kinds of folder."""
    inside = absolute(file)
    for root in inside.parents:
        first = inside.relative_to(root).parts[0]
        # The files of unrelated projects further up are not even read.
        if first in (*_WORKBENCH.values(), "src", "target") or os.path.isfile(root / ".buildpath"):
            layout = layout_of(root)
            if layout and any(inside.is_relative_to(each) for shelf in shelves for each in layout.folders[shelf]):
                return layout
    return None


def gold_folder(script: Path) -> Path | None:
    """Where the Workbench keeps a script's gold documents: `test/a/Main/` for `script/a/Main.ruta`."""
    layout, file = layout_around(script, "script"), absolute(script).with_suffix("")
    for folder in layout.folders["script"] if layout else ():
        if layout and file.is_relative_to(folder):
            found = layout.root / "test" / file.relative_to(folder)
            if any(found.glob("*.xmi")):
                return found
    return None


def old_test_results(folder: Path) -> list[Path]:
    """The Workbench writes these among the gold documents."""
    return list(folder.glob("**/results/*.result.xmi"))


def _find_libraries(layout: Layout) -> None:
    layout.libraries += filter(jars_in, (layout.root / each for each in _LIBRARIES))
    if os.path.isfile(layout.root / ".classpath"):
        for entry in xml_root(layout.root / ".classpath").iterfind("classpathentry[@kind='lib']"):
            path = entry.get("path", "")  # After a `/`, it may begin with a project of the workspace.
            choices = (layout.root / path, absolute(layout.root).parent / path.lstrip("/"))
            layout.libraries += [each for each in choices if os.path.exists(each)][:1]


def _read_buildpath(layout: Layout) -> None:
    shelves = {name: shelf for shelf, name in _WORKBENCH.items()}
    for entry in xml_root(layout.root / ".buildpath").iter("buildpathentry"):
        path = entry.get("path", "")
        if entry.get("kind") == "prj":
            layout.dependencies.append(path.strip("/"))
        for attribute in entry.iterfind("attributes/attribute[@name='ruta']"):
            if shelf := shelves.get(attribute.get("value", "")):
                layout.add(shelf, path)


def _read_pom(layout: Layout) -> None:
    def paths(plugin: etree._Element, query: str) -> list[str]:
        texts = [(each.text or "").strip() for each in plugin.iterfind(query)]
        for variable, value in _MAVEN_VARIABLES.items():
            texts = [each.replace(variable, value) for each in texts]
        return [each for each in texts if each and "target/classes" not in each]  # That holds copies of the sources.

    for plugin in xml_root(layout.root / "pom.xml").iter("{*}plugin"):
        if (plugin.findtext("{*}artifactId") or "").strip() == "ruta-maven-plugin":
            for shelf in SHELVES:
                for each in paths(plugin, f".//{{*}}{shelf}Paths/*"):
                    layout.add(shelf, each)
            templates = (layout.root / each for each in paths(plugin, ".//{*}analysisEngineTemplate"))
            layout.template = next(filter(os.path.isfile, templates), layout.template)
    for shelf, names in _MAVEN.items():
        for name in names:
            layout.add(shelf, name)
