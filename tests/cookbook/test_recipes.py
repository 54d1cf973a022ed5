"""The recipes in scripts/cookbook. docs/cookbook.md shows and checks the results on their samples."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from cas_ruta import Ruta
from cas_ruta.cas import Document
from cas_ruta.cli import main
from cas_ruta.formats.tables import annotation_rows
from cas_ruta.formats.xmi import read_xmi
from cas_ruta.projection import Projection

FOLDER = Path(__file__).resolve().parents[2] / "scripts" / "cookbook"
RECIPES = sorted(each.stem for each in FOLDER.glob("*.ruta"))
TABLE = "<table><tr><th>A</th><th>B</th></tr><tr><td></td><td>x</td></tr></table>"
MEDICATION = "Medication dose.value dose.unit negated"

# A recipe, a text, a type with features, and each annotation's text and values.
CASES = [
    ("Lines", "\ufeff a b \r\n\r\n\tc\r\n", "Line", ["a b", "c"]),
    ("Lines", "a\r\n b\r\n \r\nc 😀", "Paragraph", ["a\r\n b", "c 😀"]),
    ("Lines", "• one\n10. two\n-3 degrees", "Item", ["one", "two"]),
    ("Lines", "Größe: 1:2\nat 10:30\nEmpty:\nnext", "Field name value", ["Größe: 1:2|Größe|1:2"]),
    (
        "Sentences",
        " Take it p.o. twice.\r\nsee Dr. Lee! ok ",
        "Sentence",
        ["Take it p.o. twice.", "see Dr. Lee!", "ok"],
    ),
    ("Sentences", "One b.i.d. Two\r\nmore\r\n\r\nthree", "Sentence", ["One b.i.d.", "Two\r\nmore", "three"]),
    (
        "Sections",
        "Plan:\r\nMEDS: a\r\nplan b",
        "Section kind body",
        ["Plan:|plan|None", "MEDS: a\r\nplan b|medications|a\r\nplan b"],
    ),
    ("Sections", "Family History: none", "Heading kind", ["Family History|family"]),
    (
        "Sections",
        "Assessment and Plan\nRest.\nHistory",
        "Heading kind",
        ["Assessment and Plan|plan", "History|history"],
    ),
    ("Dictionaries", "BACK PAIN, painful, pain", "Finding", ["BACK PAIN", "pain"]),
    (
        "Dictionaries",
        "insulin glargine, tylenol",
        "Drug ingredient",
        ["insulin glargine|insulin glargine", "tylenol|acetaminophen"],
    ),
    (
        "Quantities",
        ".5mL, 1,200.5 µg, a 20-mg pill",
        "Quantity value unit",
        [".5mL|0.5|ml", "1,200.5 µg|1200.5|mcg", "20-mg|20.0|mg"],
    ),
    ("Quantities", "B12 g, 120/80 mmHg, 1,5 mg, 3 gallons", "Quantity", []),
    (
        "Quantities",
        "1\u20132 g, 90 mg/dL",
        "Quantity value upper unit",
        ["1\u20132 g|1.0|2.0|g", "90 mg/dL|90.0|90.0|mg/dl"],
    ),
    ("Negation", "Doesn't smoke; drinks. No rash\r\nFever.", "Negated", ["smoke", "rash"]),
    ("Negation", "Not only pain. Embolism was not ruled out. Hasn't stopped insulin.", "Negated", []),
    ("Negation", "Has asthma, edema was not seen. Aspirin stopped.", "Negated", ["edema", "Aspirin"]),
    ("Medications", "😀 No aspirin.\r\nAdvil, 0.2 g", MEDICATION, ["aspirin|None|None|True", "Advil|0.2|g|False"]),
    ("Medications", "aspirin then 5 mg of warfarin", MEDICATION, ["aspirin|None|None|False", "warfarin|5.0|mg|False"]),
    ("Medications", "Gave 1 g Tylenol, 2 mg morphine", "Medication dose", ["Tylenol|1 g", "morphine|2 mg"]),
    (
        "Medications",
        "aspirin 81 mg Lasix 20 mg heparin",
        "Medication dose",
        ["aspirin|81 mg", "Lasix|20 mg", "heparin|None"],
    ),
    ("Medications", "insulin at 200 mg/dl. aspirin, zinc 5 mg", "Medication dose", ["insulin|None", "aspirin|None"]),
    ("Medications", "Allergies: aspirin, Advil. Penicillin allergy, takes Lasix. April.", "Medication", ["Lasix"]),
    ("Medications", "Lasix by mouth q12h", "Medication route frequency", ["Lasix|by mouth|q12h"]),
    (
        "Medications",
        "Zocor, nadolol, indacaterol. High cholesterol.",
        "Medication ingredient",
        ["Zocor|simvastatin", "nadolol|None", "indacaterol|None"],
    ),
    (
        "Medications",
        "Continue Zorbex 20 mg. Take 5 mg daily. quellin XR 1 mg qhs. Sodium 140 mEq/L",
        "Medication dose",
        ["Zorbex|20 mg", "quellin|1 mg"],
    ),
    (
        "Medications",
        "metoprolol succinate 50 mg daily, Lasix raised from 20 mg to 40 mg",
        "Medication dose",
        ["metoprolol|50 mg", "Lasix|40 mg"],
    ),
    (
        "Medications",
        "No fever, on Keflex. Hold warfarin. Not controlled on tramadol.",
        "Medication negated",
        ["Keflex|False", "warfarin|True", "tramadol|False"],
    ),
    ("Medications", "Allergies: Keflex (rash), sulfa, codeine. Took them all: Advil", "Medication", ["Advil"]),
    ("Characters", "Ihr Stiefsohn kam.", "Kinship kind", ["Ihr Stiefsohn|child"]),
    (
        "Characters",
        "»Nie«, zischte die Hexe.\nEs wurde Nacht.\nKarl nickte. »Gut.«",
        "Speech speaker",
        ["»Nie«|Hexe", "»Gut.«|Karl"],
    ),
    (
        "Characters",
        "»Wo?« rief Karl.\n»Hier«, rief Anna, »komm!«\n»Wann?«\n»Jetzt.«",
        "Speech speaker",
        ["»Wo?«|Karl", "»Hier«|Anna", "»komm!«|Anna", "»Wann?«|Karl", "»Jetzt.«|Anna"],
    ),
    (
        "Relations",
        "Nausea from morphine. Rash not due to aspirin.",
        "Causes drug finding",
        ["Nausea from morphine|morphine|Nausea"],
    ),
    ("Relations", "Takes aspirin. For pain, rest.", "Treats", []),
    ("Tables", f"<p>-</p>{TABLE}{TABLE}", "Cell row column header", ["A|1|1|None", "B|1|2|None", "x|2|2|B"] * 2),
    ("Tables", "<table><tr><td>a</td></tr><tr><td>b</td></tr></table>", "Cell header", ["a|None", "b|None"]),
    (
        "Characters",
        "Herr von Arn kam. Arns Hut fiel. Anna\n\nKarl ging.",
        "Character",
        ["Herr von Arn", "Arns", "Anna", "Karl"],
    ),
    ("Characters", "Er gab der Frau Geld. Das Geld fehlte.", "Character", []),
    (
        "Characters",
        "Ihr Mann sah die Tochter des Pfarrers.",
        "Kinship kind of",
        ["Ihr Mann|spouse|Ihr", "Tochter des Pfarrers|child|Pfarrers"],
    ),
    (
        "Characters",
        "„Ja“, rief Jost.\r\n\r\n„Nein.“\r\n\r\nSagte er das?",
        "Speech speaker",
        ["„Ja“|Jost", "„Nein.“|None"],
    ),
    (
        "Characters",
        "»A«, rief Karl. »B«, rief der Alte. »C«, rief sie.",
        "Exchange first second",
        ["»A«, rief Karl. »B«|Karl|Alte"],
    ),
]


def annotated(ruta, text):
    document = Document.from_text(text, ruta.program.schema.typesystem)
    ruta.runner.run(document)
    return document


@pytest.fixture(scope="module")
def recipes():
    return {name: Ruta.from_file(FOLDER / f"{name}.ruta") for name in RECIPES}


@pytest.mark.parametrize(("recipe", "text", "columns", "expected"), CASES)
def test_case(recipes, recipe, text, columns, expected):
    kind, *features = columns.split()
    document = annotated(recipes[recipe], text)
    rows = Projection([kind], features).table(document, document.views["_InitialView"]).rows
    assert ["|".join(map(str, [covered, *values.values()])) for *_, covered, values in rows] == expected


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_blank_text_gives_nothing(recipes, recipe):
    assert [row for text in ("", " \r\n") for row in annotation_rows(annotated(recipes[recipe], text))] == []


def test_recipes_have_no_findings_and_are_formatted():
    assert main(["check", *(str(FOLDER / f"{name}.ruta") for name in RECIPES)]) == 0
    assert main(["format", "--check", str(FOLDER)]) == 0


def test_the_command_copies_all_and_keeps_changed_files(tmp_path, capsys):
    def contents(folder):
        return {each.relative_to(folder): each.read_bytes() for each in folder.rglob("*") if each.is_file()}

    copy = tmp_path / "my rules" / "cookbook"
    assert main(["cookbook", str(copy.parent)]) == 0
    (copy / "drugs.csv").write_bytes(b"mine")
    (copy / "Lines.ruta").unlink()
    assert main(["cookbook", str(copy.parent)]) == 0
    assert contents(copy) == contents(FOLDER) | {Path("drugs.csv"): b"mine"}
    assert capsys.readouterr().err.count("was kept") == 1


def test_java_ruta_gives_the_same(recipes, shared, tmp_path):
    """On the samples and the cases, and on real texts."""
    if not os.environ.get("RUTA_CLASSPATH"):
        pytest.skip("needs Java Ruta's classpath in RUTA_CLASSPATH")
    notes = sorted((shared / "texts" / "clinical").glob("*.txt"))
    real = {"Characters": sorted((shared / "texts" / "german").glob("*.txt")), "Tables": []}
    jobs = []
    for name in RECIPES:
        files = [*FOLDER.glob(f"samples/{name.lower()}.*"), *real.get(name, notes)]
        texts = [each.read_bytes().decode()[:20_000] for each in files] + [c[1] for c in CASES if c[0] == name]
        inputs = [tmp_path / f"{name}{number}" for number in range(len(texts))]
        for path, text in zip(inputs, texts, strict=True):
            path.write_bytes(text.encode())
        paths = dict.fromkeys(("script_paths", "resource_paths"), (str(FOLDER.parent),))
        script = str(FOLDER / f"{name}.ruta")
        jobs.append({"id": name, "script": script, "inputs": list(map(str, inputs)), "out": str(tmp_path), **paths})
    lines = "".join(json.dumps(each) + "\n" for each in jobs)
    done = subprocess.run([shared / "java-ruta" / "run"], input=lines, capture_output=True, text=True, check=True)
    assert [json.loads(each).get("error") for each in done.stdout.splitlines()] == [None] * len(jobs)

    def rows(document):
        return sorted(json.dumps(row[2:]) for row in annotation_rows(document, lambda name: "cookbook." in name))

    for job in jobs:
        ruta = recipes[job["id"]]
        for path in map(Path, job["inputs"]):
            theirs = read_xmi(path.with_suffix(".xmi").read_bytes(), ruta.program.schema.typesystem)
            assert rows(annotated(ruta, path.read_bytes().decode())) == rows(theirs), path.name
