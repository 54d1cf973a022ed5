"""Loopy belief propagation on chains that are joined by pairwise factors.

A sweep is exact along the chains, and then passes a message each way over every other edge.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cas_ruta.consistency.context import Flags, Numbers
from cas_ruta.consistency.crf.chains import Chains, Matrix

_TINY = 1e-300


class Beliefs(NamedTuple):
    """`counts` are the expected counts of the factors' features. `log_partition` is Bethe's approximation."""

    marginals: Matrix
    counts: Matrix
    log_partition: float
    has_converged: bool


class SkypGraph:
    """An edge's log-potential for a pair of labels is the sum of `weights[j]` over its features `j`.

    `membership` has a 1 for each state at its label. Messages are kept, so the next inference starts from them.
    """

    def __init__(
        self, lengths: Numbers, scores: Matrix, transitions: Matrix, membership: Matrix, edges: Numbers, features: Flags
    ) -> None:
        self._chains, self._scores, self._transitions = Chains(lengths), scores, transitions
        self._membership = membership
        # Edges with the same features share a potential, so each kind is one matrix product.
        codes = features @ (1 << np.arange(features.shape[1]))
        order = codes.argsort(kind="stable")
        starts = np.unique(codes[order], return_index=True)[1]
        self._edges, self._features = edges[order], features[order]
        self._kinds = self._features[starts].astype(np.float64)
        self._slices = [slice(*each) for each in pairwise([*starts.tolist(), len(edges)])]
        self._tokens, places = np.unique(self._edges.T, return_inverse=True)
        self._places = places.reshape(2, -1)
        # Into each edge's first token, and into its second.
        self._messages = np.full((2, len(edges), membership.shape[1]), 1 / membership.shape[1])

    def infer(self, weights: Matrix, sweeps: int, tolerance: float = 1e-3, damping: float = 0.2) -> Beliefs:
        potentials = np.exp(np.tensordot(self._kinds, weights, 1))
        for _ in range(sweeps):
            posterior = self._chains.posterior(self._scores_with_messages(), self._transitions)
            beliefs = posterior.marginals[self._tokens] @ self._membership
            cavities = beliefs[self._places] / self._messages
            messages = np.empty_like(cavities)
            for edges, potential in zip(self._slices, potentials, strict=True):
                messages[0, edges] = cavities[1, edges] @ potential.T
                messages[1, edges] = cavities[0, edges] @ potential
            totals = (messages[0] * cavities[0]).sum(axis=1)
            change = messages / messages.sum(axis=2, keepdims=True) - self._messages
            self._messages += (1 - damping) * change
            if has_converged := bool(np.abs(change).max(initial=0) < tolerance):
                break
        counts = np.zeros_like(weights)
        for kind, pairs in zip(self._kinds, self._pair_counts(cavities, totals, potentials), strict=True):
            counts[kind > 0] += pairs
        log_partition = posterior.log_partition + float(np.log(totals).sum())
        return Beliefs(posterior.marginals, counts, log_partition, has_converged)

    def observed(self, labels: Numbers) -> Matrix:
        """The counts of the factors' features under one labelling."""
        size = self._membership.shape[1]
        counts, (edge, feature) = np.zeros((self._features.shape[1], size, size)), self._features.nonzero()
        np.add.at(counts, (feature, *labels[self._edges[edge]].T), 1)
        return counts

    def loss(self, weights: Matrix, observed: Matrix, variance: float, beliefs: Beliefs) -> tuple[float, Matrix]:
        """The negative log-likelihood under a Gaussian prior, up to the chains' constant share, and its gradient."""
        value = beliefs.log_partition - (weights * observed).sum() + (weights**2).sum() / (2 * variance)
        return float(value), beliefs.counts - observed + weights / variance

    def _scores_with_messages(self) -> Matrix:
        incoming, logs = np.zeros((len(self._tokens), self._membership.shape[1])), np.log(self._messages + _TINY)
        for label in range(incoming.shape[1]):
            incoming[:, label] = np.bincount(self._places.ravel(), logs[:, :, label].ravel(), len(incoming))
        scores = self._scores.copy()
        scores[self._tokens] += incoming @ self._membership.T
        return scores

    def _pair_counts(self, cavities: Matrix, totals: Matrix, potentials: Matrix) -> Iterator[Matrix]:
        for edges, potential in zip(self._slices, potentials, strict=True):
            yield (cavities[0, edges] / totals[edges, None]).T @ cavities[1, edges] * potential
