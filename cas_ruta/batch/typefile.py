"""The one TypeSystem.xml that describes all the XMI files of a batch."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cas_ruta.batch.folders import TYPESYSTEM_FILE
from cas_ruta.batch.plan import HOW_TO_REPLACE, Plan
from cas_ruta.cas import TypeDeclaration, TypeSystem, TypeSystemError
from cas_ruta.errors import RutaError
from cas_ruta.formats.descriptors import read_descriptor, typesystem_xml
from cas_ruta.formats.files import OutputError, write_atomically
from cas_ruta.formats.partial_types import supplement
from cas_ruta.formats.search import read_file


class TypeFile:
    """It grows as documents bring types.

    A file that is already there is replaced, unless it is `shared` with other documents or lies beside the inputs:
    then its types stay, and it is touched without `--overwrite` only if it is one that we wrote.
    """

    def __init__(self, folder: str, plan: Plan, shared: bool = False) -> None:
        self._path = os.path.join(folder, TYPESYSTEM_FILE)
        self._types: list[TypeDeclaration] = []
        self._earlier: list[TypeDeclaration] = []
        self._written = b""
        self._is_new, self._is_needed = not os.path.lexists(self._path), False
        if not self._is_new and (shared or plan.is_input(self._path) or plan.is_beside_inputs(self._path)):
            with suppress(RutaError):
                self._earlier = read_descriptor(self._path).types
            is_ours = typesystem_xml(self._earlier) == read_file(Path(self._path))
            if not plan.overwrite and (plan.is_input(self._path) or not is_ours):
                raise RutaError(f"{self._path}: would be replaced by the type system of the results. {HOW_TO_REPLACE}")

    def begin(self, types: Sequence[TypeDeclaration]) -> None:
        """So that no result is ever there without it. An existing file waits for the first result."""
        if self._is_new:
            self._write(types)

    def add(self, types: Sequence[TypeDeclaration], source: str) -> None:
        self._is_needed = True
        try:
            self._types = _merged(self._types, types)
        except TypeSystemError as error:
            cause = f"its types contradict those of an earlier input, so {self._path} does not describe its result"
            raise OutputError(f"{source}: {cause}; run it into a folder of its own. {error}") from None
        everything = self._types
        with suppress(TypeSystemError):  # Where the script has changed a type, the new one counts.
            everything = _merged(self._earlier, self._types)
        self._write(everything)

    def end(self) -> None:
        """After a batch that was not cut short."""
        if self._written and not self._is_needed:
            with suppress(OSError):
                os.unlink(self._path)

    def _write(self, types: Sequence[TypeDeclaration]) -> None:
        if (data := typesystem_xml(types)) != self._written:
            write_atomically(self._path, data)
            self._written = data


def _merged(known: list[TypeDeclaration], more: Sequence[TypeDeclaration]) -> list[TypeDeclaration]:
    return list(TypeSystem(supplement(known, more)).merged if known else more)
