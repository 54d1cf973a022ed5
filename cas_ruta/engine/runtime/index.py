"""One view of one document, indexed for rules. All changes to its annotations go through here."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cas_ruta.cas import FeatureStructure, Type, View
from cas_ruta.engine.runtime.facets import Order
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.schema import Schema
from cas_ruta.engine.runtime.seeds import Seeds
from cas_ruta.engine.runtime.segments import Segments
from cas_ruta.java.strings import from_units

_IS_CLEAR = bytes([1] + [0] * 255)
_SHORT = 2000  # In a longer text, finding out which kinds of token are absent costs more than it saves.


class AstralText:
    """Slices by UTF-16 offsets, for a text in which these differ from Python's."""

    def __init__(self, units: str) -> None:
        self._units = units

    def __getitem__(self, span: slice) -> str:
        return from_units(self._units[span])


class Stray(NamedTuple):
    """A time when an annotation was attached to these layers, or detached, without the same change to its listing."""

    types: Collection[Type]
    attaches: bool
    begin: int
    end: int


class Layers(dict[Type | None, Layer]):
    index: Index

    def __missing__(self, type: Type | None) -> Layer:
        layer = self[type] = Layer(self.index, type or Type("null", None))  # An unset TYPE variable matches nothing.
        return layer


class Index:
    def __init__(self, view: View, schema: Schema, seeds: Seeds | None, hide_blanks: bool = True) -> None:
        self.view = view
        self.schema = schema
        self.seeds = seeds
        self.size = len(view.units)
        self.text: str | AstralText = view.units if self.size == len(view.text or "") else AstralText(view.units)
        self.segments = Segments(self.size, schema.segment, seeds)
        self.sides = self.segments.sides
        self.layers = Layers()
        self.layers.index = self
        self.watches_supertypes = False  # Whether a layer with subtypes has a facet.
        self.age = 0
        self.epoch = 0  # Counts the changes to what is visible, and to which tokens there are.
        self.listed_types: dict[Type, None] = {}
        self.stored_types: set[Type] = set()
        self.present: set[Type] = {schema.segment}  # No type outside this set has an annotation.
        self.has_foreign_tokens = seeds is None
        self.strays: dict[FeatureStructure, list[Stray]] = {}
        self.searched: Any = None  # What word lists keep of the stretch that they searched last.
        self.concealing: set[Type] = set()
        self._visible: dict[frozenset[Type], bytearray] = {}
        self._hide_blanks = hide_blanks
        self._unit_codes: NDArray[np.uint16] | None = None
        # For whatever is worked out once and used by several rules or windows.
        self.memo: dict[Any, Any] = {}
        self.visible_runs: tuple[Any, Any] = None, None
        if seeds:
            self.present |= schema.types_of_tokens(frozenset(seeds.starts if self.size < _SHORT else range(16)))

    def load(self, unattached: Collection[Type] = ()) -> None:
        """Takes in the annotations that the view has; those of the given types are only listed."""
        view, schema = self.view, self.schema
        kinds = [each for each in view.types() if each.is_annotation]
        if self.seeds and kinds == [schema.document] and not unattached:
            only, *others = view.members(schema.document)
            if not others and only.begin == 0 and only.end == self.size:
                self.admit(schema.document)
                return
        spans, bare_cuts = [], []
        for markup in self.seeds.replaced if self.seeds else ():
            self.segments.forget_inside(*markup)
        for kind in kinds:
            begins, ends = view.offsets(kind)
            if not len(begins):
                continue
            self.admit(kind)
            self.stored_types.add(kind)
            if kind is schema.segment:
                bare_cuts += [begins, ends]
                self.segments.objects.update((each.begin, each) for each in view.members(kind))
            elif kind in unattached:
                for each in view.members(kind):
                    self._stray(kind.lineage, False, each)
            else:
                spans.append((begins, ends))
        self.segments.load(spans, bare_cuts)

    def admit(self, type: Type) -> None:
        self.listed_types[type] = None
        self.present.update(type.lineage)
        if self.schema.token in type.lineage:
            self.has_foreign_tokens = True

    def close(self) -> None:
        """Breaks the reference cycles, so that a batch does not wait for the collector."""
        self.layers.clear()
        self.memo.clear()
        del self.layers.index
        self.segments.on_split = None

    def unit_codes(self) -> NDArray[np.uint16]:
        """The text as numbers, with a 0 after it."""
        if self._unit_codes is None:
            self._unit_codes = np.frombuffer((self.view.units + "\0").encode("utf-16-le", "surrogatepass"), np.uint16)
        return self._unit_codes

    # Visibility

    def visible(self, hidden: frozenset[Type]) -> bytearray:
        """1 at each visible unit, and 0 just past the text. It is kept up to date in place."""
        cells = self._visible.get(hidden)
        if cells is None:
            cells = self._visible[hidden] = self._shown(hidden, 0, self.size) + b"\0"
            for each in hidden:
                self.concealing.update(each.subtree)
        return cells

    def _shown(self, hidden: frozenset[Type], begin: int, end: int) -> bytearray:
        tokens, others = self.schema.split_hidden(hidden) if not self.has_foreign_tokens else (None, hidden)
        rows = [self.layers[each].cover() for each in others if each in self.present]
        if self.segments.blank and self._hide_blanks:
            rows.append(self.segments.blank)
        covered = 0
        if tokens and self.seeds:
            if not rows:
                return self.seeds.spread[begin:end].translate(tokens).translate(_IS_CLEAR)
            covered = int.from_bytes(self.seeds.spread[begin:end].translate(tokens))
        for row in rows:
            covered |= int.from_bytes(row[begin:end])
        return bytearray(covered.to_bytes(end - begin).translate(_IS_CLEAR))

    def refresh(self, begin: int, end: int) -> None:
        self.epoch += 1
        for hidden, cells in self._visible.items():
            cells[begin:end] = self._shown(hidden, begin, end)

    def settle(self, type: Type, begin: int, end: int) -> None:
        """Updates segments and visibility for an annotation that was just attached."""
        for span in self.segments.claim(begin, end):
            self.refresh(*span)
        if type in self.concealing:
            self.refresh(begin, end)

    # Segments as annotations

    def all_segments(self) -> list[FeatureStructure]:
        self.segments.on_split = self._list_split
        return list(map(self.segments.at, self.segments.offsets()[:-1]))

    def _list_split(self, begin: int, cut: int, end: int) -> None:
        for order in self._facets(self.schema.segment, listing=True):
            order.remove(self.segments.at(begin), begin, end)
            order.add(self.segments.at(begin), begin, cut)
            order.add(self.segments.at(cut), cut, end)

    # Changes

    def is_listed(self, annotation: FeatureStructure) -> bool:
        if annotation.type in self.listed_types and annotation in self.view.members(annotation.type):
            return True
        return annotation.type is self.schema.segment or (self.seeds is not None and self.seeds.holds(annotation))

    def add(self, annotation: FeatureStructure) -> None:
        """Lists and attaches an annotation. As in Java, an empty one is neither."""
        begin, end = annotation.begin, annotation.end
        if begin >= end or annotation.type is self.schema.segment:
            return
        if annotation in self.strays:
            self.strays[annotation] = [each for each in self.strays[annotation] if each.attaches]
        if self.is_listed(annotation):
            self._stray(annotation.type.lineage, True, annotation)
            self._attach(annotation)
        elif begin >= 0 and end <= self.size:
            self.layers[annotation.type].create(begin, end, None, annotation)
        else:
            self._list(annotation)

    def remove(self, annotation: FeatureStructure, as_type: Type | None = None) -> None:
        """With `as_type`, the annotation stays attached for the types below that one, as in Java."""
        own = annotation.type
        as_type = as_type or own
        if as_type is self.schema.document or own is self.schema.segment:
            return
        if as_type is own and self.layers[own].discard(annotation):
            return
        if not self._unlist(annotation):
            # Java counts it out of its segments again. Counts stop at 0, so it matters when that happens.
            for each in as_type.lineage:
                if each not in self.schema.masks and each.is_annotation:
                    self.layers[each].cover()
            self._stray(as_type.lineage, False, annotation)
        elif as_type is not own:
            self._stray(set(own.lineage) - set(as_type.lineage), True, annotation)
        begin, end = annotation.begin, annotation.end
        if 0 <= begin < end <= self.size:
            for facet in self._facets(as_type, listing=False):
                facet.remove(annotation, begin, end)
            if as_type in self.concealing:
                self.refresh(begin, end)

    def move(self, annotation: FeatureStructure, begin: int, end: int) -> None:
        if (begin, end) == (annotation.begin, annotation.end):
            return
        if annotation.type is self.schema.document:
            self.delist(annotation)
        if annotation.type is not self.schema.segment:
            self.remove(annotation)
            annotation.move(begin, end)
            self.add(annotation)

    def enlist(self, annotation: FeatureStructure) -> None:
        """Lists a structure without attaching it."""
        if not annotation.type.is_annotation:
            self.view.add(annotation)
        elif self._list(annotation):
            self._stray(annotation.type.lineage, False, annotation)

    def delist(self, annotation: FeatureStructure) -> None:
        """Takes an annotation off the list but leaves it attached."""
        if annotation.type is not self.schema.segment and self._unlist(annotation):
            self._stray(annotation.type.lineage, True, annotation)

    def adopt(self, annotations: Iterable[FeatureStructure]) -> None:
        """Attaches those of these annotations that are only listed."""
        for each in annotations:
            if (strays := self.strays.get(each)) and not strays[-1].attaches and self.is_listed(each):
                del self.strays[each]
                self._attach(each)

    def _attach(self, annotation: FeatureStructure) -> None:
        begin, end = annotation.begin, annotation.end
        if 0 <= begin < end <= self.size:
            for facet in self._facets(annotation.type, listing=False):
                facet.add(annotation, begin, end)
            self.settle(annotation.type, begin, end)

    def _list(self, annotation: FeatureStructure) -> bool:
        if self.is_listed(annotation):
            return False
        self.age += 1
        self.layers[annotation.type].members()[annotation] = self.age
        for order in self._facets(annotation.type, listing=True):
            order.add(annotation, annotation.begin, annotation.end)
        return True

    def _unlist(self, annotation: FeatureStructure) -> bool:
        if not self.is_listed(annotation):
            return False
        for order in self._facets(annotation.type, listing=True):
            order.remove(annotation, annotation.begin, annotation.end)
        if self.seeds and self.seeds.holds(annotation):
            self.seeds.remove(annotation.begin)
            self.epoch += 1
        else:
            self.view.remove(annotation)
        return True

    def _stray(self, types: Collection[Type], attach: bool, annotation: FeatureStructure) -> None:
        if 0 <= annotation.begin < annotation.end <= self.size:
            self.strays.setdefault(annotation, []).append(Stray(types, attach, annotation.begin, annotation.end))

    def _facets(self, type: Type, listing: bool) -> list[Any]:
        return [each for each in self.layers[type].facets if isinstance(each, Order) == listing]
