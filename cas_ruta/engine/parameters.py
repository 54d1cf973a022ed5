"""The annotations with which a definition says what it takes.

A parameter of type `int`, `float`, `bool`, `str`, `Type`, `Layer`, `FeatureStructure`, `Cell`, or a list of the first
five, takes an argument from the script. `Window`, `Current`, `CoveredText`, `Matched` and `Body` are supplied.

A definition whose first parameter is a `Site` runs while the script is compiled. It gets its arguments as `Code`
and returns code, or emits it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.compiler import assignments, calls, expressions
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch
from cas_ruta.engine.compiler.references import variable_of
from cas_ruta.engine.compiler.scope import Variable
from cas_ruta.engine.compiler.signatures import Given, Takes
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.runtime.layers import Layer
from cas_ruta.engine.runtime.run import Run
from cas_ruta.engine.runtime.window import Window
from cas_ruta.language import nodes
from cas_ruta.language.nodes import Expression


def of_kind(kind: Kind) -> Takes:
    return Takes(lambda site, node: expressions.expression(site, node, kind), kind)


def _type_or_types(site: Site, node: Expression) -> Code:
    is_list = isinstance(node, nodes.ListLiteral) or expressions.kind_of(site, node) is Kind.TYPELIST
    return expressions.expression(site, node, Kind.TYPELIST if is_list else Kind.TYPE)


def _layers(site: Site, node: Expression) -> str:
    types = _type_or_types(site, node)
    code = f"[{site.layer(types)}]" if types.kind is Kind.TYPE else f"list(map(layers.__getitem__, {types}))"
    return site.unit.bind(code) if types.is_constant else code


def _variable(wanted: str, fits: Callable[[Kind], object]) -> Takes:
    def take(site: Site, node: Expression) -> Variable:
        variable = variable_of(site, node, wanted)
        if not fits(variable.kind):
            raise Mismatch(node, wanted)
        return variable

    return Takes(take)


def _setting(site: Site, node: Expression) -> assignments.Setting:
    assert isinstance(node, nodes.Assignment)
    return assignments.Setting(expressions.expression(site, node.target, Kind.STRING), node.value, node)


def _name(site: Site, node: Expression) -> nodes.Name:
    if not isinstance(node, nodes.Reference) or not all(isinstance(each, str) for each in node.parts):
        raise Mismatch(node, "a name")
    return nodes.Name(".".join(map(str, node.parts)), span=node.span)


@dataclass(frozen=True, slots=True)
class Cell:
    """A script's variable, for a condition or action to read and set."""

    run: Run
    slot: int

    @property
    def value(self) -> Any:
        return self.run.variables[self.slot]

    def set(self, value: Any) -> None:
        self.run.assign(self.slot, value)


def _cell(site: Site, node: Expression) -> str:
    site.note_side_effect()
    return site.call(Cell, "w.run", variable_of(site, node).slot)


# For definitions that run with the rule.
Current = Annotated[FeatureStructure, Given(lambda site: site.focus.optional)]
Begin = Annotated[int, Given(lambda site: site.focus.begin)]
End = Annotated[int, Given(lambda site: site.focus.end)]
CoveredText = Annotated[str, Given(lambda site: f"text[{site.focus.begin}:{site.focus.end}]")]
Matched = Annotated[list[FeatureStructure], Given(lambda site: site.spans())]
Enclosing = Annotated[list[FeatureStructure], Given(lambda site: site.spans(whole=True))]
Layers = Annotated[list[Layer], Takes(_layers)]
Text = Annotated[str, Takes(lambda site, node: expressions.argument(site, node, Kind.TEXT))]
Operand = Annotated[float, Takes(lambda site, node: expressions.expression(site, node, site.arithmetic))]

# For definitions that run while the script is compiled.
IntCode = Annotated[Code, of_kind(Kind.INT)]
DoubleCode = Annotated[Code, of_kind(Kind.DOUBLE)]
BooleanCode = Annotated[Code, of_kind(Kind.BOOLEAN)]
StringCode = Annotated[Code, of_kind(Kind.STRING)]
TypeCode = Annotated[Code, of_kind(Kind.TYPE)]
TypesCode = Annotated[Code, Takes(_type_or_types)]
ListCode = Annotated[Code, of_kind(Kind.LIST)]
TypeListCode = Annotated[Code, of_kind(Kind.TYPELIST)]
Test = Annotated[str, Takes(lambda site, node: calls.condition(site, node))]
Written = Annotated[Expression, Takes(lambda site, node: node)]
DottedName = Annotated[nodes.Name, Takes(_name)]
Setting = Annotated[assignments.Setting, Takes(_setting, is_pair=True)]
AnyVariable = Annotated[Variable, _variable("a variable", lambda kind: True)]
NumberVariable = Annotated[Variable, _variable("a number variable", lambda kind: kind.is_number)]
ListVariable = Annotated[Variable, _variable("a list variable", lambda kind: kind.item)]

_SCALARS = {int: Kind.INT, float: Kind.DOUBLE, bool: Kind.BOOLEAN, str: Kind.STRING, Type: Kind.TYPE}
_SCALARS[FeatureStructure] = Kind.ANNOTATION
PLAIN: dict[Any, Takes | Given] = {
    **{python: of_kind(kind) for python, kind in _SCALARS.items()},
    **{list[python]: of_kind(kind.list) for python, kind in _SCALARS.items()},  # type: ignore[valid-type]
    Window: Given(lambda site: "w"),
    Layer: Takes(lambda site, node: site.layer(expressions.expression(site, node, Kind.TYPE))),
    Cell: Takes(_cell),
}
