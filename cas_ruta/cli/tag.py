"""Annotate documents with a model from `cas-ruta train`.

Inputs and results are named as for `cas-ruta run`. In plain text, each line is an instance unless --script makes some.

examples:
  cas-ruta tag references.crf papers/ -o tagged/
  cas-ruta tag clients.crf resumes/ --script Lists.ruta -o tagged/ --format csv
"""

from __future__ import annotations

import argparse
from functools import partial

from cas_ruta.cli.batches import add_annotating_options, annotate, plan_of
from cas_ruta.cli.options import add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import load_optional


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `cas-ruta train`")
    add_shared(parser, "inputs")
    add_annotating_options(parser)
    add_shared(parser, "--script", note="the one that train was given")


def run(options: argparse.Namespace) -> int:
    from cas_ruta.consistency.crf import Tagger

    tagger = Tagger.load(options.model)
    plan = plan_of(options, options.model, options.script)
    # Once types are given, a reader looks beside its inputs only for whole types that it lacks, not for features.
    beside = () if options.typesystem else (plan.folders.typesystem_beside(task.source) for task in plan.tasks)
    ruta = load_optional(options, *dict.fromkeys(filter(None, beside)), tagger.descriptor(options.model))
    return annotate(ruta.compiler, plan, options, last_step=partial(tagger.annotate, view_name=options.view))
