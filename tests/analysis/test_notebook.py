import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import nbformat
import pytest
from command_line import covered, load, write
from IPython.core.completer import provisionalcompleter
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient
from traitlets.config import Config

from cas_ruta import Ruta

TOUR = Path(__file__).parents[2] / "docs" / "examples" / "tour.ipynb"
NAMES = 'DECLARE Name (STRING kind); CW{-> CREATE(Name, "kind" = "first")};'


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # A shell puts its own there.
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_line_magic("load_ext", "cas_ruta")
    return shell


@pytest.fixture
def cell(shell):
    return lambda body, line="": shell.run_cell_magic("ruta", line, body)


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(TOUR.parents[2]))
    notebook = NotebookClient(nbformat.read(TOUR, 4), resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output["data"] for each in notebook.cells for output in each.get("outputs", ())]
    assert "Anna Berg</span>" in outputs[0]["text/html"]
    assert outputs[-1]["text/plain"] == "0.5"


def test_importing_the_package_loads_nothing_for_notebooks():
    code = "import sys, cas_ruta; print([m for m in ('IPython', 'pandas', 'cas_ruta.analysis') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_document_and_its_types_carry_over(shell, cell):
    shell.run_line_magic("documentText", "Anna's {1 + 1} Berg")
    cell(NAMES)
    result = cell("DECLARE Name Last; Name{-> Last} _{-PARTOF(ANY)};")
    assert covered(result.cas, "Anonymous.Last") == ["Berg"]
    assert result.cas.sofa_string == "Anna's {1 + 1} Berg"
    assert repr(cell("%resetCas\nNUM{-> Last} SPECIAL NUM;")) == "Anna's {<Last>1</Last> + 1} Berg"


def test_a_cell_can_be_edited_and_run_again(cell):
    cell('%documentText "Anna"\n' + NAMES)
    result = cell('%resetCas\nDECLARE Name (INT kind); CW{-> CREATE(Name, "kind" = 1)};')
    assert result.to_dataframe()["kind"].tolist() == [1]


def test_a_frame_has_references_as_text_and_follows_paths(cell):
    result = cell('%documentText "😀 Anna"\n' + NAMES + 'DECLARE Pair (Name who); Name{-> CREATE(Pair, "who" = Name)};')
    frame = result.to_dataframe("Pair", features=["who", "who.kind"])
    assert frame[["document", "begin", "who", "who.kind"]].to_numpy().tolist() == [["document 1", 2, "Anna", "first"]]
    assert result.to_dataframe()["who"].dropna().tolist() == ["Anna"]


def test_a_failed_cell_changes_nothing_and_names_its_line(cell):
    cell('%documentText a.txt de "Anna"\n' + NAMES)
    with pytest.raises(UsageError, match="cell:3:"):
        cell('%documentText "Other"\n\nCW{-> Nmae};')
    result = cell("// nothing")
    assert (result.texts[0].name, result.cas.document_language) == ("a.txt", "de")
    assert covered(result.cas, "Anonymous.Name") == ["Anna"]


def test_python_variables_go_in_and_out(shell, cell):
    cas = Ruta("DECLARE Number; NUM{-> Number};", name="Numbers").process("😀 Anna 12")
    shell.user_ns["documents"] = [cas, "Berg"]
    assert cell("%displayMode none\nDECLARE Name; CW{-> Name} Number;", "documents -o result") is None
    assert [covered(each, "Anonymous.Name") for each in shell.user_ns["result"].cases] == [["Anna"], []]
    assert not cas.typesystem.contains_type("Anonymous.Name")


@pytest.mark.parametrize("file", ["a b.xmi", "a b.json"])
def test_documents_scripts_and_types_are_saved_and_loaded(shell, cell, file):
    cell(f'%documentText "Anna 1"\n%writescript rules/Names.ruta\n%saveTypeSystem types.xml\n{NAMES}')
    shell.run_line_magic("saveCas", f'"{file}"')
    result = cell(f'%loadTypeSystem types.xml\n%loadCas "{file}"\n%scriptDir rules\nSCRIPT Names; CALL(Names);')
    assert covered(result.cas, "Names.Name") == ["Anna", "Anna"]


def test_a_folder_gives_files_and_a_table(cell):
    write({"in/a.txt": "Anna =1", "in/b.txt": "Berg", "lists/names.txt": "Berg"})
    magics = "%inputDir in\n%outputDir out\n%displayMode CSV\n%csvConfig Name kind end\n%saveCSV names.csv\n"
    assert "<td>Berg</td>" in cell(magics + NAMES)._repr_html_()
    assert covered(load("out/a.txt.xmi"), "Anonymous.Name") == ["Anna"]
    assert Path("names.csv").read_text().splitlines()[1] == f'"{Path("in/a.txt")}","Anna","first",4'
    result = cell("%resourceDir lists\n%csvConfig -Name begin\nWORDLIST L = 'names.txt'; MARKFAST(Name, L);")
    assert result.to_dataframe().to_dict("list") == {"document": [str(Path("in/b.txt"))], "begin": [0]}


def test_parameters_and_shown_types(cell):
    magics = '%documentText "a b"\n%configParams --defaultFilteredTypes=[]\n%dynamicHtmlAllowedTypes Gap\n'
    assert repr(cell(magics + "DECLARE Gap, Word; SW{-> Word} SPACE{-> Gap};")) == "a<Gap> </Gap>b"


def test_gold_annotations_stay_for_the_next_try(cell):
    cell('%documentText "Anna met Berg"\n' + NAMES)
    assert cell('%evalTypes Name\n"Anna"{-> Name};').evaluation.micro.recall == 0.5
    assert cell("%evalTypes Name\nCW{-> Name};").evaluation.micro.f1 == 1


def test_names_are_completed_and_described(shell, cell, capsys):
    cell(NAMES)
    for typed, expected in [("CW{-> MARKF", "MARKFAST"), ("Nam", "Name"), ("%inputD", "%inputDir")]:
        code = f"%%ruta\n{typed}"
        with provisionalcompleter():
            found = [code[: each.start] + each.text for each in shell.Completer.completions(code, len(code))]
        assert any(each.endswith(expected) and each.startswith(code) for each in found), found
    shell.run_line_magic("rutaHelp", "MARK")
    assert "action MARK(type" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("%inputdir x", "", 'Did you mean "inputDir"'),
        ("%loadCas", "", "usage: %loadCas FILE"),
        ("%loadCas none.xmi", "", "none.xmi: cannot be read"),
        ("%displayMode fancy", "", "not one of NONE"),
        ("%saveCas a.xmi", "", "there are 0"),
        ("%evalTypes Name", "", "that has rules"),
        ("CW;", "nothing", 'no Python variable "nothing"'),
    ],
)
def test_mistakes_show_without_a_traceback(cell, body, line, message):
    with pytest.raises(UsageError, match=message):
        cell(body, line)


def test_the_cell_in_the_manual(shell):
    page = (TOUR.parents[1] / "notebooks.md").read_text("utf-8")
    shell.run_cell(dedent(re.search(r"^    %%ruta.*\n(    .*\n)+", page, re.MULTILINE)[0])).raise_error()
    assert list(shell.user_ns["result"].to_dataframe("Name")["text"]) == ["Anna Berg"]
