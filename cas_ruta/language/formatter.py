"""Lays a script out in one style. Only the space between tokens changes, so the meaning cannot."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator

from cas_ruta.errors import Diagnostic, ScriptError, Source, Span
from cas_ruta.language.layout import Gap, Word, render
from cas_ruta.language.lexer import Tokens, tokenize
from cas_ruta.language.parser import Vocabulary, parse_tokens
from cas_ruta.language.printer import Printer

WIDTH = 100

_LINE_END = re.compile(r"\r\n?|\n")
_UNRECORDED = ("{", "}", ",", "=")
"""The tree has no trace of empty braces, of the last comma in `CREATE(T, 1,)` or of `=` in `WORDTABLE t = ;`."""


def format_script(source: Source, vocabulary: Vocabulary) -> str:
    """Keeps comments, single blank lines and the spelling of literals. Lines end in LF."""
    tokens = tokenize(source)
    printed = Printer().words_of(parse_tokens(tokens, vocabulary))
    text = render(list(_with_comments(tokens, _as_written(tokens, printed))), WIDTH)
    return text and text + "\n"


def _as_written(tokens: Tokens, printed: list[Word]) -> Iterator[Word]:
    """One word for each token, `END` included."""
    pending = deque([*printed, Word("", Gap.BREAK)])
    for kind, text in zip(tokens.kinds, tokens.texts, strict=True):
        if kind in _UNRECORDED and text != pending[0].text:
            yield Word(text, Gap.SPACE if kind == "=" else Gap.NONE)
        else:
            pending[0].text = text
            yield pending.popleft()


def _with_comments(tokens: Tokens, words: Iterator[Word]) -> Iterator[Word]:
    """A comment stays on the line of the token before it or, if it began a line, before the token after it."""
    comments = deque(tokens.comments)
    source, end = tokens.source, 0
    for word, start in zip(words, [*tokens.starts[:-1], len(tokens.source.text)], strict=True):
        has_own_line = must_break = False
        while comments and comments[0].start < start:
            span = comments.popleft()
            line_ends = _line_ends(Span(source, end, span.start))
            begins_line = bool(line_ends) or not end
            text = "\n".join(line.rstrip() for line in _LINE_END.split(span.text))
            must_break = text.startswith("//")
            gap = Gap.BREAK if begins_line else Gap.SPACE
            yield Word(text, gap, after_blank_line=line_ends > 1, may_overhang=must_break)
            has_own_line |= begins_line
            end = span.end
        line_ends = _line_ends(Span(source, end, start))
        if must_break or (has_own_line and line_ends):
            word.gap = Gap.BREAK
        elif has_own_line and not word.outdent:
            word.gap = Gap.SPACE
        word.after_blank_line = line_ends > 1 and word.gap is Gap.BREAK
        end = start + len(word.text)
        if word.text:
            yield word


def _line_ends(gap: Span) -> int:
    """The number of line ends between two tokens or comments. Refuses to lose anything visible."""
    text = gap.text
    if text.strip():
        for offset, character in enumerate(text, gap.start):
            if character.isprintable() and character != " ":
                message = "Ruta skips this text, and formatting would lose it"
                hint = "Remove it, complete it or make it a comment."
                raise ScriptError(Diagnostic("skipped-text", message, Span(gap.source, offset, offset + 1), hint))
    return len(_LINE_END.findall(text))
