"""Where a wildcard may stop, and what it then covers.

A wildcard starts at an `edge` of the previous match, whose other end is `far`; at the start of a rule both are -1.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from cas_ruta.cas import FeatureStructure
from cas_ruta.engine.runtime.facets import Order
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.window import Window
from cas_ruta.java.strings import to_units

Stops = Iterator[int]
NOWHERE = -1


def gap(window: Window, begin: int, end: int) -> tuple[int, int, bool]:
    """The span without its hidden margins, or as it is if nothing would remain; and whether something does."""
    visible, outer = window.visible, window.annotation
    first, last = visible.find(1, begin, outer.end), visible.rfind(1, outer.begin, end) + 1
    if first < 0:
        first = begin
    if last == 0:
        last = end
    return (first, last, True) if first < last else (begin, end, False)


def _first_forward(window: Window, order: Order, edge: int) -> int:
    """Java seeks the previous match's last segment and steps over at most one annotation that overlaps it."""
    begin = window.annotation.begin if edge == NOWHERE else window.index.segments.cuts.rfind(1, 0, edge)
    begins = order.begins
    position = bisect_left(begins, begin)
    if position < len(begins) and begins[position] == begin:
        position = order.seek(begin, window.annotation.end if edge == NOWHERE else edge - window.is_whole)
    position = _next_inside(window, order, position, 1, shown=False)
    if position != NOWHERE and begins[position] < edge:
        return _next_inside(window, order, position + 1, 1)
    return position


def _first_backward(window: Window, order: Order, edge: int, far: int) -> int:
    following = order.seek(edge, window.index.segments.cuts.find(1, edge + 1) - window.is_whole)
    position = following - 1
    if following == len(order.begins) or order.begins[following] >= window.annotation.end:
        position -= position >= 0 and order.ends[position] >= edge
    position = _next_inside(window, order, position, -1, shown=False)
    if position != NOWHERE and order.ends[position] > edge:
        if order.ends[position] > far and window.is_whole:
            return NOWHERE
        return _next_inside(window, order, position - 1, -1)
    return position


def _next_inside(window: Window, order: Order, position: int, step: int, shown: bool = True) -> int:
    """The nearest annotation that the window has, which is neither its own nor one that reaches out of it."""
    outer, begins, visible = window.annotation, order.begins, window.visible
    while 0 <= position < len(begins) and outer.begin <= (begin := begins[position]) < outer.end:
        end = order.ends[position]
        is_shown = not shown or (0 <= begin < end < len(visible) and visible[begin] and visible[end - 1])
        if end <= outer.end and is_shown and (order.items[position] is not outer or window.is_whole):
            return position
        position += step
    return NOWHERE


def _first(window: Window, order: Order, edge: int, far: int, forward: bool) -> int:
    return _first_forward(window, order, edge) if forward else _first_backward(window, order, edge, far)


def _walk(window: Window, order: Order, position: int, forward: bool) -> Stops:
    step = 1 if forward else -1
    while (position := _next_inside(window, order, position, step)) != NOWHERE:
        yield order.begins[position] if forward else order.ends[position]
        position += step


def _walk_past(window: Window, order: Order, position: int, barren: list[int]) -> Stops:
    """Being asked for another stop means that the last one failed."""
    is_first = True
    while (position := _next_inside(window, order, position, 1)) != NOWHERE:
        yield order.begins[position]
        if is_first and not barren[0] <= position <= barren[1]:
            barren[0] = barren[1] = position
        position = barren[1] = max(position, barren[1])
        position, is_first = position + 1, False


def before_type(
    window: Window, layer: Layer, edge: int, far: int, forward: bool, barren: list[int] | None = None
) -> Stops | None:
    """None if no annotation of the layer lies that way at all.

    `barren` keeps, from one attempt to the next, the first and last position of a stretch in which all stops failed.
    """
    order = layer.order()
    if (position := _first(window, order, edge, far, forward)) == NOWHERE:
        return None
    return _walk_past(window, order, position, barren) if barren else _walk(window, order, position, forward)


def before_listed(window: Window, annotations: Sequence[FeatureStructure], edge: int, forward: bool) -> Stops | None:
    offsets = [each.begin if forward else each.end for each in annotations if window.shows(each.begin, each.end)]
    ahead = [each for each in offsets if edge == NOWHERE or (each >= edge if forward else each <= edge)]
    return iter(sorted(ahead, reverse=not forward)) if ahead else None


def _find(window: Window, literal: str, edge: int, forward: bool) -> int:
    units, outer = window.index.view.units, window.annotation
    if forward:
        return units.find(literal, max(edge, outer.begin), outer.end)
    begin = units.rfind(literal, outer.begin, edge)
    return begin + len(literal) if begin >= 0 else NOWHERE


def before_literal(window: Window, literal: str | None, edge: int) -> Stops | None:
    literal = to_units(literal or "")
    cuts = window.index.segments.cuts

    def walk(offset: int) -> Stops:
        while offset != NOWHERE:
            if cuts[offset]:
                yield offset
            offset = _find(window, literal, offset + 1, True)

    first = _find(window, literal, edge, True) if literal else NOWHERE
    return None if first == NOWHERE else walk(first)


def before_group(window: Window, leaders: Sequence[Layer | str | None], edge: int, far: int, forward: bool) -> Stops:
    """Where any of a group's leading elements is next. None among `leaders` stands for any segment."""
    cuts = window.index.segments.cuts
    while True:
        offsets = [each for leader in leaders if (each := _nearest(window, leader, edge, far, forward)) != NOWHERE]
        if not offsets:
            return
        far = min(offsets) if forward else max(offsets)
        yield far
        beyond = cuts.find(1, max(far + 1, edge + 1)) if forward else cuts.rfind(1, 0, min(far, edge))
        if beyond < 0:
            return
        edge = beyond


def _nearest(window: Window, leader: Layer | str | None, edge: int, far: int, forward: bool) -> int:
    if isinstance(leader, Layer):
        order = leader.order()
        if (position := _first(window, order, edge, far, forward)) == NOWHERE:
            return NOWHERE
        return order.begins[position] if forward else order.ends[position]
    if leader is None:
        segment = window.segment_beside(max(edge, window.annotation.begin), forward)
        return NOWHERE if segment is None else segment.begin if forward else segment.end
    # As in Java, a first occurrence inside a segment hides the later ones, and it is counted from the window's start.
    offset = _find(window, to_units(leader), edge, forward) - window.annotation.begin
    return offset if offset >= window.annotation.begin and window.index.segments.cuts[offset] else NOWHERE
