"""Conditions that count annotations or the items of a list."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import islice
from typing import Any

from cas_ruta.builtins.placement import covering
from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.compiler import arithmetic, expressions
from cas_ruta.engine.compiler.code import Code, Kind, lasting
from cas_ruta.engine.compiler.scope import Variable
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import (
    Begin,
    BooleanCode,
    Current,
    End,
    IntCode,
    ListCode,
    NumberVariable,
    TypeCode,
    Written,
)
from cas_ruta.engine.registry import condition
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.window import Window
from cas_ruta.java.numbers import to_int

_BOUNDS = "[minimum, maximum], [variable]"
_MAX_INT = 2**31 - 1


def within(site: Site, number: Code, minimum: Code | None, maximum: Code | None, variable: Variable | None) -> str:
    """Tests a number against its bounds, after storing it."""
    site.unit.effects.is_slow = True
    value, steps = site.unit.temporary(), []
    if variable:
        steps.append(site.store(variable, arithmetic.cast(site, Code(value, number.kind), variable.kind)))
    test = " <= ".join(map(str, filter(None, [minimum, value, maximum]))) if minimum else "True"
    return f"({value} := {number}, {', '.join([*steps, test])})[-1]"


def _if_set(type: Code, test: str) -> str:
    """As in Java, nothing is counted or stored for an unset TYPE variable."""
    return test if type.is_constant and type.value else f"({type} is not None and {test})"


def _count_visible(window: Window, layer: Layer, begin: int, end: int) -> int:
    return len(list(window.spans(layer, begin, end)))


def _has_visible(window: Window, layer: Layer, begin: int, end: int) -> bool:
    return any(window.spans(layer, begin, end))


@condition("CONTAINS", needs_annotation=False)
def contains(site: Site, type: TypeCode) -> str:
    """The match covers a visible annotation of the type.

    `Title{CONTAINS(NUM)}`
    """
    site.unit.effects.is_slow = True
    test = site.call(_has_visible, "w", site.layer(type), site.focus.begin, site.focus.end)
    return f"({site.focus.guard} and {test})" if site.focus.guard else lasting(test, True)


@condition("CONTAINS", "type, minimum, maximum, [percent]", needs_annotation=False)
def contains_between(
    window: Window, begin: Begin, end: End, type: Layer, minimum: float, maximum: float, percent: bool = False
) -> bool:
    """The number of annotations of the type that the match covers is within the bounds.

    With `percent`, the bounds are on the share of the match's visible segments that the type covers.

    `Title{CONTAINS(CW, 50, 100, true)}`
    """
    has_segments = window.index.schema.segment in type.type.subtree
    if percent:
        cover = type.cover()
        covered = [has_segments or cover[first] > 0 for first, _ in window.segments(begin, end)] if begin >= 0 else []
        return minimum <= (sum(covered) / len(covered) * 100 if covered else 0) <= maximum
    if minimum == 1 and maximum == _MAX_INT:
        return begin >= 0 and _has_visible(window, type, begin, end)
    if has_segments and begin >= 0:  # They are listed, but do not count.
        attached = (each for first, _ in window.segments(begin, end) for each in type.starts().all_at(first))
        return to_int(minimum) <= sum(each.end <= end for each in attached) <= to_int(maximum)
    # Counting can stop once the answer is certain.
    enough = to_int(maximum) + 1 if maximum < end - begin else to_int(minimum) if maximum >= _MAX_INT else None
    found = islice(window.spans(type, begin, end, whole=False), enough and max(enough, 0)) if begin >= 0 else ()
    return to_int(minimum) <= len(list(found)) <= to_int(maximum)


def _occurrences(items: list[Any], wanted: Any) -> int:
    """Java compares a number as a double, which never equals an item that was stored as an INT."""
    return sum(1 for each in items if each == wanted and type(each) is not int)


def _count_in_list(site: Site, items: Code, value: Written) -> Code:
    kind = items.kind.item or expressions.kind_of(site, value) or Kind.TEXT
    if items.kind in (Kind.INTLIST, Kind.FLOATLIST):
        hint = "Declare it as a DOUBLELIST."
        site.warn("never-true", f"Java Ruta finds no number that was added to an {items.kind.name}", value, hint)
    wanted = expressions.argument(site, value, Kind.DOUBLE if kind.is_number else kind)
    return Code(site.call(_occurrences, items, wanted), Kind.INT)


@condition("CONTAINS", "list, value, [minimum, maximum, percent]", needs_annotation=False)
def list_contains(
    site: Site,
    list: ListCode,
    value: Written,
    minimum: IntCode | None = None,
    maximum: IntCode | None = None,
    percent: BooleanCode | None = None,
) -> str:
    """The list holds the value, or holds it as often as the bounds say.

    `w:W{CONTAINS(words, w.ct)}`
    """
    count = _count_in_list(site, list, value)
    if minimum is None:
        return f"({count} > 0)"
    return f"({minimum} <= {count} * (100 / max(len({list}), 1) if {percent} else 1) <= {maximum})"


@condition("COUNT", f"type, {_BOUNDS}", needs_annotation=False)
def count(
    site: Site,
    type: TypeCode,
    minimum: IntCode | None = None,
    maximum: IntCode | None = None,
    variable: NumberVariable | None = None,
) -> str:
    """The number of visible annotations of the type that the match covers is within the bounds.

    The variable gets that number in any case, as with the other conditions that count.

    `Title{COUNT(W, 2, 5, count)}`
    """
    focus = site.focus
    number = site.call(_count_visible, "w", site.layer(type), focus.begin, focus.end)
    guarded = Code(f"({number} if {focus.guard or True} else 0)", Kind.INT)
    return _if_set(type, within(site, guarded, minimum, maximum, variable))


@condition("COUNT", f"list, value, {_BOUNDS}", needs_annotation=False)
def count_in_list(
    site: Site,
    list: ListCode,
    value: Written,
    minimum: IntCode | None = None,
    maximum: IntCode | None = None,
    variable: NumberVariable | None = None,
) -> str:
    """How often the list holds the value is within the bounds.

    `W{COUNT(words, "the", 2, 100)}`
    """
    return within(site, _count_in_list(site, list, value), minimum, maximum, variable)


@condition("TOTALCOUNT", f"type, {_BOUNDS}", needs_annotation=False)
def total_count(
    site: Site,
    type: TypeCode,
    minimum: IntCode | None = None,
    maximum: IntCode | None = None,
    variable: NumberVariable | None = None,
) -> str:
    """The number of annotations of the type in the whole document, visible or not, is within the bounds.

    `Title{TOTALCOUNT(Title, 1, 1)}`
    """
    number = f"len({site.facet(type, 'order()')}.begins)"
    return _if_set(type, within(site, Code(number, Kind.INT), minimum, maximum, variable))


@condition("CURRENTCOUNT", f"type, {_BOUNDS}", needs_annotation=False)
def current_count(
    site: Site,
    begin: Begin,
    type: TypeCode,
    minimum: IntCode | None = None,
    maximum: IntCode | None = None,
    variable: NumberVariable | None = None,
) -> str:
    """The number of annotations of the type that begin before the match, in the whole document, is within the bounds.

    `Name{CURRENTCOUNT(Name, 0, 0)}`
    """
    number = site.call(bisect_left, f"{site.facet(type, 'order()')}.begins", begin)
    return _if_set(type, within(site, Code(number, Kind.INT), minimum, maximum, variable))


def _ranks(window: Window, annotation: FeatureStructure, contexts: Layer) -> list[int]:
    """For each context around an annotation, outermost first, how many of its type start there up to it."""
    order, own, visible = contexts.order(), window.index.layers[annotation.type], window.visible
    ranks, has_segments = [], own.type.subsumes(window.index.schema.segment)
    peers = own.starts().all_at(annotation.begin) if visible[annotation.begin] else []
    rank = max((place for place, each in enumerate(peers, 1) if each.end == annotation.end), default=0)
    edges = {annotation.begin, max(annotation.begin - (annotation.begin == annotation.end), 0)}
    for place in sorted({each for edge in edges for each in covering(contexts, edge)}):
        first = order.begins[place]
        if order.ends[place] >= annotation.end and first >= window.annotation.begin and visible[first]:
            if has_segments:  # They are listed, but do not count.
                starts = (start for start, _ in window.segments(first, annotation.begin))
                earlier = [start for start in starts for _ in own.starts().all_at(start)]
            else:
                begins = own.order().begins
                earlier = begins[bisect_left(begins, first) : bisect_right(begins, annotation.begin - 1)]
            ranks.append(rank and rank + sum(map(visible.__getitem__, earlier)))
    return ranks


@condition("CONTEXTCOUNT", f"type, {_BOUNDS}")
def context_count(
    site: Site,
    annotation: Current,
    type: TypeCode,
    minimum: IntCode | None = None,
    maximum: IntCode | None = None,
    variable: NumberVariable | None = None,
) -> str:
    """The match's rank among those of its type, in an annotation of this type around it, is within the bounds.

    `CW{CONTEXTCOUNT(Title, 2, 3)}`
    """
    rank = site.unit.temporary()
    test = within(site, Code(rank, Kind.INT), minimum, maximum, variable)
    return f"any(map(lambda {rank}: {test}, {site.call(_ranks, 'w', annotation, site.layer(type))}))"


@condition("SIZE", f"list, {_BOUNDS}", needs_annotation=False)
def size(
    site: Site,
    list: ListCode,
    minimum: IntCode | None = None,
    maximum: IntCode | None = None,
    variable: NumberVariable | None = None,
) -> str:
    """The length of the list is within the bounds.

    `Document{SIZE(words, 1, 10, count)}`
    """
    return within(site, Code(f"len({list})", Kind.INT), minimum, maximum, variable)


@condition("VOTE", needs_annotation=False)
def vote(window: Window, annotation: Current, first: Type | None, second: Type | None) -> bool:
    """The match covers more visible annotations of the first type than of the second.

    `Title{VOTE(CW, SW)}`
    """
    if first is None or second is None:
        return False
    outer, layers = annotation or window.annotation, window.index.layers
    begin, end = outer.begin, outer.end
    return _count_visible(window, layers[first], begin, end) > _count_visible(window, layers[second], begin, end)
