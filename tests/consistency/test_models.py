from itertools import pairwise, product

import numpy as np
import pytest

pytest.importorskip("sklearn_crfsuite")

from consistency.bibliographies import bibliography
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV

from cas_ruta import RutaError
from cas_ruta.analysis import Counts
from cas_ruta.consistency import Context, Entity, StyleLearner
from cas_ruta.consistency.crf import CombCRF, LinearCRF, SkypCRF, StackedCRF, Tagger
from cas_ruta.consistency.crf.evidence import OUTPUTS, skyp_edges
from cas_ruta.consistency.crf.model_file import MODELS
from cas_ruta.consistency.crf.propagation import SkypGraph
from cas_ruta.consistency.crf.scoring import count_tokens
from cas_ruta.consistency.crf.training import predict_by_folds

X, Y = map(list, zip(*map(bibliography, range(9)), strict=True))
LABEL_OF = [0, 1, 0]


@pytest.mark.parametrize("name", MODELS)
def test_a_model_learns_and_survives_its_file(name, tmp_path):
    model = MODELS[name]().fit(X[:6], Y[:6])
    assert model.score(X[6:], Y[6:]) > 0.97
    assert model.predict([Context(""), Context("a", [])]) == [[], []]
    Tagger(model, "Reference").save(tmp_path / "one")
    Tagger(clone(model).fit(X[:6], Y[:6]), "Reference").save(tmp_path / "two")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()
    (loaded,), (own,) = (each.predict_marginals(X[8:]) for each in (Tagger.load(tmp_path / "one").model, model))
    assert loaded == pytest.approx(own, abs=1e-4)
    assert own.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "model",
    [
        LinearCRF(algorithm="lbfgs", iterations=30),
        StackedCRF(folds=0, kinds=["transition"], window=1),
        CombCRF(by_label=False, quality="F1exp2", threshold=0.01, described=["Author"]),
        SkypCRF(max_edges=4),
    ],
)
def test_variants(model):
    assert model.fit(X[:3], Y[:3]).score(X[6:], Y[6:]) > 0.9


def pairs_in_one_order(seed):
    """Only the instances with known names show which name this document puts first."""
    step = 1 if seed % 2 else -1
    rows = [*([f"G{letter}", f"F{letter}"] for letter in "abcdefg"), ["Xx", "Xx"], ["Xx", "Xx"]]
    labels = ["Given", "Family"][::step]
    entities = [Entity(6 * row + 3 * at, 6 * row + 3 * at + 2, labels[at]) for row in range(9) for at in (0, 1)]
    text = "\n".join(" ".join(row[::step]) for row in rows)
    return Context(text, [(6 * row, 6 * row + 5) for row in range(9)]), entities


@pytest.mark.parametrize("model", [StackedCRF(votes=False, structure=False), CombCRF(), SkypCRF(variance=10)])
def test_the_style_decides_what_a_linear_chain_cannot(model):
    contexts, entities = zip(*map(pairs_in_one_order, [0, 1, 1, 0, 0, 1] * 2), strict=True)
    linear, styled = (each.fit(contexts, entities).score(contexts[:2], entities[:2]) for each in (LinearCRF(), model))
    assert linear < 0.9 < styled


def test_neighbours_of_one_label_stay_apart():
    context, entities = Context("Ab cd Ef gh ; x"), [Entity(0, 5, "Pair"), Entity(6, 11, "Pair")]
    assert StackedCRF().fit([context], [entities]).predict([context]) == [entities]


def test_entities_may_meet_within_a_token():
    context = Context("one twothree 4")
    model = LinearCRF().fit([context], [[(0, 7, "A"), (7, 9, "C"), (9, 14, "B")]])
    assert model.predict([context]) == [[(0, 12, "A"), (13, 14, "B")]]


def test_scikit_learn_conventions():
    with pytest.raises(NotFittedError):
        StackedCRF().predict(X)
    search = GridSearchCV(LinearCRF(), {"iterations": np.array([2, 5])}, cv=2).fit(X[:6], Y[:6])
    assert search.best_score_ > 0.9


def test_folds_keep_a_document_out_of_its_own_training():
    renamed = [[each._replace(label="Rare") for each in Y[0]], *Y[1:4]]
    assert "Rare" not in {each.label for each in predict_by_folds(LinearCRF(), X[:4], renamed, 4)[0]}


