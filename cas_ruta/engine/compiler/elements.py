"""Rule elements as steps: their structure, their quantifiers and what they match."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from cas_ruta.engine.compiler import expressions, paths
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch
from cas_ruta.engine.compiler.references import Found, Lookup, bases, resolve, type_code
from cas_ruta.engine.compiler.site import Focus, Site
from cas_ruta.engine.compiler.unit import Unit
from cas_ruta.engine.matcher.steps import CANDIDATES, Atom, Gap, Group, Listed, Step, Text, Typed
from cas_ruta.language import nodes

_BOUNDS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def build_steps(site: Site, rule: nodes.Rule, anchor_name: str | None) -> tuple[Group, dict[Step, nodes.Element]]:
    """The rule's root, and the element that each step was written as. `anchor_name` is a FOREACH variable."""
    numbers = count()
    written: dict[Step, nodes.Element] = {}

    def add(element: nodes.Element, parent: Group) -> None:
        matcher = element.matcher
        kind = Group if isinstance(matcher, nodes.Group) else Gap if isinstance(matcher, nodes.Wildcard) else Atom
        step = kind(number=next(numbers), parent=parent, is_anchor=element.is_anchor)
        parent.children.append(step)
        parent.recorded.append(step)
        written[step] = element
        if isinstance(step, Group) and isinstance(matcher, nodes.Group):
            step.operator = matcher.operator
            for each in matcher.elements:
                add(each, step)

    root = Group(number=next(numbers), parent=None, operator="%" if len(rule.sequences) > 1 else "")
    for sequence in rule.sequences:
        parent = Group(number=next(numbers), parent=root) if root.operator else root
        root.children += [parent] if root.operator else []
        root.recorded += [parent] if root.operator else []
        for each in sequence:
            add(each, parent)
    for step, element in written.items():
        if isinstance(element.matcher, nodes.Reference) and element.matcher.parts == (anchor_name,):
            step.is_anchor = True
            break
    return root, written


def resolve_step(site: Site, step: Step, element: nodes.Element) -> None:
    try:
        if element.quantifier:
            _quantify(site, step, element.quantifier)
        if isinstance(step, Atom) and not isinstance(element.matcher, nodes.Lookaround | nodes.Group | nodes.Wildcard):
            _resolve_source(replace(site, step=None), step, element.matcher)
    except Mismatch as mismatch:
        site.error("wrong-argument", f"{mismatch.wanted} is needed here", mismatch.node, mismatch.hint)


def share_registers(site: Site, written: dict[Step, nodes.Element]) -> None:
    """Lets alternatives that nothing refers to share registers, so that code grows only linearly with their number."""
    tokens = site.unit.program.schema.plain_tokens

    def shape(step: Step) -> object:
        source = step.source if isinstance(step, Atom) else None
        is_token = isinstance(source, Typed) and source.type in tokens and not source.selection
        inner = (step.operator, *map(shape, step.children)) if isinstance(step, Group) else type(source)
        return inner, is_token, step.symbol, step.minimum, step.maximum

    def is_plain(step: Step) -> bool:
        element = written[step]
        is_named = element.label or element.actions or element.inlined_actions or element.inlined_conditions
        return not (is_named or step.is_anchor or isinstance(step, Gap))

    for group in reversed(written):
        if not isinstance(group, Group) or group.operator != "|":
            continue
        if all(is_plain(each) for child in group.children for each in child.subtree()):
            # The first keeps its own, since it ranks the failures.
            owners: dict[object, Step] = {None: group.children[0]}
            for child in group.children[1:]:
                owner = owners.setdefault(shape(child), child)
                for each, twin in zip(child.subtree(), owner.subtree(), strict=True) if owner is not child else ():
                    each.twin = twin.twin or twin
            group.recorded = list(owners.values())


def _quantify(site: Site, step: Step, node: nodes.Quantifier) -> None:
    def bound(written: nodes.Expression) -> int | str:
        code = expressions.expression(replace(site, step=None), written, Kind.INT)
        return max(code.value, 0) if code.is_constant else code.text

    step.symbol, step.reluctant = node.symbol, node.reluctant
    if node.symbol in _BOUNDS:
        step.minimum, step.maximum = _BOUNDS[node.symbol]
        return
    step.minimum = bound(node.minimum) if node.minimum else 0
    step.maximum = bound(node.maximum) if node.maximum else None
    if isinstance(step.minimum, int) and isinstance(step.maximum, int) and step.minimum > step.maximum:
        site.warn("never-matches", "this quantifier's minimum is above its maximum", node)


def _resolve_source(site: Site, atom: Atom, node: nodes.Expression) -> None:
    written = node.left if isinstance(node, nodes.Binary) and expressions.is_comparison(node) else node
    if not isinstance(written, nodes.Reference):
        kind = expressions.kind_of(site, node)
        if kind is Kind.TYPE:
            atom.source = Typed(site.layer(expressions.expression(site, node, kind)), None)
        elif kind is Kind.ANNOTATION:
            atom.source = Listed(expressions.annotations_in(site, node, one=False).all(site))
        else:
            _match_text(atom, expressions.expression(site, node, Kind.STRING))
        return None
    resolved = resolve(site, written)
    if resolved.kind is Kind.STRING and not resolved.steps:
        return _match_text(atom, expressions.expression(site, written, Kind.STRING))
    if resolved.kind not in (Kind.TYPE, Kind.TYPELIST, None):
        found = paths.select(site, *bases(site, resolved, Lookup.INSIDE), node)
        atom.source, atom.annotation_type = Listed(found.all(site)), found.type
        return None
    type = type_code(site, resolved)
    known = type.value if type.is_constant else None
    if type.kind is Kind.TYPELIST:
        atom.source = Typed(f"list(map(layers.__getitem__, {type}))", None, is_list=True)
    else:
        atom.source = Typed(site.layer(type), known)
    found = Found(CANDIDATES, None if known is site.unit.program.schema.document else known, many=True)
    if resolved.steps and isinstance(resolved.steps[0], int):
        number = resolved.steps[0]
        site.error("old-syntax", "a quantifier needs a comma", written, f"Write [{number},{number}].")
    elif resolved.steps:
        if isinstance(node, nodes.Binary):
            bulk = paths.bulk_comparison(paths.column(site, found, resolved.steps), node)
            atom.source.bulk = [bulk] if bulk else []
        found = paths.select(site, found, resolved.steps, node)
        atom.source.selection = found.code
    elif known and not known.is_annotation:
        message = f"{known.name} is not an annotation type, so a rule cannot match it"
        atom.source = Typed(f"layers[{site.fail_when_reached('not-an-annotation', message, written)}]", None)
    atom.annotation_type = found.type
    return None


def _match_text(atom: Atom, text: Code) -> None:
    atom.source = Text(text.text, text.value if text.is_constant else None)


def candidate(unit: Unit, step: Step) -> Focus:
    """What a step's conditions are tested on."""
    x, y = step["x"], step["y"]
    if isinstance(step, Atom):
        return Focus(x, y, step["a"], step.annotation_type, None if step.is_solid else f"{x} >= 0")
    if isinstance(step, Gap):
        return Focus(x, y, step.annotation(unit))
    return Focus(x, y, f"w.span({x}, {y})", unit.program.schema.annotation)
