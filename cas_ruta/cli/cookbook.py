"""Copy the cookbook's scripts, word lists and samples to FOLDER/cookbook. No file is replaced.

examples:
  cas-ruta cookbook
  cas-ruta cookbook rules/
"""

from __future__ import annotations

import argparse
from pathlib import Path

from cas_ruta.cli.console import console
from cas_ruta.errors import RutaError
from cas_ruta.formats.files import write_atomically

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL, _IN_CLONE = _PACKAGE / "recipes", _PACKAGE.parent / "scripts" / "cookbook"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="where they go (default: .)"
    )


def run(options: argparse.Namespace) -> int:
    source = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CLONE
    target = options.folder / "cookbook"  # The scripts import each other by this name.
    files = [each for each in sorted(source.rglob("*")) if each.is_file()]
    if not files:
        raise RutaError(f"this installation has no recipes in {_IN_WHEEL}")
    for file in files:
        copy, content = target / file.relative_to(source), file.read_bytes()
        if not copy.exists():
            write_atomically(copy, content)
        elif copy.read_bytes() != content:
            console.warn([f"{copy}: differs, and was kept"])
    print(f"The recipes are in {target}.")
    return 0
