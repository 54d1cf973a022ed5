"""What the commands that report on documents share: how they read them, and the three forms of output."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Sequence
from typing import Any

from cas_ruta.analysis import html
from cas_ruta.analysis.corpus import Corpus
from cas_ruta.cli.console import console
from cas_ruta.cli.scripts import load_optional
from cas_ruta.errors import RutaError


def reading_options(options: argparse.Namespace, *protected: str) -> dict[str, Any]:
    """For `Corpus`. `protected` are further files that are no documents."""
    return {
        "view": options.view,
        "encoding": options.encoding,
        "input_format": options.input_format,
        "include": options.include,
        "protected": [*filter(None, [options.script]), *options.typesystem, *protected],
        "output": getattr(options, "output", None),
        "progress": console.progress,
    }


def open_corpora(
    options: argparse.Namespace, inputs: Sequence[str], gold: Sequence[str] | None, *protected: str
) -> tuple[Corpus, Corpus | None]:
    """The script, if there is one, annotates the inputs. They are put in the order of the gold documents."""
    compiler, reading = load_optional(options).compiler, reading_options(options, *protected)
    compiler.raise_certain_errors()
    right = Corpus(gold, compiler, **reading) if gold else None
    corpus = Corpus(inputs, compiler, runs_rules=bool(options.script), **reading)
    refuse_to_replace(options.html, corpus)
    if right:
        refuse_to_replace(options.html, right)
        right.needed_types = options.types
        corpus.align_with(right)
    return corpus, right


def open_corpus(options: argparse.Namespace) -> Corpus:
    return open_corpora(options, options.inputs, None)[0]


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
