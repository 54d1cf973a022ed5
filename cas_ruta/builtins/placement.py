"""Conditions on where a match lies among other annotations."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from cas_ruta.cas import Type
from cas_ruta.engine.compiler.code import Code, Kind, with_bulk
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.matcher.steps import Atom, Listed, Typed
from cas_ruta.engine.parameters import Begin, BooleanCode, End, IntCode, Layers, TypeCode, TypesCode
from cas_ruta.engine.registry import condition
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.sieve import Bulk, Candidates, Mask, cells_at
from cas_ruta.engine.runtime.window import Window


@condition("PARTOF")
def part_of(site: Site, begin: Begin, end: End, types: TypesCode) -> str:
    """An annotation of the type, or of one in the list, covers the first or the last character of the match.

    `CW{PARTOF(Title)}`
    """

    def covers(type: Code) -> str:
        cover = site.facet(type, "cover()")
        return f"({cover}[{begin}] or {cover}[{end} - 1])"

    def covers_each(each: Candidates, layer: Layer) -> Mask:
        return cells_at(layer.cover(), each.begins) | cells_at(layer.cover(), each.ends - 1)

    return with_bulk(site.for_any(types, covers), site.bulk_for_any(types, covers_each))


@condition("STARTSWITH")
def starts_with(site: Site, begin: Begin, types: TypesCode) -> str:
    """An annotation of the type, or of one in the list, begins where the match begins.

    `W{STARTSWITH(Title)}`
    """
    test = site.for_any(types, lambda type: f"{site.facet(type, 'opens()')}[{begin}]")
    return with_bulk(test, site.bulk_for_any(types, lambda each, layer: cells_at(layer.opens(), each.begins)))


@condition("ENDSWITH")
def ends_with(site: Site, end: End, types: TypesCode) -> str:
    """An annotation of the type, or of one in the list, ends where the match ends.

    `Title{ENDSWITH(PERIOD)}`
    """
    test = site.for_any(types, lambda type: f"{site.facet(type, 'closes()')}[{end}]")
    return with_bulk(test, site.bulk_for_any(types, lambda each, layer: cells_at(layer.closes(), each.ends)))


def _has_span(layer: Layer, begin: int, end: int) -> bool:
    index = layer.index
    if index.seeds and layer.is_token and not index.has_foreign_tokens:
        return index.seeds.limits.find(1, begin + 1) == end
    return any(each.end == end for each in layer.starts().all_at(begin))


@condition("IS")
def is_(site: Site, begin: Begin, end: End, types: TypesCode) -> str:
    """An annotation of the type, or of one in the list, has the same offsets as the match.

    `Name{IS(CW)}`
    """
    return site.for_any(
        types,
        lambda type: (
            f"({site.facet(type, 'opens()')}[{begin}] and {site.call(_has_span, site.layer(type), begin, end)})"
        ),
    )


@condition("LAST")
def last(site: Site, end: End, type: TypeCode) -> str:
    """Annotations of the type begin and end with the last segment of the match.

    `Title{LAST(CW)}`
    """
    return f"({site.facet(type, 'closes()')}[{end}] and {site.facet(type, 'opens()')}[cuts.rfind(1, 0, {end})])"


def covering(layer: Layer, offset: int) -> Iterator[int]:
    """The places in the layer's order of the annotations that cover a unit, nearest begin first."""
    order, remaining = layer.order(), layer.cover()[offset]
    counts = remaining < 255
    for place in range(bisect_right(order.begins, offset) - 1, -1, -1):
        if not remaining:
            return
        if order.ends[place] > offset:
            remaining -= counts
            yield place


@condition("PARTOFNEQ")
def part_of_larger(window: Window, begin: Begin, end: End, types: Layers) -> bool:
    """An annotation of the type, or of one in the list, covers the whole match and more.

    `Name{PARTOFNEQ(Name) -> UNMARK(Name)}`
    """
    for layer in types:
        order = layer.order()
        for place in covering(layer, begin):
            first, last = order.begins[place], order.ends[place]
            if (
                last >= end
                and last - first > end - begin
                and first >= window.annotation.begin
                and window.visible[first]
            ):
                return True
    return False


def _outermost_span(window: Window, layer: Layer, step: int) -> tuple[int, int] | None:
    """The window's first or last annotation, visible or not."""
    order, outer = layer.order(), window.annotation
    places = range(len(order.begins))
    if not window.is_whole:
        places = range(bisect_left(order.begins, outer.begin), bisect_right(order.begins, outer.end))
    for place in places[::step]:
        span = order.begins[place], order.ends[place]
        if window.is_whole:
            return span
        is_outer = (
            span == (outer.begin, outer.end) and order.slice(place, place + 1)[0].type.priority <= outer.type.priority
        )
        if span[1] <= outer.end and not is_outer:
            return span
    return None


@condition("AFTER")
def after(window: Window, begin: Begin, types: Layers) -> bool:
    """The window's first annotation of the type, or of one in the list, ends before the match.

    `CW{AFTER(COLON)}`
    """
    return any((span := _outermost_span(window, layer, 1)) and span[1] <= begin for layer in types)


