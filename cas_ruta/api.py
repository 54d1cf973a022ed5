"""`Ruta`: a script, compiled once and run on any number of documents."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from threading import Lock
from traceback import walk_stack
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, TypeVar, Unpack, overload
from weakref import WeakKeyDictionary, ref

from cas_ruta.cas import Document
from cas_ruta.cas.document import INITIAL_VIEW, is_cassis_cas
from cas_ruta.compilation import Compiler, PathLike, Recipe, listed_paths, warnings_of
from cas_ruta.engine import loader
from cas_ruta.engine.program import Program
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import Diagnostic, RutaError, Source
from cas_ruta.piping import results_of, steps_for
from cas_ruta.projection import Features, Projection, SelectionError, Table
from cas_ruta.projects import open_project
from cas_ruta.workers import CollectorPause

if TYPE_CHECKING:
    import cassis
    import pandas

    from cas_ruta.formats.cassis_adapter import CassisDocument
    from cas_ruta.formats.snapshots import Snapshot

_Document = TypeVar("_Document", bound=Document)


class RutaWarning(UserWarning):
    """A likely mistake in a script, which Java Ruta would pass over."""


class _Options(TypedDict, total=False):
    """The keyword arguments of `Ruta`, for type checkers."""

    name: str | None
    fixed_types: bool
    script_paths: Iterable[PathLike]
    resource_paths: Iterable[PathLike]
    descriptor_paths: Iterable[PathLike]
    parameters: Mapping[str, Any] | None
    engines: Mapping[str, Callable[..., Any]] | None
    raise_errors: bool


class Ruta:
    """A compiled script. It keeps nothing of a document, so it can be reused, shared between threads and pickled.

    `typesystem` is a descriptor's path, a `cassis.TypeSystem` or a list of them. `parameters` go by Java Ruta's names.
    `engines` binds the names of Java engines to Python functions. Without `raise_errors`, a script that can be
    parsed is accepted whatever its `diagnostics` say.
    """

    def __init__(
        self,
        rules: str | Source,
        typesystem: Any = None,
        *,
        name: str | None = None,
        fixed_types: bool = False,
        script_paths: Iterable[PathLike] = (),
        resource_paths: Iterable[PathLike] = (),
        descriptor_paths: Iterable[PathLike] = (),
        parameters: Mapping[str, Any] | None = None,
        engines: Mapping[str, Callable[..., Any]] | None = None,
        raise_errors: bool = True,
    ) -> None:
        if not isinstance(rules, str | Source):
            raise TypeError(f"the rules must be a string, not {type(rules).__name__}; for a file, use Ruta.from_file")
        if isinstance(rules, str) and rules.endswith(".ruta") and ";" not in rules and "//" not in rules:
            raise ValueError(f'"{rules}" is a file\'s name, not rules; use Ruta.from_file')
        recipe = Recipe.of(
            rules,
            typesystem,
            name=name,
            fixed_types=fixed_types,
            script_paths=script_paths,
            resource_paths=resource_paths,
            descriptor_paths=descriptor_paths,
            parameters=parameters,
            engines=engines,
        )
        with CollectorPause():
            self._adopt(compiler := Compiler(recipe))
        if raise_errors and not recipe.given.types:
            compiler.raise_certain_errors()
        elif raise_errors:
            loader.raise_errors(self.diagnostics)
        if raise_errors and not self.program.has_errors:
            _ = self.runner  # It checks the seeders.

    @classmethod
    def from_file(
        cls, path: PathLike, typesystem: Any = None, *, main: str | None = None, **given: Unpack[_Options]
    ) -> Self:
        """Takes a script, an engine descriptor or a project's folder, in which `main` names the script.

        A project's folders, the script's own and the root that its PACKAGE implies are searched after the given paths.
        """
        options: dict[str, Any] = dict(given)
        for key in ("script_paths", "resource_paths", "descriptor_paths"):
            options[key] = listed_paths(options.get(key, ()))
        source, name, options = open_project(path, main, typesystem=typesystem, **options)
        return cls(source, **{"name": name, **options})

    def __repr__(self) -> str:
        return f"<Ruta {self.compiler.recipe.name}>"

    def __getstate__(self) -> Compiler:
        return self.compiler

    def _adopt(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self._lock = Lock()
        self._typesystem: cassis.TypeSystem | None = None
        self._runners: WeakKeyDictionary[cassis.TypeSystem, tuple[int, ref[Runner]]] = WeakKeyDictionary()
        self._warnings = warnings_of(compiler.program)
        self._reported: set[Diagnostic] = set()

    __setstate__ = _adopt

    @property
    def program(self) -> Program:
        return self.compiler.program

    @property
    def runner(self) -> Runner:
        return self.compiler.runner

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Errors and warnings, for the script's own and the given types."""
        return list(self.program.diagnostics)

    @property
    def warnings(self) -> list[Diagnostic]:
        """Likely mistakes. Once documents have brought types, this takes the latest of those into account."""
        return list(self._warnings)

    @property
    def typesystem(self) -> cassis.TypeSystem:
        """Ruta's basic types, the given ones and the script's own. Each Cas that is made from a text shares it."""
        from cas_ruta.formats.cassis_adapter import to_cassis_typesystem

        with self._lock:
            if self._typesystem is None:
                self._typesystem = to_cassis_typesystem(self.program.schema.typesystem)
            return self._typesystem

    def process(self, document: str | cassis.Cas, view: str | None = None) -> cassis.Cas:
        """Annotates a text in a new Cas, or a Cas in place. After an error, the Cas is as it was.

        Without `view`, the rules run on the view that the Cas stands for.
        """
        from cas_ruta.formats.cassis_adapter import to_cassis

        if isinstance(document, str):
            with _annotated(self.runner_for(types := self.typesystem), document, view) as made:
                return to_cassis(made, types)
        with self._annotated_cas(document, view) as live:
            live.write_back()
        return document

    @overload
    def pipe(
        self, documents: Iterable[str | cassis.Cas], *, view: str | None = ..., jobs: int | None = ...
    ) -> Generator[cassis.Cas, None, None]: ...

    @overload
    def pipe(
        self,
        documents: Iterable[str | cassis.Cas],
        *,
        view: str | None = ...,
        jobs: int | None = ...,
        errors: Literal["raise", "return"],
    ) -> Generator[cassis.Cas | RutaError, None, None]: ...

    def pipe(
        self,
        documents: Iterable[str | cassis.Cas],
        *,
        view: str | None = None,
        jobs: int | None = 1,
        errors: Literal["raise", "return"] = "raise",
    ) -> Generator[cassis.Cas | RutaError, None, None]:
        """Processes documents as they are asked for, in order. With `errors="return"`, a failure gives its error.

        `jobs` processes annotate the texts; None means one for each core. A Cas is always changed in place, here.
        """
        if isinstance(documents, str):
            raise TypeError("pipe takes several documents; for one text, use process")
        if isinstance(documents, Mapping):
            raise TypeError("pipe would annotate the keys of a mapping; pass its values()")
        _check_batch(documents, jobs, errors)
        here, away = partial(self.process, view=view), partial(self._snapshot, view)
        return results_of(steps_for(documents, jobs, here, away, self._receive), errors == "return")

    def to_dataframe(
        self,
        documents: Iterable[str | cassis.Cas | None] | Mapping[Any, str | cassis.Cas | None],
        *types: str,
        features: Features = None,
        view: str | None = None,
        jobs: int | None = 1,
        errors: Literal["raise", "return"] = "raise",
    ) -> pandas.DataFrame:
        """Runs the rules, and gives a row for each annotation of the types and their subtypes. No Cas is changed.

        The columns are the document's id (from a Series' index, a mapping's keys or else its position), `type`,
        `begin`, `end`, `text` and the features. `features` chooses among these, by names or paths such as
        `dose.unit`, or by a mapping from column names to them. None and NaN give no rows. With `errors="return"`,
        a document that fails gives one row, with the message in the column `error`.
        """
        from cas_ruta.formats.frames import FrameBuilder, with_ids

        if not types or not all(isinstance(each, str) for each in types):
            raise TypeError('name the types one by one, as in to_dataframe(texts, "Person", "Place")')
        _check_batch(documents, jobs, errors)
        items, ids = with_ids([documents] if isinstance(documents, str) or is_cassis_cas(documents) else documents)
        projection, builder = Projection(types, features), FrameBuilder(errors == "return")
        work = partial(self._table, projection, view)
        has_table = False
        with closing(steps_for(self._warning_of_texts(items), jobs, work, work, lambda table: table)) as steps:
            for position, step in enumerate(steps):
                try:
                    if table := step():
                        builder.add(position, *table)
                        has_table = True
                except SelectionError:
                    raise
                except (RutaError, TypeError) as error:
                    if errors == "raise":
                        error.add_note(f"The document's id is {position if ids is None else ids[position]}.")
                        raise
                    builder.add_error(position, error)
        if not has_table:
            builder.add(0, *projection.empty(self._text_runner().program.schema.typesystem))
        return builder.build(ids)

    def _warning_of_texts(self, documents: Iterable[Any]) -> Iterator[Any]:
        """Workers do not warn, so it is done here, at the first text."""
        has_warned = False
        for each in documents:
            if not has_warned and isinstance(each, str):
                self._warn(self._text_runner())
                has_warned = True
            yield each

    def _text_runner(self) -> Runner:
        """The user may have added to `typesystem`. If not, cassis need not even be imported."""
        return self.runner if self._typesystem is None else self.runner_for(self._typesystem, warn=False)

    def _table(self, projection: Projection, view: str | None, item: str | cassis.Cas | None) -> Table | None:
        if item is None:
            return None
        if isinstance(item, str):
            with _annotated(self._text_runner(), item, view) as document:
                return projection.table(document, document.views.get(view or INITIAL_VIEW))
        with self._annotated_cas(item, view) as live:
            return projection.table(live, live.views.get(view or live.current_view.name))

    def _annotated_cas(self, cas: cassis.Cas, view: str | None) -> AbstractContextManager[CassisDocument]:
        from cas_ruta.formats.cassis_adapter import CassisDocument

        _check_is_cas(cas)
        runner = self.runner_for(cas.typesystem)
        live = CassisDocument(cas, runner.program.schema.typesystem)
        return _after(runner, live, view or live.current_view.name)

    def _snapshot(self, view: str | None, text: str) -> Snapshot:
        from cas_ruta.formats.snapshots import take_snapshot

        with _annotated(self._text_runner(), text, view) as document:
            return take_snapshot(document)

    def _receive(self, result: Snapshot) -> cassis.Cas:
        from cas_ruta.formats.cassis_adapter import to_cassis
        from cas_ruta.formats.snapshots import restore

        types = self.runner_for(self.typesystem).program.schema.typesystem
        with CollectorPause(), closing(restore(result, types)) as document:
            return to_cassis(document, self.typesystem)

    def runner_for(self, types: cassis.TypeSystem, warn: bool = True) -> Runner:
        from cas_ruta.formats.cassis_adapter import declarations_of, internals

        revision, known = internals.revision(types), self._runners.get(types)
        runner = known[1]() if known and known[0] == revision else None
        if runner is None:
            runner = self.compiler.runner_for(declarations_of(types))
            self._runners[types] = revision, ref(runner)  # Only the compiler's cache keeps a program alive.
            self._warnings = warnings_of(runner.program)
            if warn:
                self._warn(runner)
        return runner

    def _warn(self, runner: Runner) -> None:
        for each in warnings_of(runner.program):
            if each not in self._reported:
                self._reported.add(each)
                warnings.warn(str(each), RutaWarning, stacklevel=_caller_level())


