"""Puts learnt rules together as a script, and runs it to count what each rule does."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import wrap

from cas_ruta.analysis.annotated import AnnotatedText
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.evaluation import Counts
from cas_ruta.analysis.tokens import LINE
from cas_ruta.induction.algorithms import Progress
from cas_ruta.induction.draft import Draft
from cas_ruta.induction.examples import WHOLE_DOCUMENT, Examples
from cas_ruta.induction.host import Host
from cas_ruta.induction.labelled import Labelled
from cas_ruta.induction.rules import Entry
from cas_ruta.induction.writing import quoted, rule_text

_STATE = "StateForLearning"
_WIDTH = 110
Located = tuple[int, int, int]  # Document, begin, end.


class Script:
    def __init__(self, host: Host, examples: Examples, within: str, draft: Draft) -> None:
        self._host, self._examples, self._within, self._draft = host, examples, within, draft
        self.entries = list(draft.entries)
        self.counts: list[Counts] = [Counts()] * len(self.entries)
        self._drop_unread()

    def _drop_unread(self) -> None:
        read, kept = set(self._draft.targets), []
        for entry, counts in zip(self.entries[::-1], self.counts[::-1], strict=True):
            if not read.isdisjoint(entry.rule.changed_types):
                read |= entry.rule.read_types
                kept.append((entry, counts))
        self._keep(kept[::-1])
        self._read = read

    def _keep(self, pairs: Sequence[tuple[Entry, Counts]]) -> None:
        self.entries, self.counts = [entry for entry, _ in pairs], [counts for _, counts in pairs]

    def count(self, labelled: Labelled, progress: Progress) -> list[AnnotatedText] | None:
        """Compares the annotations before and after each rule, as the engine has them. Idle rules are dropped.

        Gives the script's results, unless a dropped rule may have removed something although it added nothing.
        """
        steps, body = self._recording()
        ruta = self._host.compile(self._lines([f"DECLARE {_STATE} (INT step);"], body))
        gold = {name: self._gold(name) for name in {name for _, name in steps}}
        self.counts, results = [Counts()] * len(self.entries), []
        for number, (document, runner) in enumerate(labelled.opened(ruta.compiler)):
            progress("counting matches", number, len(labelled.gold))
            labelled.run(document, runner)
            kind = next(each for each in document.typesystem if each.short_name == _STATE)
            states: list[set[Located]] = [set() for _ in steps]
            recorded = text_view(document, labelled.view).members(kind)
            for each in recorded:
                states[each.get("step")].add((number, each.begin, each.end))
            recorded.clear()
            results.append(labelled.result(document))
            latest: dict[str, set[Located]] = defaultdict(set)
            for (place, name), state in zip(steps, states, strict=True):
                added, removed, latest[name] = state - latest[name], latest[name] - state, state
                if place is not None and self.entries[place].rule.action == "remove":
                    self.counts[place] += Counts(len(removed - gold[name]), len(removed & gold[name]))
                elif place is not None:
                    self.counts[place] += Counts(len(added & gold[name]), len(added - gold[name]))
        progress("", len(results), len(results))
        pairs = list(zip(self.entries, self.counts, strict=True))
        self._keep([each for each in pairs if each[1] != Counts()])
        self._drop_unread()
        idle_actions = {entry.rule.action for entry, counts in pairs if counts == Counts()}
        return results if idle_actions <= {"mark", "remove"} else None

    def _recording(self) -> tuple[list[tuple[int | None, str]], list[str]]:
        """The rules with steps between them that copy a type. A step after a rule for its type has the rule's place."""
        steps: list[tuple[int | None, str]] = []
        body: list[str] = []
        stale = set(self._draft.targets)

        def record(place: int | None, name: str) -> None:
            body.append(f'{name}{{-> CREATE({_STATE}, "step" = {len(steps)})}};')
            steps.append((place, name))
            stale.discard(name)

        for place, (_, rule) in enumerate(self.entries):
            for name in sorted(stale.intersection(rule.types)):
                record(None, name)
            body.append(rule_text(rule))
            stale.update(rule.changed_types)
            for name in filter(None, rule.types):
                record(place, name)
        return steps, body

    def _gold(self, name: str) -> set[Located]:
        if name in self._draft.targets:
            return {(number, *span) for number, each in enumerate(self._examples.documents) for span in each.gold[name]}
        layer, origins = self._draft.gold[name], self._draft.corpus.origins
        return set(zip(*origins[layer.firsts, :2].T.tolist(), origins[layer.lasts, 2].tolist(), strict=True))

    def text(self, comments: Iterable[str]) -> str:
        body = []
        for heading, group in groupby(zip(self.entries, self.counts, strict=True), lambda each: each[0].heading):
            body += ["", f"// {heading}"]
            body += [f"{rule_text(entry.rule)} // tp={counts.tp} fp={counts.fp}" for entry, counts in group]
        lines = [*(f"// {line}" for each in comments for line in wrap(each, _WIDTH)), "", *self._lines([], body[1:])]
        return re.sub("\n{3,}", "\n\n", "\n".join(lines)).rstrip() + "\n"

    def _lines(self, declarations: list[str], body: list[str]) -> Iterator[str]:
        changed = dict.fromkeys(name for each in self.entries for name in each.rule.changed_types)
        definitions = {name: rule for name, rule in self._examples.definitions.items() if name in self._read}
        # A helper type is declared even if all that is left of it is a test for it.
        helpers = [each for each in self._draft.gold if each in changed or each in self._read]
        declared = [*definitions, *(each for each in helpers if each not in self._draft.targets)]
        yield from (*self._host.header(), "")
        yield from (
            f"DECLARE {line.rstrip(',')};" for line in wrap(", ".join(declared), _WIDTH, break_long_words=False)
        )
        yield from (*declarations, *definitions.values(), "")
        if self._within == WHOLE_DOCUMENT or not body:
            yield from body
        else:
            if self._examples.brings_lines(self._within):
                yield f"// In plain text, each line is one {self._within}."
                yield f"BLOCK(PlainText) Document{{-CONTAINS({self._within})}} {{"
                yield from (f"    {quoted(LINE)} -> {self._within};", "}", "")
            yield f"BLOCK(Each{self._within.rpartition('.')[2]}) {self._within}{{}} {{"
            yield from (f"    {each}".rstrip() for each in body)
            yield "}"
