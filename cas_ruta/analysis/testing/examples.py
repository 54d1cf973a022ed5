"""Examples in a script's comments: `// @example Dr. <Name>Anna Berg</Name> came.`"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cas_ruta.analysis.annotated import AnnotatedText, Mark, feature_value
from cas_ruta.analysis.viewing import tagged, value_text
from cas_ruta.cas import Document, FeatureStructure, Type
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.engine.runner import Runner
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import Diagnostic, ScriptError, Source, Span
from cas_ruta.java.strings import UnitIndex
from cas_ruta.language.lexer import tokenize

_EXAMPLE = re.compile(r"(?<![^\r\n])[/* \t\xa0]*(@example\b(?:\(([^()\r\n]*)\))?:?[ \t\xa0]*([^\r\n]*))", re.IGNORECASE)
_ATTRIBUTE = re.compile(r'\s+([\w.]+)="((?:[^"\\]|\\.)*)"')
_SPECIAL = re.compile(rf"<(?P<slash>/?)(?P<type>[^\W\d][\w.]*)(?P<features>(?:{_ATTRIBUTE.pattern})*)\s*>|\\.")
_ESCAPES = {r"\n": "\n", r"\t": "\t", r"\r": "\r", r"\<": "<", r"\"": '"', "\\\\": "\\"}
_PARSED_AS = {"Boolean": (bool,), "Float": (float, int), "Double": (float, int)}


@dataclass(frozen=True, slots=True)
class Example:
    """Tags of the `checked` types are what the script must make, and other tags are its input."""

    span: Span
    annotated: AnnotatedText
    checked: tuple[str, ...]

    def refuse(self, message: str, hint: str | None = None) -> ScriptError:
        return ScriptError(Diagnostic("bad-example", message, self.span, hint))


class Outcome(NamedTuple):
    """`found` is the text with the tags that the script made."""

    span: Span
    problems: list[str]
    found: str


def examples_in(source: Source) -> list[Example]:
    """One that names no type checks those that the others do."""
    found = list(_written_examples(source))
    every = tuple(dict.fromkeys(name for each in found for name in each.checked))
    if found and not every:
        raise found[0].refuse("the example has no tag to check", "Write <Name>Anna</Name>, or @example(Name).")
    return [each if each.checked else replace(each, checked=every) for each in found]


def _written_examples(source: Source) -> Iterator[Example]:
    for comment in tokenize(source).comments:
        text = comment.text.removesuffix("*/") if comment.text.startswith("/*") else comment.text
        for each in _EXAMPLE.finditer(text):
            span = Span(source, comment.start + each.start(1), comment.start + each.end(1))
            annotated = _parse(each[3].rstrip(), span)
            names = (each[2] or "").replace(",", " ").split() or [mark.type for mark in annotated.marks]
            yield Example(span, annotated, tuple(dict.fromkeys(names)))


def _parse(written: str, span: Span) -> AnnotatedText:
    text, done, marks = "", 0, []
    unclosed: defaultdict[str, list[Mark]] = defaultdict(list)
    for each in _SPECIAL.finditer(written):
        text, done, kind = text + written[done : each.start()], each.end(), each["type"]
        if not kind:
            text += _unescaped(each[0])
        elif not each["slash"]:
            features = {name: _unescaped(value) for name, value in _ATTRIBUTE.findall(each["features"])}
            unclosed[kind].append(Mark(kind, len(text), len(text), features))
        elif unclosed[kind]:
            marks.append(unclosed[kind].pop()._replace(end=len(text)))
        else:
            raise _unpaired(each[0], span)
    for kind, rest in unclosed.items():
        if rest:
            raise _unpaired(f"<{kind}>", span)
    return AnnotatedText(text + written[done:], marks)


def _unescaped(text: str) -> str:
    return re.sub(r"\\.", lambda each: _ESCAPES.get(each[0], each[0]), text)


def _unpaired(tag: str, span: Span) -> ScriptError:
    return ScriptError(Diagnostic("bad-example", f"the tag {tag} has no partner", span, r"A plain < is written \<."))


def run_example(example: Example, runner: Runner) -> Outcome:
    text, marks = example.annotated.text, example.annotated.marks
    types = {name: _resolve(example, name, runner) for name in (*example.checked, *(each.type for each in marks))}
    checked = {types[name] for name in example.checked}
    for mark in marks:
        for name in (each.partition(".")[0] for each in mark.features):
            if name not in types[mark.type].features:
                raise example.refuse(
                    f'{mark.type} has no feature "{name}"', did_you_mean(name, types[mark.type].features)
                )
    to_unit = UnitIndex(text).to_unit
    with closing(
        Document.from_text(text, runner.program.schema.typesystem, f"the example at {example.span}")
    ) as document:
        for name, begin, end, features in marks:
            if (kind := types[name]) not in checked:
                values = {feature: _input_value(example, kind, feature, each) for feature, each in features.items()}
                document.views[INITIAL_VIEW].add(FeatureStructure(kind, to_unit(begin), to_unit(end), values))
        runner.run(document)
        result = AnnotatedText.of(document, [each.name for each in checked])
    expected = [each._replace(type=types[each.type].name) for each in marks if types[each.type] in checked]
    return Outcome(example.span, _problems(expected, result), tagged(result))


def _resolve(example: Example, name: str, runner: Runner) -> Type:
    names = runner.program.scripts[runner.program.project.main].scope.types
    found = names.find(name)
    if not isinstance(found, Type) or not found.is_annotation:
        hint = did_you_mean(name, names.all_names()) or r"A plain < is written \<."
        raise example.refuse(f'"{name}" does not name one type of annotation', hint)
    return found


def _input_value(example: Example, kind: Type, name: str, written: str) -> Any:
    primitive = kind.features[name].range.primitive if name in kind.features else None
    if primitive == "String":
        return written
    with suppress(ValueError):
        if primitive and type(value := json.loads(written)) in (allowed := _PARSED_AS.get(primitive, (int,))):
            return allowed[0](value)
    raise example.refuse(f'the feature {name} of an input annotation cannot be set to "{written}"')


def _problems(expected: list[Mark], result: AnnotatedText) -> list[str]:
    """Only the features that a tag names are compared, so the most demanding tags choose first."""

    def fits(wanted: Mark, mark: Mark) -> bool:
        is_kind = wanted.type in (mark.type, *result.supertypes[mark.type])
        values = {path: value_text(feature_value(mark.features, path)) for path in wanted.features}
        return is_kind and wanted[1:3] == mark[1:3] and values == wanted.features

    def describe(mark: Mark) -> str:
        text = result.text[mark.begin : mark.end]
        return tagged(AnnotatedText(text, [mark._replace(begin=0, end=len(text))]))

    left, problems = list(result.marks), []
    for wanted in sorted(expected, key=lambda each: (-len(each.features), -len(result.supertypes[each.type]))):
        if partner := next((each for each in left if fits(wanted, each)), None):
            left.remove(partner)
        else:
            problems.append(f"missing: {describe(wanted)}")
    return [*problems, *(f"unexpected: {describe(each)}" for each in left)]
