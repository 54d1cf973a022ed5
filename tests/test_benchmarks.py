"""The benchmark covers the language, its cases do real work, and it flags what it should."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import constructs, report, texts, tools
from benchmarks.cases import CASES
from cas_ruta import Ruta
from cas_ruta.cas import Document
from cas_ruta.engine import registry
from cas_ruta.formats.tables import annotation_rows

ROOT = Path(__file__).resolve().parents[1]
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs wait4")


@pytest.fixture(scope="module")
def resources(tmp_path_factory):
    constructs.prepare(folder := tmp_path_factory.mktemp("resources"))
    return folder


def benchmark(*arguments):
    command = [sys.executable, "-m", "benchmarks", "--size", "500", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def rows_of(done):
    assert done.returncode == 0, done.stderr
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in done.stdout.splitlines() if line[:1] == "|")
    return {title: cells for title, *cells in rows if title not in ("Case", "---")}


@pytest.mark.parametrize("role", ["condition", "action", "block"])
def test_each_built_in_name_has_a_case_that_uses_it(role):
    built_in = {name for name in registry.names(role) if registry.forms(role, name)[0].is_built_in}
    covered = {case.name for case in CASES if case.kind == role and case.name in re.findall(r"\w+", case.rules)}
    assert built_in and built_in == covered


def test_each_quantifier_has_a_case():
    covered = {case.name for case in CASES if case.kind == "quantifier" and case.name in case.rules}
    assert covered == {symbol + mood for symbol in ("?", "*", "+", "[2,4]") for mood in ("", "?")}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_a_case_changes_the_document(case, resources):
    def result(rules):
        ruta = Ruta(rules, resource_paths=[resources])
        document = Document.from_text(texts.prose(5000), ruta.program.schema.typesystem)
        ruta.runner.run(document)
        return list(annotation_rows(document))

    assert result(case.script) != result(case.preparation)


def test_the_text_depends_on_its_seed_alone():
    generate = texts.prose.__wrapped__
    assert generate(2000) == generate(2000) != generate(2000, seed=1)
    assert 2000 <= len(generate(2000)) < 2400
    assert len({texts.word(number) for number in range(20_000)}) == 20_000


def test_only_losses_and_steep_growth_are_flagged():
    assert report.slower("here", 0.2, 0.1) == ["slower than Java here: 200.0 ms against 100.0 ms"]
    assert not report.slower("here", 0.1, 0.2) and not report.slower("here", 0.1, None)
    assert report.outgrows("time", 0.1, 10)
    assert not report.outgrows("time", 0.1, 1.2)
    assert not report.outgrows("time", 0.1, 10, expected=100)
    assert not report.outgrows("time", 0.00001, 0.001)


@needs_posix
def test_words_choose_cases_and_java_is_optional():
    rows = rows_of(benchmark("--no-java", "partofneq", "word list", "start-up", "two jobs"))
    assert list(rows) == [
        "condition PARTOFNEQ",
        "large word list, 5,000 entries",
        "large word list, 50,000 entries",
        "start-up",
        "two jobs, 100 documents of 10 kB",
    ]
    assert all(re.fullmatch(r"[\d.]+ m?s", cells[0]) for cells in rows.values())


def test_each_tool_is_timed():
    rows = rows_of(benchmark("--no-java", "tool"))
    assert list(rows) == [f"tool {name}" for name in tools.CASES]
    assert all(re.fullmatch(r"[\d.]+ m?s", cells[1]) or cells[2].startswith("needs") for cells in rows.values())


def test_a_word_that_names_no_case_is_refused():
    done = benchmark("--no-java", "nonsense")
    assert done.returncode == 2 and "no case has nonsense" in done.stderr


def test_spacy_finds_the_same_spans():
    pytest.importorskip("spacy")
    rows = rows_of(benchmark("--no-java", "spacy"))
    assert [(int(cells[-3]) > 0, cells[-2]) for cells in rows.values()] == [(True, "same")] * 2


@needs_posix
def test_results_are_compared_with_java(shared):
    done = benchmark("GATHER")
    if "Java Ruta is left out" in done.stderr:
        pytest.skip("needs Java Ruta")
    assert rows_of(done)["action GATHER"][-2] == "same"
