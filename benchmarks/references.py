"""Reproduces the figures of docs/references.md: `python -m benchmarks.references [DATA]`."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from cas_ruta import Ruta
from cas_ruta.analysis import AnnotatedText, Evaluation, Mark, evaluate
from cas_ruta.analysis.cde import rank, read_constraints
from cas_ruta.analysis.cde.agreement import Agreement, agreement
from cas_ruta.analysis.tokens import token_spans

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = ROOT / "scripts" / "references"
FIELDS = ["Author", "Title", "Editor", "Date"]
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
    data = parser.parse_args(arguments).data
    example, train = read_gold(data / "ruta-example"), read_gold(data / "train")
    if len(example) <= FIRST_HELD_OUT or not train:
        parser.error(f"{data} needs over {FIRST_HELD_OUT} JSON documents in ruta-example/, and some in train/")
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
