"""Reads constraints from a script, from the Workbench's XML or from a distribution."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from pathlib import Path, PureWindowsPath

from cas_ruta.analysis.cde.constraints import (
    Constraint,
    DistributionConstraint,
    Parameters,
    RuleConstraint,
    counting_probe,
    is_test,
)
from cas_ruta.analysis.probes import Paths, parsed
from cas_ruta.errors import InputError, Source, Span
from cas_ruta.formats import markup
from cas_ruta.formats.files import decode_text
from cas_ruta.formats.search import read_file
from cas_ruta.language import nodes
from cas_ruta.language.lexer import tokenize
from cas_ruta.language.traversal import walk
from cas_ruta.projects.opening import open_project

_WEIGHT = re.compile(r"\(\s*weight\b[\s:=]*([^()]*)\)", re.IGNORECASE)
_RULE_KINDS, _DISTRIBUTION_KIND = ("SimpleRutaRuleConstraint", "RutaRuleListConstraint"), "RutaGEConstraint"


def read_constraints(
    path: str | os.PathLike[str], *, paths: Paths = (), parameters: Parameters = None
) -> list[Constraint]:
    """The suffix tells the kind: `.ruta`, `.xml`, or any other for a distribution.

    In a script, each rule or block is a constraint. The comment line above it describes it, and may say `(weight 2)`.
    """
    file = Path(path)
    paths = [*paths, file.parent]
    if file.suffix.lower() == ".xml":
        found = _from_workbench(file, paths, parameters)
    elif file.suffix.lower() == ".ruta":
        found = _from_script(_source(file), [*paths, *open_project(file).options["script_paths"]], parameters)
    else:
        found = [DistributionConstraint(_source(file), description=file.name, parameters=parameters)]
    if not found:
        raise InputError(str(file), "has no constraints")
    return found


def _source(file: Path) -> Source:
    return Source(str(file), decode_text(read_file(file), str(file)))


def _weight(written: str, file: str, line: int) -> float:
    if not re.fullmatch(r"\s*\d{1,9}(\.\d+)?\s*", written):
        raise InputError(file, f'the weight "{written}" is not a number like 2 or 0.5', line)
    return float(written)


def _from_script(source: Source, paths: Paths, parameters: Parameters) -> list[Constraint]:
    script = parsed(source)
    probe, comments = counting_probe(script, paths, parameters), tokenize(source).comments
    found: list[Constraint] = []
    for each in script.statements:
        if is_test(each) or (isinstance(each, nodes.Block) and any(map(is_test, walk(each)))):
            comment = _comment_above(each.span, comments)
            written = _WEIGHT.search(comment)
            weight = _weight(written[1], source.name, each.span.line - 1) if written else 1
            found.append(RuleConstraint.part_of(probe, each, weight, _WEIGHT.sub("", comment).strip("/* \t\r\n")))
    return found


def _comment_above(span: Span, comments: list[Span]) -> str:
    if not (place := bisect_right(comments, span.start, key=lambda each: each.start)):
        return ""
    comment, text = comments[place - 1], span.source.text
    between = text[comment.start + len(comment.text.rstrip()) : span.start]
    has_own_line = not text[comment.start - comment.column + 1 : comment.start].strip("\ufeff \t")
    return comment.text if has_own_line and not between.strip() and between.count(span.source.newline) <= 1 else ""


def _from_workbench(file: Path, paths: Paths, parameters: Parameters) -> list[Constraint]:
    found: list[Constraint] = []
    for node in markup.XmlSource(read_file(file), str(file)).tree().iter("constraint"):
        kind, line = node.get("type"), markup.line_of(node)
        weight = _weight(node.get("weight", "1"), str(file), line)
        data, description = (markup.unmask(node.findtext(each) or "").strip() for each in ("data", "description"))
        if kind in _RULE_KINDS:
            source = Source(f"{file}, constraint {len(found) + 1}", data)
            found.append(RuleConstraint(source, weight, description, paths=paths, parameters=parameters))
        elif kind == _DISTRIBUTION_KIND:
            # The Workbench stores the path on its own machine.
            named, beside = file.parent / data, file.parent / PureWindowsPath(data).name
            distribution = named if os.path.isfile(named) else beside
            found.append(DistributionConstraint(_source(distribution), weight, description, parameters=parameters))
        else:
            kinds = ", ".join([*_RULE_KINDS, _DISTRIBUTION_KIND])
            raise InputError(str(file), f'a constraint has the type "{kind}", which is none of {kinds}', line)
    return found
