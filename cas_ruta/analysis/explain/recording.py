"""The tracer that both kinds of explanation start from: it knows the rules, and notes what each one changes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

from cas_ruta.analysis.documents import text_view
from cas_ruta.analysis.explain.outline import Entry, Outline
from cas_ruta.analysis.explain.results import Change, ChangeKind
from cas_ruta.analysis.terminal import shortened
from cas_ruta.cas import Array, Document, FeatureStructure, Type
from cas_ruta.engine.runner import Runner
from cas_ruta.engine.runtime.tracing import Application, Tracer
from cas_ruta.errors import RutaError
from cas_ruta.java.strings import UnitIndex

MAX_CHANGES = 20_000
_LONGEST_QUOTE = 60
_ESCAPES = str.maketrans({"\n": "\\n", "\r": "\\r", "\t": "\\t", "\xa0": "\\u00a0"})
Where = str | tuple[int, int]


class NotInText(RutaError):
    """A document does not have the place that was asked about."""


def quoted(text: str) -> str:
    return f'"{shortened(text, _LONGEST_QUOTE).translate(_ESCAPES)}"'


def locate(text: str, where: Where, occurrence: int = 1) -> tuple[int, int]:
    """Whole words count before parts of words."""
    if not isinstance(where, str):
        if not 0 <= where[0] < where[1] <= len(text):
            raise NotInText(f"{where[0]}:{where[1]} is no stretch of the text, which has {len(text):,} characters")
        return where[0], where[1]
    found = occurrences(text, where)
    if not 1 <= occurrence <= len(found):
        times = f"only {len(found):,} time(s), so there is no number {occurrence}" if found else "nowhere in the text"
        raise NotInText(f"{quoted(where)} occurs {times}")
    return found[occurrence - 1], found[occurrence - 1] + len(where)


def occurrences(text: str, piece: str) -> list[int]:
    def is_inside_word(offset: int) -> bool:
        return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()

    found, begin = [], text.find(piece) if piece else -1
    while begin >= 0:
        found.append(begin)
        begin = text.find(piece, begin + len(piece))
    return [each for each in found if not is_inside_word(each) and not is_inside_word(each + len(piece))] or found


@dataclass(slots=True, eq=False)
class Edit:
    """A change, with offsets in UTF-16 units. `before` is where a moved annotation was."""

    kind: ChangeKind
    annotation: FeatureStructure
    begin: int
    end: int
    entry: Entry
    detail: str | None = None
    before: tuple[int, int] | None = None

    def touches(self, begin: int, end: int) -> bool:
        return any(first < end and begin < last for first, last in filter(None, ((self.begin, self.end), self.before)))


class Recorder(Tracer):
    def __init__(self, runner: Runner, document: Document, view: str | None) -> None:
        super().__init__()
        self.runner, self.document, self.view = runner, document, text_view(document, view)
        self.schema = runner.program.schema
        self.outline = Outline(runner.program)
        self.text = self.view.text or ""
        self.offsets = UnitIndex(self.text)
        self.edits: list[Edit] = []
        self.edits_left_out = 0
        self.edit_counts: Counter[tuple[Entry, str]] = Counter()
        self.filter_setters: dict[Type, Entry] = {}  # The rule that last hid or showed each type.
        self._hidden: list[frozenset[Type]] = []
        self._removal: Edit | None = None  # It waits to see whether it is the first half of a move.

    def run(self) -> None:
        try:
            self.runner.run(self.document, self.view.name, self)
        finally:
            self._settle()

    def is_wanted(self, edit: Edit) -> bool:
        return True

    # The text

    def points(self, begin: int, end: int) -> tuple[int, int]:
        return self.offsets.to_point(max(begin, 0)), self.offsets.to_point(max(end, 0))

    def units(self, begin: int, end: int) -> tuple[int, int]:
        return self.offsets.to_unit(begin), self.offsets.to_unit(end)

    def covered(self, begin: int, end: int) -> str:
        return self.text[slice(*self.points(begin, end))]

    def quote(self, begin: int, end: int) -> str:
        return quoted(self.covered(begin, end))

    def change(self, edit: Edit) -> Change:
        detail = f"from {self.quote(*edit.before)}" if edit.before else edit.detail
        text, points = shortened(self.covered(edit.begin, edit.end)), self.points(edit.begin, edit.end)
        return Change(edit.kind, edit.annotation.type.name, *points, text, edit.entry.place, detail)

    def describe(self, value: Any) -> str:
        """A feature's value."""
        if isinstance(value, Array):
            return f"{len(value.elements):,} item(s)"
        if isinstance(value, FeatureStructure):
            return value.type.short_name + f" {self.quote(value.begin, value.end)}" * value.type.is_annotation
        return quoted(value) if isinstance(value, str) else "null" if value is None else str(value).lower()

    # What the engine reports

    def entered(self, application: Application) -> None:
        self._settle()
        self._hidden.append(application.window.hidden)

    def left(self, application: Application) -> None:
        self._settle()
        before, after = self._hidden.pop(), application.window.hidden
        if before is not after and not application.nested_seconds:
            self.filter_setters |= dict.fromkeys(before ^ after, self.outline.entries[application.unit])

    def listed(self, annotation: FeatureStructure, is_added: bool) -> None:
        if not self.running or annotation.type is self.schema.segment:
            return
        entry, removal = self.outline.entries[self.running[-1].unit], self._removal
        edit = Edit("created" if is_added else "removed", annotation, annotation.begin, annotation.end, entry)
        if is_added and removal and removal.annotation is annotation:
            self._removal, edit.kind, edit.before = None, "moved", (removal.begin, removal.end)
            if edit.before == (edit.begin, edit.end):
                return
        self._settle()
        if is_added:
            self._keep(edit)
        else:
            self._removal = edit

    def writing(self, structure: FeatureStructure, name: str, value: Any) -> None:
        application = self.running[-1]
        if application.window.index.is_listed(structure) and (old := structure.get(name)) != value:
            self._settle()
            entry, detail = self.outline.entries[application.unit], f"{self.describe(old)} -> {self.describe(value)}"
            self._keep(Edit("changed", structure, structure.begin, structure.end, entry, f"{name}: {detail}"))

    def _settle(self) -> None:
        if self._removal:
            self._keep(self._removal)
            self._removal = None

    def _keep(self, edit: Edit) -> None:
        self.edit_counts[edit.entry, "changed" if edit.kind == "moved" else edit.kind] += 1
        if self.is_wanted(edit):
            if len(self.edits) < MAX_CHANGES:
                self.edits.append(edit)
            else:
                self.edits_left_out += 1
