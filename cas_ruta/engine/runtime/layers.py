"""A layer is one annotation type with its subtypes, in one document.

Java Ruta keeps two records of an annotation, and some actions update only one. We keep the difference because
results depend on it: an annotation is *listed* in the view and in `order`, where rules find their anchors, and
*attached* to the segments in the other facets, where later elements and most conditions look.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.cas.document import Offsets
from cas_ruta.engine.runtime.facets import Alarm, Cover, Edges, Facet, Order, TokenEdges, in_index_order
from cas_ruta.engine.runtime.segments import WHOLE

if TYPE_CHECKING:
    from cas_ruta.engine.runtime.index import Index

_BEGIN, _END = attrgetter("begin"), attrgetter("end")
_FEW = 40  # Below this many annotations, a loop is quicker than numpy.
_NEW = object.__new__
AnyFacet = TypeVar("AnyFacet", bound=Facet)


class Layer:
    _cover: Cover | None = None
    _order: Order | None = None
    _starts: Edges | None = None
    _ends: Edges | None = None
    _opens: bytearray | None = None
    _closes: bytearray | None = None
    _alarm: Alarm | None = None
    _members: dict[FeatureStructure, Any] | None = None

    def __init__(self, index: Index, type: Type) -> None:
        self.index = index
        self.type = type
        self.is_token = type in index.schema.plain_tokens
        self.own_facets: list[Facet] = []
        # Those that an annotation of exactly this type belongs in: also the facets of its supertypes.
        self.facets: list[Facet] = []
        for each in type.lineage if index.watches_supertypes else ():
            self.facets += index.layers[each].own_facets if each in index.layers else ()

    # Changes. These are called on the layer of the annotation's own type.

    def create(
        self, begin: int, end: int, values: dict[str, Any] | None = None, annotation: FeatureStructure | None = None
    ) -> FeatureStructure:
        """Lists a new annotation, or the given one that is not listed yet, and attaches it if it is in the text."""
        if annotation is None:
            annotation = _NEW(FeatureStructure)  # Calling the class would take half as long again.
            annotation.type, annotation.values = self.type, values
            annotation.begin, annotation.end = begin, end
        index = self.index
        if not 0 <= begin < end <= index.size:
            index.enlist(annotation)
            return annotation
        index.age = (self._members or self.members())[annotation] = index.age + 1
        for facet in self.facets:
            facet.add(annotation, begin, end)
        sides = index.sides
        if sides[begin] != WHOLE or sides[end] != WHOLE or self.type in index.concealing:
            index.settle(self.type, begin, end)
        return annotation

    def discard(self, annotation: FeatureStructure) -> bool:
        """The inverse of `create`, if the annotation is listed in the view and lies in the text."""
        index, begin, end = self.index, annotation.begin, annotation.end
        if (
            self.type not in index.listed_types
            or annotation not in self.members()
            or not 0 <= begin < end <= index.size
        ):
            return False
        del self.members()[annotation]
        for facet in self.facets:
            facet.remove(annotation, begin, end)
        if self.type in index.concealing:
            index.refresh(begin, end)
        return True

    def members(self) -> dict[FeatureStructure, Any]:
        """The listed annotations of exactly this type, each with its age in the run, or None if it came before."""
        if self._members is None:
            self._members = self.index.view.members(self.type)
            self.index.admit(self.type)
        return self._members

    # Facets

    def cover(self) -> bytearray:
        """Non-zero at each unit of the text that an annotation covers."""
        if self._cover is None:
            index = self.index
            mask = self._token_mask()
            cover = Cover(index.seeds.spread.translate(mask) if mask and index.seeds else bytearray(index.size + 1))
            for kind in self._attached_types():
                if kind in index.stored_types or len(index.view.members(kind)) > _FEW + index.size // 20:
                    begins, ends = index.view.offsets(kind)
                    proper = (begins >= 0) & (begins < ends) & (ends <= index.size)
                    cover.load(begins[proper], ends[proper])
                else:
                    for each in self._proper(list(index.view.members(kind))):
                        cover.add(each, each.begin, each.end)
            self._cover = self._watch(cover)
        return self._cover.cells

    def starts(self) -> Edges:
        if self._starts is None:
            self._starts = self._watch(Edges(self._attached(), by_end=False))
        return self._starts

    def ends(self) -> Edges:
        if self._ends is None:
            self._ends = self._watch(Edges(self._attached(), by_end=True))
        return self._ends

    def opens(self) -> bytearray:
        """1 at each offset where an annotation begins."""
        if self._opens is None:
            self._opens = self._flags(self.starts, by_end=False)
        return self._opens

    def closes(self) -> bytearray:
        """1 at each offset where an annotation ends."""
        if self._closes is None:
            self._closes = self._flags(self.ends, by_end=True)
        return self._closes

    def order(self) -> Order:
        if self._order is None:
            index = self.index
            kinds = self.listed_types()
            items = [each for kind in kinds for each in index.view.members(kind)]
            mask = self._token_mask()
            if self.type.subsumes(index.schema.segment):
                items = [*self._tokens(), *(each for each in items if each.type is not index.schema.segment)]
                items += index.all_segments()
            elif mask and index.seeds and not items:
                begins, ends = index.seeds.spans(mask)
                self._order = Order(begins.tolist(), ends.tolist(), [None] * len(begins), index.seeds.token)
            else:
                items = self._tokens() + items
            if self._order is None:
                begins_, ends_ = list(map(_BEGIN, items)), list(map(_END, items))
                if not all(map(int.__lt__, begins_, begins_[1:])):
                    items = in_index_order(items)
                    begins_, ends_ = list(map(_BEGIN, items)), list(map(_END, items))
                self._order = Order(begins_, ends_, items)
            self.keep_current(self._order)
        return self._order

    def _flags(self, edges: Callable[[], Edges], by_end: bool) -> bytearray:
        index = self.index
        mask = self._token_mask()
        if not (mask and index.seeds) or self.listed_types():
            return edges().flags(index.size)
        if by_end:
            cells = bytearray(index.size + 1)
            np.frombuffer(cells, np.uint8)[index.seeds.spans(mask)[1]] = 1
        else:
            cells = index.seeds.starts.translate(mask)
        return self._watch(TokenEdges(cells, by_end)).cells

    def _watch(self, facet: AnyFacet) -> AnyFacet:
        """A facet is built from what is listed, so it must catch up on where attaching differed from that."""
        for annotation, strays in self.index.strays.items():
            for each in strays:
                if self.type in each.types:
                    (facet.add if each.attaches else facet.remove)(annotation, each.begin, each.end)
        self.keep_current(facet)
        return facet

    def keep_current(self, facet: Facet) -> None:
        self.own_facets.append(facet)
        if len(subtree := self.type.subtree) == 1:
            return self.facets.append(facet)
        self.index.watches_supertypes = True
        for kind, layer in self.index.layers.items():
            if kind in subtree:
                layer.facets.append(facet)
        return None

    def on_change(self, callback: Callable[[], None]) -> None:
        """Calls back once, when an annotation is next attached or detached."""
        if self._alarm is None:
            self._alarm = Alarm()
            self.keep_current(self._alarm)
        self._alarm.append(callback)

    def is_plain(self) -> bool:
        """Whether the view lists all its annotations, and a rule takes its anchors from them."""
        schema = self.index.schema
        return self.type not in schema.masks and self.type is not schema.segment and self.type is not schema.document

    def _token_mask(self) -> bytes | None:
        return self.index.schema.masks.get(self.type)

    def _tokens(self) -> list[FeatureStructure]:
        seeds, mask = self.index.seeds, self._token_mask()
        return list(map(seeds.token, seeds.spans(mask)[0].tolist())) if seeds and mask else []

    def listed_types(self) -> list[Type]:
        subtree = self.type.subtree
        listed = self.index.listed_types
        if len(subtree) == 1:
            return [self.type] if self.type in listed else []
        return [each for each in listed if each in subtree]

    def _attached_types(self) -> list[Type]:
        return [each for each in self.listed_types() if each is not self.index.schema.segment]

    def _proper(self, annotations: list[FeatureStructure]) -> list[FeatureStructure]:
        size = self.index.size
        if size == 0:  # The one empty annotation that Java attaches.
            return [each for each in annotations if each.type is self.index.schema.document]
        return [each for each in annotations if 0 <= each.begin < each.end <= size]

    def _attached(self) -> list[FeatureStructure]:
        """What was there at the start, in index order, then the rest by age."""
        index = self.index
        kinds = self._attached_types()
        tokens = self._tokens()
        if not kinds:
            return tokens
        members = index.view.members(kinds[0])
        if len(kinds) == 1 and not tokens:
            if kinds[0] not in index.stored_types:
                return self._proper(list(members))
            begins, ends = index.view.offsets(kinds[0])
            if len(begins) and begins[0] >= 0 and ends[-1] <= index.size and _are_in_a_row(begins, ends):
                return list(members)
        ages = {each: age for kind in kinds for each, age in index.view.members(kind).items()}
        return sorted(in_index_order(tokens + self._proper(list(ages))), key=lambda each: ages.get(each) or 0)


def _are_in_a_row(begins: Offsets, ends: Offsets) -> bool:
    """Whether none is empty and each ends before the next begins, as tokens do."""
    return bool((begins < ends).all() and (ends[:-1] <= begins[1:]).all())
