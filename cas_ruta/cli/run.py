"""Run a script on texts, XMI, JSON CAS or INCEpTION exports.

a.txt gives FOLDER/a.txt.xmi and b.xmi gives FOLDER/b.xmi, with one TypeSystem.xml for all.
The sub-folders of an input folder are mirrored.

examples:
  cas-ruta run Main.ruta letter.txt
  cas-ruta run Main.ruta letters/ -o annotated/
  cas-ruta run Main.ruta tagged/*.xmi -o names/ --format csv --keep-type Person
"""

from __future__ import annotations

import argparse

from cas_ruta.cli.batches import add_annotating_options, annotate, plan_of
from cas_ruta.cli.options import add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import load_ruta


def add_arguments(parser: Parser) -> None:
    add_shared(parser, "script", "inputs")
    add_annotating_options(parser)


def run(options: argparse.Namespace) -> int:
    ruta = load_ruta(options, raise_errors=False)
    return annotate(ruta.compiler, plan_of(options, options.script), options)
