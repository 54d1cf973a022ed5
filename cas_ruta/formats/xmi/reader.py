"""A document, with its views, on top of the tables of an XMI file."""

from __future__ import annotations

from typing import Any

import numpy as np

from cas_ruta.cas import Document, FeatureStructure, Type, TypeSystem, View
from cas_ruta.cas.declarations import DOCUMENT_ANNOTATION, SOFA
from cas_ruta.cas.document import INITIAL_VIEW, UNSPECIFIED_LANGUAGE, Offsets
from cas_ruta.formats.xmi.elements import Elements
from cas_ruta.formats.xmi.records import VIEW, Records
from cas_ruta.formats.xmi.slices import Indices, group
from cas_ruta.formats.xmi.tables import Store

_INITIAL_VIEW_IN_UIMA_1 = "_DefaultTextSofaName"
_DELTA_ATTRIBUTES = ("added_members", "deleted_members", "reindexed_members")


def read_xmi(data: bytes, typesystem: TypeSystem, name: str = "") -> Document:
    """Types and features that the type system lacks are hidden, and are written back as they came."""
    return StoredDocument(Store(Records(Elements(data, name), typesystem)), name)


class StoredView(View):
    """`rows` are the members that the file lists, also those of unknown types."""

    def __init__(self, store: Store, name: str, sofa: FeatureStructure | None, rows: Indices) -> None:
        super().__init__(name, sofa.get("sofaString") if sofa else None)
        if sofa:
            self.mime_type, self.uri, self.array = sofa.get("mimeType"), sofa.get("sofaURI"), sofa.get("sofaArray")
        self._store, self.rows = store, rows
        self._content_as_read = self._content()
        records = store.records
        groups = group(records.type_codes.take(rows), len(records.types))
        self.rows_by_type = {
            kind: rows[places] for kind, places in zip(records.types, groups, strict=True) if kind and len(places)
        }
        self.rows_by_type.pop(records.typesystem[SOFA], None)  # UIMA 1 listed the sofas as members.
        self._members = {kind: {} for kind in self.rows_by_type}
        self._unloaded = set(self.rows_by_type)
        self._members_as_read: dict[Type, list[FeatureStructure]] = {}
        self._columns: dict[tuple[Type, tuple[str, ...]], list[Any]] = {}

    def _content(self) -> tuple[object, ...]:
        return self.text, self.mime_type, self.uri, self.array

    def has_new_content(self) -> bool:
        return self._content() != self._content_as_read

    def members(self, type: Type) -> dict[FeatureStructure, None]:
        if type in self._unloaded:
            self._unloaded.remove(type)
            self._members_as_read[type] = self._store.structures(self.rows_by_type[type])
            self._members[type] = dict.fromkeys(self._members_as_read[type])
        return self._members.setdefault(type, {})

    def sizes(self) -> dict[str, int]:
        return super().sizes() | {kind.name: len(self.rows_by_type[kind]) for kind in self._unloaded}

    def additions(self, type: Type) -> list[FeatureStructure] | None:
        """The members after those that were read; None if those are no longer the first, in their order."""
        members, as_read = list(self._members.get(type, ())), self._members_as_read.get(type, [])
        if members == as_read:
            return []
        return members[len(as_read) :] if members[: len(as_read)] == as_read else None

    def _is_as_read(self, type: Type) -> bool:
        return type in self.rows_by_type and self.additions(type) == []

    def offsets(self, type: Type) -> tuple[Offsets, Offsets]:
        if type.is_annotation and self._is_as_read(type) and "begin" not in self._store.table_of(type).changed_features:
            records, rows = self._store.records, self.rows_by_type[type]
            return records.integers("begin", rows), records.integers("end", rows)
        return super().offsets(type)

    def column(self, type: Type, *path: str) -> list[Any]:
        if not (path and self._is_as_read(type)):
            return super().column(type, *path)
        if any(each.changed_features.intersection(path) for each in self._store.tables.values()):
            return self._store.follow(self.rows_by_type[type], path)
        if (type, path) not in self._columns:  # Many rules test the same tag or lemma.
            self._columns[type, path] = self._store.follow(self.rows_by_type[type], path)
        return self._columns[type, path][:]


