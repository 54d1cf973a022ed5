"""What an evaluation found, as figures, as JSON and as annotations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cas_ruta.analysis.annotated import AnnotatedText, Mark, nearest
from cas_ruta.analysis.documents import opened, text_view
from cas_ruta.analysis.evaluation.scores import Counts, Scores
from cas_ruta.analysis.terminal import Excerpt
from cas_ruta.cas import FeatureStructure
from cas_ruta.cas.ruta_types import RUTA_PACKAGE
from cas_ruta.cas.typesystem import ANNOTATION
from cas_ruta.errors import RutaError
from cas_ruta.formats.frames import data_frame
from cas_ruta.java.strings import UnitIndex

TRUE_POSITIVE, FALSE_POSITIVE, FALSE_NEGATIVE = KINDS = ("TruePositive", "FalsePositive", "FalseNegative")


class Verdict(NamedTuple):
    """`kind` is one of `KINDS`, and `features` are the values that were compared."""

    kind: str
    type: str
    begin: int
    end: int
    features: Mapping[str, Any]

    @property
    def is_error(self) -> bool:
        return self.kind != TRUE_POSITIVE


@dataclass(frozen=True, slots=True)
class DocumentEvaluation(Scores):
    name: str
    text: str = field(repr=False)
    verdicts: Sequence[Verdict] = field(repr=False)
    instances: int
    flawless_instances: int

    @property
    def errors(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.is_error]

    def excerpt(self, verdict: Verdict) -> Excerpt:
        return Excerpt.of(self.text, verdict.begin, verdict.end)

    def annotated(self) -> AnnotatedText:
        marks = [Mark(kind, begin, end, {"type": label, **more}) for kind, label, begin, end, more in self.verdicts]
        return AnnotatedText(self.text, marks, self.name)

    def add_to(self, predicted: Any, view: str | None = None) -> None:
        """Adds Ruta's `TruePositive`, `FalsePositive` and `FalseNegative` annotations, in place of earlier ones.

        `group` is the type's name, and `original` the predicted annotation with the same span, if there is one.
        """
        with opened(predicted, write_back=True) as document:
            target, types = text_view(document, view), document.typesystem
            if target.text != self.text:
                raise RutaError(f"the verdicts on {self.name} cannot be added to a document with another text")
            supertypes = {each.name: tuple(up.name for up in each.lineage[1:]) for each in target.types()}
            labels = {each: nearest(self.by_type, each, supertypes) for each in supertypes}
            originals = {(labels[at.type.name], at.begin, at.end): at for at in target.select(types[ANNOTATION])}
            for each in target.select(types[f"{RUTA_PACKAGE}.EvalAnnotation"]):
                target.remove(each)
            to_unit = UnitIndex(self.text).to_unit
            for kind, label, begin, end, _ in self.verdicts:
                span = to_unit(begin), to_unit(end)
                values = {"group": label, "original": None if kind == FALSE_NEGATIVE else originals.get((label, *span))}
                target.add(FeatureStructure(types[f"{RUTA_PACKAGE}.{kind}"], *span, values))

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **self.figures(),
            "instances": self.instances,
            "flawless_instances": self.flawless_instances,
            "errors": [each._asdict() | self.excerpt(each)._asdict() for each in self.errors],
        }


@dataclass(frozen=True, slots=True, repr=False)
class Evaluation(Scores):
    documents: Sequence[DocumentEvaluation]
    match: str
    instance: str | None = None

    @property
    def types(self) -> list[str]:
        return list(self.by_type)

    @property
    def instance_accuracy(self) -> float | None:
        """The share of instances without any error; None if there are no instances."""
        total = sum(each.instances for each in self.documents)
        return sum(each.flawless_instances for each in self.documents) / total if total else None

    def to_json(self) -> dict[str, Any]:
        return {
            "match": self.match,
            **self.figures(),
            "instance_accuracy": self.instance_accuracy,
            "documents": [each.to_json() for each in self.documents],
        }

    def to_dataframe(self) -> Any:
        """A row for each document and type."""
        rows = [
            {"document": each.name, "type": name, **counts.to_json()}
            for each in self.documents
            for name, counts in each.by_type.items()
        ]
        return data_frame(rows, ["document", "type", *Counts().to_json()])

    def to_html(self) -> str:
        from cas_ruta.analysis.evaluation.report import as_page

        return as_page(self)

    def _repr_html_(self) -> str:
        from cas_ruta.analysis.evaluation.report import as_fragment

        return as_fragment(self)

    def __repr__(self) -> str:
        from cas_ruta.analysis.evaluation.report import as_text

        return as_text(self)
