"""What a script makes, and which of its rules ever match."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

from cas_ruta.analysis.annotated import short_name
from cas_ruta.analysis.probes import statements_of
from cas_ruta.cas import TypeDeclaration
from cas_ruta.compilation import Compiler, Priorities, Recipe
from cas_ruta.engine.program import Program
from cas_ruta.engine.runtime.body import Apply
from cas_ruta.engine.runtime.window import Window
from cas_ruta.errors import Span
from cas_ruta.language import nodes
from cas_ruta.language.traversal import walk

_MAKERS = ("MARK", "CREATE", "GATHER", "TRANSFER")  # How the actions begin whose first type is the one they make.


@dataclass(frozen=True)
class _WatchedRecipe(Recipe):
    matched: dict[Span, bool]

    def compile(self, types: Sequence[TypeDeclaration] = (), priorities: Priorities = ()) -> Program:
        program = super().compile(types, priorities)
        for body, place, node in statements_of(program):
            if isinstance(node, nodes.Rule | nodes.RegexRule):
                self.matched.setdefault(node.span, False)
                body.statements[place] = self._watched(body.statements[place], node.span)
        return program

    def _watched(self, rule: Apply, span: Span) -> Apply:
        def apply(window: Window) -> Any:
            if count := rule(window):
                self.matched[span] = True
            return count

        return apply


def watched(recipe: Recipe) -> tuple[Compiler, dict[Span, bool]]:
    """A compiler whose rules record in the dictionary that they have matched."""
    matched: dict[Span, bool] = {}
    values = {each.name: getattr(recipe, each.name) for each in fields(Recipe)}
    return Compiler(_WatchedRecipe(**values, matched=matched)), matched


def made_types(program: Program) -> set[str]:
    """The short names of the types that the script's actions are seen to make."""
    written = (each for module in program.scripts for node in walk(module.tree) for each in _made_by(node))
    names = {str(each.parts[-1]) for each in written if isinstance(each, nodes.Reference)}
    return names | {short_name(kind.name) for plan in program.checked_rules for kind in plan.unit.effects.creates}


def _made_by(node: nodes.Node) -> Iterator[nodes.Expression]:
    match node:
        case nodes.RegexTarget(type=made) | nodes.Action(expression=nodes.Reference() as made):
            yield made
        case nodes.Call(name=name, arguments=arguments) if name.text.startswith(_MAKERS):
            yield from [each for each in arguments if isinstance(each, nodes.Reference)][:1]
        case nodes.Call(name=name, arguments=arguments) if name.text == "TRIE":
            for value in (each.value for each in arguments if isinstance(each, nodes.Assignment)):
                yield from value.items[:1] if isinstance(value, nodes.ListLiteral) else [value]
