"""String expressions, and other values as Java prints them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.compiler import arithmetic, calls, expressions, paths
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch
from cas_ruta.engine.compiler.references import Lookup, bases, resolve
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.runtime import features
from cas_ruta.engine.runtime.window import Window
from cas_ruta.java.numbers import double_text, float_text, to_float
from cas_ruta.language import nodes
from cas_ruta.language.nodes import Expression


def printed(window: Window | None, value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case float():
            return double_text(value)
        case int() | Type():
            return str(value)
        case FeatureStructure():
            return window.text_of(value) if window else ""
    return f"[{', '.join(printed(window, each) for each in value)}]"


def _printed_floats(numbers: Sequence[float]) -> str:
    """Assigning a list in braces to a FLOATLIST leaves doubles in it."""
    return f"[{', '.join(float_text(each) if to_float(each) == each else double_text(each) for each in numbers)}]"


def joined(site: Site, terms: Sequence[Expression]) -> Code:
    parts = [text(site, each, strict=False) for each in terms]
    if all(each.is_constant for each in parts):
        return site.constant("".join(printed(None, each.value) for each in parts), Kind.STRING)
    pieces = (each.text if isinstance(each.value, str) else site.call(printed, "w", each) for each in parts)
    return Code(f"''.join(({', '.join(pieces)},))", Kind.STRING)


def text(site: Site, node: Expression, strict: bool) -> Code:
    """With `strict`, only strings and features will do."""
    kind = expressions.kind_of(site, node)
    if isinstance(node, nodes.Literal) and (node.value is None or kind is Kind.STRING):
        return site.constant(node.value, Kind.STRING)
    if isinstance(node, nodes.Parenthesized):
        return text(site, node.inner, strict)
    if kind is Kind.STRING and isinstance(node, nodes.Binary):
        return joined(site, arithmetic.terms(node))
    if isinstance(node, nodes.Call) and (strict or kind in (Kind.STRING, None)):
        return calls.function(site, node, Kind.STRING)
    if variable := expressions.variable_value(site, node, Kind.STRING):
        return variable
    resolved = resolve(site, node) if isinstance(node, nodes.Reference) else None
    if resolved and len(resolved.node.parts) > 1 and (resolved.steps or kind is None) and kind is not Kind.ANNOTATION:
        return _feature(site, node, kind)
    if strict or kind is None:
        raise Mismatch(node, Kind.STRING.value, expressions.name_hint(site, node))
    if resolved and isinstance(resolved.base, Type) and not resolved.steps:
        return site.constant(resolved.name, Kind.STRING)
    if isinstance(node, nodes.Literal) and isinstance(node.value, float) and node.value.is_integer():
        kind = Kind.INT
    if kind is Kind.ANNOTATIONLIST:
        kind = Kind.ANNOTATION
    value = expressions.expression(site, node, Kind.DOUBLE if kind is Kind.FLOAT else kind)
    if value.is_constant:
        return site.constant(printed(None, value.value), Kind.STRING)
    code = site.call(_printed_floats, value) if kind is Kind.FLOATLIST else site.call(printed, "w", value)
    return Code(code, Kind.STRING)


def _feature(site: Site, node: Expression, kind: Kind | None) -> Code:
    if kind and kind.item:
        return Code(site.call(printed, "w", expressions.expression(site, node, kind)), Kind.STRING)
    owners, name = expressions.feature_owner(site, node, Kind.STRING)
    if kind is Kind.STRING:
        assert isinstance(node, nodes.Reference)
        value = paths.with_owner(site, owners.one(site), lambda owner: paths.read(site, owner, name), "None")
        return Code(value, kind, column=paths.column(site, *bases(site, resolve(site, node), Lookup.FIRST_INSIDE)))
    return Code(site.call(features.read_text, "w", owners.one(site).code, site.unit.constant(name)), Kind.STRING)
