"""Going from one step to the next, turning round at the anchor, repeating, and finishing."""

from __future__ import annotations

from cas_ruta.engine.matcher import atoms, gaps, groups
from cas_ruta.engine.matcher.flow import State
from cas_ruta.engine.matcher.machine import Machine
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import Atom, Gap, Group, Step, Typed


def enter(machine: Machine, step: Step, path: Path) -> None:
    if isinstance(step, Atom):
        atoms.enter(machine, step, path)
    elif isinstance(step, Group):
        # As in Java, a group is tried once whatever its quantifier.
        groups.begin_repetition(machine, step, path)
    elif isinstance(step, Gap):
        gaps.enter(machine, step, path)


def advance(machine: Machine, step: Step, path: Path) -> None:
    """Goes on after a step that is done."""
    path = path.leave(step)
    group, origin = step.parent, path.origin
    assert group is not None
    if siblings := step.beyond(path.forward):
        machine.go(enter, siblings[0], path)
    elif origin and group in origin.above() and (isinstance(origin, Atom) or not group.operator):
        # Java leaves the group before it turns, unless an atom ends it, and so tests it on what it has so far.
        early = not isinstance(step, Atom)
        if (early or group.children == [origin]) and ends_joined_rule(group, path.forward):
            return machine.go(groups.end_repetition, group, path._replace(origin=None), False)
        machine.go(groups.test_before_turning if early and group.test else turn, group, path)
    else:
        machine.go(groups.end_repetition, group, path, False)
    return None


def ends_joined_rule(group: Group, forward: bool) -> bool:
    outer = group.parent
    if outer is None or outer.operator:
        return outer is not None and outer.operator == "%"
    return not group.beyond(forward) and ends_joined_rule(outer, forward)


def fail(machine: Machine, step: Step, path: Path, unnoticed: bool = False) -> State | None:
    """The state after a step failed. If it is `unnoticed`, its group may still count as matched."""
    complete = unnoticed and all(each.is_optional for each in step.beyond(path.forward))
    path = path.leave(step) if complete else path.leave(step).spoil(step.parent)
    assert step.parent is not None
    # Only a greedy group that falls short in a sequence leaves the match itself sound.
    is_sound = isinstance(step, Group) and step.symbol == "[" and not step.reluctant and not step.parent.operator
    stalled = complete and not is_sound
    return machine.to(groups.end_repetition, step.parent, path._replace(stalled=stalled), True)


def turn(machine: Machine, group: Group, path: Path) -> None:
    """Goes back to the origin, to match the rest of `group` in the other direction."""
    origin, flow = path.origin, machine.flow
    assert origin is not None
    turned = path._replace(forward=not path.forward, origin=group, lost=False)
    if not origin.is_sure:
        flow.jump(None, f"{origin['b']} < 0")
    machine.move(turned, origin["b"], origin["e"])
    # If the origin repeats that way too, Java forgets to come back for what lies beyond the group.
    extended = turned._replace(origin=None, muted=any(each.operator for each in origin.above())).skip(
        group, path.forward
    )
    if isinstance(origin, Atom):
        more = machine.to(atoms.attempt, origin, extended, atoms.Phase.AGAIN)
    else:
        more = machine.to(groups.begin_repetition, origin, extended)
    if path.waiting:
        more = flow.state(gaps.unsettle, path, more)
    repeat_or_stop(machine, origin, turned, more, machine.to(advance, origin, turned))


def repeat_or_stop(
    machine: Machine, step: Step, path: Path, more: State | None, stop: State | None, fresh: bool = False
) -> None:
    """Asks a step's quantifier whether to try another repetition. With `fresh`, there has been none."""
    flow = machine.flow
    count = "0" if fresh else step["n"]
    if step.maximum == 1 and step.minimum in (0, 1) and not fresh:
        return flow.jump(stop)
    if fresh and isinstance(step.minimum, int) and step.minimum > 0 and step.maximum != 0:
        return flow.jump(more)
    if step.minimum not in (0, 1):
        flow.jump(more, f"{count} < {step.minimum}")
    if step.maximum is not None and not (fresh and isinstance(step.maximum, int) and step.maximum > 0):
        flow.jump(stop, f"{count} >= {step.maximum}")
    if not step.reluctant:
        return flow.jump(more)
    return _look_ahead(machine, step, path, more, stop)


def _look_ahead(machine: Machine, step: Step, path: Path, more: State | None, stop: State | None) -> None:
    """A reluctant quantifier stops as soon as the next step can match once. Nothing after that is considered."""
    flow, goal = machine.flow, step.following(path.forward)
    if goal is None:
        return flow.jump(stop)
    if not goal.is_optional:
        # Java takes a match in an earlier repetition of the group for one here.
        for group in goal.above():
            if group.maximum != 1 and all(each.operator != "|" for each in goal.above()):
                flow.jump(stop, group["n"])
    return probe(machine, goal, path.forward, hit=stop, miss=more)


def probe(machine: Machine, goal: Step, forward: bool, hit: State | None, miss: State | None) -> None:
    """Finds out whether a step can match once from here, and goes on with the registers as they are now."""
    flow = machine.flow
    if isinstance(goal, Atom) and isinstance(goal.source, Typed) and goal.source.type:
        flow.jump(miss, f"not {atoms.is_next(machine, goal, forward)}")
    flow.set(goal["h"], "len(stack)")
    flow.save(flow.state(_after_probe, hit, miss))
    machine.go(enter, goal, Path(forward, goal=goal))


def _after_probe(machine: Machine, hit: State | None, miss: State | None) -> None:
    with machine.flow.when("hit"):
        machine.flow.line("hit = False")
        machine.flow.jump(hit)
    machine.flow.jump(miss)


def reach_goal(machine: Machine, goal: Step, path: Path) -> None:
    if not machine.unit.effects.tests_have_effects:
        machine.flow.line(f"del stack[{goal['h']} + 1 :]")
    machine.flow.line("hit = True")
    machine.flow.jump(None)


def fire(machine: Machine) -> None:
    plan, flow = machine.plan, machine.flow
    machine.report(matched=True)
    flow.line(*(f"V[{slot + 1}] = V[{slot}]" for slot in plan.own_labels), "count += 1", *plan.actions)
    flow.line(*machine.unit.refreshed_bindings())
    machine.raise_barriers()
    if plan.stops_at_first_match and not machine.traces:
        flow.line("return 1")
    flow.jump(None)
