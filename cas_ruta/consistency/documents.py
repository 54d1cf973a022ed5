"""Contexts and entities from annotated documents, and predictions back into them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from cas_ruta.cas import FeatureStructure, Type, TypeSystem, View
from cas_ruta.consistency.context import Context, Entity, Span
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError
from cas_ruta.java.strings import UnitIndex


def find_type(types: TypeSystem, name: str, hint: str = "") -> Type:
    """By its full name, or else by the name's last part."""
    exact, short_name = types.get(name), name.rpartition(".")[2]
    known = [each for each in ([exact] if exact else types) if each.is_annotation]
    found = [each for each in known if each.short_name == short_name]
    if len(found) > 1:
        raise RutaError(f'the type "{name}" is ambiguous; use one of {", ".join(each.name for each in found)}')
    if not found:
        guess = did_you_mean(short_name, [each.short_name for each in known])
        raise RutaError(" ".join(filter(None, [f'there is no type of annotation "{name}".', guess, hint])))
    return found[0]


class Sheet:
    """A view in Python's offsets. `select` lists a type's annotations; by default, those that the view has."""

    def __init__(self, view: View, name: str, select: Callable[[Type], list[FeatureStructure]] | None = None) -> None:
        self._text, self._name, self.select = view.text or "", name, select or view.select
        self._index = UnitIndex(self._text)

    def span(self, annotation: FeatureStructure) -> Span:
        return self._index.to_point(annotation.begin), self._index.to_point(annotation.end)

    def units(self, entity: Entity) -> Span:
        return self._index.to_unit(entity.begin), self._index.to_unit(entity.end)

    def context(self, instance: Type, marks: Mapping[str, Type]) -> Context:
        spans = {name: map(self.span, self.select(kind)) for name, kind in marks.items()}
        return Context(self._text, map(self.span, self.select(instance)), spans, self._name)

    def entities(self, types: Iterable[Type]) -> list[Entity]:
        """An annotation takes the most specific of the types that it belongs to. Equal ones count once."""
        ordered = sorted(types, key=lambda each: len(each.lineage))
        labels = {each: kind.name for kind in ordered for each in self.select(kind)}
        return sorted({Entity(*self.span(each), label) for each, label in labels.items()})

    def annotations(self, entities: Iterable[Entity], types: Mapping[str, Type]) -> list[FeatureStructure]:
        return [FeatureStructure(types[each.label], *self.units(each)) for each in entities]
