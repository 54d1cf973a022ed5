"""Precision, recall and F1. A ratio with nothing below the line is 0, as in scikit-learn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True, slots=True)
class Counts:
    """True positives, false positives and false negatives."""

    tp: int = 0
    fp: int = 0
    fn: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    def to_json(self) -> dict[str, float]:
        return asdict(self) | {"precision": self.precision, "recall": self.recall, "f1": self.f1}


class Average(NamedTuple):
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Scores:
    by_type: Mapping[str, Counts]

    @property
    def micro(self) -> Counts:
        """All types' counts in one pool."""
        return sum(self.by_type.values(), Counts())

    @property
    def macro(self) -> Average:
        """The mean of the figures of the types that have any annotation, gold or predicted."""
        present = [each for each in self.by_type.values() if each != Counts()]
        return Average(*(_ratio(sum(getattr(at, name) for at in present), len(present)) for name in Average._fields))

    def figures(self) -> dict[str, Any]:
        types = {name: counts.to_json() for name, counts in self.by_type.items()}
        return {"types": types, "micro": self.micro.to_json(), "macro": self.macro._asdict()}
