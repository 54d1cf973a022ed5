"""The words of a parsed script, with the gaps and groups by which they are laid out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cas_ruta.language import nodes
from cas_ruta.language.layout import Gap, Word, Wrap
from cas_ruta.language.lookahead import BARE_ACTIONS
from cas_ruta.language.nodes import Node

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2}
_TIGHTEST = 3


def _precedence(node: Node) -> int:
    return _PRECEDENCE.get(node.operator, 0) if isinstance(node, nodes.Binary) else _TIGHTEST


class Printer:
    """Gives one word for each token that the tree records."""

    def __init__(self) -> None:
        self._words: list[Word] = []
        self._gap = Gap.NONE
        self._opens: list[Wrap] = []

    def words_of(self, node: Node) -> list[Word]:
        self._node(node)
        return self._words

    def _write(self, *items: str | Gap | Node | None) -> None:
        for item in items:
            if isinstance(item, str):
                self._words.append(Word(item, self._gap, self._opens))
                self._gap, self._opens = Gap.NONE, []
            elif isinstance(item, Gap):
                self._gap = item
            elif item is not None:
                self._node(item)

    @contextmanager
    def _group(self, wrap: Wrap = Wrap.AS_NEEDED) -> Iterator[None]:
        self._opens.append(wrap)
        yield
        self._words[-1].closes += 1

    def _list(self, items: Sequence[Node], *separator: str | Gap) -> None:
        for place, item in enumerate(items):
            if place:
                self._write(*(separator or (",", Gap.SPACE_OR_BREAK)))
            self._node(item)

    def _bracketed(self, opener: str, items: Sequence[Node], closer: str) -> None:
        with self._group():
            self._write(opener)
            self._list(items)
            self._write(closer)

    def _body(self, statements: Sequence[Node], gap: Gap) -> None:
        self._write("{")
        for statement in statements:
            self._write(gap, statement)
        self._write(gap, "}")
        self._words[-1].outdent = True

    def _node(self, node: Node) -> None:
        match node:
            case nodes.Name(text):
                self._write(*re.split("([.-])", text))
            case nodes.Script(package, imports, statements):
                if package:
                    with self._group():
                        self._write("PACKAGE", Gap.SPACE, package, ";")
                for statement in (*imports, *statements):
                    self._write(Gap.BREAK, statement)
            case nodes.Block(kind, arguments, head, body):
                with self._group():
                    self._write(kind)
                    if arguments:
                        self._bracketed("(", arguments, ")")
                    self._write(Gap.SPACE)
                    self._element(head, needs_braces=True)
                    self._write(Gap.SPACE)
                    self._body(body, Gap.BREAK)
            case nodes.Element():
                self._element(node)
            case _ if isinstance(node, nodes.Expression):
                self._expression(node)
            case _ if isinstance(node, nodes.Statement | nodes.Include | nodes.Import):
                with self._group():
                    self._statement(node)
                    self._write(";")
            case _:
                self._part(node)

    def _statement(self, node: Node) -> None:
        space = Gap.SPACE
        match node:
            case nodes.Rule(sequences):
                for place, sequence in enumerate(sequences):
                    if place:
                        self._write(Gap.SPACE_OR_BREAK, "%", space)
                    self._list(sequence, Gap.SPACE_OR_BREAK)
            case nodes.ActionRule(actions):
                self._list(actions)
            case nodes.RegexRule(pattern, targets):
                self._write(pattern, Gap.SPACE_OR_BREAK, "->", space)
                self._list(targets)
            case nodes.Declare(parent, names, features):
                self._write("DECLARE", space, parent, space)
                self._list(names)
                if features:
                    self._write(space)
                    self._bracketed("(", features, ")")
            case nodes.Variables(kind, names, value):
                self._write(kind, space)
                self._list(names)
                if value:
                    self._write(space, "=", space, value)
            case nodes.ConditionMacro(name, parameters, body) | nodes.ActionMacro(name, parameters, body):
                self._write("ACTION" if isinstance(node, nodes.ActionMacro) else "CONDITION", space, name)
                self._bracketed("(", parameters, ")")
                self._write(space, "=", Gap.SPACE_OR_BREAK)
                self._list(body)
            case nodes.Include(kind, name, settings):
                self._write(kind, space, name)
                if settings:
                    self._bracketed("(", settings, ")")
            case nodes.Import(imported, is_package, typesystem, alias):
                self._write("IMPORT", space, "PACKAGE" if is_package else None, space, imported or "*")
                for keyword, value_name in (("FROM", typesystem), ("AS", alias)):
                    if value_name:
                        self._write(Gap.SPACE_OR_BREAK, keyword, space, value_name)

    def _element(self, element: nodes.Element, *, needs_braces: bool = False) -> None:
        if element.label:
            self._write(element.label, ":")
        self._write("@" if element.is_anchor else None, element.matcher, element.quantifier)
        if element.conditions or element.actions or needs_braces:
            with self._group():
                self._write("{")
                self._grouped_list(element.conditions)
                if element.actions:
                    self._write(Gap.SPACE_OR_BREAK if element.conditions else Gap.NONE, "->", Gap.SPACE)
                    self._grouped_list(element.actions)
                self._write("}")
        for arrow, blocks in (("<-", element.inlined_conditions), ("->", element.inlined_actions)):
            for rules in blocks:
                with self._group(Wrap.ALL):
                    self._write(arrow)
                    self._body(rules, Gap.BREAK if len(rules) > 1 else Gap.SPACE_OR_BREAK)

    def _grouped_list(self, items: Sequence[Node]) -> None:
        if items:
            with self._group():
                self._list(items)

    def _part(self, node: Node) -> None:
        match node:
            case nodes.Action(expression, label):
                self._write(label, label and ":", expression)
            case nodes.Quantifier("[", reluctant, minimum, maximum):
                self._write("[", minimum, ",", maximum, "]", "?" if reluctant else None)
            case nodes.Quantifier(symbol, reluctant):
                self._write(symbol, "?" if reluctant else None)
            case nodes.Wildcard():
                self._write("#")
            case nodes.Lookaround():
                self._write("_")
            case nodes.Group(operator, elements):
                with self._group():
                    self._write("(")
                    if operator:
                        self._list(elements, Gap.SPACE_OR_BREAK, operator, Gap.SPACE)
                    else:
                        self._list(elements, Gap.SPACE_OR_BREAK)
                    self._write(")")
            case nodes.RegexTarget(group, type_, features):
                if group:
                    self._write(group, Gap.SPACE, "=", Gap.SPACE)
                self._write(type_)
                if features:
                    self._write(Gap.SPACE)
                    self._bracketed("(", features, ")")
            case nodes.TypedName(kind, name, by_reference):
                if by_reference:
                    self._write("VAR", Gap.SPACE)
                self._write(kind, Gap.SPACE, name)
            case _:
                raise TypeError(f"{type(node).__name__} is not a node of Ruta's syntax")

    def _expression(self, node: nodes.Expression) -> None:
        match node:
            case nodes.Literal() | nodes.ResourceName():
                self._write(node.span.text)
            case nodes.Reference(parts):
                self._write(str(parts[0]))
                for part in parts[1:]:
                    self._write(*(("[", str(part), "]") if isinstance(part, int) else (".", part)))
            case nodes.Address(address):
                self._write("$", str(address))
            case nodes.Call():
                self._call(node)
            case nodes.ListLiteral(items):
                self._bracketed("{", items, "}")
            case nodes.Minus(operand):
                self._write("-", operand)
            case nodes.Binary():
                self._binary(node)
            case nodes.Parenthesized(inner):
                self._bracketed("(", [inner], ")")
            case nodes.Filtered(subject, conditions):
                self._node(subject)
                self._bracketed("{", conditions, "}")
            case nodes.Assignment(target, assigned):
                self._write(target, Gap.SPACE, "=", Gap.SPACE, assigned)

    def _call(self, call: nodes.Call) -> None:
        self._write(call.name)
        if call.arguments or call.name.text not in BARE_ACTIONS:
            self._bracketed("(", call.arguments, ")")

    def _binary(self, node: nodes.Binary) -> None:
        # A chain is written in a loop, so its length costs no stack.
        level = _precedence(node)
        links: list[tuple[str, nodes.Expression]] = []
        first: nodes.Expression = node
        if level:
            while isinstance(first, nodes.Binary) and _precedence(first) == level:
                links.insert(0, (first.operator, first.right))
                first = first.left
        else:
            first, link = node.left, node
            while isinstance(link.right, nodes.Binary) and _precedence(link.right) == 0:
                links.append((link.operator, link.right.left))
                link = link.right
            links.append((link.operator, link.right))
        with self._group():
            self._node(first)
            for operator, operand in links:
                self._write(Gap.SPACE_OR_BREAK if level else Gap.SPACE, operator, Gap.SPACE, operand)
