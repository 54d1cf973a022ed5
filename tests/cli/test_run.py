import csv
import io
import json
import os
import random
import zipfile
from pathlib import Path

import cassis
import pytest
from command_line import NAMES, cas_ruta, covered, files_in, load, write
from mutations import mutated

from cas_ruta.errors import TRACEBACK_VARIABLE

GREETINGS = 'DECLARE Greeting; "hello" Name{Name.kind == "proper" -> Greeting};'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(TRACEBACK_VARIABLE, "1")
    write({"Main.ruta": NAMES, "Next.ruta": GREETINGS, "a.txt": "hello Mira\r\nand Tom"})


@pytest.fixture
def first():
    assert cas_ruta("run", "Main.ruta", "a.txt", "-o", "first").status == 0
    return "first/a.txt.xmi"


def test_a_text_becomes_xmi_with_a_type_system_and_a_summary():
    status, out, err = cas_ruta("run", "Main.ruta", "a.txt", "-o", "out")
    assert (status, out, files_in("out")) == (0, "", ["TypeSystem.xml", "a.txt.xmi"])
    cas = load("out/a.txt.xmi")
    assert (cas.sofa_string, covered(cas, "Main.Name")) == ("hello Mira\r\nand Tom", ["Mira", "Tom"])
    assert "1 document done; 2 annotations" in err and "2  Main.Name" in err


def test_without_an_output_the_annotations_are_printed():
    result = cas_ruta("run", "Main.ruta", "a.txt", "-q")
    assert result.out == 'a.txt\t6-10\tName\t"Mira"\tkind="proper"\na.txt\t16-19\tName\t"Tom"\tkind="proper"\n'
    assert result.err == ""


def test_folders_are_mirrored_without_what_is_no_document():
    write({"in/x.txt": "A", "in/deep/x.txt": "B", "in/.hidden": "C", "in/typesystem.XML": "", "in/S.ruta": ""})
    write({"in/notes.md": "D"})
    os.symlink("..", "in/deep/loop")
    for _ in range(2):
        assert cas_ruta("run", "Main.ruta", "in", "-o", "in/out").status == 0
        assert files_in("in/out") == ["TypeSystem.xml", "deep/x.txt.xmi", "notes.md.xmi", "x.txt.xmi"]
    cas_ruta("run", "Main.ruta", "in/", "-o", "some", "--include", "*.MD")
    assert files_in("some") == ["TypeSystem.xml", "notes.md.xmi"]


def test_encodings_of_texts_and_scripts():
    write({"latin.txt": "Jürgen".encode("latin-1"), "Wide.ruta": NAMES.encode("utf-16"), "Bom.ruta": "\ufeff" + NAMES})
    refused = cas_ruta("run", "Main.ruta", "latin.txt", "-o", "out")
    assert refused.status == 1 and "latin.txt:1: is not utf-8" in refused.err and files_in("out") == []
    assert "Jürgen" in cas_ruta("run", "Bom.ruta", "latin.txt", "--encoding", "latin-1").out
    assert "Mira" in cas_ruta("run", "Wide.ruta", "a.txt", "--param", "scriptEncoding=UTF-16").out


@pytest.mark.parametrize("name", ["TypeSystem.xml", "typesystem.xml"])
def test_the_type_system_beside_the_inputs_is_used(first, name):
    os.rename("first/TypeSystem.xml", f"first/{name}")
    result = cas_ruta("run", "Next.ruta", first, f"first/{name}", "-o", "out")
    assert result.status == 0 and "warning" not in result.err
    assert covered(load("out/a.txt.xmi"), "Next.Greeting") == ["Mira"]


def test_a_script_is_told_which_descriptor_it_needs(first):
    os.remove("first/TypeSystem.xml")
    result = cas_ruta("run", "Next.ruta", first, "-o", "out")
    assert result.status == 1 and "has the type Main.Name" in result.err and "--typesystem" in result.err


