"""What follows each edit: the problems in the script, the annotations in the document, and completions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache
from time import perf_counter
from typing import Any

from cas_ruta.analysis.evaluation.comparing import RUTA_TYPES
from cas_ruta.analysis.probes import parsed
from cas_ruta.cas.declarations import ANNOTATION, DOCUMENT_ANNOTATION
from cas_ruta.engine.failures import RuleError
from cas_ruta.engine.program import Program
from cas_ruta.errors import Diagnostic, RutaError, ScriptError, Source
from cas_ruta.java.strings import UnitIndex
from cas_ruta.workbench.project import edited_offsets
from cas_ruta.workbench.work import Json, Work, marks_of


def annotate(work: Work) -> Json:
    """`marks` is None if the script could not be run."""
    result: Json = {"marks": None}
    problems: list[Diagnostic] = []
    try:
        program = work.compiler.program
        problems, result = list(program.diagnostics), result | _about(work, program)
        if work.document:
            with work.opened() as (document, runner):
                problems, result = list(runner.program.diagnostics), result | _about(work, runner.program)
                started = perf_counter()
                runner.run(document)
                result |= {"seconds": perf_counter() - started, "marks": marks_of(document)}
    except ScriptError as error:
        problems += error.diagnostics
    except RuleError as error:
        problems.append(error.diagnostic)
    except RutaError as error:
        result["failure"] = str(error)
    return result | {"problems": list(_described(work, dict.fromkeys(problems)))}


def check_syntax(work: Work, name: str, text: str) -> Json:
    """For a script that is not run, such as one of constraints, whose types only the documents know."""
    try:
        parsed(Source(name, text))
    except ScriptError as error:
        return {"problems": list(_described(work, error.diagnostics))}
    return {"problems": []}


def complete(work: Work, name: str, text: str, offset: int) -> Json:
    from cas_ruta.assist import completion

    found = completion.complete(text, UnitIndex(text).to_point(offset), work.project.path(name))
    return {"options": list(map(asdict, found))}


def _about(work: Work, program: Program) -> Json:
    """`types` are those that a user can annotate with, each with its features' primitive kinds."""
    types: dict[str, Any] = {
        kind.name: {name: each.range.primitive for name, each in kind.features.items()}
        for kind in program.schema.typesystem
        if kind.is_annotation and kind.name not in {*RUTA_TYPES, ANNOTATION, DOCUMENT_ANNOTATION}
    }
    return {"types": types, "scripts": [work.project.name_of(each.tree.span.source.name) for each in program.scripts]}


def _described(work: Work, problems: Iterable[Diagnostic]) -> Iterator[Json]:
    offsets_in, name_of = cache(edited_offsets), cache(work.project.name_of)
    for each in problems:
        span, offset = each.span, offsets_in(each.span.source.text)
        place = {"script": name_of(span.source.name), "line": span.line, "begin": offset(span.start)}
        yield place | {"end": offset(span.end), "severity": each.severity, "message": each.message, "hint": each.hint}
