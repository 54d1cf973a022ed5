"""Exact inference on many linear chains at once."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cas_ruta.consistency.context import Numbers

Matrix = NDArray[np.float64]
# Scores further below a token's best are raised to this, so that no path's weight underflows to nothing.
_LEAST_SCORE = -200.0


class Posterior(NamedTuple):
    marginals: Matrix
    log_partition: float


class Chains:
    """Scores have a row for each token, chain after chain, and a column for each state.

    Inside, the rows are sorted by position and then by the chain's length, so that a step of all chains is one slice.
    """

    def __init__(self, lengths: Numbers) -> None:
        starts = lengths.cumsum() - lengths
        positions = np.arange(lengths.sum()) - starts.repeat(lengths)
        self._order = np.lexsort((-lengths.repeat(lengths), positions))
        self._inverse = self._order.argsort()
        limits = [0, *np.bincount(positions).cumsum().tolist()]
        self._first = slice(0, len(lengths))
        self._steps = [
            (slice(earlier, earlier + stop - start), slice(start, stop))
            for (earlier, _), (start, stop) in pairwise(pairwise(limits))
        ]

    def posterior(self, scores: Matrix, transitions: Matrix) -> Posterior:
        peaks, top = scores.max(axis=1, keepdims=True), transitions.max()
        weights = np.exp(np.maximum(scores - peaks, _LEAST_SCORE))[self._order]
        moves, ones = np.exp(np.maximum(transitions - top, _LEAST_SCORE)), np.ones((len(transitions), 1))
        forward, backward, totals = weights.copy(), np.ones_like(weights), np.empty_like(peaks)
        totals[self._first] = forward[self._first] @ ones
        forward[self._first] /= totals[self._first]
        for before, here in self._steps:
            step = forward[here]
            step *= forward[before] @ moves
            totals[here] = step @ ones
            step /= totals[here]
        weights /= totals
        for before, here in reversed(self._steps):
            backward[before] = (weights[here] * backward[here]) @ moves.T
        log_partition = np.log(totals).sum() + peaks.sum() + top * (len(scores) - self._first.stop)
        return Posterior((forward * backward)[self._inverse], float(log_partition))
