"""An evaluation for people to read."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any

from cas_ruta.analysis import html, terminal
from cas_ruta.analysis.evaluation.results import FALSE_POSITIVE, DocumentEvaluation, Evaluation, Verdict
from cas_ruta.analysis.evaluation.scores import Counts, Scores
from cas_ruta.analysis.terminal import Excerpt, cell_text, counted

ERRORS_SHOWN = 20
_ERRORS_IN_PAGE = 2000
_FIGURES = ("TP", "FP", "FN", "precision", "recall", "F1")
_ERROR_COLUMNS = ("document", "span", "error", "type", "context")
_Rows = list[list[Any]]


def as_text(evaluation: Evaluation, errors: int = ERRORS_SHOWN, by_document: bool = False) -> str:
    parts = [type_table(evaluation), _summary(evaluation)]
    if by_document:
        parts.append(terminal.table(["document", *_FIGURES], _document_rows(evaluation)))
    rows, rest = _error_rows(evaluation, errors, str)
    if rows:
        parts.append(f"{terminal.table(_ERROR_COLUMNS, rows)}\n{rest}".rstrip())
    return "\n\n".join(parts)


def type_table(scores: Scores) -> str:
    return terminal.table(["type", *_FIGURES], _type_rows(scores))


def as_page(evaluation: Evaluation, title: str = "Evaluation", *introduction: html.Html) -> str:
    texts = [each.annotated() for each in _worst_first(evaluation)]
    return html.highlighted_page(
        title, texts, *introduction, *_tables(evaluation, _ERRORS_IN_PAGE), html.tag("h2", "Texts")
    )


def as_fragment(evaluation: Evaluation) -> str:
    return html.fragment(*_tables(evaluation, ERRORS_SHOWN))


def error_label(verdict: Verdict) -> str:
    """The type, with the features that were compared."""
    values = (f"{name}={json.dumps(each, ensure_ascii=False)}" for name, each in verdict.features.items())
    return terminal.shortened(" ".join([verdict.type, *values]))


def error_kind(verdict: Verdict) -> str:
    return "false positive" if verdict.kind == FALSE_POSITIVE else "false negative"


def _tables(evaluation: Evaluation, errors: int) -> list[html.Html]:
    parts = [html.table(["type", *_FIGURES], _type_rows(evaluation)), html.tag("p", _summary(evaluation))]
    if len(evaluation.documents) > 1:
        documents = html.table(["document", *_FIGURES], _document_rows(evaluation))
        parts.append(html.details("Documents, the worst first", documents))
    rows, rest = _error_rows(evaluation, errors, html.excerpt)
    if rows:
        listing = html.table(_ERROR_COLUMNS, rows), html.tag("p", rest, class_="note")
        parts.append(html.details("Errors", *listing, open=len(rows) <= ERRORS_SHOWN))
    return parts


def _summary(evaluation: Evaluation) -> str:
    return (
        f"{counted(len(evaluation.documents), 'document')}, {evaluation.match} matching. "
        f"Instance accuracy ({evaluation.instance or 'documents'} without an error): "
        f"{cell_text(evaluation.instance_accuracy)}"
    )


def _row(name: str, counts: Counts) -> list[Any]:
    return [name, *counts.to_json().values()]


def _type_rows(scores: Scores) -> _Rows:
    rows = [_row(*each) for each in scores.by_type.items()]
    return [*rows, _row("(micro)", scores.micro), ["(macro)", "", "", "", *scores.macro]]


def _worst_first(evaluation: Evaluation) -> Sequence[DocumentEvaluation]:
    return sorted(evaluation.documents, key=lambda each: (not each.errors, each.micro.f1))


def _document_rows(evaluation: Evaluation) -> _Rows:
    return [_row(each.name, each.micro) for each in _worst_first(evaluation)]


def _error_rows(evaluation: Evaluation, most: int, show: Callable[[Excerpt], str]) -> tuple[_Rows, str]:
    """With a line on those that are left out."""
    errors = [(document, each) for document in evaluation.documents for each in document.errors]
    rows = [
        [document.name, f"{each.begin}-{each.end}", error_kind(each), error_label(each), show(document.excerpt(each))]
        for document, each in errors[:most]
    ]
    return rows, f"and {counted(len(errors) - most, 'more error')}" if len(errors) > most else ""
