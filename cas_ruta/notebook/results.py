"""What a `%%ruta` cell gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cas_ruta.analysis import Evaluation, html, terminal
from cas_ruta.analysis.annotated import AnnotatedText, check_type_names
from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.viewing import Display, show, value_text
from cas_ruta.api import Ruta
from cas_ruta.cas import TypeSystem
from cas_ruta.errors import RutaError
from cas_ruta.formats.frames import FrameBuilder, data_frame
from cas_ruta.notebook.state import Kept, State
from cas_ruta.projection import Features, Projection, Table

if TYPE_CHECKING:
    import cassis

_ROWS_SHOWN = 200


@dataclass(frozen=True, repr=False)
class Result:
    """`ruta` is the cell's compiled script, and `evaluation` is there after `%evalTypes`."""

    ruta: Ruta
    texts: Sequence[AnnotatedText]
    evaluation: Evaluation | None
    _kept: Sequence[tuple[Kept, TypeSystem]]
    _state: State

    @cached_property
    def cases(self) -> list[cassis.Cas]:
        from cas_ruta.formats.cassis_adapter import to_cassis

        found = []
        for kept, typesystem in self._kept:
            with closing(kept.open(typesystem)) as document:
                found.append(to_cassis(document, self.ruta.typesystem))
        return found

    @property
    def cas(self) -> cassis.Cas:
        if len(self._kept) != 1:
            raise RutaError(f"the cell ran on {len(self._kept):,} documents; they are in `cases`")
        return self.cases[0]

    def to_dataframe(self, *types: str, features: Features = None) -> Any:
        """As `Ruta.to_dataframe`. Without types, the table that `%csvConfig` describes, or else all annotations."""
        if not types and self._state.csv_config:
            header, *rows = self.table()
            return data_frame([dict(zip(header, each, strict=True)) for each in rows], header)
        names = types or list(dict.fromkeys(mark.type for each in self.texts for mark in each.marks))
        builder = FrameBuilder()
        for position, table in enumerate(self._tables(names, features)):
            builder.add(position, *table)
        return builder.build([each.name for each in self.texts])

    def _tables(self, names: Sequence[str], features: Features) -> Iterator[Table]:
        """The documents of a folder need not all have the same types."""
        check_type_names(names, self.texts)
        for kept, typesystem in self._kept:
            known = {spelling for each in typesystem for spelling in (each.name, each.short_name)}
            present = [each for each in names if each in known]
            with closing(kept.open(typesystem)) as document:
                yield Projection(present, features if present else None).table(document, text_view(document))

    def table(self) -> list[list[Any]]:
        """The header and the rows."""
        if not self._state.csv_config:
            rows = [row for each in self._display().texts for row in each.rows()]
            header = list(
                dict.fromkeys(["document", "type", "begin", "end", "text", *(at for row in rows for at in row)])
            )
            return [header, *([_cell(row.get(name)) for name in header] for row in rows)]
        written, *paths = self._state.csv_config
        kind, has_text = written.removeprefix("-"), not written.startswith("-")
        table: list[list[Any]] = [["document", *["text"] * has_text, *paths]]
        for each, found in zip(self.texts, self._tables([kind], paths), strict=True):
            for *_, text, features in found.rows:
                table.append([each.name, *[text] * has_text, *(_cell(features[path]) for path in paths)])
        return table

    def to_html(self) -> str:
        return (self.evaluation or self._display()).to_html()

    def _display(self) -> Display:
        return show(self.texts, self._state.shown_types)

    def _repr_html_(self) -> str:
        if self.evaluation:
            verdicts = Display([each.annotated() for each in self.evaluation.documents])
            return self.evaluation._repr_html_() + verdicts._repr_html_()
        if self._state.display_mode != "CSV":
            return self._display()._repr_html_()
        header, *rows = self.table()
        return html.fragment(html.table(header, rows[:_ROWS_SHOWN]), html.tag("p", _extent(rows), class_="note"))

    def __repr__(self) -> str:
        if self.evaluation or self._state.display_mode != "CSV":
            return repr(self.evaluation or self._display())
        header, *rows = self.table()
        return f"{terminal.table(header, rows[:_ROWS_SHOWN])}\n{_extent(rows)}"


def _cell(value: Any) -> Any:
    return value_text(value) if isinstance(value, list | dict) else value


def _extent(rows: Sequence[Any]) -> str:
    return terminal.counted(len(rows), "row") + (f"; the first {_ROWS_SHOWN} are shown" * (len(rows) > _ROWS_SHOWN))
