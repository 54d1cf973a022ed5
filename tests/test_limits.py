"""docs/limits.md states the limits that the code has, and they hold just below and just past."""

import os
import re
import sys
import tracemalloc
import zipfile
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest
from command_line import NAMES, cas_ruta, start, write
from serving import needs_server, serving

from cas_ruta import Ruta, RutaError
from cas_ruta.formats import sizes

PAGE = Path(__file__).resolve().parents[1] / "docs" / "limits.md"
MB = 1_000_000


def constants(module, *names):
    return [attrgetter(name)(import_module(f"cas_ruta.{module}")) for name in names]


def limits_in_code():
    """In the page's order, each by how its row begins."""
    ratio, harmless = constants("formats.files", "MAX_COMPRESSION_RATIO", "SMALL_MEMBER_BYTES")
    policy = import_module("cas_ruta.integrations.server.guard").Policy()
    request_seconds = int(*constants("cli.serve", "_TIME_LIMIT"))
    return {
        "A text": [sizes.MAX_TEXT_MB],
        "The text of a CAS": [sizes.MAX_TEXT_MB],
        "XMI": [sizes.MAX_CAS_MB],
        "A `.twl`": [sizes.MAX_TREE_MB],
        "An entry": constants("resources.compiled", "MAX_ENTRY_LENGTH"),
        "Compression": [ratio, harmless / MB],
        "Nesting of XML": constants("formats.markup", "MAX_DEPTH"),
        "Different element names": constants("formats.xmi.elements", "MAX_NAMES"),
        "Supertypes": constants("cas.typesystem", "MAX_INHERITANCE_DEPTH"),
        "A script": constants("language.lexer", "MAX_CHARACTERS"),
        "Nesting of brackets": constants("language.automaton", "MAX_NESTING"),
        "Operators": constants("language.builder", "MAX_OPERATORS"),
        "Macros": constants("engine.compiler.calls", "MAX_MACRO_DEPTH", "MAX_MACRO_USES"),
        "One rule": constants("engine.matcher.flow", "MAX_STATES"),
        "Scripts importing": constants("engine.loader", "MAX_IMPORT_DEPTH"),
        "Blocks": constants("builtins.invocation", "MAX_CALL_DEPTH"),
        "Aggregates": constants("builtins.engines.descriptors", "MAX_NESTING", "MAX_DELEGATES"),
        "Nesting of groups": constants("java.pattern_syntax.parser", "_MAX_NESTING"),
        "Classes": constants("java.pattern_syntax.characters", "_MAX_NESTING"),
        "Elements": constants("java.pattern_syntax.parser", "_MAX_COPIES"),
        "Time for the rules": [Ruta("").program.settings.time_limit],
        "Shares": constants("analysis.cde.distributions", "MAX_EXPECTATIONS"),
        "Types of a": constants("consistency.crf.states", "MAX_LABELS"),
        "[Server]": [policy.max_bytes >> 20],
        "Server: a request's type": constants("integrations.server.service", "MAX_TYPESYSTEM_CHARACTERS"),
        "Server: time": [request_seconds, *constants("integrations.server.pool", "GRACE_SECONDS")],
        "Server: requests": [policy.max_requests],
        "Server: growth": [policy.max_memory_mb],
        "[Workbench]": [each / MB for each in constants("workbench.work", "MAX_DOCUMENT_BYTES")],
        "Workbench: a file": [each / MB for each in constants("workbench.project", "MAX_EDITED_BYTES")],
        "Workbench: files": constants("workbench.project", "MAX_FILES"),
        "Workbench: time": constants("workbench.server", "TIME_LIMIT"),
        "Workbench: hits": constants("workbench.surveys", "MAX_HITS", "MAX_ERRORS"),
        "[Editors]": constants("assist.navigation", "MAX_SCRIPTS"),
    }


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(sizes.SIZE_VARIABLE, raising=False)
    write({"Main.ruta": NAMES, "a.txt": "Anna"})


