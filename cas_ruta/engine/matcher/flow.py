"""Assembles states and jumps into one Python function that backtracks with a stack of its own.

A state is a function that emits code, together with its arguments. It is emitted once however many places jump to
it, and in line if only one does. Registers that nothing reads are dropped; the others are saved at each choice.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from typing import TypeAlias

from cas_ruta.engine.runtime.run import Fault

_NAME = re.compile(r"[A-Za-z_]\w*")
_MAX_INLINE_DEPTH = 6
_MAX_RUNGS = 12
MAX_STATES = 250_000
# In a line of code, this stands for the tuple from which a state can be resumed.
SNAPSHOT = "$snapshot"


@dataclass(slots=True, eq=False)
class State:
    body: list[Statement] = field(default_factory=list)


@dataclass(slots=True)
class Set:
    register: str
    value: str


@dataclass(slots=True)
class When:
    condition: str
    body: list[Statement]


@dataclass(slots=True)
class Save:
    """With `later`, the state is resumed by `resume_each`, not in the loop that saved it."""

    line: str
    target: State
    later: bool


@dataclass(slots=True)
class Jump:
    """With no target, the attempt fails and the latest choice is resumed."""

    target: State | None


Statement: TypeAlias = str | Set | When | Save | Jump


def _flat(body: list[Statement]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        if isinstance(statement, When):
            yield from _flat(statement.body)


@dataclass(slots=True)
class _Loop:
    header: str
    entries: list[State]
    resumes: bool


class Flow:
    def __init__(self, owner: object, on_resume: str) -> None:
        self._owner = owner
        self._on_resume = on_resume
        self._states: dict[tuple[Hashable, ...], State] = {}
        self._pending: list[tuple[State, Callable[..., None], tuple[Hashable, ...]]] = []
        self._parts: list[str | _Loop] = []
        self._body: list[Statement] = []
        self._declared: list[str] = []
        self._saved_for_later: dict[State, int] = {}
        self._live: dict[str, None] = {}
        self._uses: Counter[State] = Counter()

    # Emitting

    def state(self, emit: Callable[..., None], *arguments: Hashable) -> State:
        key = (emit, *arguments)
        if key not in self._states:
            if len(self._states) >= MAX_STATES:
                raise Fault(f"this rule needs more than {MAX_STATES:,} states; split it, or use fewer nested groups")
            self._states[key] = State()
            self._pending.append((self._states[key], emit, arguments))
        return self._states[key]

    def line(self, *lines: str) -> None:
        self._body += lines

    def set(self, register: str, value: str) -> None:
        if register != value:
            self._body.append(Set(register, value))

    @contextmanager
    def when(self, condition: str) -> Iterator[None]:
        outer, self._body = self._body, []
        yield
        outer += self._body if condition == "True" else [When(condition, self._body)]
        self._body = outer

    def jump(self, target: State | None, condition: str | None = None) -> None:
        self._body.append(When(condition, [Jump(target)]) if condition else Jump(target))

    def save(self, target: State, line: str = f"stack.append({SNAPSHOT})", later: bool = False) -> None:
        self._body.append(Save(line, target, later))

    def declare(self, *registers: str) -> None:
        """For registers that a loop's header sets."""
        self._declared += registers

    def preserve(self, target: str) -> None:
        """Has an attribute saved and restored with the registers."""
        self._live[target] = None

    def outside(self, line: str) -> None:
        """A line between the loops."""
        self._parts.append(line)

    def loop(self, header: str, entry: State) -> None:
        """A `for` statement that makes one attempt in each round."""
        self._parts.append(_Loop(header, [entry], resumes=False))
        self._emit_pending()

    def resume_each(self, snapshots: str) -> None:
        """A loop that goes on from each of the states that were saved for later."""
        self._parts.append(_Loop(f"for saved in {snapshots}:", [], resumes=True))

    def _emit_pending(self) -> None:
        while self._pending:
            state, emit, arguments = self._pending.pop()
            self._body = state.body
            emit(self._owner, *arguments)

    # Rendering

    def render(self, rewrite: Callable[[str], str]) -> list[str]:
        statements = [each for state in self._states.values() for each in _flat(state.body)]
        self._find_live_registers(statements, rewrite)
        for state in self._states.values():
            self._drop_dead_registers(state.body)
        shortcut = cache(_shortcut)
        for each in statements:
            if isinstance(each, Jump) and each.target:
                each.target = shortcut(each.target)
            elif isinstance(each, Save):
                each.target = shortcut(each.target) or each.target
        lines = []
        for part in self._parts:
            lines += [part] if isinstance(part, str) else [part.header, *_indented(self._render_loop(part))]
        if any(isinstance(each, Save) for each in statements):
            lines[:0] = ["stack = []", "hit = False", " = ".join([*self._live, "None"])]
        return rewrite("\n".join(lines)).split("\n")

    def _find_live_registers(self, statements: list[Statement], rewrite: Callable[[str], str]) -> None:
        values: dict[str, list[str]] = {register: [] for register in self._declared}
        texts = [part for part in self._parts if isinstance(part, str)]
        for each in statements:
            match each:
                case Set():
                    values.setdefault(each.register, []).append(each.value)
                case When():
                    texts.append(each.condition)
                case Save():
                    texts.append(each.line)
                case str():
                    texts.append(each)
        while texts:
            names = _NAME.findall(rewrite(" ".join(texts)))
            found = dict.fromkeys(name for name in names if name in values and name not in self._live)
            self._live |= found
            texts = [value for name in found for value in values[name]]

    def _drop_dead_registers(self, body: list[Statement]) -> None:
        body[:] = [each for each in body if not isinstance(each, Set) or each.register in self._live]
        for each in body:
            if isinstance(each, When):
                self._drop_dead_registers(each.body)

    def _render_loop(self, loop: _Loop) -> list[str]:
        entries = list(self._saved_for_later) if loop.resumes else loop.entries
        order = self._reachable(entries, weight=2 if loop.resumes else 1)
        blocks: dict[State, list[Statement]] = {}
        for state in order:
            if state in entries or self._uses[state] > 1:
                blocks[state] = self._expand(state.body, 0)
        places = {state: place for place, state in enumerate(blocks)}
        registers = ", ".join(self._live)
        if loop.resumes:
            lines = [f"pc, {registers} = saved", f"pc = {[places[each] for each in entries]}[pc]", self._on_resume]
        else:
            # Up to its first choice or jump, an attempt needs no machinery.
            first, prefix = blocks[entries[0]], []
            while first and self._uses[entries[0]] == 1 and not any(map(_leaves_line, _flat(first[:1]))):
                prefix.append(first.pop(0))
            lines = [*self._lines(prefix, "continue", places), "pc = 0"]
            if not first:
                return lines[:-1]
        return lines + self._render_ladder(blocks, places) if blocks else ["pass"]

    def _render_ladder(self, blocks: dict[State, list[Statement]], places: dict[State, int]) -> list[str]:
        rungs = []
        for (state, body), following in zip_longest(blocks.items(), list(blocks)[1:]):
            falls_through = following and body[-1] == Jump(following)
            if rung := list(self._lines(body[:-1] if falls_through else body, "break", places)):
                rungs.append((places[state] if following else None, rung))
        machine = ["while True:", *_indented(_ladder(rungs))]
        if not any(isinstance(each, Save) and not each.later for body in blocks.values() for each in _flat(body)):
            return machine
        resume = ["if not stack: break", f"pc, {', '.join(self._live)} = stack.pop()", self._on_resume]
        return ["while True:", *_indented(machine + resume)]

    def _reachable(self, entries: list[State], weight: int) -> list[State]:
        """In reverse postorder, so that most jumps go to the next rung. Also counts the uses of each state."""
        self._uses = Counter()
        order: list[State] = []
        trail: list[tuple[State, Iterator[Statement]]] = [(State(), iter([Jump(each) for each in entries] * weight))]
        while trail:
            each = next(trail[-1][1], None)
            if each is None:
                order.append(trail.pop()[0])
            elif (isinstance(each, Jump) or (isinstance(each, Save) and not each.later)) and each.target:
                if each.target not in self._uses:
                    trail.append((each.target, _flat(each.target.body)))
                self._uses[each.target] += 1 if isinstance(each, Jump) else 2
        return order[-2::-1]

    def _expand(self, body: list[Statement], depth: int) -> list[Statement]:
        expanded: list[Statement] = []
        pending = body[::-1]
        while pending:
            each = pending.pop()
            if isinstance(each, When):
                each = When(each.condition, self._expand(each.body, depth + 1))
            elif isinstance(each, Jump) and each.target and self._uses[each.target] == 1:
                if depth < _MAX_INLINE_DEPTH:
                    pending = each.target.body[::-1]
                    continue
                self._uses[each.target] = 2
            elif each == Jump(None):  # The registers are about to be restored or set afresh.
                while expanded and isinstance(expanded[-1], Set):
                    expanded.pop()
            expanded.append(each)
        return expanded

    def _lines(self, body: list[Statement], fail: str, places: dict[State, int]) -> Iterator[str]:
        for each in body:
            match each:
                case str():
                    yield each
                case Set():
                    yield f"{each.register} = {each.value}"
                case When():
                    yield f"if {each.condition}:"
                    yield from _indented(list(self._lines(each.body, fail, places)) or ["pass"])
                case Save():
                    numbers = self._saved_for_later if each.later else places
                    number = numbers.setdefault(each.target, len(numbers))
                    yield each.line.replace(SNAPSHOT, f"({number}, {', '.join(self._live)})")
                case Jump():
                    yield f"pc = {places[each.target]}; continue" if each.target else fail


