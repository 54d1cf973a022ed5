"""Reads the descriptor of a Java Ruta engine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cas_ruta.engine.library import Shelf
from cas_ruta.errors import InputError
from cas_ruta.formats.markup import unmask
from cas_ruta.projects.java_engine import ENGINE_CLASS, JAVA_PARAMETERS
from cas_ruta.projects.layout import SHELVES, xml_root

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:|file:")


@dataclass(slots=True)
class EngineDescriptor:
    """`imports` are the names or locations of its type systems."""

    parameters: dict[str, str | list[str]]
    paths: dict[Shelf, list[str]]
    imports: list[str]

    def take(self, name: str) -> str | None:
        value = self.parameters.pop(name, None)
        return value if isinstance(value, str) and value.strip() else None


def read_engine(file: Path) -> EngineDescriptor:
    """Keeps the parameters that bear on the result. Java too passes over those that only older versions had."""
    root = xml_root(file)
    if (kind := root.tag.rpartition("}")[2]) not in ("analysisEngineDescription", "taeDescription"):
        hint = " Give a script or its project's folder, and a type system with --typesystem."
        raise InputError(str(file), f"is not the descriptor of an engine: its root is <{kind}>.{hint}")
    implementation = (root.findtext("{*}annotatorImplementationName") or "").strip()
    if implementation != ENGINE_CLASS:
        what = f"the Java class {implementation}" if implementation else "a pipeline of several engines"
        raise InputError(str(file), f"describes {what}; give the descriptor of a {ENGINE_CLASS}")
    parameters: dict[str, str | list[str]] = {}
    for pair in root.iterfind(".//{*}configurationParameterSettings/{*}nameValuePair"):
        name, value = (pair.findtext("{*}name") or "").strip(), pair.find("{*}value/*")
        # Java's default for removeBasics is in every descriptor, so it is not a request for the seeds.
        if value is not None and name in JAVA_PARAMETERS and name != "removeBasics":
            is_array = value.tag.rpartition("}")[2] == "array"
            parameters[name] = [_text(each.text) for each in value] if is_array else _text(value.text)
    paths = {shelf: parameters.pop(f"{shelf}Paths", []) for shelf in SHELVES}
    imports = root.iterfind(".//{*}typeSystemDescription/{*}imports/{*}import")
    return EngineDescriptor(
        parameters,
        {shelf: [each] if isinstance(each, str) else each for shelf, each in paths.items()},
        [each.get("name") or each.get("location", "") for each in imports],
    )


def _text(text: str | None) -> str:
    """UIMA trims a value, unless it is all white space, such as a tab that separates columns."""
    return unmask((text or "").strip() or text or "")


def reroot(paths: Iterable[str], bases: Sequence[Path]) -> list[Path]:
    """Each path where it exists; one from another machine becomes the longest tail of it that lies in a base."""
    found = []
    for path in filter(None, paths):
        parts = [each for each in re.split(r"[/\\]", path) if each]
        if _ABSOLUTE.match(path):
            tails = (base.joinpath(*parts[start:]) for start in range(len(parts)) for base in bases)
            choices = [Path(path), *tails]
        else:
            choices = [*(base.joinpath(*parts) for base in bases), Path(*parts)]
        found += [each for each in choices if os.path.exists(each)][:1]
    return found
