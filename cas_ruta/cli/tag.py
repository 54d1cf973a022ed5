"""Annotate documents with a model from `cas-ruta train`.

Inputs and results are named as for `cas-ruta run`. In plain text, each line is an instance unless --script makes some.

examples:
  cas-ruta tag references.crf papers/ -o tagged/
  cas-ruta tag clients.crf resumes/ --script Lists.ruta -o tagged/ --format csv
"""

from __future__ import annotations

import argparse

from cas_ruta.cas import TypeDeclaration
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.cli.batches import add_annotating_options, annotate, plan_of
from cas_ruta.cli.options import add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import load_optional
from cas_ruta.consistency.documents import Tagging
from cas_ruta.formats.descriptors import Descriptor


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `cas-ruta train`")
    add_shared(parser, "inputs")
    add_annotating_options(parser)
    add_shared(parser, "--script", note="the one that train was given")


def run(options: argparse.Namespace) -> int:
    from cas_ruta.consistency.model_file import Tagger

    tagger = Tagger.load(options.model)
    names = [each for each in (tagger.instance, *tagger.model.classes_[1:]) if each != DOCUMENT_ANNOTATION]
    plan = plan_of(options, options.model, options.script)
    # Once types are given, a reader looks beside its inputs only for whole types that it lacks, not for features.
    beside = () if options.typesystem else (plan.folders.typesystem_beside(task.source) for task in plan.tasks)
    own = Descriptor([TypeDeclaration(each, origin=options.model) for each in names])
    ruta = load_optional(options, *dict.fromkeys(filter(None, beside)), own)
    return annotate(ruta.compiler, plan, options, last_step=Tagging(tagger, options.view))
