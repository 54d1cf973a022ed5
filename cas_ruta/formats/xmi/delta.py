"""Delta XMI: only what changed, which Java UIMA merges by id into the CAS that it still holds."""

from __future__ import annotations

from itertools import count

import numpy as np

from cas_ruta.cas import View
from cas_ruta.formats.xmi.patcher import Patcher
from cas_ruta.formats.xmi.reader import StoredDocument
from cas_ruta.formats.xmi.slices import Indices
from cas_ruta.formats.xmi.writer import Keep


class DeltaWriter(Patcher):
    """Java takes a structure for new if its id is above `merge_point`."""

    def __init__(self, document: StoredDocument, keep: Keep, merge_point: int) -> None:
        super().__init__(document, keep)
        self.fresh_ids = map(str, count(max(merge_point, self.records.highest_id) + 1))

    def write_view(self, view: View, members: list[str]) -> None:
        rows = self.document.member_rows.get(view.name)
        before = dict.fromkeys(map(str, [] if rows is None else self.records.ids[rows].tolist()))
        after = dict.fromkeys(" ".join(members).split())
        added = " ".join(each for each in after if each not in before)
        deleted = " ".join(each for each in before if each not in after)
        if added or deleted:
            self.markup.append(
                f'<{self.vocabulary.cas}:View sofa="{self.sofa_ids[view.name]}"'
                + f' added_members="{added}"' * bool(added)
                + f' deleted_members="{deleted}"' * bool(deleted)
                + "/>"
            )

    def find_survivors(self, kept: dict[str, Indices]) -> None:
        """Java may hold a structure that no index leads to any more, so changes to it are sent too."""

    def patched(self) -> bytes:
        self.delete_rows(np.setdiff1d(np.arange(len(self.elements.starts)), list(self.changed_rows)))
        return super().patched()
