"""A project compiled for one type system. It holds nothing of any document, so threads can share it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any

from cas_ruta.cas import Type, TypeSystem
from cas_ruta.engine.compiler.code import Kind
from cas_ruta.engine.compiler.scope import Variable
from cas_ruta.engine.loader import Module, Project
from cas_ruta.engine.runtime.body import Apply, BlockBody
from cas_ruta.engine.runtime.schema import Schema
from cas_ruta.errors import Diagnostic

if TYPE_CHECKING:
    from cas_ruta.engine.compiler.unit import Unit
    from cas_ruta.engine.matcher.machine import Plan
    from cas_ruta.language.nodes import Statement

_DEFAULTS: dict[Kind, Any] = {Kind.INT: 0, Kind.FLOAT: 0.0, Kind.DOUBLE: 0.0, Kind.BOOLEAN: False}


class Program:
    """`engines` are Python callables that the user bound to the names of Java engines."""

    def __init__(
        self, project: Project, typesystem: TypeSystem, engines: Mapping[str, Callable[..., Any]], is_for_running: bool
    ) -> None:
        self.project = project
        self.settings = project.settings
        self.schema = Schema(typesystem)
        self.engines = engines
        self.lock = Lock()
        self._may_run = is_for_running
        self._diagnostics_seen = 0
        self.diagnostics: list[Diagnostic] = list(project.diagnostics)
        self.scripts = {each: BlockBody() for each in project.main.reachable()}
        self.blocks: dict[str, dict[str, BlockBody]] = defaultdict(dict)
        self.checked_rules: list[Plan] = []
        self.regex_rules: list[Unit] = []
        self.bodies: dict[BlockBody, Sequence[Statement]] = {}  # What each block or script was compiled from.
        self.initial_values: list[Any] = []
        self.list_slots: list[int] = []
        # For the initial values that are not constants, in the order of their declarations.
        self.initialisers: list[tuple[int, Apply]] = []
        self.overrides: dict[int, Any] = {}
        self.macro_uses = 0
        self.mentioned_types: set[Type] = set()
        # For definitions to keep what all their uses share, such as word lists.
        self.shared: dict[Any, Any] = {}
        self.when_compiled: list[Callable[[], None]] = []

    @property
    def has_errors(self) -> bool:
        return any(each.severity == "error" for each in self.diagnostics)

    def needs_code(self) -> bool:
        """False if only diagnostics are wanted, and from the first error on. Each rule asks, so none is read twice."""
        fresh, self._diagnostics_seen = self.diagnostics[self._diagnostics_seen :], len(self.diagnostics)
        self._may_run &= all(each.severity != "error" for each in fresh)
        return self._may_run

    def new_slots(self, count: int) -> int:
        self.initial_values += [()] * count
        return len(self.initial_values) - count

    def new_variable(self, name: str, kind: Kind) -> Variable:
        slot = self.new_slots(1)
        self.initial_values[slot] = [] if kind.item else _DEFAULTS.get(kind)
        self.list_slots += [slot] if kind.item else []
        return Variable(name, kind, slot)

    def find_block(self, module: Module, name: str) -> BlockBody | None:
        """A block of the script, a script, or `Script.block`. The main script knows every script that is loaded."""
        if name in (module.name, module.short_name):
            return self.scripts[module]
        if name in self.blocks[module.name]:
            return self.blocks[module.name][name]
        others = self.scripts if module is self.project.main else [module, *module.scripts.values()]
        for other in others:
            for prefix in (other.name, other.short_name):
                if name == prefix:
                    return self.scripts[other]
                if name.startswith(f"{prefix}.") and (found := self.find_block(other, name[len(prefix) + 1 :])):
                    return found
        return None
