"""Learn rules from labelled documents, and write them as a script.

Without --algorithm, cross-validation chooses between lp2, whisk and kep for each type.
trabal learns to correct the labelling that --predicted gives.

examples:
  cas-ruta learn gold/ --types Author Title --preprocess Features.ruta -o Learnt.ruta
  cas-ruta learn gold/ --types Author Title --instance Reference --test more-gold/ -o Learnt.ruta
  cas-ruta learn gold/ --types Author Title --algorithm trabal --predicted annotated/ -o Corrections.ruta
"""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.evaluation.report import as_text
from cas_ruta.batch.plan import HOW_TO_REPLACE
from cas_ruta.cli import reports, values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import RUNNING, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import load_ruta, ruta_arguments
from cas_ruta.errors import RutaError
from cas_ruta.induction import Learnt, learn
from cas_ruta.induction.algorithms import ALGORITHMS
from cas_ruta.induction.learning import SIGNATURE, typesystem_file
from cas_ruta.induction.settings import Settings

_HEAD = 300  # The characters in which a learnt file has its signature.


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add_shared(parser, "gold")
    add_shared(parser, "--types", required=True, note="those to learn")
    add("--algorithm", help="how rules are found (default: the best for each type)", **values.one_of(ALGORITHMS))
    add("--predicted", nargs="+", metavar="INPUT", help="for trabal: the same texts with a faulty labelling")
    add_shared(parser, "--test")
    add_shared(parser, "--instance", note="rules run inside it; default: found out; Document for none")
    add_shared(parser, "--input-types", note="besides those that --script makes")
    add_shared(parser, "--features", note="with their type, as in Token.pos")
    add("--slots", nargs="+", action="append", default=[], metavar="TYPE", help="for whisk: marked by one rule")
    add_shared(parser, "--include", "--view")
    add_shared(parser, "--output", metavar="FILE", note="default: the script is printed")
    add_shared(parser, "--overwrite", "--quiet", "--script", *(each for each in RUNNING if each != "--fixed-types"))
    for each in fields(Settings):
        flag, default = f"--{each.name.replace('_', '-')}", "default: %(default)g"
        if flag == "--folds":
            add_shared(parser, flag, default=each.default, note=f"to choose the algorithms; {default}")
        else:
            metavar = {"--time-budget": "SECONDS", "--max-error": "SHARE"}.get(flag, "N")
            details: dict[str, Any] = {"type": type(each.default), "default": each.default, "metavar": metavar}
            parser.sections["search"].add_argument(flag, help=f"{each.metadata['help']} ({default})", **details)


def run(options: argparse.Namespace) -> int:
    gold, test = reports.open_for_learning(options)
    predicted = options.predicted and Corpus(options.predicted, include=options.include)
    if options.output:
        _check_output(options, predicted)
    console.progress("preprocessing")
    learnt = learn(
        gold,
        options.types,
        options.algorithm,
        preprocess=options.script,
        predicted=predicted,
        instance=options.instance,
        input_types=options.input_types,
        features=options.features or (),
        slots=options.slots,
        view=options.view,
        folder=os.path.dirname(options.output or "") or os.curdir,
        progress=console.progress,
        **{each.name: getattr(options, each.name) for each in fields(Settings)},
        **ruta_arguments(options),
    )
    if options.output:
        learnt.save(options.output)
    else:
        console.result(learnt.script.encode())
    console.warn([*learnt.notes, *_missing_paths(learnt, options)])
    if not options.quiet:
        score = learnt.evaluate().micro.f1
        console.summary(f"{learnt.rule_count:,} rules, with F1 {score:.3f} on the documents that they were learnt from")
    if test:
        scores = as_text(learnt.evaluate(test, predicted), errors=0)
        (console.result if options.output else console.say)(f"On the test documents:\n{scores}")
    return 0


def _check_output(options: argparse.Namespace, predicted: Corpus | None) -> None:
    """Before the search, so that it is not in vain."""
    if predicted:
        reports.refuse_to_replace(options.output, predicted)
    for path in () if options.overwrite else (options.output, typesystem_file(options.output)):
        if os.path.isfile(path) and os.path.getsize(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                if SIGNATURE not in file.read(_HEAD):
                    raise RutaError(f"{path}: is not a learnt script or its types. {HOW_TO_REPLACE}")


def _missing_paths(learnt: Learnt, options: argparse.Namespace) -> Iterator[str]:
    """A preprocessing script brings the folders of its project, which a script in another place does not have."""
    if not (options.output and options.script and os.path.isfile(options.output)):
        return
    problems = load_ruta(options, options.output, main=None, raise_errors=False).diagnostics
    if any(each.code.startswith("missing-") and each.severity == "error" for each in problems):
        shelves = ("script", "resource", "descriptor")
        paths = (f"--{s}-path {shlex.quote(str(each))}" for s in shelves for each in learnt.options[f"{s}_paths"])
        yield f"to find its preprocessing, {options.output} must be run with {' '.join(dict.fromkeys(paths))}"
