"""Lay scripts out in one style, and keep their comments. Without --write or --check, the result is printed.

examples:
  cas-ruta format Main.ruta
  cas-ruta format --write script/
"""

from __future__ import annotations

import argparse
from pathlib import Path

import cas_ruta.builtins  # noqa: F401
from cas_ruta.cli.console import console
from cas_ruta.cli.options import add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.engine import registry
from cas_ruta.errors import InputError, RutaError, ScriptError, Source
from cas_ruta.formats.files import decode_text, write_atomically
from cas_ruta.formats.search import read_file, scripts_below
from cas_ruta.language.formatter import format_script
from cas_ruta.projects import open_project


def add_arguments(parser: Parser) -> None:
    add_shared(parser, "scripts", type=Path, note="of a folder, all scripts")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="replace each script that would change")
    mode.add_argument("--check", action="store_true", help="name each script that would change, and fail if any would")
    add_shared(parser, "--encoding")


def run(options: argparse.Namespace) -> int:
    status = 0
    for file in [each for path in options.scripts for each in _scripts(path)]:
        try:
            before = read_file(file)
            after = _formatted(Source(str(file), decode_text(before, str(file), options.encoding)), options.encoding)
            if not (options.write or options.check):
                console.result(after)
            elif after != before and options.write:
                write_atomically(file, after)
                print(f"{file}: formatted")
            elif after != before:
                print(f"{file}: would be formatted")
                status = 1
        except RutaError as error:
            console.error(error)
            status = 1
    return status


def _scripts(path: Path) -> list[Path]:
    if path.suffix.lower() == ".xml" and (script := Path(open_project(path).source.name)) != path:
        return [script]
    if found := scripts_below(path) if path.is_dir() else [path]:
        return found
    raise InputError(str(path), "is a folder without Ruta scripts")


def _formatted(source: Source, encoding: str) -> bytes:
    try:
        return format_script(source, registry.vocabulary()).encode(encoding)
    except ScriptError:
        if not registry.load_plugins():  # An extension can add a kind of block.
            raise
        return format_script(source, registry.vocabulary()).encode(encoding)
