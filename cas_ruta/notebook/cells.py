"""Runs a cell: its magics, then its rules, then what it is to save."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from cas_ruta.analysis import AnnotatedText, evaluate
from cas_ruta.analysis.annotated import check_type_names, take_out
from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.documents import numbered
from cas_ruta.api import Ruta
from cas_ruta.cas import Document, TypeSystem
from cas_ruta.compilation import Recipe
from cas_ruta.errors import RutaError, Source
from cas_ruta.formats.descriptors import Descriptor, typesystem_xml
from cas_ruta.formats.files import write_atomically
from cas_ruta.formats.tables import csv_lines
from cas_ruta.notebook import directives
from cas_ruta.notebook.results import Result
from cas_ruta.notebook.state import Cell, Kept, State

_MAGIC = re.compile(r"\s*%(\w+)(.*)")


def read_magics(cell: Cell, body: str) -> str:
    """Applies the magics at the top, and gives the rules on the lines where they were written."""
    lines = body.split("\n")
    for number, line in enumerate(lines):
        if found := _MAGIC.match(line):
            directives.apply(cell, found[1], found[2])
            lines[number] = ""
        elif line.strip() and not line.lstrip().startswith("//"):
            break
    return "\n".join(lines)


def run_cell(cell: Cell, rules: str) -> Result:
    state = cell.state
    if not rules.strip() and (cell.script_file or cell.evaluated_types):
        raise RutaError("%writescript and %evalTypes belong at the top of a %%ruta cell that has rules")
    ruta = _compile(cell, rules)
    state.learn(ruta.program.schema.typesystem.merged)
    gold, texts, kept = [], [], []
    for place, (document, annotate) in enumerate(_documents(cell, ruta)):
        if cell.evaluated_types:
            gold.append(take_out(document, cell.evaluated_types))
        annotate(document)
        texts.append(replace(AnnotatedText.of(document), name=numbered(document.name, place)))
        kept.append((Kept.of(document), document.typesystem))
    if not kept and rules.strip():
        cell.warnings.append("warning: there is no document yet; give one with %documentText, %loadCas or %inputDir")
    check_type_names(state.shown_types, texts)
    evaluation = evaluate(gold, texts, cell.evaluated_types) if gold else None
    result = Result(ruta, texts, evaluation, kept, state)
    _save(cell, rules, result, kept)
    if not state.input_dir and not evaluation:  # The gold annotations stay for the next try.
        state.documents = tuple(each for each, _ in kept)
    return result


def _compile(cell: Cell, rules: str) -> Ruta:
    """A cell's own declarations replace earlier ones of the same name, so that it can be edited and run again."""
    state = cell.state
    source, name = Source("cell", rules), Path(cell.script_file).stem if cell.script_file else None
    options = {"name": name, "parameters": state.parameters, **state.search_paths()}
    own = {each.name for each in Recipe.of(source, **options).declared_types()}
    earlier = Descriptor([each for each in state.types.values() if each.name not in own])
    return Ruta(source, earlier, raise_errors=False, **options)


def _documents(cell: Cell, ruta: Ruta) -> Iterator[tuple[Document, Callable[[Document], None]]]:
    """Each with what annotates it."""
    state = cell.state
    if not state.input_dir:
        runner = ruta.runner
        cell.warnings += map(str, ruta.warnings)
        for kept in state.documents:
            with closing(kept.open(runner.program.schema.typesystem)) as document:
                yield document, runner.run
        return
    ruta.compiler.raise_certain_errors()
    corpus = Corpus(state.input_dir, ruta.compiler, output=state.output_dir)
    write = corpus.writer(state.output_dir, state.overwrite) if state.output_dir else None
    for path in corpus.paths:
        document, runner = corpus.read(path)
        with closing(document):
            yield document, partial(corpus.run, runner)
            if write:
                write(document)
    cell.warnings += corpus.warnings


def _save(cell: Cell, rules: str, result: Result, kept: list[tuple[Kept, TypeSystem]]) -> None:
    if cell.cas_file and len(kept) != 1:
        raise RutaError(f"%saveCas writes one document, but there are {len(kept):,}; for a folder, use %outputDir")
    if cell.cas_file:
        write_atomically(cell.cas_file, _serialised(*kept[0], cell.cas_file, cell.state))
    if cell.script_file:
        write_atomically(cell.script_file, rules.lstrip("\n").encode())
    if cell.typesystem_file:
        typesystem = kept[0][1] if kept else result.ruta.program.schema.typesystem
        write_atomically(cell.typesystem_file, typesystem_xml(typesystem.merged))
    if cell.csv_file:
        write_atomically(cell.csv_file, csv_lines(result.table()))


def _serialised(kept: Kept, typesystem: TypeSystem, file: str, state: State) -> bytes:
    if {".json": "JSON", ".xmi": "XMI"}.get(Path(file).suffix.lower(), state.serial_format) == "XMI":
        return kept.xmi
    from cas_ruta.formats.json_cas import write_json

    with closing(kept.open(typesystem)) as document:
        return write_json(document)
