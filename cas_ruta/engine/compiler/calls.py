"""Conditions, actions and functions: finding the definition or macro that a call means, and compiling it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cas_ruta.engine import registry
from cas_ruta.engine.compiler import assignments, expressions, paths
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch, negation
from cas_ruta.engine.compiler.references import Lookup, bases, resolve, variable_of
from cas_ruta.engine.compiler.scope import Label, Macro, Variable
from cas_ruta.engine.compiler.signatures import WrongCount, bind, signature
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.compiler.unit import Deed
from cas_ruta.engine.registry import Definition, Role
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import Diagnostic, ScriptError
from cas_ruta.language import nodes
from cas_ruta.language.nodes import Expression

MAX_MACRO_DEPTH = 30
MAX_MACRO_USES = 100_000


def _use(site: Site, definition: Definition, values: list[Any]) -> Any:
    if signature(definition).is_inline:
        return definition.function(site, *values)
    site.note_change(definition.changes)
    site.unit.effects.is_slow = True
    return site.call(definition.function, *values)


def compile_call(site: Site, role: Role, name: nodes.Name, arguments: Sequence[Expression]) -> Any:
    """Gives None after reporting a mistake, or for an action that has emitted its own code."""
    forms = registry.forms(role, name.text)
    if not forms:
        return _unknown(site, role, name)
    try:
        return bind(site, forms, arguments, lambda definition, values: _use(site, definition, values))
    except (WrongCount, Mismatch) as problem:
        usage = "Use " + " or ".join(f"{name.text}({signature(each)})" for each in forms) + "."
        if isinstance(problem, Mismatch):
            site.error(
                "wrong-argument", f"{name.text} needs {problem.wanted} here", problem.node, problem.hint or usage
            )
        else:
            site.error("wrong-argument", f"{name.text} does not take these {len(arguments)} argument(s)", name, usage)
    return None


def _unknown(site: Site, role: Role, name: nodes.Name) -> None:
    hint = did_you_mean(name.text, [*registry.names(role), *(each for kind, each in site.scope.macros if kind == role)])
    if role == "condition" and registry.forms("action", name.text):
        hint = f"{name.text} is an action; it goes after `->`."
    elif role == "action" and registry.forms("condition", name.text):
        hint = f"{name.text} is a condition; it goes before `->`."
    hint = hint or f"If it is a Java extension, write it in Python and register it with cas_ruta.extend.{role}."
    site.error(f"unknown-{role}", f'there is no {role} "{name.text}"', name, hint)


def result_kind(site: Site, node: nodes.Call) -> Kind | None:
    forms = registry.forms("function", node.name.text)
    return signature(forms[0]).result if forms else None


def function(site: Site, node: nodes.Call, wanted: Kind) -> Code:
    kind = result_kind(site, node)
    fits = kind is wanted or (kind and ((kind.is_number and wanted.is_number) or (kind.item and wanted is Kind.LIST)))
    if not fits and registry.forms("function", node.name.text):
        raise Mismatch(node, wanted.value)
    code = compile_call(site, "function", node.name, node.arguments)
    return code if isinstance(code, Code) else Code(code or "None", kind or wanted)


# Conditions


def _without_minus(node: Expression) -> Expression | None:
    """In `-a.size > 3` the sign negates the whole condition."""
    if isinstance(node, nodes.Binary) and (left := _without_minus(node.left)):
        return replace(node, left=left)
    return node.operand if isinstance(node, nodes.Minus) else None


def condition(site: Site, node: Expression) -> str:
    if inner := _without_minus(node):
        return negation(condition(site, inner))
    if isinstance(node, nodes.Call) and not registry.forms("function", node.name.text):
        if macro := site.scope.macros.get(("condition", node.name.text)):
            return _macro_condition(site, macro, node)
        code = compile_call(site, "condition", node.name, node.arguments)
        guard = site.focus.guard if code and registry.forms("condition", node.name.text)[0].needs_annotation else None
        return f"({guard} and {code})" if guard else code or "False"
    try:
        if (
            isinstance(node, nodes.Binary)
            and expressions.is_comparison(node)
            and isinstance(node.left, nodes.Reference)
        ):
            resolved = resolve(site, node.left)
            if resolved.steps or (resolved.kind is None and len(node.left.parts) > 1):
                found, steps = bases(site, resolved, Lookup.ALIKE)
                if steps or resolved.kind is None:
                    return paths.holds(site, found, steps, node) if steps else found.code
        return expressions.expression(site, node, Kind.BOOLEAN).text
    except Mismatch as mismatch:
        is_type = mismatch.node is node and expressions.kind_of(site, node) is Kind.TYPE
        hint = "To mark it, put `->` before it; to test for it, use IS or PARTOF." if is_type else mismatch.hint
        wanted = "a condition" if mismatch.node is node else mismatch.wanted
        site.error("wrong-argument", f"{wanted} is needed here", mismatch.node, hint)
        return "False"


def combine(site: Site, tests: Sequence[str], any_of: bool = False) -> str:
    """Java evaluates all parts of AND and OR, which only shows if one has side effects."""
    if site.unit.effects.tests_have_effects:
        return f"{'any' if any_of else 'all'}([{', '.join(tests)}])"
    return f"({(' or ' if any_of else ' and ').join(tests)})"


def all_of(site: Site, conditions: Sequence[Expression]) -> str:
    return combine(site, [condition(site, each) for each in conditions])


def _macro_condition(site: Site, macro: Macro, node: nodes.Call) -> str:
    assert isinstance(macro.node, nodes.ConditionMacro)
    inner, stores = _enter_macro(site, macro, node)
    return f"({', '.join([*stores, all_of(inner, macro.node.conditions)])},)[-1]"


def _enter_macro(site: Site, macro: Macro, node: nodes.Call) -> tuple[Site, list[str]]:
    """The site for a macro's body, which sees the caller's labels, and the code that passes its arguments."""
    program, parameters = site.unit.program, macro.node.parameters
    program.macro_uses += 1
    if site.macro_depth >= MAX_MACRO_DEPTH or program.macro_uses > MAX_MACRO_USES:
        message = f"macros may nest {MAX_MACRO_DEPTH} deep and be used {MAX_MACRO_USES:,} times in all"
        raise ScriptError(Diagnostic("too-complex", message, node.span))
    if len(parameters) != len(node.arguments):
        usage = ", ".join(f"{each.kind.text} {each.name.text}" for each in parameters)
        message = f"{node.name.text} takes {len(parameters)} argument(s), not {len(node.arguments)}"
        site.error("wrong-argument", message, node, f"Use {node.name.text}({usage}).")
    scope, stores = replace(site.scope.inner(), macros=macro.known), []
    for place, parameter in enumerate(parameters):
        variable = program.new_variable(parameter.name.text, Kind[parameter.kind.text])
        for argument in node.arguments[place : place + 1]:
            try:
                if parameter.by_reference:
                    variable = variable_of(site, argument)
                else:
                    value = assignments.value_for_variable(site, variable, argument)
                    stores.append(f"V.__setitem__({variable.slot}, {value})")
                    site.unit.passed[f"V[{variable.slot}]"] = value
            except Mismatch as mismatch:
                message = f'{node.name.text} needs {mismatch.wanted} for "{variable.name}"'
                site.warn("wrong-argument", message, mismatch.node, mismatch.hint)
        scope.names[parameter.name.text] = variable
    return replace(site, scope=scope, macro_depth=site.macro_depth + 1), stores


# Actions


def action(site: Site, node: nodes.Action) -> None:
    label = site.scope.find(node.label.text) if node.label else None
    site = replace(site, label=label if isinstance(label, Label) else None)
    site.unit.effects.has_actions = True
    site.unit.deeds.append(Deed(node, site.step))
    try:
        match node.expression:
            case nodes.Call() as call if macro := site.scope.macros.get(("action", call.name.text)):
                assert isinstance(macro.node, nodes.ActionMacro)
                inner, stores = _enter_macro(site, macro, call)
                site.lines += stores
                for each in macro.node.actions:
                    action(inner, each)
            case nodes.Call() as call if not registry.forms("function", call.name.text):
                _emit_call(site, call.name, call.arguments)
            case nodes.Assignment() as assignment:
                _assign(site, assignment)
            case type:
                expressions.expression(site, type, Kind.TYPE)
                _emit_call(site, nodes.Name("MARK", span=type.span), [type])
    except Mismatch as mismatch:
        wanted = "an action or a type" if mismatch.node is node.expression else mismatch.wanted
        site.error("wrong-argument", f"{wanted} is needed here", mismatch.node, mismatch.hint)


def _emit_call(site: Site, name: nodes.Name, arguments: Sequence[Expression]) -> None:
    if code := compile_call(site, "action", name, arguments):
        site.emit_result(code)


def _assign(site: Site, node: nodes.Assignment) -> None:
    target = node.target
    variable = site.scope.find(str(target.parts[0])) if isinstance(target, nodes.Reference) else None
    if isinstance(variable, Variable) and isinstance(target, nodes.Reference) and len(target.parts) == 1:
        assignments.assign_variable(site, variable, node.value)
    else:
        assignments.assign_path(site, node)
