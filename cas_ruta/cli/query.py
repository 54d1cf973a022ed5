"""Search documents with a rule, and show the matches in context. No file is changed.

examples:
  cas-ruta query '"Dr" PERIOD? CW+' letters/
  cas-ruta query 'Person{-CONTAINS(CW)}' annotated/ --html odd-names.html
"""

from __future__ import annotations

import argparse
from itertools import islice

from cas_ruta.analysis.search import Matches, Query
from cas_ruta.analysis.terminal import CONTEXT_WIDTH, counted
from cas_ruta.cli import reports, values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import REPORT, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import parameters_of


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("rule", metavar="RULE", help="a rule; statements before it may set filters or declare word lists")
    add_shared(parser, "inputs")
    context = "characters shown on either side (default: %(default)s)"
    add("--context", type=values.whole_number, default=CONTEXT_WIDTH, metavar="N", help=context)
    add("--limit", type=values.whole_number, metavar="N", help="stop after this many matches")
    add_shared(parser, "--script", *REPORT)


def run(options: argparse.Namespace) -> int:
    query = Query(options.rule, paths=[*reports.search_paths(options), "."], parameters=parameters_of(options))
    corpus = reports.open_corpus(options)
    kept, documents, total = [], set(), 0
    try:
        for hit in islice(query.hits(corpus, view=options.view, context=options.context), options.limit):
            total += 1
            documents.add(hit.document)
            if options.json or options.html:
                kept.append(hit)
            else:
                console.result(str(hit))
    finally:
        console.warn([*corpus.warnings, *query.warnings])
    reports.present(Matches(options.rule, kept), options, None)
    where = f"{len(documents):,} of {counted(len(corpus.paths), 'document')}"
    stopped = "; stopped at the limit" if total == options.limit else ""
    console.summary(f"{counted(total, 'match', 'matches')} in {where}{stopped}")
    return 0
