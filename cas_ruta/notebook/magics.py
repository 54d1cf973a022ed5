"""Registers the magics and completion with an IPython shell."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from IPython.core.completer import SimpleCompletion, context_matcher
from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from cas_ruta.analysis.annotated import short_name
from cas_ruta.analysis.documents import several
from cas_ruta.cas.document import is_cassis_cas
from cas_ruta.cas.ruta_types import SEED_TYPES
from cas_ruta.engine import registry
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError
from cas_ruta.notebook import directives
from cas_ruta.notebook.cells import read_magics, run_cell
from cas_ruta.notebook.results import Result
from cas_ruta.notebook.state import Cell, State

_ROLES: tuple[registry.Role, ...] = ("condition", "action", "function", "block")
_HEADER = re.compile(r"\s*(?P<input>\w+)?\s*(?:(?:-o|--out)\s+(?P<output>\w+))?\s*")


class Notebook:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._state = State()

    def register(self) -> None:
        self._add("cell", "ruta", self.ruta)
        self._add("cell", "documentText", self.document_text)
        self._add("line", "rutaHelp", self.help)
        for name, function in directives.DIRECTIVES.items():
            self._add("line", name, partial(self._directive, name), inspect.getdoc(function))
        matcher = context_matcher(identifier="cas_ruta")(lambda context: self._complete(context))
        self._shell.Completer.custom_matchers.append(matcher)

    def ruta(self, line: str, body: str) -> Result | None:
        """%%ruta [VARIABLE] [-o VARIABLE]: runs the cell's rules on the current document, and shows the result.

        The first variable holds a text, a cassis Cas or a list of them, whose copies become the current documents.
        The second gets the result. Lines at the top may be magics; %rutaHelp lists them.
        """
        if not (header := _HEADER.fullmatch(line)):
            raise RutaError("usage: %%ruta [VARIABLE] [-o VARIABLE]")
        with self._cell() as cell:
            if header["input"]:
                cell.state.take(self._documents_in(header["input"]))
            result = run_cell(cell, read_magics(cell, body))
        if header["output"]:
            self._shell.user_ns[header["output"]] = result
        return result if result.texts and self._state.display_mode != "NONE" else None

    def document_text(self, line: str, body: str) -> None:
        """%%documentText [NAME [LANGUAGE]]: starts a new document with the cell's text."""
        given = directives.words(line)
        if len(given) > 2:
            raise RutaError(f"usage: {self.document_text.__doc__}")
        with self._cell() as cell:
            directives.document_text(cell, *[*given, "", ""][:2], body.removesuffix("\n"))

    def help(self, line: str) -> None:
        """%rutaHelp [NAME]: describes a condition, action, function or block, or lists the magics."""
        name = line.strip()
        if not name:
            magics = dict.fromkeys([self.ruta, self.document_text, self.help, *directives.DIRECTIVES.values()])
            return print(*((each.__doc__ or "").partition("\n")[0] for each in magics), sep="\n")
        forms = [(role, each) for role in _ROLES for each in registry.forms(role, name)]
        if not forms:
            raise RutaError(f'nothing is called "{name}". {did_you_mean(name, _defined_names()) or ""}'.rstrip())
        parts = (f"{role} {name}({each.syntax or ''})\n{inspect.getdoc(each.function) or ''}" for role, each in forms)
        return print(*parts, sep="\n\n")

    def _directive(self, name: str, line: str) -> None:
        with self._cell() as cell:
            directives.apply(cell, name, line)
            if cell != Cell(cell.state, warnings=cell.warnings):  # It asks for something to be saved.
                cell.state = replace(before := cell.state, output_dir=None)
                run_cell(cell, "")
                cell.state = before

    @contextmanager
    def _cell(self) -> Iterator[Cell]:
        """Its state counts only if all goes well."""
        cell = Cell(replace(self._state))
        try:
            yield cell
        finally:
            for each in dict.fromkeys(cell.warnings):
                print(each, file=sys.stderr)
        self._state = cell.state

    def _documents_in(self, variable: str) -> list[Any]:
        if variable not in self._shell.user_ns:
            raise RutaError(f'there is no Python variable "{variable}"')
        items = list(several(self._shell.user_ns[variable]))
        for each in items:
            if not isinstance(each, str) and not is_cassis_cas(each):
                raise RutaError(f'"{variable}" must hold texts or cassis Cases, not {type(each).__name__}')
        return items

    def _complete(self, context: Any) -> dict[str, Any]:
        typed = re.split(r"[^\w%]", context.token)[-1]
        if not context.full_text.startswith("%%ruta") or context.cursor_line == 0 or not typed:
            return {"completions": []}
        types = [*self._state.types, *(each.name for each in SEED_TYPES), "Document"]
        names = {*_defined_names(), *map(short_name, types), *(f"%{each}" for each in directives.DIRECTIVES)}
        found = [SimpleCompletion(each) for each in sorted(names) if each.startswith(typed)]
        return {"completions": found, "matched_fragment": typed, "suppress": True}

    def _add(self, kind: str, name: str, function: Callable[..., Any], doc: str | None = None) -> None:
        def magic(*arguments: str) -> Any:
            try:
                return function(*arguments)
            except RutaError as error:
                raise UsageError(str(error)) from None  # IPython shows this kind without a traceback.

        magic.__doc__ = doc or inspect.getdoc(function)
        is_text = name == "documentText"  # Elsewhere, $name and {name} stand for Python values.
        self._shell.register_magic_function(no_var_expand(magic) if is_text else magic, kind, name)


def _defined_names() -> list[str]:
    return [name for role in _ROLES for name in registry.names(role)]
