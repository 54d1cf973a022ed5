"""Actions that add plain annotations, and scoring."""

from __future__ import annotations

from cas_ruta.builtins.counting import within
from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.compiler.code import Code, Kind
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import Current, DoubleCode, IntCode, NumberVariable, TypeCode
from cas_ruta.engine.registry import Change, action, condition
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.window import Window


def emit_creation(site: Site, type: Code, begin: object, end: object, values: str = "None") -> None:
    """An unset TYPE variable creates nothing."""
    site.note_creation(type)
    with site.nested(None if type.is_constant and type.value else f"if {type} is not None:"):
        site.emit_result(f"{site.facet(type, 'create')}({begin}, {end}, {values})")


@action("MARK", "type, [elements...]")
def mark(site: Site, type: TypeCode, elements: list[IntCode] | None = None) -> None:
    """Annotates what the element matched, or the stretch from the first to the last of the numbered elements.

    Elements count from 1 within their own brackets. A type by itself, as in `CW{-> Name}`, marks the element.

    `CW{-> MARK(Name, 1, 2)} CW`
    """
    with site.each_span(elements or ()) as span:
        emit_creation(site, type, span.begin, span.end)


def _is_marked(window: Window, cover: bytearray, begin: int, end: int) -> bool:
    return cover.count(0, begin, end) < end - begin and any(cover[each] for each, _ in window.segments(begin, end))


@action("MARKONCE", "[score], type, [elements...]")
def mark_once(
    site: Site, type: TypeCode, score: DoubleCode | None = None, elements: list[IntCode] | None = None
) -> None:
    """Like MARK, unless an annotation of the type already covers any visible part of the stretch. A score is ignored.

    `CW{-> MARKONCE(Name, 1, 2)} CW`
    """
    with site.each_span(elements or ()) as span:
        is_marked = site.call(_is_marked, "w", site.facet(type, "cover()"), span.begin, span.end)
        with site.nested(f"if not {is_marked}:"):
            emit_creation(site, type, span.begin, span.end)


@action("MARKFIRST")
def mark_first(site: Site, type: TypeCode) -> None:
    """Annotates the first segment of what the elements in the same brackets matched.

    `Title{-> MARKFIRST(Name)}`
    """
    with site.each_span(whole=True) as span:
        emit_creation(site, type, span.begin, f"cuts.find(1, {span.begin} + 1)")


@action("MARKLAST")
def mark_last(site: Site, type: TypeCode) -> None:
    """Annotates the last visible segment of what the elements in the same brackets matched.

    `Title{-> MARKLAST(Name)}`
    """
    end = site.unit.temporary()
    with site.each_span(whole=True) as span:
        site.emit(f"{end} = w.visible.rfind(1, max({span.begin}, wb), min({span.end}, we)) + 1")
        with site.nested(f"if {end}:"):
            emit_creation(site, type, f"cuts.rfind(1, 0, {end})", end)


def listed_at(layer: Layer, begin: int, end: int) -> list[FeatureStructure]:
    order = layer.order()
    return order.slice(order.seek(begin, end), order.seek(begin, end - 1))


def _scores(window: Window) -> Layer:
    return window.index.layers[window.index.schema.ruta("RutaAnnotation")]


def _score_holder(window: Window, annotation: FeatureStructure) -> FeatureStructure | None:
    holders = listed_at(_scores(window), annotation.begin, annotation.end)
    return next((each for each in holders if each.get("annotation") is annotation), None)


def _add_score(window: Window, type: Type | None, begin: int, end: int, score: float) -> FeatureStructure | None:
    if type is None:
        return None
    layer = window.index.layers[type]
    found = listed_at(layer, begin, end)
    annotation = found[0] if found else layer.create(begin, end)
    holder = _score_holder(window, annotation) or _scores(window).create(begin, end, {"annotation": annotation})
    holder.set("score", holder.get("score") + score)
    return None if found else annotation


@action("MARKSCORE", "score, type, [elements...]")
def mark_score(site: Site, score: DoubleCode, type: TypeCode, elements: list[IntCode] | None = None) -> None:
    """Adds to the score of the annotation of that type on the stretch, which is created if there is none.

    Scores are kept in annotations of the type `RutaAnnotation`.

    `CW{-> MARKSCORE(2, Name)}`
    """
    site.note_change(Change.ANNOTATIONS)
    site.note_making(type)
    with site.each_span(elements or ()) as span:
        site.emit_result(site.call(_add_score, "w", type, span.begin, span.end, score))


def _score(window: Window, annotation: FeatureStructure) -> float:
    holder = _score_holder(window, annotation)
    return float(holder.get("score")) if holder else 0.0


@condition("SCORE", "minimum, [maximum], [variable]")
def score(
    site: Site,
    annotation: Current,
    minimum: DoubleCode,
    maximum: DoubleCode | None = None,
    variable: NumberVariable | None = None,
) -> str:
    """The score that MARKSCORE gave the matched annotation is within the bounds. The variable gets it in any case.

    `Name{SCORE(5, 10)}`
    """
    return within(site, Code(site.call(_score, "w", annotation), Kind.DOUBLE), minimum, maximum, variable)


@action("COLOR", "type, background, [foreground], [selected]", changes=Change.NOTHING)
def color(window: Window, type: Type | None, background: str, foreground: str = "red", selected: bool = False) -> None:
    """Records how viewers should show a type, in an annotation of the type `RutaColoring`.

    `Document{-> COLOR(Name, "#ffcc00", "black", true)}`
    """
    if type is None:
        return
    values = {"targetType": type.name, "bgColor": background, "fgColor": foreground, "selected": selected}
    window.index.enlist(FeatureStructure(window.index.schema.ruta("RutaColoring"), 0, 0, values))
