import numpy as np
import pytest
from scipy import stats
from scipy.spatial import distance
from sklearn.metrics import mean_squared_error

from cas_ruta import Ruta, RutaError
from cas_ruta.analysis.cde import (
    DistributionConstraint,
    RuleConstraint,
    count_distribution,
    rank,
    read_constraints,
)
from cas_ruta.analysis.cde.agreement import agreement

LABELLER = Ruta('DECLARE Author, Title, Date; "<([^>]*)>" -> 1 = Author; "\\\\[(.*?)\\\\]" -> 1 = Title;')
GOOD = "<Peter Roe> [Parsing] <Ann Poe> [Lexing]"
BAD = "<Peter 12> [Parsing] <roe> and [Peter Poe]"


def values(text, *constraints):
    return [each.value for each in rank(LABELLER.process(text), constraints).documents[0].values]


@pytest.mark.parametrize(
    ("rules", "value"),
    [
        ("Author{CONTAINS(CW)};", 0.5),
        ("Author{-CONTAINS(PERIOD)} // no semicolon", 1),
        ("Author SPECIAL SPECIAL Title", 0.5),
        ("Author Date", 0),
        ("Date{CONTAINS(NUM)}", None),
        ("Author{CONTAINS(CW)}; Title{CONTAINS(CW)};", 0.75),
        ("BLOCK(each) Author{} { W{IS(CW)}; }", 0.5),
        ("RETAINTYPE(SPACE); Author SPECIAL SPECIAL Title;", 0),
    ],
)
def test_a_rule_gives_its_matches_over_its_attempts(rules, value):
    assert values(BAD, rules) == [value]


def test_the_score_is_the_weighted_mean_of_the_values_that_there_are():
    constraints = [RuleConstraint("Author{CONTAINS(CW)}", 3, "capitals"), "Title{CONTAINS(CW)}", "Date{CONTAINS(NUM)}"]
    ranking = rank(map(LABELLER.process, ["nothing", GOOD, BAD]), constraints)
    assert [(each.name, each.score) for each in ranking.documents] == [
        ("document 3", 0.625),
        ("document 2", 1),
        ("document 1", None),
    ]
    assert [each.description for each in ranking.documents[0].broken] == ["capitals"]
    assert ranking.agreement is None


def test_a_distribution_gives_the_cosine_over_the_items_that_occur():
    constraint = DistributionConstraint('"Peter": Author 0.9, Title 0.1\n"Mary": Author 1\nNUM: Date 0.8')
    assert values(BAD, constraint) == pytest.approx([1 - distance.cosine([0.9, 0.1, 0.8], [0.5, 0.5, 0])])
    assert values("none", constraint) == [None]
    assert values("Peter", constraint) == [0]


def test_a_counted_distribution_fits_its_own_data():
    lines = count_distribution(map(LABELLER.process, [GOOD, BAD]), minimum=2)
    assert lines.splitlines() == [
        '"Peter": Author 0.6667, Title 0.3333',
        '"Parsing": Title 1',
        '"Poe": Author 0.5, Title 0.5',
    ]
    assert values(f"{GOOD} {BAD}", DistributionConstraint(lines)) == pytest.approx([1])


def test_scores_are_judged_against_gold():
    gold = Ruta("DECLARE Author; (CW CW){-> Author};")
    ranking = rank(map(LABELLER.process, [GOOD, BAD]), ["Author{CONTAINS(CW)}"], gold=map(gold.process, [GOOD, BAD]))
    assert [(each.score, each.f1) for each in ranking.documents] == [(0.5, 0), (1, 1)]
    assert ranking.agreement[:3] == pytest.approx((1, 1, 0.125))


@pytest.mark.parametrize("seed", range(20))
def test_agreement_is_that_of_scipy(seed):
    x, y = np.random.default_rng(seed).random((2, 5 + seed)).round(1)
    expected = stats.spearmanr(x, y)[0], stats.pearsonr(x, y)[0], mean_squared_error(x, y), 1 - distance.cosine(x, y)
    assert agreement(x, y) == pytest.approx(expected)


def test_a_constant_series_has_no_correlation():
    assert agreement([0.1] * 3, [0.1, 0.2, 0.3])[:2] == (None, None)


def test_a_script_has_a_constraint_for_each_rule(tmp_path):
    (tmp_path / "names.txt").write_text("Peter\n")
    script = "\ufeffWORDLIST Names = 'names.txt';\n"
    script += "// Capitals (Weight 2.5)\nAuthor{CONTAINS(CW)}; // aside\nCW{INLIST(Names)};\n"
    (tmp_path / "c.RUTA").write_bytes(script.replace("\n", "\r\n").encode())
    constraints = read_constraints(tmp_path / "c.RUTA")
    assert [(each.description, each.weight) for each in constraints] == [("Capitals", 2.5), ("CW{INLIST(Names)};", 1)]
    assert values(BAD, *constraints) == [0.5, 0.5]


def test_the_workbench_file_finds_its_distribution_beside_it(tmp_path):
    (tmp_path / "words.txt").write_bytes(b'\xef\xbb\xbf"Parsing": Title 0.5\r\n\r\n')
    (tmp_path / "c.xml").write_text(
        '<constraints><constraint type="SimpleRutaRuleConstraint" weight="2">\n<data><![CDATA[Author{CONTAINS(CW)}]]>'
        '</data><description><![CDATA[Capitals]]></description></constraint><constraint type="RutaGEConstraint" '
        'weight="5"><data>C:\\work\\words.txt</data><description>Words</description></constraint></constraints>'
    )
    constraints = read_constraints(tmp_path / "c.xml")
    assert [(each.description, each.weight) for each in constraints] == [("Capitals", 2), ("Words", 5)]
    assert values(BAD, *constraints) == [0.5, 1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.txt", '"a": Author 0.5\n"b" Author', "c.txt:2: is not of the form"),
        ("c.txt", '"a": Author 50', "above 1"),
        ("c.txt", '\n"a": Autor 1', '(?s)c.txt:2.*Did you mean "Author"'),
        ("c.ruta", "Author; CW{-> Title};", "c.ruta:1:9: .*may not change annotations"),
        ("c.ruta", "// (weight much)\nAuthor;", 'c.ruta:1: the weight "much"'),
        ("c.ruta", "Author{CONTAINS(CW)", "c.ruta:1"),
        ("c.ruta", "// nothing", "has no constraints"),
        ("c.xml", '<constraints><constraint type="Other"/></constraints>', 'has the type "Other"'),
    ],
)
def test_mistakes_name_their_place(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(RutaError, match=message):
        values(BAD, *read_constraints(tmp_path / name))