def test_undeclared_types_are_carried_through(first):
    os.remove("first/TypeSystem.xml")
    write({"Empty.ruta": ""})
    result = cas_ruta("run", "Empty.ruta", first, "-o", "out")
    assert result.status == 0 and "no descriptor declares Main.Name" in result.err
    assert Path("out/a.txt.xmi").read_bytes() == Path(first).read_bytes()


def test_exports_and_json_bring_their_types(first):
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.write(first, "user.xmi")
        archive.write("first/TypeSystem.xml", "TypeSystem.xml")
    cas_ruta("run", "Main.ruta", "a.txt", "-o", "json", "--format", "json")
    assert covered(cassis.load_cas_from_json(Path("json/a.txt.json").read_text()), "Main.Name") == ["Mira", "Tom"]
    result = cas_ruta("run", "Next.ruta", "export.zip", "json", "-o", "out")
    assert result.status == 0 and "warning" not in result.err
    for name in ("export.xmi", "a.txt.xmi"):
        assert covered(load(f"out/{name}"), "Next.Greeting") == ["Mira"]


def test_csv_has_features_and_no_formulas():
    rules = 'DECLARE Line (INT n, STRING text); "[^\\\\n]+" -> Line; Line{-> Line.n = -1, Line.text = "@x"};'
    write({"Lines.ruta": rules, "=b.txt": "😀\n=1+1\n  -2"})
    assert cas_ruta("run", "Lines.ruta", "=b.txt", "-o", "out", "--format", "csv").status == 0
    with open("out/=b.txt.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["begin"], row["text"]) for row in rows] == [("0", "😀"), ("2", "'=1+1"), ("7", "'  -2")]
    assert (rows[0]["document"], rows[0]["features.text"], rows[0]["n"]) == ("'=b.txt", "'@x", "-1")


def test_printed_csv_has_one_header():
    write({"b.txt": "Eva"})
    rows = list(csv.DictReader(io.StringIO(cas_ruta("run", "Main.ruta", "a.txt", "b.txt", "--format", "csv").out)))
    assert [row["text"] for row in rows] == ["Mira", "Tom", "Eva"]
    assert json.loads(rows[0]["features"]) == {"kind": "proper"}


def test_json_lines_describe_what_features_refer_to():
    write({"Main.ruta": NAMES + 'DECLARE All (FSArray names); Document{-> CREATE(All, "names" = Name)};'})
    row = json.loads(cas_ruta("run", "Main.ruta", "a.txt", "--format", "jsonl", "--keep-type", "All").out)
    assert [(each["text"], each["features"]["kind"]) for each in row["features"]["names"]] == [
        ("Mira", "proper"),
        ("Tom", "proper"),
    ]


@pytest.mark.parametrize("choice", [["--keep-type", "Name"], ["--drop-type", "Main.W*"]])
def test_types_can_be_kept_or_dropped(choice):
    write({"Main.ruta": NAMES + "DECLARE Word; DECLARE Word Small; SW{-> Small};"})
    cas_ruta("run", "Main.ruta", "a.txt", "-o", "out", *choice)
    cas_ruta("run", "Main.ruta", "a.txt", "-o", "out", "--format", "json", *choice)
    for cas in (load("out/a.txt.xmi"), cassis.load_cas_from_json(Path("out/a.txt.json").read_text())):
        assert covered(cas, "Main.Name") == ["Mira", "Tom"]
        assert not cas.typesystem.contains_type("Main.Small")


def test_a_pattern_that_matches_no_type_is_pointed_out():
    assert '"Nmae" matches no type' in cas_ruta("run", "Main.ruta", "a.txt", "--keep-type", "Nmae").err


def test_seeds_are_written_on_request():
    cas_ruta("run", "Main.ruta", "a.txt", "-o", "out", "--write-seeds")
    assert covered(load("out/a.txt.xmi"), "org.apache.uima.ruta.type.SW") == ["hello", "and"]


def test_warnings_come_once_and_before_the_log():
    write({"Main.ruta": 'LOG("at work"); NUM{-> Missing};', "b.txt": "b"})
    status, _, err = cas_ruta("run", "Main.ruta", "a.txt", "b.txt")
    assert (status, err.count("[unknown-type]"), err.count("at work\n")) == (0, 1, 2)
    assert err.index("[unknown-type]") < err.index("at work\n")


def test_warnings_are_bounded():
    write({"Main.ruta": "".join(f"NUM{{-> Missing{number}}};\n" for number in range(25))})
    err = cas_ruta("run", "Main.ruta", "a.txt").err
    assert err.count("[unknown-type]") == 20 and "more warnings" in err


def test_the_time_limit_stops_a_document():
    write({"Main.ruta": 'DECLARE T; ANY{-> T} # ANY{REGEXP("x")}; ANY+{-> T};', "long.txt": "a b " * 20_000})
    result = cas_ruta("run", "Main.ruta", "long.txt", "--time-limit", "0.001")
    assert result.status == 1 and "[time-limit]" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["None.ruta", "a.txt"], "None.ruta: cannot be read"),
        (["Main.ruta", "none.txt"], "none.txt: cannot be read"),
        (["Main.ruta", "a.txt", "-o", "Next.ruta"], "must be a folder"),
        (["Main.ruta", "a.txt", "--encoding", "klingon"], "not a known text encoding"),
        (["Main.ruta", "a.txt", "--param", "seeders"], "NAME=VALUE"),
        (["Main.ruta", "a.txt", "--engine", "X=no_such_module:f"], "cannot be loaded"),
        (["Main.ruta", "a.txt", "--jobs", "0"], "above 0"),
        (["Main.ruta", "a.txt", "--view", "other"], 'no view "other"'),
    ],
)
def test_refusals_name_their_cause(arguments, cause):
    result = cas_ruta("run", *arguments)
    assert result.status and cause in result.err


