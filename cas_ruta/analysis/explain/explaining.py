"""What each rule did on a document."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText
from cas_ruta.analysis.documents import prepared
from cas_ruta.analysis.explain.obstacles import Scene
from cas_ruta.analysis.explain.outline import Entry
from cas_ruta.analysis.explain.recording import Edit, Recorder, Where, locate
from cas_ruta.analysis.explain.results import Attempt, Explanation, RuleReport
from cas_ruta.api import Ruta
from cas_ruta.engine.failures import RuleError
from cas_ruta.engine.runner import Runner
from cas_ruta.engine.runtime.tracing import Application, Check, Tally, history
from cas_ruta.errors import RutaError
from cas_ruta.language import nodes

KEPT_ATTEMPTS = 20


def explain(
    rules: Ruta | Runner,
    document: Any,
    at: Where | None = None,
    *,
    occurrence: int = 1,
    lines: Collection[int] = (),
    keep: int = KEPT_ATTEMPTS,
    view: str | None = None,
) -> Explanation:
    """Runs the rules with tracing on a text, or on a Cas, which stays as it is.

    Counts and times are for everything. Of each rule, the first `keep` matches and `keep` failures are kept. Attempts
    and changes can be narrowed to those `at` a span or a piece of text, and to the rules on some `lines`.
    """
    with prepared(rules, document) as (runner, opened):
        keeper, error = _Keeper(runner, opened, view), None
        keeper.narrow(None if at is None else locate(keeper.text, at, occurrence), lines, keep)
        try:
            keeper.run()
        except RuleError as failure:
            error = str(failure)
        return Explanation(
            AnnotatedText.of(opened, view=keeper.view.name),
            list(map(keeper.report, keeper.outline.scripts)),
            list(map(keeper.change, keeper.edits)),
            keeper.edits_left_out,
            at is not None or bool(lines),
            error,
        )


class _Keeper(Recorder):
    def narrow(self, span: tuple[int, int] | None, lines: Collection[int], keep: int) -> None:
        self._span, self._limit = span and self.units(*span), keep
        self._kept: defaultdict[Entry, list[Attempt]] = defaultdict(list)
        self._seen: Counter[tuple[Entry, bool]] = Counter()
        entries = self.outline.entries.values()
        self._chosen = set() if lines else set(entries)
        for line in lines:
            found = [each for each in entries if line in _lines_of(each)]
            if not found:
                raise RutaError(f"there is no rule on line {line}")
            self._chosen.update(found)

    def is_wanted(self, edit: Edit) -> bool:
        return edit.entry in self._chosen and (not self._span or edit.touches(*self._span))

    def attempted(self, application: Application, ends: list[Check], matched: bool, counted: bool) -> None:
        entry = self.outline.entries[application.unit]
        if not ends or entry not in self._chosen or (not counted and not matched and ends[-1].passed):
            return
        if self._span:
            scene, (begin, end) = Scene(self, entry, application.window), self._span
            low, high = min(each.low for each in ends), max(each.high for each in ends)
            looked_on = ends[-1].search and ends[-1].search.forward and high <= begin <= scene.next_offset(high, True)
            if not (low < end and begin < high) and not looked_on:
                return
        self._seen[entry, matched] += 1
        if self._seen[entry, matched] <= self._limit:
            self._kept[entry].append(Scene(self, entry, application.window).attempt(history(ends), matched, counted))

    def report(self, entry: Entry) -> RuleReport:
        children, kept = list(map(self.report, entry.children)), self._kept[entry]
        tally = self.tallies[entry.unit.span] if entry.unit else Tally()
        return RuleReport(
            "script" if entry.unit is None else "block" if isinstance(entry.node, nodes.Block) else "rule",
            entry.place,
            tally.runs,
            tally.attempts,
            tally.matches,
            tally.seconds + sum(each.seconds for each in children),
            self.edit_counts[entry, "created"],
            self.edit_counts[entry, "changed"],
            self.edit_counts[entry, "removed"],
            kept,
            self._seen[entry, True] + self._seen[entry, False] - len(kept),
            children,
        )


def _lines_of(entry: Entry) -> range:
    span = entry.node.head.span if isinstance(entry.node, nodes.Block) else entry.node.span
    return range(entry.place.line, span.line + span.text.count("\n") + 1)
