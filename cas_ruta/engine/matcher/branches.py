"""The parts of `|` and `&`, which all start at one place. Their results are gathered before matching goes on."""

from __future__ import annotations

from cas_ruta.engine.matcher import atoms, groups, moves
from cas_ruta.engine.matcher.flow import SNAPSHOT
from cas_ruta.engine.matcher.machine import Machine
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import Atom, Group, Step, first_set
from cas_ruta.engine.runtime import choices, records


def enter(machine: Machine, group: Group, path: Path) -> None:
    flow = machine.flow
    if group.operator == "&":
        return _enter_conjunct(machine, group, path, 0)
    guards = tuple(_guard(machine, each, path) for each in group.children)
    if any(guards):
        flow.line(f"q = {atoms.next_offset(path.forward)}")
    if all(guards):
        flow.jump(machine.to(_no_alternative, group, path), f"not ({' or '.join(dict.fromkeys(guards))})")
    flow.set(group["r"], "[]")
    flow.save(flow.state(_choose, group, path, guards))
    for child, guard in zip(group.children[::-1], guards[::-1], strict=True):
        if state := machine.to(moves.enter, child, path):
            with flow.when(guard or "True"):
                flow.jump(state) if child is group.children[0] else flow.save(state)
    return flow.jump(None)


def _guard(machine: Machine, step: Step, path: Path) -> str:
    """Code for whether an alternative has anything to try at the offset `q`; empty if that is not known."""
    if any(each.label_slot is not None for each in step.subtree()):
        return ""
    while isinstance(step, Group) and not step.operator and not step.symbol:
        step = step.children[0 if path.forward else -1]
    if not isinstance(step, Atom) or step.symbol not in ("", "+") or path.lost:
        return ""
    return atoms.is_at(machine, step, path.forward, "q") if machine.settings.optimize and not machine.reports else ""


def _no_alternative(machine: Machine, group: Group, path: Path) -> None:
    machine.flow.set(group["x"], "-1")
    machine.flow.set(group["y"], "-1")
    machine.go(_resume, group, path.spoil(group)._replace(stalled=False), False, True)


def gathered(group: Group) -> str:
    """The list of a group's matches at the start of a rule."""
    return f"gathered{group.number}"


def _conjuncts(machine: Machine, group: Group) -> list[Step]:
    leader = machine.leader(group)
    return [leader, *(each for each in group.children if each is not leader)]


def _enter_conjunct(machine: Machine, group: Group, path: Path, place: int) -> None:
    machine.flow.set("p", group["s"])
    machine.flow.set("far", group["t"])
    machine.go(moves.enter, _conjuncts(machine, group)[place], path.with_parts_done(group, place))


def _choose(machine: Machine, group: Group, path: Path, guards: tuple[str, ...]) -> None:
    """Of the failures, one that matched nothing comes first, also if its alternative was not even tried."""
    if tried := " and ".join(dict.fromkeys(filter(None, guards))):
        with machine.flow.when(f"not {machine.unit.call(choices.any_matched, group['r'])}"):
            machine.flow.line(f"q = {atoms.next_offset(path.forward)}")
            machine.flow.jump(machine.to(_no_alternative, group, path), f"not ({tried})")
    machine.flow.line(f"stack += {machine.unit.call(choices.choose, group['r'])}")
    machine.flow.jump(None)


def next_conjunct(machine: Machine, group: Group, path: Path, failed: bool) -> None:
    """Each part of `&` starts at the same place, and the group's conditions are tested after each."""
    flow, place = machine.flow, path.parts_done(group)
    path = path.with_parts_done(group, 0)
    starting = path.is_starting(group)
    if place == 0 and starting:
        if failed:
            return flow.jump(None)
        flow.set(group["s"], machine.leader(group)["b"])
        flow.set(group["t"], "-1")
        path = path._replace(forward=True)
    if place + 1 < len(group.children):
        return _enter_conjunct(machine, group, path._replace(stalled=False), place + 1)
    if starting:
        return machine.go(gather, group, path, failed)
    machine.skip_if_used(group, path, first_set(machine.steps[1:], "b", False))
    return machine.go(groups.judge, group, path, failed)


def gather(machine: Machine, group: Group, path: Path, failed: bool) -> None:
    flow, x, y = machine.flow, group["x"], group["y"]
    good = group not in path.spoiled and not (failed and group.operator == "|" and group.has_gap)
    if group.parent and group.parent.operator == "%":
        if not failed and not path.stalled and not path.muted:
            flow.line(f"{gathered(group)}.append(({group.round()}, None))", *["trace.matched_part()"] * machine.traces)
        return flow.jump(None)
    if path.muted:
        return flow.jump(None)
    starting = path.is_starting(group)
    if starting:
        origin = group if group.following(False) else None
        path = path._replace(forward=True, origin=origin, starting=path.starting[:-1])
    outcomes = gathered(group) if starting else group["r"]
    if following := machine.to(_resume, group, path, starting, not good):
        if group.operator == "&":
            rank, good = f"len({outcomes})", True
        elif good and starting and any(each.following(True) in (group, *group.above()) for each in machine.restarting):
            rank = machine.unit.call(records.rank_after_wildcard, group.round())
        elif good:
            rank = f"({x}, -{y})"
        else:
            rank = _failure_rank(group, path.forward, starting)
        if machine.traces and starting and group not in path.spoiled:
            flow.line("trace.postpone()")
        flow.save(following, f"{outcomes}.append(({rank}, {good}, {SNAPSHOT}))", later=starting)
    return flow.jump(None)


def _failure_rank(group: Group, forward: bool, starting: bool) -> str:
    """At a rule's start, Java goes on from the first alternative's longest failure. Elsewhere the nearest counts."""
    first, x, y = group.children[0], group["x"], group["y"]
    if starting:
        return f"({first['b']} - {first['e']} if {first['b']} >= 0 else 0)"
    return f"({y} if {x} >= 0 else -1)" if forward else f"(-{x} if {x} >= 0 else -we - 1)"


def _resume(machine: Machine, group: Group, path: Path, starting: bool, failed: bool) -> None:
    """Goes on from one gathered alternative."""
    flow, good = machine.flow, group not in path.spoiled
    if starting and group.operator == "&":
        machine.skip_if_used(group, path, group["x"])
    elif not starting:
        machine.skip_if_used(group, path, first_set(machine.steps[1:], "b", False))
    groups.label(machine, group)
    if good and group.test and (starting or machine.unit.effects.tests_have_effects):
        flow.jump(machine.to(groups.judge, group, path.spoil(group), False), groups.failed_test(machine, group, False))
    elif group.test and machine.unit.effects.tests_have_effects:
        flow.line(groups.failed_test(machine, group, False))
    machine.go(groups.judge, group, path, failed)
