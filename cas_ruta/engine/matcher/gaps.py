"""Matching the wildcard `#`.

It tries the places where the next step could match, nearest first, and stays with the first at which that step does.
What comes after that step cannot make it try another.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from cas_ruta.cas import FeatureStructure
from cas_ruta.engine.matcher import groups, moves, narrowing
from cas_ruta.engine.matcher.flow import State
from cas_ruta.engine.matcher.machine import Machine
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import AnySegment, Atom, Gap, Group, Listed, Step, Text, Typed
from cas_ruta.engine.runtime import stops


def _settled(gap: Gap) -> str:
    """The line that keeps a wildcard from trying further stops, as a match of the whole rule also does.

    All saved states share its cell `d`: whether it is settled, whether it tried a stop, the matches before it,
    and its cell in the previous repetition.
    """
    return f"{gap['d']}[0] = True"


def settle_latest(machine: Machine, path: Path) -> None:
    """The wildcard that led here stays at its stop. One that had only one possible stop is not waiting."""
    machine.flow.line(*map(_settled, path.waiting[-1:]))


def restart_flag(gap: Gap) -> str:
    """The variable that says whether a leading wildcard has met its group or literal at the document's very start."""
    return f"restarts{gap.number}"


def _is_text(step: Step | None) -> bool:
    return isinstance(step, Atom) and isinstance(step.source, Text)


def enter(machine: Machine, gap: Gap, path: Path) -> None:
    flow, following = machine.flow, gap.following(path.forward)
    if path.stalled and not path.goal and machine.root not in path.spoiled:
        return machine.go(enter, gap, path.spoil(machine.root))
    if path.lost:
        flow.set("p", "-1" if path.forward else "we")
        path = path._replace(lost=False)
    flow.set(gap["s"], "p")
    if following is None:
        return _cover(machine, gap, path, None, "we" if path.forward else "wb")
    if isinstance(following, Atom) and isinstance(following.source, AnySegment):
        return flow.jump(None)
    barren = machine.unit.bind("[-1, -1]") if path.forward and _fails_alike(machine, gap) else "None"
    flow.set(gap["i"], _stops(machine, following, path.forward, barren))
    if not isinstance(following, Group):
        flow.jump(machine.to(_no_stops, gap, path), f"{gap['i']} is None")
    flow.set(gap["d"], f"[False, False, count, {gap['d'] if gap in path.waiting else None}]")
    return machine.go(_try_stop, gap, path)


def _may_skip(machine: Machine) -> bool:
    return machine.settings.optimize and not machine.reports and not machine.unit.effects.tests_have_effects


def _fails_alike(machine: Machine, gap: Gap) -> bool:
    """Whether a stop that failed for one attempt fails for all, so that the search need not go over it again."""
    following = gap.following(True)
    if gap.test or not _may_skip(machine) or sum(isinstance(each, Gap) for each in machine.steps) > 1:
        return False
    if not isinstance(following, Atom) or following.symbol or following.parent is not machine.root:
        return False
    return narrowing.has_fixed_verdicts(machine, following)


def _stops(machine: Machine, step: Step, forward: bool, barren: str = "None") -> str:
    call, direction = machine.unit.call, str(forward)
    if isinstance(step, Group):
        leaders = ", ".join(_leaders(step, forward))
        return call(stops.before_group, "w", f"[{leaders}]", "p", "far", direction)
    match step.source if isinstance(step, Atom) else None:
        case Typed(is_list=False) as source:
            return call(stops.before_type, "w", source.layer, "p", "far", direction, barren)
        case Typed() as source:
            return call(stops.before_listed, "w", f"w.anchors_of_all({source.layer})", "p", direction)
        case Listed() as source:
            return call(stops.before_listed, "w", source.code, "p", direction)
        case Text() as source:
            # Going backwards, Java still searches for the literal ahead, and so never finds it in place.
            return call(stops.before_literal, "w", source.code, "p") if forward else "None"
    return call(stops.before_type, "w", "layers[schema.annotation]", "p", "far", direction)


