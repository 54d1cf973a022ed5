"""Scores documents by constraints, and judges those scores against gold annotations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText, listed
from cas_ruta.analysis.cde.agreement import Agreement, agreement
from cas_ruta.analysis.cde.constraints import Constraint, RuleConstraint, Tallies, Value
from cas_ruta.analysis.corpus import annotated_documents, paired
from cas_ruta.analysis.documents import numbered, opened, several
from cas_ruta.analysis.evaluation import evaluate
from cas_ruta.errors import RutaError
from cas_ruta.formats.frames import data_frame


@dataclass(frozen=True, slots=True)
class Assessment:
    """One document. `values` are in the order of the constraints, and `f1` is known only from gold annotations."""

    name: str
    values: Sequence[Value]
    f1: float | None = None

    @property
    def score(self) -> float | None:
        """The weighted mean of the values that there are."""
        valued = [(each.weight, each.value) for each in self.values if each.value is not None]
        total = sum(weight for weight, _ in valued)
        return sum(weight * value for weight, value in valued) / total if total else None

    @property
    def broken(self) -> list[Value]:
        """Those that cost most come first."""
        return sorted(
            (each for each in self.values if each.is_broken), key=lambda at: at.weight * ((at.value or 0) - 1)
        )


@dataclass(frozen=True, slots=True, repr=False)
class Ranking:
    """The worst document comes first, and those without a score come last."""

    documents: Sequence[Assessment]

    @property
    def points(self) -> list[tuple[str, float, float]]:
        """The name, score and F1 of each document that has both."""
        figures = ((each.name, each.score, each.f1) for each in self.documents)
        return [(name, score, f1) for name, score, f1 in figures if score is not None and f1 is not None]

    @property
    def agreement(self) -> Agreement | None:
        """Of the scores with F1; None without gold annotations."""
        points = self.points
        return agreement([each[1] for each in points], [each[2] for each in points]) if points else None

    def to_json(self) -> dict[str, Any]:
        documents = [
            {"name": each.name, "score": each.score, "f1": each.f1, "constraints": [at._asdict() for at in each.values]}
            for each in self.documents
        ]
        return {"agreement": found._asdict() if (found := self.agreement) else None, "documents": documents}

    def to_dataframe(self) -> Any:
        rows = [{"document": each.name, "score": each.score, "f1": each.f1} for each in self.documents]
        return data_frame(rows, ["document", "score", "f1"])

    def to_html(self) -> str:
        from cas_ruta.analysis.cde.report import as_page

        return as_page(self)

    def _repr_html_(self) -> str:
        from cas_ruta.analysis.cde.report import as_fragment

        return as_fragment(self)

    def __repr__(self) -> str:
        from cas_ruta.analysis.cde.report import as_text

        return as_text(self)


def rank(
    documents: Any,
    constraints: Iterable[Constraint | str],
    *,
    gold: Any = None,
    types: Iterable[str] | None = None,
    match: str = "token",
    view: str | None = None,
) -> Ranking:
    """Scores annotated documents, which stay as they are. A string is a rule constraint of weight 1.

    With `gold` documents, each also gets its micro F1 for the `types`, as `evaluate` computes it.
    """
    given = [RuleConstraint(each) if isinstance(each, str) else each for each in several(constraints)]
    if not given:
        raise RutaError("there are no constraints to score the documents by")
    probes = dict.fromkeys(each.probe for each in given)
    gold, documents = (None, annotated_documents(documents)) if gold is None else paired(gold, documents, listed(types))
    scored, predicted = [], []
    for place, item in enumerate(documents):
        with opened(item) as document:
            tallies = {probe: _tallies(probe.run(document, view)) for probe in probes}
            scored.append((numbered(document.name, place), [each.value(tallies[each.probe]) for each in given]))
            if gold is not None:
                predicted.append(AnnotatedText.of(document, view=view))
    f1s: list[float | None] = [None] * len(scored)
    if gold is not None:
        evaluated = evaluate(gold, predicted, types, match=match, view=view).documents
        f1s = [each.micro.f1 if each.verdicts else None for each in evaluated]
    found = [Assessment(name, values, f1) for (name, values), f1 in zip(scored, f1s, strict=True)]
    return Ranking(sorted(found, key=lambda each: (each.score is None, each.score or 0)))


def _tallies(notes: Iterable[tuple[Any, ...]]) -> Tallies:
    """A rule in a block reports once for each window."""
    tallies: dict[int, tuple[int, int]] = {}
    for rule, attempts, matches in notes:
        earlier = tallies.get(rule, (0, 0))
        tallies[rule] = earlier[0] + attempts, earlier[1] + matches
    return tallies
