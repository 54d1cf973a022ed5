"""Resolving a dotted name into what it starts with and a feature path."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Any

from cas_ruta.cas import Type
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch
from cas_ruta.engine.compiler.scope import Label, Variable
from cas_ruta.engine.compiler.site import Focus, Site, first, last
from cas_ruta.engine.matcher.steps import Atom, Text
from cas_ruta.engine.registry import Change
from cas_ruta.engine.runtime.features import Step
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import Diagnostic
from cas_ruta.language.nodes import Expression, Reference


@dataclass(frozen=True, slots=True)
class Resolved:
    """`base` is None if the name means nothing, or a tuple of the types that it could mean."""

    node: Reference
    base: Variable | Label | Type | tuple[Type, ...] | None
    name: str
    steps: tuple[Step, ...] = ()

    @property
    def kind(self) -> Kind | None:
        """The kind of the base."""
        if isinstance(self.base, Variable):
            return self.base.kind
        return (
            Kind.ANNOTATIONLIST if isinstance(self.base, Label) else Kind.TYPE if isinstance(self.base, Type) else None
        )


def resolve(site: Site, node: Reference) -> Resolved:
    """The whole name is tried first and then ever longer beginnings of it, as in Java."""
    parts = node.parts
    size = next((place for place, part in enumerate(parts) if isinstance(part, int)), len(parts))
    for length in (size, *range(1, size)):
        name = ".".join(map(str, parts[:length]))
        if base := site.scope.find(name) or site.scope.types.find(name):
            if isinstance(base, Type):
                site.unit.program.mentioned_types.add(base)
            return Resolved(node, base, name, parts[length:])
    return Resolved(node, None, ".".join(map(str, parts[:size])))


def why_unresolved(site: Site, resolved: Resolved) -> Diagnostic:
    """For a name that is unknown or ambiguous."""
    node, name = resolved.node, resolved.name
    if isinstance(resolved.base, tuple):
        hint = site.scope.types.how_to_choose(resolved.base)
        return Diagnostic("ambiguous-type", f'the type name "{name}" is ambiguous', node.span, hint)
    known = [*site.scope.all_names(), *site.scope.types.all_names()]
    head = str(node.parts[0])
    guess = site.scope.types.why_hidden(name) or did_you_mean(name, known) or did_you_mean(head, known)
    hint = guess or "Declare it with DECLARE, or give the type system that has it."
    return Diagnostic("unknown-type", f'"{name}" is not a known type, variable or label', node.span, hint)


def variable_of(site: Site, node: Expression, wanted: str = "a variable") -> Variable:
    name = node.parts[0] if isinstance(node, Reference) and len(node.parts) == 1 else ""
    found = site.scope.find(str(name))
    if not isinstance(found, Variable):
        raise Mismatch(node, wanted, did_you_mean(str(name), site.scope.all_names()) if name and not found else None)
    return found


def type_code(site: Site, resolved: Resolved) -> Code:
    """For a base that is a type, a TYPE or TYPELIST variable, or unresolved."""
    if isinstance(resolved.base, Type):
        return site.constant(resolved.base, Kind.TYPE)
    if isinstance(variable := resolved.base, Variable):
        value = f"V[{variable.slot}]"
        return Code(f"({value} or {site.failure(variable.flaw)})" if variable.flaw else value, variable.kind)
    return Code(site.failure(why_unresolved(site, resolved)), Kind.TYPE)


@dataclass(frozen=True, slots=True)
class Found:
    """Code for one structure, or with `many` for a list of them. `focus` gives quicker code for its offsets."""

    code: str
    type: Type | None
    many: bool = False
    nullable: bool = False
    focus: Focus | None = None

    @classmethod
    def of(cls, focus: Focus) -> Found:
        return cls(focus.optional, focus.type, nullable=bool(focus.guard), focus=focus)

    def one(self, site: Site, newest: bool = False) -> Found:
        return Found(site.call(last if newest else first, self.code), self.type, nullable=True) if self.many else self

    def all(self, site: Site) -> str:
        return self.code if self.many else site.call(as_list, self.code) if self.nullable else f"[{self.code}]"


def as_list(value: Any) -> list[Any]:
    return [] if value is None else [value]


class Lookup(Enum):
    """Which annotations a type name stands for, given the annotation in focus."""

    INSIDE = "those that it covers"
    FIRST_INSIDE = "the same, where only the first will be used"
    ALIKE = "itself, or those with its offsets"
    NEAREST = "ALIKE if there are any, else INSIDE"


def bases(site: Site, resolved: Resolved, lookup: Lookup) -> tuple[Found, tuple[Step, ...]]:
    """The annotations that a name starts from, and the feature path from there."""
    base, steps = resolved.base, resolved.steps
    if isinstance(base, Label):
        found = _labelled(site, base)
    elif isinstance(base, Variable) and base.kind in (Kind.ANNOTATION, Kind.ANNOTATIONLIST):
        many = base.kind is Kind.ANNOTATIONLIST
        found = Found(f"V[{base.slot}]", base.annotation_type, many, nullable=not many)
    elif resolved.kind in (Kind.TYPE, Kind.TYPELIST):
        found = _of_type(site, type_code(site, resolved), lookup)
    elif resolved.kind is None:
        found, steps = Found(site.failure(why_unresolved(site, resolved)), None, many=True), ()
    else:
        raise Mismatch(resolved.node, Kind.ANNOTATION.value)
    if steps and isinstance(steps[0], int):
        return Found(f"{found.all(site)}[{steps[0]}:{steps[0] + 1}]", found.type, many=True), steps[1:]
    return found, steps


def _of_type(site: Site, type: Code, lookup: Lookup) -> Found:
    focus = site.focus
    if type.kind is Kind.TYPELIST:
        each = site.unit.temporary()
        inner = _of_type(site, Code(each, Kind.TYPE), lookup)
        return Found(f"sum(map(lambda {each}: {inner.all(site)}, {type}), [])", None, many=True)
    known = type.value if type.is_constant else None
    # An action may have removed or hidden the annotation, and then it is no longer inside itself.
    is_untouched = not site.in_action or not (site.off_index or site.unit.effects.changes or site.unit.effects.removes)
    finds_itself = lookup in (Lookup.ALIKE, Lookup.NEAREST) or (lookup is Lookup.FIRST_INSIDE and is_untouched)
    if known and focus.type and known.subsumes(focus.type) and finds_itself:
        return Found.of(focus)
    site.unit.effects.is_slow = True
    inside, alike = (f"w.{method}({site.layer(type)}, {focus.optional})" for method in ("inside", "alike"))
    if site.off_index:
        inside = site.call(_except, inside, site.off_index)
    return Found({Lookup.NEAREST: f"({alike} or {inside})", Lookup.ALIKE: alike}.get(lookup, inside), known, many=True)


def _except(annotations: list[Any], absent: list[Any]) -> list[Any]:
    return [each for each in annotations if each not in absent]


def _labelled(site: Site, label: Label) -> Found:
    """A label is read from its element's registers where that gives what Java's variable would hold."""
    step, here = label.steps[0] if label.uses == 1 and label.steps else None, site.step
    if isinstance(step, Atom) and here and step.maximum == 1 and not isinstance(step.source, Text):
        groups = list(step.above())
        plain = groups[-1] in here.above() and all(not each.symbol and not each.operator for each in groups)
        if plain and (site.in_action or step.number <= here.number or here in groups):
            present = step.is_certain if site.in_action else step is here and step.is_solid
            step.is_watched |= not present
            moved = Change.OFFSETS in site.unit.effects.changes
            offsets = (f"{step['a']}.begin", f"{step['a']}.end") if moved else (step["b"], step["e"])
            return Found.of(Focus(*offsets, step["a"], step.annotation_type, None if present else f"{step['b']} >= 0"))
    label.needs_slot = True
    return Found(f"V[{label.slot}]", label.annotation_type, many=True)