def _leaders(step: Step, forward: bool, outermost: bool = True) -> Iterator[str]:
    """As in Java, only the first alternative counts for a `|` that leads a sequence."""
    if isinstance(step, Group):
        if step.operator == "|" and outermost:
            for child in step.children:
                yield from _leaders(child, forward)
        else:
            yield from _leaders(step.children[0 if forward else -1], forward, False)
    elif isinstance(step, Atom) and isinstance(step.source, Typed):
        yield f"*{step.source.layer}" if step.source.is_list else step.source.layer
    else:
        yield step.source.code if isinstance(step, Atom) and isinstance(step.source, Text) else "None"


def _measure(machine: Machine, gap: Gap, path: Path, stop: str) -> str | None:
    """Covers the text up to a stop. Returns the code for whether the wildcard's conditions fail on it."""
    flow = machine.flow
    edge = f"{gap['s']} if {gap['s']} >= 0 else wb"
    flow.line(f"found = {machine.unit.call(stops.gap, 'w', *((edge, stop) if path.forward else (stop, edge)))}")
    flow.set(gap["x"], "found[0]")
    flow.set(gap["y"], "found[1]")
    flow.set(gap["b"], "found[0] if found[2] else -1")
    flow.set(gap["e"], "found[1]")
    # After starting over, Java has matched a leading wildcard once already, on nothing.
    is_again = gap in machine.restarting and not path.forward
    earlier = f"({machine.unit.call(FeatureStructure, 'schema.nothing')}, None)" if is_again else "None"
    flow.set(gap["m"], f"({gap.annotation(machine.unit)}, {earlier})")
    if gap.label_slot is not None:
        machine.set_label(gap, machine.captured(gap, gap["m"]))
    return f"not ({test})" if (test := machine.test(gap)) else None


def _cover(machine: Machine, gap: Gap, path: Path, following: Step | None, stop: str) -> None:
    """Covers the text up to the only possible stop."""
    if failing := _measure(machine, gap, path, stop):
        with machine.flow.when(failing):
            machine.set_label(gap, "[]")
            machine.flow.jump(moves.fail(machine, gap, path))
    if path.stalled and not path.goal:
        return machine.flow.jump(moves.fail(machine, gap, path))
    machine.move(path, gap["x"], gap["y"])
    path = _settle_previous(machine, gap, path)
    if path.goal is gap:
        return machine.go(moves.reach_goal, gap, path)
    if following is None:
        return machine.go(moves.advance, gap, path)
    entry = following if isinstance(following, Atom) and enclosing_choice(following) else None
    return _leave_groups(machine, gap, path._replace(entry=entry), following, None)


def unsettle(machine: Machine, path: Path, following: State | None) -> None:
    """Java loses sight of a match whose anchor repeats backwards, so wildcards before a type go on to further stops."""
    for gap in path.waiting:
        if isinstance(step := gap.following(path.forward), Atom) and not _is_text(step):
            machine.flow.line(f"{gap['d']}[0], {gap['d']}[2] = False, None")
    machine.flow.jump(following)


def _settle_previous(machine: Machine, gap: Gap, path: Path) -> Path:
    """Of two wildcards in a row, the first stays where the second's conditions hold."""
    machine.flow.line(*(_settled(each) for each in path.waiting if each.following(path.forward) is gap))
    return path.leave(gap)


def _no_stops(machine: Machine, gap: Gap, path: Path) -> None:
    """If the next step is optional and cannot match at all, the one after it says where to stop."""
    flow, following = machine.flow, gap.following(path.forward)
    assert following is not None
    machine.note_miss(following, path.forward, gap)
    if _is_text(following):
        return _without_wildcard(machine, gap, path)
    if not following.is_optional:
        return flow.jump(moves.fail(machine, gap, path))
    stop = "we" if path.forward else "wb"
    beyond = following.following(path.forward)
    if beyond and not (isinstance(beyond, Atom) and isinstance(beyond.source, AnySegment)):
        flow.set(gap["i"], f"{_stops(machine, beyond, path.forward)} or iter(())")
        return machine.go(_seek_beyond, gap, path, beyond)
    return _cover(machine, gap, path, following, stop)