def test_unlabelled_tokens_earn_nothing():
    counts = count_tokens([Context("a b c d e")], [[Entity(0, 3, "A")]], [[Entity(2, 7, "A")]])
    assert (counts.by_type, counts.micro.f1) == ({"A": Counts(1, 2, 1)}, 0.4)


@pytest.mark.parametrize(
    ("entities", "message"),
    [
        ([(0, 4, "A"), (2, 6, "B")], r"A 0-4 \('abc '\) and B 2-6 .* overlap"),
        ([(4, 9, "A")], "more than one instance"),
        ([], "nothing to learn"),
    ],
)
def test_entities_that_cannot_be_learnt(entities, message):
    with pytest.raises(RutaError, match=message):
        LinearCRF().fit([Context("abc de\nfg", [(0, 6), (7, 9)])], [entities])


def test_edges_join_the_nearest_like_boundaries():
    context = Context("Ab cd:\nEf gh:\nIj kl:", [(0, 6), (7, 13), (14, 20)])
    entities = [Entity(at, at + 5, "Name") for at in (0, 7, 14)]
    edges, outputs = skyp_edges(context, context.fields(entities), StyleLearner().describe(context, entities), 2)
    assert edges.tolist() == [[0, 3], [1, 4], [3, 6], [4, 7]]
    end = OUTPUTS.index(("end", "consistent"))
    assert outputs[1].nonzero()[0].tolist() == [end, len(OUTPUTS) + end]


def test_a_lack_of_convergence_is_reported():
    model = SkypCRF(variance=10).fit(*zip(*map(pairs_in_one_order, range(6)), strict=True))
    with pytest.warns(ConvergenceWarning, match="not converged in 1 sweeps"):
        model.set_params(sweeps=1).predict([pairs_in_one_order(0)[0]])


def tiny_graph(seed, edges):
    """A graph, its weights, and the exact marginals and log-partition."""
    chance, lengths = np.random.default_rng(seed), np.array([2, 1, 3])
    edges = np.array(edges, int).reshape(-1, 2)
    scores, transitions, weights = chance.normal(size=(6, 3)), chance.normal(size=(3, 3)), chance.normal(size=(3, 2, 2))
    features, weights = chance.random((len(edges), 3)) < 0.7, weights * 0.4
    marginals = np.zeros((6, 3))
    for states in product(range(3), repeat=6):
        total = scores[range(6), states].sum()
        total += sum(transitions[pair] for chain in (states[:2], states[3:]) for pair in pairwise(chain))
        for (one, other), has in zip(edges, features, strict=True):
            total += weights[has, LABEL_OF[states[one]], LABEL_OF[states[other]]].sum()
        marginals[range(6), states] += np.exp(total)
    graph = SkypGraph(lengths, scores, transitions, np.eye(2)[LABEL_OF], edges, features)
    return graph, weights, marginals / marginals[0].sum(), np.log(marginals[0].sum())


LOOPS = [(0, 2), (2, 3), (1, 5), (0, 4)]


@pytest.mark.parametrize(("edges", "error"), [([], 1e-9), ([(0, 2), (2, 4)], 1e-7), (LOOPS, 0.03)])
@pytest.mark.parametrize("seed", range(4))
def test_propagation_agrees_with_enumeration(edges, error, seed):
    graph, weights, marginals, log_partition = tiny_graph(seed, edges)
    beliefs = graph.infer(weights, 200, tolerance=1e-10)
    assert beliefs.has_converged
    assert beliefs.marginals == pytest.approx(marginals, abs=error)
    assert beliefs.log_partition == pytest.approx(log_partition, abs=error)


def test_the_gradient_agrees_with_differences():
    graph, weights, _, _ = tiny_graph(5, LOOPS)
    observed = graph.observed(np.array([0, 1, 1, 0, 1, 0]))

    def loss(at):
        return graph.loss(at, observed, 2.0, graph.infer(at, 200, tolerance=1e-12))

    steps = np.eye(weights.size).reshape(-1, *weights.shape) * 1e-5
    differences = [(loss(weights + step)[0] - loss(weights - step)[0]) / 2e-5 for step in steps]
    assert loss(weights)[1].ravel() == pytest.approx(differences, abs=1e-5)
