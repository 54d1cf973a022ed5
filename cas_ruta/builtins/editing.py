"""Actions that remove, move or split annotations, or note a replacement for their text."""

from __future__ import annotations

from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.compiler import expressions
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import (
    BooleanCode,
    Enclosing,
    IntCode,
    Matched,
    TypeCode,
    TypeListCode,
    Written,
)
from cas_ruta.engine.registry import Change, action
from cas_ruta.engine.runtime import records
from cas_ruta.engine.runtime.facets import in_index_order
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.window import Window
from cas_ruta.language import nodes

_MOVES = Change.ANNOTATIONS | Change.OFFSETS


def _unmark(window: Window, layer: Layer, matched: FeatureStructure, all_at_begin: bool) -> FeatureStructure | None:
    if matched.type in layer.type.subtree and not all_at_begin:
        window.index.remove(matched)
        return matched
    found = [each for each in layer.starts().all_at(matched.begin) if all_at_begin or each.end == matched.end]
    for each in found:
        window.index.remove(each, layer.type)
    return matched if found else None


@action("UNMARK", "type, [elements...]")
def unmark(site: Site, type: Written, elements: list[IntCode] | None = None) -> None:
    """Removes the matched annotation if it is of the type, and else those of the type with the same offsets.

    With element numbers, the offsets are those of that stretch.

    `Name{PARTOF(Title) -> UNMARK(Name)}`
    """
    is_path = isinstance(type, nodes.Reference) and type.parts[-1] == "type"
    if not elements and (is_path or expressions.kind_of(site, type) not in (Kind.TYPE, None)):
        raise Mismatch(type, Kind.TYPE.value)
    _emit_unmark(site, expressions.expression(site, type, Kind.TYPE), elements or [], "False")


def _emit_unmark(site: Site, type: Code, elements: list[Code], all_at_begin: object) -> None:
    if type.is_constant and type.value:
        site.unit.effects.removes.add(type.value)
    else:
        site.note_change(Change.ANNOTATIONS)
    with site.each_span(elements) as span:
        site.emit_result(site.call(_unmark, "w", site.layer(type), span.annotation, all_at_begin))


@action("UNMARK", "type, all_at_begin")
def unmark_all_at_begin(site: Site, type: TypeCode, all_at_begin: BooleanCode) -> None:
    """Removes all annotations of the type that begin where the match does.

    `CW{-> UNMARK(Name, true)}`
    """
    _emit_unmark(site, type, [], all_at_begin)


@action("UNMARK", changes=Change.ANNOTATIONS)
def unmark_listed(window: Window, annotations: list[FeatureStructure]) -> FeatureStructure | None:
    """Removes the annotations that a label, variable or feature stands for.

    `n:Name COLON{-> UNMARK(n)}`
    """
    found = list(annotations)
    for each in found:
        window.index.remove(each)
    return found[-1] if found else None


def _unmark_all(window: Window, layer: Layer, kept: list[Type], rounds: list[records.Round], position: int) -> None:
    firsts = (item for round in rounds for item in records.items(round[position])[:1])
    found = [
        each
        for item in firsts
        for matched in records.annotations_of(item)
        for each in layer.starts().all_at(matched.begin)
    ]
    for each in found:
        if not any(type in each.type.lineage for type in kept):
            window.index.remove(each)


@action("UNMARKALL")
def unmark_all(site: Site, type: TypeCode, kept_types: TypeListCode | None = None) -> None:
    """Removes the annotations of the type that begin where the match does, except those of the kept types.

    `CW{-> UNMARKALL(Name, {Title})}`
    """
    assert site.step is not None
    site.note_change(Change.ANNOTATIONS)
    site.emit(site.call(_unmark_all, "w", site.layer(type), kept_types or "[]", site.rounds(), site.step.position))


def _shift(
    window: Window, layer: Layer, sources: list[FeatureStructure], targets: list[FeatureStructure], all_touching: bool
) -> FeatureStructure | None:
    moved = None
    for source, target in zip(sources, targets, strict=False):
        found = window.alike(layer, source)
        if all_touching:
            found = in_index_order({*layer.starts().all_at(source.begin), *layer.ends().all_at(source.end)})
        for moved in found:
            window.index.move(moved, target.begin, target.end)
    return moved


@action("SHIFT")
def shift(site: Site, type: TypeCode, first: IntCode, last: IntCode, all_touching: BooleanCode | None = None) -> None:
    """Moves the matched annotation of the type onto the stretch from one element to another.

    With `true`, it moves all of the type that begin or end where the match does.

    `Name{-> SHIFT(Name, 1, 2)} CW`
    """
    call = site.call(_shift, "w", site.layer(type), site.spans(), site.spans([first, last]), all_touching or False)
    site.note_change(_MOVES)
    site.note_making(type)
    site.emit_result(call)


