"""From labelled documents to a trained or a cross-validated model."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cas_ruta.analysis.annotated import listed
from cas_ruta.analysis.corpus import Corpus, corpus_of, without_labels
from cas_ruta.analysis.documents import text_view
from cas_ruta.api import RutaWarning
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.compilation import PathLike
from cas_ruta.consistency.context import Context, Entity
from cas_ruta.consistency.crf.linear import LinearCRF, Progress
from cas_ruta.consistency.crf.model_file import MODELS
from cas_ruta.consistency.crf.tagger import Tagger, preprocessor
from cas_ruta.consistency.documents import Sheet, find_type
from cas_ruta.consistency.extras import require
from cas_ruta.consistency.style import check_choice, check_range
from cas_ruta.errors import InputError, RutaError

_HINT = "Give the documents' types with --typesystem, or put TypeSystem.xml beside them."


def train(
    gold: Any,
    types: Iterable[str],
    model: str | LinearCRF = "stacked",
    *,
    instance: str = DOCUMENT_ANNOTATION,
    input_types: Iterable[str] = (),
    preprocess: PathLike | None = None,
    view: str = INITIAL_VIEW,
    include: Iterable[str] = (),
    **options: Any,
) -> Tagger:
    """Trains a model for `types`. `gold` is files, folders or cassis objects, which stay unchanged.

    `model` is a name or an estimator, which is copied. `options` are keyword arguments of `Ruta`, for `preprocess`.
    """
    if not isinstance(model, LinearCRF):
        check_choice("the model", model, MODELS)
        model = MODELS[model]()
    corpus = corpus_of(gold, preprocessor(preprocess, options).compiler, include=listed(include))
    found = read_gold(corpus, view, instance, listed(types), listed(input_types))
    for each in notes_on(found):
        warnings.warn(each, RutaWarning, stacklevel=2)
    fitted = replace(model).fit(found.contexts, found.entities)
    return Tagger(fitted, found.instance, found.features, preprocess, options)


class Gold(NamedTuple):
    """The names of types are full ones."""

    contexts: list[Context]
    entities: list[list[Entity]]
    instance: str
    types: tuple[str, ...]
    features: tuple[str, ...]


def read_gold(corpus: Corpus, view: str, instance: str, types: Sequence[str], features: Sequence[str]) -> Gold:
    """The corpus's script makes instances and features. It does not see the gold entities, as on new text."""
    gold = Gold([], [], instance, tuple(types), tuple(features))
    for document, runner in corpus.labelled([*types, instance, *features]).opened():
        target = text_view(document, view)
        try:
            (unit,), kinds, marks = (
                [find_type(document.typesystem, name, _HINT) for name in names]
                for names in ([gold.instance], gold.types, gold.features)
            )
        except RutaError as error:
            raise InputError(document.name, str(error)) from None
        if both := [each.name for each in (unit, *marks) if any(kind.subsumes(each) for kind in kinds)]:
            raise RutaError(f"{both[0]} is to be learnt, so it cannot be the instance or a feature too")
        sheet = Sheet(target, document.name)
        gold.entities.append(sheet.entities(kinds))
        for each in [each for kind in kinds for each in sheet.select(kind)]:
            target.remove(each)
        runner.run(document, view)
        gold.contexts.append(sheet.context(unit, {each.name: each for each in marks}))
        names = (tuple(dict.fromkeys(each.name for each in some)) for some in (kinds, marks))
        gold = Gold(gold.contexts, gold.entities, unit.name, *names)
    if not any(each.words for each in gold.contexts):
        raise RutaError(f"no document has an instance of {gold.instance}")
    return gold


def notes_on(gold: Gold) -> list[str]:
    """Warnings about what the training passes over, or may take amiss."""
    pairs = list(zip(gold.contexts, gold.entities, strict=True))
    outside = [(context, each) for context, entities in pairs for each in entities if not context.field(each)]
    present = {each.label for entities in gold.entities for each in entities}
    present.update(name for context in gold.contexts for name, spans in context.marks.items() if spans)
    notes = [f"no document has a {name}" for name in (*gold.types, *gold.features) if name not in present]
    notes += without_labels([context.name for context, entities in pairs if context.words and not entities])
    if outside:
        context, first = outside[0]
        where = f"{first.label} {context.quote(first.begin, first.end)} in {context.name}"
        notes.append(f"{len(outside):,} annotation(s) have no token in an instance, such as {where}")
    return notes


def predict_by_folds(
    model: LinearCRF,
    contexts: Sequence[Context],
    entities: Sequence[Iterable[Entity]],
    folds: int = 5,
    seed: int = 0,
    progress: Progress = lambda step: None,
) -> list[list[Entity]]:
    """Predicts each document by a copy of the model that was trained on the other folds."""
    if not 2 <= folds <= len(contexts):
        raise RutaError(f"the folds must be at least 2 and at most the documents, {len(contexts)}, but are {folds}")
    check_range("seed", seed, 0, 2**32 - 1)
    predicted: list[list[Entity]] = [[] for _ in contexts]
    splits = require("sklearn.model_selection", "crf").KFold(folds, shuffle=True, random_state=seed).split(contexts)
    for fold, (train, test) in enumerate(splits, 1):
        progress(f"fold {fold} of {folds}")
        fitted = replace(model).fit([contexts[at] for at in train], [entities[at] for at in train], progress)
        for at in test:
            (predicted[at],) = fitted.predict([contexts[at]])
    return predicted
