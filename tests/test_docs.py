"""Runs the examples in README.md and docs/, and keeps the generated pages current."""

import re
import subprocess
import sys
from dataclasses import fields

import examples
import pages
import pytest
from examples import PAGES, ROOT

from cas_ruta import Ruta, reference
from cas_ruta.engine import settings

ROLES = ("condition", "action", "function", "block")
# These come with extras. A page that needs a missing one is skipped.
CORE = {"cas_ruta", "cassis", "lark", "lxml", "numpy", "regex", "tqdm"}
DECLARATIONS = """
ENGINE utils.PlainTextAnnotator;
ENGINE utils.HtmlAnnotator;
DECLARE Name, Title, Place;
DECLARE Item (INT size, Annotation head);
INT count;
STRING word;
STRINGLIST words;
TYPELIST types;
BLOCK(Names) Document{} { CW{-> Name}; }
"""


def run_page(page, folder):
    """In a process of its own, since it may register extensions."""
    command = [sys.executable, "-P", pages.__file__, page]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("page", list(filter(pages.steps, PAGES)), ids=lambda page: page.name)
def test_pages(page, tmp_path):
    done = run_page(page, tmp_path)
    missing = re.search(r"^ModuleNotFoundError: No module named '(\w+)", done.stderr, re.MULTILINE)
    if done.returncode and missing and missing[1] not in CORE:
        pytest.skip(f"needs {missing[1]}")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "block",
    [
        "console\n$ echo a\nb",
        "console\n$ exit 1",
        "console\n$ exit 0  # fails",
        "pycon\n>>> 1 + 1\n3",
        "ruta from=scripts/example/Visits.ruta\nPACKAGE ex",
    ],
)
def test_a_wrong_example_is_noticed(block, tmp_path):
    (tmp_path / "page.md").write_text(f"```{block}\n```\n")
    assert "page.md:2" in run_page(tmp_path / "page.md", tmp_path).stderr


def test_the_cookbook_shows_every_recipe():
    shown = {file for _, kind, file, _ in pages.steps(ROOT / "docs" / "cookbook.md") if kind == "from"}
    assert shown == {each.relative_to(ROOT).as_posix() for each in ROOT.glob("scripts/cookbook/*.ruta")}


@pytest.mark.parametrize("example", examples.in_docs(), ids=lambda each: each.title)
def test_ruta_blocks(example, tmp_path):
    """One without a text has only to compile."""
    if example.text is None:
        assert not example.expected and not example.compile(tmp_path).program.has_errors
    else:
        assert example.expected and example.run(tmp_path) == example.expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [each for each in targets if not (page.parent / each).exists()] == []


def test_reference_pages_are_current(tmp_path):
    """`python -m cas_ruta.reference docs` renews them."""
    subprocess.run([sys.executable, "-m", "cas_ruta.reference", tmp_path], check=True)
    made = {each.name: each.read_text(encoding="utf-8") for each in tmp_path.iterdir()}
    assert made == {name: (ROOT / "docs" / name).read_text(encoding="utf-8") for name in reference.pages()}


@pytest.mark.parametrize(("role", "name"), [(role, name) for role in ROLES for name in reference.built_in_names(role)])
def test_definitions_have_examples_that_compile(role, name):
    for entry in reference.entries(role, name):
        assert entry.description
        if role == "function" and not entry.example:
            continue
        assert name in entry.example
        ruta = Ruta(DECLARATIONS + entry.example + ";" * (role != "block"), raise_errors=False)
        codes = {each.code for each in ruta.diagnostics} - {"missing-resource", "ignored-argument"}
        assert not codes, [str(each) for each in ruta.diagnostics]


def test_every_parameter_is_described():
    described = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "parameters.md").read_text(encoding="utf-8")))
    assert {
        *(settings.java_name(each.name) for each in fields(settings.Settings)),
        *settings.WITHOUT_EFFECT,
    } <= described
