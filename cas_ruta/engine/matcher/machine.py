"""What the parts of the code generator share: the rule, its mode, and the moves between steps.

In the generated code `p` is the offset that matching has reached and, before a wildcard, `far` is the other end of
the last match. `wb` and `we` are the window's offsets.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from cas_ruta.engine.compiler.unit import Unit
from cas_ruta.engine.matcher.flow import Flow, State
from cas_ruta.engine.matcher.path import Path
from cas_ruta.engine.matcher.steps import AnySegment, Atom, Gap, Group, Step, Text, Typed
from cas_ruta.engine.registry import Change
from cas_ruta.engine.runtime.run import Fault, out_of_time
from cas_ruta.engine.runtime.window import Mode
from cas_ruta.language.nodes import Element

CHECK_CLOCK = "if clock() > deadline: {}()"


@dataclass(slots=True)
class Plan:
    """A checked rule. `actions` are lines of code, and the function returns `result`."""

    unit: Unit
    root: Group
    elements: dict[Step, Element]
    actions: list[str] = field(default_factory=list)
    # The variable slots of the labels that this rule sets, and of all that are reset when it starts.
    own_labels: list[int] = field(default_factory=list)
    fresh_labels: list[int] = field(default_factory=list)
    prologue: list[str] = field(default_factory=list)
    result: str = "count"
    stops_at_first_match: bool = False
    is_head: bool = False


def too_many(what: str, limit: int) -> None:
    raise Fault(f"the rule exceeds {what}={limit}")


class Machine:
    def __init__(self, plan: Plan, mode: int, leaders: dict[Group, Step]) -> None:
        self.plan = plan
        self.unit = plan.unit
        self.root = plan.root
        self.mode = Mode(mode)
        self.leaders = leaders
        self.settings = plan.unit.program.settings
        self.check_clock = CHECK_CLOCK.format(self.unit.constant(out_of_time))
        self.flow = Flow(self, self.check_clock)
        self.steps = list(plan.root.owners())
        self.restarting: set[Gap] = set()
        self.has_loops = any(each.maximum != 1 or isinstance(each, Gap) for each in self.steps)
        self.is_greedy = bool(self.mode & (Mode.GREEDY_ELEMENT | Mode.GREEDY_RULE))
        self.counts_attempts = self.settings.max_rule_matches is not None
        self.traces = Mode.TRACE in self.mode
        # Whether failed attempts leave a mark.
        self.reports = self.is_greedy or self.counts_attempts or self.traces
        self.sees_barren_sequences = plan.root.operator == "%" and plan.unit.effects.tests_have_effects
        if self.traces:
            self.flow.preserve("trace.last")

    def to(self, emit: Callable[..., None], step: Step, path: Path, *details: Hashable) -> State | None:
        """The state for a move, or None if the attempt can only fail from there."""
        if path.goal and path.goal not in (step, *step.above()):
            return None  # A look ahead never leaves its goal.
        if self.is_doomed(path):
            return self.flow.state(Machine.give_up) if self.reports and not path.goal else None
        return self.flow.state(emit, step, path, *details)

    def go(self, emit: Callable[..., None], step: Step, path: Path, *details: Hashable) -> None:
        self.flow.jump(self.to(emit, step, path, *details))

    def is_doomed(self, path: Path) -> bool:
        if self.unit.effects.tests_have_effects:
            return False
        return path.entry is None and any(self._is_fatal(group, path) for group in path.spoiled)

    def _is_fatal(self, group: Group, path: Path) -> bool:
        """Whether nothing could drop a failed repetition of this group."""
        for each in (group, *group.above()):
            if each is path.goal:
                break
            if each.symbol or each.operator == "%" or (each.operator and self.reports):
                return False
        return True

    def leader(self, group: Group) -> Step:
        return self.leaders.get(group) or group.leader()

    def is_token(self, step: Step) -> bool:
        """Whether the step is matched on the seeder's columns."""
        if not isinstance(step, Atom) or not isinstance(source := step.source, Typed):
            return False
        if source.type is None or source.selection or self.mode & Mode.TOKEN_OBJECTS:
            return False
        schema, effects = self.unit.program.schema, self.unit.effects
        return source.type in schema.plain_tokens and not any(map(schema.token.subsumes, effects.creates))

    def move(self, path: Path, begin: str, end: str) -> None:
        self.flow.set("p", end if path.forward else begin)
        self.flow.set("far", begin if path.forward else end)

    def clear(self, step: Step) -> None:
        self.flow.set(step["b"], "-1")
        self.flow.set(step["n"], "0")
        self.flow.set(step["m"], "None")

    def clear_inside(self, group: Group, but: Step | None = None) -> None:
        for each in list(group.owners())[1:]:
            if each is not (but and (but.twin or but)):
                self.clear(each)

    def captured(self, step: Step, record: str) -> str:
        return step.captured(self.unit, record)

    def set_label(self, step: Step, value: str) -> None:
        if step.label_slot is not None:
            self.flow.line(f"V[{step.label_slot}] = {value}")

    # Tracing: `trace` is the rule's `Application`.

    def test(self, step: Step) -> str:
        """Code for the conditions on a step's candidate; empty if there are none."""
        if not self.traces:
            return step.test
        found = f"trace.found({self.unit.constant(step)}, {step['x']}, {step['y']})"
        if not step.tests:
            self.flow.line(found)
            return ""
        return " and ".join([found, *(f"trace.holds({each})" for each in step.tests)])

    def wanted(self, step: Step) -> str:
        source = step.source if isinstance(step, Atom) else None
        return source.layer if isinstance(source, Typed) else source.code if isinstance(source, Text) else "None"

    def note_miss(self, step: Step, forward: bool, wildcard: Gap | None = None) -> None:
        if self.traces:
            details = f"{wildcard['s'] if wildcard else 'p'}, {self.wanted(step)}, {forward}, {bool(wildcard)}"
            self.flow.line(f"trace.missed({self.unit.constant(step)}, {details})")

    # Greedy anchoring: no annotation that begins before the end of an earlier attempt's text is tried.

    def barrier(self, step: Step) -> str:
        return "barrier" if self.mode & Mode.GREEDY_RULE else f"barrier{step['']}"

    def skip_if_used(self, step: Step, path: Path, begin: str) -> None:
        if path.goal or any(each.operator for each in step.above()):
            return
        if self.mode & Mode.ONCE:
            self.flow.jump(None, "count")
        if self.is_greedy:
            self.flow.jump(None, f"{begin} < {self.barrier(step)}")

    def report(self, matched: bool = False) -> None:
        flow = self.flow
        if self.traces and (matched or not self.plan.is_head):  # Java does not count where a block's head fails.
            flow.line(f"trace.report({matched})")
        if self.counts_attempts:
            limit = self.settings.max_rule_matches
            flow.line(
                "tried += 1", f"if tried > {limit}: {self.unit.call(too_many, repr('maxRuleMatches'), str(limit))}"
            )
        if not matched:
            self.raise_barriers()

    def raise_barriers(self) -> None:
        """After the actions, since they may have moved the matched annotations."""
        flow, moves = self.flow, Change.OFFSETS in self.unit.effects.changes
        for step in self.steps[1:] if self.is_greedy and not self.root.operator else ():
            barrier = self.barrier(step)
            is_split = step.is_repeated and not self.mode & Mode.GREEDY_RULE and not isinstance(step, Gap)
            if is_split or (moves and isinstance(step, Atom)):
                flow.line(f"for each in {self.captured(step, step['m'])}: {barrier} = max({barrier}, each.end)")
            else:
                flow.line(f"if {step['b']} >= 0 and {step['e']} > {barrier}: {barrier} = {step['e']}")

    def give_up(self) -> None:
        self.report()
        self.flow.jump(None)

    def limit_repetitions(self, step: Step) -> None:
        if (limit := self.settings.max_rule_element_matches) is not None:
            self.flow.line(
                f"if {step['n']} > {limit}: {self.unit.call(too_many, repr('maxRuleElementMatches'), str(limit))}"
            )

    def annotation_code(self, atom: Atom) -> str | None:
        """What stands for the `a` register of an atom that is matched by offsets alone."""
        if self.is_token(atom):
            return f"token({atom['x']})"
        if isinstance(atom.source, AnySegment):
            return f"(segment({atom['x']}) if {atom['x']} >= 0 else None)"
        return f"w.literal({atom['x']}, {atom['y']})" if isinstance(atom.source, Text) else None
