"""Drops, in bulk, the anchors at which a rule cannot match. The matcher still decides on all that remain."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.runtime.index import Index
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.window import Window

Mask = NDArray[np.bool_]
Numbers = NDArray[Any]
# Below these sizes a numpy call costs more than it saves.
SHORT_TEXT = 400
FEW_ANNOTATIONS = 60
FEW_CANDIDATES = 12
BEYOND_ASCII = 128
_ALL = slice(None)


class Table:
    """The visible annotations of a layer in the whole document, in index order."""

    def __init__(self, window: Window, layer: Layer, as_tokens: bool) -> None:
        index = self.index = window.index
        self._prefixes: Numbers | None = None
        self.types = layer.listed_types()
        self._keeps_order = True  # Whether its rows are in the order of the lists.
        if as_tokens and index.seeds:
            begins, ends = index.seeds.spans(index.schema.masks[layer.type])
            self.members = np.arange(len(begins))
        else:
            offsets = [index.view.offsets(each) for each in self.types]
            begins, ends = (np.concatenate(side) for side in zip(*offsets, strict=True))
            self.members = ((begins >= 0) & (begins < ends) & (ends <= index.size)).nonzero()[0]
            if not (begins[:-1] < begins[1:]).all():
                self._keeps_order = False
                priorities = np.repeat([each.priority for each in self.types], [len(each) for each, _ in offsets])
                keys = (each[self.members] for each in (priorities, -ends, begins))
                self.members = self.members[np.lexsort(tuple(keys))]
            begins, ends = begins[self.members], ends[self.members]
        visible = np.frombuffer(window.visible, np.bool_)
        shown = (visible.take(begins) & visible.take(ends - 1)).nonzero()[0]
        self.begins, self.ends, self.members = begins.take(shown), ends.take(shown), self.members.take(shown)

    def pick(self, columns: Iterable[Iterable[Any]], rows: Numbers) -> list[Any]:
        """From a list for each type, the entries of these rows."""
        entries: list[Any] = []
        for each in columns:
            entries += each
        if self._keeps_order and len(rows) == len(entries):
            return entries
        return [entries[each] for each in self.members.take(rows).tolist()]

    def prefixes(self) -> Numbers:
        """Several rules usually test the same tokens."""
        if self._prefixes is None:
            self._prefixes = _prefixes(self.index, self.begins, self.ends)
        return self._prefixes


def _prefixes(index: Index, begins: Numbers, ends: Numbers) -> Numbers:
    codes = index.unit_codes()
    second = np.minimum(codes.take(begins + 1, mode="clip"), BEYOND_ASCII)
    second[ends - begins < 2] = BEYOND_ASCII
    keys: Numbers = np.minimum(codes.take(begins), BEYOND_ASCII) << 8 | second
    return keys


@dataclass(slots=True)
class Candidates:
    """For each remaining anchor, its row in the table and the offsets of the element being looked at."""

    window: Window
    table: Table
    rows: Numbers
    begins: Numbers
    ends: Numbers
    at_anchor: bool = True

    def keep(self, mask: Mask) -> None:
        kept = mask.nonzero()[0]
        self.rows, self.begins, self.ends = self.rows.take(kept), self.begins.take(kept), self.ends.take(kept)

    def layer(self, type: Type) -> Layer:
        return self.window.index.layers[type]

    def texts(self, chosen: Numbers | slice = _ALL) -> list[str]:
        text, begins, ends = self.window.index.text, self.begins[chosen].tolist(), self.ends[chosen].tolist()
        return [text[begin:end] for begin, end in zip(begins, ends, strict=True)]

    def prefixes(self) -> Numbers:
        """The first two units of each, as the bytes of a number. `BEYOND_ASCII` also stands for a missing one."""
        if self.at_anchor:
            return self.table.prefixes().take(self.rows)
        return _prefixes(self.window.index, self.begins, self.ends)

    def values(self, path: Sequence[str]) -> list[Any]:
        view = self.window.index.view
        return self.table.pick((view.column(each, *path) for each in self.table.types), self.rows)

    def next_begins(self) -> Numbers:
        """The first visible offset after each, or the text's length."""
        window, index = self.window, self.window.index
        visible = np.frombuffer(window.visible, np.bool_)
        # Mostly it is there at once, or after one space.
        following: Numbers = self.ends + ~visible.take(self.ends)
        further = (~visible.take(following, mode="clip")).nonzero()[0]
        if len(further):
            key = window.hidden, index.epoch
            if index.visible_runs[0] != key:
                index.visible_runs = key, np.append((visible[1:] > visible[:-1]).nonzero()[0] + 1, index.size)
            runs = index.visible_runs[1]
            following[further] = runs.take(runs.searchsorted(following.take(further)), mode="clip")
        return following


def cells_at(cells: bytearray, offsets: Numbers) -> Mask:
    flags: Mask = np.frombuffer(cells, np.uint8).take(offsets) != 0
    return flags


