"""Matching an element that is a type, a literal, a label or `_`.

Where several annotations begin at the same place, each is tried. A quantifier never gives back what it took.
"""

from __future__ import annotations

from enum import Enum

from cas_ruta.engine.matcher import gaps, groups, moves
from cas_ruta.engine.matcher.flow import SNAPSHOT, State
from cas_ruta.engine.matcher.machine import Machine
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import CANDIDATES, AnySegment, Atom, Gap, Listed, Text, Typed
from cas_ruta.engine.runtime import choices
from cas_ruta.java.strings import to_units


class Phase(Enum):
    ANCHOR = "the rule starts here"
    FIRST = "the first repetition"
    LOOP = "a further repetition, while there is only one annotation to try"
    AGAIN = "a further repetition with a choice of annotations, or after turning"


def enter(machine: Machine, atom: Atom, path: Path) -> None:
    if path.lost:
        return machine.flow.jump(_nothing(machine, atom, path, Phase.FIRST))
    path = path.look_ahead(atom) if atom.is_optional else path
    more = machine.to(attempt, atom, path, Phase.FIRST)
    return moves.repeat_or_stop(machine, atom, path, more, _nothing(machine, atom, path, Phase.FIRST), fresh=True)


def next_offset(forward: bool) -> str:
    return "find(1, p, we)" if forward else "rfind(1, wb, p) + 1"


def _edge_flags(machine: Machine, source: Typed, forward: bool) -> str:
    return machine.unit.bind(f"{source.layer}.{'opens' if forward else 'closes'}()")


def _edge_lookup(machine: Machine, source: Typed, forward: bool) -> str:
    code = f"{source.layer}.{'starts' if forward else 'ends'}().at.get"
    return machine.unit.bind(code) if source.type else code


def is_at(machine: Machine, atom: Atom, forward: bool, offset: str) -> str:
    """Code for whether the atom's type or text is at an offset; empty if those are not known before the run."""
    source = atom.source
    if isinstance(source, Text) and source.constant:
        literal = machine.unit.constant(to_units(source.constant))
        return f"units.startswith({literal}, {offset})" if forward else f"units.endswith({literal}, 0, {offset})"
    if not isinstance(source, Typed) or source.type is None:
        return ""
    if machine.is_token(atom):
        return f"{_edge_flags(machine, source, forward)}[{offset}]"
    return f"{_edge_lookup(machine, source, forward)}({offset})"


def is_next(machine: Machine, atom: Atom, forward: bool) -> str:
    return is_at(machine, atom, forward, next_offset(forward))


def _nothing(machine: Machine, atom: Atom, path: Path, phase: Phase) -> State | None:
    if path.entry is atom and phase is Phase.FIRST and (choice := gaps.enclosing_choice(atom)):
        return machine.to(gaps.cut_short, atom, path) if choice.operator == "%" else None
    return None if path.goal is atom else machine.to(settle, atom, path, phase is not Phase.FIRST, False)


def attempt(machine: Machine, atom: Atom, path: Path, phase: Phase) -> None:
    """Finds what could match next, and goes on to test it."""
    flow, source = machine.flow, atom.source
    nothing = _nothing(machine, atom, path, phase)
    if atom.maximum == 1:
        nothing = nothing and flow.state(_cleared, atom, nothing)
    if machine.traces:
        nothing = flow.state(_missed, atom, path.forward, nothing)
    near, far = (atom["x"], atom["y"]) if path.forward else (atom["y"], atom["x"])
    if isinstance(source, Typed) and machine.is_token(atom):
        flow.set(near, next_offset(path.forward))
        flow.jump(nothing, f"not {_edge_flags(machine, source, path.forward)}[{near}]")
        flow.set(far, f"next_limit(1, {near} + 1)" if path.forward else f"last_limit(1, 0, {near})")
        flow.jump(nothing, f"{far} > we" if path.forward else f"{far} < wb")
    elif isinstance(source, Text):
        _find_text(machine, atom, source, path.forward, nothing)
    elif isinstance(source, Typed | Listed):
        return _find_annotations(machine, atom, path, phase, nothing)
    else:
        flow.line(f"found = w.segment_beside(p, {path.forward})")
        flow.set(atom["x"], "found.begin if found else -1")
        flow.set(atom["y"], f"found.end if found else {'we' if path.forward else 'wb'}")
    return machine.go(check, atom, path, phase)


