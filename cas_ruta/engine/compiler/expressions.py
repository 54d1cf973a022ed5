"""Expressions. As in Java, the kind that is needed decides how one is evaluated: `7 / 2` is 3 for an INT."""

from __future__ import annotations

from cas_ruta.cas import Type
from cas_ruta.engine.compiler import arithmetic, calls, paths, texts
from cas_ruta.engine.compiler.code import Code, Kind, Mismatch
from cas_ruta.engine.compiler.references import Found, Lookup, Resolved, bases, resolve, type_code
from cas_ruta.engine.compiler.scope import Label, Variable
from cas_ruta.engine.compiler.site import Focus, Site
from cas_ruta.engine.runtime import features
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.language import nodes
from cas_ruta.language.nodes import Expression

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LITERALS = {bool: Kind.BOOLEAN, int: Kind.INT, float: Kind.DOUBLE, str: Kind.STRING}


def expression(site: Site, node: Expression, kind: Kind) -> Code:
    """Raises `Mismatch` if the expression cannot be of that kind."""
    if kind.is_number:
        return arithmetic.number(site, node, kind)
    if kind in (Kind.STRING, Kind.TEXT):
        return texts.text(site, node, strict=kind is Kind.STRING)
    if isinstance(node, nodes.Parenthesized):
        return expression(site, node.inner, kind)
    if isinstance(node, nodes.Call) and kind not in (Kind.WORDLIST, Kind.WORDTABLE):
        return calls.function(site, node, kind)
    if kind is Kind.BOOLEAN:
        return _boolean(site, node)
    if kind is Kind.TYPE:
        return _type(site, node)
    if kind is Kind.ANNOTATION:
        return Code(annotations_in(site, node, one=True).code, kind)
    if kind in (Kind.WORDLIST, Kind.WORDTABLE):
        return _resource(site, node, kind)
    return _list(site, node, kind)


def argument(site: Site, node: Expression, kind: Kind) -> Code:
    """The right side of `=` or of a feature's comparison. There a plain `a + b` is joined or added as it is needed."""
    terms = arithmetic.terms(node)
    if len(terms) > 1 and not any(isinstance(each, nodes.Binary) for each in terms):
        if kind in (Kind.STRING, Kind.TEXT):
            return texts.joined(site, terms)
        if kind.is_number:
            return arithmetic.cast(site, arithmetic.number(site, node, Kind.DOUBLE), kind)
    return expression(site, node, Kind.TEXT if kind is Kind.STRING else kind)


def is_comparison(node: Expression) -> bool:
    return isinstance(node, nodes.Binary) and node.operator in COMPARISONS


def kind_of(site: Site, node: Expression) -> Kind | None:
    """The kind that an expression has by itself, if that is known before the run."""
    match node:
        case nodes.Literal():
            return _LITERALS.get(type(node.value))
        case nodes.Parenthesized():
            return kind_of(site, node.inner)
        case nodes.Minus():
            return kind_of(site, node.operand)
        case nodes.Call():
            return calls.result_kind(site, node)
        case nodes.Binary() if node.operator in COMPARISONS:
            return Kind.BOOLEAN
        case nodes.Binary():
            joins = node.operator == "+" and any(kind_of(site, each) is Kind.STRING for each in arithmetic.terms(node))
            return Kind.STRING if joins else Kind.DOUBLE
        case nodes.ListLiteral():
            kinds = {kind_of(site, each) for each in node.items}
            item = Kind.DOUBLE if all(each and each.is_number for each in kinds) else kinds.pop()
            return item.list if item and node.items and item.name + "LIST" in Kind.__members__ else Kind.LIST
        case nodes.Reference():
            return _kind_of_reference(site, resolve(site, node))
    return Kind.ANNOTATION if isinstance(node, nodes.Address | nodes.Filtered) else None


def _kind_of_reference(site: Site, resolved: Resolved) -> Kind | None:
    if not resolved.steps:
        return resolved.kind
    *way, name = resolved.steps
    if isinstance(name, int):
        return Kind.ANNOTATION
    base = resolved.base
    owner = base if isinstance(base, Type) else getattr(base, "annotation_type", None)
    kinds = {paths.KINDS[each] for each in paths.ranges(site, paths.type_after(site, owner, way), name)}
    kind = kinds.pop() if len(kinds) == 1 else None
    return Kind.STRING if kind is Kind.TEXT else kind


