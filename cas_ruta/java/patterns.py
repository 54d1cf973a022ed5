"""Java's regular expressions, run by the `regex` package on ordinary Python strings.

A `timeout` is in seconds; when it runs out, TimeoutError is raised.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice
from time import monotonic

import regex

from cas_ruta.java.pattern_syntax.lengths import is_plain_group
from cas_ruta.java.pattern_syntax.nodes import CharacterSet, Group, Literal, Node, Repeat
from cas_ruta.java.pattern_syntax.parser import Parser
from cas_ruta.java.pattern_syntax.reader import PatternError
from cas_ruta.java.pattern_syntax.writer import Writer
from cas_ruta.java.strings import from_units

__all__ = ["PatternError", "compile_pattern", "find_all", "prefix_test", "replace", "split"]

_CACHE_SIZE = 4096
_REPLACEMENT_PIECE = re.compile(
    r"\\(?P<escaped>.)|\$(?P<number>[0-9]+)|\$\{(?P<name>[a-zA-Z][a-zA-Z0-9]*)\}|(?P<text>[^\\$]+)|.", re.DOTALL
)


@lru_cache(maxsize=_CACHE_SIZE)
def compile_pattern(pattern: str, ignore_case: bool = False, *, dotall_multiline: bool = True) -> regex.Pattern[str]:
    """Compiles a Java pattern, or raises PatternError. `fullmatch` is Java's `matches`; for `find`, see `find_all`.

    By default the flags are Ruta's: DOTALL and MULTILINE. `ignore_case` covers all of Unicode, unlike `(?i)`.
    """
    return _compile(pattern, ignore_case, dotall_multiline)[0]


def prefix_test(pattern: str, ignore_case: bool) -> Callable[[str], object] | None:
    """A test that holds for each prefix of a text that the pattern matches. None if the pattern looks around."""
    compiled, is_plain = _compile(pattern, ignore_case, True)
    return partial(compiled.fullmatch, partial=True) if is_plain else None


@lru_cache(maxsize=_CACHE_SIZE)
def _compile(pattern: str, ignore_case: bool, dotall_multiline: bool) -> tuple[regex.Pattern[str], bool]:
    parser = Parser(from_units(pattern), ("ms" if dotall_multiline else "") + ("iu" if ignore_case else ""))
    tree = parser.parse()
    return regex.compile(Writer(parser.group_count).write(tree), regex.VERSION1, cache_pattern=False), _is_plain(tree)


def _is_plain(node: Node) -> bool:
    """Repeats in repeats are left out, since even a short prefix could take long."""
    match node:
        case Group(_, branches) if is_plain_group(node):
            return all(_is_plain(each) for branch in branches for each in branch)
        case Repeat(body, _, most, mode) if mode != "+":
            return isinstance(body, Literal | CharacterSet) or (most == 1 and _is_plain(body))
    return isinstance(node, Literal | CharacterSet)


@lru_cache(maxsize=_CACHE_SIZE)
def _further_on(pattern: regex.Pattern[str]) -> regex.Pattern[str]:
    return regex.compile(rf"(?!\G)(?:{pattern.pattern})", pattern.flags, cache_pattern=False)


def find_all(pattern: regex.Pattern[str], text: str, timeout: float | None = None) -> Iterator[regex.Match[str]]:
    """The matches of repeated `find()`. Unlike `finditer`, it never tries again where it found an empty match.

    The timeout is for the whole iteration, the caller's own work included.
    """
    deadline = None if timeout is None else monotonic() + timeout
    position = 0
    while True:
        for match in pattern.finditer(text, position, timeout=_time_left(deadline)):
            yield match
            start, position = match.span()
            if start == position:
                break
        else:
            return
        while start == position:
            later = _further_on(pattern).search(text, position, timeout=_time_left(deadline))
            if later is None:
                return
            yield later
            start, position = later.span()


def _time_left(deadline: float | None) -> float | None:
    if deadline is None:
        return None
    left = deadline - monotonic()
    if left <= 0:  # To `regex`, a negative timeout means none.
        raise TimeoutError("regex timed out")
    return left


def replace(pattern_text: str, text: str, replacement: str, count: int = 0, timeout: float | None = None) -> str:
    """`String.replaceAll`, or with a count of 1 `replaceFirst`. As there, a bad replacement fails only on a match."""
    pattern = compile_pattern(pattern_text, dotall_multiline=False)
    parts, position = [], 0
    for match in islice(find_all(pattern, text, timeout), count if count > 0 else None):
        parts.append(text[position : match.start()])
        for piece in _replacement_pieces(pattern, replacement):
            parts.append(piece if isinstance(piece, str) else match[piece] or "")
        position = match.end()
    return "".join(parts) + text[position:]


@lru_cache(maxsize=_CACHE_SIZE)
def _replacement_pieces(pattern: regex.Pattern[str], replacement: str) -> list[str | int]:
    """Texts and group numbers."""
    pieces: list[str | int] = []
    for piece in _REPLACEMENT_PIECE.finditer(replacement):
        if text := piece["text"] or piece["escaped"]:
            pieces.append(text)
        elif (digits := piece["number"]) and int(digits[0]) <= pattern.groups:
            number, used = int(digits[0]), 1
            while used < len(digits) and (longer := number * 10 + int(digits[used])) <= pattern.groups:
                number, used = longer, used + 1
            pieces += [number, digits[used:]]
        elif piece["name"] in pattern.groupindex:
            pieces.append(pattern.groupindex[piece["name"]])
        elif piece.lastgroup:
            raise PatternError(f"the pattern has no group {piece[0]}", replacement, piece.start())
        else:
            cause = f'in a replacement, write "\\{piece[0]}" for the character "{piece[0]}"'
            raise PatternError(cause, replacement, piece.start())
    return pieces


def split(pattern_text: str, text: str, timeout: float | None = None) -> list[str]:
    """`String.split`: groups add nothing, and empty parts at the end are dropped."""
    parts, position = [], 0
    for match in find_all(compile_pattern(pattern_text, dotall_multiline=False), text, timeout):
        if match.end() > 0:
            parts.append(text[position : match.start()])
            position = match.end()
    if not parts:
        return [text]
    parts.append(text[position:])
    while parts and not parts[-1]:
        parts.pop()
    return parts
