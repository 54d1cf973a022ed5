"""Why a span has no annotation of a type: which rules could have made one, and what stopped each."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText
from cas_ruta.analysis.documents import prepared
from cas_ruta.analysis.explain.leads import Closeness, Finding, Lead
from cas_ruta.analysis.explain.obstacles import Scene
from cas_ruta.analysis.explain.outline import Entry, written
from cas_ruta.analysis.explain.recording import Edit, Recorder, Where, locate, occurrences
from cas_ruta.analysis.explain.results import Cause, CauseKind, Suspect, WhyNot
from cas_ruta.api import Ruta
from cas_ruta.cas import Type
from cas_ruta.engine.compiler.code import Code
from cas_ruta.engine.matcher.steps import Step
from cas_ruta.engine.runner import Runner
from cas_ruta.engine.runtime.tracing import Application, Check, history
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError
from cas_ruta.language import nodes

MARGIN = 1000  # Attempts and changes further from the span than this are not considered.
_VARIABLE = re.compile(r"V\[(\d+)\]")


def why_not(
    rules: Ruta | Runner, document: Any, type: str, at: Where, *, occurrence: int = 1, view: str | None = None
) -> WhyNot:
    """`at` is a span, or a piece of text of which `occurrence` counts. A Cas stays as it is."""
    with prepared(rules, document) as (runner, opened):
        inquiry = _Inquiry(runner, opened, view)
        kind, (begin, end) = _type_named(runner, type), locate(inquiry.text, at, occurrence)
        inquiry.ask(kind, *inquiry.units(begin, end))
        inquiry.run()
        annotated = AnnotatedText.of(opened, [kind.name], inquiry.view.name)
        is_present = inquiry.is_token or any((each.begin, each.end) == (begin, end) for each in annotated.marks)
        count = len(occurrences(inquiry.text, at)) if isinstance(at, str) else 1
        return WhyNot(
            annotated,
            kind.name,
            begin,
            end,
            inquiry.text[begin:end],
            is_present,
            [] if is_present else inquiry.suspects(),
            list(map(inquiry.change, inquiry.own_edits())),
            f"This is occurrence {occurrence:,} of {count:,}." if count > 1 else None,
        )


def _type_named(runner: Runner, name: str) -> Type:
    program = runner.program
    names = program.scripts[program.project.main].scope.types
    found = names.find(name) or program.schema.typesystem.get(name)
    if isinstance(found, Type) and found.is_annotation:
        return found
    if isinstance(found, tuple):
        raise RutaError(f'"{name}" could be {" or ".join(each.name for each in found)}; give the full name')
    raise RutaError(f'there is no annotation type "{name}". {did_you_mean(name, names.all_names()) or ""}'.rstrip())


class _Inquiry(Recorder):
    def ask(self, type: Type, begin: int, end: int) -> None:
        self._type, self._span = type, (begin, end)
        self.is_token = False  # Whether the span is a token of the type; those are not left in the document.
        self._leads: defaultdict[Entry, list[Lead]] = defaultdict(list)
        self._hosts: dict[tuple[Entry, Step | None], Lead] = {}
        self._slots: dict[Lead, list[int]] = {}  # For the actions that count only if a variable holds the type.
        self._makers: set[Entry] = set()
        initial = self.runner.program.initial_values
        for entry in self.outline.entries.values():
            for deed in entry.unit.deeds if entry.unit else ():
                slots = [int(found[1]) for each in deed.types if (found := _VARIABLE.fullmatch(each.text))]
                is_sure = any(map(self._may_be, deed.types)) or any(self._is_asked(initial[each]) for each in slots)
                if is_sure or slots:
                    self._leads[entry].append(lead := Lead(entry, self._span, deed))
                    self._slots |= {} if is_sure else {lead: slots}
                    self._follow_hosts(entry)

    def _is_asked(self, value: object) -> bool:
        return isinstance(value, Type) and self._type.subsumes(value)

    def _may_be(self, type: Code) -> bool:
        return self._is_asked(type.value) if type.is_constant else not _VARIABLE.fullmatch(type.text)

    def _follow_hosts(self, entry: Entry) -> None:
        while (parent := entry.parent) and parent.unit and (parent, entry.host) not in self._hosts:
            self._hosts[parent, entry.host] = lead = Lead(parent, self._span, None, entry.host)
            self._leads[parent].append(lead)
            entry = parent

    # The run

    def is_wanted(self, edit: Edit) -> bool:
        if edit.kind == "created" and self._is_asked(edit.annotation.type):
            self._makers.add(edit.entry)
        return edit.touches(self._span[0] - MARGIN, self._span[1] + MARGIN)

    def _here(self, application: Application) -> tuple[Scene, list[Lead]]:
        """The leads of a rule whose window holds the span."""
        entry, outer = self.outline.entries[application.unit], application.window.annotation
        holds = outer.begin <= self._span[0] and self._span[1] <= outer.end
        return Scene(self, entry, application.window), self._leads.get(entry, []) if holds else []

    def entered(self, application: Application) -> None:
        super().entered(application)
        (scene, here), outer = self._here(application), application.window.annotation
        for lead in self._leads.get(scene.entry, ()):
            if any(self._is_asked(scene.window.run.variables[each]) for each in self._slots.get(lead, ())):
                del self._slots[lead]
            if here:
                lead.entered(scene)
            elif outer.begin < self._span[1] and self._span[0] < outer.end:
                lead.cut_by_window(scene)

    def left(self, application: Application) -> None:
        super().left(application)
        if not self.running[1:] and self._type in self.schema.masks:
            found = application.window.index.layers[self._type].starts().all_at(self._span[0])
            self.is_token = any(each.end == self._span[1] for each in found)

    def anchored(self, application: Application, step: Step, wanted: Any) -> None:
        scene, leads = self._here(application)
        for lead in leads:
            lead.anchored(scene, step, wanted)

    def attempted(self, application: Application, ends: list[Check], matched: bool, counted: bool) -> None:
        scene, leads = self._here(application)
        is_near = any(each.low < self._span[1] + MARGIN and self._span[0] - MARGIN < each.high for each in ends)
        if leads := [each for each in leads if ends and (is_near or each.searches_window)]:
            checks = history(ends)
            for lead in leads:
                lead.attempted(scene, checks, matched, counted)

    # The verdict

    def own_edits(self) -> list[Edit]:
        return [each for each in self.edits if self._is_asked(each.annotation.type) and each.touches(*self._span)]

    def suspects(self) -> list[Suspect]:
        """The one that came closest first."""
        ranked: list[tuple[tuple[int, ...], Suspect]] = []
        undone, own = self._undone(), self.own_edits()
        for entry in self.outline.entries.values():
            leads = [each for each in self._leads.get(entry, ()) if each.deed and each not in self._slots]
            leads = leads or [each for each in self._leads.get(entry, ()) if each.deed and entry in self._makers]
            if entry in undone:
                ranked.append(((len(Closeness),), Suspect(entry.place, undone[entry])))
            elif leads:
                lead = max(leads, key=lambda each: each.best.rank if each.best else ())
                made = [each for each in own if each.entry is entry and each.kind in ("created", "moved")]
                suspect = Suspect(entry.place, self._causes(lead, made), lead.best.attempt if lead.best else None)
                ranked.append(
                    (max(lead.best.rank if lead.best else (), (Closeness.ON_THE_SPAN,) * bool(made)), suspect)
                )
            elif entry in self._makers:
                message = "this rule made such annotations, but not on this span"
                ranked.append(((), Suspect(entry.place, [self._cause("no-effect", message)])))
        return [suspect for _, suspect in sorted(ranked, key=lambda each: each[0], reverse=True)]

    def _cause(self, kind: CauseKind, message: str, span: tuple[int, int] | None = None, **more: Any) -> Cause:
        return Cause(kind, message, *self.points(*span or self._span), **more)

    def _undone(self) -> dict[Entry, list[Cause]]:
        """By the rule that made the annotation, or for one of the input by the rule that took it away."""
        found: dict[Entry, list[Cause]] = {}
        makers: dict[object, Entry] = {}
        for edit in self.own_edits():
            span = edit.begin, edit.end
            if span == self._span and edit.kind in ("created", "moved"):
                makers[edit.annotation] = edit.entry
            elif (edit.kind == "removed" and span == self._span) or edit.before == self._span:
                maker, place = makers.get(edit.annotation), edit.entry.place
                deed = "removed it" if edit.kind == "removed" else f"moved it to {self.quote(*span)}"
                message = f"this rule made it, but {place} {deed}: {place.source}"
                message = message if maker else f"it was in the input, but this rule {deed}"
                found[maker or edit.entry] = [self._cause("moved" if edit.before else "removed", message, span)]
        return found

    def _causes(self, lead: Lead, made: list[Edit]) -> list[Cause]:
        best, deed = lead.best, lead.deed
        if best is None:
            return self._not_run(lead.entry)
        elsewhere = [
            self._cause("other-span", f"it marked {self.quote(each.begin, each.end)} instead", (each.begin, each.end))
            for each in made[:3]
        ]
        if not (best.attempt and best.attempt.matched):
            in_loop = best.attempt is None and _is_loop(lead.entry.parent) and best.rank[0] == Closeness.NO_ANCHOR
            return [*(self._host_causes(lead.entry) if in_loop else ()), *self._with_history(best), *elsewhere]
        if not best.attempt.counted and lead.entry.unit and not self.tallies[lead.entry.unit.span].matches:
            return [self._cause("no-match", "this sequence matches, but another that `%` joins to it has no match")]
        begin, end = self.points(*self._span)
        causes = [each for each in best.causes if not made or (each.begin < end and begin < each.end)]
        if deed is None or causes or elsewhere:
            return [*elsewhere, *causes] if causes and causes[0].kind == "no-effect" else [*causes, *elsewhere]
        action = written(deed.node.span)
        hint = "MARKONCE does nothing where the type already covers any part." if "MARKONCE" in action else None
        return [self._cause("no-effect", f"the rule matched, but {action} put nothing on this span", hint=hint)]

    def _host_causes(self, entry: Entry) -> list[Cause]:
        host = self._hosts.get((entry.parent, entry.host)) if entry.parent else None
        if host is None or (host.best and host.best.attempt and host.best.attempt.matched):
            return []
        return self._causes(host, [])

    def _not_run(self, entry: Entry) -> list[Cause]:
        parent, has_run = entry.parent, bool(entry.unit and self.tallies[entry.unit.span].runs)
        assert parent is not None
        if parent.unit is None:
            message = f"its script {'was not run on this part of the text' if has_run else 'was never run'}"
            return [self._cause("not-run", message, hint="An imported script runs only where a rule CALLs it.")]
        is_first_only = isinstance(parent.node, nodes.Block) and parent.node.kind.text == "ONLYFIRST"
        causes = self._host_causes(entry)
        hint = "ONLYFIRST stops after the first rule that matches." if is_first_only and not causes else None
        message = f"the rule did not run here; it is inside {parent.place}: {parent.place.source}"
        return [*causes, self._cause("not-run", message, hint=hint)]

    def _with_history(self, finding: Finding) -> list[Cause]:
        """An annotation that an element did not find may have been there before, or have come too late."""
        if finding.causes[0].kind != "no-match":
            return finding.causes
        first = finding.causes[0]
        begin, end = self.units(first.begin, first.end)
        for moment, edit in enumerate(self.edits):
            kind, place = edit.annotation.type, edit.entry.place
            if edit.touches(begin, end) and any(each.subsumes(kind) for each in finding.wanted):
                subject, span = f"{kind.short_name} {self.quote(edit.begin, edit.end)}", (edit.begin, edit.end)
                if edit.kind == "created" and moment >= finding.moment:
                    message, hint = f"{subject} is made only later, by {place}: {place.source}", "Rules run in order."
                    return [self._cause("made-later", message, span, element=first.element, hint=hint), *finding.causes]
                if edit.kind == "removed" and moment < finding.moment:
                    message = f"{subject} was removed before, by {place}: {place.source}"
                    return [self._cause("removed", message, span, element=first.element), *finding.causes]
        return finding.causes


def _is_loop(entry: Entry | None) -> bool:
    return bool(entry and isinstance(entry.node, nodes.Block) and entry.node.kind.text == "FOREACH")
