import json
import os
import random
import re
import subprocess
from pathlib import Path

import cassis
import pytest
from command_line import cas_ruta, covered, load, start, write

from cas_ruta import Ruta, RutaError
from cas_ruta.analysis.evaluation import Counts, evaluate
from cas_ruta.induction import learn

FEATURES = """PACKAGE shop;
DECLARE Order, Opening;
DECLARE Item (STRING kind);
"[^\\\\n]+" -> Order;
Order{-> MARKFIRST(Opening)};
W{REGEXP("nails|screws|bolts") -> CREATE(Item, "kind" = "metal")};
W{REGEXP("planks|beams|boards") -> CREATE(Item, "kind" = "wood")};
"""
TYPES = ["Buyer", "Goods", "Price"]
NAMES = ["Ann Lee", "Bo Yu Chen", "Carl Roe", "Di Poe", "Eve May Fox", "Gus Orr", "Zoë Ørn"]
WORDS = ["nails", "screws", "bolts", "planks", "beams", "boards"]
JAVA = Path(__file__).resolve().parents[3] / "shared" / "java-ruta" / "run"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"Features.ruta": FEATURES})


def labelled(pieces):
    """A Cas from texts, and from pairs of a type and its text."""
    types = cassis.TypeSystem()
    for name in (*TYPES, "Metal", "Remark"):
        types.create_type(f"gold.{name}")
    pairs = [("", each) if isinstance(each, str) else each for each in pieces]
    cas, offset = cassis.Cas(types, sofa_string="".join(text for _, text in pairs)), 0
    for name, text in pairs:
        if name:
            cas.add(types.get_type(f"gold.{name}")(begin=offset, end=offset + len(text)))
        offset += len(text)
    return cas


def orders(seed, fault=None):
    chance, pieces = random.Random(seed), []
    for _ in range(12):
        buyer, price = chance.choice(NAMES), f"{chance.randrange(1, 900)}.{chance.randrange(10, 99)}"
        goods = " ".join([*chance.sample(["small", "long", "old"], chance.randrange(1, 3)), chance.choice(WORDS)])
        line = [("Buyer", buyer), ": ", ("Goods", goods), chance.choice([", $", ', "😀" $']), ("Price", price), " "]
        line += [("Remark", chance.choice(["(paid)", "(due 12.30)"])), "\n"]
        pieces += fault(line) if fault else line
    return labelled(pieces)


def corpus(start=0, count=3, fault=None):
    return [orders(seed, fault) for seed in range(start, start + count)]


def save(folder, documents):
    write({f"{folder}/{place}.xmi": each.to_xmi() for place, each in enumerate(documents)})
    write({f"{folder}/TypeSystem.xml": documents[0].typesystem.to_xml()})


def rules_of(script):
    return [(rule.strip(), int(tp), int(fp)) for rule, tp, fp in re.findall(r"(.*;) // tp=(\d+) fp=(\d+)", script)]


@pytest.mark.parametrize("algorithm", ["lp2", "whisk", "kep", None])
def test_each_algorithm_learns_a_script_that_labels_new_texts(algorithm):
    gold, new = corpus(), corpus(10, 2)
    learnt = learn(gold, TYPES, algorithm, preprocess="Features.ruta")
    learnt.save("Learnt.ruta")
    ruta = Ruta.from_file("Learnt.ruta", new[0].typesystem)
    scores = evaluate(new, [ruta.process(each.sofa_string) for each in new], TYPES).micro
    assert scores.f1 > 0.9
    assert learnt.evaluate(new).micro == scores
    assert "BLOCK(EachOrder) Order{}" in learnt.script
    assert list(learnt.choices) == ([] if algorithm else TYPES)
    assert len(covered(gold[0], "gold.Buyer")) == 12


def test_the_default_takes_the_best_algorithm_of_the_cross_validation():
    for choice in learn(corpus(count=1), TYPES).choices.values():
        assert set(choice.scores) == {"lp2", "whisk", "kep"}
        assert choice.scores[choice.algorithm] == max(choice.scores.values())


@pytest.mark.parametrize("seed", range(3))
def test_the_comments_add_up_to_the_score_of_the_script(seed):
    chance = random.Random(seed)
    noisy = corpus(
        seed, fault=lambda line: [each if isinstance(each, str) or chance.random() < 0.85 else each[1] for each in line]
    )
    learnt = learn(noisy, TYPES, "whisk", preprocess="Features.ruta", max_error=0.5)
    rules, scores = rules_of(learnt.script), learnt.evaluate().micro
    assert len(rules) == learnt.rule_count
    assert (sum(each[1] for each in rules), sum(each[2] for each in rules)) == (scores.tp, scores.fp)
    assert scores.fp > 0


def _longer_buyer(line):
    return [("Buyer", line[0][1] + ":"), " ", *line[2:]]


def _earlier_price(line):
    return [*line[:3], line[3][:-1], ("Price", "$" + line[4][1]), *line[5:]]


def _shorter_goods(line):
    first, _, rest = line[2][1].partition(" ")
    return [*line[:2], first + " ", ("Goods", rest), *line[3:]]


