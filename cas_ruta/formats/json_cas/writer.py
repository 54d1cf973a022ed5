"""Writing a JSON CAS, in the order that Java's reader needs."""

from __future__ import annotations

import json
from itertools import count
from typing import Any

from cas_ruta.cas import Array, Document, FeatureStructure, View
from cas_ruta.cas.declarations import SOFA
from cas_ruta.cas.reachability import reachable
from cas_ruta.formats.files import OutputError
from cas_ruta.formats.json_cas.document import JsonDocument
from cas_ruta.formats.json_cas.types import write_types
from cas_ruta.formats.json_cas.values import FLOATING, write_elements, write_number


def write_json(document: Document) -> bytes:
    """With the whole type system. A document that was read from JSON keeps its ids."""
    if document.unknown_types:
        raise OutputError(
            f"{document.name}: a JSON CAS needs the declaration of every type in it, "
            f"but the type system lacks {', '.join(sorted(document.unknown_types))}"
        )
    text = json.dumps(_Writer(document).sections(), ensure_ascii=False, check_circular=False, separators=(",", ":"))
    return text.encode("utf-8", "backslashreplace") + b"\n"  # Half a surrogate pair becomes a JSON escape.


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        read = document.structures if isinstance(document, JsonDocument) else {}
        self._homes = reachable(document, document.unreachable if isinstance(document, JsonDocument) else ())
        self._ids = {structure: number for number, structure in read.items()}
        fresh = count(max([0, *read]) + 1)
        sofas = {each.get("sofaID"): number for number, each in read.items() if each.type.name == SOFA}
        self._sofa_ids = {name: sofas[name] if name in sofas else next(fresh) for name in document.views}
        self._ids.update({each: next(fresh) for each in self._homes if each not in self._ids})

    def sections(self) -> dict[str, Any]:
        views = self._document.views.values()
        arrays = dict.fromkeys(view.array for view in views if view.array is not None)
        others = sorted((each for each in self._homes if each not in arrays), key=self._ids.__getitem__)
        sofas = [self._sofa(view, number) for number, view in enumerate(views, 1)]
        return {
            "%TYPES": write_types(self._document.typesystem),
            "%FEATURE_STRUCTURES": [*map(self._structure, arrays), *sofas, *map(self._structure, others)],
            "%VIEWS": {view.name: self._view(view) for view in views},
        }

    def _reference(self, structure: FeatureStructure | None) -> int | None:
        if structure is None:
            return None
        return self._sofa_ids[structure.get("sofaID")] if structure.type.name == SOFA else self._ids[structure]

    def _view(self, view: View) -> dict[str, Any]:
        members = [self._ids[each] for kind in list(view.types()) for each in view.members(kind)]
        return {"%SOFA": self._sofa_ids[view.name], "%MEMBERS": members}

    def _sofa(self, view: View, number: int) -> dict[str, Any]:
        fields = {
            "%ID": self._sofa_ids[view.name],
            "%TYPE": SOFA,
            "sofaNum": number,
            "sofaID": view.name,
            "mimeType": view.mime_type,
            "sofaString": view.text,
            "sofaURI": view.uri,
            "@sofaArray": self._reference(view.array),
        }
        return {key: value for key, value in fields.items() if value is not None}

    def _structure(self, structure: FeatureStructure) -> dict[str, Any]:
        kind = structure.type
        fields: dict[str, Any] = {"%ID": self._ids[structure], "%TYPE": kind.name}
        if kind.has_sofa:
            fields["@sofa"] = self._sofa_ids[self._homes[structure].name]
        if kind.is_annotation:
            fields["begin"], fields["end"] = structure.begin, structure.end
        elif isinstance(structure, Array) and kind.element_kind == "FS":
            fields["%ELEMENTS"] = list(map(self._reference, structure.elements))
        elif isinstance(structure, Array):
            fields["%ELEMENTS"] = write_elements(structure.elements, kind.element_kind or "")
        for name, feature in kind.features.items():
            value, primitive = structure.get(name), feature.range.primitive
            if value is None:
                continue
            if primitive is None:
                fields[f"@{name}"] = self._reference(value)
            elif primitive in FLOATING:
                number = write_number(value, primitive)
                fields[f"#{name}" if isinstance(number, str) else name] = number
            else:
                fields[name] = value
        return fields
