"""A document as flat lists, to pass between processes that have the same type system."""

from __future__ import annotations

from typing import Any, NamedTuple

from cas_ruta.cas import Array, Document, FeatureStructure, Type, TypeSystem, View
from cas_ruta.cas.reachability import reachable


class Snapshot(NamedTuple):
    """References are places in `structures`, so pickling does not recurse along them."""

    structures: list[tuple[str, int, int, Any, str]]  # Type, begin, end, values or elements, view.
    views: list[tuple[str, str | None, str | None, list[int]]]  # Name, text, MIME type, members.


def take_snapshot(document: Document) -> Snapshot:
    """Of a document that was made from a text."""
    homes = reachable(document)
    places = {each: place for place, each in enumerate(homes)}
    structures = []
    for each, home in homes.items():
        content = each.elements if isinstance(each, Array) else each.values
        structures.append((each.type.name, each.begin, each.end, _relink(each.type, content, places), home.name))
    views = [
        (name, view.text, view.mime_type, [places[each] for kind in list(view.types()) for each in view.members(kind)])
        for name, view in document.views.items()
    ]
    return Snapshot(structures, views)


def restore(snapshot: Snapshot, typesystem: TypeSystem) -> Document:
    document, made = Document(typesystem), dict[int, FeatureStructure]()
    for place, (name, begin, end, _, _) in enumerate(snapshot.structures):
        kind = typesystem[name]
        made[place] = Array(kind, []) if kind.is_array else FeatureStructure(kind, begin, end)
    for name, text, mime_type, members in snapshot.views:
        view = document.views[name] = View(name, text)
        view.mime_type = mime_type
        for place in members:
            view.add(made[place])
    for each, (_, _, _, content, home) in zip(made.values(), snapshot.structures, strict=True):
        document.homes[each] = document.views[home]
        if isinstance(each, Array):
            each.elements = _relink(each.type, content, made)
        else:
            each.values = _relink(each.type, content, made)
    return document


def _relink(kind: Type, content: Any, targets: dict[Any, Any]) -> Any:
    if not content:
        return content
    if kind.is_array:
        return list(map(targets.get, content)) if kind.element_kind == "FS" else content
    features = kind.features
    return {name: value if features[name].range.primitive else targets.get(value) for name, value in content.items()}
