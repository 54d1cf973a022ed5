"""Report every problem that can be found in scripts without running them. Warnings fail the check too.

examples:
  cas-ruta check Main.ruta
  cas-ruta check script/*.ruta --typesystem TypeSystem.xml --json
  cas-ruta check . --ignore java-syntax
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from cas_ruta.cli.options import COMPILING, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import ruta_arguments
from cas_ruta.compilation import Recipe
from cas_ruta.errors import Diagnostic, InputError, RutaError, ScriptError, Span
from cas_ruta.projects import open_project, top_scripts


def add_arguments(parser: Parser) -> None:
    add_shared(parser, "scripts", "--json", *COMPILING, "--ignore")


def run(options: argparse.Namespace) -> int:
    # A script that several others import is reported once.
    by_text: dict[str, tuple[Diagnostic | RutaError, str]] = {}
    for script, main in _mains(options):
        try:
            source, name, given = open_project(script, **ruta_arguments(options) | {"main": main})
            found: Iterable[Diagnostic | RutaError] = _in_order(Recipe.of(source, name=name, **given).diagnose())
        except ScriptError as error:
            found = _in_order(error.diagnostics)
        except RutaError as error:
            found = [error]
        by_text |= {str(each): (each, script) for each in found if not _is_ignored(each, options.ignore)}
    records = [_record(*each) for each in by_text.values()]
    if options.json:
        print(json.dumps(records, indent=2))
    else:
        counts = Counter(each["severity"] for each in records)
        summary = ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in sorted(counts.items()))
        print(*by_text, f"{summary or 'No problems'} found.", sep="\n\n")
    return 1 if records else 0


def _is_ignored(finding: Diagnostic | RutaError, codes: list[str]) -> bool:
    """An error is never ignored, since the script would not run."""
    return isinstance(finding, Diagnostic) and finding.severity == "warning" and finding.code in codes


def _mains(options: argparse.Namespace) -> Iterator[tuple[str, str | None]]:
    """Of a project, every script is checked. Where its files cannot be read, loading it will say so."""
    for script in options.scripts:
        names: list[str] = []
        with suppress(RutaError):
            names = [] if options.main else top_scripts(script)
        yield from ((script, each) for each in names or [options.main])


def _in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda each: (each.span.source.name, each.span.start))


def _record(finding: Diagnostic | RutaError, script: str) -> dict[str, Any]:
    if isinstance(finding, Diagnostic):
        span = finding.span
        end = Span(span.source, span.end, span.end)
        place: tuple[Any, ...] = (span.source.name, span.line, span.column, end.line, end.column)
        content: tuple[Any, ...] = (finding.severity, finding.code, finding.message, finding.hint)
    else:
        file, line, cause = (
            (finding.file, finding.line, finding.cause) if isinstance(finding, InputError) else (script, None, finding)
        )
        place, content = (file, line, None, None, None), ("error", "cannot-load", str(cause), None)
    keys = ("file", "line", "column", "end_line", "end_column", "severity", "code", "message", "hint")
    return dict(zip(keys, (*place, *content), strict=True))
