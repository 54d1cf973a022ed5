"""Characters in strings that a word processor or a web page put in place of the plain ones."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cas_ruta.errors import Diagnostic, Span
from cas_ruta.language.lexer import Tokens

# Strings also hold these characters on purpose, so each pattern asks for a sign that it is an accident.
_SUSPECTS = [
    (
        re.compile(r"(?<=\w)[\xa0\u2007\u202f](?=\w)"),
        "this is a no-break space, which does not match a plain one",
        "Write a plain space, unless the text has a no-break space too.",
    ),
    (
        re.compile(r"[“”„″](?=[^“”„″]*(?:->|;[ \t]*[\r\n]))"),
        "this typographic quote does not end the string, which takes in the rule after it",
        'Use a straight quote: ".',
    ),
]


def lookalikes(tokens: Tokens) -> Iterator[Diagnostic]:
    if tokens.source.text.isascii():
        return
    for kind, text, start in zip(tokens.kinds, tokens.texts, tokens.starts, strict=True):
        for pattern, message, hint in _SUSPECTS if kind == "TEXT" else ():
            if found := pattern.search(text):
                span = Span(tokens.source, start + found.start(), start + found.end())
                yield Diagnostic("lookalike", message, span, hint, "warning")
