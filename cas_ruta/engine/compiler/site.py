"""The place in a rule for which a condition, action or expression is being compiled."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import Any, NoReturn

from cas_ruta.cas import Type
from cas_ruta.engine.compiler.code import Code, Kind
from cas_ruta.engine.compiler.scope import Label, Scope, Variable
from cas_ruta.engine.compiler.unit import Unit
from cas_ruta.engine.matcher.steps import Atom, Step, first_set
from cas_ruta.engine.registry import Change
from cas_ruta.engine.runtime import records
from cas_ruta.engine.runtime.body import BlockBody
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.sieve import Bulk, Candidates, Mask
from cas_ruta.errors import Diagnostic, ScriptError
from cas_ruta.language.nodes import Node


@dataclass(frozen=True, slots=True)
class Focus:
    """Code for one annotation and its offsets. If there may be none, `guard` says whether there is."""

    begin: str
    end: str
    annotation: str
    type: Type | None = None
    guard: str | None = None

    @classmethod
    def on(cls, name: str, type: Type | None = None) -> Focus:
        return cls(f"{name}.begin", f"{name}.end", name, type)

    @property
    def optional(self) -> str:
        return f"({self.annotation} if {self.guard} else None)" if self.guard else self.annotation


NO_FOCUS = Focus("0", "0", "None", guard="False")


def first(values: Sequence[Any]) -> Any:
    return values[0] if values else None


def last(values: Sequence[Any]) -> Any:
    return values[-1] if values else None


def _refuse(diagnostic: Diagnostic) -> NoReturn:
    raise ScriptError(diagnostic)


@dataclass(slots=True)
class Site:
    unit: Unit
    scope: Scope
    step: Step | None = None
    # In a condition, what is being tested. In an action, None stands for the last thing that the element matched.
    subject: Focus | None = NO_FOCUS
    in_action: bool = False
    arithmetic: Kind = Kind.DOUBLE
    label: Label | None = None
    macro_depth: int = 0
    body: BlockBody | None = None
    # While Java sets a feature, the annotations concerned are off the index. This is code for a list of them.
    off_index: str | None = None
    lines: list[str] = field(default_factory=list)

    def at(self, focus: Focus) -> Site:
        return replace(self, subject=focus)

    @property
    def focus(self) -> Focus:
        if self.subject is not None:
            return self.subject
        spans = self._spans((), whole=False)
        if isinstance(spans, Focus):
            return spans
        annotation = self.call(last, spans)
        return replace(Focus.on(annotation), guard=f"{annotation} is not None")

    # Constants and calls

    def constant(self, value: Any, kind: Kind) -> Code:
        return Code(self.unit.constant(value), kind, value)

    def call(self, function: Callable[..., Any], *arguments: object) -> str:
        return self.unit.call(function, *arguments)

    def layer(self, type: Code) -> str:
        return self.unit.bind(f"layers[{type}]") if type.is_constant else f"layers[{type}]"

    def facet(self, type: Code, accessor: str) -> str:
        """Code for something of a type's layer, such as `cover()`, looked up once where the type is constant."""
        code = f"{self.layer(type)}.{accessor}"
        return self.unit.bind(code) if type.is_constant else code

    def for_any(self, types: Code, test: Callable[[Code], str]) -> str:
        """Whether a test holds for a type, or for any in a list."""
        if types.kind is Kind.TYPE:
            return test(types)
        if types.is_constant:
            return f"({' or '.join(test(self.constant(each, Kind.TYPE)) for each in types.value) or False})"
        each = self.unit.temporary()
        return f"any(map(lambda {each}: {test(Code(each, Kind.TYPE))}, {types}))"

    def bulk_for_any(self, types: Code, test: Callable[[Candidates, Layer], Mask]) -> Bulk | None:
        """The counterpart of `for_any` for many candidates at once."""
        kinds = [types.value] if types.kind is Kind.TYPE else types.value
        if not types.is_constant or not kinds or not all(kinds):
            return None
        return Bulk(lambda each: reduce(or_, (test(each, each.layer(kind)) for kind in kinds)), frozenset(kinds))

    # Findings

    def warn(self, code: str, message: str, node: Node, hint: str | None = None) -> None:
        self.unit.program.diagnostics.append(Diagnostic(code, message, node.span, hint, "warning"))

    def error(self, code: str, message: str, node: Node, hint: str | None = None) -> None:
        self.unit.program.diagnostics.append(Diagnostic(code, message, node.span, hint))

    def fail_when_reached(self, code: str, message: str, node: Node, hint: str | None = None) -> str:
        """For a mistake that stops Java only if a document makes the rule get there."""
        return self.failure(Diagnostic(code, message, node.span, hint))

    def failure(self, error: Diagnostic) -> str:
        """Warns now, and gives code that raises the error."""
        self.unit.program.diagnostics.append(replace(error, severity="warning"))
        self.note_side_effect()
        return self.call(_refuse, self.unit.constant(error))

    # Effects

    def note_side_effect(self) -> None:
        self.unit.effects.side_effects += not self.in_action

    def note_change(self, change: Change) -> None:
        self.unit.effects.changes |= change

    def note_making(self, type: Code) -> None:
        """Says for explanations that the current action can put an annotation of this type somewhere."""
        while type.text in self.unit.passed:
            type = self.unit.passed[type.text]
        if self.unit.deeds:
            self.unit.deeds[-1].types.append(type)

    def note_creation(self, type: Code) -> None:
        self.note_making(type)
        if type.is_constant and type.value:
            self.unit.effects.creates.add(type.value)
        else:
            self.note_change(Change.ANNOTATIONS)

    def store(self, variable: Variable, value: object) -> str:
        """An expression that assigns a variable and gives None."""
        self.note_side_effect()
        if variable.kind.is_number or variable.kind is Kind.BOOLEAN:
            return f"V.__setitem__({variable.slot}, {value})"
        return f"w.run.assign({variable.slot}, {value})"

    # Emitting actions

    def emit(self, line: str) -> None:
        self.lines.append(line)

    @contextmanager
    def nested(self, header: str | None) -> Iterator[None]:
        start = len(self.lines)
        yield
        if header:
            self.lines[start:] = [header, *(f"    {line}" for line in self.lines[start:] or ["pass"])]

    def emit_result(self, code: str) -> None:
        """Emits code that gives the annotation for the action's label, or None."""
        if self.label is None:
            return self.emit(code)
        self.label.needs_slot = True
        result, slot = self.unit.temporary(), self.label.slot
        return self.emit(f"if ({result} := {code}) is not None: V[{slot}] = V[{slot + 1}] = [{result}]")

    # What the rule matched

    def spans(self, numbers: Sequence[Code] = (), whole: bool = False) -> str:
        """Code for a list of what the numbered elements matched, with one span for each repetition of their group.

        By default that is the action's own element; with `whole`, all the elements of its group.
        """
        spans = self._spans(numbers, whole)
        if isinstance(spans, str):
            return spans
        return f"([{spans.annotation}] if {spans.guard} else [])" if spans.guard else f"[{spans.annotation}]"

    @contextmanager
    def each_span(self, numbers: Sequence[Code] = (), whole: bool = False) -> Iterator[Focus]:
        """What is emitted inside runs for each of `spans`."""
        spans = self._spans(numbers, whole)
        if isinstance(spans, Focus):
            with self.nested(spans.guard and f"if {spans.guard}:"):
                yield replace(spans, guard=None)
        else:
            each = self.unit.temporary()
            with self.nested(f"for {each} in {spans}:"):
                yield Focus.on(each)

    def rounds(self) -> str:
        """Code for the repetitions of the action's group, each with the records of its elements."""
        assert self.step is not None and self.step.parent is not None
        *inner, root = self.step.above()
        if not inner:
            return f"[{root.round()}]"
        path = tuple(each.position for each in reversed(inner[:-1]))
        return self.call(records.rounds, inner[-1]["m"], repr(path))

    def _spans(self, numbers: Sequence[Code], whole: bool) -> Focus | str:
        step = self.step
        if step is None or step.parent is None:
            return NO_FOCUS
        siblings = step.parent.children
        if not all(each.is_constant for each in numbers):
            chosen_code = self.call(records.positions, f"[{', '.join(map(str, numbers))}]", len(siblings))
            return self.call(records.spans, "schema", self.rounds(), chosen_code)
        places = records.positions([each.value for each in numbers], len(siblings)) if numbers else [step.position]
        places = list(range(len(siblings))) if whole else places
        chosen = [siblings[each] for each in sorted(places)]
        only = chosen[0] if len(chosen) == 1 and len(numbers) < 2 else None
        is_one_atom = isinstance(only, Atom) and only.maximum == 1
        moved = Change.OFFSETS in self.unit.effects.changes
        if not chosen:
            return NO_FOCUS
        if step.is_repeated or (moved and not is_one_atom) or step.parent.operator == "&":
            return self.call(records.spans, "schema", self.rounds(), repr(places))
        trusting = all(each.is_certain for each in chosen if each.is_sure)
        begin, end = first_set(chosen, "b", trusting), first_set(chosen[::-1], "e", trusting)
        guard = None if any(each.is_certain for each in chosen) else " or ".join(f"{each['b']} >= 0" for each in chosen)
        if only is None:
            return Focus(begin, end, f"w.span({begin}, {end})", self.unit.program.schema.annotation, guard)
        if not is_one_atom:
            return Focus(only["b"], only["e"], self.call(records.merge, "schema", f"({only['m']},)"), None, guard)
        focus = Focus.on(only["a"]) if moved else Focus(only["b"], only["e"], only["a"])
        return replace(focus, type=only.annotation_type, guard=guard)
