"""Quantifiers and wildcards that do not act as they would in a regular expression."""

from __future__ import annotations

from collections.abc import Iterator

from cas_ruta.engine.lints.findings import type_of, warning
from cas_ruta.engine.matcher.machine import Plan
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import Atom, Gap, Group, Step
from cas_ruta.engine.program import Program
from cas_ruta.errors import Diagnostic


def misleading_quantifiers(program: Program) -> Iterator[Diagnostic]:
    may_start_anywhere = program.settings.dynamic_anchoring or any(
        "DYNAMICANCHORING" in module.tree.span.source.text for module in program.scripts
    )
    for plan in program.checked_rules:
        # Leftwards from an anchor, the neighbours of a step change places.
        if may_start_anywhere or plan.root.operator or any(step.is_anchor for step in plan.elements):
            continue
        yield from _optional_start(plan)
        for step in plan.elements:
            if isinstance(step, Gap):
                yield from _after_wildcard(plan, step)
                yield from _lost_label(plan, step)
            elif step.symbol:
                yield from _repetition(program, plan, step)
                yield from _nested_look_ahead(plan, step)


def _optional_start(plan: Plan) -> Iterator[Diagnostic]:
    step: Step = plan.root
    while isinstance(step, Group) and not step.operator and not step.is_optional:
        step = step.children[0]
    if step.is_optional and _needed_after(step):
        message = "the rule starts at this element, so it is not optional"
        hint = "Put `@` before an element that is always there, as in `A? @B`, or remove the quantifier."
        yield warning("optional-start", message, plan.elements[step], hint)


def _needed_after(step: Step) -> bool:
    return any(each.is_sure for outer in (step, *step.above()) for each in outer.beyond(True))


def _after_wildcard(plan: Plan, gap: Gap) -> Iterator[Diagnostic]:
    following = next(iter(gap.beyond(True)), None)
    if isinstance(following, Gap):
        message = "a wildcard directly after another never matches"
        yield warning("never-matches", message, plan.elements[following], "Remove one of them.")
    elif isinstance(following, Atom) and following.is_optional and any(each.is_sure for each in gap.beyond(True)):
        message = "the wildcard runs up to this optional element wherever it comes next, even past what follows it"
        hint = "Offer both endings: in place of `# A? B`, write `# ((A B) | B)`."
        yield warning("optional-after-wildcard", message, plan.elements[following], hint)


def _lost_label(plan: Plan, gap: Gap) -> Iterator[Diagnostic]:
    group = gap.parent
    if group is None or group.parent is None or group.operator or gap.beyond(True) or not plan.elements[group].label:
        return
    if not all(each.is_optional for each in group.beyond(True)):
        message = "as in Java Ruta, this label stays unset, since its group ends in a wildcard"
        yield warning("misleading-brackets", message, plan.elements[group], "Label the elements, as in `a:A b:# C`.")


def _nested_look_ahead(plan: Plan, step: Step) -> Iterator[Diagnostic]:
    path = Path().look_ahead(step)
    if path.was_unfinished() or not all(each.is_optional for each in path.unrecorded):
        message = "in Java Ruta, a reluctant quantifier in two pairs of brackets loses what follows, so the match fails"
        hint = "Leave out one pair of brackets, or mark the inner part with a rule of its own."
        yield warning("misleading-brackets", message, plan.elements[step], hint)


def _repetition(program: Program, plan: Plan, step: Step) -> Iterator[Diagnostic]:
    element = plan.elements[step]
    if step.reluctant and step.is_optional and step.parent is plan.root and step.position and not step.beyond(True):
        message = "at the end of a rule, a reluctant element that may match nothing always does"
        yield warning("never-matches", message, element, "Remove the last `?` of its quantifier.")
    following = next(iter(step.beyond(True)), None)
    takes_all = step.maximum is None and not step.reluctant and not step.test and type_of(step)
    if takes_all and element.matcher.span.text.isidentifier() and following and following.minimum == 1:
        wanted = type_of(following)
        if wanted and takes_all.subsumes(wanted) and takes_all in program.schema.plain_tokens:
            message = f"this takes every {wanted.short_name} and gives none back, so the next element never matches"
            hint = "Add `?` to the quantifier to make it reluctant, or use the wildcard `#`."
            yield warning("never-matches", message, element, hint)
