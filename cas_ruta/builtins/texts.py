"""REGEXP, and testing the texts of many candidates at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from cas_ruta.engine.compiler import expressions
from cas_ruta.engine.compiler.code import Code, Kind, with_bulk
from cas_ruta.engine.compiler.regex_rules import pattern_code
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import BooleanCode, CoveredText, StringCode, Written
from cas_ruta.engine.registry import condition
from cas_ruta.engine.runtime.run import time_left
from cas_ruta.engine.runtime.sieve import BEYOND_ASCII, Bulk, Candidates, Mask, each_passes
from cas_ruta.java.patterns import compile_pattern, prefix_test

_UNKNOWN, _RULED_OUT, _POSSIBLE = range(3)
_WORTH_PREFIXES = 40  # With fewer candidates, the calls of numpy cost more than they save.


def _matches(text: str | None, pattern: str | None, ignore_case: bool) -> bool:
    if text is None or pattern is None:
        return False
    # Arguments by name cost the regex package more than a short match does.
    return compile_pattern(pattern, ignore_case).fullmatch(text, None, None, None, False, time_left()) is not None


class _Verdicts(dict[str | None, bool]):
    """Whether each short string matches one pattern. Most tokens of a text have been seen before."""

    LONGEST, MOST = 40, 20_000

    def __init__(self, pattern: str, ignore_case: bool) -> None:
        self._arguments = pattern, ignore_case
        self._may_start = prefix_test(pattern, ignore_case)
        self._prefixes: np.ndarray[Any, Any] | None = None

    def __missing__(self, text: str | None) -> bool:
        verdict = _matches(text, *self._arguments)
        if len(text or "") <= self.LONGEST:
            if len(self) >= self.MOST:
                self.clear()
            self[text] = verdict
        return verdict

    def of_covered(self, candidates: Candidates) -> Mask:
        """Most texts are ruled out by their first two characters, so that they need not be cut out and looked up."""
        if self._may_start is None or len(candidates.rows) < _WORTH_PREFIXES:
            return each_passes(self.__getitem__, candidates.texts())
        if self._prefixes is None:
            self._prefixes = np.zeros((BEYOND_ASCII + 1) << 8, np.uint8)
        keys = candidates.prefixes()
        marks = self._prefixes.take(keys)
        if not marks.all():
            for key in set(keys[marks == _UNKNOWN].tolist()):
                prefix = bytes(divmod(key, 256)).partition(bytes([BEYOND_ASCII]))[0].decode()
                self._prefixes[key] = _POSSIBLE if self._may_start(prefix) else _RULED_OUT
            marks = self._prefixes.take(keys)
        passes: Mask = marks == _POSSIBLE
        chosen = passes.nonzero()[0]
        passes[chosen] = each_passes(self.__getitem__, candidates.texts(chosen))
        return passes


@condition("REGEXP", "[text], pattern, [ignore_case]")
def regexp(
    site: Site,
    covered: CoveredText,
    pattern: Written,
    text: StringCode | None = None,
    ignore_case: BooleanCode | None = None,
) -> str:
    """The whole text of the match, or the given text, fits a Java regular expression. `.` also matches line breaks.

    `W{REGEXP("colou?r", true)}`
    """
    code = pattern_code(site, expressions.expression(site, pattern, Kind.STRING), pattern)
    ignore_case = ignore_case or site.constant(False, Kind.BOOLEAN)
    if not isinstance(code.value, str) or not ignore_case.is_constant:
        return site.call(_matches, text or covered, code, ignore_case)
    key = code.value, ignore_case.value
    if (verdicts := site.unit.program.shared.get(key)) is None:
        verdicts = site.unit.program.shared[key] = _Verdicts(*key)
    bulk = text_bulk(verdicts.__getitem__, text) if text else Bulk(verdicts.of_covered, is_costly=True)
    return with_bulk(f"{site.unit.constant(verdicts)}[{text or covered}]", bulk)


def text_bulk(accepts: Callable[[Any], bool], text: Code | None) -> Bulk | None:
    """A test on the covered text, or on the text of a feature, for many candidates at once."""
    if text is None:
        return Bulk(lambda each: each_passes(accepts, each.texts()), is_costly=True)
    path = text.column
    return (
        Bulk(lambda each: each_passes(accepts, each.values(path)), reads_features=True, is_costly=True)
        if path
        else None
    )
