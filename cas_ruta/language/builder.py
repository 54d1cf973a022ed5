"""Makes the nodes while the parser runs: one method for each rule of grammar.lark, given its span and its parts."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from cas_ruta.errors import Diagnostic, Span
from cas_ruta.language import nodes
from cas_ruta.language.depth import SHALLOW, allow_frames
from cas_ruta.language.lookahead import BARE_ACTIONS, Lookahead
from cas_ruta.language.nodes import Action, Element, Expression, Name, Quantifier, Statement, TypedName

MAX_OPERATORS = 200
MAX_INTEGER = 2**31 - 1
_INDEXED_ACTIONS = frozenset({"CREATE", "GATHER"})
"""Java Ruta wants a comma after these actions' indexes even if no feature follows."""

_CONSTANTS = {"true": True, "false": False, "null": None}


class Braces(NamedTuple):
    conditions: tuple[Expression, ...] = ()
    actions: tuple[Action, ...] = ()


class Arguments(NamedTuple):
    values: tuple[Expression, ...]
    trailing_comma: bool = False


class Refusal(Exception):
    """Something that fits the grammar but is not Ruta."""

    def __init__(self, code: str, message: str, span: Span, hint: str | None = None) -> None:
        self.diagnostic = Diagnostic(code, message, span, hint)


def _unquote(token: str) -> str:
    # Java Ruta resolves these two escapes, one after the other. All others are left to regular expressions.
    return token[1:-1].replace("\\\\", "\\").replace('\\"', '"')


