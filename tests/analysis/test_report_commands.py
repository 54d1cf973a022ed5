import json
import shutil
from pathlib import Path

import pytest
from command_line import cas_ruta, covered, load, write


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(
        {
            "Gold.ruta": "DECLARE Name; (CW CW){-> Name};",
            "Main.ruta": 'DECLARE Name (STRING kind); ("Anna" W){-> CREATE(Name, "kind" = "full")};',
            "texts/a.txt": "😀 Anna Berg and Carl Dahl",
            "texts/more/b.txt": "Anna said\x1b[2J\r\nso",
            "texts/more/c.txt": "Anna Ek",
            "Expected.ruta": "// Ends in a capital\nName{ENDSWITH(CW)};",
        }
    )
    assert cas_ruta("run", "Gold.ruta", "texts", "-o", "gold").status == 0
    assert cas_ruta("run", "Main.ruta", "texts", "-o", "found").status == 0


def test_view_prints_tags_and_no_control_characters():
    expected = '<Name kind="full">Anna said</Name>\\u001b[2J\nso\n'
    assert cas_ruta("view", "found/more/b.txt.xmi", "--typesystem", "found/TypeSystem.xml").out == expected
    assert cas_ruta("view", "texts/more/b.txt", "--script", "Main.ruta").out == expected


def test_view_gives_offsets_in_code_points():
    [document] = json.loads(cas_ruta("view", "found/a.txt.xmi", "--json", "--type", "Name").out)
    assert document["annotations"] == [{"type": "Main.Name", "begin": 2, "end": 11, "features": {"kind": "full"}}]


def test_query_prints_matches_in_context():
    result = cas_ruta("query", "Name SW", "texts", "--script", "Main.ruta", "--context", "5")
    assert result[1:] == (f"{Path('texts/a.txt')}:2-15: 😀 [Anna Berg and] Carl\n", "1 match in 1 of 3 documents\n")
    assert len(json.loads(cas_ruta("query", "CW", "texts", "--json", "--limit", "5").out)) == 5


@pytest.mark.parametrize("predicted", [["found"], ["texts", "--script", "Main.ruta"]])
def test_evaluate_pairs_files_by_name(predicted):
    found = json.loads(cas_ruta("evaluate", "gold", *predicted, "--json").out)
    assert [found["types"]["Name"][each] for each in ("tp", "fp", "fn")] == [2, 1, 1]
    assert found["instance_accuracy"] == pytest.approx(1 / 3)
    assert [each["text"] for document in found["documents"] for each in document["errors"]] == [
        "Carl Dahl",
        "Anna said",
    ]


def test_evaluate_prints_tables_and_writes_verdicts():
    result = cas_ruta("evaluate", "gold", "found", "--by-document", "--errors", "1", "-o", "judged")
    assert result.out.splitlines()[1].split() == ["Name", "2", "1", "1", "0.6667", "0.6667", "0.6667"]
    assert result.out.endswith("and 1 more error\n")
    assert covered(load("judged/a.txt.xmi"), "org.apache.uima.ruta.type.FalseNegative") == ["Carl Dahl"]


def test_cde_ranks_the_worst_first_and_judges_itself():
    lines = cas_ruta("cde", "found", "-c", "Expected.ruta", "--gold", "gold").out.splitlines()
    assert lines[:2] == [
        f"0.0000  {Path('found/more/b.txt.xmi')}  (F1 0.0000)",
        "    0.00  Ends in a capital (0 of 1 attempts match)",
    ]
    assert lines[-1].startswith("Score against F1 on 3 documents: Spearman 0.8660")