FAULTS = {
    "shift an end": (_longer_buyer, "SHIFT(Buyer"),
    "shift a begin forwards": (_earlier_price, "SHIFT(Price"),
    "shift a begin backwards": (_shorter_goods, "SHIFT(Goods"),
    "relabel": (lambda line: [("Goods", line[0][1]), *line[1:]], "MARK(Buyer), UNMARK(Goods)"),
    "delete": (lambda line: [*line[:-2], ("Price", line[-2][1]), "\n"], "UNMARK(Price)"),
    "add": (lambda line: [line[0][1], *line[1:]], "MARKONCE(Buyer"),
}


@pytest.mark.parametrize(("fault", "action"), FAULTS.values(), ids=FAULTS)
def test_trabal_repairs_a_faulty_labelling(fault, action):
    learnt = learn(corpus(), TYPES, predicted=corpus(fault=fault)[::-1], preprocess="Features.ruta")
    assert action in learnt.script
    assert learnt.evaluate(corpus(7), corpus(7, fault=fault)).micro == Counts(108, 0, 0)


def test_trabal_does_not_repeat_the_preprocessing_of_the_predicted_documents():
    features = Ruta.from_file("Features.ruta", orders(0).typesystem)
    save("gold", corpus())
    save("faulty", corpus(fault=_longer_buyer))
    assert cas_ruta("run", "Features.ruta", "faulty", "-o", "first").status == 0
    options = ["--predicted", "first", "--preprocess", "Features.ruta", "-o", "Fix.ruta"]
    assert cas_ruta("learn", "gold", "--types", *TYPES, *options).status == 0
    assert cas_ruta("run", "Fix.ruta", "first", "-o", "second").status == 0
    result, name = load("second/0.xmi"), "shop.Features.Order"
    assert covered(result, "gold.Buyer") == covered(orders(0), "gold.Buyer")
    assert covered(result, name) == covered(features.process(result.sofa_string), name)


def test_whisk_marks_several_slots_with_one_rule():
    learnt = learn(corpus(), TYPES, slots=[TYPES], preprocess="Features.ruta")
    assert all(f"MARKONCE({each}" in rules_of(learnt.script)[0][0] for each in TYPES)
    assert learnt.evaluate(corpus(7)).micro.f1 > 0.95


def test_rules_can_test_the_value_of_a_feature():
    def metals(seed):
        words = random.Random(seed).choices(WORDS, k=40)
        return labelled([piece for each in words for piece in (("Metal" * (each in WORDS[:3]), each), " ")])

    learnt = learn(metals(0), ["Metal"], "whisk", preprocess="Features.ruta", features=["Item.kind"])
    assert 'Item.kind == "metal"' in learnt.script
    assert learnt.rule_count == 1
    assert learnt.evaluate(metals(1)).micro.f1 == 1


def test_other_gold_types_are_used_only_on_request():
    gold = [
        labelled([p for n in range(9) for p in ("a ", ("Remark", "b"), " ", ("Price", "c"), " a b c " * (n % 4), " ")])
    ]
    plain, given = learn(gold, ["Price"], "whisk"), learn(gold, ["Price"], "whisk", input_types=["Remark"])
    assert "Remark" not in plain.script
    assert "do not use Remark" in plain.notes[0]
    assert "Remark" in given.script
    assert given.evaluate().micro.f1 == 1


@pytest.mark.parametrize("sign", ['"', "\\", "*", "(", "]", "😀", "$"])
def test_special_characters_stay_text(sign):
    gold = labelled([p for n in range(6) for p in (f"x {sign} ", ("Price", str(n)), f" x ~ {n} x # {n} ")])
    assert learn(gold, ["Price"], "lp2").evaluate().micro == Counts(6, 0, 0)


def test_the_time_budget_ends_the_search_with_a_script_that_runs():
    learnt = learn(corpus(), TYPES, preprocess="Features.ruta", time_budget=1e-9)
    assert learnt.stopped_early
    assert "time budget" in learnt.script
    assert learnt.evaluate().micro.fn == 108


def test_progress_is_reported_to_the_end():
    steps = []
    learn(corpus(count=1), TYPES, "whisk", progress=lambda *step: steps.append(step))
    assert steps == [("Buyer", 0, 3), ("Goods", 1, 3), ("Price", 2, 3), ("counting matches", 0, 1), ("", 1, 1)]


def test_examples_that_split_a_token_are_reported():
    gold = labelled(["paid ", ("Price", "12"), " paid ", ("Price", "3"), "4"])
    assert "1 examples do not begin and end with a token" in learn(gold, ["Price"], "whisk").notes[0]


