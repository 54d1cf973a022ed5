"""Syntax that runs here, but that Java Ruta 3.5.0 cannot read.

Java has no one grammar of expressions. What it takes depends on the place, and there it commits to the first form
that fits the beginning: having read the feature in `a.end - 1`, it expects no more.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

from cas_ruta.engine.lints.findings import all_statements, warning
from cas_ruta.engine.lints.java_names import Problem, early_variables, reserved_words
from cas_ruta.engine.program import Program
from cas_ruta.errors import Diagnostic
from cas_ruta.language import nodes
from cas_ruta.language.traversal import walk

_COMPARATORS = ("==", "!=", "<", "<=", ">", ">=")
_NUMBER_FUNCTIONS = ("EXP", "LOGN", "POW", "SIN", "COS", "TAN")
_TEXT_FUNCTIONS = (
    "REMOVESTRING",
    "firstCharToUpperCase",
    "replaceAll",
    "replaceFirst",
    "substring",
    "toLowerCase",
    "toUpperCase",
)
_CONNECTIVES = ("AND", "OR", "NOT", "MOFN")
_TAKE_ANY_VALUE = ("ADD", "REMOVE", "CONTAINS", "FEATURE", "SETFEATURE", "UNMARK", "MARKFASTRELOAD")
_TAKE_TEXT = ("LOG", "REPLACE", "REGEXP", "INLIST", "PARSE")
_ASSIGN_NUMBERS = ("GATHER", "MARKTABLE")
_PRIMITIVES = ("INT", "FLOAT", "DOUBLE", "STRING", "BOOLEAN")


class Place(Enum):
    CONDITION = auto()
    ANY_VALUE = auto()  # After `=`, after a feature's comparator, and in the brackets of macros and extensions.
    ONE_KIND = auto()  # Where a number, a string or a boolean is due.
    TEXT = auto()  # The same, where it is known to be a string.
    INNER = auto()  # Part of a calculation, which is judged as a whole.


def unreadable_in_java(program: Program) -> Iterator[Diagnostic]:
    for module in program.scripts:
        for node, what, hint in _Script(module.tree, program.project.main.tree).problems():
            yield warning("java-syntax", f"this runs here, but Java Ruta cannot read {what}", node, hint)


class _Script:
    def __init__(self, tree: nodes.Script, main: nodes.Script) -> None:
        self._tree = tree
        self._places: dict[int, Place] = {}
        self._kinds: dict[str, str] = {}
        self._macros: set[str] = set()
        for each in all_statements((*main.statements, *tree.statements)):
            if isinstance(each, nodes.Variables):
                self._kinds |= {name.text: each.kind for name in each.names}
            elif isinstance(each, nodes.ConditionMacro | nodes.ActionMacro):
                self._kinds |= {parameter.name.text: parameter.kind.text for parameter in each.parameters}
                self._macros.add(each.name.text)

    def problems(self) -> Iterator[Problem]:
        content = list(walk(self._tree))
        yield from reserved_words(content)
        yield from early_variables(content)
        for each in self._tree.imports:
            if isinstance(each, nodes.Import) and each.typesystem is None:
                hint = (
                    "Add FROM and the name of the type system. Only a Java pipeline that brings all types does without."
                )
                yield each, "an import without FROM when it generates the script's descriptors", hint
        for node in content:
            if isinstance(node, nodes.Name | nodes.Reference | nodes.Literal):
                continue
            place = self._places.pop(id(node), Place.ONE_KIND)
            self._places |= {id(child): inner for child, inner in self._children(node, place)}
            if place is not Place.INNER and (problem := self._problem(node, place)):
                yield problem

    def _children(self, node: nodes.Node, place: Place) -> Iterator[tuple[nodes.Node, Place]]:
        """Those whose place is not ONE_KIND."""
        match node:
            case nodes.Element() | nodes.Filtered() | nodes.ConditionMacro():
                yield from ((each, Place.CONDITION) for each in node.conditions)
                if not isinstance(node, nodes.ConditionMacro):
                    yield node.matcher if isinstance(node, nodes.Element) else node.subject, Place.ANY_VALUE
            case nodes.Assignment() if place is not Place.INNER:
                yield node.value, Place.ANY_VALUE
            case nodes.Call(nodes.Name(name), arguments):
                if name in _CONNECTIVES:
                    yield from ((each, Place.CONDITION) for each in arguments[2 * (name == "MOFN") :])
                elif name in _TAKE_ANY_VALUE or name in self._macros or not name.isupper():
                    yield from ((each, Place.ANY_VALUE) for each in arguments)
                elif name in _TAKE_TEXT or (name == "ASSIGN" and arguments and self._is_text(arguments[0])):
                    yield from ((each, Place.TEXT) for each in arguments if _is_calculation(each))
                elif name in _ASSIGN_NUMBERS:
                    yield from ((each, Place.INNER) for each in arguments if isinstance(each, nodes.Assignment))
                elif name in ("COUNT", "ASSIGN") and arguments and self._kind(arguments[0]) not in (None, *_PRIMITIVES):
                    yield from ((each, Place.ANY_VALUE) for each in arguments[1:2])
            case nodes.Minus(operand) if place is Place.CONDITION:
                yield operand, place
            case nodes.Binary(operator, left, right) if operator in _COMPARATORS:
                first = _unnegated(left) if place is Place.CONDITION else left
                if place is Place.CONDITION and isinstance(_terms(left)[0], nodes.Minus):
                    yield left, Place.INNER
                is_name = place is Place.ANY_VALUE and isinstance(first, nodes.Reference)
                if is_name or (place is Place.CONDITION and _is_feature(first)):
                    yield right, Place.ANY_VALUE
            case nodes.Binary(_, left, right):
                yield from ((each, Place.INNER) for each in (left, right) if _is_calculation(each))
                if place is Place.INNER and isinstance(left, nodes.Minus):
                    yield left, place
            case nodes.ListLiteral(items):
                yield from ((each, Place.ANY_VALUE) for each in items)

    def _problem(self, node: nodes.Node, place: Place) -> Problem | None:
        match node:
            case nodes.Minus(operand) if place is not Place.CONDITION:
                is_number = isinstance(operand, nodes.Literal) or (_is_name(operand) and not self._is_boolean(operand))
                if not is_number:
                    return node, "a minus before this", "Write `(0 - x)` for a number, `x == false` for a boolean."
            case nodes.Binary(operator) if operator in _COMPARATORS:
                return self._comparison(node, place)
            case nodes.Binary():
                is_text = place is Place.TEXT or self._is_text(node)
                return self._text_sum(node, place) if is_text else _calculation(node, place)
            case nodes.Parenthesized(inner) if self._is_text(inner) or self._is_object(inner):
                return node, "brackets round a string, type or list", "Leave them out."
            case nodes.Variables(kind, _, nodes.Node() as value):
                return self._initial_value(kind, value)
            case nodes.ActionRule(actions):
                for each in actions:
                    if isinstance(each.expression, nodes.Call) and each.expression.name.text == "SPLIT":
                        return each, "SPLIT without a rule element", "Write `Document{-> SPLIT(...)};`."
        return None

    def _comparison(self, node: nodes.Binary, place: Place) -> Problem | None:
        left = _unnegated(node.left) if place is Place.CONDITION else node.left
        first = _unnegated(_terms(left)[0]) if place is Place.CONDITION else _terms(left)[0]
        swap = "Swap the two sides."
        is_cut_short = place is Place.ANY_VALUE and _is_calculation(left) and _starts_with_plus(left)
        if (_is_calculation(left) and _is_feature(first)) or (is_cut_short and not self._is_text(left)):
            cure = 'Begin it with `"" +`.' if self._is_text(left) else f"Write `({left.span.text})`."
            return left, "this sum on the left of a comparison", cure
        if place is Place.ONE_KIND and _is_feature(left):
            cure = "Make it a condition of its own, without IF or brackets, or put the feature on the right."
            return node, "a comparison that starts with a feature in this place", cure
        if isinstance(left, nodes.Literal) and left.value is None:
            return left, "`null` on the left of a comparison", swap
        if place is not Place.ANY_VALUE and self._is_object(left) and _is_feature(node.right):
            return node, "a comparison of an annotation or type with a feature", swap
        is_test = (
            isinstance(left, nodes.Call) and isinstance(node.right, nodes.Literal) and self._is_boolean(node.right)
        )
        if isinstance(node.right, nodes.ListLiteral) and _is_name(left) and place is not Place.ANY_VALUE:
            return node.right, "a list in braces in this comparison", "Compare with a list variable."
        if is_test or (
            isinstance(left, nodes.Parenthesized) and self._is_boolean(left.inner) and not _is_name(left.inner)
        ):
            return left, "a test on the left of a comparison", swap
        return None

    def _text_sum(self, node: nodes.Binary, place: Place) -> Problem | None:
        first, *others = _terms(node)
        starts_plainly = isinstance(first, nodes.Literal | nodes.Reference) and self._is_text(first)
        if place is not Place.ANY_VALUE and not starts_plainly and not isinstance(first, nodes.Parenthesized):
            return first, "a sum of strings that starts like this", 'Begin it with `"" +`.'
        for each in others:
            if isinstance(each, nodes.Call) and each.name.text in _NUMBER_FUNCTIONS:
                return each, "this function in a sum of strings", f"Write `({each.span.text})`."
            if _is_name(each) and self._kind(each) in (None, "TYPE", "ANNOTATION"):
                return each, "a type or an annotation in a sum of strings", "For an annotation's text, add `.ct`."
        if _operators(node) & {"*", "/", "%"}:
            return node, "a product in a sum of strings", "Put brackets round the product."
        return None

    def _initial_value(self, kind: str, value: nodes.Node) -> Problem | None:
        cure = "Declare the variable without a value, and set it in a rule."
        if kind in _PRIMITIVES and (feature := next(filter(_is_feature, walk(value)), None)):
            return feature, "a feature in a variable's initial value", cure
        for each in value.items if isinstance(value, nodes.ListLiteral) else ():
            if isinstance(each, nodes.Binary | nodes.Call):
                return each, "a calculation in a list's initial value", cure
        return None

    def _kind(self, node: nodes.Node) -> str | None:
        return self._kinds.get(node.span.text) if _is_name(node) else None

    def _is_object(self, node: nodes.Node) -> bool:
        return _is_name(node) and self._kind(node) not in _PRIMITIVES

    def _is_boolean(self, node: nodes.Node) -> bool:
        if isinstance(node, nodes.Literal):
            return isinstance(node.value, bool)
        return node.operator in _COMPARATORS if isinstance(node, nodes.Binary) else self._kind(node) == "BOOLEAN"

    def _is_text(self, node: nodes.Node) -> bool:
        return any(
            (isinstance(each, nodes.Literal) and isinstance(each.value, str))
            or (isinstance(each, nodes.Call) and each.name.text in _TEXT_FUNCTIONS)
            or self._kind(each) == "STRING"
            for each in _terms(node)
        )


def _calculation(node: nodes.Binary, place: Place) -> Problem | None:
    for each in _factors(node):
        if isinstance(each, nodes.Call):
            return each, "a function in a product", f"Write `({each.span.text})`."
    first = _terms(node)[0]
    is_committed = _is_feature(first.inner if isinstance(first, nodes.Parenthesized) else first)
    if place is Place.ANY_VALUE and _operators(node) != {"+"} and (is_committed or _starts_with_plus(node)):
        return node, "this calculation without brackets", f"Write `({node.span.text})`."
    return None


def _is_name(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Reference) and len(node.parts) == 1


def _is_feature(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Reference) and len(node.parts) > 1


def _is_calculation(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Binary) and node.operator not in _COMPARATORS


def _unnegated(node: nodes.Node) -> nodes.Node:
    return _unnegated(node.operand) if isinstance(node, nodes.Minus) else node


def _in_order(node: nodes.Node) -> list[nodes.Node | str]:
    """A calculation's terms and operators, as they are written."""
    if isinstance(node, nodes.Binary) and _is_calculation(node):
        return [*_in_order(node.left), node.operator, *_in_order(node.right)]
    return [node]


def _terms(node: nodes.Node) -> list[nodes.Node]:
    return [each for each in _in_order(node) if isinstance(each, nodes.Node)]


def _operators(node: nodes.Node) -> set[str]:
    return {each for each in _in_order(node) if isinstance(each, str)}


def _factors(node: nodes.Node) -> Iterator[nodes.Node | str]:
    parts = _in_order(node)
    for place in range(1, len(parts), 2):
        if parts[place] in ("*", "/", "%"):
            yield from (parts[place - 1], parts[place + 1])


def _starts_with_plus(node: nodes.Node) -> bool:
    """Java then reads on only as far as `+` follows."""
    first, operator, second, *_ = _in_order(node)
    return operator == "+" and not isinstance(first, nodes.Call) and not isinstance(second, nodes.Call)