def each_passes(test: Callable[[Any], object], values: list[Any]) -> Mask:
    return np.frombuffer(bytes(map(test, values)), np.bool_)  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Bulk:
    """A condition on many candidates at once, valid while no annotation of `types` comes or goes.

    It is true wherever the condition is; if it is `exact`, also only there and whatever is visible.
    It is worked out for the whole document,
    and `holds_in` says whether that is also right for a smaller window.
    """

    passes: Callable[[Candidates], Mask]
    types: frozenset[Type] = frozenset()
    exact: bool = True
    reads_features: bool = False
    is_costly: bool = False  # Whether it runs Python code for each candidate.
    holds_in: Callable[[Window], bool] | None = None

    def negated(self) -> Bulk | None:
        inverse = replace(self, passes=lambda each: ~self.passes(each))
        return inverse if self.exact else None


def followed_by(types: frozenset[Type], first_units: frozenset[int]) -> Bulk:
    """Whether the next visible thing is of one of these types, or starts with one of these characters."""

    def passes(candidates: Candidates) -> Mask:
        begins, index = candidates.next_begins(), candidates.window.index
        masks = [cells_at(candidates.layer(each).opens(), begins) for each in types]
        return reduce(or_, masks + [index.unit_codes().take(begins) == each for each in first_units])

    return Bulk(passes, types, exact=False)


def _move_on(candidates: Candidates) -> Mask:
    assert candidates.window.index.seeds is not None
    limits = candidates.window.index.seeds.offsets
    candidates.begins, candidates.at_anchor = candidates.next_begins(), False
    candidates.ends = limits[limits.searchsorted(candidates.begins, "right")]
    return candidates.ends > 0


# After a test that a token follows, this makes the later stages look at that token.
NEXT_TOKEN = Bulk(_move_on, exact=False)


@dataclass(slots=True)
class _Sifted:
    key: tuple[frozenset[Type], int] | None
    begins: list[int]
    spans: list[tuple[int, int]]

    def expire(self) -> None:
        self.key = None


class Sieve:
    """The anchors of one rule. `changed` has the types that the rule itself adds or removes."""

    def __init__(self, stages: Sequence[Bulk], changed: frozenset[Type]) -> None:
        self._stages = stages
        self._changed = changed
        self._types = frozenset().union(*(each.types for each in stages))
        self._provisos = [each.holds_in for each in stages if each.holds_in]

    def annotations(self, window: Window, layer: Layer) -> list[FeatureStructure]:
        index, outer = window.index, window.annotation
        if index.size < SHORT_TEXT or outer.begin or outer.end != index.size or not layer.is_plain():
            return window.anchors(layer)
        members = [index.view.members(each) for each in layer.listed_types()]
        if sum(map(len, members)) < FEW_ANNOTATIONS:
            return window.anchors(layer)
        table = Table(window, layer, as_tokens=False)
        return table.pick(members, self._sift(window, table))

    def tokens(self, window: Window, layer: Layer) -> Iterable[tuple[int, int]]:
        index, outer = window.index, window.annotation
        if index.size < SHORT_TEXT:
            return window.tokens(layer)
        key = window.hidden, index.epoch
        if outer.begin == 0 and outer.end == index.size:
            return zip(*self._token_offsets(window, layer), strict=True)
        if self._provisos and not all(holds(window) for holds in self._provisos):
            return window.tokens(layer)
        # The windows of a block share one pass over the document, unless the script spoils it between them.
        sifted = index.memo.get(self)
        if sifted is None:
            begins, ends = self._token_offsets(window, layer)
            sifted = index.memo[self] = _Sifted(key, begins, list(zip(begins, ends, strict=True)))
            for each in self._types:
                index.layers[each].on_change(sifted.expire)
        elif sifted.key != key:
            return window.tokens(layer)
        spans = sifted.spans[bisect_left(sifted.begins, outer.begin) : bisect_left(sifted.begins, outer.end)]
        if spans and spans[-1][1] > outer.end:
            spans.pop()
        return spans

    def _token_offsets(self, window: Window, layer: Layer) -> tuple[list[int], list[int]]:
        index = window.index
        epoch, table = index.memo.get((layer, window.hidden), (None, None))
        if epoch != index.epoch:
            table = Table(window, layer, as_tokens=True)
            index.memo[layer, window.hidden] = index.epoch, table
        rows = self._sift(window, table)
        return table.begins.take(rows).tolist(), table.ends.take(rows).tolist()

    def _sift(self, window: Window, table: Table) -> Numbers:
        candidates = Candidates(window, table, np.arange(len(table.begins)), table.begins, table.ends)
        changes_visibility = not self._changed.isdisjoint(window.index.concealing)
        for stage in self._stages:
            if len(candidates.rows) < FEW_CANDIDATES or (changes_visibility and not stage.exact):
                break
            candidates.keep(stage.passes(candidates))
        return candidates.rows
