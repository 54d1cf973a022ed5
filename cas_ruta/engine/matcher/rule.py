"""A whole rule as one function: its anchors, and a variant for each mode of matching."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from cas_ruta.cas import Type
from cas_ruta.engine.matcher import atoms, branches, gaps, moves
from cas_ruta.engine.matcher.dynamic import Estimates
from cas_ruta.engine.matcher.machine import Machine, Plan
from cas_ruta.engine.matcher.narrowing import sieve_for
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import CANDIDATES, Atom, Gap, Group, Listed, Step, Text, Typed
from cas_ruta.engine.runtime import choices, records
from cas_ruta.engine.runtime.body import Apply
from cas_ruta.engine.runtime.run import Fault
from cas_ruta.engine.runtime.window import Mode, Window

_ANNOTATION_REGISTER = re.compile(r"\ba\d+\b")


class Variants:
    """Generates a rule's function for the default mode at once, and for others when they are first needed."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._functions: dict[tuple[int, tuple[Step, ...]], Apply] = {}
        self._groups = [each for each in plan.root.subtree() if isinstance(each, Group)]
        self._estimates = Estimates(plan.unit)
        self.default = self._generate(0, {}, dispatch=True)

    def __call__(self, window: Window) -> Any:
        if tracer := window.run.tracer:
            return tracer.apply(self._plan.unit, self._variant, window)
        return self._variant(window)(window)

    def _variant(self, window: Window) -> Apply:
        mode = window.mode | (Mode.TOKEN_OBJECTS if window.index.has_foreign_tokens else 0)
        leaders = {each: self._estimates.rarest(each, window) for each in self._groups} if mode & Mode.DYNAMIC else {}
        key = mode, tuple(leaders.values())
        if key not in self._functions:
            with self._plan.unit.program.lock:
                self._functions[key] = self._generate(mode, leaders, dispatch=False)
        return self._functions[key]

    def _generate(self, mode: int, leaders: dict[Group, Step], dispatch: bool) -> Apply:
        plan, unit = self._plan, self._plan.unit
        machine = Machine(plan, mode, leaders)
        if plan.root.operator == "%":
            _start_joined(machine)
        else:
            _start(machine, plan.root, Path())
        offsets_only = {each["a"]: machine.annotation_code(each) for each in machine.steps if isinstance(each, Atom)}
        body = machine.flow.render(lambda code: _ANNOTATION_REGISTER.sub(lambda a: offsets_only[a[0]] or a[0], code))
        counters = ["count", *["tried"] * machine.counts_attempts]
        counters += dict.fromkeys(map(machine.barrier, machine.steps)) if machine.is_greedy else ()
        guards = [f"if w.mode or w.index.has_foreign_tokens: return {unit.constant(self)}(w)"] if dispatch else []
        guards += [f"w.run.variables[{slot}] = w.run.variables[{slot + 1}] = []" for slot in plan.fresh_labels]
        if not plan.prologue and not machine.traces and (needed := _needed_types(machine)):
            guards.append(f"if not {unit.constant(needed)} <= w.index.present: return 0")
        restore = [f"V[{slot}] = V[{slot + 1}]" for slot in plan.own_labels]
        return unit.build(
            [*plan.prologue, " = ".join([*counters, "0"]), *body, *restore, f"return {plan.result}"], guards
        )


def _needed_types(machine: Machine) -> frozenset[Type]:
    """Types without whose annotations the rule can do nothing."""
    anchor: Step = machine.root
    while isinstance(anchor, Group) and anchor.operator in ("", "&"):
        anchor = machine.leader(anchor)
    needed = [anchor]
    if not machine.unit.effects.tests_have_effects and not machine.counts_attempts and machine.settings.optimize:
        needed += filter(_is_needed, machine.steps)
    sources = (each.source for each in needed if isinstance(each, Atom))
    return frozenset(each.type for each in sources if isinstance(each, Typed) and each.type)


def _is_needed(step: Step) -> bool:
    """Java can do without an element after a count that falls short, or in a part that ends early."""
    for each in (step, *step.above()):
        if not isinstance(each.minimum, int) or each.minimum == 0 or (each.symbol == "[" and each.is_nested):
            return False
    return not any(each.operator in ("|", "%") or (each.operator and each.has_gap) for each in step.above())


def _start(machine: Machine, step: Step, path: Path, only_if: str = "") -> None:
    """Emits the loops over the anchors of a step."""
    flow = machine.flow
    if isinstance(step, Atom):
        header, first = _anchors(machine, step, only_if)
        path = path._replace(origin=step if step.following(False) else None)
        flow.loop(header, flow.state(_begin_attempt, first, step, path, atoms.Phase.ANCHOR))
    elif isinstance(step, Gap):
        _start_at_wildcard(machine, step, path, only_if)
    elif isinstance(step, Group) and step.operator:
        flow.outside(f"{branches.gathered(step)} = []")
        inner = path._replace(starting=(*path.starting, step))
        for child in step.children if step.operator == "|" else [machine.leader(step)]:
            _start(machine, child, inner, only_if)
        flow.resume_each(f"{machine.unit.call(choices.choose, branches.gathered(step))}[::-1]")
    elif isinstance(step, Group):
        _start(machine, machine.leader(step), path, only_if)


