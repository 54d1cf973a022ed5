"""`Ruta.to_dataframe`."""

import random
import subprocess
import sys

import cassis
import pytest

from cas_ruta import RuleError, Ruta, RutaError, RutaWarning

pd = pytest.importorskip("pandas")

RULES = """
DECLARE Dose (DOUBLE value, STRING unit, INT step);
DECLARE Drug (Dose dose, BOOLEAN negated, FSArray words, STRING text);
DECLARE Drug Brand (STRING maker);
DOUBLE v;
(NUM{PARSE(v)} u:"mg"){-> CREATE(Dose, "value" = v, "unit" = u.ct, "step" = 1)};
("aspirin" Dose?){-> CREATE(Drug, "dose" = Dose, "words" = W)};
"Advil"{-> CREATE(Brand, "maker" = "x")};
"no" d:Drug{-> d.negated = true};
"""
FAILING = RULES + 'INT zero; "fail"{-> zero = 1 / zero};'
FIXED = ["type", "begin", "end", "text"]


@pytest.fixture(scope="module")
def ruta():
    return Ruta(FAILING, name="Main")


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_series_keeps_its_ids_and_empty_cells_give_no_rows(ruta, jobs):
    texts = ["😀\r\nno aspirin 5 mg", None, float("nan"), pd.NA, "", "Advil"]
    notes = pd.Series(texts, index=pd.Index([9, 8, 7, 6, 5, 9], name="note_id"), dtype=object)
    frame = ruta.to_dataframe(notes, "Drug", jobs=jobs)
    assert list(frame) == ["note_id", *FIXED, "dose", "negated", "words", "features.text", "maker"]
    assert records(frame) == [
        [9, "Main.Drug", 6, 18, "aspirin 5 mg", "5 mg", True, ["aspirin", "mg"], None, None],
        [9, "Main.Brand", 0, 5, "Advil", None, False, None, None, "x"],
    ]


def test_paths_follow_references_and_name_their_columns(ruta):
    features = {"mg": "dose.value", "step": "dose.step", "at": "dose.begin"}
    frame = ruta.to_dataframe(["😀 aspirin 5 mg, aspirin"], "Main.Drug", features=features)
    assert records(frame[list(features)]) == [[5.0, 1, 10], [None, None, None]]
    assert list(ruta.to_dataframe("aspirin", "Drug", features="dose.unit")) == ["document", *FIXED, "dose.unit"]


@pytest.mark.parametrize("texts", [[], [None], ["nothing"]])
def test_columns_and_dtypes_do_not_depend_on_what_is_found(ruta, texts):
    empty, full = (ruta.to_dataframe(each, "Drug", "Dose") for each in (texts, ["no aspirin 5 mg"]))
    assert empty.empty and empty.dtypes.to_dict() == full.dtypes.to_dict()
    assert [str(full[name].dtype) for name in ("value", "step", "negated")] == ["float64", "Int64", "boolean"]


def test_ids_come_from_keys_positions_and_levels(ruta):
    def ids(documents):
        frame = ruta.to_dataframe(documents, "Drug")
        return frame.iloc[:, : frame.columns.get_loc("type")].to_dict("list")

    assert ids({("a", 1): "x", ("b", 2): "aspirin"}) == {"document": [("b", 2)]}
    assert ids(each for each in ["x", None, "aspirin"]) == {"document": [2]}
    levels = pd.MultiIndex.from_tuples([("p", pd.Timestamp("2020-01-02"), 3)], names=["patient", "day", "type"])
    assert ids(pd.Series(["aspirin"], levels)) == {"patient": ["p"], "day": [levels[0][1]], "document_2": [3]}
    assert "features.dose" in ruta.to_dataframe(pd.Series(["x"]).rename_axis("dose"), "Drug")


