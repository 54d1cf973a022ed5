"""The steps of each algorithm, and the choice between the algorithms by cross-validation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cas_ruta.analysis.evaluation import Counts
from cas_ruta.induction import kep, lp2, trabal, whisk
from cas_ruta.induction.corpus import Mask
from cas_ruta.induction.draft import Draft

ALGORITHMS = ("lp2", "whisk", "kep", "trabal")
_LEARNERS = {"kep": kep.learn_type, "whisk": whisk.learn_type, "lp2": lp2.learn_type}  # The first wins a tie.
_GENEROSITY = 2.0  # Most steps need less than their share of the time, so each may take more.

# Gets what is being learnt, and how many of all the steps are done.
Progress = Callable[[str, int, int], None]


class Choice(NamedTuple):
    """`scores` has each algorithm's F1 on the held-out folds. It is empty if there was no time to compare them."""

    algorithm: str
    scores: dict[str, float]


class _Step(NamedTuple):
    title: str
    work: Callable[[], None]
    weight: float = 1.0


def induce(
    draft: Draft, algorithm: str | None, slots: Sequence[Sequence[str]], progress: Progress
) -> dict[str, Choice]:
    """Adds the rules to the draft. Without an algorithm, gives the choice for each type."""

    def per_type(work: Callable[[Draft, str], None], title: str = "") -> list[_Step]:
        return [_Step(f"{name}{title}", partial(work, draft, name)) for name in draft.targets]

    corrections = [
        _Step(f"{name}, correction {round}", partial(work, draft, round, name))
        for round in range(1, draft.settings.rounds + 1)
        for work in (trabal.relabel, trabal.correct)
        for name in draft.targets
    ]
    finish = [*per_type(kep.classify_rest, ", remaining candidates"), *per_type(kep.fill_gaps, ", gaps"), *corrections]
    boundaries = _Step("boundaries", partial(kep.prepare, draft), 1 + len(draft.targets))
    choices: dict[str, Choice] = {}
    if algorithm == "trabal":
        steps = corrections
    elif algorithm == "kep":
        steps = [boundaries, *per_type(kep.learn_type), *finish]
    elif algorithm:
        steps = [_Step(", ".join(each), partial(whisk.learn_slots, draft, each)) for each in slots]
        steps += per_type(_LEARNERS[algorithm])
    else:
        folds = [draft.fork(~each) for each in _held_out_parts(draft)]
        steps = [boundaries, *(_Step("boundaries, in a fold", partial(kep.prepare, each), 5) for each in folds)]
        steps += [_Step(name, partial(_learn_best, draft, folds, choices, name), 5) for name in draft.targets]
        steps += finish
    for done, step in enumerate(steps):
        progress(step.title, done, len(steps))
        with draft.budget.portion(_GENEROSITY * step.weight / (sum(each.weight for each in steps[done:]) + 1)):
            step.work()
    return choices


def _held_out_parts(draft: Draft) -> list[Mask]:
    """Whole documents if there are enough, since a document's examples share a style. Otherwise stretches of them."""
    count, corpus = draft.settings.folds, draft.corpus
    parts = corpus.origins[:, 0] % count
    if corpus.origins[:, 0].max() + 1 < count:
        parts = np.arange(corpus.size) * count // corpus.size
    return [parts == each for each in range(count)]


def _learn_best(draft: Draft, folds: list[Draft], choices: dict[str, Choice], name: str) -> None:
    """Later types build on earlier ones, so each fold goes on with its own rules of the chosen algorithm."""
    trials: dict[str, list[Draft]] = {}
    scores: dict[str, float] = {}
    with draft.budget.portion(0.7):
        for algorithm in _LEARNERS:
            trials[algorithm] = [each.fork() for each in folds]
            for each in trials[algorithm]:
                _learn_beside_candidates(each, algorithm, name)
            scores[algorithm] = sum((each.counts(name, ~each.training) for each in trials[algorithm]), Counts()).f1
        if draft.budget.is_spent():
            scores = {}
    best = max(scores, key=scores.__getitem__, default="kep")
    choices[name], folds[:] = Choice(best, scores), trials[best]
    _learn_beside_candidates(draft, best, name)


def _learn_beside_candidates(draft: Draft, algorithm: str, name: str) -> None:
    _LEARNERS[algorithm](draft, name)
    if algorithm != "kep":
        kep.release(draft, name)
