"""Any nesting of groups, wildcards, anchors and quantifiers compiles, ends, and marks only stretches of the text."""

import random

import pytest

from cas_ruta import Ruta, ScriptError
from cas_ruta.cas import Document

QUANTIFIERS = ["?", "*", "+", "[1,2]", "[0,2]", "[2,3]", "??", "*?", "+?", "[1,3]?"]
TESTS = ["", "", "", "", "-PARTOF(CW)", 'REGEXP("a.*")', "COUNT(W, 0, 1, n)"]
TEXT = "a Bo 12, of x2 a."


def element(rng, depth):
    matcher = rng.choice(["W", "SW", "ANY", "NUM", "Pair", '"a"', "#", "#", *["("] * 3 * (depth < 3)])
    if matcher == "(":
        parts = [element(rng, depth + 1) for _ in range(rng.randint(1, 3))]
        matcher = f"({rng.choice([' ', ' ', ' | ', ' & ']).join(parts)})"
    if matcher != "#":
        matcher = "@" * (rng.random() < 0.1) + matcher + rng.choice(QUANTIFIERS) * (rng.random() < 0.35)
    braces = rng.choice(TESTS) + " -> Hit" * (rng.random() < 0.3)
    return f"{matcher}{{{braces}}}" if braces else matcher


def random_rule(seed):
    rng = random.Random(seed)
    sequences = [[element(rng, 1) for _ in range(rng.randint(1, 3))] for _ in range(rng.choice([1, 1, 1, 2]))]
    return " % ".join(map(" ".join, sequences)) + ";"


def marked_spans(rule, **parameters):
    ruta = Ruta(f"DECLARE Pair, Hit; INT n; (W ANY){{-> Pair}}; {rule}", name="Main", parameters=parameters)
    types = ruta.program.schema.typesystem
    document = Document.from_text(TEXT, types)
    ruta.runner.run(document)
    return [(each.begin, each.end) for each in document.views["_InitialView"].select(types["Main.Hit"])]


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_random_structures(first):
    marking = 0
    for rule in map(random_rule, range(first, first + 100)):
        spans = marked_spans(rule)
        assert all(0 <= begin < end <= len(TEXT) for begin, end in spans), rule
        assert spans == marked_spans(rule, optimize=False), rule
        marking += bool(spans)
    assert marking >= 15


@pytest.mark.parametrize("rule", ['(#)[2,3]{REGEXP("a.*")} (W | Pair);', "(# & # & Pair*?) (# # SW)[0,2] % Pair+;"])
def test_rules_on_which_java_goes_round_for_ever(rule):
    assert marked_spans(rule) == []


def test_a_wildcard_in_a_repeated_anchor_does_not_spare_the_elements_before_it():
    assert marked_spans('NUM{-> Hit} "a" @(SW & (# W) & #)*;') == []


def test_a_rule_with_too_many_states(monkeypatch):
    monkeypatch.setattr("cas_ruta.engine.matcher.flow.MAX_STATES", 50)
    with pytest.raises(ScriptError, match="needs more than 50 states; split it"):
        Ruta("((W NUM)+ | (PM W*?)+ | CW)+ PERIOD;")


@pytest.mark.parametrize("mode", ["greedyRule", "greedyRuleElement", "dynamicAnchoring", "debug"])
def test_random_structures_in_each_mode(mode):
    for rule in ['Pair % ("a" | (Pair{-> Hit})[1,3]?) W;', *map(random_rule, range(400, 460))]:
        assert all(0 <= begin < end <= len(TEXT) for begin, end in marked_spans(rule, **{mode: True})), rule