@pytest.mark.parametrize(
    ("types", "options", "message"),
    [
        (["Metal"], {}, "no examples of Metal"),
        (["Prize"], {}, "no examples of Prize.*Price"),
        ([], {}, "at least one type"),
        (TYPES, {"algorithm": "rapier"}, "must be one of lp2"),
        (TYPES, {"algorithm": "trabal"}, "--predicted"),
        (TYPES, {"algorithm": "kep", "predicted": []}, "only trabal"),
        (TYPES, {"predicted": corpus(5, 1)}, "none of the predicted documents has its text"),
        (TYPES, {"slots": [["Buyer", "Remark"]]}, "slots must be"),
        (TYPES, {"window": 0}, "window must be a whole number from 1"),
        (TYPES, {"max_error": float("nan")}, "max_error must be"),
        (TYPES, {"instance": "Page"}, 'no type "Page"'),
        (TYPES, {"preprocess": "Missing.ruta"}, "Missing.ruta"),
        (TYPES, {"preprocess": "Features.ruta", "features": ["Item.kin"]}, 'no feature "kin"'),
    ],
)
def test_refusals_name_the_cause(types, options, message):
    with pytest.raises(RutaError, match=message):
        learn(corpus(count=1), types, **options)


def test_the_command_writes_a_script_that_runs_with_the_same_options():
    save("gold", corpus())
    save("test", corpus(9, 1))
    write({"lib/shop/Features.ruta": FEATURES, "new.txt": "Al Roe: old nails, $3.50 (paid)\n"})
    same = ["--typesystem", "gold/TypeSystem.xml", "--script-path", "lib", "--param", "strictImports=true"]
    options = ["--preprocess", "lib/shop/Features.ruta", "--test", "test", "-o", "out/Learnt.ruta", *same]
    result = cas_ruta("learn", "gold", "--types", *TYPES, "--algorithm", "whisk", *options, terminal=True)
    assert result.status == 0
    assert "| 0/3" in result.err
    assert "must be run with" not in result.err
    assert re.search(r"Buyer +12 +0 +0", result.out)
    assert cas_ruta("run", "out/Learnt.ruta", "new.txt", "-o", "result", *same).status == 0
    assert covered(load("result/new.txt.xmi"), "gold.Goods") == ["old nails"]
    assert cas_ruta("check", "out/Learnt.ruta", *same).status == 0
    assert "IMPORT" not in Path("out/Learnt.ruta").read_text()


def test_the_command_says_which_paths_a_script_elsewhere_needs():
    save("gold", corpus(count=1))
    result = cas_ruta("learn", "gold", "--types", "Buyer", "--preprocess", "Features.ruta", "-o", "out/Learnt.ruta")
    assert "must be run with --script-path ." in result.err


def test_the_command_replaces_only_learnt_scripts():
    save("gold", corpus(count=1))
    arguments = ["learn", "gold", "--types", "Buyer", "--algorithm", "whisk", "-o"]
    assert "--overwrite" in cas_ruta(*arguments, "Features.ruta").err
    assert "is an input" in cas_ruta(*arguments, "gold/0.xmi", "--overwrite").err
    assert Path("Features.ruta").read_text() == FEATURES
    assert [cas_ruta(*arguments, "Learnt.ruta").status for _ in range(2)] == [0, 0]


def test_learning_does_not_depend_on_the_hash_seed(monkeypatch):
    save("gold", corpus())
    scripts = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        scripts.add(start("learn", "gold", "--types", *TYPES, "--preprocess", "Features.ruta").communicate()[0])
    assert len(scripts) == 1
    assert rules_of(scripts.pop())


@pytest.mark.skipif(not JAVA.exists() or "RUTA_CLASSPATH" not in os.environ, reason="needs Java Ruta")
def test_java_gives_the_same_annotations():
    def faulty(line):
        return list(FAULTS.values())[len(line[2][1]) % len(FAULTS)][0](line)

    save("labels", corpus(9, 1, faulty))
    write({"texts/0.txt": orders(9).sofa_string})
    learners = {"Lp2": {"algorithm": "lp2"}, "Kep": {"algorithm": "kep"}, "Slots": {"slots": [TYPES]}}
    learners["Trabal"] = {"predicted": corpus(fault=faulty)}
    learners["Strict"] = {"algorithm": "whisk", "parameters": {"strictImports": True}}
    types, jobs, results = Path("labels/TypeSystem.xml").absolute(), "", []
    for name, options in learners.items():
        learn(corpus(), TYPES, preprocess="Features.ruta", features=["Item.kind"], **options).save(f"{name}.ruta")
        source, result = ("labels/0.xmi", "0.xmi") if name == "Trabal" else ("texts/0.txt", "0.txt.xmi")
        job = {"id": name, "script": f"{name}.ruta", "inputs": [source], "out": f"java{name}", "typesystem": str(types)}
        jobs += json.dumps(job | {"descriptor_paths": ["."], "params": options.get("parameters", {})}) + "\n"
        assert cas_ruta("run", f"{name}.ruta", source, "-o", name).status == 0
        results.append(f"{name}/{result}")
    assert '"error"' not in subprocess.run([JAVA], input=jobs, text=True, capture_output=True, check=True).stdout
    for each in results:
        scores = evaluate(load(f"java{each}"), load(each), TYPES).micro
        assert scores == Counts(scores.tp or 1, 0, 0)


@pytest.mark.parametrize("algorithm", ["lp2", "kep"])
def test_the_score_on_the_training_documents_is_that_of_the_script(algorithm):
    learnt = learn(corpus(), TYPES, algorithm)
    assert learnt.evaluate().by_type == learnt.evaluate(corpus()).by_type
