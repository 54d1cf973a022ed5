"""Finds all of a script's syntax errors: after each, parsing starts afresh at the next statement."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from cas_ruta.errors import Diagnostic, Span
from cas_ruta.language.automaton import Failure, run
from cas_ruta.language.lexer import CLOSERS, MAX_FINDINGS, OPENERS, Tokens
from cas_ruta.language.lookahead import Lookahead
from cas_ruta.language.mistakes import Situation, explain
from cas_ruta.language.outline import Outline
from cas_ruta.language.tables import END

_LINES_TO_TRY = 3
_TOKENS_AHEAD = 200


def diagnose(lookahead: Lookahead, failure: Failure) -> list[Diagnostic]:
    errors = {error.span.start: error for error in _syntax_errors(lookahead, failure)}
    # After an open string, what is quoted and what is not have changed places.
    last = min((start for start, error in errors.items() if error.code == "unclosed-string"), default=None)
    errors |= {each.span.start: each for each in lookahead.tokens.findings if each.severity == "error"}
    return [errors[start] for start in sorted(errors) if last is None or start <= last][:MAX_FINDINGS]


def _syntax_errors(lookahead: Lookahead, failure: Failure) -> Iterator[Diagnostic]:
    tokens, outline = lookahead.tokens, Outline(lookahead)
    start = reported = 0
    while reported < MAX_FINDINGS:
        outline.advance(failure.token)
        brackets = outline.open[_opened_before(outline, start) :]
        statement = max(start, outline.statement)
        situation = Situation(lookahead, failure, statement, brackets, outline.in_block_head)
        if _is_echo(situation, outline):
            ends_block = outline.closes_body and outline.open[-1].body == "block"
            resume = failure.token + 1 if ends_block else _after_statement(tokens, failure.token)
        else:
            reported += 1
            resume = _after_statement(tokens, failure.token)
            if causes := _lexical_causes(tokens, statement, resume - 1):
                yield from causes
            elif (split := _forgotten_end(situation, outline)) is not None:
                yield Diagnostic("missing-semicolon", "expected `;` after this", tokens.span(split - 1))
                resume = outline.statement = split
            else:
                yield explain(situation)
        if END in (tokens.kinds[failure.token], tokens.kinds[resume - 1]):
            return
        result = run(lookahead, start := resume)
        if not isinstance(result, Failure):
            return
        failure = result


def _opened_before(outline: Outline, start: int) -> int:
    count = len(outline.open)
    while count and outline.open[count - 1].token >= start:
        count -= 1
    return count


def _after_statement(tokens: Tokens, index: int) -> int:
    while tokens.kinds[index] not in (";", END):
        index += 1
    return index + 1


def _is_echo(situation: Situation, outline: Outline) -> bool:
    """Whether a bracket only seems stray because it opened before an earlier error."""
    if situation.kind not in CLOSERS or situation.brackets or situation.failure.refusal:
        return False
    return situation.at_start if outline.closes_body else situation.kind in outline.owed


def _lexical_causes(tokens: Tokens, first: int, last: int) -> list[Diagnostic]:
    """A skipped character or an open string in a statement explains its failure better than the grammar can."""
    start = tokens.span(first - 1).end if first else 0
    end = len(tokens.source.text) if tokens.kinds[last] == END else tokens.starts[last]
    skipped = [
        replace(finding, severity="error")
        for finding in tokens.findings
        if start <= finding.span.start < end and finding.severity == "warning" and finding.span.text.strip()
    ]
    is_unpaired = any(finding.code == "unclosed-string" for finding in tokens.findings)
    newline = tokens.source.newline
    for index in range(first, last):
        line, is_broken, _ = tokens.texts[index].partition(newline)
        if is_broken and (is_unpaired or ";" in line):
            span = Span(tokens.source, tokens.starts[index], tokens.starts[index] + len(line))
            hint = f"A `{line[0]}` is missing. Inside a string, `\\{line[0]}` is a quote and `\\\\` a backslash."
            return [*skipped[:1], Diagnostic("unclosed-string", "this string is not closed on its line", span, hint)]
    return skipped[:1] + [finding for finding in skipped[1:] if finding.code == "unclosed-string"]


def _forgotten_end(situation: Situation, outline: Outline) -> int | None:
    """The token before which a `;` would mend the statement."""
    tokens, failed = situation.tokens, situation.failure.token
    if ";" in situation.failure.expected and not situation.at_start:
        if situation.kind == END or outline.closes_body:
            return failed
        if situation.is_keyword and _semicolon_helps(situation, failed):
            return failed
    candidates, depth = [], 0
    for index in range(situation.statement + 1, failed + 1):
        depth += (tokens.kinds[index - 1] in OPENERS) - (tokens.kinds[index - 1] in CLOSERS)
        if depth == 0 and tokens.begins_line(index):
            candidates.append(index)
    return next((split for split in candidates[: -_LINES_TO_TRY - 1 : -1] if _semicolon_helps(situation, split)), None)


def _semicolon_helps(situation: Situation, split: int) -> bool:
    tokens, first, failed = situation.tokens, situation.statement, situation.failure.token
    last = min(failed + _TOKENS_AHEAD, len(tokens.kinds) - 1)
    mended = Tokens(
        tokens.source,
        [*tokens.kinds[first:split], ";", *tokens.kinds[split:last], END],
        [*tokens.texts[first:split], ";", *tokens.texts[split:last], ""],
        [*tokens.starts[first : split + 1], *tokens.starts[split : last + 1]],
    )
    result = run(situation.lookahead.over(mended), 0)
    return not isinstance(result, Failure) or first + result.token > failed + 1
