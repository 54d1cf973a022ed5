"""Work on all documents: queries, tests and ranking."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from cas_ruta.analysis import cde
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.evaluation.results import FALSE_POSITIVE
from cas_ruta.analysis.search import Query
from cas_ruta.analysis.testing import run_tests
from cas_ruta.cas import Document
from cas_ruta.compilation import Compiler
from cas_ruta.errors import RutaError
from cas_ruta.workbench.lanes import report_progress
from cas_ruta.workbench.work import Json, Places, Work

MAX_HITS = 1000
MAX_ERRORS = 20_000


def query(work: Work, rule: str) -> Json:
    """It ends once it has `MAX_HITS`."""
    compiler, skipped, hits = work.compiler, list[str](), list[Json]()
    search = Query(rule, paths=compiler.recipe.library.search_path("resource").roots)
    for document in _annotated(work, compiler, skipped):
        places = Places(text_view(document).text or "", work.project.name_of(document.name))
        for hit in search.hits(document):
            if len(hits) == MAX_HITS:
                return {"hits": hits, "more": True, "notes": skipped}
            hits.append(places(hit.begin, hit.end))
    return {"hits": hits, "more": False, "notes": [*skipped, *(each.message for each in search.warnings)]}


def test(work: Work, match: str) -> Json:
    sources = gold_files(work)
    paths = [work.project.path(each) for each in sources]
    report = run_tests(work.compiler, paths, match=match or None)
    examples = [{"line": each.span.line, "problems": each.problems} for each in report.examples]
    never = [
        {"script": work.project.name_of(each.source.name), "line": each.line, "source": each.text}
        for each in report.never_matched
    ]
    result: Json = {"examples": examples, "never_matched": never, "documents": len(paths), "errors": [], "scores": {}}
    if evaluation := report.evaluation:
        scores = {**evaluation.by_type, "All types": evaluation.micro}
        result["scores"] = {name: each.to_json() for name, each in scores.items()}
        for each in evaluation.documents:
            places = Places(each.text, sources[work.project.name_of(each.name)])
            result["errors"] += [
                places(error.begin, error.end, type=error.type, wrong=error.kind == FALSE_POSITIVE)
                for error in each.errors[: MAX_ERRORS - len(result["errors"])]
            ]
    return result


def rank(work: Work, constraints: str) -> Json:
    compiler, skipped = work.compiler, list[str]()
    paths = compiler.recipe.library.search_path("resource").roots
    expected = cde.read_constraints(work.project.path(constraints), paths=paths)
    documents = [
        {
            "document": work.project.name_of(each.name),
            "score": each.score,
            "broken": [at._asdict() for at in each.broken],
        }
        for each in cde.rank(_annotated(work, compiler, skipped), expected).documents
    ]
    return {"documents": documents, "notes": skipped}


def gold_files(work: Work) -> dict[str, str]:
    """Each with its document."""
    return {gold: name for name, gold in work.project.listing()["documents"].items() if gold}


def _annotated(work: Work, compiler: Compiler, skipped: list[str]) -> Iterator[Document]:
    """A document that cannot be read or annotated does not hold up the others."""
    compiler.raise_certain_errors()
    if not (names := list(work.project.listing()["documents"])):
        raise RutaError("The project has no documents.")
    corpus = work.corpus(names, compiler)
    for done, path in enumerate(corpus.paths):
        report_progress("documents", done, len(names))
        try:
            document, runner = corpus.read(path)
            work.hide_answers(document, runner)
            corpus.run(runner, document)
        except RutaError as error:
            skipped.append(f"Left out {work.project.name_of(path)}: {error}")
            continue
        with closing(document):
            yield document
