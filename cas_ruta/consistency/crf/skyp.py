"""The model whose second pass joins like boundaries."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cas_ruta.consistency.context import Context
from cas_ruta.consistency.crf import evidence
from cas_ruta.consistency.crf.chains import Matrix
from cas_ruta.consistency.crf.linear import Progress, Sample
from cas_ruta.consistency.crf.propagation import SkypGraph
from cas_ruta.consistency.crf.two_passes import FirstPass, TwoPasses
from cas_ruta.consistency.crf.weights import Rows
from cas_ruta.consistency.extras import require
from cas_ruta.consistency.style import check_range

_TRAINING_SWEEPS = 3
_LARGEST_PAIR_WEIGHT = 10.0


@dataclass(eq=False, repr=False, kw_only=True)
class SkypCRF(TwoPasses):
    """Joins each boundary to up to `max_edges` like ones. The chain keeps the first pass's weights.

    The pairwise weights are fitted by `pair_iterations` of L-BFGS under a Gaussian prior. A prediction warns if
    belief propagation has not converged within `sweeps`.
    """

    name: ClassVar[str] = "skyp"
    max_edges: int = 2
    variance: float = 0.02
    pair_iterations: int = 10
    sweeps: int = 50

    def check_parameters(self) -> None:
        super().check_parameters()
        check_range("max_edges", self.max_edges, 2, 20)
        check_range("variance", self.variance, 1e-9, 1e9)
        check_range("pair_iterations", self.pair_iterations, 1, 100_000)
        check_range("sweeps", self.sweeps, 1, 10_000)

    def _graph(self, contexts: Sequence[Context], passes: Sequence[FirstPass]) -> SkypGraph:
        starts = np.cumsum([0, *(len(each.words) for each in contexts)])
        pairs = zip(contexts, passes, strict=True)
        found = [evidence.skyp_edges(each, first.fields, first.style, self.max_edges) for each, first in pairs]
        return SkypGraph(
            np.concatenate([each.lengths for each in contexts]),
            np.concatenate([each.scores for each in passes]),
            np.mean([each.transitions for each in passes], axis=0),
            self.states_.membership,
            np.concatenate([edges + start for (edges, _), start in zip(found, starts, strict=False)]),
            np.concatenate([features for _, features in found]),
        )

    def _fit_second_pass(self, samples: list[Sample], progress: Progress) -> None:
        graph = self._graph([each.context for each in samples], self._faulty_passes(samples, progress))
        observed = graph.observed(self.states_.label_of[np.concatenate([each.states for each in samples])])
        unit = self.variance**0.5  # In these units, the optimiser's first step has a fitting length.

        def weights_of(flat: Matrix) -> Matrix:
            weights: Matrix = unit * flat.reshape(observed.shape)
            return weights.clip(-_LARGEST_PAIR_WEIGHT, _LARGEST_PAIR_WEIGHT)

        def loss(flat: Matrix) -> tuple[float, Matrix]:
            weights = weights_of(flat)
            value, gradient = graph.loss(weights, observed, self.variance, graph.infer(weights, _TRAINING_SWEEPS))
            return value, unit * gradient.ravel()

        progress("training the pairwise factors")
        limits = {"maxiter": self.pair_iterations, "maxfun": 2 * self.pair_iterations}
        minimize = require("scipy.optimize", "crf").minimize
        found = minimize(loss, np.zeros(observed.size), jac=True, method="L-BFGS-B", options=limits)
        self.pairs_: Matrix = weights_of(found.x)

    def _infer(self, context: Context, rows: Rows, scores: Matrix) -> Matrix:
        graph = self._graph([context], [self._first_pass(context, scores, self.base_.transitions)])
        beliefs = graph.infer(self.pairs_, self.sweeps)
        if not beliefs.has_converged:
            message = f"{context.name}: belief propagation has not converged in {self.sweeps} sweeps"
            warnings.warn(message, require("sklearn.exceptions", "crf").ConvergenceWarning, stacklevel=2)
        return beliefs.marginals
