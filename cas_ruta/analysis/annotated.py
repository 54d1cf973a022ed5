"""A text and its annotations as plain data, which is what gets compared and shown. Offsets count code points."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cas_ruta.analysis.documents import numbered, opened, several, text_view
from cas_ruta.cas import Document
from cas_ruta.cas.ruta_types import RUTA_PACKAGE
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError
from cas_ruta.formats.tables import annotation_rows, feature_column, flat_value

_COLORING = f"{RUTA_PACKAGE}.RutaColoring"


class Mark(NamedTuple):
    type: str
    begin: int
    end: int
    features: Mapping[str, Any] = {}


class Color(NamedTuple):
    """What COLOR said about a type."""

    background: str | None
    foreground: str | None = None
    selected: bool = False


@dataclass(frozen=True, slots=True)
class AnnotatedText:
    """`supertypes` has each known type's name, with those of its ancestors, the nearest first."""

    text: str
    marks: Sequence[Mark] = ()
    name: str = ""
    supertypes: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    colors: Mapping[str, Color] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, item: Any, types: Collection[str] | None = None, view: str | None = None) -> AnnotatedText:
        """Of a cassis Cas, a Document or a text; with `types`, only the annotations of these and their subtypes."""
        if isinstance(item, AnnotatedText):
            return item.only(types) if types else item
        with opened(item) as document:
            return _describe(document, types, view)

    def only(self, types: Collection[str]) -> AnnotatedText:
        labels = self.labels(types)
        return replace(self, marks=[each for each in self.marks if each.type in labels])

    def labels(self, names: Collection[str]) -> dict[str, str]:
        """For each type that occurs, the nearest of the full or short names that stands for it, if one does."""
        found = ((kind, nearest(names, kind, self.supertypes)) for kind in {each.type for each in self.marks})
        return {kind: label for kind, label in found if label}

    def rows(self) -> list[dict[str, Any]]:
        """One for each annotation. An annotation in a feature stands for its text."""
        rows = []
        for kind, begin, end, features in self.marks:
            row = {"document": self.name, "type": kind, "begin": begin, "end": end, "text": self.text[begin:end]}
            rows.append(row | {feature_column(name, row): flat_value(each) for name, each in features.items()})
        return rows


def annotated_texts(
    documents: Any, types: Collection[str] | None = None, view: str | None = None
) -> list[AnnotatedText]:
    """Each has a name."""
    texts = (AnnotatedText.of(each, types, view) for each in several(documents))
    return [replace(each, name=numbered(each.name, place)) for place, each in enumerate(texts)]


def take_out(document: Document, types: Collection[str], view: str | None = None) -> AnnotatedText:
    """Removes the annotations of these types and their subtypes, and gives them."""
    taken, target = AnnotatedText.of(document, types, view), text_view(document, view)
    for name in {each.type for each in taken.marks}:
        target.members(document.typesystem[name]).clear()
    return taken


def listed(names: Iterable[str] | None) -> list[str]:
    """Each once. A string is one name."""
    return [names] if isinstance(names, str) else list(dict.fromkeys(names or ()))


def short_name(name: str) -> str:
    return name.rpartition(".")[2]


def display_names(types: Iterable[str]) -> dict[str, str]:
    """The short name of each type, unless another has it too."""
    owners: dict[str, set[str]] = {}
    for each in types:
        owners.setdefault(short_name(each), set()).add(each)
    return {each: short if len(group) == 1 else each for short, group in owners.items() for each in sorted(group)}


def nearest(names: Collection[str], kind: str, supertypes: Mapping[str, tuple[str, ...]]) -> str | None:
    spellings = (spelling for each in (kind, *supertypes.get(kind, ())) for spelling in (each, short_name(each)))
    return next((each for each in spellings if each in names), None)


def check_type_names(names: Iterable[str], texts: Sequence[AnnotatedText]) -> None:
    """A misspelt name would otherwise count as a type without annotations."""
    known = {kind for each in texts for kind in (*each.supertypes, *{mark.type for mark in each.marks})}
    known |= set(map(short_name, known))
    for name in names:
        if name not in known and any(each.supertypes for each in texts):
            hint = did_you_mean(name, known) or "Is the documents' type system given?"
            raise RutaError(f'the documents have no type "{name}". {hint}')


def feature_value(features: Mapping[str, Any], path: str) -> Any:
    """`pos.value` is a feature of the annotation in the feature `pos`. None if there is none."""
    first, *rest = path.split(".")
    value = features.get(first)
    for name in rest:
        value = value.get("features", {}).get(name, value.get(name)) if isinstance(value, dict) else None
    return value


def _describe(document: Document, types: Collection[str] | None, view_name: str | None) -> AnnotatedText:
    view, typesystem = text_view(document, view_name), document.typesystem
    supertypes = {each.name: tuple(up.name for up in each.lineage[1:]) for each in typesystem if each.is_annotation}

    def is_wanted(kind: str) -> bool:
        if types:
            return nearest(types, kind, supertypes) is not None
        return kind != _COLORING and DOCUMENT_ANNOTATION not in supertypes[kind]

    keep: Callable[[str], bool] = set(filter(is_wanted, supertypes)).__contains__
    rows = (each for each in annotation_rows(document, keep) if each.view == view.name)
    marks = [Mark(each.type, each.begin, each.end, each.features) for each in rows]
    colorings = view.members(typesystem[_COLORING]) if _COLORING in typesystem else ()
    colors = {each.get("targetType"): Color(*map(each.get, ("bgColor", "fgColor", "selected"))) for each in colorings}
    return AnnotatedText(view.text or "", marks, document.name, supertypes, colors)