def _start_at_wildcard(machine: Machine, gap: Gap, path: Path, only_if: str) -> None:
    """If a group or literal after the wildcard is at the document's very start, Java starts over with it as the anchor.

    That way, a rule cannot end in a single literal or in a repeated group. The wildcard then goes on from its second
    stop, unless the group matched or the literal has only one place.
    """
    flow, following, restarts = machine.flow, gap.following(True), gaps.restart_flag(gap)
    source = following.source if isinstance(following, Atom) else None
    attempt = flow.state(_begin_attempt, gaps.enter, gap, path.skip(gap, False))
    if not path.starting and (isinstance(following, Group) or isinstance(source, Text)):
        machine.restarting.add(gap)
        flow.outside(f"{restarts} = False")
    flow.loop(f"for _ in range({only_if or 1}):", attempt)
    if following and gap in machine.restarting:
        repeats = following.maximum != 1 and not following.reluctant
        if following.beyond(True) or repeats == isinstance(source, Text):
            _start(machine, following, path, restarts)
        elif machine.unit.effects.tests_have_effects:
            _start(machine, following, path.spoil(machine.root), restarts)
        goes_on = f"len(w.occurrences({source.code})) != 1" if isinstance(source, Text) else "not count"
        flow.loop(f"for _ in range({restarts} and {goes_on}):", attempt)


def _start_joined(machine: Machine) -> None:
    """`A % B` acts on the matches of each sequence, if all have one."""
    flow, root = machine.flow, machine.root
    flow.outside("sequences, is_barren = [], False")
    for sequence in root.children:
        assert isinstance(sequence, Group)
        flow.outside(f"{branches.gathered(sequence)} = []; anchors = ()")
        _start(machine, sequence, Path(starting=(sequence,)))
        is_single = "True" if isinstance(machine.leader(sequence), Gap) else "len(anchors) == 1"
        flow.outside(
            f"sequences.append(({is_single}, {branches.gathered(sequence)}, {_before_fork(machine, sequence)}))"
        )
        flow.outside("is_barren = is_barren or sequences[-1] == (True, [], None)")
    if machine.traces:
        flow.outside("trace.joined(sequences)")
    registers = ", ".join(each["m"] for each in root.children)
    flow.loop(f"for {registers} in {machine.unit.call(records.join_rules, 'sequences')}:", flow.state(moves.fire))


def _before_fork(machine: Machine, sequence: Group) -> list[int] | None:
    """The positions of the elements that are matched before the first fork, if there is one."""
    leader = machine.leader(sequence)
    in_order = (leader, *leader.beyond(True), *leader.beyond(False))
    plain = list(takewhile(lambda step: not any(each.is_fork for each in step.subtree()), in_order))
    return [each.position for each in plain] if len(plain) < len(in_order) else None


def _no_anchor() -> None:
    raise Fault("a rule cannot start at `_`; put `@` before another element")


def _typed_anchors(machine: Machine, atom: Atom, source: Typed) -> str:
    if source.is_list:
        return f"w.anchors_of_all({source.layer})"
    if not source.type or not machine.settings.optimize or machine.root.operator:
        return f"w.{'tokens' if machine.is_token(atom) else 'anchors'}({source.layer})"
    sieve = sieve_for(machine, atom)
    return machine.unit.call(sieve.tokens if machine.is_token(atom) else sieve.annotations, "w", source.layer)


def _anchors(machine: Machine, atom: Atom, only_if: str) -> tuple[str, Callable[..., None]]:
    """The header of the loop over an atom's anchors, and the state that tests one."""
    match atom.source:
        case Typed() as source:
            anchors = _typed_anchors(machine, atom, source)
            anchors = (source.selection or CANDIDATES).replace(CANDIDATES, anchors)
        case Listed() as source:
            anchors = f"list({source.code})"
        case Text() as source:
            anchors = f"w.occurrences({source.code})"
        case _:
            anchors = machine.unit.call(_no_anchor)
    machine.flow.outside(f"anchors = {anchors} if {only_if} else ()" if only_if else f"anchors = {anchors}")
    if machine.traces:
        machine.flow.outside(f"trace.anchors({machine.unit.constant(atom)}, {machine.wanted(atom)})")
    if machine.annotation_code(atom):
        machine.flow.declare(atom["x"], atom["y"])
        return f"for {atom['x']}, {atom['y']} in anchors:", atoms.check
    machine.flow.declare(atom["a"])
    return f"for {atom['a']} in anchors:", atoms.check_annotation


def _begin_attempt(machine: Machine, first: Callable[..., None], step: Step, path: Path, *details: Any) -> None:
    flow = machine.flow
    if machine.unit.effects.is_slow:
        flow.line(machine.check_clock)
    if isinstance(step, Gap) and machine.sees_barren_sequences and not step.test:
        flow.jump(None, "is_barren")
    if isinstance(step, Atom):
        flow.line(*(f"V[{slot}] = V[{slot + 1}]" for slot in machine.plan.own_labels))
    if machine.traces:
        flow.line("trace.last = None")
    if not isinstance(step, Atom) or machine.is_doomed(path):
        machine.clear_inside(machine.root)
        flow.set("p", "-1")
        flow.set("far", "-1")
    for group in step.above():
        flow.set(group["s"], "-1")
    machine.go(first, step, path, *details)
