"""One generated function: its constants, the locals that it sets up first, and what running it can change."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from time import monotonic
from typing import TYPE_CHECKING, Any

from cas_ruta.cas import Type
from cas_ruta.engine.registry import Change
from cas_ruta.engine.runtime.window import Window
from cas_ruta.errors import Diagnostic, ScriptError, Span

if TYPE_CHECKING:
    from cas_ruta.engine.compiler.code import Code
    from cas_ruta.engine.matcher.steps import Step
    from cas_ruta.engine.program import Program
    from cas_ruta.language.nodes import Node

FILENAME = "<ruta rule>"
_NAME = re.compile(r"(?<![\w.'])[A-Za-z_]\w*")
# What any generated code may use. Each is set up only if it is, and after those that it needs.
_LOCALS = {
    "index": "w.index",
    "schema": "index.schema",
    "layers": "index.layers",
    "text": "index.text",
    "units": "index.view.units",
    "cuts": "index.segments.cuts",
    "segment": "index.segments.at",
    "token": "index.seeds.token",
    "next_limit": "index.seeds.limits.find",
    "last_limit": "index.seeds.limits.rfind",
    "V": "w.run.variables",
    "deadline": "w.run.deadline",
    "trace": "w.run.tracer.running[-1]",
    "wb": "w.annotation.begin",
    "we": "w.annotation.end",
    "visible": "w.visible",
    "find": "visible.find",
    "rfind": "visible.rfind",
}


@dataclass(slots=True)
class Effects:
    changes: Change = Change.NOTHING
    # The types that it only adds to or only removes from; `Change.ANNOTATIONS` stands for all else.
    creates: set[Type] = field(default_factory=set)
    removes: set[Type] = field(default_factory=set)
    sets_features: bool = False
    has_actions: bool = False
    side_effects: int = 0  # How many places in its conditions can set a variable or raise an error.
    # Whether one attempt can take more than constant time, other than by repetition.
    is_slow: bool = False

    @property
    def tests_have_effects(self) -> bool:
        """Whether even a failed attempt can matter, so that none may be left out."""
        return self.side_effects > 0

    def include(self, other: Effects) -> None:
        self.changes |= other.changes
        self.creates |= other.creates
        self.removes |= other.removes
        self.sets_features |= other.sets_features
        self.is_slow = True


@dataclass(slots=True, eq=False)
class Deed:
    """An action or a regular expression's target, with the types that it can make, for explanations."""

    node: Node
    step: Step | None
    types: list[Code] = field(default_factory=list)
    words: tuple[Node, Code] | None = None  # The word list that it searches.


@lru_cache(maxsize=2048)
def _factory(source: str) -> Callable[..., Callable[[Window], Any]]:
    """Rules of the same shape share their code, since names and strings are constants."""
    namespace: dict[str, Any] = {"clock": monotonic}
    exec(compile(source, FILENAME, "exec"), namespace)
    return namespace["make"]  # type: ignore[no-any-return]


class Unit:
    def __init__(self, program: Program, span: Span) -> None:
        self.program = program
        self.span = span
        self.effects = Effects()
        self.deeds: list[Deed] = []
        self.passed: dict[str, Code] = {}  # What macros are given, by the code of their parameters.
        self._constants: list[Any] = []
        self._names: dict[Any, str] = {}
        self._locals = dict(_LOCALS)
        self._bound: dict[str, str] = {}
        self._temporaries = 0

    def constant(self, value: Any) -> str:
        if value is None or isinstance(value, int):
            return repr(value)
        key = value if isinstance(value, str) else id(value)
        if key not in self._names:
            self._names[key] = f"k{len(self._constants)}"
            self._constants.append(value)
        return self._names[key]

    def call(self, function: Callable[..., Any], *arguments: object) -> str:
        return f"{self.constant(function)}({', '.join(map(str, arguments))})"

    def bind(self, code: str) -> str:
        """A local for an expression that keeps its value while the function runs."""
        if code not in self._bound:
            self._bound[code] = f"v{len(self._bound)}"
            self._locals[self._bound[code]] = code
        return self._bound[code]

    def temporary(self) -> str:
        self._temporaries += 1
        return f"u{self._temporaries}"

    def refreshed_bindings(self) -> list[str]:
        """What to run after actions that may have switched the window to other filters."""
        if Change.FILTERS not in self.effects.changes:
            return []
        return [f"{name} = {_LOCALS[name]}" for name in ("visible", "find", "rfind")]

    def build(self, body: list[str], guards: Iterable[str] = ()) -> Callable[[Window], Any]:
        """The function of a window `w` that runs the guards, sets up its locals and then runs the body."""
        used = set(_NAME.findall("\n".join(body)))
        set_up: list[str] = []
        for name, code in reversed(self._locals.items()):
            if name in used:
                used.update(_NAME.findall(code))
                set_up.insert(0, f"{name} = {code}")
        lines = [
            f"def make(statement, {', '.join(self._names.values())}):",
            " def apply(w):",
            "  nonlocal statement",  # So that a failure can be traced to the script.
            *(f"  {line}" for line in (*guards, *set_up, *body)),
            " return apply",
        ]
        try:
            return _factory("\n".join(lines))(self.span, *self._constants)
        except (SyntaxError, MemoryError, RecursionError) as error:
            if isinstance(error, SyntaxError) and "too many" not in error.msg:
                raise
            message, hint = "this nests too deeply to be compiled", "Keep parts of it in variables, or split the rule."
            raise ScriptError(Diagnostic("too-deep", message, self.span, hint)) from None
