"""Matching a group in brackets: beginning, measuring, testing and keeping or dropping each repetition.

A group's conditions apply to each repetition. When an optional repetition fails, Java forgets what it matched but
does not always return to where it began, and results depend on that.
"""

from __future__ import annotations

from collections.abc import Sequence

from cas_ruta.engine.matcher import branches, gaps, moves
from cas_ruta.engine.matcher.flow import State
from cas_ruta.engine.matcher.machine import Machine
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import Group, Step, first_set
from cas_ruta.engine.runtime import records


def begin_repetition(machine: Machine, group: Group, path: Path) -> None:
    flow = machine.flow
    machine.clear_inside(group)
    flow.set(group["s"], "p")
    flow.set(group["t"], "far")
    if not group.operator:
        return machine.go(moves.enter, group.children[0 if path.forward else -1], path)
    return branches.enter(machine, group, path)


def measure(machine: Machine, group: Group, children: Sequence[Step], complete: bool) -> None:
    """Sets the offsets of the current repetition. Those of `&` end where its shortest part does."""
    if group.operator == "&":
        return _measure_records(machine, group, without="schema.nothing")
    machine.flow.set(group["x"], first_set(children, "b", complete))
    return machine.flow.set(group["y"], first_set(children[::-1], "e", complete))


def _measure_records(machine: Machine, group: Group, without: str = "None") -> None:
    machine.flow.line(f"found = {machine.unit.call(records.extent, group.round(), without)}")
    machine.flow.set(group["x"], "found[0]")
    machine.flow.set(group["y"], "found[1]")


def label(machine: Machine, group: Group) -> None:
    if group.label_slot is not None:
        machine.set_label(group, machine.captured(group, f"({group.round()}, {group['m']})"))


def failed_test(machine: Machine, group: Group, has_text: bool) -> str:
    """Conditions are not tested on a repetition that matched nothing."""
    test = machine.test(group)
    return f"not ({test})" if has_text else f"{group['x']} >= 0 and not ({test})"


def test_before_turning(machine: Machine, group: Group, path: Path) -> None:
    measure(machine, group, group.recorded, False)
    label(machine, group)
    machine.flow.jump(machine.to(moves.turn, group, path.spoil(group)), failed_test(machine, group, False))
    machine.go(moves.turn, group, path)


def end_repetition(machine: Machine, group: Group, path: Path, failed: bool) -> None:
    """`failed` says that an element could not match; the repetition may also be spoiled without that."""
    flow = machine.flow
    if any(map(path.is_severed, group.children)):
        return _end_in_stale_copy(machine, group, path, failed)
    if group.parent is None:
        if failed or path.stalled or group in path.spoiled:
            return machine.give_up()
        return flow.jump(flow.state(moves.fire))
    if group.operator or (group.is_optional and moves.ends_joined_rule(group, path.forward)):
        path = path._replace(origin=None) if path.origin and group in path.origin.above() else path
    elif path.origin and group in path.origin.above():
        return _fail_before_turning(machine, group, path)
    sound = group not in path.spoiled
    measure(machine, group, group.recorded, sound and not failed and not group.operator)
    label(machine, group)
    if group.operator == "&":
        verdict = branches.next_conjunct
    else:
        verdict = branches.gather if group.operator == "|" or path.is_starting(group) else judge
    spoiled = machine.to(verdict, group, path.spoil(group), failed)
    if sound and group.operator == "|":
        flow.jump(spoiled, f"{group['x']} < 0")
    if path.is_severed(group) and not group.operator:
        flow.line(*[failed_test(machine, group, False)] * bool(group.test))
    elif sound and group.test and group.has_gap:
        _test_with_empty_wildcards(machine, group, spoiled)
    elif sound and group.test:
        with flow.when(failed_test(machine, group, group.is_solid and not failed and not group.operator)):
            machine.set_label(group, "[]")
            flow.jump(spoiled)
    elif group.test and machine.unit.effects.tests_have_effects:
        flow.line(failed_test(machine, group, False))
    return machine.go(verdict, group, path, failed)


def _end_in_stale_copy(machine: Machine, group: Group, path: Path, failed: bool) -> None:
    for step in path.unrecorded:
        for each in step.owners():
            machine.clear(each)
        path = path if step.is_optional or machine.root.operator == "%" else path.spoil(group)
    machine.go(end_repetition, group, path._replace(severed=None, unrecorded=()), failed)


def _fail_before_turning(machine: Machine, group: Group, path: Path) -> None:
    """Java still tests the groups around the anchor, which shows if their conditions have side effects."""
    for each in (group, *group.above()) if machine.unit.effects.tests_have_effects else ():
        if each.parent and not each.operator:
            measure(machine, each, each.recorded, False)
            if each.test:
                machine.flow.line(failed_test(machine, each, False))
            keep(machine, each, path, False)
    machine.give_up()


def _test_with_empty_wildcards(machine: Machine, group: Group, spoiled: State | None) -> None:
    """For the group's conditions, an empty wildcard at its edge still counts, with the hidden text in it."""
    _measure_records(machine, group)
    machine.flow.jump(spoiled, failed_test(machine, group, False))
    measure(machine, group, group.recorded, False)


def keep(machine: Machine, group: Group, path: Path, has_text: bool) -> None:
    flow, x, y, b, e = machine.flow, group["x"], group["y"], group["b"], group["e"]
    if group.maximum == 1:
        flow.set(b, x)
        flow.set(e, y)
    else:
        with flow.when("True" if has_text else f"{x} >= 0"):
            flow.set(e, y if path.forward else f"{y} if {b} < 0 else {e}")
            flow.set(b, f"{x} if {b} < 0 else {b}" if path.forward else x)
    flow.set(group["n"], f"{group['n']} + 1")
    flow.set(group["m"], f"({group.round()}, {group['m']})")
    machine.limit_repetitions(group)


