"""Makes a half-written script parse, by blanking what is broken. All else keeps its offset."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from cas_ruta.errors import Diagnostic, Source, Span
from cas_ruta.language import nodes
from cas_ruta.language.automaton import Failure, run
from cas_ruta.language.lexer import MAX_FINDINGS, Tokens, tokenize
from cas_ruta.language.lookahead import Lookahead, Vocabulary
from cas_ruta.language.outline import Outline
from cas_ruta.language.recovery import diagnose
from cas_ruta.language.tables import END

CONSTANTS = ("true", "false", "null")
# Each repair reads the script again, so a long script gets fewer before the rest of it is given up.
_CHARACTERS_TO_READ = 2_000_000
_IN_LINE = re.compile(r"[^\r\n]*")


class Mended(NamedTuple):
    tree: nodes.Script
    tokens: Tokens
    errors: list[Diagnostic]
    """The syntax errors of the text as it was."""

    @property
    def text(self) -> str:
        return self.tokens.source.text


def is_keyword(kind: str) -> bool:
    return kind.isalpha() and kind not in ("NAME", "TEXT", "FILE", "NUMBER")


def readable_tokens(source: Source) -> Tokens:
    """A string that is not closed is taken to end with its line, and left out."""
    tokens = tokenize(source)
    unclosed = [each.span.start for each in tokens.findings if each.code == "unclosed-string"]
    if not unclosed:
        return tokens
    start = next((at for at, text in zip(tokens.starts, tokens.texts, strict=True) if "\n" in text), unclosed[0])
    line = _IN_LINE.match(source.text, start)
    assert line
    return tokenize(Source(source.name, _blanked(source.text, [Span(source, *line.span())])))


def mend(source: Source, vocabulary: Vocabulary) -> Mended:
    lookahead = Lookahead(tokenize(source), vocabulary)
    result = run(lookahead, 0)
    errors = diagnose(lookahead, result) if isinstance(result, Failure) else _lexical_errors(lookahead.tokens)
    if not errors and not isinstance(result, Failure):
        return Mended(result, lookahead.tokens, [])
    text = _with_semicolons(readable_tokens(source).source.text, errors)
    repairs = min(MAX_FINDINGS, _CHARACTERS_TO_READ // len(text))
    while True:
        lookahead = Lookahead(tokenize(Source(source.name, text)), vocabulary)
        if lexical := _lexical_errors(lookahead.tokens):
            text = _blanked(text, [each.span for each in lexical])
            text = text if repairs > 0 else text[: lexical[0].span.start]
        elif isinstance(result := run(lookahead, 0), Failure):
            text = _repaired(lookahead, result.token, gives_up=repairs <= 0) if repairs > -MAX_FINDINGS else ""
        else:
            return Mended(result, lookahead.tokens, errors)
        repairs -= 1


def _lexical_errors(tokens: Tokens) -> list[Diagnostic]:
    return [each for each in tokens.findings if each.severity == "error"]


def _blanked(text: str, spans: Iterable[Span]) -> str:
    for span in spans:
        text = text[: span.start] + re.sub(r"[^\r\n]", " ", text[span.start : span.end]) + text[span.end :]
    return text


def _with_semicolons(text: str, errors: list[Diagnostic]) -> str:
    for end in (each.span.end for each in errors if each.code == "missing-semicolon"):
        if not text[end : end + 1].strip():
            text = f"{text[:end]};{text[end + 1 :]}"
    return text


def _repaired(lookahead: Lookahead, failed: int, gives_up: bool) -> str:
    """The text without the statement that fails or, if it ends inside blocks, with those closed."""
    tokens, outline, text = lookahead.tokens, Outline(lookahead), lookahead.tokens.source.text
    outline.advance(failed)
    inner = [each for each in outline.open if each.body != "block"]
    first, depth = inner[0].statement if inner else outline.statement, len(outline.open) - len(inner)
    if tokens.kinds[first] == END:
        return text[: tokens.starts[first]].ljust(len(text)) + "}" * max(depth, 1)
    if gives_up:
        return text[: tokens.starts[first]]
    while not _is_past(tokens, outline, first, depth):
        outline.advance(outline.position + 1)
    return _blanked(text, [tokens.span(first, outline.position - 1)])


def _is_past(tokens: Tokens, outline: Outline, first: int, depth: int) -> bool:
    """Whether the outline has left the statement. A keyword that begins a line begins another."""
    index = outline.position
    kind = tokens.kinds[index]
    if index == first:
        return False
    if kind == END or (is_keyword(kind) and kind not in CONSTANTS and tokens.begins_line(index)):
        return True
    return len(outline.open) <= depth and (outline.statement == index or outline.closes_body)
