"""Reading a JSON CAS. Whatever could not be kept is an error."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cas_ruta.cas import Array, Document, FeatureStructure, Type, TypeDeclaration, TypeSystem, View
from cas_ruta.cas.declarations import SOFA
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.cas.reachability import reachable
from cas_ruta.errors import InputError
from cas_ruta.formats.json_cas.document import JsonDocument
from cas_ruta.formats.json_cas.syntax import ContentError, expect, optional, parse, shown
from cas_ruta.formats.json_cas.types import read_types, resolve_array
from cas_ruta.formats.json_cas.values import read_elements, read_value
from cas_ruta.java.numbers import parse_int
from cas_ruta.java.strings import UnitIndex

_SECTIONS = ("%HEADER", "%TYPES", "%FEATURE_STRUCTURES", "%VIEWS")
_OffsetMap = Callable[[int], int]


def json_declarations(data: bytes, name: str) -> list[TypeDeclaration]:
    """The type system in the file. To merge it with descriptors, use `supplement`."""
    try:
        return list(read_types(_sections(data, name).get("%TYPES"), name))
    except ContentError as error:
        raise InputError(name, str(error)) from None


def read_json(data: bytes, typesystem: TypeSystem, name: str) -> Document:
    """The type system must have the types and features that the file uses."""
    reader = _Reader(typesystem, name)
    try:
        return reader.read(_sections(data, name))
    except ContentError as error:
        place = "" if reader.current is None else f"feature structure {reader.current}: "
        raise InputError(name, f"{place}{error}") from None


def _sections(data: bytes, name: str) -> dict[str, Any]:
    sections = parse(data, name)
    if not isinstance(sections, dict) or sections.keys().isdisjoint(_SECTIONS):
        raise ContentError('is not a UIMA JSON CAS, which is an object with the key "%FEATURE_STRUCTURES"')
    for key in sections:
        if key not in _SECTIONS:
            raise ContentError(f"has the unknown section {shown(key)}; a JSON CAS has {', '.join(_SECTIONS)}")
    return sections


def _records(section: Any) -> Iterator[tuple[int, dict[str, Any]]]:
    """The structures may be a list, or an object with their ids as keys."""
    if isinstance(section, dict):
        for key, fields in section.items():
            if (number := parse_int(key)) is None:
                raise ContentError(f"{shown(key)} is no id of a feature structure")
            yield number, expect(fields, dict, f"feature structure {key}")
    else:
        for position, fields in enumerate(optional(section, list, "%FEATURE_STRUCTURES") or (), 1):
            what = f"entry {position} of %FEATURE_STRUCTURES"
            yield read_value(expect(fields, dict, what).get("%ID"), "Integer", f"the %ID of {what}"), fields


def _offset_map(encoding: str, text: str) -> _OffsetMap:
    """From the file's offsets to UTF-16 units."""
    if encoding == "UTF-16" or text.isascii():
        return int
    to_unit = UnitIndex(text).to_unit
    if encoding == "UTF-32":
        return to_unit
    encoded = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    continuations = np.flatnonzero(encoded >> 6 == 0b10)
    return lambda offset: to_unit(offset - int(continuations.searchsorted(offset, "right")))


