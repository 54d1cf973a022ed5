"""Show documents with their annotations.

The terminal gets the text with tags. The page has colours, a filter for types, and features on a click.

examples:
  cas-ruta view annotated/letter.txt.xmi --types Person Date
  cas-ruta view letter.txt --script Main.ruta --html letter.html
"""

from __future__ import annotations

import argparse
import os
import sys

from cas_ruta.analysis import show
from cas_ruta.cli import reports
from cas_ruta.cli.console import console
from cas_ruta.cli.options import REPORT, add_shared
from cas_ruta.cli.parser import Parser


def add_arguments(parser: Parser) -> None:
    add_shared(parser, "inputs")
    add_shared(parser, "--types", note="default: all")
    add_shared(parser, "--script", *REPORT)


def run(options: argparse.Namespace) -> int:
    corpus = reports.open_corpus(options)
    try:
        display = show(corpus, options.types, view=options.view)
    finally:
        console.warn(corpus.warnings)
    color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    reports.present(display, options, None if options.html else lambda: display.to_text(color))
    return 0
