"""Reads an input of any kind, and finds the program that fits its types."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from cas_ruta.batch.folders import Folders, split
from cas_ruta.cas import Document, TypeDeclaration, TypeSystemError
from cas_ruta.compilation import Compiler
from cas_ruta.engine.failures import RuleError
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import Diagnostic, InputError
from cas_ruta.formats.descriptors import read_descriptor
from cas_ruta.formats.files import decode_text
from cas_ruta.formats.sizes import MAX_CAS_MB, MAX_TEXT_MB, read_rest
from cas_ruta.formats.xmi import read_export, read_xmi

KINDS = ("text", "xmi", "json", "zip")
_FIRST_READ = 1 << 15
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_HEAD_BYTES = 1 << 14


class Reader:
    """Without a `kind`, each file's suffix tells it."""

    def __init__(self, compiler: Compiler, folders: Folders, encoding: str = "utf-8", kind: str | None = None) -> None:
        with suppress(InputError):  # An unknown encoding is refused once, here, and not for each file.
            decode_text(b" ", "", encoding)
        self.compiler, self._folders, self._encoding, self._kind = compiler, folders, encoding, kind
        self._latest: tuple[str, Runner] | None = None  # A folder's files come one after the other.

    def __reduce__(self) -> tuple[Any, ...]:
        return Reader, (self.compiler, self._folders, self._encoding, self._kind)

    def read(self, path: str) -> tuple[Document, Runner]:
        kind, data = self.kind_of(path), self.content(path)
        if kind == "text":
            runner = self._runner_for_file(path, kind)
            text = decode_text(data, path, self._encoding, "--encoding")
            return Document.from_text(text, runner.program.schema.typesystem, path), runner
        if kind == "json":
            from cas_ruta.formats.json_cas import json_declarations, read_json

            types = json_declarations(data, path)
            runner = self._runner_with(path, types) if types else self._runner_for_file(path, kind)
            return read_json(data, runner.program.schema.typesystem, path), runner
        data, types = read_export(data, path) if kind == "zip" else (data, [])
        runner = self._runner_with(path, types) if types else self._runner_for_file(path, kind)
        document = read_xmi(data, runner.program.schema.typesystem, path)
        if document.unknown_types and not types and (wider := self._runner_beside(path)) is not runner:
            document.close()
            return read_xmi(data, wider.program.schema.typesystem, path), wider
        return document, runner

    def runner_for(self, path: str) -> Runner:
        """Reads no more than is needed to know the file's types."""
        kind = self.kind_of(path)
        if kind == "text" or (kind == "xmi" and not self.compiler.recipe.given.types):
            return self._runner_for_file(path, kind)
        document, runner = self.read(path)
        document.close()
        return runner

    def brings_types(self, path: str) -> bool:
        return self.kind_of(path) in ("json", "zip") or self._folders.typesystem_beside(path) is not None

    def content(self, path: str) -> bytes:
        """With fewer system calls than `open` makes, which counts for short documents."""
        try:
            descriptor = os.open(path, _READ)
            try:
                data = os.read(descriptor, _FIRST_READ)
                if more := os.read(descriptor, 1):
                    limit = MAX_TEXT_MB if self.kind_of(path) == "text" else MAX_CAS_MB
                    return read_rest(descriptor, path, limit, data + more)
                return data
            finally:
                os.close(descriptor)
        except OSError as error:
            raise InputError(path, f"cannot be read: {error.strerror or error}") from None

    def head(self, path: str, size: int) -> bytes:
        with open(path, "rb") as file:
            return file.read(size)

    def kind_of(self, path: str) -> str:
        if self._kind:
            return self._kind
        suffix = path[-5:].lower().rpartition(".")[2] if "." in path[-5:] else ""
        if suffix == "xml":  # Some UIMA writers name XMI files so. Without its zeros, UTF-16 has the same tag.
            with suppress(OSError):
                return "xmi" if b"<xmi:XMI" in self.head(path, _HEAD_BYTES).replace(b"\0", b"") else "text"
        if suffix == "xcas":  # XMI's reader says what it is. As text, its markup would be annotated.
            return "xmi"
        return suffix if suffix in KINDS else "text"

    def _runner_for_file(self, path: str, kind: str) -> Runner:
        """The type system beside a file is used where the script or the file needs types that nobody gave."""
        compiler = self.compiler
        if compiler.lacks_types or (kind != "text" and not compiler.recipe.given.types):
            return self._runner_beside(path)
        return compiler.runner

    def _runner_beside(self, path: str) -> Runner:
        recipe, folder = self.compiler.recipe, split(path)[0]
        file = self._folders.typesystem_beside(path)
        if file is None or (recipe.fixed_types and recipe.given.types):
            return self.compiler.runner
        if self._latest is None or self._latest[0] != folder:
            found = read_descriptor(file, recipe.library.search_path("descriptor"))
            self._latest = folder, self._runner_with(file, found.types, found.priorities)
        return self._latest[1]

    def _runner_with(
        self, file: str, types: list[TypeDeclaration], priorities: Iterable[tuple[str, ...]] = ()
    ) -> Runner:
        try:
            return self.compiler.runner_for(types, priorities)
        except TypeSystemError as error:
            raise InputError(file, f"its types cannot be used with the script's and the given ones: {error}") from None


def run_on_file(runner: Runner, document: Document, view: str) -> None:
    """Runs the rules, and blames a missing descriptor where that is why they fail."""
    try:
        runner.run(document, view)
    except RuleError as error:
        raise explain_missing_type(document, error.diagnostic) or error from None


def explain_missing_type(document: Document, diagnostic: Diagnostic) -> InputError | None:
    """Where a script fails on the name of a type that the file has, a descriptor is what is missing."""
    if diagnostic.code == "unknown-type":
        written = re.findall(r"[\w.]+", diagnostic.span.text)
        for name in sorted(document.unknown_types):
            spellings = (f"{name}.", f"{name.rpartition('.')[2]}.")
            if any(f"{each}.".startswith(spellings) for each in written):
                return InputError(
                    document.name,
                    f"has the type {name}, which the script names at {diagnostic.span}, but no descriptor declares it. "
                    "Give the type system that the file was written with: use --typesystem, "
                    "or put it beside the file as TypeSystem.xml.",
                )
    return None