def test_the_page_has_the_figures_of_the_code():
    for extra in ("fastapi", "sklearn"):
        pytest.importorskip(extra)
    table = PAGE.read_text(encoding="utf-8").partition("## ")[0]
    rows = [line.split(" | ") for line in table.splitlines() if line.startswith("| ")][2:]
    for (subject, limit, *_), (beginning, values) in zip(rows, limits_in_code().items(), strict=True):
        stated = [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", re.sub("`.*?`", "", limit))]
        assert subject.startswith(f"| {beginning}") and stated == values, subject


def macros(depth):
    chain = "".join(f"CONDITION C{each + 1}() = C{each}();" for each in range(1, depth))
    return f"CONDITION C1() = PARTOF(W); {chain} CW{{C{depth}()}};"


@pytest.mark.parametrize(
    ("rules", "limit"),
    [
        (lambda depth: f"{'(' * depth}CW{')' * depth};", 50),
        (lambda count: f"INT n; CW{{-> n = n{' + n' * count}}};", 200),
        (macros, 30),
        (lambda depth: f'CW{{REGEXP("{"(" * depth}a{")" * depth}")}};', 64),
        (lambda depth: f'CW{{REGEXP("[{"[" * depth}a{"]" * depth}]")}};', 20),
    ],
    ids=["brackets", "operators", "macros", "groups", "classes"],
)
def test_a_script_at_a_limit_runs_and_one_past_it_does_not(rules, limit):
    write({"At.ruta": rules(limit), "Past.ruta": rules(limit + 1)})
    assert cas_ruta("run", "At.ruta", "a.txt").status == 0
    past = cas_ruta("run", "Past.ruta", "a.txt")
    assert past.status == 1 and f" {limit} " in past.err


def test_a_chain_of_imports():
    write({f"S{each}.ruta": f"SCRIPT S{each + 1};" for each in range(101)} | {"S101.ruta": "CW;"})
    assert cas_ruta("run", "S1.ruta", "a.txt").status == 0
    assert "S101.ruta: scripts import each other more than 100 deep" in cas_ruta("run", "S0.ruta", "a.txt").err


@pytest.mark.parametrize(
    ("name", "megabytes", "command"),
    [
        ("big.html", 100, "run Main.ruta big.html"),
        ("big.xmi", 300, "run Main.ruta big.xmi"),
        ("big.json", 300, "run Main.ruta big.json"),
        ("big.xml", 300, "run Main.ruta a.txt --typesystem big.xml"),
        ("big.TXT", 100, "run List.ruta a.txt"),
        ("big.twl", 1000, "run List.ruta a.txt"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="needs files with holes")
def test_a_large_file_is_refused_unread(name, megabytes, command):
    write({name: "", "List.ruta": f"DECLARE A; MARKFAST(A, '{name}');"})
    os.truncate(name, megabytes * MB + 1)
    tracemalloc.start()
    try:
        result, peak = cas_ruta(*command.split()), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.status == 1 and f"{name}: is larger than the limit of {megabytes:,} MB" in result.err
    assert peak < 50 * MB


def test_the_variable_sets_the_limit_for_files_members_and_strings(monkeypatch):
    monkeypatch.setenv(sizes.SIZE_VARIABLE, "2")
    write({"at.txt": " " * (2 * MB - 4) + "Anna", "past.txt": " " * (2 * MB + 1)})
    with zipfile.ZipFile("past.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("past.txt", "past.xmi")
    assert '"Anna"' in cas_ruta("run", "Main.ruta", "at.txt").out
    for name in ("past.txt", "past.zip"):
        assert "larger than the limit of 2 MB" in cas_ruta("run", "Main.ruta", name).err
    with pytest.raises(RutaError, match="has a text larger than the limit of 2 MB"):
        Ruta(NAMES).process(" " * (2 * MB + 1))
    monkeypatch.setenv(sizes.SIZE_VARIABLE, "2GB")
    assert "must be a whole number of megabytes" in cas_ruta("run", "Main.ruta", "at.txt").err


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_a_pipe_is_read_up_to_the_limit(monkeypatch):
    monkeypatch.setenv(sizes.SIZE_VARIABLE, "1")
    for size, answer in ((MB, '"Anna"'), (MB + 1, "larger than the limit")):
        with start("run", "Main.ruta", "/dev/stdin", stdin=-1) as process:
            assert answer in "".join(process.communicate("Anna".rjust(size)))


def test_deep_nesting_is_refused_in_plain_words():
    write({"deep.xmi": "<a>" * 3000 + "</a>" * 3000, "deep.json": "[" * MB})
    assert "nests elements more than 2,048 deep" in cas_ruta("run", "Main.ruta", "deep.xmi").err
    assert "nested far deeper" in cas_ruta("run", "Main.ruta", "deep.json").err


@needs_server
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_a_request_that_needs_too_much_memory_costs_only_itself(tmp_path):
    with serving(tmp_path, NAMES, "--jobs=1", "--max-memory=100") as server:
        status, cause = server.ask("/annotate?format=jsonl", "Ada " * 2 * MB).error
        assert status == 422 and "the memory ran out" in cause
        assert server.ask("/annotate?format=jsonl", "Ada").texts == ["Ada"]


def test_sums_in_calls_that_nest_beyond_what_python_compiles():
    with pytest.raises(RutaError, match=r"nests too deeply to be compiled \[too-deep\]"):
        Ruta(f"INT n; W{{-> n = {'1 + 1 * -EXP(' * 48}1{')' * 48}}};")
