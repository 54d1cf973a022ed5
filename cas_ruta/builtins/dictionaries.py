"""The actions and the condition that look text up in word lists."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from cas_ruta.builtins.texts import text_bulk
from cas_ruta.builtins.word_files import WordFiles, hides_spaces, prepared, report_dead
from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.compiler import expressions
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch, with_bulk
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.matcher.steps import AnySegment, Atom, Text
from cas_ruta.engine.parameters import BooleanCode, CoveredText, IntCode, StringCode, TypeCode, Written
from cas_ruta.engine.registry import action, condition
from cas_ruta.engine.runtime.window import Window
from cas_ruta.language.nodes import Expression
from cas_ruta.resources.automaton import Automaton, Hit
from cas_ruta.resources.matching import WordMatcher
from cas_ruta.resources.stretch import Stretch
from cas_ruta.resources.word_list import WordList


def search(window: Window, matcher: Automaton[Any], begin: int, end: int) -> list[Hit]:
    """Lists that search the same segments one after the other share the work of finding them."""
    index = window.index
    begin = max(begin, 0)
    end = max(begin, min(end, index.size))
    cuts, visible = index.segments.cuts[begin : end + 1], window.visible[begin:end]
    last = index.searched
    if not (last and last[0] == begin and last[1].cuts == cuts and last[1].visible == visible):
        last = index.searched = begin, Stretch(index.view.units[begin:end], cuts, visible)
    hits = matcher.hits(last[1])
    return [(begin + start, begin + stop, finding) for start, stop, finding in hits] if begin and hits else hits


def longest(hits: list[Hit]) -> Iterable[tuple[int, int]]:
    return {begin: end for begin, end, _ in hits}.items()


def _mark(window: Window, type: Type | None, matcher: WordMatcher, begin: int, end: int) -> FeatureStructure | None:
    annotation = None
    if type is not None and (hits := search(window, matcher, begin, end)):
        create = window.index.layers[type].create
        for begin, end in longest(hits):
            annotation = create(begin, end)
    return annotation


def _has_content(window: Window, annotation: FeatureStructure) -> bool:
    """As in Java, a new window on one segment has nothing in it."""
    return annotation.type is not window.index.schema.segment or window.within(annotation) is window


def ready(site: Site, node: Expression, words: Code, matcher: Code, skips_spaces: bool) -> None:
    """Does what can be done before a run for a list that will be searched for in the visible text."""
    site.unit.effects.is_slow = True
    site.unit.deeds[-1].words = node, words
    if matcher.is_constant:
        matcher.value.prepare()
    if not words.is_constant:
        return
    if words.value.has_lines and not words.value.trie.entries:
        site.warn("empty-list", f"{words.value.location} has no entries to look for", node)
    cause, hint = "unless the text also has its accents as separate characters", "Save the list in Unicode form NFC."
    report_dead(site, node, words.value, "[\u0300-\u0303\u0308\u030a\u030c\u0327](?<=[A-Za-z].)", cause, hint)
    if hides_spaces(site):
        cause, hint = "as no-break spaces are invisible to rules", "Write a plain space there, or none."
        report_dead(site, node, words.value, "[\xa0\u2007\u202f\ufeff]", cause, hint)
        if not (skips_spaces or words.value.removes_whitespace):
            hint = "Take the spaces out of the list, or make them visible with RETAINTYPE(SPACE)."
            report_dead(site, node, words.value, "[ \t]", "as spaces are invisible to rules", hint)


def _file_or_strings(site: Site, node: Expression) -> Code:
    try:
        return expressions.expression(site, node, Kind.WORDLIST)
    except Mismatch:
        try:
            return expressions.expression(site, node, Kind.STRINGLIST)
        except Mismatch as mismatch:
            if mismatch.node is node:
                mismatch.wanted = "a word list or a list of strings"
            raise


def _searchable(words: WordList) -> WordList:
    """Java finds nothing with a list of lists."""
    return words if words.labels is None else WordList(words.location, ())


def _emit_marking(
    site: Site, type: Code, node: Expression, words: Code, ignore_case: Code | None, length: Code | None, skip: Code
) -> None:
    if words.is_constant and words.value.labels:
        site.warn("dead-entry", f"{words.value.location}: nothing is found here with an .mtwl list", node, "Use TRIE.")
    words = prepared(site, node, _searchable, words)
    matcher = prepared(site, node, WordFiles.of(site).matcher, words, ignore_case or False, length or 0, skip)
    ready(site, node, words, matcher, skips_spaces=skip.value is not False)
    site.note_creation(type)
    is_literal = isinstance(site.step, Atom) and isinstance(site.step.source, Text | AnySegment)
    with (
        site.each_span() as span,
        site.nested(f"if {site.call(_has_content, 'w', span.annotation)}:" if is_literal else None),
    ):
        site.emit_result(site.call(_mark, "w", type, matcher, span.begin, span.end))


@action("MARKFAST")
def mark_fast(
    site: Site,
    type: TypeCode,
    list: Written,
    ignore_case: BooleanCode | None = None,
    ignore_length: IntCode | None = None,
    ignore_spaces: BooleanCode | None = None,
) -> None:
    """Annotates the entries of a word list, or of a list of strings, in the visible text of the match.

    The longest entry at each segment counts. Case is ignored only in text longer than the ignore length. The last
    argument lets the text lack an entry's spaces; its default is the parameter `dictRemoveWS`.

    `Document{-> MARKFAST(Name, {"Ada Lovelace", "Alan"}, true, 2)}`
    """
    files, source = WordFiles.of(site), _file_or_strings(site, list)
    skip = ignore_spaces or site.constant(site.unit.program.settings.dict_remove_ws, Kind.BOOLEAN)
    if source.kind is Kind.WORDLIST:
        words = prepared(site, list, files.word_list, source)
    else:
        words = prepared(site, list, files.strings, source, skip)
    _emit_marking(site, type, list, words, ignore_case, ignore_length, skip)


@action("MARKFASTRELOAD")
def mark_fast_reload(
    site: Site,
    type: TypeCode,
    file: Written,
    ignore_case: BooleanCode | None = None,
    ignore_length: IntCode | None = None,
    ignore_spaces: BooleanCode | None = None,
) -> None:
    """Like MARKFAST, with a file name as a string. The file is read again whenever it has changed.

    `Document{-> MARKFASTRELOAD(Name, "names.txt", false, 0, true)}`
    """
    files, name = WordFiles.of(site), expressions.expression(site, file, Kind.STRING)
    prepared(site, file, files.word_list, name, True)
    words = Code(site.call(files.word_list, name, True), Kind.WORDLIST)
    skip = ignore_spaces or site.constant(True, Kind.BOOLEAN)
    _emit_marking(site, type, file, words, ignore_case, ignore_length, skip)


@condition("INLIST")
def in_list(site: Site, covered: CoveredText, list: Written, text: StringCode | None = None) -> str:
    """The text of the match, or the given text, is in a list of strings or in a word list.

    `W{INLIST({"mg", "ml"})}`
    """
    source, tested = _file_or_strings(site, list), text or covered
    if source.kind is not Kind.WORDLIST:
        if not source.is_constant:
            return f"({tested} in {source})"
        members = frozenset(source.value)
        return with_bulk(f"({tested} in {site.unit.constant(members)})", text_bulk(members.__contains__, text))
    files = WordFiles.of(site)
    words = prepared(site, list, files.word_list, source)
    if words.is_constant and words.value.removes_whitespace:
        hint = "Use MARKFAST, or set the parameter dictRemoveWS to false."
        report_dead(site, list, words.value, "[ \t]", "as the list loses its spaces and the text does not", hint)
    matcher = prepared(site, list, files.matcher, words)
    return with_bulk(f"{matcher}.has({tested})", text_bulk(matcher.value.has, text) if matcher.is_constant else None)
