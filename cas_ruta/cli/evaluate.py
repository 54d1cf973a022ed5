"""Compare predicted annotations with gold ones: precision, recall, F1, and the errors in context.

Files are paired by name, so a.txt, a.txt.xmi and a.json go together.

examples:
  cas-ruta evaluate gold/ annotated/
  cas-ruta evaluate gold/ --script Main.ruta --types Author Title
  cas-ruta evaluate gold/ annotated/ --types Author Title --match token --instance Reference --html report.html
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator

from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.evaluation import Evaluation, evaluate
from cas_ruta.analysis.evaluation.report import ERRORS_SHOWN, as_text
from cas_ruta.batch.folders import TYPESYSTEM_FILE
from cas_ruta.cli import reports, values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import REPORT, add_shared
from cas_ruta.cli.parser import Parser, UsageError
from cas_ruta.errors import RutaError

_MANY = 200  # So many annotations are hardly ever all found.


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add_shared(parser, "gold", nargs=None)
    judged = "the same texts with the annotations to judge (default: GOLD without its labels, for --script)"
    add("predicted", nargs="?", metavar="PREDICTED", help=judged)
    add_shared(parser, "--types", note="default: those in the gold documents")
    add_shared(parser, "--match", default="exact", note="default: exact")
    add_shared(parser, "--features", "--all-features", "--instance")
    add("--token", metavar="TYPE", help="the gold tokens for --match token (default: Ruta's own)")
    add("--by-document", action="store_true", help="also print each document's figures")
    errors = "how many errors to print (default: %(default)s)"
    add("--errors", type=values.whole_number, default=ERRORS_SHOWN, metavar="N", help=errors)
    add_shared(parser, "--script", *REPORT)
    add_shared(parser, "--output", note="PREDICTED with TruePositive, FalsePositive and FalseNegative")
    add_shared(parser, "--overwrite")


def run(options: argparse.Namespace) -> int:
    if not (options.predicted or options.script):
        raise UsageError("give the PREDICTED documents, or a script that makes them with --script")
    predicted, gold = reports.open_corpora(options, [options.predicted or options.gold], [options.gold])
    assert gold
    try:
        evaluation = evaluate(
            gold,
            predicted,
            options.types,
            match=options.match,
            features=options.all_features or options.features or (),
            instance=options.instance,
            token=options.token,
            view=options.view,
        )
        if options.output:
            _write_verdicts(evaluation, gold, predicted, options)
    finally:
        console.warn([*gold.warnings, *predicted.warnings])
    console.warn(_doubts(evaluation, options))
    reports.present(evaluation, options, lambda: as_text(evaluation, options.errors, options.by_document))
    return 0


def _doubts(evaluation: Evaluation, options: argparse.Namespace) -> Iterator[str]:
    """Signs that the figures do not measure what was meant."""
    total, lacking = evaluation.micro, [name for name, at in evaluation.by_type.items() if not at.tp + at.fp]
    if not total.tp + total.fp:
        yield "the predicted documents have no annotation of these types" + "; add --script" * (not options.script)
    elif lacking and not options.types:
        yield f"no {', '.join(lacking)} is predicted, which lowers the averages; choose the types with --types"
    if total.fp and not total.fn and total.tp >= _MANY:
        yield "nothing is missed. If the predictions were made on gold documents, these still hold the gold labels."


def _write_verdicts(evaluation: Evaluation, gold: Corpus, predicted: Corpus, options: argparse.Namespace) -> None:
    write = predicted.writer(options.output, options.overwrite)
    for task in predicted.plan.tasks:
        reports.refuse_to_replace(task.target, gold)
    if gold.plan.is_beside_inputs(typefile := os.path.join(options.output, TYPESYSTEM_FILE)):
        raise RutaError(f"{typefile}: describes the gold documents, and would be replaced; write elsewhere")
    for document, result in zip(predicted, evaluation.documents, strict=True):
        result.add_to(document, options.view)
        write(document)
