"""Runs a script on its examples and on gold documents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText, display_names, listed, short_name, take_out
from cas_ruta.analysis.corpus import Corpus
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.evaluation import Evaluation, evaluate
from cas_ruta.analysis.evaluation.comparing import RUTA_TYPES
from cas_ruta.analysis.testing.accepted import Accepted
from cas_ruta.analysis.testing.examples import examples_in, run_example
from cas_ruta.analysis.testing.results import Report
from cas_ruta.analysis.testing.watching import made_types, watched
from cas_ruta.api import Ruta
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.compilation import Compiler, PathLike, listed_paths, warnings_of
from cas_ruta.engine.program import Program
from cas_ruta.errors import RutaError
from cas_ruta.projects.layout import gold_folder, old_test_results


def run_tests(
    script: Ruta | Compiler | PathLike,
    gold: PathLike | Iterable[PathLike] = (),
    types: Iterable[str] = (),
    *,
    match: str | None = None,
    features: Iterable[str] | bool | None = None,
    accepted: PathLike | None = None,
    accept: bool = False,
    strict: bool = False,
    view: str = INITIAL_VIEW,
    **reading: Any,
) -> Report:
    """Runs the examples in the script's comments, and the script on `gold` files with the `types` taken out.

    The types are by default those in the gold files that the script makes. `accepted` is the file of known errors,
    by default `Main.accepted.json` beside `Main.ruta`; `accept` writes it. With `strict`, each rule must match
    somewhere. `reading` are options of `Corpus`.
    """
    if isinstance(script, str | os.PathLike):
        script = Ruta.from_file(script, raise_errors=False)
    compiler, matched = watched((script.compiler if isinstance(script, Ruta) else script).recipe)
    compiler.raise_certain_errors()
    source = compiler.recipe.source
    examples, paths = examples_in(source), listed_paths(gold)
    paths = paths or list(filter(None, [gold_folder(Path(source.name))]))
    if not paths and (accept or not examples):
        lack = "there is nothing to accept" if accept else "has no @example in its comments"
        raise RutaError(f"{source.name}: {lack}, and no gold documents are given")
    report, runner = Report([], [], is_strict=strict), None
    if paths:
        known = Accepted.read(Path(accepted or Path(source.name).with_suffix(".accepted.json")))
        _settle_options(known, match, features, accept)
        protected = [*reading.pop("protected", ()), str(known.path)]
        protected += [str(each) for path in paths for each in old_test_results(Path(path))]
        corpus = Corpus(paths, compiler, view=view, protected=protected, **reading)
        corpus.is_gold = True
        evaluation = _evaluate(corpus, listed(types) or _targets(corpus, known, view), known, view)
        if accept:
            known.accept(evaluation)
        report = _compared(replace(report, warnings=list(corpus.warnings)), evaluation, known)
        if compiler.lacks_types:
            document, runner = corpus.read(corpus.paths[0])
            document.close()
    outcomes = [run_example(each, runner or compiler.runner) for each in examples]
    never = sorted((span for span, has in matched.items() if not has), key=lambda at: (at.source.name, at.start))
    warnings = report.warnings if paths else list(map(str, warnings_of(compiler.program)))
    return replace(report, examples=outcomes, never_matched=never, warnings=warnings)


def assert_passes(script: Ruta | PathLike, *arguments: Any, **options: Any) -> Report:
    """`run_tests` for pytest and unittest: a failure is an AssertionError that holds the report."""
    __tracebackhide__ = True
    report = run_tests(script, *arguments, **options)
    if not report.passed:
        raise AssertionError(f"\n{report}")
    return report


def _settle_options(known: Accepted, match: str | None, features: Iterable[str] | bool | None, accept: bool) -> None:
    """What is not given stays as it was when the result was accepted."""
    given = features is True or sorted(listed(features or ()))
    wanted = match or known.match, known.features if features is None else given
    if wanted != (known.match, known.features):
        if known.exists and not accept:
            how = f"{known.match} matching and the features {known.features}"
            raise RutaError(f"{known.path}: was accepted with {how}; use the same, or accept anew")
        known.match, known.features = wanted
        known.errors.clear()


def _targets(corpus: Corpus, known: Accepted, view: str) -> list[str]:
    """Accepted types stay targets, or the loss of a type's last rule would go unnoticed."""
    programs: set[Program] = set()
    present: set[str] = set()
    for path in corpus.paths:
        document, runner = corpus.read(path)
        with closing(document):
            programs.add(runner.program)
            present |= text_view(document, view).sizes().keys()
    made = set(map(short_name, known.types)).union(*map(made_types, programs))
    names = display_names(each for each in present if short_name(each) in made and each not in RUTA_TYPES)
    if not names:
        problem = "the gold documents have no type that the script is seen to make; name the types with --types"
        raise RutaError("\n".join([problem, *corpus.warnings]))
    return sorted(names.values())


def _evaluate(corpus: Corpus, types: Sequence[str], known: Accepted, view: str) -> Evaluation:
    gold, predicted = [], []
    for path in corpus.paths:
        document, runner = corpus.read(path)
        with closing(document):
            gold.append(take_out(document, types, view))
            corpus.run(runner, document)
            predicted.append(AnnotatedText.of(document, types, view))
    return evaluate(gold, predicted, types, match=known.match, features=known.features)


def _compared(report: Report, evaluation: Evaluation, known: Accepted) -> Report:
    changes = [(each, *known.compare(each.name, each.errors)) for each in evaluation.documents]
    regressions = [(document, each) for document, new, _ in changes for each in new]
    fixed = sum(gone for _, _, gone in changes)
    return replace(report, evaluation=evaluation, regressions=regressions, fixed=fixed, accepted_file=str(known.path))
