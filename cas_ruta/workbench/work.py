"""What the user has in front of them: a script with its unsaved edits, and documents to run it on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText, short_name, take_out
from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.evaluation.comparing import RUTA_TYPES
from cas_ruta.analysis.terminal import Excerpt
from cas_ruta.analysis.testing.watching import made_types
from cas_ruta.cas import Document
from cas_ruta.compilation import Compiler, Recipe
from cas_ruta.engine.library import Library, Shelf, Stored
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import InputError, RutaError
from cas_ruta.java.strings import UnitIndex
from cas_ruta.projects.opening import open_script
from cas_ruta.workbench.project import Project

MAX_DOCUMENT_BYTES = 50_000_000
Json = dict[str, Any]


@dataclass(slots=True)
class _DraftLibrary(Library):
    drafts: dict[str, str] = field(default_factory=dict)

    def read(self, shelf: Shelf, name: str) -> Stored | None:
        stored = Library.read(self, shelf, name)
        if stored is None or stored.location not in self.drafts:
            return stored
        return Stored(stored.location, self.drafts[stored.location].encode(errors="replace"))


@dataclass(frozen=True)
class Work:
    """`drafts` are the unsaved texts of scripts and word lists, which count in place of their files."""

    project: Project
    script: str | None
    drafts: dict[str, str]
    document: str | None

    @cached_property
    def compiler(self) -> Compiler:
        """Its program may have errors."""
        if self.script is None:
            return Compiler(Recipe.of(""))
        drafts = {str(self.project.path(file)): text for file, text in self.drafts.items()}
        source, name, options = open_script(file := self.project.path(self.script), drafts.get(str(file)))
        return Compiler(Recipe.of(source, name=name, library=partial(_DraftLibrary, drafts=drafts), **options))

    def corpus(self, names: Sequence[str], compiler: Compiler | None) -> Corpus:
        return Corpus([self.project.path(each) for each in names], compiler)

    def read(self, name: str, compiler: Compiler | None) -> tuple[Document, Runner]:
        path = self.project.path(name)
        if path.is_file() and path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(name, f"is larger than the workbench's limit of {MAX_DOCUMENT_BYTES:,} bytes")
        return self.corpus([name], compiler).read(str(path))

    @contextmanager
    def opened(self) -> Iterator[tuple[Document, Runner]]:
        """The open document, as the rules get it."""
        if self.document is None:
            raise RutaError("Open a document first.")
        document, runner = self.read(self.document, self.compiler)
        with closing(document):
            self.hide_answers(document, runner)
            yield document, runner

    def hide_answers(self, document: Document, runner: Runner) -> None:
        """As in a test, a gold file loses the types that the script makes."""
        if self.project.is_gold(self.project.name_of(document.name)) and (made := made_types(runner.program)):
            take_out(document, made)


def marks_of(document: Document) -> list[list[Any]]:
    """Type, begin, end and features, without Ruta's own types. Offsets are UTF-16 units, as in a browser."""
    annotated = AnnotatedText.of(document)
    to_unit = UnitIndex(annotated.text).to_unit
    marks = (each for each in annotated.marks if each.type not in RUTA_TYPES)
    return [[kind, to_unit(begin), to_unit(end), features] for kind, begin, end, features in marks]


class Places:
    """Describes stretches of one text for the page, which can show each and jump to it."""

    def __init__(self, text: str, document: str | None = None) -> None:
        self._text, self._document, self.index = text, document, UnitIndex(text)

    @classmethod
    def of(cls, document: Document) -> Places:
        return cls(text_view(document).text or "")

    def __call__(self, begin: int, end: int, **more: Any) -> Json:
        if kind := more.get("type"):
            more["type"] = short_name(kind)
        span = {"document": self._document, "begin": self.index.to_unit(begin), "end": self.index.to_unit(end)}
        return span | Excerpt.of(self._text, begin, end)._asdict() | more
