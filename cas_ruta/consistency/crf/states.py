"""The states of a CRF's chain, and the way between them and entities."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cas_ruta.consistency.context import Context, Entity, Field, Numbers
from cas_ruta.consistency.crf.chains import Matrix
from cas_ruta.errors import RutaError

MAX_LABELS = 100


class State(NamedTuple):
    """A token `inside` an entity, the first of one that `repeats` the label just before it, or one `before` an entity.

    Since a gap knows the label that follows it, the chain learns the order of labels across separators.
    The gap at an instance's end has no label.
    """

    role: str
    label: str


ROLES = ("inside", "repeats", "before")


def states_of(context: Context, entities: Iterable[Entity]) -> list[State]:
    """Refuses entities that overlap. Where two meet within a token, the first one gets it."""
    given = sorted(Entity(*each) for each in entities)
    placed = [(field, each) for each in given if (field := context.field(each))]
    for (_, one), (_, other) in pairwise(placed):
        if other.begin < one.end:
            spans = (f"{each.label} {context.quote(each.begin, each.end)}" for each in (one, other))
            raise RutaError(f"{context.name}: {' and '.join(spans)} overlap, but a token can have only one label")
    states, done, previous = [State("before", "")] * len(context.words), 0, None
    for (first, last, label), entity in placed:
        if context.instance_of[first] != context.instance_of[last]:
            span = context.quote(entity.begin, entity.end)
            raise RutaError(f"{context.name}: {label} {span} reaches into more than one instance")
        if (first := max(first, done)) > last:
            continue
        start = int(context.starts[context.instance_of[first]])
        gap = first - max(done, start)
        states[first - gap : last + 1] = [State("before", label)] * gap + [State("inside", label)] * (last + 1 - first)
        if first == done > start and label == previous:
            states[first] = State("repeats", label)
        done, previous = last + 1, label
    return states


class States:
    """`labels` start with the empty one, for tokens outside entities. `label_of` numbers each state's label."""

    def __init__(self, states: Sequence[State]) -> None:
        self.states = list(states)
        own = ["" if each.role == "before" else each.label for each in states]
        self.labels = sorted({"", *own})
        if len(self.labels) > MAX_LABELS + 1:
            raise RutaError(f"a model can have {MAX_LABELS} labels, not {len(self.labels) - 1}")
        self.label_of = np.array([self.labels.index(each) for each in own], np.int64)
        self.membership = np.eye(len(self.labels))[self.label_of]
        self._repeats = np.array([each.role == "repeats" for each in states])
        self._numbers = {state: number for number, state in enumerate(states)}

    def numbers(self, states: Iterable[State]) -> Numbers:
        return np.array([self._numbers[each] for each in states], np.int64)

    def fields(self, context: Context, marginals: Matrix) -> list[Field]:
        """Gives each token its most probable label."""
        labels = (marginals @ self.membership).argmax(axis=1)
        own = marginals * (self.label_of == labels[:, None])
        is_first = self._repeats[own.argmax(axis=1)] | (np.diff(labels, prepend=-1) != 0)
        is_first[context.starts[:-1]] = True
        runs = pairwise([*is_first.nonzero()[0].tolist(), len(labels)])
        return [Field(first, stop - 1, self.labels[labels[first]]) for first, stop in runs if labels[first]]