def _missed(machine: Machine, atom: Atom, forward: bool, following: State | None) -> None:
    machine.note_miss(atom, forward)
    machine.flow.jump(following)


def _cleared(machine: Machine, atom: Atom, following: State) -> None:
    machine.clear(atom)
    machine.flow.jump(following)


def _find_text(machine: Machine, atom: Atom, source: Text, forward: bool, nothing: State | None) -> None:
    flow, unit = machine.flow, machine.unit
    if source.constant:
        literal, size = unit.constant(to_units(source.constant)), str(len(to_units(source.constant)))
    else:
        literal, size = "found", "len(found)"
        flow.line(f"found = {unit.call(to_units, f'{source.code} or {str()!r}')}")
        flow.jump(nothing, "not found")
    x, y = atom["x"], atom["y"]
    if forward:
        flow.set(x, next_offset(forward))
        flow.jump(nothing, f"not units.startswith({literal}, {x}, we) or {x} < 0")
        flow.set(y, f"{x} + {size}")
        flow.jump(nothing, f"not (cuts[{y}] and visible[{y} - 1])")
    else:
        flow.set(y, next_offset(forward))
        flow.jump(nothing, f"not units.endswith({literal}, wb, {y})")
        flow.set(x, f"{y} - {size}")
        flow.jump(nothing, f"not (cuts[{x}] and visible[{x}])")


def _find_annotations(machine: Machine, atom: Atom, path: Path, phase: Phase, nothing: State | None) -> None:
    flow, unit, source, a = machine.flow, machine.unit, atom.source, atom["a"]
    if isinstance(source, Typed) and not source.is_list and not source.selection:
        flow.set(a, f"{_edge_lookup(machine, source, path.forward)}({next_offset(path.forward)})")
        flow.jump(nothing, f"{a} is None")
        with flow.when(f"{a}.end > we" if path.forward else f"{a}.begin < wb"):
            flow.line(f"found = {unit.call(choices.fitting, a, 'wb', 'we')}")
            _try_each(machine, atom, path, phase, nothing)
    else:
        flow.line(f"q = {next_offset(path.forward)}")
        flow.jump(nothing, "q < 0" if path.forward else "not q")
        flow.line(f"found = {_candidates(machine, atom, path.forward)}")
        _try_each(machine, atom, path, phase, nothing)
    machine.go(check_annotation, atom, path, phase)


def _candidates(machine: Machine, atom: Atom, forward: bool) -> str:
    source = atom.source
    if isinstance(source, Listed):
        return machine.unit.call(choices.listed_at, source.code, "q", str(forward))
    assert isinstance(source, Typed)
    if source.is_list:
        return machine.unit.call(choices.fitting_any, source.layer, "q", str(forward), "wb", "we")
    found = machine.unit.call(choices.fitting, f"{_edge_lookup(machine, source, forward)}(q)", "wb", "we")
    return (source.selection or CANDIDATES).replace(CANDIDATES, found)


def _try_each(machine: Machine, atom: Atom, path: Path, phase: Phase, nothing: State | None) -> None:
    flow = machine.flow
    flow.jump(nothing, "not found")
    with flow.when("len(found) > 1"):
        if phase is Phase.LOOP:
            # Java first steps back over the last annotation and counts it twice.
            flow.set("p", f"{atom['l']} if {atom['l']} >= 0 else p")
            machine.go(attempt, atom, path, Phase.AGAIN)
        elif others := machine.to(check_annotation, atom, path, phase):
            flow.save(others, f"for {atom['a']} in found[:0:-1]: stack.append({SNAPSHOT})")
    flow.set(atom["a"], "found[0]")


def check_annotation(machine: Machine, atom: Atom, path: Path, phase: Phase) -> None:
    machine.flow.set(atom["x"], f"{atom['a']}.begin")
    machine.flow.set(atom["y"], f"{atom['a']}.end")
    machine.go(check, atom, path, phase)


def _is_first(phase: Phase) -> bool:
    return phase in (Phase.ANCHOR, Phase.FIRST)


