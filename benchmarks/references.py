"""Reproduces the figures of docs/references.md: `python -m benchmarks.references [DATA]`."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cassis

from cas_ruta import Ruta
from cas_ruta.analysis import AnnotatedText, Evaluation, Mark, evaluate
from cas_ruta.analysis.cde import DistributionConstraint, count_distribution, rank, read_constraints
from cas_ruta.analysis.cde.agreement import Agreement, agreement
from cas_ruta.analysis.tokens import token_spans
from cas_ruta.induction import learn

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = ROOT / "scripts" / "references"
FIELDS = ["Author", "Title", "Editor", "Date"]
LEARNT = ["Author", "Title", "Date"]
FIRST_HELD_OUT = 14


def read_gold(folder: Path, *, words_only: bool = False) -> list[AnnotatedText]:
    """Each has `Token` marks, which say what is scored."""
    documents = []
    for file in sorted(folder.glob("*.json")):
        content = json.loads(file.read_bytes())
        text = content["text"]
        marks = [Mark(label, begin, end) for begin, end, label in content["entities"]]
        marks += [Mark("Reference", *span) for span in content["references"]]
        marks += [Mark("Token", *span) for span in token_spans(text) if not words_only or text[span[0]].isalnum()]
        documents.append(AnnotatedText(text, marks, file.stem))
    return documents


def label(gold: Iterable[AnnotatedText], *, transform: bool) -> list[Any]:
    switch = {"varNames": ["transform"], "varValues": [str(transform).lower()]}
    return list(Ruta.from_file(SCRIPTS / "Main.ruta", parameters=switch).pipe(each.text for each in gold))


def score(gold: Sequence[AnnotatedText], labelled: Sequence[Any]) -> Evaluation:
    return evaluate(gold, labelled, FIELDS, match="token", token="Token", instance="Reference")


def judge_constraints(gold: Sequence[AnnotatedText], labelled: Sequence[Any]) -> Agreement:
    constraints = read_constraints(SCRIPTS / "Constraints.ruta")
    scores = [rank([each], constraints).documents[0].score or 0 for each in labelled]
    return agreement(scores, [each.micro.f1 for each in score(gold, labelled).documents])


def compare_learners(gold: Sequence[AnnotatedText]) -> Iterator[tuple[object, ...]]:
    """For rules and a CRF: F1 on every second document, and how well each ranking predicts a document's F1."""
    from cas_ruta.consistency.crf import train

    known, new = list(map(_as_cas, gold[::2])), gold[1::2]
    models = {
        "rules": learn(known, LEARNT, instance="Reference").compile(),
        "CRF": train(known, LEARNT, instance="Reference"),
    }
    results = {name: [model.process(each.text) for each in new] for name, model in models.items()}
    agreed = [each.micro.f1 for each in evaluate(results["CRF"], results["rules"], LEARNT).documents]
    distribution = DistributionConstraint(count_distribution(known, LEARNT))
    for name, labelled in results.items():
        found = evaluate(new, labelled, LEARNT)
        by_constraints = (
            rank(labelled, each, gold=new, types=LEARNT, match="exact").agreement
            for each in (read_constraints(SCRIPTS / "Constraints.ruta"), [distribution])
        )
        measures = agreement(agreed, [each.micro.f1 for each in found.documents]), *by_constraints
        yield name, found.micro.f1, *(each and each.spearman for each in measures)


def _as_cas(document: AnnotatedText) -> Any:
    types = cassis.TypeSystem()
    kinds = {name: types.create_type(f"bib.{name}") for name in ("Reference", *LEARNT)}
    cas = cassis.Cas(types, sofa_string=document.text)
    cas.add_all(kinds[each.type](begin=each.begin, end=each.end) for each in document.only(kinds).marks)
    return cas


def _row(*cells: object) -> None:
    print("|", " | ".join(f"{each:.3f}" if isinstance(each, float) else str(each) for each in cells), "|")


def _header(*names: str) -> None:
    print()
    _row(*names)
    _row(*["---"] * len(names))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.references", description=__doc__)
    default = ROOT.parent / "shared" / "references"
    parser.add_argument("data", nargs="?", type=Path, default=default, help="a folder with ruta-example/ and train/")
    parser.add_argument("--learners", action="store_true", help="measure learnt rules and a CRF instead")
    options = parser.parse_args(arguments)
    data = options.data
    example, train = read_gold(data / "ruta-example"), read_gold(data / "train")
    if len(example) <= FIRST_HELD_OUT or not train:
        parser.error(f"{data} needs over {FIRST_HELD_OUT} JSON documents in ruta-example/, and some in train/")
    if options.learners:
        _header("Documents", "Model", "F1", "Disagreement", "Constraints", "Word distribution")
        for name, gold in (("ruta-example", example), ("train", train)):
            for row in compare_learners(gold):
                _row(f"`{name}`", *row)
        return
    sets = {
        "ruta-example 00 to 13": example[:FIRST_HELD_OUT],
        "ruta-example 14 to 27": example[FIRST_HELD_OUT:],
        "ruta-example, all": example,
        "train, words and numbers": read_gold(data / "train", words_only=True),
        "train, all tokens": train,
    }
    runs = [
        (name, stage, gold, label(gold, transform=stage == "transformed"))
        for name, gold in sets.items()
        for stage in ("base", "transformed")
    ]

    _header("Documents", "Rules", *FIELDS, "Micro", "Macro", "Flawless references")
    for name, stage, gold, labelled in runs:
        found = score(gold, labelled)
        by_field = (found.by_type[each].f1 for each in FIELDS)
        _row(name, stage, *by_field, found.micro.f1, found.macro.f1, found.instance_accuracy)

    _header("Documents", "Rules", "Spearman", "Pearson", "Flawless documents")
    for name, stage, gold, labelled in runs:
        flawless = sum(not each.errors for each in score(gold, labelled).documents)
        _row(name, stage, *judge_constraints(gold, labelled)[:2], f"{flawless} of {len(gold)}")


if __name__ == "__main__":
    main()
