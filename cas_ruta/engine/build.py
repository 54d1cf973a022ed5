"""Compiles a project."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cas_ruta.cas import Type, TypeSystem
from cas_ruta.engine.compiler.blocks import compile_body
from cas_ruta.engine.compiler.code import Kind
from cas_ruta.engine.compiler.scope import Scope, Variable
from cas_ruta.engine.lints import lint
from cas_ruta.engine.loader import Project
from cas_ruta.engine.program import Program
from cas_ruta.engine.runtime.body import BlockBody
from cas_ruta.engine.runtime.window import Window
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.engine.type_names import TypeNames
from cas_ruta.errors import Diagnostic, RutaError, Source, Span
from cas_ruta.java.numbers import parse_boolean, parse_double, parse_float, parse_int


def build(
    project: Project, typesystem: TypeSystem, engines: Mapping[str, Callable[..., Any]], is_for_running: bool = True
) -> Program:
    """The program can be run only if none of its `diagnostics` is an error."""
    program = Program(project, typesystem, engines, is_for_running)
    main: Scope | None = None
    for module, body in program.scripts.items():
        # An imported script also sees the main script's variables and types.
        names = TypeNames(
            module, typesystem, program.settings, program.diagnostics.append, main.types if main else None
        )
        scope = Scope(module, names, main)
        main = main or scope
        body.apply = _whole_script(body)
        compile_body(program, scope, module.tree.statements, body)
    for finish in program.when_compiled:
        finish()
    _override_variables(program)
    if program.settings.index_only_mentioned_types:
        _index_mentioned_types(program)
    lint(program)
    program.diagnostics = list(dict.fromkeys(program.diagnostics))
    return program


def _whole_script(body: BlockBody) -> Callable[[Window], int]:
    def apply(window: Window) -> int:
        body.enter(window)
        body.run(window)
        return 1

    return apply


def _index_mentioned_types(program: Program) -> None:
    settings = program.settings
    types = [*program.mentioned_types, *(each for each in program.overrides.values() if isinstance(each, Type))]
    names = (*(each.name for each in types), *settings.default_filtered_types, *settings.index_additionally)
    program.settings = replace(settings, index_only=names)


def _override_variables(program: Program) -> None:
    """As in Java, a name in `varNames` that the script does not declare is passed over."""
    main = program.project.main
    for name, text in zip(program.settings.var_names, program.settings.var_values, strict=True):
        block_name, _, short_name = name.rpartition(".")
        # As in Java, a script is not found by its package.
        has_package = any("." in each.name and name.startswith(f"{each.name}.") for each in program.scripts)
        body = None if has_package else program.find_block(main, block_name or main.name)
        variable = body.scope.names.get(short_name) if body else None
        span = Span(Source("varNames", name), 0, len(name))
        if isinstance(variable, Variable) and variable.kind in (Kind.WORDLIST, Kind.WORDTABLE):
            message = f'"{name}" is {variable.kind.value}, so its value is ignored'
            hint: str | None = 'Set a STRING variable, and name the file with it: WORDLIST names = "" + file;'
            program.diagnostics.append(Diagnostic("ignored-assignment", message, span, hint, "warning"))
        elif body and isinstance(variable, Variable):
            if item := variable.kind.item:
                value: Any = [_parse(body.scope, item, each.strip(), name) for each in text.split(",") if each]
            else:
                # As in Java, a TYPE variable stays unset if there is no such type.
                is_unknown = variable.kind is Kind.TYPE and not body.scope.types.find(text)
                value = None if is_unknown else _parse(body.scope, variable.kind, text, name)
            program.overrides[variable.slot] = value
        else:
            no_block = "Name the script without its package." if has_package else f'There is no block "{block_name}".'
            hint = did_you_mean(short_name, body.scope.names) if body else no_block
            message = f'the script declares no variable "{name}", so its value is ignored'
            program.diagnostics.append(Diagnostic("unknown-variable", message, span, hint, "warning"))


def _parse(scope: Scope, kind: Kind, text: str, name: str) -> Any:
    parsers: dict[Kind, Callable[[str], Any]] = {
        Kind.INT: parse_int,
        Kind.DOUBLE: parse_double,
        Kind.FLOAT: parse_float,
        Kind.STRING: str,
        Kind.BOOLEAN: parse_boolean,
        Kind.TYPE: lambda word: found if isinstance(found := scope.types.find(word), Type) else None,
    }
    value = parsers[kind](text) if kind in parsers else None
    if value is None:
        raise RutaError(f'varValues gives "{text}" for the variable {name}, which needs {kind.value}')
    return value
