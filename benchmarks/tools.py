"""Each command and entry point around the engine, on a small input and on one ten times as large."""

from __future__ import annotations

import gc
import io
import json
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import texts
from benchmarks.measuring import Bench, cpu_seconds, run_command
from benchmarks.report import Line, duration, outgrows, ratio, table
from benchmarks.scenarios import EVERYDAY_RULES, many_rules
from cas_ruta import Ruta, RutaError
from cas_ruta.assist import colouring, completion, navigation
from cas_ruta.assist.names import Names
from cas_ruta.assist.problems import problems
from cas_ruta.assist.workspace import Workspace
from cas_ruta.workers import OBJECTS_PER_COLLECTION

_NOTE = """\
CPU time, without Python's start and without sockets. Small is a text of {size:,} characters, or for the cases marked
*script* {rules:,} rules; large is ten times that. An editor's case follows an edit."""
_CHARACTERS_PER_RULE = 25
Work = Callable[[], object]


@dataclass(frozen=True)
class Project:
    """The folder has `Main.ruta`, which makes the type `wanted`, `Long.ruta` and `input/a.txt`."""

    folder: Path
    wanted: str

    @cached_property
    def ruta(self) -> Ruta:
        return Ruta.from_file(self.folder / "Main.ruta")

    @cached_property
    def text(self) -> str:
        return (self.folder / "input/a.txt").read_text("utf-8")

    @cached_property
    def gold(self) -> Path:
        run_command("run", self.folder / "Main.ruta", self.folder / "input", "-o", self.folder / "gold")
        return self.folder / "gold/a.txt.xmi"


def _command(line: str, project: Project) -> Work:
    files = {"MAIN": "Main.ruta", "LONG": "Long.ruta", "TEXT": "input/a.txt", "PAGE": "page.html"}
    given = {word: project.folder / file for word, file in files.items()} | {"XMI": project.gold}
    return partial(run_command, *(given.get(each, each) for each in line.replace("TYPE", project.wanted).split()))


def _process_cas(project: Project) -> Work:
    cas, copying = project.ruta.process(project.text), Ruta(f"DECLARE Copy; {project.wanted}{{-> Copy}};")
    return partial(copying.process, cas)


def _editor(ask: Callable[[Workspace, str, int], object], project: Project) -> Work:
    file, edits = project.folder / "Long.ruta", count()
    text = file.read_text("utf-8")
    cursor = text.rindex("-> ") + len("-> ") + 1
    return lambda: ask(Workspace({str(file): f"{text}\n// {next(edits)}"}), str(file), cursor)


def _workbench(lane: str, name: str, project: Project, **arguments: Any) -> Work:
    from cas_ruta.workbench import operations
    from cas_ruta.workbench.project import Project as Folder

    arguments |= {"type": project.wanted} if name == "why_not" else {}
    body = json.dumps({"script": "Main.ruta", "document": "input/a.txt", "arguments": arguments}).encode()
    return lambda: _expect_success(operations.perform(Folder(project.gold.parents[1].resolve()), lane, name, body))


def _server(endpoint: Any, project: Project) -> Work:
    from cas_ruta.integrations.server.messages import Call
    from cas_ruta.integrations.server.service import Service

    types = project.gold.with_name("TypeSystem.xml").read_text("utf-8")
    with_xmi = json.dumps({"cas": project.gold.read_text("utf-8"), "typesystem": types})
    call = Call(endpoint, (project.text if endpoint == "annotate" else with_xmi).encode(), "text/plain")
    service = Service(project.ruta.compiler)
    return lambda: _expect_success(service.answer(call))


def _expect_success(answer: Any) -> None:
    if answer.status != 200:
        raise RutaError(str(answer.body))


def _spacy(project: Project) -> Work:
    import spacy

    from cas_ruta.integrations.spacy.component import RutaComponent

    return partial(RutaComponent(project.ruta), spacy.blank("en").tokenizer(project.text))


def _notebook(project: Project) -> Work:
    from cas_ruta.notebook.cells import run_cell
    from cas_ruta.notebook.state import Cell, State

    def run_and_show() -> object:
        state = State(paths={"resource_paths": [str(project.folder)]})
        state.take([project.text])
        return run_cell(Cell(state), (project.folder / "Main.ruta").read_text("utf-8"))._repr_html_()

    return run_and_show


CASES: dict[str, Callable[[Project], Work]] = {
    "explain": partial(_command, "explain MAIN TEXT --html PAGE"),
    "explain --why-not": partial(_command, "explain MAIN TEXT --at 100:110 --why-not TYPE"),
    "view": partial(_command, "view XMI"),
    "view --html": partial(_command, "view XMI --html PAGE"),
    "query": partial(_command, "query CW+ XMI"),
    "test": partial(_command, "test MAIN XMI"),
    "check, script": partial(_command, "check LONG"),
    "format, script": partial(_command, "format LONG"),
    "Ruta.process, text": lambda at: partial(at.ruta.process, at.text),
    "Ruta.process, Cas": _process_cas,
    "Ruta.pipe, lines": lambda at: lambda: list(at.ruta.pipe(at.text.splitlines())),
    "Ruta.to_dataframe, lines": lambda at: partial(at.ruta.to_dataframe, at.text.splitlines(), at.wanted),
    "editor diagnostics, script": partial(_editor, lambda scripts, file, _: problems(scripts, file)),
    "editor completion, script": partial(
        _editor, lambda scripts, file, at: completion.completions(scripts.load(file), at)
    ),
    "editor hover, script": partial(_editor, navigation.occurrence_at),
    "editor colours, script": partial(
        _editor, lambda scripts, file, _: colouring.by_meaning(Names(scripts.load(file)))
    ),
    "workbench run": partial(_workbench, "live", "annotate"),
    "workbench rules": partial(_workbench, "inspect", "rules"),
    "workbench why not": partial(_workbench, "inspect", "why_not", begin=100, end=110),
    "server /annotate": partial(_server, "annotate"),
    "server /v1/process": partial(_server, "process"),
    "pipeline component": _spacy,
    "notebook cell": _notebook,
}


def run(bench: Bench) -> list[Line]:
    note = _NOTE.format(size=bench.size, rules=bench.size // _CHARACTERS_PER_RULE)
    return table("Tools", note, ["Case", "Small", "Large", "Growth"], _lines(bench))


def _lines(bench: Bench) -> Iterator[Line]:
    chosen = {f"tool {name}": case for name, case in CASES.items() if bench.wants(f"tool {name}")}
    projects = [_project(bench.work / str(size), size) for size in (bench.size, bench.size * 10) if chosen]
    for title, case in chosen.items():
        try:
            small, large = (_seconds(case(each)) for each in projects)
        except ModuleNotFoundError as error:
            yield Line([title, "", "", f"needs {error.name}"], [])
        else:
            yield Line([title, duration(small), duration(large), ratio(large, small)], outgrows("time", small, large))


def _project(folder: Path, size: int) -> Project:
    texts.write_resources(folder)
    texts.write(folder / "Main.ruta", EVERYDAY_RULES)
    texts.write(folder / "Long.ruta", many_rules(size // _CHARACTERS_PER_RULE))
    texts.write(folder / "input/a.txt", texts.prose(size))
    return Project(folder, "Person")


def _seconds(work: Work) -> float:
    """Garbage is collected as seldom as in the program."""
    usual = gc.get_threshold()
    gc.collect()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
            return cpu_seconds(work)
    finally:
        gc.set_threshold(*usual)
