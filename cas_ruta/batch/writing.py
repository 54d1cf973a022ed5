"""A document in each output format, and what that format cannot hold of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from cas_ruta.cas import Document, TypeDeclaration, TypeSystem
from cas_ruta.cas.declarations import SOFA
from cas_ruta.cas.reachability import reachable
from cas_ruta.formats.files import OutputError
from cas_ruta.formats.xmi import read_xmi, write_xmi
from cas_ruta.formats.xmi.reader import StoredDocument

SUFFIXES = {"xmi": ".xmi", "json": ".json", "csv": ".csv", "jsonl": ".jsonl", "text": ".txt"}
# Only for printing: lines to read, and CSV whose columns are the same for all documents.
LISTING, CSV_LINES = "listing", "csv-lines"
_NAMES_SHOWN = 5


class Chosen(NamedTuple):
    """A selection, applied to one type system."""

    keep: Callable[[str], bool] | None
    declarations: list[TypeDeclaration]


def encode(document: Document, format: str, chosen: Chosen, view: str) -> bytes:
    if format == "xmi":
        return write_xmi(document, chosen.keep)
    if format == "json":
        return _json(document, chosen)
    if format == "text":
        return _text(document, view)
    from cas_ruta.formats import tables

    rows = tables.annotation_rows(document, chosen.keep)
    if format == CSV_LINES:
        return tables.csv_lines(rows)
    return {"csv": tables.csv_table, "jsonl": tables.json_lines, LISTING: tables.listing}[format](rows)


def losses(document: Document, format: str, chosen: Chosen) -> list[str]:
    """Warnings for a document as it was read."""
    if format == "text":
        others = sum(each.text is not None for each in document.views.values()) - 1
        structures = sum(sum(view.sizes().values()) - (view.text is not None) for view in document.views.values())
        if others > 0 or structures > 0 or document.unknown_types:
            return ["warning: a text file holds one view's text, so annotations and other views are left out"]
        return []
    if type(document) is Document:
        return []
    notes = []
    if unknown := sorted(filter(chosen.keep, document.unknown_types)):
        fate = "are carried through as they came, but TypeSystem.xml lacks them" if format == "xmi" else "are left out"
        if format != "json":  # That is an error.
            notes.append(f"warning: no descriptor declares {_some(unknown)}; these types {fate}")
    if format in ("xmi", "json") and (count := _stranded(document, format)):
        notes.append(f"warning: {document.name}: {count} structure(s) that no index leads to are left out")
    return notes


def _stranded(document: Document, format: str) -> int:
    """Each format keeps such structures only on the way to itself."""
    if not isinstance(document, StoredDocument):
        return sum(each.type.name != SOFA for each in getattr(document, "unreachable", ())) if format == "xmi" else 0
    if format == "xmi":
        return 0
    records, reached = document.records, reachable(document)
    rows = (records.rows_of(kind.name) for kind in records.types if kind and kind.name != SOFA)
    return sum(each not in reached for some in rows for each in document.store.structures(some))


def _json(document: Document, chosen: Chosen) -> bytes:
    from cas_ruta.formats.json_cas import write_json

    if chosen.keep:  # XMI's writer knows how to leave types out.
        types = TypeSystem(chosen.declarations, document.typesystem.priorities)
        document = read_xmi(write_xmi(document, chosen.keep), types, document.name)
    if isinstance(document, StoredDocument) and (unknown := document.records.unknown_features()):
        raise OutputError(
            f"{document.name}: a JSON CAS needs the declaration of every feature in it, "
            f"but the type system lacks {_some(unknown)}"
        )
    return write_json(document)


def _text(document: Document, view_name: str) -> bytes:
    view = document.views.get(view_name)
    if view is None or view.text is None:
        raise OutputError(no_text_in(document, view_name))
    try:
        return view.text.encode()
    except UnicodeEncodeError as error:
        raise OutputError(f"{document.name}: has half a surrogate pair at offset {error.start}") from None


def no_text_in(document: Document, view_name: str) -> str:
    others = [name for name, each in document.views.items() if each.text is not None]
    hint = f"; with --view, choose {' or '.join(others)}" if others else ""
    return f"{document.name}: there is no text in the view {view_name}{hint}"


def _some(names: list[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
