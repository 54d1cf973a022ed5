"""Four CRFs as scikit-learn estimators. A sample is a `Context`, and its target is a list of entities."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from cas_ruta.consistency import evidence
from cas_ruta.consistency.chains import Chains, Matrix
from cas_ruta.consistency.context import Context, Entity, Field, Numbers
from cas_ruta.consistency.extras import require
from cas_ruta.consistency.features import token_features, without_details
from cas_ruta.consistency.propagation import SkypGraph
from cas_ruta.consistency.repair import Style
from cas_ruta.consistency.scoring import count_tokens, f1
from cas_ruta.consistency.states import States, states_of
from cas_ruta.consistency.style import BOUNDARIES, KINDS, StyleLearner, check_choice, check_range, targets_of
from cas_ruta.consistency.weights import ALGORITHMS, Rows, Weights, train_weights
from cas_ruta.errors import RutaError

__all__ = ["CombCRF", "LinearCRF", "SkypCRF", "StackedCRF"]

Progress = Callable[[str], object]
_BaseEstimator: Any = require("sklearn.base", "crf").BaseEstimator
_TRAINING_SWEEPS = 3
_LARGEST_PAIR_WEIGHT = 10.0


class _Sample(NamedTuple):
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
        samples = [_Sample(each, token_features(each), self.states_.numbers(states)) for each, states in labelled]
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
        return f1(count_tokens(X, y, self.predict(X)).values())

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

    def _train(self, samples: Iterable[_Sample], share: float = 1) -> Weights:
        """`share` is that of the iterations."""
        sequences = ((rows[a:b], states[a:b]) for context, rows, states in samples for a, b in context.ranges())
        iterations = max(1, round(share * (self.iterations or ALGORITHMS[self.algorithm])))
        size = len(self.states_.states)
        return train_weights(sequences, size, self.algorithm, iterations, self.l2, self.random_state)

    def _fit_second_pass(self, samples: list[_Sample], progress: Progress) -> None:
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


class _FirstPass(NamedTuple):
    scores: Matrix
    transitions: Matrix
    fields: list[Field]
    style: Style


@dataclass(eq=False, repr=False, kw_only=True)
class _TwoPasses(LinearCRF):
    """Labels a document, describes its style from those labels, and labels it again.

    The second pass must learn from a first one as faulty as on new text. So training predicts each of `folds` groups
    of documents from the others; with fewer than two, it uses a model that is stopped early.
    """

    _SHARE_IN_FOLDS: ClassVar[float] = 2 / 3
    _SHARE_STOPPED_EARLY: ClassVar[float] = 1 / 8
    folds: int = 3
    described: Sequence[str] | None = None
    min_support: int = 3
    window: int = StyleLearner.window
    depth: int = StyleLearner.depth
    quality: str = StyleLearner.quality
    threshold: float = StyleLearner.threshold
    per_instance: float = StyleLearner.per_instance
    search: str = StyleLearner.search

    def check_parameters(self) -> None:
        super().check_parameters()
        check_range("folds", self.folds, 0, 100)
        check_range("min_support", self.min_support, 1, 1_000_000)
        self._learner()
        for name, names in (("described", self.described or ()), ("kinds", self._kinds())):
            if not isinstance(names, list | tuple):
                raise RutaError(f'{name} must be a list such as ["a", "b"], not {names!r}')
        for kind in self._kinds():
            check_choice("a kind of description", kind, KINDS)

    def _check_labels(self) -> None:
        for label in self.described or ():
            check_choice("a described label", label, self.classes_[1:])

    def _learner(self) -> StyleLearner:
        return StyleLearner(self.window, self.depth, self.quality, self.threshold, self.per_instance, self.search)

    def _kinds(self) -> Sequence[str]:
        return BOUNDARIES

    def _first_pass(self, context: Context, scores: Matrix, transitions: Matrix) -> _FirstPass:
        fields = self.states_.fields(context, Chains(context.lengths).posterior(scores, transitions).marginals)
        chosen = [each for each in fields if self.described is None or each.label in self.described]
        targets = targets_of(context, chosen, self._kinds())
        supported = {target: tokens for target, tokens in targets.items() if len(tokens) >= self.min_support}
        return _FirstPass(scores, transitions, fields, self._learner().describe_targets(context, supported))

    def _faulty_passes(self, samples: list[_Sample], progress: Progress) -> list[_FirstPass]:
        folds, models = min(self.folds, len(samples)), []
        for fold in range(folds if folds > 1 else 0):
            progress(f"training the first pass without part {fold + 1} of {folds}")
            others = (each for number, each in enumerate(samples) if number % folds != fold)
            models.append(self._train(others, self._SHARE_IN_FOLDS))
        models = models or [self._train(samples, self._SHARE_STOPPED_EARLY)]
        chosen = (models[number % len(models)] for number in range(len(samples)))
        pairs = zip(samples, chosen, strict=True)
        return [self._first_pass(each.context, model.scores(each.rows), model.transitions) for each, model in pairs]


@dataclass(eq=False, repr=False, kw_only=True)
class _TwoChains(_TwoPasses):
    """The second pass is a linear chain with more features. Its weights are averaged with those of the first."""

    def _evidence(self, context: Context, first: _FirstPass) -> list[evidence.Features]:
        raise NotImplementedError

    def _extended(self, context: Context, rows: Rows, first: _FirstPass) -> Rows:
        extended = without_details(rows)
        for features in self._evidence(context, first):
            for token, names in features.items():
                extended[token] += names
        return extended

    def _fit_second_pass(self, samples: list[_Sample], progress: Progress) -> None:
        pairs = zip(samples, self._faulty_passes(samples, progress), strict=True)
        progress("training the second pass")
        self.second_ = self._train(
            each._replace(rows=self._extended(each.context, each.rows, one)) for each, one in pairs
        )

    def _infer(self, context: Context, rows: Rows, scores: Matrix) -> Matrix:
        first = self._first_pass(context, scores, self.base_.transitions)
        scores = (scores + self.second_.scores(self._extended(context, rows, first))) / 2
        return Chains(context.lengths).posterior(scores, (first.transitions + self.second_.transitions) / 2).marginals


@dataclass(eq=False, repr=False, kw_only=True)
class StackedCRF(_TwoChains):
    """Has a feature for each target, wherever the document's description of it holds. `kinds` are the targets'.

    `votes` adds how the other instances label the same words, and `structure` the other labels of the instance.
    """

    name: ClassVar[str] = "stacked"
    kinds: Sequence[str] = BOUNDARIES
    votes: bool = True
    structure: bool = True

    def _kinds(self) -> Sequence[str]:
        return self.kinds

    def _evidence(self, context: Context, first: _FirstPass) -> list[evidence.Features]:
        return [
            evidence.meta_features(context, first.style),
            evidence.vote_features(context, first.fields) if self.votes else {},
            evidence.structure_features(context, first.fields) if self.structure else {},
        ]


@dataclass(eq=False, repr=False, kw_only=True)
class CombCRF(_TwoChains):
    """Has a factor at each consistent, suppressed or projected boundary; with `by_label`, also one for its label."""

    name: ClassVar[str] = "comb"
    _SHARE_IN_FOLDS: ClassVar[float] = 1 / 5
    folds: int = 2
    by_label: bool = True

    def _evidence(self, context: Context, first: _FirstPass) -> list[evidence.Features]:
        return [evidence.comb_features(first.style, self.by_label)]


@dataclass(eq=False, repr=False, kw_only=True)
class SkypCRF(_TwoPasses):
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

    def _graph(self, contexts: Sequence[Context], passes: Sequence[_FirstPass]) -> SkypGraph:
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

    def _fit_second_pass(self, samples: list[_Sample], progress: Progress) -> None:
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


MODELS: dict[str, type[LinearCRF]] = {each.name: each for each in (LinearCRF, StackedCRF, CombCRF, SkypCRF)}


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
