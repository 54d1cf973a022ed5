"""A document's text and gold annotations, and saving corrected ones as XMI."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from cas_ruta.analysis.documents import text_view
from cas_ruta.batch.folders import TYPESYSTEM_FILE, Folders
from cas_ruta.cas import Document, FeatureStructure, TypeSystem, View
from cas_ruta.cas.declarations import PRIMITIVE_DEFAULTS
from cas_ruta.cas.structures import make_collection
from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.descriptors import read_descriptor, typesystem_xml
from cas_ruta.formats.files import write_atomically
from cas_ruta.formats.partial_types import supplement
from cas_ruta.formats.xmi import write_xmi
from cas_ruta.java.strings import UnitIndex
from cas_ruta.workbench.project import ConflictError
from cas_ruta.workbench.work import Json, Work, marks_of

Marks = list[tuple[str, int, int, dict[str, Any]]]
_Key = tuple[str, int, int]
# What a feature takes, by the kind of its default.
_VALUES: dict[type, Sequence[type]] = {bool: [bool], int: [int], float: [int, float], type(None): [str, type(None)]}


def open_document(work: Work, name: str) -> Json:
    """Without a gold file, `gold` are the annotations that the document came with."""
    gold_name = work.project.gold_name(name)
    revision, text_revision = work.project.revision(gold_name), work.project.revision(name)
    with closing(_read(work, name)) as document:
        text, marks = text_view(document).text, marks_of(document)
    notice = None
    if revision and gold_name != name:
        with closing(_read(work, gold_name)) as gold:
            if text_view(gold).text == text:
                marks = marks_of(gold)
            else:
                notice = _other_text(gold_name, name)
    revisions = {"revision": revision, "text_revision": text_revision}
    return {"text": text, "gold": marks, "gold_name": gold_name, "notice": notice, **revisions}


def save_gold(work: Work, name: str, marks: Marks, revision: str | None, text_revision: str) -> Json:
    """Annotations that the file has already stay as they are, with all that the page does not show of them."""
    project, gold_name = work.project, work.project.gold_name(name)
    project.expect(gold_name, revision)
    project.expect(name, text_revision)
    with closing(_read(work, name)) as source:
        text = text_view(source).text
    with closing(_read(work, gold_name if revision else name)) as document:
        if text_view(document).text != text:
            raise ConflictError(_other_text(gold_name, name))
        _apply(document, marks)
        data = write_xmi(document)
        _describe_types(work, project.path(gold_name), document.typesystem)
    project.expect(gold_name, revision)
    write_atomically(project.path(gold_name), data)
    return {"revision": project.revision(gold_name), "text_revision": project.revision(name)}


def _other_text(gold_name: str, name: str) -> str:
    return f"{gold_name} is for another text than {name} has now. Move it away to begin anew."


def _read(work: Work, name: str) -> Document:
    """With the script's types, unless it is broken just now."""
    with suppress(RutaError):
        return work.read(name, work.compiler)[0]
    return work.read(name, None)[0]


def _apply(document: Document, marks: Marks) -> None:
    view, wanted = text_view(document), {(kind, begin, end): values for kind, begin, end, values in marks}
    shown = {(kind, begin, end): values for kind, begin, end, values in marks_of(document)}
    kept: dict[_Key, FeatureStructure] = {}
    for kind in {key[0] for key in shown}:
        for each in list(view.members(document.typesystem[kind])):
            if (key := (kind, each.begin, each.end)) in wanted:
                kept[key] = each
            else:
                view.remove(each)
    for key in wanted:
        if key not in kept:
            kept[key] = _add(document, view, *key)
    index = UnitIndex(view.text or "")
    for key, values in wanted.items():
        for feature, value in values.items():
            if value != shown.get(key, {}).get(feature):
                _set(kept[key], feature, value, kept, index)


def _add(document: Document, view: View, name: str, begin: int, end: int) -> FeatureStructure:
    kind = document.typesystem.get(name)
    if kind is None or not kind.is_annotation:
        raise RutaError(f"{name} cannot be saved, since the script has errors or does not declare it.")
    if not 0 <= begin <= end <= len(view.units):
        raise InputError(document.name, f"has no text from {begin} to {end}")
    view.add(annotation := FeatureStructure(kind, begin, end))
    return annotation


def _set(
    annotation: FeatureStructure, name: str, value: Any, kept: dict[_Key, FeatureStructure], at: UnitIndex
) -> None:
    """A reference holds only if what it refers to is gold too."""
    if (feature := annotation.type.features.get(name)) is None:
        return

    def stored(item: Any, primitive: str | None) -> Any:
        if not primitive:
            is_annotation = isinstance(item, dict) and {"type", "begin", "end"} <= item.keys()
            return (
                kept.get((item["type"], at.to_unit(item["begin"]), at.to_unit(item["end"]))) if is_annotation else None
            )
        fitting: Sequence[type] = _VALUES[type(PRIMITIVE_DEFAULTS[primitive])]
        if type(item) not in fitting:
            raise RutaError(f"{item!r} does not fit {annotation.type.short_name}.{name}, a {feature.range.short_name}")
        return float(item) if float in fitting else item

    kind = feature.range
    if kind.element_kind == "FS" and isinstance(value, list):
        annotation.set(name, make_collection(kind, list(filter(None, (stored(each, None) for each in value)))))
    elif kind.element_kind and isinstance(value, list):
        annotation.set(name, make_collection(kind, [stored(each, kind.element_kind) for each in value]))
    else:
        annotation.set(name, stored(value, kind.primitive))


def _describe_types(work: Work, gold: Path, types: TypeSystem) -> None:
    """The descriptor beside the gold files only ever grows."""
    beside = Folders().typesystem_beside(str(gold)) or gold.with_name(TYPESYSTEM_FILE)
    path = work.project.path(work.project.name_of(beside))
    earlier = read_descriptor(path).types if path.exists() else []
    data = typesystem_xml(TypeSystem(supplement(earlier, types.merged)).merged)
    if not earlier or data != typesystem_xml(TypeSystem(earlier).merged):
        write_atomically(path, data)
