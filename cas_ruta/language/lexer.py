"""Splits a script into tokens. Java Ruta skips what it cannot read; so do we, with a warning."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from cas_ruta.errors import Diagnostic, ScriptError, Source, Span
from cas_ruta.language import tables

MAX_CHARACTERS = 5_000_000
MAX_FINDINGS = 50
OPENERS = {"(": ")", "[": "]", "{": "}"}
CLOSERS = frozenset(OPENERS.values())

_ESCAPE = re.compile(r"""\\(?:[btnfr"'\\0-7]|u[0-9a-fA-F]{4}|(?P<unknown>.))""", re.DOTALL)
_NEGATED_CONDITION = re.compile(r"![A-Z]+\s*\(")
_TYPOGRAPHIC_QUOTES = frozenset("“”„‟«»‘’‚‛‹›´`″′")
_DASHES = frozenset("‐‑‒–—−→←")


@dataclass(slots=True)
class Tokens:
    """A script's tokens as columns, closed by `END`. The kind of a keyword or of punctuation is its text."""

    source: Source
    kinds: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    findings: list[Diagnostic] = field(default_factory=list)
    noted: Counter[str] = field(default_factory=Counter)

    def span(self, first: int, last: int | None = None) -> Span:
        last = first if last is None else last
        return Span(self.source, self.starts[first], self.starts[last] + len(self.texts[last]))

    def begins_line(self, index: int) -> bool:
        gap = self.source.text[self.span(index - 1).end : self.starts[index]] if index else "\n"
        return "\n" in gap or "\r" in gap

    def after_brackets(self, opener: int) -> int:
        """The token after the matching bracket. Expressions hold no `;`, so the search ends at one."""
        depth, index = 1, opener + 1
        while depth and (kind := self.kinds[index]) not in (";", tables.END):
            depth += (kind in OPENERS) - (kind in CLOSERS)
            index += 1
        return index


@cache
def _token_pattern() -> re.Pattern[str]:
    grammar = tables.load()
    punctuation = sorted((text for text in grammar.literals if not text.isidentifier()), key=len, reverse=True)
    alternatives = {
        "NAME": grammar.patterns["NAME"],
        "TEXT": grammar.patterns["TEXT"],
        "FILE": grammar.patterns["FILE"],
        "comment": grammar.patterns["COMMENT"],
        "unclosed": r"""(?s:(?:["']|/\*).*)""",
        "foreign_number": r"(?:0[xX][0-9a-fA-F]+[lL]?|[0-9]+[lL]|0[0-9]+(?![.0-9]))",
        "NUMBER": grammar.patterns["NUMBER"],
        "punctuation": "|".join(map(re.escape, ["<>", "^", *punctuation])),
        "stray": r"(?s:!.|.)",
        "end": r"\Z",
    }
    return re.compile(r"[ \t\f\r\n\ufeff]*(?:{})".format("|".join(f"(?P<{k}>{v})" for k, v in alternatives.items())))


def tokenize(source: Source) -> Tokens:
    if len(source.text) > MAX_CHARACTERS:
        message = f"the script is longer than {MAX_CHARACTERS:,} characters"
        hint = "Split it into several scripts, or move lists of words to a WORDLIST."
        raise ScriptError(Diagnostic("script-too-long", message, Span(source, 0, 0), hint))
    tokens = Tokens(source)
    kinds, texts, starts = tokens.kinds, tokens.texts, tokens.starts
    keywords = frozenset(tables.load().literals)
    for match in _token_pattern().finditer(source.text):
        kind = match.lastgroup or ""
        text, start = match[kind], match.start(kind)
        if kind == "punctuation":
            kind = text
        elif kind == "NAME":
            if text in keywords and kinds[-1:] != ["."] and not source.text.startswith(".", match.end()):
                kind = text
        elif kind == "end":
            break
        elif kind != "NUMBER":
            kind = _inspect(tokens, kind, Span(source, start, match.end()))
            if not kind:
                continue
        kinds.append(kind)
        texts.append(text)
        starts.append(start)
    starts.append(starts[-1] + len(texts[-1]) if starts else 0)
    kinds.append(tables.END)
    texts.append("")
    return tokens


def _inspect(tokens: Tokens, kind: str, span: Span) -> str:
    """Notes what is wrong with a match, and gives its kind as a token or "" if it is none."""
    text = span.text
    if kind in ("TEXT", "FILE"):
        _check_escapes(tokens, span)
        return kind
    if kind == "foreign_number":
        hint = "Write it in decimal digits, with no leading zero and no suffix."
        _note(tokens, "bad-number", f"Ruta does not read the number {text[:20]}", span, hint)
        return "NUMBER"
    if kind == "comment":
        tokens.comments.append(span)
        if text.startswith("/**"):
            _note(tokens, "doc-comment", "a comment cannot begin with `/**`", span, "Begin it with `/*` and a space.")
    elif kind == "unclosed":
        what, closer = ("comment", "*/") if text[0] == "/" else ("string", text[0])
        hint = f"It takes up the rest of the script. Close it with `{closer}`."
        _note(tokens, f"unclosed-{what}", f"this {what} is never closed", span, hint, "warning")
    else:
        _note_stray(tokens, span)
    return ""


def _check_escapes(tokens: Tokens, span: Span) -> None:
    # Java Ruta starts a new token after such a backslash and so reads the rest of the script inside out.
    for escape in _ESCAPE.finditer(span.source.text, span.start, span.end):
        if escape["unknown"]:
            shown = escape[0].strip()
            hint = f"Double the backslash: `\\{shown}`."
            hint = "Separate folders with `/`, also on Windows." if span.source.text[span.start] == "'" else hint
            _note(tokens, "bad-escape", f"`{shown}` is not an escape", Span(span.source, *escape.span()), hint)
            return


def _note_stray(tokens: Tokens, span: Span) -> None:
    text = span.text
    code, hint = "stray-character", "Remove it."
    shown = f"`{text}`" if text.isprintable() else f"the character U+{ord(text[0]):04X}"
    if text[0] == "!":
        hint = "To negate a condition, write `-` before it, or use NOT(...)."
        if _NEGATED_CONDITION.match(span.source.text, span.start):
            _note(tokens, code, "`!` does not negate a condition", span, hint)
            return
        shown = "`!`, which takes the next character with it,"
    elif text in _TYPOGRAPHIC_QUOTES:
        code, hint = "typographic-quote", "Use straight quotes: \"...\" for text, '...' for the name of a file."
    elif text.isspace():
        hint = "Write a plain space in its place."
    elif text in _DASHES:
        hint = "Write minus signs and arrows with a plain hyphen: `-`, `->`, `<-`."
    _note(tokens, code, f"{shown} means nothing in Ruta", span, hint, "warning")


def _note(
    tokens: Tokens, code: str, message: str, span: Span, hint: str, severity: Literal["error", "warning"] = "error"
) -> None:
    # Each severity has its own allowance, so that warnings never crowd out an error.
    if tokens.noted[severity] < MAX_FINDINGS:
        tokens.noted[severity] += 1
        tokens.findings.append(Diagnostic(code, message, span, hint, severity))
