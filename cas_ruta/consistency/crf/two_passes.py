"""Models that label a document, describe its style, and label it again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from cas_ruta.consistency.context import Context, Field
from cas_ruta.consistency.crf import evidence
from cas_ruta.consistency.crf.chains import Chains, Matrix
from cas_ruta.consistency.crf.features import without_details
from cas_ruta.consistency.crf.linear import LinearCRF, Progress, Sample
from cas_ruta.consistency.crf.weights import Rows
from cas_ruta.consistency.repair import Style
from cas_ruta.consistency.style import BOUNDARIES, KINDS, StyleLearner, check_choice, check_range, targets_of
from cas_ruta.errors import RutaError


class FirstPass(NamedTuple):
    scores: Matrix
    transitions: Matrix
    fields: list[Field]
    style: Style


@dataclass(eq=False, repr=False, kw_only=True)
class TwoPasses(LinearCRF):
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

    def _first_pass(self, context: Context, scores: Matrix, transitions: Matrix) -> FirstPass:
        fields = self.states_.fields(context, Chains(context.lengths).posterior(scores, transitions).marginals)
        chosen = [each for each in fields if self.described is None or each.label in self.described]
        targets = targets_of(context, chosen, self._kinds())
        supported = {target: tokens for target, tokens in targets.items() if len(tokens) >= self.min_support}
        return FirstPass(scores, transitions, fields, self._learner().describe_targets(context, supported))

    def _faulty_passes(self, samples: list[Sample], progress: Progress) -> list[FirstPass]:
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
class _TwoChains(TwoPasses):
    """The second pass is a linear chain with more features. Its weights are averaged with those of the first."""

    def _evidence(self, context: Context, first: FirstPass) -> list[evidence.Features]:
        raise NotImplementedError

    def _extended(self, context: Context, rows: Rows, first: FirstPass) -> Rows:
        extended = without_details(rows)
        for features in self._evidence(context, first):
            for token, names in features.items():
                extended[token] += names
        return extended

    def _fit_second_pass(self, samples: list[Sample], progress: Progress) -> None:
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

    def _evidence(self, context: Context, first: FirstPass) -> list[evidence.Features]:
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

    def _evidence(self, context: Context, first: FirstPass) -> list[evidence.Features]:
        return [evidence.comb_features(first.style, self.by_label)]
