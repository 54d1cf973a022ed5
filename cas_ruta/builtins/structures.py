"""Actions that create annotations with features, or set the features of existing ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from cas_ruta.builtins.marking import emit_creation, listed_at
from cas_ruta.builtins.placement import covering
from cas_ruta.cas import Feature, FeatureStructure, Type
from cas_ruta.cas.declarations import BUILT_IN
from cas_ruta.engine.compiler import assignments, expressions, paths
from cas_ruta.engine.compiler.code import Code, Kind
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import IntCode, Setting, StringCode, TypeCode, Written
from cas_ruta.engine.registry import Change, action
from cas_ruta.engine.runtime import features, records
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.run import Fault
from cas_ruta.engine.runtime.window import Window
from cas_ruta.java.numbers import parse_boolean, parse_double, parse_float, parse_long
from cas_ruta.language import nodes

_PARSERS: dict[str, Callable[[str], Any]] = {
    "Double": parse_double,
    "Float": parse_float,
    "String": str,
    "Boolean": parse_boolean,
}


def _known(type: Code) -> Type | None:
    return type.value if type.is_constant else None


@action("CREATE", "type, [elements...], [features...]")
def create(
    site: Site, type: TypeCode, elements: list[IntCode] | None = None, features: list[Setting] | None = None
) -> None:
    """Like MARK, and sets features. A type as a value stands for its annotation on or inside the new one.

    `(n:NUM W){-> CREATE(Item, "size" = 2, "head" = n)}`
    """
    with site.each_span(elements or ()) as span:
        inner = site.at(span)
        if values := assignments.initial_values(inner, type, features or ()):
            may_be_empty = Change.OFFSETS in site.unit.effects.changes
            with site.nested(f"if {span.begin} < {span.end}:" if may_be_empty else None):
                return emit_creation(site, type, span.begin, span.end, values)
        site.note_change(Change.ANNOTATIONS)
        site.note_making(type)
        new = site.unit.temporary()
        with site.nested(f"if {type} is not None:"):
            site.emit(f"{new} = {site.call(FeatureStructure, type, span.begin, span.end)}")
            for each in features or ():
                site.emit(assignments.write_feature(inner, new, _known(type), each))
            site.emit(f"index.is_listed({new}) or index.add({new})")
            return site.emit_result(new)


def _to_fill(window: Window, layer: Layer, *spans: FeatureStructure) -> list[FeatureStructure]:
    order = layer.order()
    for span in spans:
        around = (order.slice(place, place + 1)[0] for place in covering(layer, span.begin))
        if found := window.inside(layer, span) or [each for each in around if each.end >= span.end]:
            return found
    return []


@action("FILL", "type, features...")
def fill(site: Site, type: TypeCode, features: list[Setting]) -> None:
    """Sets features of the annotations of the type inside the match or, if there are none, around it.

    `NUM{-> FILL(Item, "size" = 2)}`
    """
    target, whole = site.unit.temporary(), site.spans(whole=True)
    with (
        site.each_span() as span,
        site.nested(f"for {target} in {site.call(_to_fill, 'w', site.layer(type), span.annotation, f'*{whole}[:1]')}:"),
    ):
        for each in features:
            site.emit(assignments.write_feature(site.at(span), target, _known(type), each))
        site.emit_result(target)


@action("SETFEATURE")
def set_feature(site: Site, name: StringCode, value: Written) -> None:
    """Sets a feature of the matched annotation. `Item.size = 2` says the same.

    `Item{-> SETFEATURE("size", 2)}`
    """
    target = site.unit.temporary()
    setting = assignments.Setting(name, value, nodes.Assignment(value, value, span=value.span))
    with site.each_span() as span:
        site.emit(f"{target} = {span.annotation}")
        site.emit(assignments.write_feature(site, target, span.type, setting))
        site.emit(f"index.enlist({target})")


def _gathered(window: Window, feature: Feature, parts: list[list[FeatureStructure]]) -> Any:
    """The value for a feature from the annotations of each match of some elements."""
    found = [each for part in parts for each in part]
    if not found or feature.range.primitive or (len(parts) == 1 and len(found) > 1):
        return features.UNCHANGED
    if feature.range.is_array:
        return found
    if len(parts) == 1 and feature.range.subsumes(found[0].type):
        return found[0]
    begin, end = found[0].begin, found[-1].end
    if len(parts) == 1:
        return next(iter(window.alike(window.index.layers[feature.range], found[0])), features.UNCHANGED)
    same = listed_at(window.index.layers[feature.range], begin, end)
    return max(reversed(same), key=_type_order) if same else FeatureStructure(feature.range, begin, end)


def _type_order(annotation: FeatureStructure) -> tuple[int, int, str]:
    """Types of equal priority sort as Java defines them: by name, in rounds until all have their supertype."""
    kind = annotation.type
    waits = (each.name < each.parent.name and each.parent.name not in BUILT_IN for each in kind.lineage if each.parent)
    return kind.priority, sum(waits) - (kind.name in BUILT_IN), kind.name


def _gather(
    window: Window,
    type: Type | None,
    begin: int,
    end: int,
    rounds: list[records.Round],
    chosen: dict[str, Sequence[float]],
) -> FeatureStructure | None:
    if type is None:
        return None
    new = FeatureStructure(type, begin, end)
    for name, numbers in chosen.items():
        if feature := type.features.get(name):
            if not all(1 <= each <= len(rounds[0]) for each in numbers):
                raise Fault(f'GATHER names an element for "{name}" that the rule does not have')
            items = (item for each in numbers for round in rounds for item in records.items(round[int(each) - 1]))
            features.write(window, new, name, _gathered(window, feature, list(map(records.annotations_of, items))))
    _add(window, new)
    return new


def _add(window: Window, new: FeatureStructure) -> None:
    if new.type.is_annotation:
        window.index.add(new)
    window.index.enlist(new)


@action("GATHER", "type, [elements...], [features...]")
def gather(
    site: Site, type: TypeCode, elements: list[IntCode] | None = None, features: list[Setting] | None = None
) -> None:
    """Like MARK, and fills features with what numbered elements matched. An array takes a list of numbers.

    `CW{-> GATHER(Item, 1, 2, "head" = 2)} NUM`
    """
    entries, number = [], None
    for each in features or ():
        if each.name.is_constant:
            paths.ranges(site, _known(type), each.name.value, each.node.target)
        is_list = isinstance(each.value, nodes.ListLiteral) or (expressions.kind_of(site, each.value) or Kind.INT).item
        value = expressions.expression(site, each.value, Kind.INTLIST if is_list else Kind.INT)
        if is_list and number:
            message = "in Java Ruta, a list after a single number stands for that number"
            site.warn("ignored-argument", message, each.value, "Put the features with lists first.")
        number = number if is_list else value
        entries.append(f"{each.name}: {f'[{number}]' if number else value}")
    site.note_creation(type)
    with site.each_span(elements or ()) as span:
        site.emit_result(
            site.call(_gather, "w", type, span.begin, span.end, site.rounds(), f"{{{', '.join(entries)}}}")
        )


def converted(feature: Feature, text: str | None) -> Any:
    """A primitive feature's value from text, or None if the text is no such value."""
    return None if text is None else _PARSERS.get(feature.range.primitive or "", parse_long)(text)