@action("TRIM", "types...", changes=_MOVES)
def trim(window: Window, matched: Matched, types: list[Layer]) -> None:
    """Shrinks the matched annotation until it neither begins nor ends in one of these types, or removes it.

    Hidden text that it comes to is trimmed as well.

    `Title{-> TRIM(PM, NUM)}`
    """
    covers = [layer.cover() for layer in types]
    is_trimmed = covers[0].__getitem__ if len(covers) == 1 else lambda offset: any(each[offset] for each in covers)
    cuts, visible, outer = window.index.segments.cuts, window.visible, window.annotation
    for annotation in matched:
        begin, end = annotation.begin, annotation.end
        while 0 <= begin < end and is_trimmed(begin):
            begin = visible.find(1, cuts.find(1, begin + 1), outer.end)
        while 0 <= begin < end and is_trimmed(end - 1):
            end = visible.rfind(1, outer.begin, cuts.rfind(1, 0, end)) + 1
        if 0 <= begin < end:
            window.index.move(annotation, begin, end)
        else:
            window.index.remove(annotation)


@action("TRIM")
def trim_by_list(site: Site, list: Written) -> None:
    """Java Ruta accepts a list of types here and trims nothing, so neither do we. Name the types one by one.

    `Title{-> TRIM({PM, NUM})}`
    """
    expressions.expression(site, list, Kind.TYPELIST)
    site.warn("ignored-argument", "in Java Ruta, TRIM does nothing with a list", list, "Name the types one by one.")


def _place_piece(window: Window, piece: FeatureStructure, begin: int, end: int) -> None:
    """Adds a piece without its hidden margins, if anything else is in it."""
    inner = max(begin, window.annotation.begin), min(end, window.annotation.end)
    first, last = window.visible.find(1, *inner), window.visible.rfind(1, *inner) + 1
    piece.move(*((first, last) if first >= 0 else (begin, end)))
    if first >= 0:
        window.index.add(piece)


def _copy(annotation: FeatureStructure) -> FeatureStructure:
    values = {name: annotation.get(name) for name in annotation.type.features}
    return FeatureStructure(annotation.type, annotation.begin, annotation.end, values)


@action("SPLIT", "type, [whole], [keep_at_begin, keep_at_end]", changes=_MOVES)
def split(
    window: Window,
    matched: Matched,
    type: Layer,
    whole: bool = True,
    keep_at_begin: bool = False,
    keep_at_end: bool = False,
) -> None:
    """Cuts the matched annotation into pieces at the annotations of the type inside it. Each has its features.

    The separators are left out, unless kept at the begin of the next piece or the end of the last. If `whole` is
    false, the cuts are at their boundaries.

    `Title{-> SPLIT(COMMA)}`
    """
    for annotation in matched:
        if annotation.type is window.index.schema.segment:
            continue
        if not whole:
            _split_at_boundaries(window, annotation, type)
        elif separators := window.inside(type, annotation):
            window.index.delist(annotation)
            piece, begin, end = annotation, annotation.begin, annotation.end
            for each in separators:
                _place_piece(window, piece, begin, each.end if keep_at_end else each.begin)
                piece, begin = _copy(piece), each.begin if keep_at_begin else each.end
            _place_piece(window, piece, begin, end)


def _split_at_boundaries(window: Window, annotation: FeatureStructure, layer: Layer) -> None:
    opens, closes, end = layer.opens(), layer.closes(), annotation.end
    window.index.delist(annotation)
    piece = annotation
    for first, last in list(window.segments(annotation.begin, end)):
        if opens[first] or closes[last]:
            cut, resume = first if opens[first] else last, last if closes[last] else first
            was_listed = window.index.is_listed(piece)
            window.index.delist(piece)
            _place_piece(window, piece, piece.begin, cut)
            if was_listed:  # Java shortens it in place, even to nothing.
                window.index.enlist(piece)
            piece = _copy(piece)
            _place_piece(window, piece, resume, end)


def _replace(window: Window, begin: int, end: int, text: str | None) -> None:
    """The first visible segment gets all of the text."""
    for first, _ in window.segments(begin, end):
        window.index.segments.at(first).set("replacement", text)
        text = ""


@action("REPLACE", changes=Change.NOTHING)
def replace(window: Window, spans: Enclosing, text: str) -> None:
    """Notes a text for the Modifier engine to put in place of what the elements in the same brackets matched.

    `Name{-> REPLACE("someone")}`
    """
    for each in spans:
        _replace(window, each.begin, each.end, text)


@action("DEL")
def delete(site: Site) -> None:
    """Notes that the Modifier engine is to leave out what the element matched.

    `Name{-> DEL}`
    """
    site.unit.effects.is_slow = True
    with site.each_span() as span:
        site.emit(site.call(_replace, "w", span.begin, span.end, site.unit.constant("")))
