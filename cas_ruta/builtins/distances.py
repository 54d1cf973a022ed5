"""Conditions that count the segments or annotations between a match and another annotation."""

from __future__ import annotations

from functools import partial
from itertools import islice

import numpy as np

from cas_ruta.builtins.placement import covering
from cas_ruta.cas import Type
from cas_ruta.engine.compiler.code import Kind, with_bulk
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.matcher.steps import Atom, Listed, Typed
from cas_ruta.engine.parameters import Begin, BooleanCode, End, IntCode, TypeCode
from cas_ruta.engine.registry import condition
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.sieve import Bulk, Candidates, Mask, cells_at
from cas_ruta.engine.runtime.window import Window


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
