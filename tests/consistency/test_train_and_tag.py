import json
import zipfile
from pathlib import Path

import cassis
import pytest

pytest.importorskip("sklearn_crfsuite")

from command_line import cas_ruta, covered, load, write
from consistency.bibliographies import LABELS, bibliography

from cas_ruta import Ruta, RutaError

TRAIN = ["train", "gold", "--instance", "Reference", "--types", *LABELS]


def write_document(path, seed, labelled=True, more=()):
    types = cassis.TypeSystem()
    kinds = {name: types.create_type(f"bib.{name}") for name in ["Reference", *LABELS]}
    context, entities = bibliography(seed)
    cas, head = cassis.Cas(types, sofa_string="😀\n" + context.text), 2
    for begin, end, label in [*((*each, "Reference") for each in context.instances), *entities * labelled, *more]:
        cas.add(kinds[label](begin=head + begin, end=head + end))
    write({path: cas.to_xmi(), Path(path).with_name("TypeSystem.xml"): types.to_xml()})


def expected(seed, label):
    context, entities = bibliography(seed)
    return [context.text[each.begin : each.end] for each in entities if each.label == label]


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(6):
        write_document(f"gold/{seed}.xmi", seed)
    write_document("new/a.xmi", 6, labelled=False)


@pytest.fixture
def model():
    assert cas_ruta(*TRAIN, "--model", "linear", "-o", "m.crf", "-q") == (0, "", "")
    return Path("m.crf")


@pytest.mark.parametrize("name", ["stacked", "comb", "skyp"])
def test_train_then_tag(name):
    Path("gold/TypeSystem.xml").rename("types.xml")
    trained = cas_ruta(*TRAIN, "--model", name, "--typesystem", "types.xml", "-o", "m.crf", terminal=True)
    assert trained.status == 0
    assert "training the first pass" in trained.err
    assert cas_ruta("tag", "m.crf", "new/a.xmi", "--typesystem", "types.xml", "-o", "out").status == 0
    assert covered(load("out/a.xmi"), "bib.Author") == expected(6, "Author")


def test_tag_takes_lines_of_text_and_needs_no_type_system(model):
    Path("new/TypeSystem.xml").unlink()
    write({"new/b.txt": "\n" + bibliography(7)[0].text.replace("\n", "\r\n"), "new/empty.txt": ""})
    result = cas_ruta("tag", model, "new", "-o", "out", "--jobs", 2)
    assert (result.status, "each line is taken as one Reference" in result.err) == (0, True)
    assert covered(load("out/a.xmi"), "bib.Date") == expected(6, "Date")
    assert covered(load("out/b.txt.xmi"), "bib.Title") == expected(7, "Title")


def test_tag_keeps_annotations_and_does_not_double_them(model):
    assert "they are kept" in cas_ruta("tag", model, "gold/0.xmi", "-o", "out").err
    assert covered(load("out/0.xmi"), "bib.Author") == expected(0, "Author")


def test_tag_keeps_the_features_of_the_input_types(model):
    types = cassis.TypeSystem()
    reference = types.create_type("bib.Reference")
    types.create_feature(reference, "key", "uima.cas.String")
    cas = cassis.Cas(types, sofa_string="Roe: Fast rules. Acta Text, 1999")
    cas.add(reference(begin=0, end=32, key="roe99"))
    write({"keyed/a.xmi": cas.to_xmi(), "keyed/TypeSystem.xml": types.to_xml()})
    assert cas_ruta("tag", model, "keyed", "-o", "out").status == 0
    result = load("out/a.xmi")
    assert (result.select("bib.Reference")[0].key, covered(result, "bib.Date")) == ("roe99", ["1999"])


def test_cross_validation():
    result = cas_ruta(*TRAIN, "--folds", 6, "--set", "iterations=5", "--set", "quality=F1exp2", terminal=True)
    assert "fold 6 of 6" in result.err
    assert float(result.out.splitlines()[-1].split()[-2]) > 0.9