def test_cde_counts_a_distribution_and_weighs_it():
    assert cas_ruta("cde", "gold", "--count-distribution", "words.txt", "--minimum", "2").status == 0
    assert Path("words.txt").read_text() == '"Anna": Name 0.6667\n'
    worst = json.loads(cas_ruta("cde", "found", "-c", "Expected.ruta", "-c", "words.txt=3", "--json").out)["documents"][
        0
    ]
    assert worst["score"] == 0.75


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("view found --type Nam", 'Did you mean "Name"'),
        ("view found --view other", "no text in the view other"),
        ("view texts --html texts/a.txt", "is an input"),
        ("view missing.txt", "missing.txt: cannot be read"),
        ("evaluate gold found/more", "has no predicted document of the same name, and neither have 2 more"),
        ("evaluate gold/a.txt.xmi texts/more/c.txt", "differs from that of the gold"),
        ("evaluate texts found", "is plain text, so it has no labels"),
        ("evaluate gold found -o found", "is an input"),
        ("evaluate gold found -o gold --overwrite", "is an input"),
        ("cde found -c Expected.ruta --html Expected.ruta", "is an input"),
        ("test Main.ruta texts", "name the types with --type"),
        ("test Main.ruta --html Main.ruta", "is an input"),
    ],
)
def test_refusals_name_their_cause_and_change_nothing(arguments, message):
    before = {each: each.read_bytes() for each in Path().rglob("*.*")}
    result = cas_ruta(*arguments.split())
    assert (result.status, message in result.err) == (1, True), result.err
    assert {each: each.read_bytes() for each in Path().rglob("*.*")} == before


def test_a_missing_type_system_is_named():
    shutil.copy("found/a.txt.xmi", "alone.xmi")
    assert "no descriptor declares Main.Name" in cas_ruta("view", "alone.xmi").err
    assert "use --typesystem" in cas_ruta("query", "Name", "alone.xmi").err


def test_the_types_given_for_gold_do_not_clash_with_those_of_the_ranked_documents():
    beside = cas_ruta("cde", "found", "-c", "Expected.ruta", "--gold", "gold", "--json")
    shutil.move("gold/TypeSystem.xml", "gold.xml")
    given = cas_ruta("cde", "found", "-c", "Expected.ruta", "--gold", "gold", "--json", "--typesystem", "gold.xml")
    assert (given.status, given.out) == (0, beside.out)


@pytest.mark.parametrize("types", [[], ["--type", "Name"]])
@pytest.mark.parametrize("command", ["evaluate gold found", "cde found -c Expected.ruta --gold gold"])
def test_gold_without_its_types_is_refused(command, types):
    Path("gold/TypeSystem.xml").unlink()
    result = cas_ruta(*command.split(), *types)
    assert (result.status, result.out) == (1, "")
    assert "Gold.Name, which no descriptor declares" in result.err


def test_a_type_system_further_up_is_pointed_out():
    assert "--typesystem gold/TypeSystem.xml" in cas_ruta("view", "gold/more/c.txt.xmi").err
    assert "--typesystem gold/TypeSystem.xml" in cas_ruta("evaluate", "gold/more", "found/more").err


def test_gold_may_come_from_a_script_of_another_name():
    write({"Renamed.ruta": "DECLARE Name; (CW CW){-> Name};"})
    for command in ("test Renamed.ruta gold", "evaluate gold --script Renamed.ruta"):
        result = cas_ruta(*command.split())
        assert (result.status, result.err) == (0, "")
        assert "Name 3 0 0" in " ".join(result.out.split())
    assert "false negative" in cas_ruta("test", "Main.ruta", "gold").out


def test_constraints_keep_to_the_parameters_and_the_time_limit():
    write({"long.txt": "a b " * 3000})
    write({"Slow.ruta": "ANY ANY+? ANY+? ANY+? NUM;", "Pair.ruta": '"Anna" W;'})
    scores = [
        json.loads(cas_ruta("cde", "found/a.txt.xmi", "-c", "Pair.ruta", "--json", *more).out)["documents"][0]["score"]
        for more in ([], ["--param", "defaultFilteredTypes=[]"])
    ]
    assert scores == [1, 0]
    result = cas_ruta("cde", "long.txt", "-c", "Slow.ruta", "--time-limit", "0.01")
    assert result.status == 1
    assert "0.01" in result.err
    assert "[time-limit]" in result.err
