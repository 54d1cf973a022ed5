"""Convert between text, XMI and JSON CAS, or compile word lists.

The suffix of OUTPUT tells the format: .xmi, .json, .txt, .csv, .jsonl, .twl or .mtwl.
With --format, OUTPUT is a folder. XMI gets a TypeSystem.xml beside it.

examples:
  cas-ruta convert letter.xmi -o letter.json
  cas-ruta convert exports/ -o texts/ --format text
  cas-ruta convert FirstNames.txt -o FirstNames.twl
  cas-ruta convert FirstNames.txt Cities.txt -o Names.mtwl
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from cas_ruta.api import Ruta
from cas_ruta.batch.plan import Plan
from cas_ruta.batch.typefile import TypeFile
from cas_ruta.batch.writing import SUFFIXES
from cas_ruta.cli.batches import job_of, plan_of, run_batch
from cas_ruta.cli.options import BATCH, READING, add_shared
from cas_ruta.cli.parser import Parser, UsageError
from cas_ruta.errors import RutaError
from cas_ruta.formats.files import decode_text, write_atomically
from cas_ruta.formats.search import read_file

_WORD_LISTS = (".twl", ".mtwl")


def add_arguments(parser: Parser) -> None:
    add_shared(parser, "inputs", *READING)
    add_shared(parser, "--output", metavar="FILE", required=True, note="with --format, a folder")
    add_shared(parser, "--format", note="default: by the output's suffix")
    add_shared(parser, *BATCH, "--typesystem", "--descriptor-path")


def run(options: argparse.Namespace) -> int:
    plan = plan_of(options)
    suffix = os.path.splitext(options.output)[1].lower()
    if suffix in _WORD_LISTS and not options.format:
        _compile_word_lists(plan, suffix, options)
        return 0
    named = next((format for format, each in SUFFIXES.items() if each == suffix), None)
    format = options.format or named
    if format is None:
        endings = ", ".join([*SUFFIXES.values(), *_WORD_LISTS])
        raise UsageError(f"{options.output}: does not end in one of {endings}; for a folder, give --format")
    if format == named:
        plan.write_to_file(options.output)
    else:
        plan.write_to_folder(options.output, SUFFIXES[format])
    folder = os.path.dirname(options.output) if format == named else options.output
    typefile = TypeFile(folder, plan, shared=format == named) if format == "xmi" else None
    types = Ruta("", options.typesystem, descriptor_paths=options.descriptor_path).compiler
    return run_batch(job_of(types, plan, format, options, runs_rules=False), plan, typefile, options.jobs)


def _compile_word_lists(plan: Plan, suffix: str, options: argparse.Namespace) -> None:
    from cas_ruta.resources.compiled import mtwl_bytes, read_entries, twl_bytes

    plan.refuse_to_replace(options.output)
    lists: dict[str, list[str]] = {}
    for path in (task.source for task in plan.tasks):
        file = Path(path)
        if file.suffix.lower() in (*_WORD_LISTS, ".csv", ".xmi", ".json", ".zip"):
            raise RutaError(f"{path}: only plain word lists, with one entry on each line, can be compiled")
        if suffix == ".mtwl" and file.name in lists:
            raise RutaError(f"{path}: another input is named {file.name} too, and scripts tell the lists by name")
        data = decode_text(read_file(file), path, options.encoding, "--encoding").encode()
        lists.setdefault(file.name, []).extend(read_entries(data, path))
    entries = [entry for each in lists.values() for entry in each]
    write_atomically(options.output, twl_bytes(entries) if suffix == ".twl" else mtwl_bytes(lists))
