"""What the commands that report on documents share: how they read them, and the three forms of output."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Callable, Sequence
from typing import Any

from cas_ruta.analysis import html
from cas_ruta.analysis.annotated import annotated_texts
from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.evaluation.comparing import gold_types
from cas_ruta.cli.console import console
from cas_ruta.cli.scripts import load_optional
from cas_ruta.compilation import Compiler
from cas_ruta.errors import RutaError


def reading_options(options: argparse.Namespace, *protected: str) -> dict[str, Any]:
    """For `Corpus`. `protected` are further files that are no documents."""
    return {
        "view": options.view,
        "encoding": options.encoding,
        "input_format": options.input_format,
        "include": options.include,
        "protected": [*_script_files(options), *protected],
        "output": getattr(options, "output", None),
        "progress": console.progress,
    }


def _script_files(options: argparse.Namespace) -> list[str]:
    return [*filter(None, [options.script]), *options.typesystem]


def open_corpora(
    options: argparse.Namespace, inputs: Sequence[str], gold: Sequence[str] | None, *protected: str
) -> tuple[Corpus, Corpus | None]:
    """The script, if there is one, annotates the inputs. They are put in the order of the gold documents."""
    compiler, reading = load_optional(options).compiler, reading_options(options, *protected)
    compiler.raise_certain_errors()
    right = Corpus(gold, compiler, **reading).labelled(options.types) if gold else None
    corpus = Corpus(inputs, compiler, runs_rules=bool(options.script), **reading)
    refuse_to_replace(options.html, corpus)
    if right:
        right.is_gold = True
        refuse_to_replace(options.html, right)
        corpus.align_with(right)
        if options.script and any(map(right.plan.is_input, corpus.paths)):  # It must not see the answers.
            corpus.is_gold = True
            corpus.hidden_types = options.types or gold_types(annotated_texts(right, view=options.view))
    return corpus, right


def open_corpus(options: argparse.Namespace) -> Corpus:
    return open_corpora(options, options.inputs, None)[0]


def open_for_learning(options: argparse.Namespace, compiler: Compiler | None = None) -> tuple[Corpus, Corpus | None]:
    """The gold and the test documents. What would spoil the result is refused before the long work."""
    gold, test = (
        Corpus(each, compiler, include=options.include, protected=_script_files(options)) if each else None
        for each in (options.gold, options.test)
    )
    assert gold
    if options.output and os.path.isdir(options.output):
        raise RutaError(f"{options.output}: is a folder, but the output is one file")
    for each in filter(None, (gold, test)):
        refuse_to_replace(options.output, each)
    if seen := [each for each in (test.paths if test else ()) if gold.plan.is_input(each)]:
        console.warn([f"{seen[0]}: is a test document, but is learnt from too, so the scores will be too high"])
    return gold, test


def search_paths(options: argparse.Namespace) -> list[str]:
    """For a query or a constraint, which has one path for all kinds of file."""
    return [*options.resource_path, *options.script_path, *options.descriptor_path]


def refuse_to_replace(path: str | None, corpus: Corpus) -> None:
    if path and corpus.plan.is_input(path):
        raise RutaError(f"{path}: is an input, and the result would replace it; write elsewhere")


def present(result: Any, options: argparse.Namespace, text: Callable[[], str] | None) -> None:
    if options.html:
        html.save(options.html, result.to_html())
    if options.json:
        console.result(json.dumps(result.to_json()))
    elif text:
        console.result(text())