@condition("BEFORE")
def before(window: Window, end: End, types: Layers) -> bool:
    """The window's last annotation of the type, or of one in the list, begins after the match.

    `CW{BEFORE(COLON)}`
    """
    return any((span := _outermost_span(window, layer, -1)) and span[0] >= end for layer in types)


def _is_near(
    window: Window, begin: int, end: int, type: Layer, minimum: int, maximum: int, forward: bool, only_visible: bool
) -> bool:
    cuts, cover, outer = window.index.segments.cuts, type.cover(), window.annotation
    shown = window.visible if only_visible else cuts
    at = shown.find(1, cuts.rfind(1, 0, end) if forward else begin, outer.end)
    for distance in range(maximum + 1):
        if not outer.begin <= at < outer.end:
            break
        if cover[at] and distance >= minimum:
            return True
        at = shown.find(1, cuts.find(1, at + 1)) if forward else cuts.rfind(1, 0, shown.rfind(1, 0, at) + 1)
    return False


def _may_be_near(each: Candidates, type: Type, minimum: int, maximum: int, forward: bool, only_visible: bool) -> Mask:
    cuts = np.frombuffer(each.window.index.segments.cuts, np.bool_)
    starts = (cuts & np.frombuffer(each.window.visible, np.bool_) if only_visible else cuts).nonzero()[0]
    covered = np.concatenate(([0], cells_at(each.layer(type).cover(), starts).cumsum()))
    own = starts.searchsorted(each.ends - 1 if forward else each.begins, "right") - 1
    first, last = (own + minimum, own + maximum) if forward else (own - maximum, own - minimum)
    found: Mask = covered.take(last + 1, mode="clip") > covered.take(first, mode="clip")
    return found


@condition("NEAR", "type, minimum, maximum, [forward], [only_visible]")
def near(
    site: Site,
    begin: Begin,
    end: End,
    type: TypeCode,
    minimum: IntCode,
    maximum: IntCode,
    forward: BooleanCode | None = None,
    only_visible: BooleanCode | None = None,
) -> str:
    """An annotation of the type covers a segment at that distance. The match's own last (or first) segment is 0.

    Hidden segments such as spaces count, unless `only visible` is true.

    `NUM{NEAR(COLON, 1, 3, false, true)}`
    """
    site.unit.effects.is_slow = True
    yes, no = (site.constant(each, Kind.BOOLEAN) for each in (True, False))
    options = minimum, maximum, forward or yes, only_visible or no
    test = site.call(_is_near, "w", begin, end, site.layer(type), *options)
    if not type.value or not all(each.is_constant for each in (type, *options)):
        return test
    values = [each.value for each in (type, *options)]
    return with_bulk(test, Bulk(lambda each: _may_be_near(each, *values), frozenset([type.value]), exact=False))


def _is_at_position(
    window: Window, begin: int, end: int, outer: Layer, own: Layer, wanted: int, relative: bool
) -> bool:
    order, opens = outer.order(), own.opens()
    place = next((each for each in covering(outer, begin) if order.ends[each] >= end), None)
    if place is None or wanted < 1 or begin == end or not opens[begin]:
        return False
    starts = (
        first for first, _ in window.segments(order.begins[place], order.ends[place]) if opens[first] or not relative
    )
    return next(islice(starts, wanted - 1, None), None) == begin


def _may_be_at_position(candidates: Candidates, outer: Type, wanted: int) -> Mask:
    """Drops the anchors with too many others before them since the nearest begin of the outer type."""
    if not candidates.at_anchor:
        return np.ones(len(candidates.rows), np.bool_)
    starts = np.array([-1, *candidates.layer(outer).order().begins])
    own = candidates.table.begins[np.diff(candidates.table.begins, prepend=-1) > 0]
    nearest = starts[starts.searchsorted(candidates.begins, "right") - 1]
    earlier: Mask = own.searchsorted(candidates.begins) - own.searchsorted(nearest) < wanted
    return earlier


@condition("POSITION")
def position(
    site: Site, begin: Begin, end: End, type: TypeCode, position: IntCode, relative: BooleanCode | None = None
) -> str:
    """The match is at that position, from 1, in the nearest annotation of the type around it.

    Annotations of the element's own type are counted, or all visible segments if `relative` is false.

    `CW{POSITION(Title, 2)}`
    """
    source = site.step.source if isinstance(site.step, Atom) else None
    own = site.layer(site.constant(site.unit.program.schema.annotation, Kind.TYPE))
    if isinstance(source, Typed) and not source.is_list:
        own = source.layer
    elif isinstance(site.step, Atom) and not site.step.is_solid:
        return "False"
    elif isinstance(source, Listed):
        own = f"layers[{site.focus.annotation}.type]"
    site.unit.effects.is_slow = True
    test = site.call(_is_at_position, "w", begin, end, site.layer(type), own, position, relative or True)
    if not (type.is_constant and position.is_constant and isinstance(source, Typed) and source.type):
        return test
    kinds = frozenset([type.value, source.type])

    def cuts_no_container(window: Window) -> bool:
        return not window.index.layers[type.value].cover()[window.annotation.begin - 1]

    passes = partial(_may_be_at_position, outer=type.value, wanted=position.value)
    return with_bulk(test, Bulk(passes, kinds, exact=False, holds_in=cuts_no_container))