def judge(machine: Machine, group: Group, path: Path, failed: bool) -> None:
    flow, good = machine.flow, group not in path.spoiled
    if path.goal is group:
        return flow.jump(machine.to(moves.reach_goal, group, path) if good else None)
    if group.operator:
        path = path._replace(lost=False)
        failed = failed or (not good and group.operator == "&")
        edge, start = group["y" if path.forward else "x"], group["s"]
        flow.set("p", edge if good and group.is_solid else f"{edge} if {group['x']} >= 0 else {start}")
        flow.set("far", group["x" if path.forward else "y"])
    if not good:
        path = path._replace(spoiled=path.spoiled - {group})
        if group.operator == "&" or (group.operator and not group.is_optional):
            never_matched = f"{group['x']} < 0"
            if group.is_repeated and group.operator == "&":
                never_matched += f" and not {machine.captured(group, group['m'])}"
            else:
                never_matched += "".join(
                    f" and not {each['n']}" for each in (group, *group.above()) if each.maximum != 1
                )
            flow.jump(machine.to(_drop, group, path._replace(lost=True), failed), never_matched)
        dropped, goal = machine.to(_drop, group, path, failed), group.following(path.forward)
        if goal and group.reluctant and group.maximum != 1 and machine.unit.effects.tests_have_effects:
            # Java looks ahead even now. Only the side effects of that remain.
            return moves.probe(machine, goal, path.forward, hit=dropped, miss=dropped)
        return flow.jump(dropped)
    has_text = group.is_solid and not failed
    keep(machine, group, path, has_text)
    if path.entry is group and _settles_wildcard(group):
        gaps.settle_latest(machine, path)
    if not has_text and group.symbol in ("", "+") and not group.has_gap:
        empty = path if path.origin else path._replace(stalled=True, lost=bool(group.operator))
        flow.jump(
            _fall(machine, group, path) if failed else machine.to(moves.advance, group, empty), f"{group['b']} < 0"
        )
    if path.is_severed(group) and not failed:
        stalled = (path.stalled and not path.origin) or path.was_unfinished()
        return machine.go(moves.advance, group, path._replace(stalled=stalled))
    path = path.look_ahead(group) if group.maximum != 1 else path
    stop = machine.to(moves.advance, group, path)
    if failed and not group.beyond(path.forward):
        stop = _fall(machine, group, path, unnoticed=True)
    if group.maximum != 1:
        flow.jump(stop, f"p == {group['s']}")
    return moves.repeat_or_stop(machine, group, path, machine.to(begin_repetition, group, path), stop)


def _settles_wildcard(group: Group) -> bool:
    """Java misses a match of a group that needs a `|`, so the wildcard before it goes on until the rule matches."""
    return not any(
        isinstance(each, Group) and each.operator == "|" and (each is group or not each.is_optional)
        for each in group.subtree()
    )


def _fall(machine: Machine, group: Group, path: Path, unnoticed: bool = False) -> State | None:
    if path.entry is group and not group.beyond(path.forward):
        return None
    return moves.fail(machine, group, path, unnoticed)


def _drop(machine: Machine, group: Group, path: Path, failed: bool) -> None:
    """A repetition did not match, or failed the group's conditions."""
    flow, count = machine.flow, group["n"]
    machine.set_label(group, "[]")
    stays = machine.to(_keep_spoiled, group, path, failed)
    if group.symbol == "" or (group.symbol == "*" and group.reluctant):
        return flow.jump(stays)
    if group.symbol == "+":
        flow.jump(stays, f"not {count}")
    elif group.symbol == "?" and group.reluctant:
        flow.jump(stays, f"{group['x']} < 0")
    machine.clear_inside(group)
    if group.maximum != 1 and group.label_slot is not None:
        with flow.when(count):
            last = machine.unit.call(records.annotations_of, f"{group['m']}[0]")
            merged = machine.captured(group, f"((), {group['m']})")  # With the failed repetition, it is a plain span.
            is_plus = group.symbol == "+" and not group.reluctant
            machine.set_label(group, f"[] if {group['x']} >= 0 else {merged}" if is_plus else last)
    if group.symbol == "[" and group.minimum != 0:
        retry = machine.to(begin_repetition, group, path._replace(stalled=False))
        fall = _fall(machine, group, path, unnoticed=True)
        if group.reluctant and not failed and not group.following(path.forward):
            flow.jump(fall, f"{count} + 1 == {group.minimum}")
        if not failed:  # Java would try the same place for ever.
            flow.jump(retry, f"{count} < {group.minimum} and p != {group['s']}")
        flow.jump(fall, f"{count} < {group.minimum}")
    has_next = bool(group.beyond(path.forward))
    if failed and has_next and group.maximum != 1:
        with flow.when(f"{group['b']} >= 0"):
            machine.move(path, group["b"], group["e"])
            machine.go(moves.advance, group, path._replace(stalled=False, lost=False))
    if failed and not has_next and path.entry is group:
        return flow.jump(None)
    if failed and has_next and path.lost:
        return flow.jump(_fall(machine, group, path, unnoticed=True))
    return machine.go(moves.advance, group, path._replace(stalled=False))


def _keep_spoiled(machine: Machine, group: Group, path: Path, failed: bool) -> None:
    keep(machine, group, path, False)
    if failed:
        machine.flow.jump(_fall(machine, group, path))
    else:
        stalled = path.stalled or (path.origin is None and group.symbol in ("", "+"))
        path = path if path.severed is group else path.spoil(group.parent)
        machine.go(moves.advance, group, path.leave(group)._replace(stalled=stalled))
