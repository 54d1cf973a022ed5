"""What a first pass tells the second about each token."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

import numpy as np

from cas_ruta.consistency.context import Context, Field, Flags, Numbers
from cas_ruta.consistency.crf.states import State, states_of
from cas_ruta.consistency.repair import Style
from cas_ruta.consistency.style import BOUNDARIES

VERDICTS = ("consistent", "suppressed", "projected")
OUTPUTS = [(side, verdict) for side in BOUNDARIES for verdict in VERDICTS]
Features = dict[int, list[str]]
# A vote is clear if it has this share of at least so many.
_CLEAR_SHARE, _CLEAR_TOTAL = 0.8, 3


def meta_features(context: Context, style: Style) -> Features:
    """Each is named after its target, and is on both sides of the boundary, since weights belong to single labels."""
    features, instances = defaultdict(list), context.instance_of.tolist()
    for target, description in style.items():
        name, step = str(target), -1 if target.kind == "begin" else 1
        for token in description.covered:
            features[token].append(name)
            if 0 <= token + step < len(instances) and instances[token + step] == instances[token]:
                features[token + step].append(f"beyond {name}")
    return features


def structure_features(context: Context, fields: Sequence[Field]) -> Features:
    """The labels that come earlier and later in the instance, which a chain cannot see."""
    features: Features = {}
    for _, group in groupby(fields, key=lambda each: context.instance_of[each.first]):
        own = list(group)
        earlier, later = Counter[str](), Counter(each.label for each in own)
        for first, last, label in own:
            later[label] -= 1
            names = [*(f"earlier {each}" for each in earlier), *(f"later {each}" for each in +later)]
            features.update(dict.fromkeys(range(first, last + 1), names))
            earlier[label] += 1
    return features


def vote_features(context: Context, fields: Sequence[Field]) -> Features:
    """How the document's other instances label the same word, and the same three tokens."""
    states, instances = states_of(context, map(context.entity, fields)), context.instance_of.tolist()
    words = [each.lower() for each in context.words]
    triples: list[Hashable] = []
    for start, stop in context.ranges():
        padded = ["", *words[start:stop], ""]
        triples += zip(padded, padded[1:], padded[2:], strict=False)
    singles: list[Hashable] = [each if len(each) > 1 and each.isalpha() else None for each in words]
    features = defaultdict(list)
    for name, keys in (("word", singles), ("triple", triples)):
        cast = dict.fromkeys(zip(keys, instances, states, strict=True))
        tallies: dict[Hashable, Counter[State]] = defaultdict(Counter)
        for key, _, state in cast:
            tallies[key][state] += 1
        for token, (key, instance) in enumerate(zip(keys, instances, strict=True)):
            if key:
                others = {state: count - ((key, instance, state) in cast) for state, count in tallies[key].items()}
                features[token].append(f"{name} {_verdict(others)}")
    return features


def _verdict(votes: dict[State, int]) -> str:
    winner, total = max(votes, key=votes.__getitem__), sum(votes.values())
    is_clear = total >= _CLEAR_TOTAL and votes[winner] >= _CLEAR_SHARE * total
    return f"{winner.role} {winner.label} {is_clear:d}" if total else "unique"


def comb_features(style: Style, by_label: bool) -> Features:
    features: Features = defaultdict(list)
    for token, output, label in _outputs(style):
        names = [f"output {output}", f"output {output} {label}"][: 1 + by_label]
        features[token] += [each for each in names if each not in features[token]]
    return features


def _outputs(style: Style) -> Iterator[tuple[int, int, str]]:
    for target, description in style.items():
        for verdict in VERDICTS:
            output = OUTPUTS.index((target.kind, verdict))
            yield from ((token, output, target.label) for token in getattr(description, verdict))


def skyp_edges(context: Context, fields: Sequence[Field], style: Style, max_edges: int) -> tuple[Numbers, Flags]:
    """Pairs of like boundaries, the earlier first, and the outputs at both. Pairs without outputs are left out."""
    outputs, labels = np.zeros((len(context.words), len(OUTPUTS)), np.bool_), [""] * len(context.words)
    for token, output, _ in _outputs(style):
        outputs[token, output] = True
    for first, last, label in fields:
        labels[first : last + 1] = [label] * (last + 1 - first)
    pairs: set[tuple[int, int]] = set()
    for side, predicted in zip(
        BOUNDARIES, ({each.first for each in fields}, {each.last for each in fields}), strict=True
    ):
        alike = defaultdict(list)
        for token in sorted(predicted.union(*(each.covered for each in style.values() if each.target.kind == side))):
            alike[labels[token]].append(token)
        for tokens in alike.values():
            for distance in range(1, max_edges // 2 + 1):
                pairs.update(zip(tokens, tokens[distance:], strict=False))
    edges = np.array(sorted(pairs), np.int64).reshape(-1, 2)
    found = outputs[edges].reshape(-1, 2 * len(OUTPUTS))
    return edges[found.any(axis=1)], found[found.any(axis=1)]