def variable_value(site: Site, node: Expression, *kinds: Kind) -> Code | None:
    """Code for a bare variable of one of these kinds."""
    if isinstance(node, nodes.Reference) and len(node.parts) == 1:
        found = site.scope.find(str(node.parts[0]))
        if isinstance(found, Variable) and found.kind in kinds:
            return Code(f"V[{found.slot}]", found.kind)
    return None


def feature_owner(site: Site, node: Expression, wanted: Kind) -> tuple[Found, str]:
    """For a path that ends in a feature: the structures that have the feature, and its name."""
    if isinstance(node, nodes.Reference) and len(node.parts) > 1 and isinstance(name := node.parts[-1], str):
        resolved = resolve(site, node)
        if resolved.steps or resolved.kind is None:
            found, steps = bases(site, resolved, Lookup.INSIDE if wanted.item else Lookup.FIRST_INSIDE)
            owners = paths.walk(site, found, steps[:-1], node)
            paths.ranges(site, owners.type, name, node if steps else None)
            return owners, name
    raise Mismatch(node, wanted.value, name_hint(site, node))


def name_hint(site: Site, node: Expression) -> str | None:
    if isinstance(node, nodes.Reference) and (resolved := resolve(site, node)).base is None:
        return did_you_mean(resolved.name, site.scope.all_names()) or f'"{resolved.name}" is not declared.'
    return None


def _boolean(site: Site, node: Expression) -> Code:
    if isinstance(node, nodes.Literal) and isinstance(node.value, bool):
        return site.constant(node.value, Kind.BOOLEAN)
    if isinstance(node, nodes.Binary) and node.operator in COMPARISONS:
        return Code(_comparison(site, node), Kind.BOOLEAN)
    if found := variable_value(site, node, Kind.BOOLEAN):
        return found
    if kind_of(site, node) not in (None, Kind.BOOLEAN, Kind.STRING):
        raise Mismatch(node, Kind.BOOLEAN.value)
    owners, name = feature_owner(site, node, Kind.BOOLEAN)
    return Code(site.call(features.read_boolean, "w", owners.one(site).code, site.unit.constant(name)), Kind.BOOLEAN)


def _comparand(site: Site, node: Expression, other: Expression) -> Expression:
    """Beside a label or an annotation variable, Java takes a type's name for a variable that is not set."""
    if not (isinstance(node, nodes.Reference) and isinstance(other, nodes.Reference) and len(other.parts) == 1):
        return node
    own, beside = resolve(site, node), resolve(site, other)
    if not isinstance(own.base, Type) or own.steps or beside.kind not in (Kind.ANNOTATION, Kind.ANNOTATIONLIST):
        return node
    message = f"in Java Ruta, this compares {beside.name} with null and not with {own.name}"
    site.warn("ignored-argument", message, node, f"To test its type, write {beside.name}.type, or use IS.")
    return nodes.Literal(None, span=node.span)


def _comparison(site: Site, node: nodes.Binary) -> str:
    sides = _comparand(site, node.left, node.right), _comparand(site, node.right, node.left)
    kinds = [kind for each in sides if (kind := kind_of(site, each))]
    kind = kinds[0] if kinds else Kind.TEXT
    if node.operator not in ("==", "!=") or (kinds and all(each.is_number for each in kinds)):
        kind = Kind.DOUBLE
    elif Kind.STRING in kinds:
        kind = Kind.TEXT
    elif kind is Kind.ANNOTATIONLIST and not all(variable_value(site, each, kind) for each in sides):
        kind = Kind.ANNOTATION
    left, right = (expression(site, each, kind) for each in sides)
    return f"({left} {node.operator} {right})"


def _type(site: Site, node: Expression) -> Code:
    if isinstance(node, nodes.Literal) and node.value is None:
        return site.constant(None, Kind.TYPE)
    if isinstance(node, nodes.Reference):
        resolved = resolve(site, node)
        if resolved.kind in (Kind.TYPE, None) and resolved.steps[-1:] in ((), ("type",)):
            return type_code(site, resolved)
        if resolved.kind in (Kind.ANNOTATION, Kind.ANNOTATIONLIST) and resolved.steps[-1:] in ((), ("type",)):
            found, steps = bases(site, resolved, Lookup.NEAREST)
            owner = paths.walk(site, found, steps[:-1], node).one(site, newest=True)
            return Code(paths.with_owner(site, owner, lambda each: f"{each.code}.type", "None"), Kind.TYPE)
    raise Mismatch(node, Kind.TYPE.value)