class Builder:
    def __init__(self, lookahead: Lookahead) -> None:
        self._lookahead = lookahead
        self._operations: list[tuple[int, int]] = []
        """Start and height of each operation that no other holds yet."""

    # Names and lists

    def first(self, _: Span, item: Any) -> list[Any]:
        return [item]

    def append(self, _: Span, items: list[Any], item: Any) -> list[Any]:
        items.append(item)
        return items

    def name(self, span: Span, text: str) -> Name:
        return Name(text, span=span)

    def dotted_name(self, span: Span, parts: list[str]) -> Name:
        return Name(".".join(parts), span=span)

    def hyphenated(self, _: Span, parts: list[str]) -> str:
        return "-".join(parts)

    # The script and its header

    def script(
        self, span: Span, package: Name | None, imports: list[Any] | None, statements: list[Statement] | None
    ) -> nodes.Script:
        whole = Span(span.source, 0, len(span.source.text))
        return nodes.Script(package, tuple(imports or ()), tuple(statements or ()), span=whole)

    def include(self, span: Span, kind: str, name: Name, settings: list[Name] | None = None) -> nodes.Include:
        if settings and len(settings) == 1:
            hint = "Write names and values in turn: `UIMAFIT my.Engine(name, value);`."
            raise Refusal("syntax", "this setting has no value", settings[0].span, hint)
        return nodes.Include(kind, name, tuple(settings or ()), span=span)

    def everything(self, _: Span) -> None:
        return None

    def import_types(
        self, span: Span, name: Name | None, origin: Name | None, alias: Name | None = None
    ) -> nodes.Import:
        return nodes.Import(name, False, origin, alias, span=span)

    def import_package(self, span: Span, name: Name | None, origin: Name | None, alias: Name | None) -> nodes.Import:
        return nodes.Import(name, True, origin, alias, span=span)

    # Declarations

    def declare(self, span: Span, parent: Name | None, names: list[Name]) -> nodes.Declare:
        return nodes.Declare(parent, tuple(names), span=span)

    def declare_with_features(
        self, span: Span, parent: Name | None, name: Name, features: list[TypedName]
    ) -> nodes.Declare:
        return nodes.Declare(parent, (name,), tuple(features), span=span)

    def feature(self, span: Span, kind: Name, name: Name) -> TypedName:
        return TypedName(kind, name, span=span)

    def variables(self, span: Span, kind: str, names: list[Name], value: Expression | None) -> nodes.Variables:
        for name in names:
            self._lookahead.declare_variable(kind, name.text)
        return nodes.Variables(kind, tuple(names), value, span=span)

    def variable(self, span: Span, kind: str, name: Name, value: Expression | None) -> nodes.Variables:
        return self.variables(span, kind, [name], value)

    def condition_macro(
        self, span: Span, name: Name, parameters: tuple[TypedName, ...], conditions: list[Expression]
    ) -> nodes.ConditionMacro:
        return nodes.ConditionMacro(name, parameters, tuple(conditions), span=span)

    def action_macro(
        self, span: Span, name: Name, parameters: tuple[TypedName, ...], actions: list[Action]
    ) -> nodes.ActionMacro:
        self._lookahead.action_macros.add(name.text)
        return nodes.ActionMacro(name, parameters, tuple(actions), span=span)

    def parameters(self, _: Span, parameters: list[TypedName] | None) -> tuple[TypedName, ...]:
        return tuple(parameters or ())

    def parameter(self, span: Span, by_reference: str | None, kind: Name, name: Name) -> TypedName:
        return TypedName(kind, name, bool(by_reference), span=span)

    # Blocks

    def block(
        self, span: Span, kind: Name, arguments: list[Expression] | None, head: Element, body: tuple[Statement, ...]
    ) -> nodes.Block:
        return nodes.Block(kind, tuple(arguments or ()), head, body, span=span)

    def named_block(self, span: Span, kind: Name, name: Expression, *rest: Any) -> nodes.Block:
        return self.block(span, kind, [name], *rest)

    def foreach_block(
        self, span: Span, kind: Name, name: Expression, direction: Expression | None, *rest: Any
    ) -> nodes.Block:
        return self.block(span, kind, [name, direction] if direction else [name], *rest)

    def body(self, _: Span, statements: list[Statement] | None) -> tuple[Statement, ...]:
        return tuple(statements or ())

    # Rules

    def rule(self, span: Span, sequences: list[list[Element]]) -> nodes.Rule:
        return nodes.Rule(tuple(map(tuple, sequences)), span=span)

    def element(
        self,
        span: Span,
        label: Name | None,
        anchor: str | None,
        bare: Element,
        conditions: list[list[nodes.SimpleStatement]] | None,
        actions: list[list[nodes.SimpleStatement]] | None,
    ) -> Element:
        if not (label or anchor or conditions or actions):
            return bare
        return replace(
            bare,
            label=label,
            is_anchor=bool(anchor),
            inlined_conditions=tuple(map(tuple, conditions or ())),
            inlined_actions=tuple(map(tuple, actions or ())),
            span=span,
        )

    def bare_element(self, span: Span, matcher: Any, quantifier: Quantifier | None, braces: Braces | None) -> Element:
        if type(matcher) is nodes.Reference and self._lookahead.is_reserved_action(name := matcher.span.text):
            hint = f"End the rule before it with `;`, or put the action in an element's braces: `{{-> {name}(...)}}`."
            raise Refusal("misplaced-action", f"the action {name} stands among a rule's elements", matcher.span, hint)
        return Element(matcher, quantifier, *(braces or ()), span=span)

    def unquantified_element(self, span: Span, matcher: Any, braces: Braces | None) -> Element:
        return self.bare_element(span, matcher, None, braces)

    def wildcard(self, span: Span) -> nodes.Wildcard:
        return nodes.Wildcard(span=span)

    def lookaround(self, span: Span) -> nodes.Lookaround:
        return nodes.Lookaround(span=span)

    def braces(self, _: Span, conditions: list[Expression] | None, actions: list[Action] | None) -> Braces:
        return Braces(tuple(conditions or ()), tuple(actions or ()))

    def group(self, span: Span, elements: list[Element]) -> nodes.Group:
        return nodes.Group("", tuple(elements), span=span)

    def alternatives(self, span: Span, first: Element, others: list[Element]) -> nodes.Group:
        return nodes.Group("|", (first, *others), span=span)

    def conjunction(self, span: Span, first: Element, others: list[Element]) -> nodes.Group:
        return nodes.Group("&", (first, *others), span=span)

    def quantifier(self, span: Span, symbol: str, reluctant: str | None) -> Quantifier:
        return Quantifier(symbol, bool(reluctant), span=span)

    def bounds(
        self, span: Span, minimum: Expression | None, maximum: Expression | None, reluctant: str | None
    ) -> Quantifier:
        return Quantifier("[", bool(reluctant), minimum, maximum, span=span)

    def upper_bound(self, span: Span, maximum: Expression, reluctant: str | None) -> Quantifier:
        return self.bounds(span, None, maximum, reluctant)

    def action(self, span: Span, label: Name | None, expression: Expression) -> Action:
        if type(expression) is nodes.Reference and (name := expression.span.text) in BARE_ACTIONS:
            expression = nodes.Call(Name(name, span=expression.span), (), span=expression.span)
        return Action(expression, label, span=span)

    def assignment(self, span: Span, target: Expression, value: Expression) -> nodes.Assignment:
        return nodes.Assignment(target, value, span=span)

    def action_rule(self, span: Span, first: Action, others: list[Action] | None) -> nodes.ActionRule:
        return nodes.ActionRule((first, *(others or ())), span=span)

    def standalone_action(self, span: Span, name: Name, arguments: Arguments | None) -> Action:
        if arguments:
            return Action(self.call(span, name, arguments), span=span)
        if name.text not in BARE_ACTIONS:
            raise Refusal("syntax", f"expected `(` and arguments after {name.text}", span)
        return Action(nodes.Call(name, (), span=span), span=span)

    def regex_rule(self, span: Span, pattern: Expression, targets: list[nodes.RegexTarget]) -> nodes.RegexRule:
        return nodes.RegexRule(pattern, tuple(targets), span=span)

    def regex_target(
        self, span: Span, group: Expression | None, type_: Expression, features: list[nodes.Assignment] | None
    ) -> nodes.RegexTarget:
        return nodes.RegexTarget(group, type_, tuple(features or ()), span=span)

    # Expressions

    def binary(self, span: Span, left: Expression, operator: str, right: Expression) -> nodes.Binary:
        self._limit_operators(span)
        return nodes.Binary(operator, left, right, span=span)

    def minus(self, span: Span, operand: Expression) -> nodes.Minus:
        self._limit_operators(span)
        return nodes.Minus(operand, span=span)

    def _limit_operators(self, span: Span) -> None:
        height = 0
        while self._operations and self._operations[-1][0] >= span.start:
            height = max(height, self._operations.pop()[1])
        if height > SHALLOW:
            allow_frames()
        if height == MAX_OPERATORS:
            message = f"this expression chains more than {MAX_OPERATORS} operators"
            raise Refusal("too-deep", message, span, "Keep parts of it in variables.")
        self._operations.append((span.start, height + 1))

    def filtered(self, span: Span, subject: Expression, conditions: list[Expression]) -> nodes.Filtered:
        return nodes.Filtered(subject, tuple(conditions), span=span)

    def parenthesized(self, span: Span, inner: Expression) -> nodes.Parenthesized:
        return nodes.Parenthesized(inner, span=span)

    def list_literal(self, span: Span, items: list[Expression] | None) -> nodes.ListLiteral:
        return nodes.ListLiteral(tuple(items or ()), span=span)

    def number(self, span: Span, token: str) -> nodes.Literal:
        value = float(token.rstrip("fFdD")) if "." in token else self.whole_number(span, token)
        return nodes.Literal(value, span=span)

    def constant(self, span: Span, token: str) -> nodes.Literal:
        return nodes.Literal(_CONSTANTS[token], span=span)

    def text(self, span: Span, token: str) -> nodes.Literal:
        return nodes.Literal(_unquote(token), span=span)

    def resource_name(self, span: Span, token: str) -> nodes.ResourceName:
        return nodes.ResourceName(_unquote(token), span=span)

    def address(self, span: Span, address: int) -> nodes.Address:
        return nodes.Address(address, span=span)

    def reference(self, span: Span, first: str, steps: list[str | int] | None = None) -> nodes.Reference:
        return nodes.Reference((first, *steps) if steps else (first,), span=span)

    def whole_number(self, span: Span, token: str) -> int:
        if not token.isdigit():
            raise Refusal("bad-number", "expected a whole number in decimal digits", span)
        if len(token) > len(str(MAX_INTEGER)) or int(token) > MAX_INTEGER:
            hint = "For a larger number, add `.0`."
            raise Refusal("bad-number", f"a whole number can be at most {MAX_INTEGER}", span, hint)
        return int(token)

    def call(self, span: Span, name: Name, arguments: Arguments) -> nodes.Call:
        if arguments.trailing_comma and name.text not in _INDEXED_ACTIONS:
            closer = Span(span.source, span.end - 1, span.end)
            raise Refusal("syntax", "expected an argument after the comma", closer, "Remove the last comma.")
        if not arguments.values and name.text in BARE_ACTIONS:
            raise Refusal("syntax", f"{name.text} takes no empty brackets", span, f"Write just `{name.text}`.")
        return nodes.Call(name, arguments.values, span=span)

    def arguments(self, _: Span, values: list[Expression] | None) -> Arguments:
        return Arguments(tuple(values or ()))

    def open_arguments(self, _: Span, values: list[Expression]) -> Arguments:
        return Arguments(tuple(values), trailing_comma=True)