def test_features_from_a_script_that_does_not_see_the_gold():
    write({"Pre.ruta": 'DECLARE Known, Leak; "Roe|Poe" -> Known; bib.Author{-> Leak};'})
    trained = cas_ruta(*TRAIN, "--script", "Pre.ruta", "--input-types", "Known", "Leak", "-o", "m.crf")
    assert (trained.status, "no document has a Pre.Leak" in trained.err) == (0, True)
    assert b"PARTOF(Pre.Known)@0" in zipfile.ZipFile("m.crf").read("model.json")
    assert "run the script" in cas_ruta("tag", "m.crf", "new", "-o", "out").err
    assert cas_ruta("tag", "m.crf", "new", "--script", "Pre.ruta", "-o", "out").status == 0
    assert covered(load("out/a.xmi"), "bib.Author") == expected(6, "Author")


def test_a_script_calls_a_model(model):
    rules = """ENGINE utils.PlainTextAnnotator; UIMAFIT cas_ruta.Tagger (instance, Line);
        DECLARE Author, Title, Venue, Date, Last; EXEC(PlainTextAnnotator, {Line});
        CONFIGURE(Tagger, "model" = "%s"); EXEC(Tagger, {Date}); NUM{PARTOF(Date) -> Last};"""
    text = bibliography(6)[0].text
    assert covered(Ruta(rules % model, resource_paths=".").process(text), "Anonymous.Last") == expected(6, "Date")
    with pytest.raises(RutaError, match="is not found"):
        Ruta(rules % "none.crf").process(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Titel", "-o", "m"], 'no type of annotation "Titel". Did you mean'),
        (["Reference", "-o", "m"], "cannot be the instance"),
        ([], "give a file for the model"),
        (["-o", "gold/0.xmi"], "is an input"),
        (["--folds", 7], "at most the documents, 6"),
        (["-o", "m", "--set", "size=1"], 'no parameter "size"'),
        (["-o", "m", "--set", "window=wide"], "window must be a whole number"),
        (["-o", "m", "--set", 'described=["Nothing"]'], "must be one of bib.Author"),
    ],
)
def test_wrong_arguments(arguments, message):
    result = cas_ruta(*TRAIN, *arguments)
    status = 2 if message in ("give a file for the model", 'no parameter "size"') else 1
    assert (result.status, message in result.err) == (status, True), result.err


def test_plain_text_is_no_gold():
    write({"gold/README.txt": "Notes"})
    assert "README.txt: is plain text" in cas_ruta(*TRAIN, "-o", "m.crf").err


def test_overlapping_gold_is_refused():
    write_document("gold/3.xmi", 3, more=[(0, 2, "Title")])
    result = cas_ruta(*TRAIN, "-o", "m.crf")
    assert (result.status, Path("m.crf").exists()) == (1, False)
    assert all(each in result.err for each in ("3.xmi", "bib.Title 2-4", "bib.Author", "overlap"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"format": "other"}, "is not a model"),
        ({"model": "skyp"}, "is damaged"),
        ({"states": [["inside", "bib.Date"]]}, "is damaged"),
        ({"parameters": {"iterations": "x"}}, "is damaged"),
        ({"instance": None}, "is damaged"),
    ],
)
def test_a_changed_model_is_refused(model, change, message):
    content = json.loads(zipfile.ZipFile(model).read("model.json"))
    with zipfile.ZipFile(model, "w") as archive:
        archive.writestr("model.json", json.dumps(content | change))
    result = cas_ruta("tag", model, "new", "-o", "out")
    assert (result.status, result.err.startswith("error: m.crf: "), message in result.err) == (1, True, True)


def test_a_damaged_model_is_refused(model):
    data = model.read_bytes()
    for damaged in (b"", data[:-30], data[:500] + bytes([data[500] ^ 1]) + data[501:]):
        model.write_bytes(damaged)
        assert cas_ruta("tag", model, "new", "-o", "out").err.startswith("error: m.crf: is damaged")
