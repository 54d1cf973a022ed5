"""Reads a command line, and says what is wrong with it."""

from __future__ import annotations

import argparse
import re
from collections.abc import Container, Iterator, Sequence
from typing import Any, NoReturn

from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError

# What a user may try by analogy with another command, and what does that job here.
_COUNTERPARTS = {
    "--type": "--keep-type",
    "--types": "--keep-type",
    "--features": "--input-types",
    "--model": "--algorithm",
    "--algorithm": "--model",
}


class UsageError(RutaError):
    """The command line is wrong, whatever the files hold."""


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None = None, **details: Any) -> None:
        # An abbreviation would make `run --type Name` mean --typesystem.
        details |= {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
        super().__init__(prog, description=description, **details)
        self.sections = {title: self.add_argument_group(title) for title in ("input", "output", "script", "search")}

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        self.usage = self.usage or self._short_usage()
        flags = {flag: action for action in self._actions for flag in action.option_strings}
        arguments = list(_with_plurals(arguments, flags))
        for each in arguments:
            if each in ("--", "-h", "--help"):
                break
            if (found := re.fullmatch(r"(--[\w-]+)(=.*)?", each)) and found[1] not in flags:
                self.error(f"there is no option {found[1]}. {_hint(found[1], flags)}".rstrip())
        try:
            return self.parse_intermixed_args(arguments)
        except UsageError as error:
            lists = [each for each in arguments if each in flags and flags[each].nargs == "+"]
            if lists and "are required" in str(error) and "-" not in str(error):
                self.error(f"{error}. {lists[-1]} takes all the words after it, so put it last.")
            raise

    def error(self, message: str) -> NoReturn:
        raise UsageError(message.removeprefix("argument "))

    def _short_usage(self) -> str:
        """Only what must be given; the options follow in the help anyway."""
        words = []
        for each in sorted(self._actions, key=lambda each: bool(each.option_strings)):
            if each.required or not each.option_strings:
                value = {"+": "{}...", "*": "[{}...]", "?": "[{}]"}.get(str(each.nargs), "{}").format(each.metavar)
                words += [*each.option_strings[:1], value]
        return " ".join([self.prog, *words, "[options]"])


def _with_plurals(arguments: Sequence[str], flags: Container[str]) -> Iterator[str]:
    """`--type A` is `--types=A`, which takes one word and so can stand before the inputs."""
    words = iter(arguments)
    for each in words:
        flag, equals, value = each.partition("=")
        is_singular = flag in ("--type", "--feature") and f"{flag}s" in flags
        yield f"{flag}s={value if equals else next(words, '')}" if is_singular else each


def _hint(flag: str, flags: dict[str, argparse.Action]) -> str:
    word = flag.removeprefix("--")
    meant = [f"{name} {word}" for name, action in reversed(flags.items()) if word in (action.choices or ())]
    meant += [name for name in flags if name == _COUNTERPARTS.get(flag)]
    meant += [name for name in flags if name.startswith(flag)]
    return f'Did you mean "{meant[0]}"?' if meant else did_you_mean(flag, flags) or ""
