"""All that one script's text tells by itself."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache

import cas_ruta.builtins  # noqa: F401
from cas_ruta.assist.mending import mend, readable_tokens
from cas_ruta.assist.places import Places
from cas_ruta.assist.symbols import Declaration, Symbol, declarations, flattened
from cas_ruta.engine import registry
from cas_ruta.errors import RutaError, Source
from cas_ruta.language.lookahead import Vocabulary
from cas_ruta.language.nodes import Rule

_CACHED_SCRIPTS = 128


def vocabulary() -> Vocabulary:
    """With the installed extensions. One that cannot be loaded is reported when a script needs it."""
    with suppress(RutaError, OSError):
        registry.load_plugins()
    return registry.vocabulary()


class Script:
    """Declarations come from the statements that parse; uses come from the tokens, so broken ones count too."""

    def __init__(self, source: Source, words: Vocabulary) -> None:
        self.source, self._words = source, words
        self.mended = mend(source, words)
        self.tokens = readable_tokens(source) if self.mended.errors else self.mended.tokens
        self.outline = list(declarations(self.mended.tree.statements))
        self.declared: dict[str, list[Declaration]] = defaultdict(list)
        for each in flattened(self.outline):
            self.declared[each.symbol.name].append(each)

    @cached_property
    def places(self) -> Places:
        unended = (each.span.start for each in self.mended.errors if each.code == "missing-semicolon")
        restarts = {self.token_at(each) + 1 for each in unended}
        restarts |= {
            self.token_at(each.span.start) for each in self.mended.tree.statements if not isinstance(each, Rule)
        }
        # Without its `;`, the last statement is one that is being written.
        return Places(self.tokens, self._words, restarts - {len(self.tokens.kinds) - 1})

    @cached_property
    def labels(self) -> dict[int, dict[str, int]]:
        """By rule and name, the token that first gives the label."""
        found: dict[int, dict[str, int]] = defaultdict(dict)
        for index, kind in enumerate(self.tokens.kinds):
            if kind == ":" and self.tokens.kinds[index - 1] == "NAME":
                found[self.places[index].rule].setdefault(self.tokens.texts[index - 1], index - 1)
        return found

    def label(self, name: str, index: int) -> Symbol | None:
        token = self.labels[self.places[index].rule].get(name)
        return (
            None if token is None else Symbol("label", name, self.source.name, self.tokens.starts[token], "", "label")
        )

    def visible(self, name: str, kinds: tuple[str, ...], offset: int) -> Declaration | None:
        """The innermost declaration of a name that holds at an offset."""
        fitting = [
            each
            for each in self.declared.get(name, ())
            if each.symbol.kind in kinds and (each.scope is None or each.scope.start <= offset < each.scope.end)
        ]
        return max(fitting, key=lambda each: each.scope.start if each.scope else -1, default=None)

    def token_at(self, offset: int) -> int:
        """The last token that starts at or before an offset, or -1."""
        return bisect_right(self.tokens.starts, offset, hi=len(self.tokens.starts) - 1) - 1


def read_script(source: Source) -> Script:
    return _reader_for(source.name)(source, vocabulary())


@lru_cache(_CACHED_SCRIPTS)
def _reader_for(file: str) -> Callable[[Source, Vocabulary], Script]:
    """It remembers only a file's latest text, since each key press makes a new one."""
    return lru_cache(1)(Script)
