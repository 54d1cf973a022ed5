"""A linear-chain CRF's weights. CRFsuite finds them, and they are applied without it."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from cas_ruta.consistency.context import Numbers
from cas_ruta.consistency.crf.chains import Matrix
from cas_ruta.consistency.extras import require

# For each token, the names of its features.
Rows = Sequence[Sequence[str]]
# CRFsuite's algorithms, with their default iterations.
ALGORITHMS = {"pa": 15, "lbfgs": 80}
_PA_STEP = 0.01
# Passive-aggressive training gives margins. Times this, they serve as log-potentials.
_PA_SHARPNESS = 16.0


@dataclass(frozen=True, eq=False)
class Weights:
    """`features` gives each feature's row in `states`. Row 0 is all zero, for unknown features."""

    features: dict[str, int]
    states: Matrix
    transitions: Matrix

    @classmethod
    def from_entries(cls, entries: Sequence[tuple[str, int, float]], transitions: Matrix) -> Weights:
        """An entry is a feature, a state and their weight."""
        features: dict[str, int] = {}
        rows = [features.setdefault(name, len(features) + 1) for name, _, _ in entries]
        states = np.zeros((len(features) + 1, len(transitions)))
        states[rows, [state for _, state, _ in entries]] = [weight for _, _, weight in entries]
        return cls(features, states, transitions)

    def entries(self) -> list[tuple[str, int, float]]:
        names, (rows, states) = ["", *self.features], self.states.nonzero()
        found = zip(rows.tolist(), states.tolist(), self.states[rows, states].tolist(), strict=True)
        return [(names[row], state, weight) for row, state, weight in found]

    def scores(self, rows: Rows) -> Matrix:
        found = np.fromiter(map(self.features.get, chain.from_iterable(rows), repeat(0)), np.int64)
        parts = np.ones(len(found)), found, np.cumsum([0, *map(len, rows)])
        matrix = require("scipy.sparse", "crf").csr_array(parts, (len(rows), len(self.states)))
        return np.asarray(matrix @ self.states)


def train_weights(
    sequences: Iterable[tuple[Rows, Numbers]], size: int, algorithm: str, iterations: int, l2: float, seed: int
) -> Weights:
    """`size` is the number of states."""
    rows, states = zip(*sequences, strict=True)
    settings, scale = ({"c": _PA_STEP}, _PA_SHARPNESS) if algorithm == "pa" else ({"c2": l2}, 1.0)
    library = require("sklearn_crfsuite", "crf")
    crf = library.CRF(algorithm, max_iterations=iterations, all_possible_transitions=True, **settings)
    _seed_c_library(seed)
    crf.fit(rows, [list(map(str, each.tolist())) for each in states])
    transitions = np.zeros((size, size))
    for (one, other), weight in crf.transition_features_.items():
        transitions[int(one), int(other)] = weight * scale
    entries = [(name, int(state), weight * scale) for (name, state), weight in crf.state_features_.items() if weight]
    return Weights.from_entries(entries, transitions)


def _seed_c_library(seed: int) -> None:
    """CRFsuite shuffles with C's `rand` and has no seed of its own."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(seed % 2**31 + 1)
