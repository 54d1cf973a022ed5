"""The linear chain, as a scikit-learn estimator. A sample is a `Context`, and its target is a list of entities."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from cas_ruta.consistency.context import Context, Entity, Field, Numbers
from cas_ruta.consistency.crf.chains import Chains, Matrix
from cas_ruta.consistency.crf.features import token_features
from cas_ruta.consistency.crf.scoring import count_tokens
from cas_ruta.consistency.crf.states import States, states_of
from cas_ruta.consistency.crf.weights import ALGORITHMS, Rows, Weights, train_weights
from cas_ruta.consistency.extras import require
from cas_ruta.consistency.style import check_choice, check_range
from cas_ruta.errors import RutaError

Progress = Callable[[str], object]
_BaseEstimator: Any = require("sklearn.base", "crf").BaseEstimator


class Sample(NamedTuple):
    context: Context
    rows: Rows
    states: Numbers


@dataclass(eq=False, repr=False, kw_only=True)
class LinearCRF(_BaseEstimator):  # type: ignore[misc]
    """Labels each instance by itself. `algorithm` is CRFsuite's `pa` or `lbfgs`; only the latter uses `l2`."""

    name: ClassVar[str] = "linear"
    algorithm: str = "pa"
    iterations: int | None = None
    l2: float = 0.3
    random_state: int = 0

    def fit(self, X: Iterable[Context], y: Iterable[Iterable[Entity]], progress: Progress | None = None) -> Self:
        self.check_parameters()
        labelled = [(each, states_of(each, entities)) for each, entities in zip(X, y, strict=True) if each.words]
        self.states_ = States(sorted({state for _, states in labelled for state in states}))
        if len(self.states_.labels) < 2:
            raise RutaError("there is nothing to learn from: no instance has an entity")
        samples = [
            Sample(each, _shared(token_features(each)), self.states_.numbers(states)) for each, states in labelled
        ]
        self._check_labels()
        progress = progress or (lambda step: None)
        progress(f"training the linear chain on {len(samples):,} documents")
        self.base_ = self._train(samples)
        self._fit_second_pass(samples, progress)
        return self

    def predict(self, X: Iterable[Context]) -> list[list[Entity]]:
        return [list(map(each.entity, self._fields(each))) for each in X]

    def predict_marginals(self, X: Iterable[Context]) -> list[Matrix]:
        """For each token, a weight for each of `classes_`; they sum to 1."""
        return [self._marginals(each) @ self.states_.membership for each in X]

    def score(self, X: Sequence[Context], y: Iterable[Iterable[Entity]]) -> float:
        """Micro F1 over labelled tokens."""
        return count_tokens(X, y, self.predict(X)).micro.f1

    @property
    def classes_(self) -> list[str]:
        return self.states_.labels

    def check_parameters(self) -> None:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_range("iterations", 1 if self.iterations is None else self.iterations, 1, 100_000)
        check_range("l2", self.l2, 0.0, 1e6)
        check_range("random_state", self.random_state, 0, 2**32)

    def _check_labels(self) -> None:
        """No parameter names any."""

    def _train(self, samples: Iterable[Sample], share: float = 1) -> Weights:
        """`share` is that of the iterations."""
        sequences = ((rows[a:b], states[a:b]) for context, rows, states in samples for a, b in context.ranges())
        iterations = max(1, round(share * (self.iterations or ALGORITHMS[self.algorithm])))
        size = len(self.states_.states)
        return train_weights(sequences, size, self.algorithm, iterations, self.l2, self.random_state)

    def _fit_second_pass(self, samples: list[Sample], progress: Progress) -> None:
        """There is none."""

    def _fields(self, context: Context) -> list[Field]:
        marginals = self._marginals(context)  # First, since it checks that the model is fitted.
        return self.states_.fields(context, marginals)

    def _marginals(self, context: Context) -> Matrix:
        require("sklearn.utils.validation", "crf").check_is_fitted(self, "base_")
        if not context.words:
            return np.zeros((0, len(self.states_.states)))
        rows = token_features(context)
        return self._infer(context, rows, self.base_.scores(rows))

    def _infer(self, context: Context, rows: Rows, scores: Matrix) -> Matrix:
        return Chains(context.lengths).posterior(scores, self.base_.transitions).marginals


def _shared(rows: Rows) -> Rows:
    """Training keeps all rows, and most names recur."""
    return [tuple(map(sys.intern, row)) for row in rows]
