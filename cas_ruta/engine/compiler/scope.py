"""What names mean: variables, labels, macros and types."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cas_ruta.cas import Type
from cas_ruta.engine.compiler.code import Kind
from cas_ruta.errors import Diagnostic
from cas_ruta.language import nodes

if TYPE_CHECKING:
    from cas_ruta.engine.loader import Module
    from cas_ruta.engine.matcher.steps import Step
    from cas_ruta.engine.type_names import TypeNames


@dataclass(slots=True, eq=False)
class Variable:
    name: str
    kind: Kind
    slot: int
    initial: nodes.Expression | None = None
    annotation_type: Type | None = None  # What a FOREACH variable is known to hold.
    flaw: Diagnostic | None = None  # Why a TYPE variable's initial value cannot be read.


@dataclass(slots=True, eq=False)
class Label:
    """Its slot holds a list of annotations, and the next slot what it held at the rule's last match."""

    name: str
    slot: int
    uses: int = 0  # How many elements and actions carry it.
    steps: list[Step] = field(default_factory=list)
    annotation_type: Type | None = None
    needs_slot: bool = False
    variable: Variable | None = None  # An ANNOTATION variable of the same name, which each match sets.


@dataclass(slots=True)
class Macro:
    node: nodes.ConditionMacro | nodes.ActionMacro
    known: dict[tuple[str, str], Macro]  # The macros that were defined before it.


@dataclass(slots=True)
class Scope:
    module: Module
    types: TypeNames
    parent: Scope | None = None
    names: dict[str, Variable | Label] = field(default_factory=dict)
    # By role ("condition" or "action") and name, with those of the enclosing scopes.
    macros: dict[tuple[str, str], Macro] = field(default_factory=dict)

    def inner(self) -> Scope:
        return Scope(self.module, self.types, self, macros=self.macros)

    def find(self, name: str) -> Variable | Label | None:
        return self.names.get(name) or (self.parent.find(name) if self.parent else None)

    def all_names(self) -> list[str]:
        return [*self.names, *(self.parent.all_names() if self.parent else ())]
