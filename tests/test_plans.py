"""The engine skips attempts that cannot match. With `optimize` off it makes them all, and must find the same."""

import random

import pytest
import random_rules

from cas_ruta import Ruta
from cas_ruta.cas import Document
from cas_ruta.compilation import Recipe
from cas_ruta.errors import RutaError
from cas_ruta.formats.xmi import read_xmi, write_xmi

WILDCARD_RULES = [
    'NUM #{-> A} SW{REGEXP("river")} ANY{-> B};',
    'NUM #{-> A} SW{REGEXP("absent")};',
    "CW{-> A} # W{-PARTOF(A), STARTSWITH(Name)};",
    "COMMA # Name{ENDSWITH(CAP) -> A};",
    "COMMA #{-CONTAINS(PERIOD) -> A} NUM;",
    "PM #{-CONTAINS(A), CONTAINS(CW) -> A} NUM?;",
    "NUM #{-CONTAINS(SPACE) -> A} W;",
    'BLOCK(each) Part{} { SW #{-> A} W{REGEXP("[A-Z].*")}; }',
]


@pytest.fixture(scope="module")
def resources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resources")
    random_rules.write_resources(folder)
    return folder


def result(rules, text, resources, optimize):
    try:
        ruta = Ruta(rules, name="Main", resource_paths=[resources], parameters={"optimize": optimize})
        document = Document.from_text(text, ruta.program.schema.typesystem)
        ruta.runner.run(document)
    except RutaError as error:
        return str(error)
    return write_xmi(document)


def long_case(seed):
    """Short texts are not worth narrowing, so these are long."""
    case = random_rules.random_case(seed, texts=random.Random(seed).choice([8, 16]))
    return case, " ".join(case.texts)


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_random_scripts(resources, first):
    changed = 0
    for seed in range(first, first + 50):
        case, text = long_case(seed)
        found = result(case.rules, text, resources, True)
        assert found == result(case.rules, text, resources, False), f"seed {seed}: {case.statements}"
        changed += isinstance(found, bytes) and found != result(case.setup, text, resources, True)
    assert changed >= 20


def test_checking_without_code_reports_the_same(resources):
    recipes = [Recipe.of(random_rules.random_case(seed).rules, resource_paths=[resources]) for seed in range(60)]
    found = [each.diagnose() for each in recipes]
    assert any(found) and found == [each.compile().diagnostics for each in recipes]


@pytest.mark.parametrize("rule", WILDCARD_RULES)
def test_wildcards_that_give_up_early(resources, rule):
    rules = f"{random_rules.HEADER}(CW CAP?){{-> Name}}; ANY+{{-PARTOF(PERIOD), -PARTOF(Part) -> Part}}; {rule}"
    for seed in range(6):
        _, text = long_case(seed)
        found = result(rules, text, resources, True)
        assert isinstance(found, bytes)
        assert found == result(rules, text, resources, False)


def random_pattern(rng, depth=0):
    def piece():
        grouped = depth < 2 and rng.random() < 0.3
        opening = rng.choice(["(", "(?:", "(?:", "(?i:", "(?>", "(?=", "(?!"])
        atoms = ["a", "A", "e", "é", ".", ".", "[a-m]", "[^e]", r"\\d", r"\\p{Lu}", r"\\w", "(?:$)", r"(?:\\b)"]
        body = f"{opening}{random_pattern(rng, depth + 1)})" if grouped else rng.choice(atoms)
        return body + rng.choice(["", "", "", "?", "*", "+", "*?", "{2}", "{0,3}", "++"])

    return "|".join("".join(piece() for _ in range(rng.randint(1, 3))) for _ in range(rng.randint(1, 2)))


def test_patterns_on_many_tokens_at_once(resources):
    rng = random.Random(5)
    text = " ".join(random_rules.random_case(0, texts=30).texts) + " ßa İe aé éa 𝒜a"
    for _ in range(12):
        tests = (
            f'{rng.choice(["", "-"])}REGEXP("{random_pattern(rng)}", {rng.choice(["true", "false"])})' for _ in "x" * 25
        )
        rules = "".join(f"DECLARE T{number}; ANY{{{test} -> T{number}}};" for number, test in enumerate(tests))
        found = result(rules, text, resources, True)
        assert isinstance(found, bytes) and found.count(b"begin=") > 100
        assert found == result(rules, text, resources, False), rules


def test_a_feature_of_an_xmi_file_is_read_anew_after_a_rule_has_set_it():
    tagger = Ruta('DECLARE Word (STRING tag); W{-> CREATE(Word, "tag" = "old")};', name="Main")
    types = tagger.program.schema.typesystem
    tagger.runner.run(tagged := Document.from_text("some words " * 100, types))
    rules = """DECLARE Word (STRING tag); DECLARE Before, After;
        Word.tag == "old"{-> Before}; w:Word{REGEXP("some") -> w.tag = "new"}; Word.tag == "new"{-> After};"""
    ruta = Ruta(rules, name="Main")
    ruta.runner.run(document := read_xmi(write_xmi(tagged), ruta.program.schema.typesystem, "a.xmi"))
    sizes = document.views["_InitialView"].sizes()
    assert (sizes["Main.Before"], sizes["Main.After"]) == (200, 100)
