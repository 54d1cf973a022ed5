"""A script in the making, with the annotations that its rules so far give."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy

import numpy as np

from cas_ruta.analysis.evaluation import Counts
from cas_ruta.induction.corpus import Corpus, Grid, Layer, Mask, Span, traits_of
from cas_ruta.induction.matches import Matches
from cas_ruta.induction.rules import ABOUT_TYPES, Entry, Rule, Trait
from cas_ruta.induction.settings import Budget, Settings


class Draft:
    """Only examples that begin at a token in `training` may be learnt from.

    `layers` has the types that rules change, and `gold` what they should become. `unused_name` names helper types.
    """

    def __init__(
        self,
        corpus: Corpus,
        gold: dict[str, Layer],
        layers: dict[str, Layer],
        settings: Settings,
        unused_name: Callable[[str], str],
    ) -> None:
        self.corpus, self.gold, self.layers, self.settings = corpus, gold, layers, settings
        self.targets = sorted(gold, key=lambda name: (-len(gold[name].spans), name))
        self.unused_name = unused_name
        self.budget = Budget(settings.time_budget)
        self.training: Mask = np.ones(corpus.size, np.bool_)
        self.entries: list[Entry] = []
        self._grid: Grid | None = None
        self._matches: dict[Rule, Matches] = {}

    def fork(self, training: Mask | None = None) -> Draft:
        other = copy(self)
        other.gold, other.layers, other.entries = dict(self.gold), dict(self.layers), list(self.entries)
        other.training = self.training if training is None else training
        other._matches = {}
        return other

    @property
    def grid(self) -> Grid:
        if self._grid is None:
            columns = [(each, self.column(each).nonzero()[0]) for each in traits_of(self.layers)]
            self._grid = self.corpus.grid.extended([each for each in columns if len(each[1])])
        return self._grid

    def matches(self, rule: Rule) -> Matches:
        """Many seeds share a basic rule, so its matches are kept until the annotations change."""
        if rule not in self._matches:
            self._matches[rule] = Matches(self, rule)
        return self._matches[rule]

    def column(self, trait: Trait) -> Mask:
        is_own = trait.kind in ABOUT_TYPES and trait.value in self.layers
        return self.layers[trait.value].masks[trait.kind] if is_own else self.corpus.column(trait)

    def layer(self, name: str) -> Layer:
        return self.layers.get(name) or self.corpus.layers[name]

    def declare(self, name: str, gold: Iterable[Span], is_tag: bool = False) -> str:
        """Adds a helper type, and gives its name."""
        name = self.unused_name(name)
        self.gold[name] = Layer(gold, self.corpus.size, is_tag)
        self.layers[name] = Layer((), self.corpus.size, is_tag)
        return name

    def retire(self, *names: str) -> None:
        """Later rules will not refer to these helper types."""
        for each in names:
            del self.layers[each]
        self._grid, self._matches = None, {}

    def examples(self, name: str) -> list[Span]:
        return self._for_training(self.gold[name])

    def missed(self, name: str) -> list[Span]:
        return self._for_training(self.gold[name], self.layers[name])

    def wrong(self, name: str) -> list[Span]:
        return self._for_training(self.layers[name], self.gold[name])

    def counts(self, name: str, where: Mask) -> Counts:
        found, gold = self.layers[name].spans, self.gold[name].spans
        groups = found & gold, found - gold, gold - found
        return Counts(*(int(where[[first for first, _ in each]].sum()) for each in groups))

    def add(self, heading: str, rule: Rule) -> None:
        self._keep(heading, rule, self._after(rule))

    def add_if_better(self, heading: str, rule: Rule) -> bool:
        """Matches of one rule can get in each other's way, so a rule is judged by its result too."""
        after = self._after(rule)
        gain = sum(
            self._gain(name, after[name])
            for name in (after if rule.action == "relabel" and rule.changed_types[-1] in self.targets else rule.types)
            if name
        )
        if gain > 0:
            self._keep(heading, rule, after)
        return gain > 0

    def _for_training(self, layer: Layer, without: Layer | None = None) -> list[Span]:
        kept = self.training[layer.firsts]
        if without:
            kept &= ~without.has(layer.firsts, layer.lasts)
        return list(zip(layer.firsts[kept].tolist(), layer.lasts[kept].tolist(), strict=True))

    def _gain(self, name: str, after: set[Span]) -> int:
        """The errors that a change repairs, less those that it makes."""
        gold, changed = self.gold[name].spans, after ^ self.layers[name].spans
        return sum(1 if (each in gold) == (each in after) else -1 for each in changed if self.training[each[0]])

    def _keep(self, heading: str, rule: Rule, after: dict[str, set[Span]]) -> None:
        self.entries.append(Entry(heading, rule))
        for name, spans in after.items():
            self.layers[name] = Layer(spans, self.corpus.size, self.layers[name].is_tag)
        self._grid, self._matches = None, {}

    def _after(self, rule: Rule) -> dict[str, set[Span]]:
        """Unlike the engine, this tests all matches before it changes anything."""
        matches, after = Matches(self, rule), {name: set(self.layers[name].spans) for name in rule.changed_types}
        for part, name in enumerate(rule.types):
            spans = list(zip(matches.firsts[part].tolist(), matches.lasts[part].tolist(), strict=True))
            if rule.action == "shift":
                _shift(after[name], spans, matches.positions(rule.anchor, matches.rows).tolist())
            elif rule.action != "mark":
                after[name].update(spans)
                after[rule.changed_types[-1]].difference_update(spans)
            elif name:
                is_taken = self.layers[name].overlaps(matches.firsts[part], matches.lasts[part])
                _mark_once(after[name], [each for each, taken in zip(spans, is_taken, strict=True) if not taken])
        return after


def _mark_once(layer: set[Span], spans: list[Span]) -> None:
    reached = 0
    for first, last in spans:
        if first > reached:
            layer.add((first, last))
            reached = last


def _shift(layer: set[Span], spans: list[Span], anchors: list[int]) -> None:
    by_edge = {edge: each for each in sorted(layer) for edge in each}
    for span, anchor in zip(spans, anchors, strict=True):
        if (old := by_edge.get(anchor)) in layer and old:
            layer.remove(old)
            layer.add(span)
            by_edge.update(dict.fromkeys(span, span))
