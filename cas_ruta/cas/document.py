"""Documents and their views."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cas_ruta.cas.structures import FeatureStructure
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION, Type, TypeSystem
from cas_ruta.java.strings import from_units, to_units

INITIAL_VIEW = "_InitialView"
UNSPECIFIED_LANGUAGE = "x-unspecified"
Offsets = NDArray[np.int64]


class View:
    """A text and the structures indexed over it. Readers subclass this to load each type on demand.

    In place of a text, a view may have a `uri`, which is never opened, or an `array`.
    """

    def __init__(self, name: str, text: str | None = None) -> None:
        self.name = name
        self.mime_type: str | None = None
        self.uri: str | None = None
        self.array: FeatureStructure | None = None
        self._members: dict[Type, dict[FeatureStructure, None]] = {}
        self.set_text(text)

    def set_text(self, text: str | None) -> None:
        self.text = text
        self.units = to_units(text or "")
        if text is not None and self.mime_type is None:
            self.mime_type = "text"

    def covered_text(self, annotation: FeatureStructure) -> str:
        return from_units(self.units[annotation.begin : annotation.end])

    def types(self) -> Iterable[Type]:
        """The types that have, or had, indexed structures here."""
        return self._members.keys()

    def sizes(self) -> dict[str, int]:
        """The number of indexed structures by the name of their type; a reader need not load them for this."""
        return {kind.name: len(members) for kind, members in self._members.items() if members}

    def members(self, type: Type) -> dict[FeatureStructure, None]:
        """The live, ordered set of indexed structures of exactly this type. Changing it changes the index."""
        return self._members.setdefault(type, {})

    def offsets(self, type: Type) -> tuple[Offsets, Offsets]:
        """The begins and ends of `members(type)`, in its order; a reader need not load the members for this."""
        members = self.members(type)
        return np.array([each.begin for each in members], np.int64), np.array([each.end for each in members], np.int64)

    def column(self, type: Type, *path: str) -> list[Any]:
        """A feature's value for each of `members(type)`, in its order, as a list that is the caller's own.

        Several names follow references, and give None where one on the way is unset.
        """
        values: list[Any] = list(self.members(type))
        for name in path:
            values = [None if each is None else each.get(name) for each in values]
        return values

    def add(self, structure: FeatureStructure) -> None:
        self.members(structure.type)[structure] = None

    def remove(self, structure: FeatureStructure) -> None:
        self.members(structure.type).pop(structure, None)

    def select(self, type: Type) -> list[FeatureStructure]:
        """The indexed structures of a type and its subtypes: by begin, longest first, then by type priority."""
        return self.select_exactly(type.subtree)

    def select_exactly(self, types: Container[Type]) -> list[FeatureStructure]:
        """The same for several types, without their subtypes."""
        found = [each for kind in list(self.types()) if kind in types for each in self.members(kind)]
        return sorted(found, key=lambda each: (each.begin, -each.end, each.type.priority))


class Document:
    """What UIMA calls a CAS.

    `unknown_types` names the types that its file used and the type system lacks. `homes` gives the view of
    annotations that are in no index; without an entry, one belongs to the view of whatever refers to it.
    """

    def __init__(self, typesystem: TypeSystem, name: str = "") -> None:
        self.typesystem = typesystem
        self.name = name
        self.views: dict[str, View] = {}
        self.unknown_types: set[str] = set()
        self.homes: dict[FeatureStructure, View] = {}

    @classmethod
    def from_text(cls, text: str, typesystem: TypeSystem, name: str = "") -> Document:
        document = cls(typesystem, name)
        document.create_view(INITIAL_VIEW, text)
        return document

    def create_view(self, name: str, text: str | None) -> View:
        """A view with a text gets its document annotation, as in Java."""
        view = self.views[name] = View(name, text)
        if text is not None:
            self.add_document_annotation(view)
        return view

    def add_document_annotation(self, view: View) -> FeatureStructure:
        kind = self.typesystem[DOCUMENT_ANNOTATION]
        annotation = FeatureStructure(kind, 0, len(view.units), {"language": UNSPECIFIED_LANGUAGE})
        view.add(annotation)
        return annotation

    def by_id(self, xmi_id: int) -> FeatureStructure | None:
        """The structure that had this id in the file that the document was read from."""
        return None

    def home_of(self, annotation: FeatureStructure) -> View | None:
        """The view whose text an annotation is on, where that is recorded."""
        return self.homes.get(annotation)

    def close(self) -> None:
        """Ends the use of the document and its structures, so that their memory is free without the cycle collector."""
        self.views.clear()
        self.homes.clear()


def is_cassis_cas(item: object) -> bool:
    """Without importing cassis, which takes longer than most runs."""
    return hasattr(item, "sofas")