class StoredDocument(Document):
    """`stand_ins` are document annotations made for scripts only, as the file's own may be of an unknown type."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store.records.typesystem, name)
        self.store, self.records = store, store.records
        self.unknown_types = self.records.unknown_types
        self.stand_ins: set[FeatureStructure] = set()
        self.sofa_rows = self._read_sofas()
        self._view_names = {row: name for name, row in self.sofa_rows.items()}
        self.member_fields: dict[str, int] = {}
        self.member_rows = self._read_members()
        for view_name, rows in self.member_rows.items():
            sofa = store.structure(self.sofa_rows.get(view_name, -1))
            view = self.views[view_name] = StoredView(store, view_name, sofa, rows)
            if view.text is not None:
                self._fit_document_annotation(view)

    def by_id(self, xmi_id: int) -> FeatureStructure | None:
        if not 0 < xmi_id <= self.records.highest_id:
            return None
        return self.store.structure(int(self.records.rows_with(np.array([xmi_id]))[0]))

    def home_of(self, annotation: FeatureStructure) -> View | None:
        row = self.store.row_of(annotation)
        if row is None or not annotation.type.has_sofa:
            return super().home_of(annotation)
        return self.views.get(self._view_names[int(self.records.targets("sofa", np.array([row]))[0])])

    def close(self) -> None:
        super().close()
        self.store.close()

    def _read_sofas(self) -> dict[str, int]:
        sofas: dict[str, int] = {}
        rows = self.records.rows_of(SOFA)
        for row, sofa in zip(rows.tolist(), self.store.structures(rows), strict=True):
            name = sofa.get("sofaID")
            name = INITIAL_VIEW if name == _INITIAL_VIEW_IN_UIMA_1 else name
            if name is None or name in sofas:
                raise self.records.elements.error(row, "needs a sofaID that no other sofa has")
            sofas[name] = row
        return sofas

    def _read_members(self) -> dict[str, Indices]:
        """Several View elements may be about one view, and one without a sofa is about the initial view."""
        records, elements = self.records, self.records.elements
        lists: dict[str, list[Indices]] = {name: [np.empty(0, np.int64)] for name in (INITIAL_VIEW, *self.sofa_rows)}
        has_sofa = records.is_of([kind is not None and kind.has_sofa for kind in records.types])
        rows = records.rows_of(VIEW)
        for row, sofa in zip(rows.tolist(), records.targets("sofa", rows).tolist(), strict=True):
            if any(elements.attribute(row, name) is not None for name in _DELTA_ATTRIBUTES):
                raise elements.error(row, "lists only changes; a delta needs the document that it was made from")
            if (field := elements.attribute(row, "members")) is None:
                continue
            name, members = self._view_names.get(sofa, INITIAL_VIEW), records.listed(field)
            on_text = members[has_sofa.take(members)]
            for stray in on_text[records.targets("sofa", on_text) != self.sofa_rows.get(name, -1)][:1].tolist():
                raise elements.error(stray, f"is a member of the view {name}, but its sofa is another")
            self.member_fields[name] = field
            lists[name].append(members[members >= 0])
        return {name: _without_repeats(np.concatenate(each)) for name, each in lists.items()}

    def _fit_document_annotation(self, view: StoredView) -> None:
        """Java gives each text a document annotation on loading, which has a language and ends where the text does."""
        records = self.records
        found = view.select(self.typesystem[DOCUMENT_ANNOTATION])
        if not found:
            unindexed = records.rows_of(DOCUMENT_ANNOTATION)
            found = self.store.structures(unindexed[records.targets("sofa", unindexed) == self.sofa_rows[view.name]])
            for each in found[:1]:
                view.add(each)
        if not found:
            made = self.add_document_annotation(view)
            if self.unknown_types:
                self.stand_ins.add(made)
            return
        annotation = found[0]
        if annotation.end != len(view.units):
            annotation.move(annotation.begin, len(view.units))
        if annotation.type.name == DOCUMENT_ANNOTATION and annotation.get("language") is None:
            languages = self.store.table_of(annotation.type).column("language")  # Not `set`: the file stays as it is.
            languages[:] = [UNSPECIFIED_LANGUAGE if each is None else each for each in languages]


def _without_repeats(rows: Indices) -> Indices:
    if (np.diff(np.sort(rows, kind="stable")) > 0).all():
        return rows
    return rows[np.sort(np.unique(rows, return_index=True)[1])]
