"""Annotations as rows, for CSV, JSON Lines and the terminal. Offsets count code points, as Python does."""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any, NamedTuple

from cas_ruta.cas import Document, FeatureStructure, View, elements_of
from cas_ruta.cas.typesystem import ANNOTATION, DOCUMENT_ANNOTATION
from cas_ruta.java.numbers import double_text, shortest_float
from cas_ruta.java.strings import UnitIndex

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_MAX_NESTING = 2  # An annotation's array, and the structures in it.
_CONTROLS = {code: f"\\u{code:04x}" for code in (*range(0x20), *range(0x7F, 0xA0))}
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Row(NamedTuple):
    document: str
    view: str
    type: str
    begin: int
    end: int
    text: str
    features: dict[str, Any]


def annotation_rows(document: Document, keep: Callable[[str], bool] | None = None) -> Iterator[Row]:
    """The indexed annotations of each view in their order, without UIMA's own document annotation."""
    describer = Describer(document)
    for view in document.views.values():
        for each in view.select(document.typesystem[ANNOTATION]):
            name = each.type.name
            if name != DOCUMENT_ANNOTATION and (keep is None or keep(name)):
                features = describer.features(each, view, _MAX_NESTING)
                yield Row(document.name, view.name, name, *describer.place(each, view), features)


def feature_column(name: str, taken: Container[str]) -> str:
    return f"features.{name}" if name in taken else name


def flat_value(value: Any) -> Any:
    """A row's value, with each annotation as its text."""
    if isinstance(value, list):
        return list(map(flat_value, value))
    return value.get("text", value) if isinstance(value, dict) else value


def json_lines(rows: Iterable[Row]) -> bytes:
    return _encoded("".join(_to_json(row._asdict()) + "\n" for row in rows))


def csv_table(rows: Iterable[Row]) -> bytes:
    """With a header, and a column for each feature that occurs."""
    rows, fixed = list(rows), Row._fields[:-1]
    names = list(dict.fromkeys(name for row in rows for name in row.features))
    header = [*fixed, *(feature_column(name, fixed) for name in names)]
    return csv_lines([header, *([*row[:-1], *map(row.features.get, names)] for row in rows)])


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    """Text is always quoted, so that a spreadsheet that expects another separator does not split it."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return _encoded(out.getvalue())


def listing(rows: Iterable[Row]) -> bytes:
    """One line for each, with no character that a terminal would obey."""
    lines = []
    for row in rows:
        features = [f"{name}={_to_json(value)}" for name, value in row.features.items() if value is not None]
        fields = [row.document, f"{row.begin}-{row.end}", row.type.rpartition(".")[2], _to_json(row.text), *features]
        lines.append("\t".join(each.translate(_CONTROLS) for each in fields) + "\n")
    return _encoded("".join(lines))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    if isinstance(value, bool | list | dict):
        return _to_json(value)
    if isinstance(value, str) and (value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS)):
        return f"'{value}"
    return value


class Describer:
    """Gives the places and values of one document's structures as plain data."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._indexes = {view: UnitIndex(view.text or "") for view in document.views.values()}

    def place(self, annotation: FeatureStructure, view: View) -> tuple[int, int, str]:
        view = self._document.home_of(annotation) or view
        point = self._indexes[view].to_point
        return point(annotation.begin), point(annotation.end), view.covered_text(annotation)

    def features(self, structure: FeatureStructure, view: View, depth: int) -> dict[str, Any]:
        """At depth 0, only the primitive ones."""
        return {
            name: self.value(structure.get(name), feature.range.primitive, view, depth)
            for name, feature in structure.type.features.items()
            if depth or feature.range.primitive
        }

    def value(self, value: Any, primitive: str | None, view: View, depth: int = _MAX_NESTING) -> Any:
        if isinstance(value, float):
            if not math.isfinite(value):
                return double_text(value)
            return shortest_float(value) if primitive == "Float" else value
        if not isinstance(value, FeatureStructure):
            return value
        kind = value.type
        if kind.element_kind and depth == _MAX_NESTING:
            return [self.value(each, kind.element_kind, view, depth - 1) for each in elements_of(value)]
        place = zip(("begin", "end", "text"), self.place(value, view), strict=True) if kind.is_annotation else ()
        features = self.features(value, view, 0)
        return {"type": kind.name, **dict(place), **({"features": features} if features else {})}
