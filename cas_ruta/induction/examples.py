"""Reads labelled documents, runs the preprocessing, and notes what rules could see."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText, check_type_names, display_names, short_name
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.tokens import LINE
from cas_ruta.batch.selection import Selection
from cas_ruta.cas import Type, TypeDeclaration, TypeSystem, View
from cas_ruta.cas.ruta_types import BASIC_TYPES
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError
from cas_ruta.induction.host import Host
from cas_ruta.induction.labelled import Labelled
from cas_ruta.induction.writing import quoted
from cas_ruta.java.strings import UnitIndex, to_units
from cas_ruta.language import tables

Offsets = tuple[int, int]
WHOLE_DOCUMENT = "Document"
MAX_FEATURE_VALUES = 60
_SHARE_OF_OTHER_LINES = 0.2
_PROBE = "VisibleTokenForLearning"
_PROBE_RULES = [f"DECLARE {_PROBE} (Annotation token);", f'token:ANY{{-> CREATE({_PROBE}, "token" = token)}};']
_BUILT_IN = {DOCUMENT_ANNOTATION, *(each.name for each in BASIC_TYPES)}


@dataclass(slots=True)
class Example:
    """One document. Offsets are UTF-16 units, and types go by the names that the script uses."""

    gold: dict[str, list[Offsets]]
    tokens: list[tuple[int, int, str, tuple[str, ...]]] = field(default_factory=list)  # With text and seed types.
    annotations: dict[str, list[Offsets]] = field(default_factory=dict)


class Examples:
    """`targets` has the script's name for each type to learn, and `definitions` the rules for features' values."""

    def __init__(
        self, host: Host, labelled: Labelled, input_types: Sequence[str], features: Sequence[str], within: str | None
    ) -> None:
        self._host, self._labelled = host, labelled
        self.definitions: dict[str, str] = {}
        self.declared: set[str] = set()
        self.unused: set[str] = set()
        self.outer_types: list[TypeDeclaration] = []  # What the rules need of the documents' type system.
        self._survey([*input_types, *([within] if within and within != WHOLE_DOCUMENT else [])], features)
        self.documents = [self._gold_of(each) for each in labelled.gold]
        self._preprocess(features)

    def unused_name(self, name: str) -> str:
        return next(
            each for number in range(1, 10**6) if (each := name + str(number) * (number > 1)) not in self._taken
        )

    def brings_lines(self, name: str) -> bool:
        """Whether the documents bring annotations of this type, and nearly all of them are lines."""
        if not any(self._names[each] == name for each in self._inputs.difference(self._own)):
            return False
        others = total = 0
        for example, gold in zip(self.documents, self._labelled.gold, strict=True):
            lines = {each.span() for each in re.finditer(LINE, to_units(gold.text))}
            others += len(lines.symmetric_difference(example.annotations[name]))
            total += len(lines)
        return others <= _SHARE_OF_OTHER_LINES * total

    def _survey(self, input_types: Sequence[str], features: Sequence[str]) -> None:
        host, labelled = self._host, self._labelled
        present: Counter[str] = Counter()
        known: dict[str, None] = {}
        brought: dict[str, TypeDeclaration] = {}
        for document, runner in labelled.opened(host.bare()):
            present.update(name for name, size in text_view(document, labelled.view).sizes().items() if size)
            known |= dict.fromkeys(each.name for each in document.typesystem if each.is_annotation)
            program = runner.program
            brought |= {each.name: each for each in document.typesystem.merged}
        keywords = tables.load().literals
        self._names = {full: full if name in keywords else name for full, name in display_names(known).items()}
        self._taken = {*map(short_name, known), *keywords}
        self._own = [each.name for module in program.project.modules for each in module.declared]
        self.declared = {self._names[each] for each in self._own if each in self._names}
        targets = {each: self._target(each, present) for each in labelled.types}
        if len(set(map(short_name, targets.values()))) < len(targets):
            raise RutaError(f"the types to learn must have different short names, unlike {', '.join(targets.values())}")
        self.targets = {asked: self._names[full] for asked, full in targets.items()}
        owners = [self._split(each, present)[0] for each in features]
        self._inputs = {*owners, *(self._full_name(each, present) for each in input_types)}
        self._present = present
        at_hand = {*_BUILT_IN, *(each.name for module in program.project.modules for each in module.all_types())}
        if outer := [each for each in (*targets.values(), *self._inputs) if each not in at_hand]:
            needed = Selection(keep=outer).declarations(TypeSystem(brought.values()))
            self.outer_types = [each for each in needed if each.name not in at_hand]
        if program.settings.strict_imports:
            host.imports = sorted(set(outer))
        # A faulty labelling often comes with the results of the preprocessing, which must not be made twice.
        again = [each for each in self._own if present[each] == len(labelled.gold) and each not in targets.values()]
        if labelled.is_predicted and again and 2 * sum(each in present for each in self._own) >= len(self._own):
            host.unless_present = self._names[again[0]]

    def _full_name(self, name: str, present: Counter[str]) -> str:
        fitting = [each for each in self._names if name in (each, short_name(each))]
        fitting = [each for each in fitting if each in present] or fitting
        if not fitting:
            hint = did_you_mean(name, self._names.values()) or "Is the documents' type system given?"
            raise RutaError(f'the documents have no type "{name}". {hint}')
        if len(fitting) > 1:
            raise RutaError(f'"{name}" is ambiguous. Write one of {", ".join(sorted(fitting))}.')
        return fitting[0]

    def _target(self, name: str, present: Counter[str]) -> str:
        gold = self._labelled.gold
        used = Counter(kind for each in gold for kind in each.labels([name]))
        if not used:
            try:
                check_type_names([name], gold)
            except RutaError as error:
                raise RutaError(f"there are no examples of {name}: {error}") from None
            raise RutaError(
                f"there are no examples of {name} in the {len(gold):,} gold document{'s' * (len(gold) > 1)}"
            )
        if self._labelled.is_predicted and any(short_name(each) == short_name(name) for each in present):
            return self._full_name(name if name in present else short_name(name), present)
        return self._full_name(name, used)

    def _split(self, feature: str, present: Counter[str]) -> tuple[str, list[str]]:
        """`Token.pos.value` is a type and a path."""
        parts, known = feature.split("."), {*self._names, *map(short_name, self._names)}
        cut = next((each for each in range(len(parts) - 1, 0, -1) if ".".join(parts[:each]) in known), 1)
        return self._full_name(".".join(parts[:cut]), present), parts[cut:]

    def _gold_of(self, text: AnnotatedText) -> Example:
        index, labels = UnitIndex(text.text), text.labels(self._labelled.types)
        gold: dict[str, list[Offsets]] = {each: [] for each in self.targets.values()}
        for mark in text.marks:
            gold[self.targets[labels[mark.type]]].append((index.to_unit(mark.begin), index.to_unit(mark.end)))
        return Example(gold)

    def _preprocess(self, features: Sequence[str]) -> None:
        labelled, probe = self._labelled, self._host.compile([*self._host.header(), *_PROBE_RULES])
        usable, values = self._inputs | {*self._own}, Counter[tuple[str, str]]()
        found: list[dict[Any, list[Offsets]]] = []
        for example, (document, runner) in zip(self.documents, labelled.opened(probe.compiler), strict=True):
            before, view = labelled.run(document, runner), text_view(document, labelled.view)
            sizes, types = view.sizes(), document.typesystem
            usable |= {name for name, size in sizes.items() if size != before.get(name, 0)}
            example.tokens = self._tokens(view, next(each for each in types if each.short_name == _PROBE))
            spans: dict[Any, list[Offsets]] = {
                name: _spans(view, types[name].subtree)
                for name in {*sizes, *usable}
                if name in self._names and name in types
            }
            for feature in features:
                for value, span in self._values(view, types, feature):
                    spans.setdefault((feature, value), []).append(span)
                    values[feature, value] += 1
            found.append(spans)
        goals = [types[full] for full, name in self._names.items() if name in self.targets.values() and full in types]
        related = {each.name for goal in goals for each in (*goal.lineage, *goal.subtree)}
        self.unused = {
            self._names[each] for each in self._present.keys() - usable - related - _BUILT_IN if each in self._names
        }
        names: dict[Any, str] = {
            each: self._names[each] for each in sorted(usable - related - _BUILT_IN) if each in self._names
        }
        names |= {each.name: self._names[each.name] for each in goals}
        for feature in features:
            for key in [each for each, _ in values.most_common() if each[0] == feature][:MAX_FEATURE_VALUES]:
                names[key] = self._define(*key)
        for example, spans in zip(self.documents, found, strict=True):
            example.annotations = {name: spans.get(key, []) for key, name in names.items()}

    def _tokens(self, view: View, probe: Type) -> list[tuple[int, int, str, tuple[str, ...]]]:
        tokens = {(each.begin, each.end): each for each in view.column(probe, "token")}
        classes = {
            kind: tuple(
                self._names[each.name]
                for each in kind.lineage
                if any(up.short_name == "ANY" for up in each.lineage[1:])
            )
            for kind in {each.type for each in tokens.values()}
        }
        return [(*span, view.covered_text(each), classes[each.type]) for span, each in sorted(tokens.items())]

    def _values(self, view: View, types: TypeSystem, feature: str) -> Iterable[tuple[str, Offsets]]:
        """As they are written in a script."""
        owner, path = self._split(feature, self._present)
        kind = types[owner]
        for step in path:
            if step not in kind.features:
                raise RutaError(
                    f'{kind.name} has no feature "{step}". {did_you_mean(step, kind.features) or ""}'.strip()
                )
            kind = kind.features[step].range
        if kind.primitive not in ("String", "Integer", "Boolean"):
            raise RutaError(
                f'"{feature}" must name a feature that is a string, an integer or a boolean, as in Token.pos'
            )
        for each in types[owner].subtree:
            for value, span in zip(view.column(each, *path), _spans(view, [each]), strict=True):
                if isinstance(value, int) or (value and value.isprintable()):
                    yield quoted(value) if isinstance(value, str) else str(value).lower(), span

    def _define(self, feature: str, value: str) -> str:
        owner, path = self._split(feature, self._present)
        name = self.unused_name("_".join([short_name(owner), *path, *re.findall("[A-Za-z0-9]+", value)[:3]]))
        self._taken.add(name)
        self.definitions[name] = f"{'.'.join([self._names[owner], *path])} == {value}{{-> MARK({name})}};"
        return name


def _spans(view: View, kinds: Iterable[Type]) -> list[Offsets]:
    return [span for kind in kinds for span in zip(*(each.tolist() for each in view.offsets(kind)), strict=True)]
