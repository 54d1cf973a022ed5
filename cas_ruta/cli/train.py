"""Train a CRF on labelled documents, for `cas-ruta tag`.

The stacked, comb and skyp models also use each document's own style.

examples:
  cas-ruta train gold/ --instance Reference --types Author Title Date --test more-gold/ -o references.crf
  cas-ruta train gold/ --instance Reference --types Author Title Date --model linear --folds 5
  cas-ruta train gold/ --instance Line --types Client --script Lists.ruta --input-types Suffix Bold -o clients.crf
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Mapping
from time import monotonic
from typing import Any

from cas_ruta.analysis.evaluation.report import as_text, type_table
from cas_ruta.analysis.terminal import counted
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.cli import reports, values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import RUNNING, add_shared
from cas_ruta.cli.parser import Parser, UsageError
from cas_ruta.cli.scripts import load_optional, ruta_arguments


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add_shared(parser, "gold")
    add_shared(parser, "--types", required=True, note="those to learn; they must not overlap")
    add_shared(parser, "--instance", default=DOCUMENT_ANNOTATION)
    models = values.one_of(("linear", "stacked", "comb", "skyp"))
    add("--model", default="stacked", help="the kind of CRF (default: %(default)s)", **models)
    add_shared(parser, "--input-types", note="also those that --script makes")
    add_shared(parser, "--test")
    add_shared(parser, "--folds", note="its scores are printed; default: none")
    add("--seed", type=values.whole_number, default=0, metavar="N", help="of the folds (default: %(default)s)")
    parameter = "a parameter of the model; repeatable"
    add("--set", action="append", default=[], type=values.name_and_value, metavar="NAME=VALUE", help=parameter)
    add_shared(parser, "--include", "--view")
    add_shared(parser, "--output", metavar="FILE", note="the model")
    add_shared(parser, "--quiet", "--script", *RUNNING)


def run(options: argparse.Namespace) -> int:
    if options.output is None and options.folds is None and not options.test:
        raise UsageError("give a file for the model with -o, or --folds or --test to only score it")
    from cas_ruta.consistency.crf.model_file import MODELS
    from cas_ruta.consistency.crf.scoring import count_tokens
    from cas_ruta.consistency.crf.tagger import Tagger
    from cas_ruta.consistency.crf.training import notes_on, predict_by_folds, read_gold

    model, started, progress = MODELS[options.model](), monotonic(), console.progress
    model.set_params(**_parameters(options.set, model.get_params())).check_parameters()
    corpus, test = reports.open_for_learning(options, load_optional(options).compiler)
    gold = read_gold(corpus, options.view, options.instance, options.types, options.input_types)
    console.warn(notes_on(gold))
    if options.folds is not None:
        predicted = predict_by_folds(model, gold.contexts, gold.entities, options.folds, options.seed, progress)
        console.result(f"By token, in folds:\n{type_table(count_tokens(gold.contexts, gold.entities, predicted))}")
    if options.output is None and not test:
        return 0
    model.fit(gold.contexts, gold.entities, progress)
    tagger = Tagger(model, gold.instance, gold.features, options.script, ruta_arguments(options))
    if options.output is not None:
        tagger.save(options.output)
        documents = counted(len(gold.contexts), "document")
        console.summary(f"{options.output}: trained on {documents} in {monotonic() - started:.0f} s")
    if test:
        console.result(f"On the test documents:\n{as_text(tagger.evaluate(test, options.view), errors=0)}")
    return 0


def _parameters(pairs: list[tuple[str, str]], defaults: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, text in pairs:
        if name not in defaults:
            raise UsageError(f'the model has no parameter "{name}"; it has {", ".join(defaults)}')
        try:
            values[name] = json.loads(text)
        except ValueError:
            values[name] = text
    return values
