"""Holds all commands to the rules of docs/command-line.md."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

import pytest
from command_line import cas_ruta, start, write
from examples import PAGES, ROOT

from cas_ruta.cli import COMMANDS, console, parse, parser_of
from cas_ruta.errors import TRACEBACK_VARIABLE

RULES = "DECLARE Name;\nCW{-> Name};\n"
# For each command, arguments that work in the prepared folder.
WORKING = {
    "run": "Main.ruta gold",
    "convert": "gold -o out --format json",
    "explain": "Main.ruta gold",
    "view": "gold",
    "query": "Name gold",
    "evaluate": "gold gold",
    "test": "Main.ruta gold",
    "cde": "gold -c Expected.ruta",
    "learn": "gold --types Name --algorithm whisk",
    "train": "gold --types Name --model linear --folds 2",
    "tag": "names.crf gold",
    "check": "Main.ruta",
    "format": "Main.ruta",
    "descriptors": "Main.ruta -o out",
    "cookbook": "",
}
SERVING = {"serve": "Main.ruta --port 0", "workbench": "gold --port 0 --no-browser", "lsp": ""}
LINES = WORKING | SERVING
ON_DOCUMENTS = [name for name, line in WORKING.items() if "gold" in line]
ON_SCRIPTS = [name for name, line in WORKING.items() if "Main.ruta" in line]
PRINTING = [name for name in WORKING if name != "convert"]
MANUAL = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("prepared"))
        texts = {"texts/a.txt": "so Ada met Bo here", "texts/more/b.txt": "and Cy saw Di there"}
        write({"project/Main.ruta": RULES, "Main.ruta": RULES, "Expected.ruta": "Name{CONTAINS(CW)};", **texts})
        assert cas_ruta("run", "Main.ruta", "texts", "-o", "gold").status == 0
        cas_ruta("train", "gold", "--types", "Name", "--model", "linear", "-o", "names.crf")
    return folder


@pytest.fixture(autouse=True)
def folder(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "work"))
    monkeypatch.setenv(TRACEBACK_VARIABLE, "1")


def words(command, old="", new=""):
    if command in ("train", "tag"):
        pytest.importorskip("sklearn_crfsuite")
    return [command, *(new if each == old else each for each in LINES[command].split())]


def options_of(command):
    return [each for each in parser_of(command)._actions if each.option_strings]


def test_the_tables_are_complete():
    assert set(LINES) == set(COMMANDS) == set(re.findall(r"^\| \[`(\w+)`\]", MANUAL, re.MULTILINE))


def test_an_option_is_the_same_in_every_command():
    """A note in brackets may follow the help. Only the output may be a file here and a folder there."""
    forms, users = defaultdict(set), defaultdict(set)
    for command in COMMANDS:
        for each in options_of(command):
            assert each.help and (each.metavar or each.choices or each.nargs == 0), (command, each)
            value = each.metavar in ("FILE", "FOLDER") if each.dest == "output" else each.metavar
            for flag in each.option_strings:
                forms[flag].add((*each.option_strings, value, each.nargs, str(each.choices), each.help.split(" (")[0]))
                users[flag].add(command)
    assert {flag: each for flag, each in forms.items() if len(each) > 1} == {}
    shared = [flag for flag, commands in users.items() if len(commands) > 1 and flag != "-h"]
    assert [each for each in shared if not re.search(rf"`{each}\b", MANUAL)] == []


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_the_examples_in_the_help_are_valid(command):
    result = cas_ruta(*command, "--help")
    assert (result.status, result.err) == (0, "") and result == cas_ruta("help", *command)
    examples = [each[1:] for each in map(shlex.split, re.findall(r"^  cas-ruta .*", result.out, re.MULTILINE))]
    assert examples and all(each[: len(command)] == command for each in examples)
    for each in examples:
        assert "--help" in each or parse(each)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_in_the_docs_are_valid(page):
    """Those that are set off from the prose, except for synopses."""
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for line in re.findall(r"^(?: {4})?(?:\$ )?cas-ruta ([a-z]+ .*)", text, re.MULTILINE):
        if not re.search(r"\.\.\.|\[-|\$\(|--help", line):
            arguments = shlex.split(re.split(r" (?:[|>]|2>|&&)", line)[0], comments=True)
            assert parse(arguments), line


@pytest.mark.parametrize("command", WORKING)
def test_results_go_to_standard_output(command):
    result = cas_ruta(*words(command))
    assert result.status == 0 and bool(result.out) == (command in PRINTING) and "\r" not in result.err


@pytest.mark.parametrize("command", ON_DOCUMENTS)
def test_progress_is_for_terminals_unless_quiet(command, monkeypatch):
    monkeypatch.setattr(sys.modules[type(console).__module__], "_SECONDS_BEFORE_BAR", 0)
    assert "\r" in cas_ruta(*words(command), terminal=True).err
    assert re.fullmatch("(warning: .*\n)*", cas_ruta(*words(command), "-q", terminal=True).err)


@pytest.mark.parametrize("command", ON_DOCUMENTS)
def test_documents_are_chosen_alike(command):
    write({"gold/notes.md": b"\xff"})
    assert cas_ruta(*words(command), "--include", "*.XMI").status == 0
    assert cas_ruta("convert", "gold", "-o", "json", "--format", "json", "--include", "*.xmi").status == 0
    assert cas_ruta(*words(command, "gold", "json")).status == 0


@pytest.mark.parametrize("script", ["project", "out/MainEngine.xml"])
@pytest.mark.parametrize("command", ON_SCRIPTS)
def test_a_project_or_descriptor_stands_for_a_script(command, script):
    assert cas_ruta(*words("descriptors")).status == 0
    result = cas_ruta(*words(command, "Main.ruta", script))
    assert result.status == 0, result.err


@pytest.mark.parametrize("command", [each for each in LINES if each not in ("lsp", "check", "cookbook")])
def test_a_missing_file_is_an_error_with_status_1(command):
    if command == "serve":
        pytest.importorskip("fastapi")
    result = cas_ruta(*words(command, "gold" if "gold" in LINES[command] else "Main.ruta", "absent"))
    assert (result.status, result.out) == (1, "") and re.search("^error: absent: ", result.err, re.MULTILINE)


@pytest.mark.parametrize("command", COMMANDS)
def test_misspellings_get_a_suggestion(command):
    flag = max((each.option_strings[-1] for each in options_of(command)), key=len)
    for arguments, meant, help in (
        ([command + "x"], command, "cas-ruta"),
        ([command, flag[:4] + flag[5:]], flag, f"cas-ruta {command}"),
    ):
        status, out, err = cas_ruta(*arguments)
        assert (status, out) == (2, "")
        assert re.fullmatch(rf'error: there is no .*\. Did you mean "{meant}"\?\nSee {help} --help\.\n', err)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Main.ruta texts", 'Did you mean "run Main.ruta"?'),
        ("run Main.ruta texts --json", 'Did you mean "--format json"?'),
        ("run Main.ruta texts --type Name", 'Did you mean "--keep-type"?'),
        ("run Main.ruta texts --format cvsv", "is not one of xmi, json, csv, jsonl, text"),
        ("run Main.ruta texts --time-limit -1", "is not a number of seconds"),
        ("view --types Name gold", "--types takes all the words after it"),
        ("test Main.ruta --types Name gold/", "Put the inputs before --types"),
        ("cde gold", "give either constraints"),
        ("lsp --main Main", "there is no option --main"),
    ],
)
def test_a_wrong_command_line_has_status_2(line, message):
    result = cas_ruta(*line.split())
    assert result.status == 2 and result.err.startswith("error: ") and message in result.err


@pytest.mark.parametrize("line", ["gold --types A B", "gold --types A,B", "--type A,B gold", "--type A gold --type B"])
@pytest.mark.parametrize("command", ["view", "cde", "learn", "train"])
def test_types_are_listed_alike(command, line):
    assert parse([command, *line.split()])[1].types == ["A", "B"]


@pytest.mark.parametrize("command", PRINTING)
def test_a_closed_pipe_gives_141(command):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*words(command), stdout=writer)
    os.close(writer)
    errors = process.communicate()[1]
    assert process.returncode == 141 and "Error" not in errors and "error" not in errors


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize("how", ["os.kill(os.getpid(), 2)", "Finaliser()", "disguised()"])
@pytest.mark.parametrize("module", ["cas_ruta.api", "cas_ruta.cli.view"])
def test_ctrl_c_during_an_import_gives_130(module, how):
    hook = f"""
