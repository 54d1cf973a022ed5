"""Blocks and whole scripts: their variables, macros and statements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from cas_ruta.engine.compiler import calls, expressions
from cas_ruta.engine.compiler.code import Kind, Mismatch
from cas_ruta.engine.compiler.references import resolve, why_unresolved
from cas_ruta.engine.compiler.rules import RuleCompiler
from cas_ruta.engine.compiler.scope import Macro, Scope, Variable
from cas_ruta.engine.compiler.signatures import Given
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.compiler.unit import Unit
from cas_ruta.engine.program import Program
from cas_ruta.engine.runtime.body import Apply, BlockBody
from cas_ruta.language import nodes

Body = Annotated[BlockBody, Given(lambda site: site.unit.constant(site.body))]


def compile_body(
    program: Program,
    scope: Scope,
    statements: Sequence[nodes.Statement],
    body: BlockBody,
    anchor_name: str | None = None,
) -> None:
    """Fills in a block's body. Its variables are known in all of it, and a macro from where it is defined."""
    body.scope = scope
    program.bodies[body] = statements
    for each in statements:
        if isinstance(each, nodes.Variables):
            _declare(program, scope, each, body)
    for each in statements:
        if isinstance(each, nodes.ConditionMacro | nodes.ActionMacro):
            role = "condition" if isinstance(each, nodes.ConditionMacro) else "action"
            scope.macros = {**scope.macros, (role, each.name.text): Macro(each, scope.macros)}
        elif isinstance(each, nodes.Block):
            body.statements.append(_compile_block(program, scope, each))
        elif isinstance(each, nodes.Rule | nodes.ActionRule | nodes.RegexRule):
            body.statements.append(RuleCompiler(program, scope, anchor_name).statement(each))


def _declare(program: Program, scope: Scope, node: nodes.Variables, body: BlockBody) -> None:
    kind, site = Kind[node.kind], Site(Unit(program, node.span), scope)
    for name in node.names:
        if name.text in scope.names and kind.item is None and not kind.name.startswith("WORD"):
            site.error("declared-twice", f'the variable "{name.text}" is already declared', name)
        variable = program.new_variable(name.text, kind)
        variable.initial = node.value
        if node.value and not kind.name.startswith("WORD"):
            _initialise(site, variable, node.value)
            body.lists += [variable.slot] if kind.item else []
        scope.names[name.text] = variable


def _initialise(site: Site, variable: Variable, node: nodes.Expression) -> None:
    program = site.unit.program
    if variable.kind is Kind.TYPE and isinstance(node, nodes.Reference) and not (name := resolve(site, node)).kind:
        # As in Java, this is an error only once the value is read.
        variable.flaw = why_unresolved(site, name)
        return program.diagnostics.append(replace(variable.flaw, severity="warning"))
    try:
        value = expressions.expression(site, node, variable.kind)
    except Mismatch as mismatch:
        return site.error("wrong-argument", f'"{variable.name}" needs {mismatch.wanted}', mismatch.node, mismatch.hint)
    if value.is_constant:
        program.initial_values[variable.slot] = value.value
    elif variable.kind not in (Kind.ANNOTATION, Kind.ANNOTATIONLIST):
        code = f"list({value})" if variable.kind.item else value.text
        program.initialisers.append((variable.slot, site.unit.build([f"return {code}"])))
    return None


def _compile_block(program: Program, scope: Scope, node: nodes.Block) -> Apply:
    inner, body = scope.inner(), BlockBody()
    body.head, head = RuleCompiler(program, scope).head(node.head)
    name, is_loop = node.name, node.kind.text == "FOREACH"
    if name and is_loop:
        variable = inner.names[name] = program.new_variable(name, Kind.ANNOTATION)
        variable.annotation_type, body.variable = head.annotation_type, variable.slot
    compile_body(program, inner, node.body, body, name if is_loop else None)
    site = replace(Site(Unit(program, node.head.span), scope), body=body)
    code: Any = calls.compile_call(site, "block", node.kind, node.arguments)
    body.apply = site.unit.build([f"return {code}"])
    if name:
        program.blocks[scope.module.name][name] = body
    return body.apply