def _record(atom: Atom, phase: Phase) -> str:
    record = f"({atom['a']}, {'None' if _is_first(phase) else atom['m']})"
    return record if atom.is_solid else f"({record} if {atom['x']} >= 0 else None)"


def check(machine: Machine, atom: Atom, path: Path, phase: Phase) -> None:
    """Tests the conditions of one candidate."""
    flow = machine.flow
    # Most anchors fail their own test, so the other steps' registers are cleared only afterwards if that is safe.
    clears_late = not atom.is_repeated and not any(each.is_watched for each in machine.steps)
    clears_late &= phase is Phase.ANCHOR and not machine.reports and machine.is_doomed(path.spoil(atom.parent))
    clears_late &= atom.label_slot is None or (atom.maximum == 1 and atom.is_solid)
    if phase is Phase.ANCHOR and not clears_late:
        machine.clear_inside(machine.root, but=atom if atom.maximum == 1 else None)
    if phase is not Phase.LOOP:
        machine.skip_if_used(atom, path, atom["x"] if atom.is_solid else f"0 <= {atom['x']}")
    if atom.maximum == 1 and atom.is_solid and not atom.is_repeated:
        machine.set_label(atom, f"[{atom['a']}]")
    elif atom.label_slot is not None:
        machine.set_label(atom, machine.captured(atom, _record(atom, phase)))
    is_entry = path.entry is atom and phase is Phase.FIRST
    if is_entry and isinstance(atom.source, Text) and not atom.is_optional:
        gaps.settle_latest(machine, path)
    if test := machine.test(atom):
        flow.jump(machine.to(_reject, atom, path, phase), f"not ({test})")
    assert atom.parent is not None
    ends_group = atom.parent.is_nested and not atom.beyond(True)
    if phase is Phase.ANCHOR and machine.sees_barren_sequences and not ends_group:
        flow.jump(None, "is_barren")  # Once a sequence has failed at its only anchor, Java tests only anchors.
    if phase is Phase.ANCHOR and machine.has_loops:
        flow.line(machine.check_clock)
    if clears_late:
        machine.clear_inside(machine.root, but=atom)
    if is_entry:
        gaps.settle_latest(machine, path)
    if path.goal is atom:
        return machine.go(moves.reach_goal, atom, path)
    _keep(machine, atom, path, phase)
    if is_entry and gaps.enclosing_choice(atom):
        return machine.go(gaps.cut_short, atom, path)
    if path.stalled:
        if not atom.is_solid:
            flow.jump(moves.fail(machine, atom, path), f"{atom['x']} < 0")
        return machine.go(settle, atom, path, True, True)
    if atom.maximum != 1:
        flow.set(atom["l"], "p" if phase is Phase.LOOP else "-1")
    machine.move(path, atom["x"], atom["y"])
    if isinstance(atom.source, AnySegment) and _needs_place(atom, path.forward):
        flow.jump(machine.to(moves.advance, atom, path._replace(lost=True)), f"{atom['x']} < 0")
    if isinstance(atom.source, Listed):
        flow.set("p", "max(p, wb)" if path.forward else "min(p, we)")
    elif not atom.is_solid and not path.forward:
        flow.set("p", "max(p, wb)")
    path = path.look_ahead(atom) if atom.maximum != 1 else path
    more = machine.to(attempt, atom, path, Phase.LOOP)
    if phase is Phase.ANCHOR:
        stop = machine.to(_leave_anchor, atom, path)
    else:
        stop = machine.to(_step_back if path.entry is atom and phase is Phase.LOOP else moves.advance, atom, path)
    return moves.repeat_or_stop(machine, atom, path, more, stop)


def _needs_place(atom: Atom, forward: bool) -> bool:
    """Whether a later step would match even at the window's edge."""
    later = (each for step in (atom, *atom.above()) for sibling in step.beyond(forward) for each in sibling.subtree())
    return any(isinstance(each, Gap) or (isinstance(each, Atom) and not each.is_solid) for each in later)


