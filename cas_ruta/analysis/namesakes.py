"""Types that share a short name, where it is clear which of them a script means."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from cas_ruta.analysis.annotated import short_name
from cas_ruta.cas.ruta_types import RUTA_PACKAGE
from cas_ruta.engine.program import Program
from cas_ruta.engine.settings import Settings

_BUILT_IN = ("uima.cas.", "uima.tcas.", f"{RUTA_PACKAGE}.")


def ignoring(settings: Settings, types: Iterable[str]) -> Settings:
    """The types are hidden along with those that the user hides."""
    patterns = [*map(re.escape, types), *filter(None, [settings.type_ignore_pattern])]
    return replace(settings, type_ignore_pattern="|".join(patterns) or None)


def rivals_of_declared(program: Program) -> list[str]:
    """The types that only a document brings, and that make a name which the script declares ambiguous."""
    if not any(each.code == "ambiguous-type" for each in program.diagnostics):
        return []
    modules = program.project.modules
    declared = {short_name(each.name) for module in modules for each in module.declared}
    meant = {each.name for module in modules for each in module.all_types()}
    meant.update(name for each in program.scripts for name in re.findall(r"\w+(?:\.\w+)+", each.tree.span.source.text))
    rivals = (each.name for each in program.schema.typesystem if each.short_name in declared)
    return [each for each in rivals if each not in meant and not each.startswith(_BUILT_IN)]
