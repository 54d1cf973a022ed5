"""Pairs up documents and types, and has their annotations matched."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from cas_ruta.analysis.annotated import (
    AnnotatedText,
    annotated_texts,
    check_type_names,
    display_names,
    feature_value,
    listed,
    short_name,
)
from cas_ruta.analysis.corpus import paired
from cas_ruta.analysis.evaluation import matching
from cas_ruta.analysis.evaluation.matching import Outcome, Range
from cas_ruta.analysis.evaluation.results import KINDS, DocumentEvaluation, Evaluation, Verdict
from cas_ruta.analysis.evaluation.scores import Counts
from cas_ruta.analysis.tokens import token_spans
from cas_ruta.cas.ruta_types import BASIC_TYPES
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import InputError, RutaError

MATCHINGS = ("exact", "partial", "token")
RUTA_TYPES = {each.name for each in BASIC_TYPES}


def evaluate(
    gold: Any,
    predicted: Any,
    types: Iterable[str] | None = None,
    *,
    match: str = "exact",
    features: Iterable[str] | bool = (),
    instance: str | None = None,
    token: str | None = None,
    view: str | None = None,
) -> Evaluation:
    """Compares files and folders, paired by name, or cassis objects and `AnnotatedText`s, paired by order.

    `types` are full or short names, by default those in the gold documents; an annotation counts for the nearest of
    them among its type and supertypes. `features` must be equal too; True means all. `instance` and `token` name
    types in the gold documents; without them, the instances are the documents and the tokens are Ruta's.
    """
    if match not in MATCHINGS:
        raise RutaError(f'the matching must be one of {", ".join(MATCHINGS)}, not "{match}"')
    if token and match != "token":
        raise RutaError(f"a type of tokens is used only by token matching, not by {match} matching")
    names, units = listed(types), [each for each in (instance, token) if each]
    gold, predicted = paired(gold, predicted, names)
    wanted = annotated_texts(gold, [*names, *units] if names else None, view)
    found = annotated_texts(predicted, names, view)
    if len(wanted) != len(found):
        raise RutaError(f"there are {len(wanted):,} gold documents, but {len(found):,} predicted ones")
    check_type_names(names, [*wanted, *found])
    check_type_names(units, wanted)
    names = names or gold_types(wanted, units)
    compared = features if isinstance(features, bool) else listed(features)
    if not isinstance(compared, bool):
        _check_features(compared, [*wanted, *found])
    comparison = _Comparison(names, match, compared, instance, token)
    documents = [comparison(*pair) for pair in zip(wanted, found, strict=True)]
    totals = {name: sum((each.by_type[name] for each in documents), Counts()) for name in names}
    return Evaluation(totals, documents, match, instance)


def gold_types(gold: Sequence[AnnotatedText], without: Sequence[str] = ()) -> list[str]:
    """By short name where possible, so that a script's `Main.Author` is compared with the gold `bib.Author`."""
    kinds = {mark.type for each in gold for mark in each.marks} - RUTA_TYPES
    names = display_names(each for each in kinds if each not in without and short_name(each) not in without)
    if not names:
        raise RutaError("the gold documents have no annotations to compare. Is their type system given?")
    return sorted(names.values())


def _check_features(paths: Sequence[str], texts: Sequence[AnnotatedText]) -> None:
    known = {name for each in texts for mark in each.marks for name in mark.features} if paths else set()
    for name in (each.partition(".")[0] for each in paths):
        if name not in known and any(each.marks for each in texts):
            raise RutaError(f'no annotation has the feature "{name}". {did_you_mean(name, known) or ""}'.rstrip())


@dataclass(frozen=True, slots=True)
class _Comparison:
    types: Sequence[str]
    match: str
    features: Sequence[str] | bool
    instance: str | None
    token: str | None

    def __call__(self, gold: AnnotatedText, predicted: AnnotatedText) -> DocumentEvaluation:
        if gold.text != predicted.text:
            pairs = enumerate(zip_longest(gold.text, predicted.text))
            offset = next(place for place, (one, other) in pairs if one != other)
            raise InputError(predicted.name, f"its text differs from that of the gold {gold.name} at offset {offset}")
        pair_up = self._matcher(gold)
        wanted, found = self._groups(gold), self._groups(predicted)
        counts = dict.fromkeys(self.types, Counts())
        verdicts = []
        for key in {**wanted, **found}:
            outcome, (label, values) = pair_up(wanted[key], found[key]), key
            counts[label] += outcome.counts
            for kind, spans in zip(KINDS, outcome[:3], strict=True):
                verdicts += [Verdict(kind, label, begin, end, json.loads(values)) for begin, end in spans]
        verdicts.sort(key=lambda each: (each.begin, -each.end, each.type, each.kind))
        errors = [(each.begin, each.end) for each in verdicts if each.is_error]
        if not self.instance:
            return DocumentEvaluation(counts, gold.name, gold.text, verdicts, 1, int(not errors))
        instances = _spans(gold, self.instance)
        flawless = matching.count_untouched(instances, errors)
        return DocumentEvaluation(counts, gold.name, gold.text, verdicts, len(instances), flawless)

    def _matcher(self, gold: AnnotatedText) -> Callable[[Sequence[Range], Sequence[Range]], Outcome]:
        if self.match == "token":
            return matching.Tokens(_spans(gold, self.token) if self.token else token_spans(gold.text))
        return matching.exact if self.match == "exact" else matching.partial

    def _groups(self, annotated: AnnotatedText) -> defaultdict[tuple[str, str], list[Range]]:
        """Only annotations with the same label and the same feature values can match."""
        labels = annotated.labels(self.types)
        groups = defaultdict(list)
        for kind, begin, end, features in annotated.marks:
            if kind in labels:
                paths = features if self.features is True else self.features or ()
                values = {path: value for path in paths if (value := feature_value(features, path)) is not None}
                groups[labels[kind], json.dumps(values, sort_keys=True) if values else "{}"].append((begin, end))
        return groups


def _spans(annotated: AnnotatedText, name: str) -> list[Range]:
    return [(each.begin, each.end) for each in annotated.only([name]).marks]
