"""From labelled documents to models, scores and rankings. docs/references.md runs the plain way through."""

import shutil
from pathlib import Path

import cassis
import pytest

pytest.importorskip("sklearn_crfsuite")

from command_line import cas_ruta, covered, load, write
from consistency.bibliographies import LABELS, bibliography

from cas_ruta import Ruta, RutaError, RutaWarning
from cas_ruta.analysis import Corpus, evaluate
from cas_ruta.analysis.cde import count_distribution, rank
from cas_ruta.consistency.crf import LinearCRF, Tagger, train
from cas_ruta.induction import learn

TYPES = ["--types", *LABELS]
LEARNERS = [["learn", "--algorithm", "whisk"], ["train", "--model", "linear"]]


def labelled(seed, size=8):
    types, (context, entities) = cassis.TypeSystem(), bibliography(seed, size)
    kinds = {name: types.create_type(f"bib.{name}") for name in ["Reference", "Year", *LABELS]}
    cas = cassis.Cas(types, sofa_string=context.text)
    for begin, end, label in [*((*each, "Reference") for each in context.instances), *entities]:
        cas.add(kinds[label](begin=begin, end=end))
    return cas


def save(path, cas):
    write({path: cas.to_xmi(), Path(path).with_name("TypeSystem.xml"): cas.typesystem.to_xml()})


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(3):
        save(f"gold/{seed}.xmi", labelled(seed))
    save("test/a.xmi", labelled(3))
    write({"texts/a.txt": labelled(3).sofa_string})


def learning(learner, *more):
    command, *options = learner
    return cas_ruta(command, "gold", *options, *TYPES, "--instance", "Reference", "-o", "Result.ruta", *more)


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda each: each[0])
class TestBothLearners:
    def test_the_test_scores_are_those_on_plain_text(self, learner):
        table = learning(learner, "--test", "test").out.partition("\n")[2]
        assert cas_ruta("run" if "learn" in learner else "tag", "Result.ruta", "texts", "-o", "out").status == 0
        separate = cas_ruta("evaluate", "test", "out", *TYPES, "--errors", 0).out
        assert sorted(separate.splitlines()) == sorted(table.splitlines())
        assert len(covered(load("out/a.txt.xmi"), "bib.Date")) == 8

    def test_undeclared_types_are_named(self, learner):
        Path("gold/TypeSystem.xml").unlink()
        assert "0.xmi: has the type bib.Author, which no descriptor declares" in learning(learner).err

    def test_plain_text_is_no_gold(self, learner):
        shutil.copy("texts/a.txt", "gold")
        assert "a.txt: is plain text" in learning(learner).err
        assert learning(learner, "--include", "*.xmi").status == 0

    def test_warnings_on_unlabelled_and_twice_used_documents(self, learner):
        cas_ruta("convert", "test", "-o", "plain", "--format", "xmi", "--keep-type", "Reference")
        shutil.copy("plain/a.xmi", "gold")
        said = learning(learner, "--test", "gold/1.xmi").err
        assert "a.xmi has none of the types to learn" in said and "1.xmi: is a test document, but" in said


def test_a_file_in_the_place_of_the_learnt_types_is_kept():
    write({"ResultTypes.xml": "mine"})
    assert "--overwrite" in learning(LEARNERS[0]).err
    assert Path("ResultTypes.xml").read_text() == "mine"


def test_a_learnt_script_of_any_name_finds_its_types():
    learn(Corpus("gold"), ["Date"], "whisk").save("1st try.ruta")
    assert covered(Ruta.from_file("1st try.ruta").process("Roe: Rules. Acta Text, 1999\n"), "bib.Date") == ["1999"]


@pytest.mark.parametrize("second", [[], ["gold"]])
def test_a_script_does_not_see_the_gold_that_it_is_scored_on(second):
    write({"Main.ruta": "Reference->{NUM{-> Date};};"})
    result = cas_ruta("evaluate", "gold", *second, "--script", "Main.ruta", "--types", "Date", "Title")
    rows = [line.split()[:4] for line in result.out.splitlines()[1:3]]
    assert rows == [["Date", "24", "0", "0"], ["Title", "0", "0", "24"]]


def test_evaluate_warns_of_figures_that_mislead():
    assert cas_ruta("evaluate", "test").status == 2
    assert "add --script" in cas_ruta("evaluate", "test", "texts").err
    cas_ruta("convert", "test", "-o", "some", "--format", "xmi", "--drop-type", "Venue")
    assert "no Venue is predicted" in cas_ruta("evaluate", "test", "some").err
    save("long/a.xmi", labelled(0, 60))
    write({"Main.ruta": "DECLARE Date; NUM{-> Main.Date};"})
    cas_ruta("run", "Main.ruta", "long", "-o", "both")
    assert "still hold the gold labels" in cas_ruta("evaluate", "long", "both", *TYPES).err
    assert cas_ruta("evaluate", "long", "long").err == ""


def test_the_ready_made_rules_and_constraints_run_beside_types_of_the_same_names():
    assert cas_ruta("cookbook", "--study", "references").status == 0
    scores = []
    for source in ("test", "texts"):
        assert cas_ruta("run", "references/Main.ruta", source, "-o", f"{source}-out", "-q") == (0, "", "")
        result = cas_ruta("cde", f"{source}-out", "-c", "references/Constraints.ruta")
        scores.append(float(result.out.split()[0]))
    assert scores[0] == scores[1]
    result = cas_ruta("cde", "gold", "-c", "references/Constraints.ruta")
    assert (result.status, 'no type "Editor", so the rules that name it are left out' in result.err) == (0, True)


def test_a_constraint_means_the_namesake_that_has_annotations():
    cas = labelled(0)
    other = cas.typesystem.create_type("other.Date")
    assert rank(cas, ["Date{CONTAINS(NUM)}"]).documents[0].score == 1
    cas.add(other(begin=0, end=3))
    with pytest.raises(RutaError, match="ambiguous"):
        rank(cas, ["Date{CONTAINS(NUM)}"])


def test_paths_in_python_are_paired_by_name():
    assert evaluate("gold", [Path(f"gold/{each}.xmi") for each in (2, 0, 1)]).micro.f1 == 1
    assert [each.f1 for each in rank("gold", ["Date{CONTAINS(NUM)}"], gold="gold").documents] == [1] * 3
    assert '"Acta": Venue 1' in count_distribution("gold", LABELS, minimum=1)


def test_a_tagger_with_preprocessing_on_texts_and_cassis_objects():
    write({"Pre.ruta": 'DECLARE Known; "Roe|Poe" -> Known;'})
    gold = [labelled(0), "gold/1.xmi", labelled(2)]
    options = {"instance": "Reference", "input_types": "Known", "preprocess": "Pre.ruta"}
    train(gold, LABELS, LinearCRF(iterations=10), **options).save("m.crf")
    assert len(gold[0].select("bib.Date")) == 8
    tagger, wanted = Tagger.load("m.crf", "Pre.ruta"), labelled(3)
    assert covered(tagger.process(wanted.sofa_string), "bib.Date") == covered(wanted, "bib.Date")

    cas = cassis.Cas(cassis.TypeSystem(), sofa_string="Roe: Fast rules. Acta Text, 1999")
    with pytest.warns(RutaWarning, match="has no bib.Reference"):
        tagger.process(cas)
    cas.add(cas.typesystem.get_type("bib.Reference")(begin=0, end=32))
    assert covered(tagger.process(cas), "bib.Date") == ["1999"]
    with pytest.raises(RutaError, match="the model must be one of"):
        train(gold, LABELS, "deep")
