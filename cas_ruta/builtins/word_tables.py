"""The actions that look text up in a table and fill features from its row."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cas_ruta.builtins.dictionaries import longest, ready, search
from cas_ruta.builtins.structures import converted
from cas_ruta.builtins.word_files import WordFiles, prepared
from cas_ruta.cas import Feature, FeatureStructure, Type
from cas_ruta.engine.compiler import expressions
from cas_ruta.engine.compiler.code import Code, Kind
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import BooleanCode, IntCode, Setting, StringCode, TypeCode, Written
from cas_ruta.engine.registry import action
from cas_ruta.engine.runtime import features
from cas_ruta.engine.runtime.run import Fault
from cas_ruta.engine.runtime.window import Window
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import InputError
from cas_ruta.java import patterns, strings
from cas_ruta.language.nodes import Expression
from cas_ruta.resources.matching import WordMatcher
from cas_ruta.resources.table import Column, Table

_OPTIONS = "[ignore_case, ignore_length, ignored, max_ignored]"


def _visible_text(window: Window, begin: int, end: int) -> str:
    if window.visible.find(0, begin, end) < 0:
        return window.index.text[begin:end]
    units = window.index.view.units
    return strings.from_units("".join(units[first:last] for first, last in window.segments(begin, end)))


def _row(column: Column, matcher: WordMatcher, text: str) -> int | None:
    """As in Java, ignored characters go even where the cell has them, and the row is then not found."""
    ignore_case, ignore_length, _, ignored, max_ignored = matcher.leniency
    if max_ignored > 0 and not strings.is_blank(ignored):
        text = patterns.replace(f"[{ignored}]", text, "", max_ignored)
    return column.row_of(text, ignore_case and strings.length(text) > ignore_length)


def _values(table: Table, row: int, sources: list[tuple[Feature, int]]) -> dict[str, Any]:
    cells, values = table.cells(row), {}
    for feature, number in sources:
        if number < 1:
            raise table.lack(number) or AssertionError
        if number <= len(cells):
            cell = cells[number - 1]
            # Java fails on a number that is padded or left out.
            if feature.range.primitive not in ("String", "Boolean") and not (cell := cell.strip()):
                continue
            try:
                if (value := converted(feature, cell)) is None:
                    raise Fault(f'"{cell}" is no {feature.range.primitive} for "{feature.name}"')
                values[feature.name] = features.checked(feature, value)
            except Fault as fault:
                raise InputError(table.location, f"in column {number}, {fault}", row + 1) from None
    return values


def _mark(window: Window, type: Type | None, column: Column, matcher: WordMatcher, numbers: dict[str, int]) -> None:
    if type is None or not (hits := search(window, matcher, window.annotation.begin, window.annotation.end)):
        return
    named = ((type.features.get(name), number) for name, number in numbers.items())
    sources = [(feature, number) for feature, number in named if feature and feature.range.primitive]
    by_text: dict[str, dict[str, Any]] = {}
    for begin, end in longest(hits):
        text = _visible_text(window, begin, end)
        if text not in by_text:
            row = _row(column, matcher, text)
            by_text[text] = {} if row is None else _values(column.table, row, sources)
        if type.is_annotation:
            window.index.layers[type].create(begin, end, by_text[text].copy())
        else:
            window.index.enlist(FeatureStructure(type, values=by_text[text].copy()))


def _feature_columns(site: Site, type: Code, table: Code, settings: Sequence[Setting]) -> str:
    entries = []
    for each in settings:
        number = expressions.expression(site, each.value, Kind.INT)
        entries.append(f"{each.name}: {number}")
        if table.is_constant and number.is_constant and (lack := table.value.lack(number.value)):
            site.warn("missing-column", str(lack), each.value)
        name = each.name.value
        if not isinstance(type.value, Type) or not isinstance(name, str):
            continue
        if (feature := type.value.features.get(name)) is None:
            message = f'the type {type.value.short_name} has no feature "{name}", so this column is not used'
            site.warn("unknown-feature", message, each.node.target, did_you_mean(name, list(type.value.features)))
        elif feature.range.primitive == "Boolean" and table.is_constant and number.is_constant and number.value > 0:
            _check_booleans(site, each.value, table.value, number.value)
    return f"{{{', '.join(entries)}}}"


def _check_booleans(site: Site, node: Expression, table: Table, number: int) -> None:
    for line, cell in enumerate([] if table.lack(number) else table.column(number).words.entries, 1):
        if cell.lower() != "true" and cell.strip().lower() not in ("", "false"):
            message = f'{table.location}:{line}: "{cell}" in column {number} is read as false'
            site.warn("doubtful-boolean", message, node, "Write true or false, with no spaces around it.")
            return


def _emit_marking(
    site: Site, type: Code, node: Expression, table: Code, number: Code, numbers: str, *leniency: object
) -> None:
    column = prepared(site, node, Table.column, table, number)
    words = prepared(site, node, getattr, column, "words")
    matcher = prepared(site, node, WordFiles.of(site).matcher, words, *leniency)
    ready(site, node, words, matcher, skips_spaces=leniency[2] is True)
    if table.is_constant and (line := table.value.quoted_line()):
        message = f"{table.value.location}:{line}: quotation marks are part of the cell, and do not hold it together"
        site.warn("quoted-cell", message, node, "Save the table without them, with a separator that no cell contains.")
    site.note_creation(type)
    site.emit(site.call(_mark, "w", type, column, matcher, numbers))


@action("MARKTABLE", f"type, column, table, {_OPTIONS}, features...")
def mark_table(
    site: Site,
    type: TypeCode,
    column: IntCode,
    table: Written,
    features: list[Setting],
    ignore_case: BooleanCode | None = None,
    ignore_length: IntCode | None = None,
    ignored: StringCode | None = None,
    max_ignored: IntCode | None = None,
) -> None:
    """Like MARKFAST for one column of a table, and fills features from the numbered columns of the row that matched.

    It searches the whole window, whatever the element matched. Up to `max ignored` of the ignored characters may
    stand inside a match.

    `Document{-> MARKTABLE(Item, 1, 'items.csv', true, 2, "-", 1, "size" = 2)}`
    """
    loaded = prepared(site, table, WordFiles.of(site).table, expressions.expression(site, table, Kind.WORDTABLE))
    skips_spaces = site.unit.program.settings.dict_remove_ws
    leniency = (ignore_case or False, ignore_length or 0, skips_spaces, ignored or "", max_ignored or 0)
    _emit_marking(site, type, table, loaded, column, _feature_columns(site, type, loaded, features), *leniency)


@action("MARKTABLERELOAD", f"type, column, file, {_OPTIONS}, features...")
@action("MARKTABLERELOAD", f"type, column, file, features..., {_OPTIONS}")
def mark_table_reload(
    site: Site,
    type: TypeCode,
    column: IntCode,
    file: Written,
    features: list[Setting],
    ignore_case: BooleanCode | None = None,
    ignore_length: IntCode | None = None,
    ignored: StringCode | None = None,
    max_ignored: IntCode | None = None,
) -> None:
    """Like MARKTABLE, with a file name as a string. The file is read again whenever it has changed.

    `Document{-> MARKTABLERELOAD(Item, 1, "items.csv", "size" = 2)}`
    """
    files, name = WordFiles.of(site), expressions.expression(site, file, Kind.STRING)
    numbers = _feature_columns(site, type, prepared(site, file, files.table, name, True), features)
    current = Code(site.unit.temporary(), Kind.WORDTABLE)
    site.emit(f"{current} = {site.call(files.table, name, True)}")
    leniency = (ignore_case or False, ignore_length or 0, True, ignored or "", max_ignored or 0)
    _emit_marking(site, type, file, current, column, numbers, *leniency)