import os, sys
class Finaliser:
    def __del__(self):
        os.kill(os.getpid(), {signal.SIGINT.value})
def disguised():
    try:
        os.kill(os.getpid(), {signal.SIGINT.value})
    except KeyboardInterrupt:
        raise ImportError("as from a compiled module") from None
class Finder:
    def find_spec(name, *rest):
        if name == {module!r}:
            {how}
sys.meta_path.insert(0, Finder)
"""
    write({"sitecustomize.py": hook, "cas-ruta": "from cas_ruta.cli import run_and_exit\nrun_and_exit()"})
    for program in (["-m", "cas_ruta"], ["cas-ruta"]):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(Path.cwd())])}
        done = subprocess.run([sys.executable, *program, "view", "gold"], env=environment, capture_output=True)
        assert (done.returncode, done.stderr) == (130, b"Interrupted.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize(("command", "library"), [("serve", "fastapi"), ("workbench", "nicegui"), ("lsp", "pygls")])
def test_ctrl_c_ends_a_server_with_130(command, library):
    if not find_spec(library):
        pytest.skip(f"needs {library}")
    with start(
        *words(command), stdin=subprocess.PIPE, start_new_session=True, preexec_fn=_default_interrupt
    ) as process:
        request = '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
        print(f"Content-Length: {len(request)}\r\n\r\n{request}", end="", file=process.stdin, flush=True)
        assert process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "Interrupted.\n")


def test_another_program_keeps_its_ctrl_c():
    code = "import signal, cas_ruta; assert signal.getsignal(signal.SIGINT) is signal.default_int_handler"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT, preexec_fn=_default_interrupt)


def _default_interrupt():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
