"""Giving values to variables and features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cas_ruta.cas import Feature, FeatureStructure, Type
from cas_ruta.engine.compiler import arithmetic, expressions, paths
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch
from cas_ruta.engine.compiler.references import Lookup, Resolved, as_list, bases, resolve
from cas_ruta.engine.compiler.scope import Variable
from cas_ruta.engine.compiler.site import Site
from cas_ruta.engine.registry import Change
from cas_ruta.engine.runtime import features
from cas_ruta.engine.runtime.features import OFFSETS, UNCHANGED
from cas_ruta.engine.runtime.window import Window
from cas_ruta.java.numbers import parse_boolean
from cas_ruta.language import nodes
from cas_ruta.language.nodes import Expression
from cas_ruta.language.traversal import walk


@dataclass(frozen=True, slots=True)
class Setting:
    """`"name" = value` among the arguments of an action. The value is compiled once its use is known."""

    name: Code
    value: Expression
    node: nodes.Assignment


def value_for_variable(site: Site, variable: Variable, node: Expression) -> Code:
    kind = variable.kind
    if kind.item is None:
        return expressions.argument(site, node, kind)
    # As in Java, the numbers of a list in braces are doubles whatever they are assigned to.
    value = expressions.expression(site, node, Kind.DOUBLELIST if kind.item.is_number else kind)
    return Code(f"list({value})", kind)


def can_hold(site: Site, variable: Variable, kind: Kind) -> bool:
    """Warns if a variable is not for values of this kind. Java would store one and fail to read it back."""
    own, given = (variable.kind.item, kind.item) if variable.kind.item and kind.item else (variable.kind, kind)
    if own is given or (own.is_number and given.is_number):
        return True
    message = f'"{variable.name}" holds {variable.kind.value}, so it is not given {kind.value}'
    site.warn("ignored-assignment", message, nodes.Name(variable.name, span=site.unit.span))
    return False


def _refuse_selection(site: Site, kind: Kind, node: Expression) -> None:
    """After `=`, Java reads `a.size > 2` as the annotations for which it holds."""
    left = node.left if isinstance(node, nodes.Binary) and expressions.is_comparison(node) else None
    if kind is Kind.BOOLEAN and isinstance(left, nodes.Reference) and resolve(site, left).steps:
        raise Mismatch(node, kind.value, "Make the comparison a condition of a rule that assigns true.")


def assign_variable(site: Site, variable: Variable, node: Expression) -> None:
    try:
        _refuse_selection(site, variable.kind, node)
        site.emit(site.store(variable, value_for_variable(site, variable, node)))
    except Mismatch as mismatch:
        message = f'this assignment does nothing: "{variable.name}" needs {mismatch.wanted}'
        site.warn("ignored-assignment", message, mismatch.node, mismatch.hint)


def _value_for_range(site: Site, range: str, node: Expression) -> Code:
    kind = paths.KINDS[range]
    if kind.item is None:
        _refuse_selection(site, kind, node)
        if kind is Kind.BOOLEAN and expressions.kind_of(site, node) is Kind.STRING:
            return Code(site.call(parse_boolean, expressions.expression(site, node, Kind.STRING)), kind)
        return expressions.argument(site, node, kind)
    if node == nodes.Literal(None, span=node.span):
        # Java wraps null in an array, like any other single string or annotation.
        return site.constant([None] if kind.item in (Kind.STRING, Kind.ANNOTATION) else None, kind)
    try:
        items = expressions.expression(site, node, kind)
    except Mismatch:
        return Code(site.call(as_list, expressions.argument(site, node, kind.item)), kind)
    return (
        Code(f"map({site.unit.constant(arithmetic.CASTS[kind.item])}, {items})", kind) if kind.item.is_number else items
    )


def _value_for_feature(site: Site, range: str, setting: Setting, warn: bool) -> str:
    try:
        return _value_for_range(site, range, setting.value).text
    except Mismatch as mismatch:
        if warn:
            message = f"this value is ignored: the feature needs {mismatch.wanted}"
            site.warn("ignored-assignment", message, mismatch.node, mismatch.hint)
        return site.unit.constant(UNCHANGED)


def write_feature(site: Site, owner: str, owner_type: Type | None, setting: Setting, held: str | None = None) -> str:
    """Code that sets a feature of the structure in the variable `owner`. `held` is off the index meanwhile."""
    name, site = setting.name, replace(site, off_index=held or f"[{owner}]")
    site.unit.effects.sets_features = True
    if name.is_constant:
        found = paths.ranges(site, owner_type, name.value or "", setting.node.target)
    else:
        found = [each for each in paths.KINDS if each != "Type"]
    if not name.is_constant or name.value in OFFSETS:
        site.note_change(Change.ANNOTATIONS | Change.OFFSETS)
    options = {each: _value_for_feature(site, each, setting, warn=len(found) == 1) for each in found}
    value = options[found[0]] if len(found) == 1 else paths.by_range(site, owner, name.text, options, "None")
    return site.call(features.write, "w", owner, name, value)


def initial_values(site: Site, type: Code, settings: Sequence[Setting]) -> str | None:
    """Code for the features of a new structure as a dictionary, if they are all known to be ordinary ones."""
    chosen = [paths.declared(type.value, each.name.value) if type.is_constant else None for each in settings]
    if not all(chosen):
        return None
    entries = []
    for feature, setting in zip(chosen, settings, strict=True):
        assert feature is not None
        value = _value_for_feature(site, features.range_name(feature.range), setting, warn=True)
        if value != site.unit.constant(UNCHANGED):
            checked = site.call(features.checked, site.unit.constant(feature), value)
            entries.append(f"{setting.name}: {checked if _needs_check(site, feature, setting) else value}")
    return f"{{{', '.join(entries)}}}" if entries else "None"


def _needs_check(site: Site, feature: Feature, setting: Setting) -> bool:
    range = feature.range
    if range.primitive:
        return bool(range.allowed_values) or range.primitive in ("Byte", "Short")
    is_name = isinstance(setting.value, nodes.Reference) and len(setting.value.parts) == 1
    return not (is_name and range.subsumes(site.unit.program.schema.annotation))


def keep_listed(window: Window, annotations: Sequence[FeatureStructure]) -> None:
    """Java takes an annotation off the index to set a feature, and puts it on afterwards even if it was not on."""
    for each in annotations:
        window.index.enlist(each)


def _warn_of_reading_itself(site: Site, target: Resolved, value: Expression) -> None:
    for each in walk(value) if isinstance(target.base, Type) else ():
        if isinstance(each, nodes.Reference) and (read := resolve(site, each)).base is target.base and read.steps:
            message = f"while its feature is being set, Java Ruta does not find the annotation as {read.name}"
            site.warn("reads-itself", message, each, f"Give the element a label, as in x:{read.name}, and use that.")


def assign_path(site: Site, node: nodes.Assignment) -> None:
    """`a.size = 1` or `Item.size = 1`"""
    target = node.target
    if not isinstance(target, nodes.Reference) or len(target.parts) == 1 or not isinstance(target.parts[-1], str):
        raise Mismatch(target, "a variable or a feature", expressions.name_hint(site, target))
    resolved = resolve(site, target)
    if resolved.kind and not resolved.steps:
        raise Mismatch(target, "a variable or a feature")
    start, steps = bases(site, resolved, Lookup.ALIKE)
    matched = site.focus.guard
    with site.nested(matched and f"if {matched}:"):
        starts, owner = site.unit.temporary(), site.unit.temporary()
        site.emit(f"{starts} = list({start.all(site)})")
        if not steps:
            return
        owners = paths.walk(site, type(start)(starts, start.type, many=True), steps[:-1], target)
        setting = Setting(site.constant(steps[-1], Kind.STRING), node.value, node)
        site.emit(f"for {owner} in {owners.code}: {write_feature(site, owner, owners.type, setting, starts)}")
        _warn_of_reading_itself(site, resolved, node.value)
        site.note_change(Change.ANNOTATIONS if start.type is None else Change.NOTHING)
        site.emit(site.call(keep_listed, "w", starts))
