"""Runs the LALR tables over tokens."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from cas_ruta.errors import Span
from cas_ruta.language import tables
from cas_ruta.language.builder import Builder, Refusal
from cas_ruta.language.depth import SHALLOW, allow_frames
from cas_ruta.language.lexer import CLOSERS, OPENERS
from cas_ruta.language.lookahead import READINGS, Lookahead, Test
from cas_ruta.language.nodes import Script

MAX_NESTING = 50


class Choice(NamedTuple):
    """What a state does with a token that it can read in several ways."""

    readings: list[tuple[Test, int]]
    otherwise: int | None


class Reduction(NamedTuple):
    symbol: str
    size: int
    build: Callable[..., Any] | None
    arguments: list[int | None]


class Failure(NamedTuple):
    """The token at which parsing stopped, and either the terminals that would have fitted or another reason."""

    token: int
    expected: frozenset[str] = frozenset()
    refusal: Refusal | None = None


@cache
def _machine() -> tuple[list[dict[str, Any]], list[Reduction]]:
    grammar = tables.load()
    states: list[dict[str, Any]] = [dict(state) for state in grammar.states]
    for state in states:
        for kind, readings in READINGS.items():
            plain = state.get(kind)
            others = [(test, state[name]) for name, test in readings.items() if state.get(name, plain) != plain]
            if others:
                state[kind] = Choice(others, plain)
    reductions = [
        Reduction(each.symbol, each.size, getattr(Builder, each.builder) if each.builder else None, each.arguments)
        for each in grammar.productions
    ]
    return states, reductions


def run(lookahead: Lookahead, index: int) -> Script | Failure:
    """Parses the tokens from `index` on as a script."""
    table, reductions = _machine()
    tokens, builder = lookahead.tokens, Builder(lookahead)
    source, kinds, texts, starts = tokens.source, tokens.kinds, tokens.texts, tokens.starts
    # Three stacks of one height: the state, value and first token of each symbol.
    states, firsts = [0], [index]
    values: list[Any] = [None]
    kind, end, nesting = kinds[index], starts[index], 0
    try:
        while True:
            action = table[states[-1]].get(kind)
            if type(action) is Choice:
                action = _choose(action, lookahead, index, firsts[-1])
            if action is None:
                return Failure(index, _expected(states))
            if action >= 0:
                if kind in OPENERS:
                    nesting += 1
                    if nesting > SHALLOW:
                        allow_frames()
                    if nesting > MAX_NESTING:
                        raise Refusal("too-deep", f"brackets nest more than {MAX_NESTING} deep", tokens.span(index))
                elif kind in CLOSERS:
                    nesting -= 1
                states.append(action)
                values.append(texts[index])
                firsts.append(index)
                end = starts[index] + len(texts[index])
                index += 1
                kind = kinds[index]
                continue
            symbol, size, build, arguments = reductions[~action]
            if size > 1:
                parts = [None if place is None else values[place - size] for place in arguments]
                value = build(builder, Span(source, starts[firsts[-size]], end), *parts) if build else parts[0]
                del states[1 - size :], values[1 - size :], firsts[1 - size :]
                values[-1] = value
            elif size == 0:  # Only a script can be empty.
                return builder.script(Span(source, 0, 0), None, None, None)
            elif build:
                parts = [None if place is None else values[-1] for place in arguments]
                values[-1] = build(builder, Span(source, starts[firsts[-1]], end), *parts)
            if symbol == "script":
                script: Script = values[-1]
                return script
            states[-1] = table[states[-2]][symbol]
    except Refusal as refusal:
        return Failure(index, refusal=refusal)


def _choose(choice: Choice, lookahead: Lookahead, index: int, left: int) -> int | None:
    for test, action in choice.readings:
        if test(lookahead, index, left):
            return action
    return choice.otherwise


def _expected(states: list[int]) -> frozenset[str]:
    """The terminals that can come next. A state lists more than those, since it stands for several contexts."""
    grammar = tables.load()

    def fits(terminal: str) -> bool:
        height, state = len(states) - 1, states[-1]
        while (action := grammar.states[state].get(terminal)) is not None:
            if action >= 0 or (production := grammar.productions[~action]).symbol == "script":
                return True
            height -= production.size - 1
            state = grammar.states[states[height - 1]][production.symbol]
        return False

    return frozenset(filter(fits, {*grammar.literals, *grammar.patterns, tables.END}))
