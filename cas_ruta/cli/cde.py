"""Rank annotated documents by how well they keep to constraints, the worst first. No gold annotations are needed.

A constraint file is a script of rules without actions (.ruta), the Workbench's XML (.xml), or a distribution with
lines like  "Peter": Author 0.9, Title 0.1

examples:
  cas-ruta cde annotated/ -c Expectations.ruta
  cas-ruta cde labelled/ --count-distribution words.txt --types Author Title
  cas-ruta cde annotated/ -c Expectations.ruta -c words.txt=5 --gold gold/ --html cde.html
"""

from __future__ import annotations

import argparse
import re
from functools import partial

from cas_ruta.analysis.cde import Constraint, count_distribution, rank, read_constraints
from cas_ruta.analysis.cde.report import DOCUMENTS_SHOWN, as_text
from cas_ruta.analysis.terminal import counted
from cas_ruta.cli import reports, values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import REPORT, add_shared
from cas_ruta.cli.parser import Parser, UsageError
from cas_ruta.cli.scripts import parameters_of
from cas_ruta.formats.files import write_atomically


def add_arguments(parser: Parser) -> None:
    add, number = parser.add_argument, partial(parser.add_argument, type=values.whole_number, metavar="N")
    add_shared(parser, "inputs")
    add("-c", "--constraints", action="append", type=_weighted, metavar="FILE[=WEIGHT]", help="a file; repeatable")
    add(
        "--gold", nargs="+", metavar="GOLD", help="the same texts with the right annotations, to compare scores with F1"
    )
    add_shared(parser, "--types", note="for F1 or a distribution; default: those in the gold documents")
    add_shared(parser, "--match", default="token", note="for F1; default: token")
    number("--worst", default=DOCUMENTS_SHOWN, help="how many documents to print (default: %(default)s)")
    add("--count-distribution", metavar="FILE", help="instead of ranking, write the distribution of the inputs' words")
    number("--minimum", default=10, help="occurrences that such a word needs (default: %(default)s)")
    add_shared(parser, "--script", *REPORT)


def run(options: argparse.Namespace) -> int:
    if bool(options.constraints) == bool(options.count_distribution):
        raise UsageError("give either constraints with -c FILE, or --count-distribution FILE")
    if options.count_distribution:
        return _count(options)
    constraints = [each for file, weight in options.constraints for each in _read(file, weight, options)]
    corpus, gold = reports.open_corpora(options, options.inputs, options.gold, *(at for at, _ in options.constraints))
    try:
        ranking = rank(corpus, constraints, gold=gold, types=options.types, match=options.match, view=options.view)
    finally:
        about_rules = (
            warning for probe in dict.fromkeys(each.probe for each in constraints) for warning in probe.warnings
        )
        console.warn([*corpus.warnings, *(gold.warnings if gold else ()), *about_rules])
    reports.present(ranking, options, lambda: as_text(ranking, options.worst))
    return 0


def _weighted(text: str) -> tuple[str, float]:
    found = re.fullmatch(r"(.+)=(\d{1,9}(?:\.\d+)?)", text)
    return (found[1], float(found[2])) if found else (text, 1)


def _read(file: str, weight: float, options: argparse.Namespace) -> list[Constraint]:
    constraints = read_constraints(file, paths=reports.search_paths(options), parameters=parameters_of(options))
    for each in constraints:
        each.weight *= weight
    return constraints


def _count(options: argparse.Namespace) -> int:
    corpus = reports.open_corpus(options)
    reports.refuse_to_replace(options.count_distribution, corpus)
    try:
        lines = count_distribution(corpus, options.types, minimum=options.minimum, view=options.view)
    finally:
        console.warn(corpus.warnings)
    write_atomically(options.count_distribution, lines.encode())
    console.summary(f"{options.count_distribution}: {counted(len(lines.splitlines()), 'word')}")
    return 0
