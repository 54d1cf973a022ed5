"""Following the references between a document's structures."""

from __future__ import annotations

from collections.abc import Iterable

from cas_ruta.cas.declarations import SOFA
from cas_ruta.cas.document import Document, View
from cas_ruta.cas.structures import Array, FeatureStructure


def reachable(document: Document, extra: Iterable[FeatureStructure] = ()) -> dict[FeatureStructure, View]:
    """All structures but sofas that the views or `extra` lead to, each with the view that it belongs to."""
    found: dict[FeatureStructure, View] = {}
    for view in document.views.values():
        for kind in list(view.types()):
            for each in view.members(kind):
                found.setdefault(each, (document.home_of(each) if kind.has_sofa else None) or view)
    waiting = list(found)

    def visit(structure: FeatureStructure | None, view: View) -> None:
        if structure is not None and structure not in found and structure.type.name != SOFA:
            found[structure] = (document.home_of(structure) if structure.type.has_sofa else None) or view
            waiting.append(structure)

    for view in document.views.values():
        visit(view.array, view)
    for each in extra:
        visit(each, next(iter(document.views.values())))
    for structure in waiting:
        if isinstance(structure, Array):
            targets = structure.elements if structure.type.element_kind == "FS" else []
        else:
            targets = [
                structure.get(name) for name, each in structure.type.features.items() if not each.range.primitive
            ]
        for target in targets:
            visit(target, found[structure])
    return found
