"""Breaks a run of words into indented lines, after Oppen, "Prettyprinting" (1980)."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import Enum, auto

INDENT = 4


class Gap(Enum):
    """What may stand before a word."""

    NONE = auto()
    SPACE = auto()
    SPACE_OR_BREAK = auto()
    BREAK = auto()


class Wrap(Enum):
    """How a group that does not fit its line uses its gaps."""

    AS_NEEDED = auto()
    ALL = auto()


@dataclass(slots=True)
class Word:
    text: str
    gap: Gap = Gap.NONE
    opens: list[Wrap] = field(default_factory=list)
    """The groups that begin with this word. A group's later lines are indented one step more than its first."""
    closes: int = 0
    outdent: bool = False
    """At the start of a line, it is level with its group's first line."""
    after_blank_line: bool = False
    may_overhang: bool = False


@dataclass(slots=True)
class _Group:
    indent: int
    breaks_all: bool
    line: int
    """The line of the group's latest gap."""


def render(words: list[Word], width: int) -> str:
    stretches, group_lengths = _measure(words)
    pieces: list[str] = []
    groups = [_Group(-INDENT, False, 0)]
    line = indent = column = 0
    for index, word in enumerate(words):
        group = groups[-1]
        breaks = word.gap is Gap.BREAK
        if word.gap is Gap.SPACE_OR_BREAK:
            # What follows a wrapped part starts a line, or it would look like more of that part.
            breaks = group.breaks_all or group.line != line or column + 1 + stretches[index] > width
        if breaks and pieces:
            line += 1
            indent = column = group.indent + (0 if word.outdent else INDENT)
            pieces.append("\n" * (1 + word.after_blank_line) + " " * indent)
        elif word.gap is not Gap.NONE and pieces:
            pieces.append(" ")
            column += 1
        if word.gap not in (Gap.NONE, Gap.SPACE):
            group.line = line
        for wrap in word.opens:
            is_long = wrap is Wrap.ALL and column + group_lengths.get(index, 0) > width
            groups.append(_Group(indent, is_long, line))
        pieces.append(word.text)
        column += len(word.text)
        del groups[len(groups) - word.closes :]
    return "".join(pieces)


def _measure(words: list[Word]) -> tuple[dict[int, int], dict[int, float]]:
    """By first word, the length up to the next gap of the same or an outer group: for gaps and for `ALL` groups."""
    stretches: dict[int, int] = {}
    group_lengths: dict[int, float] = {}
    gaps: list[tuple[int, int, int]] = []  # The depth, word and offset of each whose length is not yet known.
    groups: list[tuple[int, int, int]] = []
    depth = offset = 0
    for index, word in enumerate([*words, Word("", Gap.BREAK)]):
        if word.gap not in (Gap.NONE, Gap.SPACE):
            is_forced = word.gap is not Gap.SPACE_OR_BREAK
            while gaps and (is_forced or gaps[-1][0] >= depth):
                _, first, start = gaps.pop()
                stretches[first] = offset - start
            while groups and (is_forced or groups[-1][0] > depth):
                group_depth, first, start = groups.pop()
                group_lengths[first] = offset - start if group_depth > depth else math.inf
            gaps.append((depth, index, offset + 1))
        offset += word.gap is not Gap.NONE
        for wrap in word.opens:
            depth += 1
            if wrap is Wrap.ALL:
                groups.append((depth, index, offset))
        offset += 0 if word.may_overhang else len(word.text)
        depth -= word.closes
    return stretches, group_lengths
