"""Chosen types and features of documents, as the rows of a table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cas_ruta.cas import Document, FeatureStructure, TypeSystem, View
from cas_ruta.cas.typesystem import Type
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError
from cas_ruta.formats.tables import Describer, flat_value

Features = Iterable[str] | Mapping[str, str] | None
_PLACE = {"begin": "Integer", "end": "Integer", "text": "String"}


class SelectionError(RutaError):
    """A type or a feature that was asked for does not exist."""


class Table(NamedTuple):
    """`columns` has the kind of each feature's values, such as "Integer", or None for lists, structures and mixtures.

    A row is a type's name, begin, end, text, and the features by column.
    """

    columns: Mapping[str, str | None]
    rows: Sequence[tuple[str, int, int, str, dict[str, Any]]]


class _Layout(NamedTuple):
    types: set[Type]
    paths: dict[str, list[str]]
    columns: dict[str, str | None]


class Projection:
    """A full or short name stands for its subtypes too. `features` are names or paths such as `dose.unit`, or a
    mapping from column names to them; by default, all that the types have. An annotation stands for its text.
    """

    def __init__(self, types: Iterable[str], features: Features = None) -> None:
        self._names = list(types)
        if features is not None and not isinstance(features, Mapping):
            features = {each: each for each in ([features] if isinstance(features, str) else features)}
        self._features = features
        self._latest: tuple[TypeSystem, _Layout] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Projection, (self._names, self._features)

    def empty(self, typesystem: TypeSystem) -> Table:
        return Table(self._layout(typesystem).columns, [])

    def table(self, document: Document, view: View | None) -> Table:
        layout, rows = self._layout(document.typesystem), []
        if view and (found := view.select_exactly(layout.types)):
            describer = Describer(document)
            for each in found:
                features = {name: _cell(describer, each, path, view) for name, path in layout.paths.items()}
                rows.append((each.type.name, *describer.place(each, view), features))
        return Table(layout.columns, rows)

    def _layout(self, typesystem: TypeSystem) -> _Layout:
        if self._latest is None or self._latest[0] is not typesystem:
            types = list(dict.fromkeys(kind for name in self._names for kind in _types_named(name, typesystem)))
            written = self._features
            if written is None:
                written = {name: name for kind in types for name in kind.features}
            paths = {name: path.split(".") for name, path in written.items()}
            columns = {name: _kind_at(path, types) for name, path in paths.items()}
            self._latest = typesystem, _Layout(set(types), paths, columns)
        return self._latest[1]


def _types_named(name: str, typesystem: TypeSystem) -> list[Type]:
    known = [each for each in typesystem if each.is_annotation]
    found = [kind for each in known if name in (each.name, each.short_name) for kind in each.subtree]
    if not found:
        hint = did_you_mean(name, (spelling for each in known for spelling in (each.name, each.short_name)))
        raise SelectionError(f'there is no annotation type "{name}". {hint or "Is its type system given?"}')
    return found


def _kind_at(path: Sequence[str], types: Sequence[Type]) -> str | None:
    kinds: set[str | None] = set()
    for name in path:
        owners = {kind for each in types for kind in each.subtree}
        types = [kind.features[name].range for kind in owners if name in kind.features]
        kinds = {"String" if each.is_annotation else each.primitive for each in types}
        if name in _PLACE and any(each.is_annotation and name not in each.features for each in owners):
            kinds.add(_PLACE[name])
        if not kinds:
            known = sorted({feature for kind in owners for feature in kind.features})
            hint = did_you_mean(name, known) or f"There are: {', '.join(known) or 'none'}."
            raise SelectionError(f'there is no feature "{".".join(path)}". {hint}')
    return kinds.pop() if len(kinds) == 1 else None


def _cell(describer: Describer, structure: FeatureStructure, path: Sequence[str], view: View) -> Any:
    value: Any = structure
    primitive = None
    for name in path:
        if not isinstance(value, FeatureStructure):
            return None
        if feature := value.type.features.get(name):
            value, primitive = value.get(name), feature.range.primitive
        elif name in _PLACE and value.type.is_annotation:
            value = dict(zip(_PLACE, describer.place(value, view), strict=True))[name]
        else:
            return None
    if isinstance(value, FeatureStructure) and value.type.is_annotation:
        return describer.place(value, view)[2]
    return flat_value(describer.value(value, primitive, view))