class _Reader:
    def __init__(self, typesystem: TypeSystem, name: str) -> None:
        self._typesystem = typesystem
        self._document = JsonDocument(typesystem, name)
        self._structures = self._document.structures
        self._sofas: dict[FeatureStructure, tuple[View, _OffsetMap]] = {}
        self._sofa_names: set[str] = set()
        self.current: int | None = None  # The id of the structure at hand, for messages.

    def read(self, sections: dict[str, Any]) -> Document:
        header = optional(sections.get("%HEADER"), dict, "%HEADER") or {}
        encoding = header.get("offset-encoding") or "UTF-16"
        if encoding not in ("UTF-8", "UTF-16", "UTF-32"):
            raise ContentError(f"the offset-encoding must be UTF-8, UTF-16 or UTF-32, but is {shown(encoding)}")
        records = list(_records(sections.get("%FEATURE_STRUCTURES")))
        for self.current, fields in records:
            self._create(self.current, fields)
        self._document.views[INITIAL_VIEW] = View(INITIAL_VIEW)
        for self.current, fields in records:
            if fields["%TYPE"] == SOFA:
                self._read_sofa(self._structures[self.current], fields, encoding)
        for self.current, fields in records:
            if fields["%TYPE"] != SOFA:
                self._fill(self._structures[self.current], fields)
        self.current = None
        for name, fields in (optional(sections.get("%VIEWS"), dict, "%VIEWS") or {}).items():
            self._read_view(name, expect(fields, dict, f"the view {name}"))
        found = reachable(self._document)
        self._document.unreachable = [each for each in self._structures.values() if each not in found]
        return self._document

    def _create(self, number: int, fields: dict[str, Any]) -> None:
        if number in self._structures:
            raise ContentError("this id is used twice")
        name, _ = resolve_array(expect(fields.get("%TYPE"), str, "%TYPE"))
        kind = self._typesystem.get(name)
        if kind is None:
            raise ContentError(f"the type {name} is not in the type system")
        if kind.primitive:
            raise ContentError(f"the type {name} is primitive")
        self._structures[number] = Array(kind, []) if kind.is_array else FeatureStructure(kind)

    def _read_sofa(self, sofa: FeatureStructure, fields: dict[str, Any], encoding: str) -> None:
        self._fill(sofa, fields)
        name = expect(sofa.get("sofaID"), str, "sofaID")
        view = self._document.views.setdefault(name, View(name))
        if name in self._sofa_names:
            raise ContentError(f"two sofas are named {name}")
        self._sofa_names.add(name)
        view.set_text(sofa.get("sofaString"))
        view.mime_type, view.uri, view.array = sofa.get("mimeType"), sofa.get("sofaURI"), sofa.get("sofaArray")
        self._sofas[sofa] = view, _offset_map(encoding, view.text or "")

    def _fill(self, structure: FeatureStructure, fields: dict[str, Any]) -> None:
        kind = structure.type
        to_unit = self._place(structure, fields) if kind.has_sofa else int
        for key, value in fields.items():
            if key == "%ELEMENTS":
                self._fill_array(structure, value)
            elif not key.startswith("%") and not (key == "@sofa" and kind.has_sofa):
                self._read_field(structure, key, value, to_unit)

    def _place(self, structure: FeatureStructure, fields: dict[str, Any]) -> _OffsetMap:
        sofa = self._target(fields.get("@sofa"), self._typesystem[SOFA], "@sofa")
        if sofa is None:
            raise ContentError("@sofa is missing")
        self._document.homes[structure], to_unit = self._sofas[sofa]
        return to_unit

    def _fill_array(self, array: FeatureStructure, elements: Any) -> None:
        if not isinstance(array, Array):
            raise ContentError(f"{array.type} is no array, but has %ELEMENTS")
        if array.type.element_kind == "FS":
            numbers = optional(elements, list, "%ELEMENTS") or ()
            array.elements = [self._target(each, None, "an element") for each in numbers]
        else:
            array.elements = read_elements(elements, array.type.element_kind or "")

    def _read_field(self, structure: FeatureStructure, key: str, value: Any, to_unit: _OffsetMap) -> None:
        """A key starts with "@" for a reference, "#" for a number in words, and "^" for an offset."""
        kind, name = structure.type, key[1:] if key.startswith(("@", "#", "^")) else key
        if kind.is_annotation and name in ("begin", "end"):
            setattr(structure, name, 0 if value is None else to_unit(read_value(value, "Integer", name)))
            return
        feature = kind.features.get(name)
        if feature is None:
            raise ContentError(f"the type {kind} has no feature {name}")
        if value is None:
            return
        if key.startswith("@") == bool(feature.range.primitive):
            spelling = name if feature.range.primitive else f"@{name}"
            raise ContentError(f'the feature {name} has the range {feature.range}, so its key must be "{spelling}"')
        if structure.values and name in structure.values:
            raise ContentError(f"the feature {name} is given twice")
        if not feature.range.primitive:
            structure.set(name, self._target(value, feature.range, key))
        elif key.startswith("^") and feature.range.primitive == "Integer":
            structure.set(name, to_unit(read_value(value, "Integer", name)))
        else:
            structure.set(name, read_value(value, feature.range.primitive, name))

    def _target(self, number: Any, required: Type | None, what: str) -> FeatureStructure | None:
        if number is None:
            return None
        target = self._structures.get(expect(number, int, what))
        if target is None and number != 0:
            raise ContentError(f"{what} refers to the id {shown(number)}, which is not in the file")
        if target is not None and required is not None and not required.subsumes(target.type):
            raise ContentError(f"{what} must refer to the type {required}, but {number} has the type {target.type}")
        return target

    def _read_view(self, name: str, fields: dict[str, Any]) -> None:
        view = self._document.views.setdefault(name, View(name))
        for key in fields:
            if key not in ("%SOFA", "%MEMBERS"):
                raise ContentError(f"the view {name} has the unknown key {shown(key)}")
        for number in optional(fields.get("%MEMBERS"), list, f"the %MEMBERS of {name}") or ():
            member = self._target(number, None, f"a member of the view {name}")
            if member is None or member.type.name == SOFA:
                raise ContentError(f"{shown(number)} cannot be a member of the view {name}")
            view.add(member)