def _keep(machine: Machine, atom: Atom, path: Path, phase: Phase) -> None:
    flow = machine.flow
    if _is_first(phase) or not path.forward:
        flow.set(atom["b"], atom["x"])
    if _is_first(phase) or path.forward:
        flow.set(atom["e"], atom["y"])
    flow.set(atom["n"], "1" if _is_first(phase) else f"{atom['n']} + 1")
    flow.set(atom["m"], _record(atom, phase))
    machine.limit_repetitions(atom)


def _leave_anchor(machine: Machine, atom: Atom, path: Path) -> None:
    """An anchor at the end of its group turns at once, without being extended backwards."""
    if atom.beyond(True) or not atom.beyond(False):
        alone = atom.parent is not None and atom.parent.operator
        return machine.go(moves.advance, atom, path._replace(origin=None) if alone else path)
    turned = path._replace(forward=False, origin=atom if atom.following(True) else None)
    machine.move(turned, atom["x"], atom["y"])
    return machine.go(moves.advance, atom, turned)


def _step_back(machine: Machine, atom: Atom, path: Path) -> None:
    """Right after a wildcard, Java goes on from before the repetition that made the quantifier stop."""
    machine.flow.set("p", atom["l"])
    machine.go(moves.advance, atom, path)


def _reject(machine: Machine, atom: Atom, path: Path, phase: Phase) -> None:
    flow = machine.flow
    machine.set_label(atom, "[]")
    assert atom.parent is not None
    if path.goal is atom or (path.entry is atom and phase is not Phase.LOOP):
        return flow.jump(None)
    if phase is Phase.ANCHOR:
        _keep(machine, atom, path, phase)
        machine.move(path, atom["x"], atom["y"])
        failed = path._replace(origin=None).spoil(atom.parent).skip(atom, False)
        return machine.go(groups.end_repetition, atom.parent, failed, True)
    if path.entry is atom:
        return _reject_after_wildcard(machine, atom, path)
    if atom.symbol == "*" and atom.reluctant:  # Java never drops the failed annotation here.
        _keep(machine, atom, path, phase)
        return machine.go(moves.advance, atom, path._replace(stalled=False).spoil(atom.parent))
    if phase is Phase.FIRST and atom.symbol in ("", "+"):
        _keep(machine, atom, path, phase)
        return flow.jump(moves.fail(machine, atom, path))
    if phase is Phase.FIRST:
        machine.clear(atom)
    else:
        machine.set_label(atom, f"[{atom['m']}[0]]")
    return machine.go(settle, atom, path, phase is not Phase.FIRST, True)


def _reject_after_wildcard(machine: Machine, atom: Atom, path: Path) -> None:
    """Right after a wildcard, Java's loop runs on past a failed annotation. Only `+` can recover from that."""
    flow = machine.flow
    machine.move(path, atom["x"], atom["y"])
    if atom.symbol == "+" and not atom.reluctant:
        flow.set(atom["l"], "-1")
        return machine.go(attempt, atom, path, Phase.LOOP)
    following = atom.following(path.forward)
    if atom.reluctant and (atom.symbol == "*" or not (following and following.is_optional)):
        return flow.jump(moves.fail(machine, atom, path))
    if isinstance(atom.source, Typed) and atom.source.type:
        flow.jump(moves.fail(machine, atom, path), is_next(machine, atom, path.forward))
    machine.set_label(atom, f"[{atom['m']}[0]]")
    return machine.go(settle, atom, path, True, True)


def settle(machine: Machine, atom: Atom, path: Path, matched: bool, tried: bool) -> None:
    """No further repetition matches; goes on if there were enough. `tried` says that the last had a candidate."""
    if not matched and not tried and atom.label_slot is not None:
        machine.set_label(atom, machine.captured(atom, "None") if atom.is_repeated else "[]")
    # Java's groups do not notice a count that falls short, once there was any candidate.
    failure = moves.fail(machine, atom, path, unnoticed=atom.symbol == "[" and (matched or tried))
    if not matched and isinstance(atom.minimum, int) and atom.minimum > 0:
        return machine.flow.jump(failure)
    if atom.minimum not in (0, 1):
        machine.flow.jump(failure, f"{atom['n'] if matched else 0} < {atom.minimum}")
    return machine.go(moves.advance, atom, path._replace(stalled=False) if matched or tried else path)
