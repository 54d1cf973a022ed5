"""Rules that miss matches because they run in a window."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cas_ruta.engine.lints.findings import literal_of, warning
from cas_ruta.engine.matcher.machine import Plan
from cas_ruta.engine.matcher.steps import Atom, Gap, Group, Step, Typed
from cas_ruta.engine.program import Program
from cas_ruta.errors import Diagnostic
from cas_ruta.language import nodes


def skipping_literals(program: Program) -> Iterator[Diagnostic]:
    """See `Window.occurrences`. The first hit is always found, and so is each in a window that starts the text."""
    plans = {id(each): (plan, step) for plan in program.checked_rules for step, each in plan.elements.items()}

    def narrows(element: nodes.Element, is_narrow: bool) -> bool:
        step = plans[id(element)][1] if id(element) in plans else None
        kind = step.source.type if isinstance(step, Atom) and isinstance(step.source, Typed) else None
        if kind is program.schema.document:
            return is_narrow
        return bool(step and literal_of(step) is None and kind not in program.schema.plain_tokens)

    def in_element(element: nodes.Element, is_narrow: bool) -> Iterator[Diagnostic]:
        for child in element.matcher.elements if isinstance(element.matcher, nodes.Group) else ():
            yield from in_element(child, is_narrow)
        for body in element.inlined_actions:
            yield from in_body(body, narrows(element, is_narrow))
        for body in element.inlined_conditions:
            yield from in_body(body, narrows(element, is_narrow), is_test=True)

    def in_body(body: Sequence[nodes.Statement], is_narrow: bool, is_test: bool = False) -> Iterator[Diagnostic]:
        for each in body:
            if isinstance(each, nodes.Block):
                kept = {"FOREACH": is_narrow, "DOCUMENTBLOCK": False}
                yield from in_body(each.body, kept.get(each.kind.text, narrows(each.head, is_narrow)))
            elif isinstance(each, nodes.Rule):
                if is_narrow and (found := plans.get(id(each.sequences[0][0]))):
                    yield from _literal_anchor(found[0], is_test)
                    yield from _literal_after_wildcard(found[0])
                for element in (element for sequence in each.sequences for element in sequence):
                    yield from in_element(element, is_narrow)

    for module in program.scripts:
        if not program.settings.dynamic_anchoring and "DYNAMICANCHORING" not in module.tree.span.source.text:
            yield from in_body(module.tree.statements, is_narrow=False)


def _literal_anchor(plan: Plan, is_test: bool) -> Iterator[Diagnostic]:
    for step in _anchors(plan.root):
        element = plan.elements[step]
        calls = [each.name.text for each in element.conditions if isinstance(each, nodes.Call)]
        is_alone = not any(each.beyond(True) or each.beyond(False) for each in (step, *step.above()))
        needs_one_hit = "STARTSWITH" in calls or (is_test and is_alone and not element.conditions)
        if literal_of(step) and not needs_one_hit:
            message = "in a block or inlined rule, a rule that starts at a string misses later occurrences of it"
            hint = (
                'Java Ruta skips text after each hit. Start at `ANY{REGEXP("...")}`, '
                "at a type that you mark outside the block, or at another element with `@`."
            )
            yield warning("skipping-literal", message, element.matcher, hint)
            return


def _literal_after_wildcard(plan: Plan) -> Iterator[Diagnostic]:
    for gap in plan.elements:
        group = gap.following(True) if isinstance(gap, Gap) else None
        if isinstance(group, Group) and (literal := next(filter(literal_of, _anchors(group)), None)):
            message = "in a block or inlined rule, a wildcard mostly misses a string in brackets after it"
            hint = 'Java Ruta seeks it at the wrong offset. Write `ANY{REGEXP("...")}`, or leave out the brackets.'
            yield warning("skipping-literal", message, plan.elements[literal], hint)


def _anchors(step: Step) -> Iterator[Step]:
    if not isinstance(step, Group):
        yield step
        return
    for child in step.children if step.operator else [step.leader()]:
        yield from _anchors(child)
