"""Rules that only look at documents, such as queries and constraints. They take the types that a document has."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from os import PathLike
from typing import Any

from cas_ruta.analysis.annotated import short_name
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.namesakes import ignoring
from cas_ruta.batch.reading import explain_missing_type
from cas_ruta.cas import Document, Type, TypeSystem, View
from cas_ruta.compilation import MAX_CACHED_PROGRAMS
from cas_ruta.engine import registry
from cas_ruta.engine.build import build
from cas_ruta.engine.library import Library
from cas_ruta.engine.loader import Project, raise_errors
from cas_ruta.engine.matcher.machine import Plan
from cas_ruta.engine.matcher.rule import Variants
from cas_ruta.engine.program import Program
from cas_ruta.engine.runner import Runner
from cas_ruta.engine.runtime.body import BlockBody
from cas_ruta.engine.settings import Settings
from cas_ruta.errors import Diagnostic, ScriptError, Source
from cas_ruta.formats.search import SearchPath
from cas_ruta.language import nodes, tables
from cas_ruta.language.lexer import tokenize
from cas_ruta.language.parser import parse

Paths = Iterable[str | PathLike[str]]
_notes: ContextVar[list[tuple[Any, ...]]] = ContextVar("notes")


def note(*values: Any) -> Any:
    """What a probe's rules call to report something. It gives the last value back."""
    _notes.get().append(values)
    return values[-1]


def statements_of(program: Program) -> Iterator[tuple[BlockBody, int, nodes.Statement]]:
    """Each rule and block, with the body that runs it and its place there."""
    for body, written in program.bodies.items():
        compiled = (each for each in written if isinstance(each, nodes.Block | nodes.SimpleStatement))
        yield from ((body, place, each) for place, each in enumerate(compiled))


def parsed(source: Source) -> nodes.Script:
    """The last rule may lack its semicolon."""
    try:
        return parse(source, registry.vocabulary())
    except ScriptError:
        kinds = tokenize(source).kinds
        if len(kinds) > 1 and kinds[-2:] != [";", tables.END]:
            return parsed(
                Source(source.name, source.text + ("\n;" if "//" in source.text.rpartition("\n")[2] else ";"))
            )
        if not registry.load_plugins():
            raise
    return parse(source, registry.vocabulary())


class Probe:
    """`prepare` gets the plan of each rule that is not inlined, and says whether it has added a call of `note`."""

    def __init__(
        self,
        script: nodes.Script,
        prepare: Callable[[Plan, nodes.SimpleStatement], bool],
        settings: Settings,
        paths: Paths = (),
    ) -> None:
        for each in script.statements:
            if isinstance(each, nodes.Declare):
                hint = "The documents bring their types. To make new ones first, run a script with --script."
                raise ScriptError(Diagnostic("cannot-declare", "no type can be declared here", each.span, hint))
        search = SearchPath([*paths, *settings.resource_paths])
        library = Library({"script": search, "resource": search, "descriptor": search})
        self._project = partial(Project, script.span.source, settings.rules_script_name, library)
        self._settings, self._text = settings, script.span.source.text
        self._prepare = prepare
        self._runner_for = lru_cache(MAX_CACHED_PROGRAMS)(self._compile)
        self._namesakes = lru_cache(MAX_CACHED_PROGRAMS)(self._find_namesakes)
        self.warnings: dict[Diagnostic, None] = {}

    def run(self, document: Document, view: str | None = None) -> list[tuple[Any, ...]]:
        """Gives the notes."""
        notes: list[tuple[Any, ...]] = []
        previous = _notes.set(notes)
        try:
            target = text_view(document, view)
            self._runner_for(document.typesystem, self._idle_namesakes(document, target)).run(document, target.name)
        except ScriptError as error:
            raise explain_missing_type(document, error.diagnostics[0]) or error from None
        finally:
            _notes.reset(previous)
        return notes

    @cached_property
    def _imported_types(self) -> set[str]:
        """Those that the scripts which it imports declare."""
        return {each.name for module in self._project(self._settings, (), False).modules for each in module.declared}

    def _idle_namesakes(self, document: Document, view: View) -> tuple[str, ...]:
        """Of types that share a short name, it means those with annotations, and of these an imported one."""
        idle = []
        for group in self._namesakes(document.typesystem):
            sizes = view.sizes()
            used = [each for each in group if any(sizes.get(kind.name) for kind in each.subtree)] or group[:1]
            meant = [each for each in used if each.name in self._imported_types] or used
            idle += [each.name for each in group if each not in meant and each.name not in self._text]
        return tuple(idle)

    def _find_namesakes(self, typesystem: TypeSystem) -> list[list[Type]]:
        groups, words = defaultdict(list), set(re.findall(r"\w+", self._text))
        for each in typesystem:
            groups[each.short_name].append(each)
        return [group for name, group in groups.items() if len(group) > 1 and name in words]

    def _compile(self, typesystem: TypeSystem, idle: tuple[str, ...]) -> Runner:
        settings = ignoring(self._settings, idle)
        program = build(self._project(settings, (), True), typesystem, {})
        if program.has_errors and registry.load_plugins():
            program = build(self._project(settings, (), True), typesystem, {})
        absent = [each for each in program.diagnostics if each.code == "unknown-type" and self._is_imported(each)]
        diagnostics = [each for each in program.diagnostics if each not in absent]
        # A script fails on an unknown type only when it gets there. A probe that never does would just find nothing.
        raise_errors([replace(at, severity="error") if at.code == "unknown-type" else at for at in diagnostics])
        self.warnings |= dict.fromkeys([*diagnostics, *map(_left_out, {at.span.text: at for at in absent}.values())])
        plans = {each.unit.span: each for each in program.checked_rules}
        for body, place, node in statements_of(program):
            if any(at.span.start in _head_of(node) and at.span.source is node.span.source for at in absent):
                body.statements[place] = lambda *_: None
            elif isinstance(node, nodes.Rule | nodes.ActionRule) and self._prepare(plans[node.span], node):
                body.statements[place] = Variants(plans[node.span]).default
        return Runner(program)

    def _is_imported(self, unknown: Diagnostic) -> bool:
        """Then the name is no slip: the documents just lack a type that the rules provide for."""
        return unknown.span.text in map(short_name, self._imported_types)


def _head_of(node: nodes.Statement) -> range:
    """The offsets of a rule, or of a block without its statements."""
    inner = node.body if isinstance(node, nodes.Block) else ()
    return range(node.span.start, inner[0].span.start if inner else node.span.end)


def _left_out(unknown: Diagnostic) -> Diagnostic:
    message = f'the documents have no type "{unknown.span.text}", so the rules that name it are left out'
    return replace(unknown, message=message, hint=None, severity="warning")
