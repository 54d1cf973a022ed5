"""Actions that run a block, another script or an engine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cas_ruta.builtins.engines.binding import Engine, Unbound, choose, find_engine
from cas_ruta.builtins.engines.excerpts import run_on_excerpt
from cas_ruta.builtins.engines.job import Job
from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.engine.compiler import expressions
from cas_ruta.engine.compiler.code import Kind
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import DottedName, Setting, StringCode, TypeListCode
from cas_ruta.engine.program import Program
from cas_ruta.engine.registry import Change, action
from cas_ruta.engine.runtime.body import BlockBody
from cas_ruta.engine.runtime.run import Fault
from cas_ruta.engine.runtime.window import Window
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import Diagnostic, ScriptError
from cas_ruta.language.depth import SHALLOW, allow_frames
from cas_ruta.language.nodes import Include, Name

MAX_CALL_DEPTH = 2000
_FRAMES_PER_CALL = 12


class _Callee:
    """A block or script. It is looked up once all are compiled, since it may come later or be the caller."""

    def __init__(self, site: Site, name: Name) -> None:
        self._found: BlockBody | Diagnostic
        program, module = site.unit.program, site.scope.module

        def look_up() -> None:
            if body := program.find_block(module, name.text):
                self._found = body
                return
            known = [*program.blocks[module.name], *(each.short_name for each in program.scripts)]
            message = f'there is no block, script or engine "{name.text}"'
            hint = did_you_mean(name.text, known) or "Import it with SCRIPT, ENGINE or UIMAFIT."
            site.warn("unknown-callee", message, name, hint)
            self._found = Diagnostic("unknown-callee", message, name.span, hint)

        program.when_compiled.append(look_up)

    def __call__(self, window: Window, spans: Sequence[FeatureStructure]) -> None:
        if isinstance(self._found, Diagnostic):
            raise ScriptError(self._found)
        run = window.run
        run.depth += 1
        if run.depth > MAX_CALL_DEPTH:
            raise Fault(f"blocks or scripts call each other more than {MAX_CALL_DEPTH} deep")
        if run.depth > SHALLOW:  # Scripts loop by calling a block from itself.
            allow_frames(MAX_CALL_DEPTH * _FRAMES_PER_CALL * 2)
        for each in spans:
            self._found.apply(window.within(each))
        run.depth -= 1


class _ImportedEngine:
    """An engine as one script imports it."""

    def __init__(self, program: Program, node: Include, engine: Engine) -> None:
        self._program, self._name, self.engine = program, node.name.text, engine
        words = [each.text for each in node.settings]
        self._settings = dict(zip(words[::2], words[1::2], strict=False))

    def _apply(self, job: Job) -> None:
        self.engine(job, {**self._settings, **job.run.engine_parameters.get(self._name, {})})

    def configure(self, window: Window, values: dict[str, Any]) -> None:
        chosen = window.run.engine_parameters.setdefault(self._name, {})
        chosen.update((name, _as_parameter(value)) for name, value in values.items() if name and value is not None)

    def execute(self, window: Window, view: str | None, types: Sequence[Type | None]) -> None:
        run, index = window.run, window.index
        attached = frozenset(each for kind in types if kind and kind.is_annotation for each in kind.subtree)
        if present := [kind for kind in index.listed_types if kind in attached]:
            index.adopt([each for kind in present for each in index.view.members(kind)])
        job = Job(self._program, run, run.document, index.view, attached)
        self._apply(job if view in (None, INITIAL_VIEW) else job.mapped({INITIAL_VIEW: view or ""}))

    def call(self, window: Window, spans: Sequence[FeatureStructure]) -> None:
        for each in spans:
            run_on_excerpt(self._program, window.within(each), self._apply, as_in_java=self.engine.exists_in_java)


def _as_parameter(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_parameter(each) for each in value if each is not None]
    return value.name if isinstance(value, Type) else value


def _imports(site: Site) -> dict[str, Include]:
    """The script's own imports come last, so that their settings count."""
    modules = (site.unit.program.project.main, site.scope.module)
    includes = (each for module in modules for each in module.tree.imports if isinstance(each, Include))
    return {each.name.text: each for each in includes if each.kind in ("ENGINE", "UIMAFIT")}


def _import_of(site: Site, name: Name) -> Include | None:
    imports = _imports(site)
    chosen = name.text if "." in name.text else choose(name.text, imports)
    return imports.get(chosen or "")


def _engine(site: Site, node: Include, name: Name) -> _ImportedEngine | None:
    """For an engine that is unbound, this emits the failure."""
    program = site.unit.program
    try:
        if (find_engine, node.name.text) not in program.shared:
            program.shared[find_engine, node.name.text] = find_engine(program, node.name.text)
    except Unbound as unbound:
        site.emit(site.fail_when_reached("unbound-engine", unbound.message, name, unbound.hint))
        return None
    return _ImportedEngine(program, node, program.shared[find_engine, node.name.text])


def _emit(site: Site, function: Any, *arguments: object) -> None:
    site.note_change(Change.ANYTHING)
    site.unit.effects.is_slow = True
    site.emit(site.call(function, "w", *arguments))


@action("CALL")
def call(site: Site, name: DottedName) -> None:
    """Runs a block or an imported script in a window on the match, or an engine on a copy of its visible text.

    `Title{-> CALL(Names)}`
    """
    if (node := _import_of(site, name)) is None:
        _emit(site, _Callee(site, name).__call__, site.spans())
    elif engine := _engine(site, node, name):
        _emit(site, engine.call, site.spans(whole=True))


@action("EXEC", "[view], name, [types]")
def execute(site: Site, view: StringCode | None, name: DottedName, types: TypeListCode | None = None) -> None:
    """Runs an engine on the whole document or on a view, or a block or an imported script in the current window.

    List the types that the engine makes: a rule can start at any of its annotations, but only those of the listed
    types are seen by later elements and by conditions.

    `EXEC(PlainTextAnnotator, {Line, Paragraph})`
    """
    if (node := _import_of(site, name)) is None:
        _emit(site, _Callee(site, name).__call__, "[w.annotation]")
    elif engine := _engine(site, node, name):
        _emit(site, engine.execute, view, types if types and not view else "()")


@action("CONFIGURE", "name, settings...")
def configure(site: Site, name: DottedName, settings: list[Setting]) -> None:
    """Sets parameters of an engine for the rest of this document.

    `CONFIGURE(HtmlAnnotator, "onlyContent" = false)`
    """
    if (node := _import_of(site, name)) is None:
        hint = did_you_mean(name.text, [each.rpartition(".")[2] for each in _imports(site)])
        message = f'there is no engine "{name.text}"'
        site.emit(site.fail_when_reached("unknown-callee", message, name, hint or "Import it with ENGINE or UIMAFIT."))
    elif imported := _engine(site, node, name):
        entries = []
        for each in settings:
            if each.name.is_constant and not imported.engine.takes(each.name.value or ""):
                message = f'this setting is ignored: {name.text} has no parameter "{each.name.value}"'
                site.warn("unknown-parameter", message, each.node.target)
            kind = expressions.kind_of(site, each.value) or Kind.STRING
            entries.append(f"{each.name}: {expressions.expression(site, each.value, kind)}")
        site.note_side_effect()
        site.emit(site.call(imported.configure, "w", f"{{{', '.join(entries)}}}"))
