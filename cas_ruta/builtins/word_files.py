"""A program's word lists and tables: finding and keeping them, and what can be said about them before a run."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from time import monotonic
from typing import Any, TypeVar

from cas_ruta.cas.ruta_types import RUTA_PACKAGE
from cas_ruta.engine.compiler.code import Code, Kind
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.library import Stored
from cas_ruta.engine.program import Program
from cas_ruta.engine.runtime.run import Fault, deadline
from cas_ruta.errors import RutaError
from cas_ruta.formats.search import ArchiveMember, read_file
from cas_ruta.language.nodes import Node
from cas_ruta.resources.automaton import Automaton
from cas_ruta.resources.labelling import EditMatcher, LabelMatcher, Tolerance
from cas_ruta.resources.matching import Leniency, WordMatcher
from cas_ruta.resources.table import Table
from cas_ruta.resources.word_list import WordList, read_word_list

Loaded = TypeVar("Loaded", WordList, Table)
_KEPT = 64  # How many lists and matchers that depend on variables stay prepared.
_EXAMPLES = 3


class _NotFound(Fault):
    pass


def _check_time() -> None:
    if monotonic() > deadline.get():
        raise TimeoutError


class WordFiles:
    def __init__(self, program: Program) -> None:
        self._library, self._settings = program.project.library, program.settings
        self._loaded: dict[tuple[Kind, str, bool], tuple[object, Any]] = {}
        self.is_compiling = True
        program.when_compiled.append(lambda: setattr(self, "is_compiling", False))
        self.matcher = lru_cache(_KEPT)(self._matcher)
        self.labeller = lru_cache(_KEPT)(self._labeller)
        self._listed = lru_cache(_KEPT)(lambda entries, squeeze: WordList("the list", entries, squeeze))

    @classmethod
    def of(cls, site: Site) -> WordFiles:
        program = site.unit.program
        if cls not in program.shared:
            program.shared[cls] = cls(program)
        files: WordFiles = program.shared[cls]
        return files

    def word_list(self, name: str | None, reload: bool = False) -> WordList:
        return self._load(Kind.WORDLIST, name or "", reload, read_word_list)

    def table(self, name: str | None, reload: bool = False) -> Table:
        separator = self._settings.csv_separator
        return self._load(Kind.WORDTABLE, name or "", reload, lambda data, at, ws: Table(data, at, separator, ws))

    def strings(self, entries: list[str | None], remove_whitespace: bool) -> WordList:
        return self._listed(tuple(filter(None, entries)), remove_whitespace)

    def _load(self, kind: Kind, name: str, reload: bool, read: Callable[[bytes, str, bool], Loaded]) -> Loaded:
        """A file to reload that this process has never found is taken from those that came with a pickled script."""
        file = self._library.search_path("resource").find(name) if reload else None
        version = None
        if file:
            status = os.stat(file.archive if isinstance(file, ArchiveMember) else file)
            version = (file, status.st_mtime_ns, status.st_size, status.st_ino)
        known = self._loaded.get((kind, name, reload))
        if known is None or known[0] != version:
            stored = None if known else self._library.read("resource", name)
            stored = Stored(str(file), read_file(file)) if file else stored
            if stored is None:
                message = f'the {kind.value.removeprefix("a ")} "{name}" cannot be found'
                hint = self._library.why_missing("resource", name)
                raise _NotFound(message, hint) if self.is_compiling else _NotFound(f"{message}. {hint}")
            fresh = read(stored.data, stored.location, self._settings.dict_remove_ws)
            if fresh.flaw and not self.is_compiling:
                warnings.warn(str(fresh.flaw), stacklevel=1)
            known = self._loaded[kind, name, reload] = version, fresh
        loaded: Loaded = known[1]
        return loaded

    def _matcher(self, words: WordList, *options: Any) -> WordMatcher:
        leniency = Leniency(*options)
        return WordMatcher(words.trie, leniency._replace(ignored=leniency.ignored or ""), self._settings.optimize)

    def _labeller(
        self, words: WordList, ignore_case: bool, length: int, edit: bool, distance: int, ignored: str | None
    ) -> Automaton[Any]:
        tolerance, labels = Tolerance(ignore_case, length, ignored or ""), words.labels or {}
        if edit:
            return EditMatcher(words.trie, labels, tolerance, distance, _check_time)
        return LabelMatcher(words.trie, labels, tolerance, self._settings.optimize)


def prepared(site: Site, node: Node, function: Callable[..., Any], *arguments: object) -> Code:
    """Code for a call, which is made now if all its arguments are known. They are `Code` or plain values."""
    codes = [each if isinstance(each, Code) else site.constant(each, Kind.WORDLIST) for each in arguments]
    if not all(each.is_constant for each in codes):
        site.note_side_effect()
        return Code(site.call(function, *codes), Kind.WORDLIST)
    try:
        value = function(*(each.value for each in codes))
    except _NotFound as error:
        message, *hint = error.args
        return Code(site.fail_when_reached("missing-resource", message, node, *hint), Kind.WORDLIST)
    except RutaError as error:
        return Code(site.fail_when_reached("bad-resource", str(error), node), Kind.WORDLIST)
    if isinstance(value, WordList | Table) and value.flaw:
        site.warn("dead-entry", str(value.flaw), node)
    return site.constant(value, Kind.WORDLIST)


def hides_spaces(site: Site) -> bool:
    """Whether no rule of the program can ever see a space."""
    program = site.unit.program
    retains = any("RETAINTYPE" in module.tree.span.source.text for module in program.scripts)
    return f"{RUTA_PACKAGE}.SPACE" in program.settings.default_filtered_types and not retains


def report_dead(site: Site, node: Node, words: WordList, pattern: str, cause: str, hint: str) -> None:
    """Warns of the entries in which a pattern is found."""
    search = re.compile(pattern).search
    if not search("\n".join(words.entries)):
        return
    dead = ((line, entry) for line, entry in enumerate(words.entries, 1) if search(entry) and entry.strip())
    examples = [f"{entry[:40]!r}{f' (line {line})' * words.has_lines}" for line, entry in islice(dead, _EXAMPLES)]
    more = sum(1 for _ in dead)
    if examples:
        listed = ", ".join(examples) + f" and {more:,} more" * bool(more)
        site.warn("dead-entry", f"{words.location}: {listed} can never match, {cause}", node, hint)
