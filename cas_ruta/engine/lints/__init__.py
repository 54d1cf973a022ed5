"""Finds likely mistakes in scripts that compile. A pass says nothing where it is unsure."""

from __future__ import annotations

from cas_ruta.engine.lints.invisible import invisible_elements, markup_without_seeder
from cas_ruta.engine.lints.java_syntax import unreadable_in_java
from cas_ruta.engine.lints.macros import unused_macros
from cas_ruta.engine.lints.quantifiers import misleading_quantifiers
from cas_ruta.engine.lints.spelling import forgotten_semicolons, misbound_conditions, misleading_literals
from cas_ruta.engine.lints.windows import skipping_literals
from cas_ruta.engine.program import Program

_PASSES = (
    forgotten_semicolons,
    misbound_conditions,
    misleading_literals,
    misleading_quantifiers,
    invisible_elements,
    markup_without_seeder,
    skipping_literals,
    unused_macros,
    unreadable_in_java,
)


def lint(program: Program) -> None:
    for each in _PASSES:
        program.diagnostics += list(each(program))
