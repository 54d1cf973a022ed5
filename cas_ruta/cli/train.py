"""Train a CRF on labelled documents, for `cas-ruta tag`.

The stacked, comb and skyp models also use each document's own style.

examples:
  cas-ruta train gold/ --instance Reference --types Author Title Date -o references.crf
  cas-ruta train gold/ --instance Reference --types Author Title Date --model linear --folds 5
  cas-ruta train gold/ --instance Line --types Client --script Lists.ruta --input-types Suffix Bold -o clients.crf
"""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Mapping
from time import monotonic
from typing import Any

from cas_ruta.analysis.terminal import counted
from cas_ruta.batch.plan import Plan
from cas_ruta.batch.reading import Reader
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.cli import values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import RUNNING, add_shared
from cas_ruta.cli.parser import Parser, UsageError
from cas_ruta.cli.scripts import load_optional
from cas_ruta.consistency.gold import read_gold, unused
from cas_ruta.consistency.scoring import Counts, count_tokens, f1
from cas_ruta.errors import RutaError


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add_shared(parser, "gold")
    add_shared(parser, "--types", required=True, note="those to learn; they must not overlap")
    add_shared(parser, "--instance", default=DOCUMENT_ANNOTATION)
    models = values.one_of(("linear", "stacked", "comb", "skyp"))
    add("--model", default="stacked", help="the kind of CRF (default: %(default)s)", **models)
    add_shared(parser, "--input-types", note="also those that --script makes")
    add_shared(parser, "--folds", note="its scores are printed; default: none")
    add("--seed", type=values.whole_number, default=0, metavar="N", help="of the folds (default: %(default)s)")
    parameter = "a parameter of the model; repeatable"
    add("--set", action="append", default=[], type=values.name_and_value, metavar="NAME=VALUE", help=parameter)
    add_shared(parser, "--include", "--view")
    add_shared(parser, "--output", metavar="FILE", note="the model")
    add_shared(parser, "--quiet", "--script", *RUNNING)


def run(options: argparse.Namespace) -> int:
    if options.output is None and options.folds is None:
        raise UsageError("give a file for the model with -o, or --folds to only cross-validate")
    from cas_ruta.consistency.model_file import Tagger
    from cas_ruta.consistency.models import MODELS, predict_by_folds

    model, started = MODELS[options.model](), monotonic()
    model.set_params(**_parameters(options.set, model.get_params())).check_parameters()
    plan = Plan(filter(None, [options.script, *options.typesystem]))
    plan.add_inputs(options.gold, options.include)
    if options.output and (os.path.isdir(options.output) or plan.is_input(options.output)):
        raise RutaError(f"{options.output}: is a folder or an input; give another file for the model")
    paths = [task.source for task in plan.tasks]
    progress = console.progress
    progress(f"reading {len(paths):,} documents")
    reader = Reader(load_optional(options).compiler, plan.folders)
    gold = read_gold(reader, paths, options.view, options.instance, options.types, options.input_types)
    console.warn(unused(gold))
    if options.folds is not None:
        predicted = predict_by_folds(model, gold.contexts, gold.entities, options.folds, options.seed, progress)
        _print_scores(count_tokens(gold.contexts, gold.entities, predicted))
    if options.output is not None:
        Tagger(model.fit(gold.contexts, gold.entities, progress), gold.instance, gold.features).save(options.output)
        console.summary(
            f"{options.output}: trained on {counted(len(paths), 'document')} in {monotonic() - started:.0f} s"
        )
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


def _print_scores(counts: Mapping[str, Counts]) -> None:
    rows = {**counts, "all (micro)": Counts(*map(sum, zip(*counts.values(), strict=True)))}
    width = max(map(len, rows))
    console.result(f"{'by token':{width}}  precision  recall      F1   tokens")
    for name, each in rows.items():
        precision, recall = (each.correct / max(1, total) for total in (each.predicted, each.gold))
        console.result(f"{name:{width}}  {precision:9.4f}  {recall:6.4f}  {f1([each]):6.4f}  {each.gold:7,}")
