"""A trained model with the types that it works on."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from cas_ruta.analysis.annotated import AnnotatedText, display_names, take_out
from cas_ruta.analysis.corpus import corpus_of
from cas_ruta.analysis.documents import opened, several, text_view
from cas_ruta.analysis.evaluation import Evaluation, evaluate
from cas_ruta.analysis.tokens import LINE
from cas_ruta.api import Ruta, RutaWarning
from cas_ruta.cas import Document, FeatureStructure, Type, TypeDeclaration, TypeSystem
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.compilation import PathLike
from cas_ruta.consistency.context import Entity
from cas_ruta.consistency.crf.linear import LinearCRF
from cas_ruta.consistency.crf.model_file import model_bytes, read_model
from cas_ruta.consistency.documents import Sheet, find_type
from cas_ruta.formats.descriptors import Descriptor
from cas_ruta.formats.files import write_atomically
from cas_ruta.formats.search import read_file

if TYPE_CHECKING:
    import cassis


def preprocessor(script: PathLike | None, options: Mapping[str, Any], *more_types: Descriptor) -> Ruta:
    """Documents may bring more types, so errors wait for them."""
    types = [*several(options.get("typesystem") or ()), *more_types]
    arguments = {**options, "typesystem": types, "raise_errors": False}
    main = arguments.pop("main", None)
    return Ruta("", **arguments) if script is None else Ruta.from_file(script, main=main, **arguments)


@dataclass(frozen=True)
class Tagger:
    """The model's labels, `instance` and `features` are names of types. The last are the marks of its contexts.

    The script `preprocess` runs first, with `options` as keyword arguments of `Ruta`. Neither is saved.
    """

    model: LinearCRF
    instance: str
    features: tuple[str, ...] = ()
    preprocess: PathLike | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, path: PathLike, preprocess: PathLike | None = None, **options: Any) -> Self:
        return cls(*read_model(read_file(Path(path)), os.fspath(path)), preprocess, options)

    def save(self, path: PathLike) -> None:
        write_atomically(path, model_bytes(self.model, self.instance, self.features))

    @property
    def labels(self) -> list[str]:
        return self.model.classes_[1:]

    def descriptor(self, origin: str = "the model") -> Descriptor:
        """For documents that lack the model's types."""
        names = (each for each in (self.instance, *self.labels) if each != DOCUMENT_ANNOTATION)
        return Descriptor([TypeDeclaration(each, origin=origin) for each in names])

    def process(self, document: str | cassis.Cas, view: str | None = None) -> cassis.Cas:
        """Annotates a text in a new Cas, or a Cas in place. A text's lines are its instances, unless it gets some."""
        cas = self._ruta.process(document, view)
        with opened(cas, write_back=True) as live:
            name = text_view(live, view).name
            if isinstance(document, str):
                self._add_lines(live, name)
            for each in self.annotate(live, name):
                warnings.warn(each.removeprefix("warning: "), RutaWarning, stacklevel=2)
        return cas

    def evaluate(self, gold: Any, view: str = INITIAL_VIEW) -> Evaluation:
        """Tags gold documents without their labels, and scores exact spans."""
        wanted, found = [], []
        for document, runner in corpus_of(gold, self._ruta.compiler).labelled(self.labels).opened():
            wanted.append(take_out(document, self.labels, view))
            runner.run(document, view)
            self.annotate(document, view)
            found.append(AnnotatedText.of(document, self.labels, view))
        return evaluate(wanted, found, sorted(display_names(self.labels).values()))

    def annotate(self, document: Document, view_name: str) -> list[str]:
        """Gives warnings."""
        view, types, notes = document.views.get(view_name), document.typesystem, []
        if view is None or view.text is None:
            return []
        instance = find_type(types, self.instance)
        if type(document) is Document and self._add_lines(document, view_name):
            notes.append(f"warning: in plain text, each line is taken as one {instance.short_name}")
        elif not view.select(instance):
            notes.append(f"warning: {document.name or 'the document'}: has no {instance.name}, so nothing is tagged")
        if any(view.select(find_type(types, label)) for label in self.labels):
            notes.append(
                "warning: the input has annotations of the model's types; they are kept beside the new ones. "
                "To score the model, tag unlabelled documents, or use `train --test`."
            )
        with warnings.catch_warnings(record=True) as caught:
            for each in self.new_annotations(Sheet(view, document.name), types, instance):
                view.add(each)
        return [*notes, *(f"warning: {each.message}" for each in caught)]

    def new_annotations(self, sheet: Sheet, types: TypeSystem, instance: Type) -> list[FeatureStructure]:
        """Those that the model finds and the sheet does not have yet."""
        hint = "The model needs it as a feature; run the script that made it for the training."
        marks = {name: find_type(types, name, hint) for name in self.features}
        kinds = {label: find_type(types, label, "The model makes it.") for label in self.labels}
        (predicted,) = self.model.predict([sheet.context(instance, marks)])
        present = {(*sheet.span(each), label) for label, kind in kinds.items() for each in sheet.select(kind)}
        return sheet.annotations((each for each in predicted if each not in present), kinds)

    @cached_property
    def _ruta(self) -> Ruta:
        return preprocessor(self.preprocess, self.options, self.descriptor())

    def _add_lines(self, document: Document, view_name: str) -> bool:
        """As instances, unless there are some."""
        view, instance = document.views[view_name], find_type(document.typesystem, self.instance)
        if view.select(instance):
            return False
        lines = (Entity(*each.span(), "") for each in re.finditer(LINE, view.text or ""))
        for each in Sheet(view, document.name).annotations(lines, {"": instance}):
            view.add(each)
        return True