def _shortcut(state: State) -> State | None:
    """Passes over states that only jump, and over all that only set registers before the attempt fails."""
    seen, first_to_set = set(), None
    while state not in seen and isinstance(last := state.body[-1], Jump):
        if not all(isinstance(each, Set) for each in state.body[:-1]):
            break
        if last.target is None:
            return None
        seen.add(state)
        first_to_set = first_to_set or (state if len(state.body) > 1 else None)
        state = last.target
    return first_to_set or state


def _ladder(rungs: list[tuple[int | None, list[str]]]) -> list[str]:
    """Each rung runs if `pc` is at most its place. Long ladders are nested, so that finding a rung stays quick."""
    while len(rungs) > _MAX_RUNGS:
        flights = [rungs[start : start + _MAX_RUNGS // 2] for start in range(0, len(rungs), _MAX_RUNGS // 2)]
        rungs = [(each[-1][0], _ladder(each)) for each in flights]
    lines = []
    for place, rung in rungs:
        lines += rung if place is None else [f"if pc <= {place}:", *_indented(rung)]
    return lines


def _leaves_line(statement: Statement) -> bool:
    return isinstance(statement, Save) or (isinstance(statement, Jump) and statement.target is not None)


def _indented(lines: Iterable[str]) -> list[str]:
    return ["    " + line for line in lines]
