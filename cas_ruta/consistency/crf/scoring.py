"""Scores by token, with no credit for unlabelled ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from cas_ruta.analysis.evaluation.scores import Counts, Scores
from cas_ruta.consistency.context import Context, Entity


def count_tokens(
    contexts: Iterable[Context], gold: Iterable[Iterable[Entity]], predicted: Iterable[Iterable[Entity]]
) -> Scores:
    totals: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for context, *sides in zip(contexts, gold, predicted, strict=True):
        wanted, found = (
            {(token, label) for first, last, label in context.fields(side) for token in range(first, last + 1)}
            for side in sides
        )
        for total, tokens in zip(totals, (wanted & found, found - wanted, wanted - found), strict=True):
            total.update(label for _, label in tokens)
    return Scores({label: Counts(*(each[label] for each in totals)) for label in sorted(set().union(*totals))})
