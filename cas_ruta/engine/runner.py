"""Runs a compiled program on a document."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

from cas_ruta.cas import Document, FeatureStructure, Type, View
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.engine import registry
from cas_ruta.engine.failures import RuleError, locate
from cas_ruta.engine.loader import raise_errors
from cas_ruta.engine.program import Program
from cas_ruta.engine.runtime.index import Index
from cas_ruta.engine.runtime.run import Run, deadline
from cas_ruta.engine.runtime.schema import Schema
from cas_ruta.engine.runtime.seeds import Seeds
from cas_ruta.engine.runtime.tracing import Tracer
from cas_ruta.engine.runtime.window import Mode, Window
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.sizes import MAX_TEXT_MB, check_size

# A seeder gets the tokens so far, if any. It may add annotations to the view, and returns the tokens.
Seeder = Callable[[View, Schema, Seeds | None], Seeds | None]


class Runner:
    def __init__(self, program: Program) -> None:
        raise_errors(program.diagnostics)
        self.program = program
        settings, typesystem = program.settings, program.schema.typesystem
        self._seeders = [_seeder(name) for name in settings.seeders]
        self._filtered = frozenset(filter(None, map(typesystem.get, settings.default_filtered_types)))
        self._unattached = _unattached_types(program)
        self._main = program.scripts[program.project.main]
        self._mode = int(
            Mode.DYNAMIC * settings.dynamic_anchoring
            | Mode.GREEDY_ELEMENT * settings.greedy_rule_element
            | Mode.GREEDY_RULE * settings.greedy_rule
        )

    def run(self, document: Document, view_name: str = INITIAL_VIEW, tracer: Tracer | None = None) -> None:
        view = document.views.get(view_name)
        if view is None or view.text is None:
            texts = [name for name, each in document.views.items() if each.text is not None]
            if view is None and view_name != INITIAL_VIEW:
                raise InputError(document.name, f'there is no view "{view_name}"; the views with text are {texts}')
            return
        check_size(len(view.text), document.name or "the document", MAX_TEXT_MB, "has a text")
        program, settings = self.program, self.program.settings
        stop = monotonic() + settings.time_limit if settings.time_limit > 0 else float("inf")
        stop = min(stop, deadline.get())
        annotation = self._document_annotation(document, view)
        given = self._existing_seeds(view)
        index = self._index(view, given is not None)
        previous = deadline.set(stop)
        try:
            run = Run(document, index, annotation, self._filtered, stop, program.initial_values[:])
            window = Window.whole(run, annotation, self._mode)
            if tracer or settings.debug:
                run.tracer = tracer or Tracer()
                run.tracer.watch(index)
                window.switch(Mode.TRACE, True)
            self._initialise(run, window)
            self._main.apply(window)
            self._tidy(index, given or {})
        except RuleError:
            raise
        except Exception as error:
            raise locate(error, program.project.main.tree.span, document.name, settings.time_limit) from error
        finally:
            deadline.reset(previous)
            index.close()

    def run_within(self, caller: Run) -> None:
        """Runs as an engine on the caller's index. As in Java, it first attaches what is only listed."""
        index, annotation = caller.index, caller.document_annotation
        index.adopt(list(index.strays))
        run = Run(caller.document, index, annotation, self._filtered, caller.deadline, self.program.initial_values[:])
        window = Window.whole(run, annotation, self._mode)
        self._initialise(run, window)
        self._main.apply(window)

    def _document_annotation(self, document: Document, view: View) -> FeatureStructure:
        kinds = self.program.schema.document.subtree
        for kind in view.types():
            if kind in kinds and view.members(kind):
                return next(iter(view.members(kind)))
        return document.add_document_annotation(view)

    def _existing_seeds(self, view: View) -> dict[FeatureStructure, None] | None:
        kinds = self.program.schema.seed.subtree
        return {each: None for kind in list(view.types()) if kind in kinds for each in view.members(kind)} or None

    def _index(self, view: View, has_seeds: bool) -> Index:
        schema, seeds = self.program.schema, None
        for seeder in self._seeders if not has_seeds else ():
            seeds = seeder(view, schema, seeds)
        if seeds and not self._unattached.isdisjoint(schema.token.subtree):
            _list_tokens(view, seeds, schema)
            seeds = None
        index = Index(view, schema, seeds, self.program.settings.empty_is_invisible)
        # Where Java finds its own index in the document, it takes in every type.
        index.load(() if self._unattached and schema.segment in view.types() else self._unattached)
        return index

    def _initialise(self, run: Run, window: Window) -> None:
        program, variables = self.program, run.variables
        run.initial_values = program.initial_values
        if program.initialisers:
            for slot, initialiser in program.initialisers:
                variables[slot] = initialiser(window)
            run.initial_values = variables[:]
        for slot, value in program.overrides.items():
            variables[slot] = value
        for slot in program.list_slots:
            variables[slot] = variables[slot][:]

    def _tidy(self, index: Index, given: dict[FeatureStructure, None]) -> None:
        """New seeds and segments stay in the document only on request."""
        view, schema = index.view, index.schema
        if not self.program.settings.remove_basics:
            if index.seeds:
                _list_tokens(view, index.seeds, schema)
            for each in index.all_segments():
                view.add(each)
            return
        for kind in index.listed_types:
            if kind in schema.seed.subtree:
                for each in [each for each in view.members(kind) if each not in given]:
                    view.remove(each)


def _list_tokens(view: View, seeds: Seeds, schema: Schema) -> None:
    for begin in seeds.spans(schema.masks[schema.token])[0].tolist():
        view.add(seeds.token(begin))


def _seeder(name: str) -> Seeder:
    for _ in range(2):
        for known in registry.names("seeder"):
            if name in (known, known.rpartition(".")[2]):
                return registry.forms("seeder", known)[-1].function
        registry.load_plugins()
    hint = did_you_mean(name, registry.names("seeder")) or "Register one of that name with cas_ruta.extend.seeder."
    raise RutaError(f'there is no seeder "{name}". {hint}')


def _unattached_types(program: Program) -> set[Type]:
    """The types that the parameters keep out of Java's own index, so that only anchors find them."""
    settings, typesystem = program.settings, program.schema.typesystem

    def below(names: tuple[str, ...]) -> set[Type]:
        return {each for kind in filter(None, map(typesystem.get, names)) for each in kind.subtree}

    return (set(program.schema.annotation.subtree) - below(settings.index_only)) | below(settings.index_skip_types)
