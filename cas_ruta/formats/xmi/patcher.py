"""Writing a document that came from XMI: its original bytes, with edits where something changed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

import numpy as np

from cas_ruta.cas import FeatureStructure, View
from cas_ruta.cas.declarations import SOFA
from cas_ruta.cas.document import UNSPECIFIED_LANGUAGE
from cas_ruta.formats import markup
from cas_ruta.formats.xmi.reader import StoredDocument, StoredView
from cas_ruta.formats.xmi.records import VIEW
from cas_ruta.formats.xmi.slices import Flags, Indices
from cas_ruta.formats.xmi.spelling import XMI_NAMESPACE
from cas_ruta.formats.xmi.survivors import Reach, flags
from cas_ruta.formats.xmi.tables import Table
from cas_ruta.formats.xmi.writer import Keep, Vocabulary, Writer, sofa_numbers

_ROOMY_ID = 1 << 30  # Ids are Java ints, so above this new ones go into the gaps.


class Patcher(Writer):
    document: StoredDocument

    def __init__(self, document: StoredDocument, keep: Keep | None) -> None:
        self.store, self.records, self.elements = document.store, document.records, document.records.elements
        super().__init__(document, Vocabulary({"xmi": XMI_NAMESPACE, **self.elements.namespaces}), keep, self._free())
        self.sofa_ids = {name: str(self.records.ids[row]) for name, row in document.sofa_rows.items()}
        self._edits: list[tuple[int, int, str]] = []
        self._is_refused = self.records.is_of([not self.keeps(name) for name in self.records.type_names])
        self.changed_rows = {
            int(table.rows[place]): (table, place) for table in self.store.tables.values() for place in table.changes
        }
        self._reach: Reach | None = None
        self._revived: list[int] = []

    def _free(self) -> Iterator[int]:
        if self.records.highest_id < _ROOMY_ID:
            return count(self.records.highest_id + 1)
        taken = set(self.records.ids.tolist())
        return (each for each in count(1) if each not in taken)

    def known_id(self, structure: FeatureStructure) -> str | None:
        """A structure from the file has its id already, and survives since something wants it."""
        row = None if structure.__class__ is FeatureStructure else self.store.row_of(structure)
        if row is None:
            return self.ids.get(structure)
        if self._reach is not None and not self._reach.reached[row]:
            self._revived += self._reach.extend([row])
        return str(self.records.ids.item(row))

    def write(self) -> bytes:
        views = list(self.document.views.values())
        kept = {view.name: self._remaining_rows(view) for view in views}
        self._reach = self.find_survivors(kept)
        self._revived = [row for row in self.changed_rows if self._reach is None or self._reach.reached[row]]
        listed = {view.name: self._list_members(view, kept[view.name]) for view in views}
        self._write_changes()
        numbers = sofa_numbers(self.document)
        for view in views:
            self._renew_sofa(view, numbers[view.name])
        self._write_changes()
        for view in views:
            self.write_view(view, listed[view.name])
        self.delete_rows(self.records.rows_of(VIEW))
        if self._reach is not None:
            self.delete_rows(np.flatnonzero(~self._reach.reached[:-1]))
            self._null_refused_references(self._reach)
        return self.patched()

    def _remaining_rows(self, view: View) -> Indices:
        """The members that keep their place in the view's list."""
        if not isinstance(view, StoredView):
            return np.empty(0, np.int64)
        reordered = [rows for kind, rows in view.rows_by_type.items() if view.additions(kind) is None]
        return view.rows[~(self._is_refused | flags(len(self._is_refused), reordered))[view.rows]]

    def _list_members(self, view: View, rows: Indices) -> list[str]:
        listed = [self._spell_ids(view, rows)] if len(rows) else []
        for kind in list(view.types()):
            members = view.additions(kind) if isinstance(view, StoredView) else None
            if members is None:
                members = list(view.members(kind))
            if self.document.stand_ins:
                members = [each for each in members if not self._is_unused_stand_in(each)]
            if members:
                self.write_members(view, kind, members, listed)
        return listed

    def _is_unused_stand_in(self, structure: FeatureStructure) -> bool:
        return structure in self.document.stand_ins and structure.values == {"language": UNSPECIFIED_LANGUAGE}

    def _spell_ids(self, view: View, rows: Indices) -> str:
        field = self.document.member_fields.get(view.name)
        if field is not None and np.array_equal(self.records.listed(field), rows):
            return self.elements.raw(field).decode()
        return " ".join(map(str, self.records.ids[rows].tolist()))

    def find_survivors(self, kept: dict[str, Indices]) -> Reach | None:
        """None if all rows stay. What was out of every view's reach in the input stays too."""
        indexed = self.document.member_rows
        has_new_references = any(
            name in table.type.features and not table.type.features[name].range.primitive
            for table in self.store.tables.values()
            for name in table.changed_features
        )
        has_lost_members = any(len(kept.get(name, ())) < len(rows) for name, rows in indexed.items())
        if not (has_new_references or has_lost_members or self._is_refused.any()):
            return None
        size, sofas = len(self._is_refused), self.records.rows_of(SOFA)
        fields, targets = np.concatenate((self.records.references(), self.records.possible_references()), axis=1)
        sources = self.elements.owners[fields]
        in_structure = ~flags(size, [self.records.rows_of(VIEW)])[sources]
        fields, sources, targets = fields[in_structure], sources[in_structure], targets[in_structure]
        was_unreachable = ~Reach(flags(size, [sofas, *indexed.values()]), sources, targets).reached
        roots = (was_unreachable | flags(size, [sofas, *kept.values()])) & ~self._is_refused
        holds = ~self._replaced(fields) & ~self._is_refused[targets]
        return Reach(roots, sources[holds], targets[holds])

    def _replaced(self, fields: Indices) -> Flags:
        """Which of the fields belong to a feature that was set."""
        names = self.elements.field_names
        replaced = [
            row * len(names) + names[name]
            for row, (table, place) in self.changed_rows.items()
            for name in table.changes[place]
            if name in names
        ]
        return np.isin(self.elements.owners[fields] * len(names) + self.elements.name_codes[fields], replaced)

    def _write_changes(self) -> None:
        """New structures and changed ones can each bring more of the other kind into reach."""
        self.write_waiting()
        while self._revived:
            rows, self._revived = self._revived, []
            changed = [row for row in rows if row in self.changed_rows]
            sofas = self.records.integers("sofa", np.array(changed, np.int64)).tolist()
            for row, sofa in zip(changed, sofas, strict=True):
                self._edit_row(row, *self.changed_rows[row], str(sofa))
            self.write_waiting()

    def _edit_row(self, row: int, table: Table, place: int, sofa: str) -> None:
        elements, names = self.elements, table.changes[place]
        structure, fields = self.store.slots[table.first_slot + place], self.vocabulary[table.type].fields
        changed = [fields[name] for name in names if name in fields]
        attributes, children = self.spell_fields(structure, changed, sofa if table.type.has_sofa else "")
        if table.type.is_annotation and "begin" in names:
            attributes = f' begin="{structure.begin}" end="{structure.end}"{attributes}'
        for name in names:
            self._delete_feature(row, name)
        tag_end = int(elements.tag_ends[row])
        if row in elements.children:
            self._edits.append((tag_end, tag_end + 1, f"{attributes}>{children}"))
        else:
            end = f">{children}</{elements.tag(row)}>" if children else "/>"
            self._edits.append((tag_end - 1, tag_end + 1, attributes + end))

    def _delete_feature(self, row: int, name: str) -> None:
        elements = self.elements
        if (field := elements.attribute(row, name)) is not None:
            start = elements.data.rfind(name.encode(), 0, elements.value_starts[field])
            self._edits.append((start - 1, int(elements.value_ends[field]) + 1, ""))
        self._edits += [(each.start, each.end, "") for each in elements.children.get(row, ()) if each.name == name]

    def delete_rows(self, rows: Indices) -> None:
        bounds = zip(self.elements.starts[rows].tolist(), self.elements.ends[rows].tolist(), strict=True)
        self._edits += [(start, end, "") for start, end in bounds]

    def _renew_sofa(self, view: View, number: int) -> None:
        row = self.document.sofa_rows.get(view.name)
        if isinstance(view, StoredView) and not view.has_new_content():
            is_needed = row is None and view.name in self.sofa_ids  # New annotations on a view that had no sofa.
            if not is_needed:
                return
        if row is not None:
            self.delete_rows(np.array([row]))
        self.write_sofa(view, number)

    def _null_refused_references(self, reach: Reach) -> None:
        records, elements = self.records, self.elements
        fields, targets = records.references()
        fields = np.unique(fields[self._is_refused[targets] & reach.reached[elements.owners[fields]]])
        for field in fields[~self._replaced(fields)].tolist():
            if records.is_id_list(field):
                rows = records.listed(field)
                ids = " ".join(map(str, np.where(self._is_refused[rows], 0, records.ids[rows]).tolist()))
                self._edits.append((int(elements.value_starts[field]), int(elements.value_ends[field]), ids))
            else:
                self._delete_feature(int(elements.owners[field]), elements.name(field))

    def patched(self) -> bytes:
        elements, source = self.elements, self.elements.source
        if "xmi" not in elements.namespaces:
            self.declarations[f' xmlns:xmi="{XMI_NAMESPACE}"'] = None
        root_end = elements.content_start - 1 - elements.root_is_empty
        self._edits.append((root_end, elements.content_start, f"{''.join(self.declarations)}>"))
        end_tag = f"</{elements.root_name}>" if elements.root_is_empty else ""
        self._edits.append((elements.content_end, elements.content_end, "".join([*self.markup, end_tag])))
        pieces: list[bytes | memoryview] = []
        data, copied, needs_upgrade = memoryview(elements.data), source.declaration_end, False
        # An edit within a row that is deleted sorts after the deletion, and is skipped.
        for start, end, text in sorted(self._edits):
            if start >= copied:
                pieces.append(data[copied:start])
                copied = end
                if text:
                    pieces.append(encoded := markup.encode(text, self.document.name))
                    needs_upgrade = needs_upgrade or markup.needs_xml_1_1(encoded)
        output = b"".join([markup.declaration(source.is_xml_1_1 or needs_upgrade), *pieces, data[copied:]])
        return markup.upgrade_to_xml_1_1(output) if needs_upgrade and not source.is_xml_1_1 else output
