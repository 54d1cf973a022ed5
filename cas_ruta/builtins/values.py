"""Conditions and actions on a match's features and on variables."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Any

from cas_ruta.cas import FeatureStructure
from cas_ruta.engine.compiler import arithmetic, assignments, expressions, paths
from cas_ruta.engine.compiler.code import Kind, Mismatch
from cas_ruta.engine.compiler.references import Found
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.parameters import (
    AnyVariable,
    CoveredText,
    DottedName,
    IntCode,
    StringCode,
    Written,
)
from cas_ruta.engine.registry import action, condition
from cas_ruta.engine.runtime import features
from cas_ruta.engine.runtime.window import Window
from cas_ruta.java.numbers import parse_boolean, parse_number
from cas_ruta.language import nodes

_LOG_LEVELS = dict.fromkeys(("finest", "finer", "fine", "config"), logging.DEBUG)
_LOG_LEVELS |= {"info": logging.INFO, "warning": logging.WARNING, "severe": logging.ERROR}


@condition("FEATURE")
def feature(site: Site, name: StringCode, value: Written) -> str:
    """The matched annotation's feature has the value. `Item.size == 2` says the same.

    `Item{FEATURE("size", 2)}`
    """
    comparison = nodes.Binary("==", value, value, span=value.span)
    owner = Found(site.focus.annotation, site.focus.type, focus=site.focus)
    if isinstance(name.value, str):
        return paths.holds(site, owner, name.value.split("."), comparison)
    current = site.call(features.read, "w", owner.code, name)
    options = {each: paths.compare_value(site, current, each, comparison) for each in paths.KINDS}
    return paths.by_range(site, owner.code, name.text, options, "False")


def _parse(window: Window, slot: int, kind: Kind, text: str | None, locale: str | None) -> bool:
    value: Any = text
    if kind.is_number:
        value = parse_number(text or "", locale)
        if value is None:
            return False
        value = arithmetic.CASTS[kind](value)
    elif kind is Kind.BOOLEAN:
        value = parse_boolean(text)
    elif kind is Kind.TYPE:
        value = window.index.schema.typesystem.get(text or "")
    elif kind is not Kind.STRING:
        return False
    window.run.assign(slot, value)
    return True


@condition("PARSE", "[text], variable, [locale]")
def parse(
    site: Site,
    covered: CoveredText,
    variable: AnyVariable,
    text: StringCode | None = None,
    locale: StringCode | None = None,
) -> str:
    """The text of the match, or the given text, can be read as the variable's kind; the variable gets the value.

    A number is read from the start of the text, in the notation of the locale or else of the document's language.

    `NUM{PARSE(count), count > 10}`
    """
    site.note_side_effect()
    language = locale or "w.run.document_annotation.get('language')"
    return site.call(_parse, "w", variable.slot, site.unit.constant(variable.kind), text or covered, language)


@action("ASSIGN")
def assign(site: Site, variable: AnyVariable, value: Written) -> None:
    """Gives a variable a value. `count = count + 1` says the same.

    `W{-> ASSIGN(count, count + 1)}`
    """
    if variable.kind.is_number:
        site.emit(site.store(variable, expressions.expression(site, value, variable.kind)))
    else:
        site.emit(site.store(variable, assignments.value_for_variable(site, variable, value)))


@action("MATCHEDTEXT", "variable, [elements...]")
def matched_text(site: Site, variable: AnyVariable, elements: list[IntCode] | None = None) -> None:
    """Gives a string variable the text that the element matched, or that the numbered elements did.

    `CW{-> MATCHEDTEXT(word, 1, 2)} SW`
    """
    if not assignments.can_hold(site, variable, Kind.STRING):
        return
    with site.each_span(elements or ()) as span:
        site.emit(site.store(variable, f"text[{span.begin}:{span.end}]"))


def _get_feature(window: Window, annotation: FeatureStructure, name: str, slot: int, kind: Kind) -> None:
    feature = paths.declared(annotation.type, name)
    if feature is None or feature.range.primitive != ("Boolean" if kind is Kind.BOOLEAN else "String"):
        return
    if kind is not Kind.TYPE:
        window.run.assign(slot, annotation.get(name))
    elif found := window.index.schema.typesystem.get(annotation.get(name) or ""):
        window.run.assign(slot, found)


def _get_number(window: Window, annotation: FeatureStructure, name: str, slot: int, cast: Callable[[Any], Any]) -> None:
    if name in annotation.type.features or name in features.OFFSETS:
        window.run.assign(slot, cast(features.read_number(window, annotation, name)))


@action("GETFEATURE")
def get_feature(site: Site, name: StringCode, variable: AnyVariable) -> None:
    """Gives a variable the value of the matched annotation's feature, if it has that feature.

    `Item{-> GETFEATURE("size", count)}`
    """
    kind, constant = variable.kind, site.unit.constant
    with site.each_span() as span:
        arguments = "w", span.annotation, name, variable.slot
        if kind.is_number:
            site.emit(site.call(_get_number, *arguments, constant(arithmetic.CASTS[kind])))
        elif kind in (Kind.STRING, Kind.BOOLEAN, Kind.TYPE):
            site.emit(site.call(_get_feature, *arguments, constant(kind)))


def _log(level: int, message: str | None) -> None:
    logging.getLogger("cas_ruta.script").log(level, "%s", message)


@action("LOG")
def log(site: Site, message: StringCode, level: DottedName | None = None) -> None:
    """Writes to the Python logger `cas_ruta.script`. The level is `finest`, `finer`, `fine`, `config`, `info`
    (the default), `warning` or `severe`.

    `w:CW{-> LOG("Found " + w.ct, fine)}`
    """
    if level and level.text not in _LOG_LEVELS:
        raise Mismatch(level, f"one of {', '.join(_LOG_LEVELS)}")
    site.emit(site.call(_log, _LOG_LEVELS[level.text if level else "info"], message))
