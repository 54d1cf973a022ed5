"""Show what each rule did on a document, or why a place in it has no annotation of some type. No input is changed.

examples:
  cas-ruta explain Main.ruta letter.txt --html letter.html
  cas-ruta explain Main.ruta letter.txt --line 12
  cas-ruta explain Main.ruta letter.txt --text "Ada Lovelace" --why-not Person
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.explain import Explanation, WhyNot, explain, why_not
from cas_ruta.analysis.explain.explaining import KEPT_ATTEMPTS
from cas_ruta.analysis.explain.pages import whole_page
from cas_ruta.analysis.explain.recording import NotInText
from cas_ruta.analysis.explain.report import as_text
from cas_ruta.cli import reports, values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import REPORT, add_shared
from cas_ruta.cli.parser import Parser, UsageError
from cas_ruta.errors import InputError, RutaError


def add_arguments(parser: Parser) -> None:
    add_shared(parser, "script", "inputs")
    add, place = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    number = partial(add, type=values.whole_number, metavar="N")
    place("--at", type=values.span, metavar="BEGIN:END", help="only what happened on these characters")
    place("--text", dest="at", metavar="TEXT", help="only what happened on this piece of text")
    number("--occurrence", default=1, help="which occurrence of the text (default: %(default)s)")
    add("--why-not", metavar="TYPE", help="say why that place has no annotation of this type")
    number("--line", action="append", default=[], help="print the attempts of the rule on this line; repeatable")
    add("--attempts", action="store_true", help="print the attempts and changes of all rules")
    number("--keep", default=KEPT_ATTEMPTS, help="matches and failures kept of each rule (default: %(default)s)")
    add_shared(parser, *REPORT)


def run(options: argparse.Namespace) -> int:
    if options.why_not is not None and options.at is None:
        raise UsageError("--why-not needs a place: give --text TEXT or --at BEGIN:END")
    corpus, kept, status = reports.open_corpus(options), _Results(), 0
    try:
        for number, result in enumerate(_results(corpus, options)):
            status |= isinstance(result, Explanation) and result.error is not None
            if options.json or options.html:
                kept.append(result)
            if not options.json:
                console.result("\n" * bool(number) + as_text(result, options.attempts))
    finally:
        console.warn(corpus.warnings)
    reports.present(kept, options, None)
    return status


class _Results(list[Explanation | WhyNot]):
    def to_json(self) -> list[dict[str, Any]]:
        return [each.to_json() for each in self]

    def to_html(self) -> str:
        return whole_page(self)


def _results(corpus: Corpus, options: argparse.Namespace) -> Iterator[Explanation | WhyNot]:
    """Documents that lack the place are passed over, unless all do."""
    lacking, shared = [], {"occurrence": options.occurrence, "view": options.view}
    for path in corpus.paths:
        document, runner = corpus.read(path)
        with closing(document):
            try:
                if options.why_not is not None:
                    yield why_not(runner, document, options.why_not, options.at, **shared)
                else:
                    yield explain(runner, document, options.at, lines=options.line, keep=options.keep, **shared)
            except NotInText as error:
                lacking.append(InputError(path, str(error)))
    if len(lacking) == len(corpus.paths):
        raise RutaError(str(lacking[0]) + "; the other documents lack it too" * (len(lacking) > 1))
