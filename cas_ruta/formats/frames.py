"""Annotations, or any rows, as a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cas_ruta.errors import missing_extra
from cas_ruta.formats.tables import feature_column

if TYPE_CHECKING:
    import pandas

# By UIMA's names for values. Whole numbers and booleans can be missing too, as behind an unset reference.
_DTYPES: dict[str, Any] = {
    **dict.fromkeys(("Byte", "Short", "Integer", "Long"), "Int64"),
    **dict.fromkeys(("Float", "Double"), "float64"),
    "Boolean": "boolean",
    "String": str,
}
_FIXED = {"type": "String", "begin": "Integer", "end": "Integer", "text": "String"}


def data_frame(rows: Sequence[dict[str, Any]], columns: Sequence[str]) -> Any:
    """`columns` are those of a frame without rows."""
    return _pandas().DataFrame(rows) if rows else _pandas().DataFrame(columns=columns)


def with_ids(documents: Iterable[Any] | Mapping[Any, Any]) -> tuple[Iterable[Any], Any]:
    """The documents, with None for an empty cell, and their ids as an index; no index if they have only positions."""
    pd = _pandas()
    if isinstance(documents, pd.Series):
        ids = documents.index
    elif isinstance(documents, Mapping):
        documents, ids = documents.values(), pd.Index(list(documents), tupleize_cols=False)
    else:
        ids = None
    return (None if not isinstance(each, str) and pd.isna(each) is True else each for each in documents), ids


class FrameBuilder:
    """Collects the rows of documents. Columns and their dtypes follow from the types, not from what was found."""

    def __init__(self, has_errors: bool = False) -> None:
        self._has_errors = has_errors
        self._kinds: dict[str, str | None] = {}
        self._positions: list[int] = []
        self._rows: list[tuple[Any, ...]] = []
        self._errors: dict[int, str] = {}

    def add(self, position: int, columns: Mapping[str, str | None], rows: Sequence[tuple[Any, ...]]) -> None:
        """Takes what `Projection` gives."""
        for name, kind in columns.items():
            self._kinds[name] = kind if self._kinds.get(name, kind) == kind else None
        self._positions += [position] * len(rows)
        self._rows += rows

    def add_error(self, position: int, error: Exception) -> None:
        self._errors[len(self._rows)] = str(error)
        self.add(position, {}, [(None, None, None, None, {})])

    def build(self, ids: Any = None) -> pandas.DataFrame:
        """`ids` has one for each position, and gives a column for each of its levels."""
        pd, rows = _pandas(), self._rows
        ids = pd.Index(ids) if isinstance(ids, list) else ids
        fixed = {name: _series([row[at] for row in rows], kind) for at, (name, kind) in enumerate(_FIXED.items())}
        last = {"error": _series(list(map(self._errors.get, range(len(rows)))), "String")} if self._has_errors else {}
        found = pd.Index(self._positions, dtype="int64") if ids is None else ids.take(self._positions)
        columns: dict[Any, Any] = {}
        for level, name in enumerate(found.names):
            if name is None or name in fixed or name in last or name in columns:
                name = "document" if found.nlevels == 1 else f"document_{level}"
            columns[name] = pd.Series(found.get_level_values(level))
        columns |= fixed
        taken = {*columns, *last}
        for name, kind in self._kinds.items():
            columns[feature_column(name, taken)] = _series([row[-1].get(name) for row in rows], kind)
        return pd.DataFrame(columns | last)


def _series(values: list[Any], kind: str | None) -> Any:
    try:
        return _pandas().Series(values, dtype=_DTYPES.get(kind or "", object))
    except UnicodeEncodeError:  # Arrow's strings cannot hold half of a surrogate pair.
        return _pandas().Series(values, dtype=object)


def _pandas() -> Any:
    try:
        return import_module("pandas")
    except ImportError:
        raise missing_extra("a DataFrame", "pandas", "pandas") from None