def _annotated(runner: Runner, text: str, view: str | None) -> AbstractContextManager[Document]:
    return _after(runner, Document.from_text(text, runner.program.schema.typesystem), view or INITIAL_VIEW)


@contextmanager
def _after(runner: Runner, document: _Document, view: str) -> Iterator[_Document]:
    """The document after the rules have run on it."""
    with CollectorPause(), closing(document):
        runner.run(document, view)
        yield document


def _caller_level() -> int:
    """A warning is shown at the user's line, however deep in the package it arose."""
    packages = (frame.f_globals.get("__package__") for frame, _ in walk_stack(sys._getframe(1)))
    return next((level for level, package in enumerate(packages, 1) if package != __package__), 1)


def _check_is_cas(document: Any) -> None:
    if is_cassis_cas(document):
        return
    message = f"a document must be a string or a cassis.Cas, not {type(document).__name__}"
    if document is None or isinstance(document, float) or type(document).__name__ == "NAType":
        message += '; for empty cells, use fillna("") first'
    elif isinstance(document, Iterable) and not isinstance(document, bytes):
        message += "; for several documents, use pipe or to_dataframe"
    raise TypeError(message)


def _check_batch(documents: Any, jobs: int | None, errors: str) -> None:
    if hasattr(documents, "columns"):
        raise TypeError('pass the column with the texts, such as notes["text"], not the whole table')
    if errors not in ("raise", "return"):
        raise ValueError(f'errors must be "raise" or "return", not {errors!r}')
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs must be at least 1, or None for all cores, not {jobs}")