def _seek_beyond(machine: Machine, gap: Gap, path: Path, beyond: Step) -> None:
    flow, following = machine.flow, gap.following(path.forward)
    found = flow.state(_cover, gap, path, following, gap["t"])
    again = flow.state(_seek_beyond, gap, path, beyond)
    flow.set(gap["t"], f"next({gap['i']}, -1)")
    with flow.when(f"{gap['t']} < 0"):
        flow.set(gap["t"], "we" if path.forward else "wb")
        flow.jump(found)
    if failing := _measure(machine, gap, path, gap["t"]):
        flow.jump(again, failing)
    flow.set("p", gap["t"])
    moves.probe(machine, beyond, path.forward, hit=found, miss=again)


def _try_stop(machine: Machine, gap: Gap, path: Path) -> None:
    flow, following = machine.flow, gap.following(path.forward)
    assert following is not None
    flow.set(gap["t"], f"next({gap['i']}, -1)")
    flow.jump(machine.to(_out_of_stops, gap, path), f"{gap['t']} < 0")
    if failing := _measure(machine, gap, path, gap["t"]):
        with flow.when(failing):
            flow.line(machine.check_clock)
            machine.set_label(gap, "[]")
            if gap.limits and path.forward and isinstance(following, Atom) and _may_skip(machine):
                too_far = f"{gap['b']} >= 0 and not ({' and '.join(gap.limits)})"
                flow.jump(machine.to(_out_of_stops, gap, path), too_far)
            machine.go(_try_stop, gap, path)
    if isinstance(following, Atom) and isinstance(following.source, Typed):
        # In a block, Java finds nothing after a stop at the very edge of the document.
        at_edge = f"{gap['t']} == {'0' if path.forward else 'index.size'} and not w.is_whole"
        rest = (following, *following.beyond(path.forward))
        with flow.when(at_edge):
            if following.parent is machine.root and all(each.is_optional for each in rest):
                _leave_groups(machine, gap, path._replace(lost=True), following, gap)
            else:
                machine.go(_try_stop, gap, path)
    if path.stalled and not path.goal:
        return machine.go(_try_stop, gap, path)
    if path.goal is gap and isinstance(following, Atom) and machine.unit.effects.tests_have_effects:
        # Java goes on to test the next element as well, at each stop until it matches.
        flow.set("p", gap["t"])
        found, again = machine.to(moves.reach_goal, gap, path), flow.state(_hit_and_go_on, gap, path)
        return moves.probe(machine, following, path.forward, hit=found, miss=again)
    if path.goal is gap:
        return machine.go(moves.reach_goal, gap, path)
    flow.line(f"{gap['d']}[1] = True")
    path = _settle_previous(machine, gap, path)
    if (choice := enclosing_choice(gap)) and choice not in following.above():
        flow.set("p", gap["t"])
        found, onward = machine.to(_end_part, gap, path), machine.to(_try_stop, gap, path)
        return moves.probe(machine, following, path.forward, hit=found, miss=onward)
    if path.forward and gap in machine.restarting:
        with flow.when(f"{gap['t']} == 0"):
            flow.jump(machine.to(_try_stop, gap, path), restart_flag(gap))
            flow.line(f"{restart_flag(gap)} = True")
            flow.jump(None)
    flow.save(flow.state(_retry, gap, path))
    flow.set("p", gap["t"])
    waiting = (*(each for each in path.waiting if each is not gap), gap)
    return _leave_groups(machine, gap, path._replace(waiting=waiting, entry=following), following, gap)


def _hit_and_go_on(machine: Machine, gap: Gap, path: Path) -> None:
    machine.flow.save(machine.flow.state(moves.reach_goal, gap, path))
    machine.go(_try_stop, gap, path)


def _end_part(machine: Machine, gap: Gap, path: Path) -> None:
    """At the end of a part of `|` or `&`, a wildcard only looks ahead. Java then does not move past what it saw."""
    choice = enclosing_choice(gap)
    assert choice is not None
    machine.move(path, gap["x"], gap["y"])
    stalled = choice.maximum == 1 and isinstance(gap.following(path.forward), Atom)
    machine.go(moves.advance, gap, path._replace(stalled=stalled))


def enclosing_choice(step: Step) -> Group | None:
    return next((each for each in step.above() if each.operator), None)


