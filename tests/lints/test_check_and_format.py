import ast
import json
import re
from pathlib import Path

import pytest

from cas_ruta.cli import main

ROOT = Path(__file__).resolve().parents[2]
FAULTY = 'DECLARE Name;\nCW " " CW{-> Name};\nCW{-> Nmae};\nCW{REGEX("a") -> Name};\n'
UNTIDY = b"DECLARE   Name ;// people\r\nCW{->Name};"
TIDY = b"DECLARE Name; // people\nCW{-> Name};\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Faulty.ruta").write_text(FAULTY)
    Path("Untidy.ruta").write_bytes(UNTIDY)


def test_check_reports_everything_in_source_order(capsys):
    assert main(["check", "Faulty.ruta", "Untidy.ruta", "Faulty.ruta"]) == 1
    out = capsys.readouterr().out
    assert re.findall(r"Faulty.ruta:(\d+):\d+: (\w+)", out) == [("2", "warning"), ("3", "warning"), ("4", "error")]
    assert '    CW{-> Nmae};\n          ^^^^\n    Did you mean "Name"?' in out
    assert out.endswith("1 error, 2 warnings found.\n")


def test_check_is_strict(capsys):
    assert main(["check", "Untidy.ruta"]) == 0
    assert capsys.readouterr().out == "No problems found.\n"
    Path("Warned.ruta").write_text("DECLARE T; BREAK{-> T};")
    assert main(["check", "Warned.ruta"]) == 1


def test_json_also_has_syntax_errors_and_missing_files(capsys):
    Path("Old.ruta").write_text("DECLARE T;\nCW+{-> };\n(CW SW)[2]{-> T};")
    assert main(["check", "--json", "Gone.ruta", "Old.ruta", "Faulty.ruta"]) == 1
    records = json.loads(capsys.readouterr().out)
    assert [each["code"] for each in records[:3]] == ["cannot-load", "syntax", "old-syntax"]
    place = {key: records[4][key] for key in ("file", "line", "column", "end_line", "end_column")}
    assert place == {"file": "Faulty.ruta", "line": 3, "column": 7, "end_line": 3, "end_column": 11}


def test_format_prints_checks_and_writes(capsysbinary):
    assert main(["format", "Untidy.ruta"]) == 0
    assert capsysbinary.readouterr().out == TIDY
    assert main(["format", "--check", "Untidy.ruta"]) == 1
    assert Path("Untidy.ruta").read_bytes() == UNTIDY
    assert main(["format", "--write", "."]) == 0
    assert Path("Untidy.ruta").read_bytes() == TIDY
    assert main(["format", "--check", "."]) == 0


def test_format_leaves_a_broken_script_and_goes_on(capsys):
    Path("Broken.ruta").write_text("CW{-> ")
    Path("Latin.ruta").write_bytes(b'"\xe9" ;')
    assert main(["format", "--write", "Broken.ruta", "Latin.ruta", "Untidy.ruta"]) == 1
    assert re.search(r"Broken.ruta:1.*Latin.ruta:1: is not utf-8", capsys.readouterr().err, re.DOTALL)
    assert (Path("Broken.ruta").read_text(), Path("Untidy.ruta").read_bytes()) == ("CW{-> ", TIDY)
    assert main(["format", "--write", "Latin.ruta", "--encoding", "latin-1"]) == 0
    assert Path("Latin.ruta").read_bytes() == b'"\xe9";\n'


def codes_in(tree):
    """The hyphenated constants that are passed to a function which reports something."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            if re.search(r"Diagnostic|warn|error|fail|unexpected|note|refus|report|finding", name, re.I):
                for each in (part for argument in node.args[:3] for part in ast.walk(argument)):
                    if isinstance(each, ast.Constant) and re.fullmatch(r"[a-z]+(-[a-z]+)+", str(each.value)):
                        yield each.value


def test_the_manual_lists_every_code():
    trees = (ast.parse(each.read_text(encoding="utf-8")) for each in (ROOT / "cas_ruta").rglob("*.py"))
    used = {code for tree in trees for code in codes_in(tree)}
    listed = set(re.findall(r"`([a-z-]+)`", (ROOT / "docs" / "checking.md").read_text(encoding="utf-8")))
    assert {"missing-semicolon", "old-syntax", "unknown-type", "skipped-text"} <= used
    assert used - listed == set()


def test_check_passes_over_the_warnings_that_are_ignored_but_no_error(capsys):
    Path("Weighed.ruta").write_text('DECLARE SIZE; CW " " CW{-> SIZE};')
    assert main(["check", "--ignore", "java-syntax", "Weighed.ruta"]) == 1
    assert re.findall(r"\[([\w-]+)\]", capsys.readouterr().out) == ["invisible"]
    assert main(["check", "Weighed.ruta", "--ignore", "java-syntax,invisible"]) == 0
    assert main(["check", "Faulty.ruta", "--ignore", "unknown-condition"]) == 1
    assert "[unknown-condition]" in capsys.readouterr().out
    Path("a.txt").write_text("Ada")
    assert main(["run", "Weighed.ruta", "a.txt", "--ignore", "java-syntax"]) == 0
    shown = capsys.readouterr().err
    assert "[invisible]" in shown and "[java-syntax]" not in shown
