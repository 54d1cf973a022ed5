"""Holds the modules and the docs to the list in docs/api.md."""

import re
from collections import defaultdict
from importlib import import_module
from importlib.resources import files

import pytest
from examples import PAGES, ROOT

from cas_ruta import MissingExtraError

_ROWS = re.findall(r"^\| `(cas_ruta[\w.]*)` \| (.*?) \|", (ROOT / "docs" / "api.md").read_text("utf-8"), re.MULTILINE)
PUBLIC = defaultdict(list)
for _module, _names in _ROWS:
    PUBLIC[_module] += re.findall(r"`(\w+)`", _names)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_module_exports_what_is_listed(name):
    try:
        module = import_module(name)
    except MissingExtraError as error:
        pytest.skip(f"needs {error.name}")
    assert sorted(module.__all__) == sorted(PUBLIC[name])
    assert all(hasattr(module, each) for each in module.__all__)


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("docs/examples/*.ipynb")], ids=lambda page: page.name)
def test_the_docs_import_only_what_is_listed(page):
    text = page.read_text(encoding="utf-8")
    imports = re.findall(r"from (cas_ruta[\w.]*) import (\([^)]*|[\w, ]+)", text)
    used = {(module, each) for module, names in imports for each in re.findall(r"\w+", re.sub(r" as \w+", "", names))}
    assert {(module, each) for module, each in used if each not in PUBLIC.get(module, ())} == set()
    assert set(re.findall(r"\bimport (cas_ruta[\w.]*)", text)) <= set(PUBLIC)


def test_the_package_says_that_it_is_typed():
    assert files("cas_ruta").joinpath("py.typed").is_file()
