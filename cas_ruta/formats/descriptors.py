"""Type system descriptors, and the types and type priorities in other UIMA descriptors."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from cas_ruta.cas.declarations import BUILT_IN, FeatureDeclaration, TypeDeclaration, merge_declarations
from cas_ruta.cas.ruta_types import BUNDLED, BUNDLED_PRIORITIES, ENGINE_PACKAGE
from cas_ruta.errors import InputError
from cas_ruta.formats import markup
from cas_ruta.formats.search import ArchiveMember, File, SearchPath, read_file

NAMESPACE = "http://uima.apache.org/resourceSpecifier"
Import = tuple[str, str]  # "name" or "location", and its value.
_ROOTS = {
    "typeSystemDescription",
    "typePriorities",
    "analysisEngineDescription",
    "taeDescription",
    "casConsumerDescription",
    "collectionReaderDescription",
}
_IMPORTS = (
    ".//{*}typeSystemDescription/{*}imports/{*}import",
    ".//{*}typePriorities/{*}imports/{*}import",
    ".//{*}delegateAnalysisEngine/{*}import",
)
_REMOTE = re.compile(r"(?!classpath\*?:)[A-Za-z][\w+.-]+:")
_FILE_URL = re.compile(r"^file:(?://(?=/))?(?:/(?=[A-Za-z]:))?")


@dataclass(slots=True)
class Descriptor:
    """What a descriptor and all that it imports declare."""

    types: list[TypeDeclaration] = field(default_factory=list)
    priorities: list[tuple[str, ...]] = field(default_factory=list)


def read_descriptor(path: str | os.PathLike[str] | ArchiveMember, search: SearchPath | None = None) -> Descriptor:
    """Reads a descriptor of a type system, of type priorities or of an engine."""
    reader = _Reader(search or SearchPath())
    reader.read([path if isinstance(path, ArchiveMember) else Path(path)])
    return reader.found


def find_typesystem(name: str, search: SearchPath) -> list[TypeDeclaration] | None:
    """The types of the descriptor with a dotted name, on the search path or among Ruta's own."""
    reader = _Reader(search)
    source = reader.by_name(name)
    if source is None:
        return None
    reader.read([source])
    return reader.found.types


def parse_typesystem(data: bytes, name: str, search: SearchPath | None = None) -> list[TypeDeclaration]:
    """The types of a descriptor that is in no file, so that its imports by location use the search path."""
    reader = _Reader(search or SearchPath())
    reader.read(reader.parse(data, name, None))
    return reader.found.types


class _Reader:
    """A source is a file, or the name of one of Ruta's own descriptors."""

    def __init__(self, search: SearchPath) -> None:
        self.search = search
        self.found = Descriptor()

    def read(self, sources: list[File | str]) -> None:
        seen: set[File | str] = set()
        waiting = sources[::-1]
        while waiting:
            source = waiting.pop()
            identity = Path(os.path.realpath(source)) if isinstance(source, Path) else source
            if identity in seen:
                continue
            seen.add(identity)
            if isinstance(source, str):
                self.found.types += BUNDLED[source]
                self.found.priorities += BUNDLED_PRIORITIES.get(source, ())
            else:
                waiting += reversed(self.parse(read_file(source), str(source), source))

    def parse(self, data: bytes, name: str, file: File | None) -> list[File | str]:
        """Notes one descriptor's own declarations, and gives what it imports."""
        root = markup.XmlSource(data, name).tree()
        if (kind := root.tag.rpartition("}")[2]) not in _ROOTS:
            raise InputError(name, f"is not a UIMA descriptor with types: its root is <{kind}>", markup.line_of(root))
        self.found.types += (_type(node, name) for node in root.iter("{*}typeDescription"))
        for node in root.iter("{*}priorityList"):
            self.found.priorities.append(tuple((each.text or "").strip() for each in node))
        above = etree.Element("descriptor")  # So that the paths also match from the root itself.
        above.append(root)
        return [self._imported(node, name, file) for path in _IMPORTS for node in above.iterfind(path)]

    def by_name(self, name: str) -> File | str | None:
        return self.search.find(f"classpath:{name.replace('.', '/')}.xml") or (name if name in BUNDLED else None)

    def _imported(self, node: etree._Element, name: str, file: File | None) -> File | str:
        dotted, location = node.get("name", "").strip(), node.get("location", "").strip()
        if bool(dotted) == bool(location):
            raise InputError(name, "an import needs either a name or a location", markup.line_of(node))
        if dotted:
            searched = f"in {self.search}" if self.search.roots else "since no descriptor path is given"
            cause = f"the import {dotted} is not found as {dotted.replace('.', '/')}.xml {searched}"
            cause += ". Add its folder or jar with --descriptor-path, or `descriptor_paths` in Python."
            source = self.by_name(dotted)
        elif _REMOTE.match(path := _FILE_URL.sub("", location)):
            cause, source = f"the import {location} is not opened: only local files can be imported", None
        else:
            cause, source = f"the import {location} is not found", self._by_location(path.replace("\\", "/"), file)
        if source is None:
            raise InputError(name, cause, markup.line_of(node))
        return source

    def _by_location(self, location: str, file: File | None) -> File | str | None:
        for path in (location, unquote(location)):
            if file is None or path.startswith(("classpath:", "classpath*:")):
                found = self.search.find(path)
            else:
                found = self.search.beside(file, path)
            if found:
                return found
        # The Workbench puts copies of Ruta's descriptors into each project, and shared projects often lack them.
        bundled = f"{ENGINE_PACKAGE}.{location.rpartition('/')[2].removesuffix('.xml')}"
        return bundled if bundled in BUNDLED else None


