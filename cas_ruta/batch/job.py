"""All that happens to one file. It runs in the main process or in a worker."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from cas_ruta.batch.plan import Task
from cas_ruta.batch.reading import Reader, run_on_file
from cas_ruta.batch.selection import Selection
from cas_ruta.batch.writing import Chosen, encode, losses, no_text_in
from cas_ruta.cas import Document, TypeDeclaration
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.compilation import warnings_of
from cas_ruta.engine.failures import script_mistake
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import TRACEBACK_VARIABLE, RutaError
from cas_ruta.formats.files import write_atomically
from cas_ruta.workers import CollectorPause


@dataclass(slots=True)
class Outcome:
    """`types` are those of the output, and are given only when they differ from the previous document's."""

    status: Literal["done", "skipped", "failed"]
    messages: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    printed: bytes = b""
    types: Sequence[TypeDeclaration] | None = None
    type_names: Sequence[str] = ()
    script_mistake: str | None = None  # The cause of a failure that is not the document's own.


def failure(path: str, error: Exception) -> Outcome:
    if isinstance(error, MemoryError):
        return Outcome("failed", [f"{path}: the memory ran out; split the document, or use fewer --jobs"])
    message = (
        str(error)
        if isinstance(error, RutaError)
        else f"failed with {error!r}. Set {TRACEBACK_VARIABLE}=1 to see where."
    )
    messages = [message if path in message else f"{path}: {message}"]
    return Outcome("failed", messages, script_mistake=script_mistake(error))


@dataclass(slots=True)
class Job:
    """Without `runs_rules`, it only converts. `last_step` changes a document after the rules, and gives warnings."""

    reader: Reader
    format: str
    selection: Selection = field(default_factory=Selection)
    view: str = INITIAL_VIEW
    skip_existing: bool = False
    runs_rules: bool = True
    last_step: Callable[[Document], list[str]] | None = None
    _latest: tuple[Runner, Chosen] | None = None
    _announced: Runner | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        steps = self.runs_rules, self.last_step
        return Job, (self.reader, self.format, self.selection, self.view, self.skip_existing, *steps)

    def __call__(self, task: Task) -> Outcome:
        if self.skip_existing and task.target and os.path.isfile(task.target):
            outcome = Outcome("skipped")
            with suppress(RutaError):  # TypeSystem.xml must still describe the earlier result.
                self._announce(self.reader.runner_for(task.source), outcome)
            return outcome
        try:
            with CollectorPause():
                document, runner = self.reader.read(task.source)
                try:
                    return self._process(document, runner, task)
                finally:
                    document.close()
        except Exception as error:
            if not isinstance(error, RutaError) and os.environ.get(TRACEBACK_VARIABLE):
                raise
            return failure(task.source, error)

    def _process(self, document: Document, runner: Runner, task: Task) -> Outcome:
        chosen = self._chosen(runner)
        outcome = Outcome("done", losses(document, self.format, chosen))
        if self.runs_rules:
            run_on_file(runner, document, self.view)
            if self.view not in document.views or document.views[self.view].text is None:
                outcome.messages.append(f"warning: {no_text_in(document, self.view)}")
        if self.last_step:
            outcome.messages += self.last_step(document)
        data = encode(document, self.format, chosen, self.view)
        if task.target is None:
            outcome.printed = data
        else:
            write_atomically(task.target, data, may_lapse=not task.replaces_input)
        outcome.counts = _counts(document, chosen)
        outcome.type_names = [*document.unknown_types]
        self._announce(runner, outcome)
        return outcome

    def _chosen(self, runner: Runner) -> Chosen:
        if self._latest is None or self._latest[0] is not runner:
            types = runner.program.schema.typesystem
            self._latest = runner, Chosen(self.selection.test_for(types), self.selection.declarations(types))
        return self._latest[1]

    def _announce(self, runner: Runner, outcome: Outcome) -> None:
        if runner is not self._announced:
            self._announced = runner
            outcome.types = self._chosen(runner).declarations
            outcome.type_names = [*outcome.type_names, *(each.name for each in runner.program.schema.typesystem)]
            outcome.messages += map(str, warnings_of(runner.program))


def _counts(document: Document, chosen: Chosen) -> dict[str, int]:
    first, *others = document.views.values()
    counts = first.sizes()
    for view in others:
        for name, size in view.sizes().items():
            counts[name] = counts.get(name, 0) + size
    return {name: size for name, size in counts.items() if chosen.keep(name)} if chosen.keep else counts