def _carried_over(source: Feature, target: Feature, value: Any) -> Any:
    """The value as the target holds it, or None if it does not fit."""
    if source.range is target.range and source.range.primitive:
        return value
    if source.range.primitive and target.range.primitive:
        with suppress(Fault):
            return features.checked(target, converted(target, features.as_text(source.range.primitive, value)))
    return value if isinstance(value, FeatureStructure) and target.range.subsumes(value.type) else None


def _shared_values(old: FeatureStructure, type: Type) -> dict[str, Any]:
    values, sources = {}, old.type.features
    for name, target in type.features.items():
        if name in sources and (value := _carried_over(sources[name], target, old.get(name))) is not None:
            values[name] = value
    return values


def _transfer(window: Window, type: Type | None, rounds: list[records.Round], position: int) -> FeatureStructure | None:
    if type is None:
        return None
    new = None
    for round in rounds:
        for item in records.items(round[position]):
            for old in records.annotations_of(item):
                new = FeatureStructure(type, old.begin, old.end, _shared_values(old, type))
                _add(window, new)
    return new


@action("TRANSFER")
def transfer(site: Site, type: TypeCode) -> None:
    """Copies each matched annotation into one of the type, with the features that have the same name and fit.

    `Item{-> TRANSFER(Name)}`
    """
    assert site.step is not None
    site.note_creation(type)
    site.emit_result(site.call(_transfer, "w", type, site.rounds(), site.step.position))
