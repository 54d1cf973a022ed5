"""Run-time help for the places where a match can go several ways."""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from cas_ruta.cas import FeatureStructure
from cas_ruta.engine.runtime.facets import Fork
from cas_ruta.engine.runtime.layers import Layer

Choice = tuple[Any, ...]
# An alternative's result: where it ranks, whether it matched, and the state to go on from.
Outcome = tuple[Any, bool, Choice]
_MATCHED = itemgetter(1)


def fitting(found: FeatureStructure | Fork | None, begin: int, end: int) -> list[FeatureStructure]:
    """Those of the annotations at an offset that lie in the window."""
    if found is None:
        return []
    return [
        each for each in (found if isinstance(found, Fork) else (found,)) if begin <= each.begin and each.end <= end
    ]


def fitting_any(layers: list[Layer], offset: int, forward: bool, begin: int, end: int) -> list[FeatureStructure]:
    edges = (layer.starts() if forward else layer.ends() for layer in layers)
    return [each for edge in edges for each in fitting(edge.at.get(offset), begin, end)]


def listed_at(annotations: Iterable[FeatureStructure], offset: int, forward: bool) -> list[FeatureStructure]:
    """Going backwards, Java tries only the first."""
    if forward:
        return [each for each in annotations if each.begin == offset]
    return [each for each in annotations if each.end == offset][:1]


def any_matched(outcomes: list[Outcome]) -> bool:
    return any(map(_MATCHED, outcomes))


def choose(outcomes: list[Outcome]) -> list[Choice]:
    """The alternatives to go on with, the first last: one per matched span or, if none matched, one failure."""
    if len(outcomes) == 1:
        return [outcomes[0][2]]
    matched = {rank: state for rank, good, state in reversed(outcomes) if good}
    if matched:
        return [matched[rank] for rank in sorted(matched, reverse=True)]
    return [min(outcomes, key=itemgetter(0))[2]] if outcomes else []
