"""The errors that users see. Each says where and why, as text and as fields."""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

# The environment variable that lets an error of our own through the command line, with its traceback.
TRACEBACK_VARIABLE = "CAS_RUTA_TRACEBACK"


@dataclass(frozen=True)
class Source:
    """A script's text, and the name that messages call it by."""

    name: str
    text: str

    @cached_property
    def newline(self) -> str:
        """What ends a line. Old Macs wrote a carriage return alone."""
        return "\r" if "\n" not in self.text and "\r" in self.text else "\n"

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(each.end() for each in re.finditer(self.newline, self.text))]


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a script. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def excerpt(self, width: int = 110) -> str:
        """The span's first line, with the span marked below it."""
        starts, number = self.source.line_starts, self.line
        end = starts[number] if number < len(starts) else None
        line = self.source.text[starts[number - 1] : end].rstrip().replace("\t", " ")
        skipped = max(0, self.column - width // 2) if len(line) > width else 0
        line, indent = line[skipped : skipped + width], self.column - 1 - skipped
        marks = max(1, min(self.end - self.start, len(line) - indent))
        return f"    {line}\n    {' ' * indent}{'^' * marks}"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One finding about a script. `code` is stable; the wording is not."""

    code: str
    message: str
    span: Span
    hint: str | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        head = f"{self.span}: {self.severity}: {self.message} [{self.code}]\n{self.span.excerpt()}"
        return f"{head}\n    {self.hint}" if self.hint else head


class RutaError(Exception):
    """Anything that is wrong with a script, a file or a setting."""


class MissingExtraError(RutaError, ModuleNotFoundError):
    """A library that only an extra installs cannot be imported."""


def missing_extra(user: str, module: str | None, extra: str) -> MissingExtraError:
    library = (module or "a library").partition(".")[0]
    message = f"{user} needs {library}, which comes with cas-ruta[{extra}]. To install that, run"
    return MissingExtraError(f"{message}\n    {_install_command(extra)}", name=module)


@contextmanager
def needs_extra(user: str, extra: str) -> Iterator[None]:
    """Goes around the imports of an extra's libraries."""
    try:
        yield
    except ImportError as error:
        if isinstance(error, MissingExtraError) or (error.name or "").startswith("cas_ruta"):
            raise
        raise missing_extra(user, error.name, extra) from error


def _install_command(extra: str) -> str:
    """It names this Python and the libraries, so it works wherever cas-ruta came from, and looks for it in no index."""
    from importlib.metadata import distributions
    from importlib.util import find_spec
    from pathlib import Path

    required = [each.partition(";") for found in distributions(name="cas-ruta") for each in found.requires or ()]
    wanted = [name.strip() for name, _, marker in required if f'extra == "{extra}"' in marker.replace("'", '"')]
    wanted = wanted or [f"{Path(__file__).parents[1]}[{extra}]"]  # A clone that is not installed.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join([installer, *(f'"{each}"' for each in dict.fromkeys(wanted))])


class ScriptError(RutaError):
    """A script cannot be run."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class InputError(RutaError):
    """A document, descriptor or word list cannot be read."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = file, cause, line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"
