"""Conditions on where a match lies among other annotations."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from cas_ruta.engine.compiler.code import Code, with_bulk
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import Begin, End, Layers, TypeCode, TypesCode
from cas_ruta.engine.registry import condition
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.sieve import Candidates, Mask, cells_at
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
