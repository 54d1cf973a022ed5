"""From a rule's syntax tree to the plan that the matcher generates code for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cas_ruta.cas import FeatureStructure
from cas_ruta.engine.compiler import calls, elements
from cas_ruta.engine.compiler.code import BulkTest, Kind, LastingTest
from cas_ruta.engine.compiler.regex_rules import compile_regex_rule
from cas_ruta.engine.compiler.scope import Label, Scope, Variable
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.compiler.unit import Unit
from cas_ruta.engine.matcher.machine import Plan
from cas_ruta.engine.matcher.rule import Variants
from cas_ruta.engine.matcher.steps import Atom, Gap, Group, Step
from cas_ruta.engine.program import Program
from cas_ruta.engine.runtime.body import Apply
from cas_ruta.engine.runtime.run import Fault
from cas_ruta.engine.runtime.window import Window
from cas_ruta.language import nodes
from cas_ruta.language.traversal import walk

Inlined = Sequence[Sequence[nodes.SimpleStatement]]


def all_blocks_match(window: Window, blocks: list[list[Apply]], annotations: Sequence[FeatureStructure]) -> bool:
    """Runs inlined rules in each annotation, and says whether each block had a rule that matched."""
    matched = True
    for annotation in annotations:
        inner = window.within(annotation)
        for rules in blocks:
            count = 0
            for rule in rules:
                count += rule(inner)
            matched &= count > 0
    return matched


class RuleCompiler:
    """Compiles one statement. Its inlined rules share its labels, so no code is generated until all are checked."""

    def __init__(self, program: Program, scope: Scope, anchor_name: str | None = None) -> None:
        self._program = program
        self._scope = scope.inner()
        self._anchor_name = anchor_name
        self._labels: list[Label] = []
        self._waiting: list[tuple[Plan, list[Label], bool, list[Apply], int]] = []

    def statement(self, node: nodes.SimpleStatement) -> Apply:
        return self._finish(node, lambda plan: None)

    def head(self, node: nodes.Element) -> tuple[Apply, Step]:
        """A block's head, as a function that gives the annotations that it matched."""
        steps: list[Step] = []

        def collect(plan: Plan) -> None:
            steps.extend(plan.root.children)
            plan.prologue.append("heads = []")
            plan.result, plan.is_head = "heads", True
            if steps[0].maximum == 1:
                plan.actions.append(f"heads.append({steps[0]['a']})")
            else:
                message = "a block whose head has this quantifier never runs"
                Site(plan.unit, self._scope).warn("never-matches", message, node, "Remove the quantifier.")
                plan.actions.clear()

        return self._finish(nodes.Rule(((node,),), span=node.span), collect), steps[0]

    def _finish(self, node: nodes.SimpleStatement, adjust: Callable[[Plan], None]) -> Apply:
        clashes = [each for each in self._label_names(node, self._scope) if self._declare_label(each)]
        compiled: list[Apply] = []
        self._compile(node, compiled, is_condition=False)
        if not self._waiting:
            return compiled[0]
        outermost = self._waiting[-1][0]
        for name in clashes:
            message = f'the label "{name.text}" has the name of a variable that cannot hold annotations'
            outermost.prologue.append(Site(outermost.unit, self._scope).fail_when_reached("label-clash", message, name))
        outermost.fresh_labels = [each.slot for each in self._labels if each.needs_slot]
        adjust(outermost)
        for plan, own, is_condition, _, _ in self._waiting:
            plan.own_labels = [each.slot for each in own if each.needs_slot]
            for label in own:
                for step in label.steps:
                    step.label_slot = label.slot if label.needs_slot else None
            effects = plan.unit.effects
            is_plain_test = is_condition and not (effects.has_actions or effects.tests_have_effects or plan.own_labels)
            plan.stops_at_first_match = is_plain_test and self._program.settings.optimize
        self._program.checked_rules += [each[0] for each in self._waiting]
        if self._program.needs_code():
            for plan, _, _, target, place in self._waiting:
                try:
                    target[place] = Variants(plan).default
                except Fault as fault:
                    Site(plan.unit, self._scope).error("too-complex", str(fault), node)
        return compiled[0]

    def _label_names(self, node: nodes.Node, scope: Scope) -> Iterator[nodes.Name]:
        """Also those in the macros that it uses."""
        pending, seen = [(node, scope.macros)], set()
        while pending:
            root, macros = pending.pop()
            for each in walk(root):
                if isinstance(each, nodes.Element | nodes.Action) and each.label:
                    yield each.label
                elif isinstance(each, nodes.Call) and (macro := macros.get(("action", each.name.text))):
                    pending += [] if id(macro) in seen else [(macro.node, macro.known)]
                    seen.add(id(macro))

    def _declare_label(self, name: nodes.Name) -> bool:
        """Says whether the name is taken."""
        label = self._scope.names.get(name.text)
        outer = self._scope.find(name.text)
        if not isinstance(label, Label):
            label = self._scope.names[name.text] = Label(name.text, self._program.new_slots(2))
            self._labels.append(label)
            if isinstance(outer, Variable) and outer.kind is Kind.ANNOTATION:
                label.variable, label.needs_slot = outer, True
        label.uses += 1
        return isinstance(outer, Variable) and outer.kind not in (Kind.ANNOTATION, Kind.ANNOTATIONLIST)

    def _compile(
        self, node: nodes.SimpleStatement, target: list[Apply], is_condition: bool, inlined: bool = False
    ) -> Unit:
        """Appends the rule's function to `target`, or a stand-in that `_finish` replaces."""
        unit = Unit(self._program, node.span)
        site = Site(unit, self._scope)
        if isinstance(node, nodes.RegexRule):
            target.append(compile_regex_rule(site, node))
            return unit
        if isinstance(node, nodes.ActionRule):
            document = nodes.Reference(("Document",), span=node.span)
            node = nodes.Rule(((nodes.Element(document, actions=node.actions, span=node.span),),), span=node.span)
        root, written = elements.build_steps(site, node, None if inlined else self._anchor_name)
        own = self._bind_labels(written)
        for step, element in written.items():
            elements.resolve_step(replace(site, step=step), step, element)
            if element.label and isinstance(label := self._scope.names[element.label.text], Label) and label.uses == 1:
                label.annotation_type = step.annotation_type
        elements.share_registers(site, written)
        for step in _children_first(root):
            if step in written:
                self._compile_test(replace(site, step=step, subject=elements.candidate(unit, step)), written[step])
        plan = Plan(unit, root, written)
        for label in own:
            if label.variable:
                plan.actions.append(f"if V[{label.slot}]: V[{label.variable.slot}] = V[{label.slot}][-1]")
        for step in _children_first(root):
            if step in written:
                self._compile_actions(Site(unit, self._scope, step, None, True, lines=plan.actions), written[step])
        self._waiting.append((plan, own, is_condition, target, len(target)))
        target.append(_not_compiled)
        return unit

    def _bind_labels(self, written: dict[Step, nodes.Element]) -> list[Label]:
        own: dict[Label, None] = {}
        for step, element in written.items():
            if element.label and isinstance(label := self._scope.names[element.label.text], Label):
                label.steps.append(step)
                own[label] = None
        return list(own)

    def _compile_test(self, site: Site, element: nodes.Element) -> None:
        step = site.step
        assert step is not None
        tests, side_effects, step.bulk = [], site.unit.effects.side_effects, []
        for each in element.conditions:
            tests.append(test := calls.condition(site, each))
            if isinstance(test, BulkTest) and site.unit.effects.side_effects == side_effects:
                step.bulk.append(test.bulk)
        if element.inlined_conditions:
            blocks = self._inlined(site, element.inlined_conditions, is_condition=True)
            tests.append(site.call(all_blocks_match, "w", blocks, _matched_so_far(site, step)))
        step.test, step.tests = " and ".join(tests), tests
        step.limits = [each for each in tests if isinstance(each, LastingTest) and not each.verdict]

    def _compile_actions(self, site: Site, element: nodes.Element) -> None:
        for each in element.actions:
            calls.action(site, each)
        if element.inlined_actions:
            spans = site.spans()
            site.unit.effects.has_actions = True
            site.emit(site.call(all_blocks_match, "w", self._inlined(site, element.inlined_actions, False), spans))

    def _inlined(self, site: Site, blocks: Inlined, is_condition: bool) -> str:
        compiled: list[list[Apply]] = [[] for _ in blocks]
        for statements, target in zip(blocks, compiled, strict=True):
            for each in statements:
                effects = self._compile(each, target, is_condition, inlined=True).effects
                site.unit.effects.include(effects)
                if effects.has_actions or effects.tests_have_effects or self._labels:
                    site.note_side_effect()
        return site.unit.constant(compiled)


def _not_compiled(window: Window) -> int:
    raise AssertionError("a script with errors is never run")


def _children_first(step: Step) -> Iterator[Step]:
    for child in step.children if isinstance(step, Group) else ():
        yield from _children_first(child)
    yield step


def _matched_so_far(site: Site, step: Step) -> str:
    """Inlined conditions run on all that the element has matched, not only on the repetition being tested."""
    if isinstance(step, Atom) and step.is_solid and step.maximum == 1 and not step.is_repeated:
        return f"[{step['a']}]"
    step.is_watched = True
    if isinstance(step, Group):
        return step.captured(site.unit, f"({step.round()}, {step['m']})")
    if isinstance(step, Gap):
        return step.captured(site.unit, step["m"])
    earlier = "None" if step.maximum == 1 else step["m"]
    return step.captured(site.unit, f"(({step['a']}, {earlier}) if {step['x']} >= 0 else None)")