def cut_short(machine: Machine, step: Step, path: Path) -> None:
    """Inside `|`, `&` or `%`, Java stops at the element after a wildcard. That is a match for `%`, and for `&` if
    nothing more is needed. `|` then takes it only if no alternative matches, and the rule cannot end there."""
    choice = enclosing_choice(step)
    assert choice is not None
    part = next(each for each in (step, *step.above()) if each.parent is choice)
    settle_latest(machine, path)
    origin = None if choice.operator == "%" else path.origin
    left = path._replace(entry=None, origin=origin, spoiled=path.spoiled.intersection(part.above()))
    last = part if choice.operator == "%" else choice
    for inner in takewhile(lambda each: each is not last, step.above()):
        if inner is path.goal:
            return machine.go(moves.reach_goal, inner, path)
        groups.measure(machine, inner, inner.recorded, False)
        groups.keep(machine, inner, path, False)
    if choice.operator != "%" and part in path.skip(step, path.forward).spoiled:
        left = left.spoil(choice)
    return machine.go(groups.end_repetition, last, left, choice.operator == "|")


def _retry(machine: Machine, gap: Gap, path: Path) -> None:
    matched = "False" if _is_text(gap.following(path.forward)) else f"{gap['d']}[2] not in (None, count)"
    machine.flow.jump(None, f"{gap['d']}[0] or {matched}")
    machine.go(_try_stop, gap, path)


def _out_of_stops(machine: Machine, gap: Gap, path: Path) -> None:
    """If no stop passed this wildcard's conditions, Java lets the wildcards before it try on."""
    following = gap.following(path.forward)
    assert following is not None
    machine.note_miss(following, path.forward, gap)
    if isinstance(following, Group) or _is_text(following):
        return _without_wildcard(machine, gap, path)
    for earlier in path.waiting:
        cell = f"{gap['d']}[3]" if earlier is gap else earlier["d"]
        machine.flow.line(f"if not {gap['d']}[1] and {cell}: {cell}[0] = False")
    return machine.flow.jump(None)


def _without_wildcard(machine: Machine, gap: Gap, path: Path) -> None:
    """Java then tries a group or literal where the wildcard began. That repetition fails, but the rule may not."""
    following = gap.following(path.forward)
    assert following is not None
    if path.goal is gap:
        return machine.flow.jump(None)
    path = path._replace(muted=True) if enclosing_choice(following) else path
    machine.clear(gap)
    machine.set_label(gap, "[]")
    machine.flow.set("p", gap["s"])
    return machine.go(moves.enter, following, path._replace(entry=None).spoil(following.parent))


def _leave_groups(machine: Machine, step: Step, path: Path, following: Step, stopped: Gap | None) -> None:
    """Ends the groups between a wildcard and the next step. Java ignores their quantifiers. If the wildcard
    `stopped` at something, their conditions are tested on all that the group around them has, hidden text included."""
    group = step.parent
    assert group is not None
    if group is following.parent:
        return machine.go(moves.enter, following, path)
    assert group.parent is not None
    if group is path.goal:
        return machine.go(moves.reach_goal, group, path)
    if not (path.origin and group in path.origin.above()):
        groups.measure(machine, group, group.recorded, False)
        groups.label(machine, group)
        groups.keep(machine, group, path, False)
    if stopped and not all(each.is_optional for each in group.beyond(path.forward)):
        machine.set_label(group, "[]")  # Java asks whether the group around it has matched yet.
    path = path.spoil(group.parent) if group in path.spoiled else path
    if group.test and stopped:
        assert stopped.parent is not None and stopped.parent.parent is not None
        groups.measure(machine, group, stopped.parent.parent.recorded, False)
        near, far = "xy" if path.forward else "yx"
        machine.flow.set(group[near], f"{group[near]} if {group['x']} >= 0 else {stopped[near]}")
        machine.flow.set(group[far], stopped[far])
        spoiled = machine.to(_leave_groups, group, path.spoil(group.parent), following, stopped)
        machine.flow.jump(spoiled, groups.failed_test(machine, group, False))
    return machine.go(_leave_groups, group, path, following, stopped)
