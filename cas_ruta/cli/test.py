"""Test a script on the examples in its comments, and on gold documents with the target types taken out.

It fails on a wrong example, and on any error in the gold documents that has not been accepted.
An example looks like this:  // @example Dr. <Name>Anna Berg</Name> came.

examples:
  cas-ruta test Main.ruta
  cas-ruta test Main.ruta gold/ --accept
  cas-ruta test Main.ruta gold/
"""

from __future__ import annotations

import argparse

from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.testing import run_tests
from cas_ruta.cli import reports
from cas_ruta.cli.console import console
from cas_ruta.cli.options import REPORT, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import load_ruta


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add_shared(parser, "script")
    add_shared(parser, "gold", nargs="*")
    add_shared(parser, "--types", note="default: those in the gold documents that the script makes")
    add_shared(parser, "--match", note="default: as accepted, or else exact")
    add_shared(parser, "--features", "--all-features")
    add("--accept", action="store_true", help="record the errors on the gold documents as known")
    add("--accepted", metavar="FILE", help="where they are recorded (default: Main.accepted.json beside Main.ruta)")
    add("--strict", action="store_true", help="also fail if a rule never matched")
    add_shared(parser, *REPORT)


def run(options: argparse.Namespace) -> int:
    ruta, reading = load_ruta(options, raise_errors=False), reports.reading_options(options)
    if options.html:
        reports.refuse_to_replace(options.html, Corpus(options.gold or options.script, **reading))
    report = run_tests(
        ruta,
        options.gold,
        options.types,
        match=options.match,
        features=options.all_features or options.features,
        accepted=options.accepted,
        accept=options.accept,
        strict=options.strict,
        **reading,
    )
    console.warn(report.warnings)
    reports.present(report, options, report.__repr__)
    return 0 if report.passed else 1
