"""The names by which one script can refer to types."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from cas_ruta.cas import Type, TypeSystem
from cas_ruta.cas.ruta_types import BASIC_TYPES
from cas_ruta.cas.typesystem import ANNOTATION, DOCUMENT_ANNOTATION
from cas_ruta.engine.loader import Module
from cas_ruta.engine.settings import Settings
from cas_ruta.errors import Diagnostic
from cas_ruta.java.patterns import compile_pattern
from cas_ruta.language import nodes


class TypeNames:
    """By default every type is known by its full and its short name; with `strictImports`, only those imported."""

    def __init__(
        self,
        module: Module,
        typesystem: TypeSystem,
        settings: Settings,
        report: Callable[[Diagnostic], None],
        parent: TypeNames | None = None,
    ) -> None:
        self._typesystem = typesystem
        self._parent = parent
        self._meanings: dict[str, dict[Type, None]] = {}
        self._full_names: dict[str, Type] = {}
        self._is_strict = settings.strict_imports
        self._lacks_descriptor = False
        pattern = settings.type_ignore_pattern
        self._ignored = compile_pattern(pattern, dotall_multiline=False).fullmatch if pattern else lambda name: None
        if settings.strict_imports:
            self._add_all(each.name for each in BASIC_TYPES)
        else:
            self._add_all(each.name for each in typesystem if each.parent)
        for each in module.reachable() if settings.strict_imports else [module]:
            self._import(each, report if each is module else lambda diagnostic: None)
        if self._lacks_descriptor:  # It may have held any type whose name is still free.
            self._add_all([each.name for each in typesystem if each.parent and each.short_name not in self._meanings])
        self._module = module
        self._meanings["Document"] = {typesystem[DOCUMENT_ANNOTATION]: None}
        self._add_all([DOCUMENT_ANNOTATION, ANNOTATION])

    def find(self, name: str) -> Type | tuple[Type, ...] | None:
        """Several types if the name is ambiguous."""
        if meanings := self._meanings.get(name):
            return next(iter(meanings)) if len(meanings) == 1 else tuple(meanings)
        return self._full_names.get(name) or (self._parent.find(name) if self._parent else None)

    def all_names(self) -> list[str]:
        return [*self._meanings, *self._full_names]

    def why_hidden(self, name: str) -> str | None:
        found = next((each for each in self._typesystem if name in (each.name, each.short_name)), None)
        if found is None:
            return None
        if self._ignored(found.name):
            return "typeIgnorePattern hides it."
        return f"With strictImports, IMPORT {found.name} FROM its type system."

    def how_to_choose(self, meanings: Sequence[Type]) -> str:
        """The cure for an ambiguous name, for those who can change the script and for those who cannot."""
        own = {each.name for each in (*BASIC_TYPES, *self._module.all_types())}
        declared = {each.name for each in (*BASIC_TYPES, *self._module.declared)}
        names = sorted((each.name for each in meanings), key=lambda name: (name not in declared, name not in own, name))
        pattern = "|".join(map(re.escape, names[1:]))
        hint = (
            f"Write one of {', '.join(names)}. For the first, you can also give --param 'typeIgnorePattern={pattern}'"
        )
        if self._is_strict or own.intersection(names) != {names[0]}:
            return f"{hint}."
        return f"{hint}, or hide all that the script neither declares nor imports with strictImports=true."

    def _add(self, name: str, type: Type) -> None:
        if not self._ignored(type.name):
            self._meanings.setdefault(name, {})[type] = None
            self._full_names[type.name] = type

    def _add_all(self, full_names: Iterable[str], prefix: str = "") -> None:
        for each in filter(None, map(self._typesystem.get, full_names)):
            self._add(prefix + each.short_name, each)

    def _import(self, module: Module, report: Callable[[Diagnostic], None]) -> None:
        self._add_all(each.name for each in module.declared)
        for each in module.tree.imports:
            if isinstance(each, nodes.Include):
                self._add_all(type.name for type in module.typesystems.get(each.name.text, ()))
                self._lacks_descriptor |= each.kind == "TYPESYSTEM" and each.name.text not in module.typesystems
            elif each.name is None or each.is_package:
                source = module.typesystems.get(each.typesystem.text) if each.typesystem else None
                if source is None and each.name is None and each.alias is None:
                    self._lacks_descriptor = True
                    continue
                # The types of the input stand in for a descriptor that is not there.
                names = (type.name for type in (self._typesystem if source is None else source))
                chosen = (name for name in names if each.name is None or name.rpartition(".")[0] == each.name.text)
                self._add_all(chosen, f"{each.alias.text}." if each.alias else "")
            elif found := self._typesystem.get(each.name.text):
                self._add(each.alias.text if each.alias else found.short_name, found)
            else:
                report(
                    Diagnostic("unknown-type", f"the type {each.name.text} is not in the type system", each.name.span)
                )