def annotations_in(site: Site, node: Expression, one: bool) -> Found:
    """What a name, a path, a comparison or a name with conditions stands for: one annotation or all."""
    match node:
        case nodes.Literal(value=None):
            return Found("None", None, nullable=True)
        case nodes.Address():
            return Found(f"w.run.document.by_id({node.address})", None, nullable=True)
        case nodes.Call():
            return Found(calls.function(site, node, Kind.ANNOTATION).text, None, nullable=True)
        case nodes.Filtered():
            subject, each = annotations_in(site, node.subject, one=False), site.unit.temporary()
            test = calls.all_of(site.at(Focus.on(each, subject.type)), node.conditions)
            found = Found(f"list(filter(lambda {each}: {test}, {subject.all(site)}))", subject.type, many=True)
            return found.one(site) if one else found
        case nodes.Binary(left=nodes.Reference() as left) if node.operator in COMPARISONS:
            resolved = resolve(site, left)
            start, steps = bases(site, resolved, Lookup.INSIDE)
            found = paths.select(site, start, steps, node)
            if one and resolved.kind is Kind.TYPE:  # Java falls back on the first annotation of the type.
                return Found(f"({found.all(site)} or {start.all(site)})", None, many=True).one(site)
            return found.one(site, newest=True) if one else found
        case nodes.Reference():
            resolved = resolve(site, node)
            is_bare = len(node.parts) == 1
            start, steps = bases(site, resolved, Lookup.NEAREST if one and is_bare else Lookup.INSIDE)
            found = paths.walk(site, start, steps, node)
            return found.one(site, newest=is_bare and isinstance(resolved.base, Label)) if one else found
    raise Mismatch(node, Kind.ANNOTATION.value)


def _list(site: Site, node: Expression, kind: Kind) -> Code:
    if kind is Kind.LIST:
        natural = kind_of(site, node)
        is_path = isinstance(node, nodes.Reference) and len(node.parts) > 1
        if natural is Kind.LIST and isinstance(node, nodes.ListLiteral):
            items = [expression(site, each, kind_of(site, each) or Kind.TEXT) for each in node.items]
            return _literal_list(site, items, kind)
        if not (natural and natural.item) and not (is_path and natural is None):
            raise Mismatch(node, kind.value, name_hint(site, node))
        kind = natural or Kind.STRINGLIST
    assert kind.item is not None
    if isinstance(node, nodes.ListLiteral):
        return _literal_list(site, [expression(site, each, kind.item) for each in node.items], kind)
    if kind is Kind.ANNOTATIONLIST:
        return Code(annotations_in(site, node, one=False).all(site), kind)
    numbers = (Kind.INTLIST, Kind.FLOATLIST, Kind.DOUBLELIST)
    if found := variable_value(site, node, *(numbers if kind in numbers else (kind,))):
        return found
    natural = kind_of(site, node)
    if kind is Kind.TYPELIST or (natural not in (None, kind) and not (natural in numbers and kind in numbers)):
        raise Mismatch(node, kind.value, name_hint(site, node))
    owners, name = feature_owner(site, node, kind)
    return Code(site.call(features.read_elements, owners.all(site), site.unit.constant(name)), natural or kind)


def _literal_list(site: Site, items: list[Code], kind: Kind) -> Code:
    if all(each.is_constant for each in items):
        return site.constant([each.value for each in items], kind)
    return Code(f"[{', '.join(map(str, items))}]", kind)


def _resource(site: Site, node: Expression, kind: Kind) -> Code:
    """Code for the file name of a word list or table."""
    if isinstance(node, nodes.ResourceName):
        return site.constant(node.path, kind)
    if isinstance(node, nodes.Call) and node.name.text == "RESOURCE":
        hint = "Put the entries in a file and name it, as in 'names.txt'."
        return Code(site.fail_when_reached("java-resource", "RESOURCE(...) needs a Java class", node, hint), kind)
    if isinstance(node, nodes.Reference) and len(node.parts) == 1:
        variable = site.scope.find(str(node.parts[0]))
        if isinstance(variable, Variable) and variable.kind is kind:
            if variable.initial is None:
                message = f'{kind.name} "{variable.name}" names no file'
                return Code(site.fail_when_reached("missing-resource", message, node), kind)
            is_call = isinstance(variable.initial, nodes.Call) and kind_of(site, variable.initial) is None
            if is_call or isinstance(variable.initial, nodes.ResourceName):
                return _resource(site, variable.initial, kind)
            name = texts.text(site, variable.initial, strict=True)
            return Code(name.text, kind, name.value)
        if resolve(site, node).base is None:
            message = f'"{node.parts[0]}" is not a declared {kind.name}'
            return Code(site.fail_when_reached("missing-resource", message, node, name_hint(site, node)), kind)
    raise Mismatch(node, kind.value)
