"""Shows annotated documents: in a notebook, as a page, or as text with tags."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cas_ruta.analysis import html
from cas_ruta.analysis.annotated import AnnotatedText, Mark, annotated_texts, check_type_names, display_names, listed
from cas_ruta.analysis.terminal import counted, printable, shortened
from cas_ruta.formats.frames import data_frame

# What a notebook shows; it stores every output in its file.
_DOCUMENTS_SHOWN, _CHARACTERS_SHOWN = 10, 50_000
_LONGEST_VALUE = 60
_ANSI_COLORS = (33, 36, 35, 32, 34, 31)


@dataclass(frozen=True, slots=True, repr=False)
class Display:
    texts: Sequence[AnnotatedText]

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"name": each.name, "text": each.text, "annotations": [mark._asdict() for mark in each.marks]}
            for each in self.texts
        ]

    def to_dataframe(self) -> Any:
        """A row for each annotation, with a column for each feature."""
        rows = [row for each in self.texts for row in each.rows()]
        return data_frame(rows, ["document", "type", "begin", "end", "text"])

    def to_html(self) -> str:
        title = self.texts[0].name if len(self.texts) == 1 else counted(len(self.texts), "document")
        return html.highlighted_page(title, self.texts)

    def to_text(self, color: bool = False) -> str:
        if len(self.texts) == 1:
            return tagged(self.texts[0], color)
        return "\n\n".join(f"== {printable(each.name)}\n{tagged(each, color)}" for each in self.texts)

    def _repr_html_(self) -> str:
        shown, omission = self._abridged()
        order = html.type_order(shown.texts)
        parts = [html.highlighted(each, order=order) for each in shown.texts]
        if len(self.texts) > 1:
            parts = [html.details(each.name, part, open=True) for each, part in zip(shown.texts, parts, strict=True)]
        return html.fragment(*parts, html.tag("p", omission, class_="note") if omission else "")

    def __repr__(self) -> str:
        shown, omission = self._abridged()
        return f"{shown.to_text()}\n{omission}".rstrip("\n")

    def _abridged(self) -> tuple[Display, str]:
        length = _CHARACTERS_SHOWN // max(1, min(len(self.texts), _DOCUMENTS_SHOWN))
        texts = [
            replace(each, text=each.text[:length], marks=[mark for mark in each.marks if mark.begin <= length])
            for each in self.texts[:_DOCUMENTS_SHOWN]
        ]
        is_whole = len(texts) == len(self.texts) and all(len(each.text) <= length for each in self.texts)
        extent = f"{counted(len(texts), 'document')} of {len(self.texts):,}, up to {length:,} characters"
        return Display(texts), "" if is_whole else f"Shown: {extent}. to_html() has everything."


def show(documents: Any, types: Iterable[str] | None = None, *, view: str | None = None) -> Display:
    """One cassis Cas or several; with `types`, only the annotations of these and their subtypes."""
    names = listed(types)
    texts = annotated_texts(documents, names, view)
    check_type_names(names, texts)
    return Display(texts)


def tagged(annotated: AnnotatedText, color: bool = False) -> str:
    """`<Name kind="full">Anna Berg</Name>`. Where annotations cross, so do their tags."""
    names = display_names(each.type for each in annotated.marks)
    codes = {kind: _ANSI_COLORS[place % len(_ANSI_COLORS)] for place, kind in enumerate(names)}
    events = []
    for number, mark in enumerate(sorted(annotated.marks, key=lambda each: (each.begin, -each.end))):
        opening, closing = f"<{names[mark.type]}{_attributes(mark)}>", f"</{names[mark.type]}>"
        if mark.begin >= mark.end:
            events.append((mark.begin, number + 1, opening + closing, mark.type))
        else:
            events += [(mark.begin, number + 1, opening, mark.type), (mark.end, -number, closing, mark.type)]
    parts, done = [], 0
    for offset, _, written, kind in sorted(events):
        parts += [
            printable(annotated.text[done : max(done, offset)]),
            f"\x1b[{codes[kind]}m{written}\x1b[0m" if color else written,
        ]
        done = max(done, offset)
    return "".join([*parts, printable(annotated.text[done:])])


def value_text(value: Any) -> str:
    """A feature's value in a tag or a table. An annotation stands for its text."""
    if isinstance(value, list):
        return ", ".join(map(value_text, value))
    if isinstance(value, dict):
        return str(value.get("text", value["type"]))
    return value if isinstance(value, str) else json.dumps(value)


def _attributes(mark: Mark) -> str:
    values = (
        (name, shortened(value_text(each), _LONGEST_VALUE)) for name, each in mark.features.items() if each is not None
    )
    return printable("".join(f" {name}={json.dumps(each, ensure_ascii=False)}" for name, each in values))