def test_a_cas_brings_its_types_and_is_not_changed(ruta):
    types = cassis.TypeSystem()
    token = types.create_type("demo.Token")
    types.create_feature(token, "pos", "uima.cas.String")
    cas = cassis.Cas(types, sofa_string="😀 aspirin")
    cas.add(token(begin=2, end=9, pos="NN"))
    frame = ruta.to_dataframe(cas, "Token", "Drug", features=["pos"], jobs=2)
    assert sorted(records(frame[["type", "begin", "pos"]])) == [["Main.Drug", 2, None], ["demo.Token", 2, "NN"]]
    assert not types.contains_type("Main.Drug")
    assert list(Ruta("").to_dataframe([ruta.process("aspirin 5 mg")], "Drug")["dose"]) == ["5 mg"]


def test_rows_are_what_process_finds(ruta):
    chance = random.Random(1)
    words = ["no", "aspirin", "5", "mg", "Advil", "😀", "\r\n", "\ud800", "é"]
    texts = [" ".join(chance.choices(words, k=20)) for _ in range(50)]
    expected = [
        [place, each.begin, each.end, each.get_covered_text(), each.negated]
        for place, cas in enumerate(ruta.pipe(texts))
        for each in sorted(cas.select("Main.Drug"), key=lambda each: each.begin)
    ]
    assert expected
    assert records(ruta.to_dataframe(texts, "Drug")[["document", "begin", "end", "text", "negated"]]) == expected


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_names_its_document_or_becomes_a_row(ruta, jobs):
    notes = {"a": "fail", "b": "aspirin", "c": 17}
    with pytest.raises(RuleError) as caught:
        ruta.to_dataframe(notes, "Drug", jobs=jobs)
    assert caught.value.__notes__ == ["The document's id is a."]
    frame = ruta.to_dataframe(notes, "Drug", errors="return", jobs=jobs)
    assert records(frame[["document", "text"]]) == [["a", None], ["b", "aspirin"], ["c", None]]
    assert list(frame["error"].isna()) == [False, True, False] and "not int" in frame["error"][2]


@pytest.mark.parametrize("options", [{}, {"jobs": 2}, {"errors": "return"}])
@pytest.mark.parametrize("texts", [[], ["x"]])
def test_misspelt_names_are_refused(ruta, texts, options):
    with pytest.raises(RutaError, match=r'no annotation type "Drugs"\. Did you mean "Drug"'):
        ruta.to_dataframe(texts, "Drugs", **options)
    with pytest.raises(RutaError, match=r'no feature "dose\.units"\. Did you mean "unit"'):
        ruta.to_dataframe(texts, "Drug", features=["dose.units"], **options)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda ruta: ruta.to_dataframe(pd.DataFrame({"text": ["a"]}), "Drug"), "pass the column"),
        (lambda ruta: ruta.to_dataframe(["a"]), "name the types"),
        (lambda ruta: ruta.to_dataframe(["a"], ["Drug"]), "one by one"),
        (lambda ruta: ruta.pipe(pd.DataFrame({"text": ["a"]})), "pass the column"),
        (lambda ruta: ruta.pipe({"id": "a"}), "values"),
        (lambda ruta: list(ruta.pipe([pd.NA])), "fillna"),
        (lambda ruta: ruta.process(pd.Series(["a"])), "pipe or to_dataframe"),
        (lambda ruta: Ruta("rules/Main.ruta"), "from_file"),
    ],
)
def test_a_wrong_call_is_told_the_right_one(ruta, call, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        call(ruta)


@pytest.mark.parametrize("jobs", [1, 2])
def test_warnings_come_once_and_at_the_callers_line(jobs):
    with pytest.warns(RutaWarning, match="invisible") as caught:
        Ruta('DECLARE Name; CW{-> Name} " " CW;').to_dataframe(["A B", "C"], "Name", jobs=jobs)
    assert [each.filename for each in caught if each.category is RutaWarning] == [__file__]


def test_texts_need_no_cassis():
    code = "import sys, cas_ruta; cas_ruta.Ruta('DECLARE A; W{-> A};').to_dataframe(['a'], 'A'); print(*sys.modules)"
    assert "cassis" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_without_pandas_the_extra_is_named(ruta, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(RutaError, match=r"cas-ruta\[pandas\]"):
        ruta.to_dataframe(["a"], "Drug")
