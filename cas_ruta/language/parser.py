"""From a script's text to its syntax tree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from cas_ruta.errors import Diagnostic, ScriptError, Source
from cas_ruta.language.automaton import Failure, run
from cas_ruta.language.lexer import Tokens, tokenize
from cas_ruta.language.lookahead import Lookahead, Vocabulary
from cas_ruta.language.lookalikes import lookalikes
from cas_ruta.language.nodes import Script

__all__ = ["Vocabulary", "parse", "parse_tokens", "report_warnings"]


def parse(source: Source, vocabulary: Vocabulary, warn: Callable[[Diagnostic], None] | None = None) -> Script:
    """Raises `ScriptError` with all syntax errors. `warn` hears of skipped text and of lookalikes in strings."""
    tokens = tokenize(source)
    script = parse_tokens(tokens, vocabulary)
    if warn:
        report_warnings(tokens, warn)
    return script


def report_warnings(tokens: Tokens, warn: Callable[[Diagnostic], None]) -> None:
    for finding in tokens.findings:
        warn(replace(finding, message=f"{finding.message} and is ignored"))
    for finding in lookalikes(tokens):
        warn(finding)


def parse_tokens(tokens: Tokens, vocabulary: Vocabulary) -> Script:
    lookahead = Lookahead(tokens, vocabulary)
    result = run(lookahead, 0)
    if isinstance(result, Failure):
        from cas_ruta.language.recovery import diagnose  # A correct script need not wait for this import.

        raise ScriptError(*diagnose(lookahead, result))
    if errors := [finding for finding in tokens.findings if finding.severity == "error"]:
        raise ScriptError(*errors)
    return result
