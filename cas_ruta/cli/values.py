"""The kinds of value that options take."""

from __future__ import annotations

import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection
from typing import Any

from cas_ruta.engine.suggestions import did_you_mean

_PORTS = range(1 << 16)


def whole_number(text: str) -> int:
    return int(_matched(r"\d+", text, "a whole number"))


def positive_number(text: str) -> int:
    return int(_matched(r"0*[1-9]\d*", text, "a whole number above 0"))


def seconds(text: str) -> float:
    return float(_matched(r"(\d+\.?\d*|\.\d+)(e-?\d+)?", text, "a number of seconds"))


def port(text: str) -> int:
    if not text.isdecimal() or int(text) not in _PORTS:
        raise ArgumentTypeError(f'"{text}" is not a number from 0 to {_PORTS[-1]}')
    return int(text)


def span(text: str) -> tuple[int, int]:
    begin, end = _matched(r"\d+:\d+", text, "of the form BEGIN:END").split(":")
    return int(begin), int(end)


def name_and_value(text: str) -> tuple[str, str]:
    name, value = _matched(r"[^=]+=.*", text, "of the form NAME=VALUE").split("=", 1)
    return name, value


def one_of(choices: Collection[str]) -> dict[str, Any]:
    """The details of an option that takes one of these words, in any letter case."""

    def choice(text: str) -> str:
        if text.lower() not in choices:
            hint = did_you_mean(text, choices) or ""
            raise ArgumentTypeError(f'"{text}" is not one of {", ".join(choices)}. {hint}'.rstrip())
        return text.lower()

    return {"choices": list(choices), "type": choice}


class Names(Action):
    """Collects names of types or features, which commas may separate."""

    def __call__(self, parser: ArgumentParser, options: Namespace, values: Any, flag: str | None = None) -> None:
        names = " ".join([values] if isinstance(values, str) else values).replace(",", " ").split()
        if not names:
            parser.error(f"{flag}: expected a name")
        if path := next((each for each in names if "/" in each or "\\" in each), None):
            parser.error(f'{flag}: "{path}" is a path, not a name. Put the inputs before {flag}.')
        setattr(options, self.dest, [*(getattr(options, self.dest) or ()), *names])


def _matched(pattern: str, text: str, kind: str) -> str:
    if not re.fullmatch(pattern, text, re.DOTALL):
        raise ArgumentTypeError(f'"{text}" is not {kind}')
    return text