def _fields(node: etree._Element) -> dict[str, str]:
    return {child.tag.rpartition("}")[2]: markup.unmask((child.text or "").strip()) for child in node}


def _type(node: etree._Element, origin: str) -> TypeDeclaration:
    fields = _fields(node)
    if not fields.get("name"):
        raise InputError(origin, "a type has no name", markup.line_of(node))
    return TypeDeclaration(
        fields["name"],
        fields.get("supertypeName", ""),
        tuple(_feature(each, origin) for each in node.iter("{*}featureDescription")),
        tuple(_fields(each).get("string", "") for each in node.iter("{*}value")),
        fields.get("description", ""),
        origin,
    )


def _feature(node: etree._Element, origin: str) -> FeatureDeclaration:
    fields = _fields(node)
    if not fields.get("name") or not fields.get("rangeTypeName"):
        raise InputError(origin, "a feature needs a name and a rangeTypeName", markup.line_of(node))
    shared = fields.get("multipleReferencesAllowed")
    return FeatureDeclaration(
        fields["name"],
        fields["rangeTypeName"],
        fields.get("elementType") or None,
        shared.lower() == "true" if shared else None,
        fields.get("description", ""),
    )


def typesystem_xml(
    declarations: Iterable[TypeDeclaration], name: str | None = None, imports: Iterable[Import] = ()
) -> bytes:
    """A descriptor that declares each type once."""
    types = [each for each in merge_declarations(declarations) if each.name not in BUILT_IN or each.features]
    content = _leaves(name=name)
    content += _element("imports", (f'<import {kind}="{markup.escape(target)}"/>' for kind, target in imports))
    content += _element("types", (line for each in types for line in _type_lines(each)))
    lines = ["", f'<typeSystemDescription xmlns="{NAMESPACE}">', *_indented(content), "</typeSystemDescription>", ""]
    body = markup.encode("\n".join(lines), "the type system")
    return markup.declaration(markup.needs_xml_1_1(body)) + body


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _element(tag: str, lines: Iterable[str]) -> list[str]:
    content = _indented(lines)
    return [f"<{tag}>", *content, f"</{tag}>"] if content else []


def _leaves(**texts: str | None) -> list[str]:
    return [f"<{tag}>{markup.escape(text)}</{tag}>" for tag, text in texts.items() if text is not None]


def _type_lines(kind: TypeDeclaration) -> list[str]:
    values = (line for each in kind.allowed_values for line in _element("value", _leaves(string=each, description="")))
    return _element(
        "typeDescription",
        [
            *_leaves(name=kind.name, description=kind.description, supertypeName=kind.parent),
            *_element("features", _feature_lines(kind.features)),
            *_element("allowedValues", values),
        ],
    )


def _feature_lines(features: Iterable[FeatureDeclaration]) -> Iterator[str]:
    for each in features:
        fields = _leaves(
            name=each.name,
            description=each.description,
            rangeTypeName=each.range,
            elementType=each.element_type,
            multipleReferencesAllowed={True: "true", False: "false", None: None}[each.multiple_references],
        )
        yield from _element("featureDescription", fields)
