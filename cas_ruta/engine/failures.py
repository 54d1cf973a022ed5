"""Traces an exception in generated code back to the rule and the place in the document."""

from __future__ import annotations

import re
from traceback import walk_tb

from cas_ruta.engine.compiler.unit import FILENAME
from cas_ruta.errors import Diagnostic, RutaError, ScriptError, Span

_OFFSET_REGISTER = re.compile(r"[bx](\d+)")


class RuleError(RutaError):
    """A rule failed on a document. `offset` is where it was matching, in UTF-16 units."""

    def __init__(self, diagnostic: Diagnostic, document: str, offset: int | None) -> None:
        super().__init__(diagnostic, document, offset)
        self.diagnostic, self.document, self.offset = diagnostic, document, offset

    def __str__(self) -> str:
        place = "" if self.offset is None else f" at offset {self.offset}"
        return f"{self.diagnostic}\n    In {self.document or 'the document'}{place}."


class TimeLimitError(RuleError):
    """A document took longer than the parameter `timeLimit` allows."""


def script_mistake(error: BaseException | None) -> str | None:
    """The mistake behind an error, if it stops each document that gets there in the same way."""
    while error is not None and not isinstance(error, ScriptError):
        error = error.__context__
    return str(error) if error else None


def locate(error: Exception, script: Span, document: str, time_limit: float) -> RuleError:
    span, offset = script, None
    for frame, _ in walk_tb(error.__traceback__):
        names = frame.f_locals
        if frame.f_code.co_filename == FILENAME and "statement" in names:
            offsets = [value for name, value in names.items() if _OFFSET_REGISTER.fullmatch(name) and value is not None]
            span, offset = (
                names["statement"],
                min((each for each in offsets if each >= 0), default=names["w"].annotation.begin),
            )
    if isinstance(error, ScriptError):
        return RuleError(error.diagnostics[0], document, offset)
    if isinstance(error, TimeoutError):
        hint = "Simplify the rule, or raise the limit with the parameter timeLimit (0 for none)."
        message = f"the document was stopped in this rule after its {time_limit:g} seconds"
        return TimeLimitError(Diagnostic("time-limit", message, span, hint), document, offset)
    if isinstance(error, RecursionError):
        return RuleError(
            Diagnostic("too-deep", "blocks or scripts call each other without end", span), document, offset
        )
    if isinstance(error, MemoryError):
        return RuleError(Diagnostic("rule-failed", "the memory ran out in this rule", span), document, offset)
    message = str(error) if isinstance(error, RutaError) else f"{type(error).__name__}: {error}"
    return RuleError(Diagnostic("rule-failed", message, span), document, offset)
