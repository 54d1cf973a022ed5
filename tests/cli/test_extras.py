"""Whatever needs an extra says how to install it."""

import re
import subprocess
import sys
import tomllib

import pytest
from command_line import write
from examples import ROOT

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
ABSENT = "IPython anyio fastapi lsprotocol nicegui pandas pydantic pygls pyspark scipy sklearn spacy starlette uvicorn"


def without_extras(code):
    blocked = f"import sys; sys.path.insert(0, {str(ROOT)!r}); sys.modules.update(dict.fromkeys({ABSENT.split()}))"
    return subprocess.run([sys.executable, "-c", f"{blocked}\n{code}"], capture_output=True, text=True)


def libraries_of(extra):
    named = [re.match(r"([\w-]+)(?:\[(\w+))?", each).groups() for each in EXTRAS[extra]]
    return set().union(*(libraries_of(other) if name == "cas-ruta" else {name} for name, other in named))


def assert_advises(message, extra):
    found = re.search(rf"needs \w+, which comes with cas-ruta\[{extra}\]\. To install that, run\n    (.*)\n$", message)
    assert found and sys.executable in found[1], message
    assert f'"{ROOT}[{extra}]"' in found[1] or set(re.findall(r' "([\w-]+)', found[1])) == libraries_of(extra)


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("serve Main.ruta --port 0", "server"),
        ("workbench --port 0 --no-browser", "workbench"),
        ("lsp", "lsp"),
        ("train gold --types Name -o names.crf", "crf"),
        ("tag names.crf a.txt", "crf"),
    ],
)
def test_commands(line, extra, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"Main.ruta": "CW;"})
    done = without_extras(f"from cas_ruta.cli import main; sys.exit(main({line.split()}))")
    assert done.returncode == 1 and done.stderr.startswith("error: ")
    assert_advises(done.stderr, extra)


@pytest.mark.parametrize(
    ("module", "extra"),
    [("integrations.spark", "spark"), ("integrations.spacy", "spacy"), ("consistency.crf", "crf")],
)
def test_imports(module, extra):
    done = without_extras(f"try:\n import cas_ruta.{module}\nexcept ImportError as error:\n print(error)")
    assert_advises(done.stdout, extra)


def test_the_notebook_extension():
    assert_advises(without_extras("import cas_ruta; cas_ruta.load_ipython_extension(None)").stderr, "notebook")
