"""Copy the cookbook's scripts, word lists and samples to FOLDER/cookbook. No file is replaced.

With --study, the scripts of that case study are copied instead, to a folder of its name.

examples:
  cas-ruta cookbook
  cas-ruta cookbook rules/ --study references
"""

from __future__ import annotations

import argparse
from pathlib import Path

from cas_ruta.cli import values
from cas_ruta.cli.console import console
from cas_ruta.errors import RutaError
from cas_ruta.formats.files import write_atomically

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL, _IN_CLONE = _PACKAGE / "recipes", _PACKAGE.parent / "scripts"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="where they go (default: .)"
    )
    parser.add_argument("--study", help="a case study", **values.one_of(("references", "clinical", "companies")))


def run(options: argparse.Namespace) -> int:
    name = options.study or "cookbook"  # The scripts import each other by it.
    source, target = (_IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CLONE) / name, options.folder / name
    files = [each for each in sorted(source.rglob("*")) if each.is_file()]
    if not files:
        raise RutaError(f"this installation has no recipes in {_IN_WHEEL}")
    for file in files:
        copy, content = target / file.relative_to(source), file.read_bytes()
        if not copy.exists():
            write_atomically(copy, content)
        elif copy.read_bytes() != content:
            console.warn([f"{copy}: differs, and was kept"])
    print(f"The {'scripts' if options.study else 'recipes'} are in {target}.")
    return 0
