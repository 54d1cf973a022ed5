"""Files, folders and cassis objects as documents. Files are read as `run` reads them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from cas_ruta.analysis.annotated import take_out
from cas_ruta.analysis.documents import from_cassis, numbered, several, without_rules
from cas_ruta.analysis.namesakes import ignoring, rivals_of_declared
from cas_ruta.batch.folders import TYPESYSTEM_FILE
from cas_ruta.batch.plan import Plan
from cas_ruta.batch.reading import Reader, run_on_file
from cas_ruta.batch.typefile import TypeFile
from cas_ruta.cas import Document
from cas_ruta.cas.document import INITIAL_VIEW, is_cassis_cas
from cas_ruta.compilation import Compiler, warnings_of
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.files import write_atomically
from cas_ruta.formats.xmi import write_xmi

_SUFFIXES = re.compile(r"(\.txt)?(\.(xmi|json|zip|xml))?$", re.IGNORECASE)


class Corpus:
    """Iterating gives each document, which is usable until the next is asked for. Changes reach no source.

    `compiler` gives the types, and with `runs_rules` its script annotates each document first. `protected` files are
    no documents, and neither is what lies in the folder `output`.
    """

    def __init__(
        self,
        inputs: Any,
        compiler: Compiler | None = None,
        *,
        runs_rules: bool = False,
        view: str = INITIAL_VIEW,
        encoding: str = "utf-8",
        input_format: str | None = None,
        include: Sequence[str] = (),
        protected: Iterable[str] = (),
        output: str | None = None,
        progress: Callable[[str, int, int], None] = lambda step, done, total: None,
    ) -> None:
        self._runs_rules, self._view = runs_rules, view
        self.plan = Plan(protected)
        self.sources: list[Any] = []  # The paths of files, and cassis objects.
        for are_paths, group in groupby(several(inputs), _is_path):
            if are_paths:
                known = len(self.plan.tasks)
                self.plan.add_inputs(map(os.fspath, group), include, output)
                self.sources += [task.source for task in self.plan.tasks[known:]]
            else:
                self.sources += map(_checked_cas, group)
        if not self.sources:
            raise RutaError("there are no documents")
        self.warnings: dict[str, None] = {}
        self.hidden_types: Sequence[str] = ()  # Their annotations are removed before the rules run.
        self.is_gold = False  # Then a script means its own types, and not the namesakes that the labels have.
        self._rivals: set[str] = set()
        self._needed_types: Sequence[str] | None = None
        self._progress, self._reads = progress, 0
        self._reader_with = partial(Reader, folders=self.plan.folders, encoding=encoding, kind=input_format)
        self._reader = self._reader_with(compiler or without_rules().compiler)

    @property
    def paths(self) -> list[str]:
        return list(filter(_is_path, self.sources))

    def __iter__(self) -> Iterator[Document]:
        for document, runner in self.opened():
            if self.hidden_types:
                take_out(document, self.hidden_types, self._view)
            if self._runs_rules:
                self.run(runner, document)
            yield document

    def opened(self) -> Iterator[tuple[Document, Runner]]:
        """Each document before any rule has run, with the runner that fits its types."""
        for place, source in enumerate(self.sources):
            document, runner = self.read(source) if _is_path(source) else from_cassis(source, self._reader.compiler)
            document.name = numbered(document.name, place)
            with closing(document):
                yield document, runner

    def with_compiler(self, compiler: Compiler) -> Self:
        other = copy(self)
        other._reader = self._reader_with(compiler)
        return other

    def labelled(self, types: Sequence[str] = ()) -> Self:
        """Refuses plain text, and files in which these types, or all, are undeclared. They would falsify scores."""
        other = copy(self)
        other._needed_types = types
        return other

    def read(self, path: str) -> tuple[Document, Runner]:
        self._progress("documents", self._reads % len(self.sources), len(self.sources))
        self._reads += 1
        document, runner = self._reader.read(path)
        if self.is_gold and (rivals := set(rivals_of_declared(runner.program)) - self._rivals):
            document.close()
            self._rivals |= rivals
            recipe = self._reader.compiler.recipe
            self._reader = self._reader_with(Compiler(replace(recipe, settings=ignoring(recipe.settings, rivals))))
            document, runner = self._reader.read(path)
        if self._needed_types is not None and type(document) is Document:
            raise InputError(path, "is plain text, so it has no labels; choose files with --include '*.xmi'")
        self.warnings |= dict.fromkeys(map(str, warnings_of(runner.program)))
        unknown = sorted(document.unknown_types)
        if needed := next((each for each in unknown if self._is_needed(each, document)), None):
            raise InputError(path, f"has the type {needed}, which no descriptor declares. {_how_to_declare(path)}")
        if unknown:
            what = (
                f"{unknown[0]} and {len(unknown) - 1} more, so they are" if unknown[1:] else f"{unknown[0]}, so it is"
            )
            self.warnings[f"warning: no descriptor declares {what} left out. {_how_to_declare(path)}"] = None
        return document, runner

    def _is_needed(self, unknown: str, document: Document) -> bool:
        if self._needed_types is None:
            return False
        if self._needed_types:
            return any(f".{unknown}".endswith(f".{each}") for each in self._needed_types)
        known = (each for view in document.views.values() for each in view.types() if each.is_annotation)
        return all(each.name.startswith("uima.") for each in known)

    def run(self, runner: Runner, document: Document) -> None:
        run_on_file(runner, document, self._view)

    def align_with(self, gold: Corpus) -> None:
        """Puts the documents in the order of their gold ones. `a.txt`, `a.txt.xmi` and `a.json` go together."""
        if len(self.sources) == len(gold.sources) == 1 or not all(map(_is_path, [*self.sources, *gold.sources])):
            return
        own, wanted = self._by_stem(), gold._by_stem()
        for these, those, side in ((wanted, own, "predicted"), (own, wanted, "gold")):
            if lonely := [path for stem, path in these.items() if stem not in those]:
                others = f", and neither have {len(lonely) - 1:,} more" if len(lonely) > 1 else ""
                raise InputError(lonely[0], f"has no {side} document of the same name{others}")
        self.sources = [own[stem] for stem in wanted]

    def writer(self, folder: str, overwrite: bool = False) -> Callable[[Document], None]:
        """Saves documents of this corpus as XMI with one TypeSystem.xml, under the names that `run` gives."""
        self.plan.overwrite = overwrite
        self.plan.write_to_folder(folder, ".xmi")
        targets, typefile = {task.source: task.target for task in self.plan.tasks}, TypeFile(folder, self.plan)
        self.warnings |= dict.fromkeys(self.plan.notes)

        def write(document: Document) -> None:
            if target := targets.get(document.name):
                typefile.add(document.typesystem.merged, document.name)
                write_atomically(target, write_xmi(document))

        return write

    def _by_stem(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for path in self.paths:
            name = path.removeprefix(self.plan.folders.root_of(path))
            if (other := found.setdefault(_SUFFIXES.sub("", name), path)) != path:
                raise InputError(path, f"has the same name as {other}, so they cannot be paired; choose with --include")
        return found


def corpus_of(given: Any, compiler: Compiler, **reading: Any) -> Corpus:
    """A corpus that is given keeps its own way of `reading`."""
    return given.with_compiler(compiler) if isinstance(given, Corpus) else Corpus(given, compiler, **reading)


def annotated_documents(given: Any, types: Sequence[str] = ()) -> Any:
    """Where only annotated documents will do, a string is a path and not a text."""
    documents = several(given)
    if isinstance(documents, list | tuple) and any(map(_is_path, documents)):
        return Corpus(documents).labelled(types)
    return documents


def paired(gold: Any, predicted: Any, types: Sequence[str] = ()) -> tuple[Any, Any]:
    """Files go together by their names, and other documents by their order."""
    gold, predicted = annotated_documents(gold, types), annotated_documents(predicted, types)
    if isinstance(gold, Corpus):
        gold = gold.labelled(types)
        if isinstance(predicted, Corpus):
            predicted.align_with(gold)
    return gold, predicted


def without_labels(names: Sequence[str]) -> list[str]:
    """A note for those who learn, on the documents that have no example at all."""
    more = f" and {len(names) - 1:,} more have" if len(names) > 1 else " has"
    return [f"{each}{more} none of the types to learn. Leave out what is not labelled." for each in names[:1]]


def _how_to_declare(path: str) -> str:
    """`run` writes one descriptor for all sub-folders, so a result's may be further up."""
    above = (each / TYPESYSTEM_FILE for each in Path(path).parents[1:])
    if found := next(filter(os.path.isfile, above), None):
        return f"Give the file's type system, perhaps with --typesystem {found}"
    return f"Give the file's type system: use --typesystem, or put it beside the file as {TYPESYSTEM_FILE}."


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _checked_cas(source: Any) -> Any:
    if not is_cassis_cas(source):
        raise TypeError(f"a document must be a path or a cassis.Cas, not {type(source).__name__}")
    return source