def test_damaged_xmi_gives_a_result_or_a_message(first):
    generator, data = random.Random(1), Path(first).read_bytes()
    write({f"first/{number}.xmi": mutated(generator, data) for number in range(120)})
    for format in ("xmi", "json", "csv"):
        result = cas_ruta("run", "Next.ruta", "first", "-o", format, "--format", format, "--jobs", "1")
        refused = [number for number in range(120) if not os.path.exists(f"{format}/{number}.{format}")]
        assert 0 < len(refused) < 120 and all(f"first/{number}.xmi" in result.err for number in refused)


def test_damaged_scripts_give_a_result_or_a_message():
    rules = """PACKAGE p ; DECLARE A , B ; DECLARE A C ( INT n , A a ) ; INT i = 1 ; STRINGLIST l = { "x" , "y" } ;
        c : CW + { - PARTOF ( A ) -> MARK ( A , 1 , 2 ) , i = i + 1 } ( SW | NUM ) ? # { -> B } @ CW ;
        BLOCK ( b ) A { } { ANY [ 1 , 2 ] { REGEXP ( "a.*" ) -> CREATE ( C , "n" = i ) } ; }
        C { C.n > 0 , INLIST ( l ) -> UNMARK ( C ) } <- { W ; } ; "(a)n" -> 1 = B ;"""
    generator, statuses = random.Random(2), set()
    for _ in range(200):
        words = rules.split()
        place, other = generator.randrange(len(words)), generator.choice([*words, '"', "\\", "\0", "9" * 30, "/*"])
        words[place] = generator.choice(["", other, f"{other} {words[place]}"])
        write({"Main.ruta": " ".join(words)})
        result = cas_ruta("run", "Main.ruta", "a.txt", "-o", "out")
        statuses.add(result.status)
        assert result.status == 0 or "Main.ruta" in result.err
    assert statuses == {0, 1}


def test_a_warning_that_stops_a_document_is_not_spelt_out_again():
    write({"List.ruta": "DECLARE T; WORDLIST words = 'words.txt'; MARKFAST(T, words);"})
    Path("words.txt").write_bytes("Tom\n".encode("utf-16"))
    result = cas_ruta("run", "List.ruta", "a.txt")
    assert (result.status, result.err.count("[bad-resource]")) == (1, 1)
    assert "error: the rules stopped at this place; see its warning\n    In a.txt" in result.err
