"""Prints the figures of docs/consistency.md and docs/references.md, from ../shared/references, as Markdown.

examples:
  python -m benchmarks.consistency
  python -m benchmarks.consistency linear descriptions-only without-style lbfgs --seeds 1
  python -m benchmarks.consistency search    # needs the extra `subgroups`
"""

from __future__ import annotations

import argparse
import json
import platform
from collections import Counter
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import mean
from time import process_time

from threadpoolctl import threadpool_limits

from benchmarks import references
from cas_ruta.analysis import Counts
from cas_ruta.consistency import Context, Entity
from cas_ruta.consistency.crf import LinearCRF, StackedCRF
from cas_ruta.consistency.crf.model_file import MODELS
from cas_ruta.consistency.crf.scoring import count_tokens
from cas_ruta.consistency.crf.training import predict_by_folds
from cas_ruta.consistency.pysubgroup_search import PysubgroupSearch
from cas_ruta.consistency.search import QUALITIES, Found, Quality, bitset_search
from cas_ruta.consistency.selectors import Table
from cas_ruta.consistency.style import BOUNDARIES, targets_of

DATA = Path(__file__).resolve().parents[2] / "shared" / "references" / "train"
MAIN_LABELS = ("Author", "Title", "Date")
FOLDS = 5
# These run only when they are named.
VARIANTS = {
    "descriptions-only": partial(StackedCRF, votes=False, structure=False),
    "without-style": partial(StackedCRF, votes=False, kinds=()),
    "lbfgs": partial(LinearCRF, algorithm="lbfgs"),
}
Corpus = tuple[list[Context], list[list[Entity]]]


def read(folder: Path) -> Corpus:
    files = {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))}
    contexts = [Context(each["text"], each["references"], name=name) for name, each in files.items()]
    return contexts, [[Entity(*entity) for entity in each["entities"]] for each in files.values()]


def compare_models(corpus: Corpus, names: list[str], seeds: int) -> None:
    """Errors are counted against the first model. Seeds are the outer loop, so that all models meet a like load."""
    print(
        "| Model | Seed | Token F1 | Errors removed | Author, Title, Date | Errors removed | Exact F1 | CPU s a fold |"
    )
    print("|" + " --- |" * 8)
    results: dict[str, list[list[float]]] = {name: [] for name in names}

    def show(name: str, seed: object, figures: list[float], first: list[float]) -> None:
        scores = (f"{new:.4f} | {(new - old) / (1 - old):.1%}" for new, old in zip(figures[:2], first, strict=False))
        time = f"{figures[3]:.1f} ({figures[3] / first[3]:.1f} times)"
        print(f"| {name} | {seed} | {' | '.join(scores)} | {figures[2]:.4f} | {time} |", flush=True)

    for seed in range(seeds):
        for name in names:
            results[name].append(_cross_validate(corpus, name, seed))
            show(name, seed, results[name][-1], results[names[0]][-1])
    means = {name: [mean(column) for column in zip(*rows, strict=True)] for name, rows in results.items()}
    for name in names:
        show(name, "mean", means[name], means[names[0]])


def _cross_validate(corpus: Corpus, name: str, seed: int) -> list[float]:
    started = process_time()
    predicted = predict_by_folds((MODELS | VARIANTS)[name](), *corpus, FOLDS, seed)
    seconds = (process_time() - started) / FOLDS
    counts, exact, total = count_tokens(*corpus, predicted), 0, 0
    for context, gold, found in zip(*corpus, predicted, strict=True):
        exact += len(set(context.fields(gold)) & set(context.fields(found)))
        total += len(gold) + len(found)
    return [counts.micro.f1, sum(map(counts.by_type.get, MAIN_LABELS), Counts()).f1, 2 * exact / total, seconds]


def compare_searches(corpus: Corpus, step: int = 6) -> None:
    """On the gold boundaries of every sixth document, without the time for building either table."""
    import pysubgroup

    algorithms = {
        "Apriori": partial(pysubgroup.Apriori, use_numba=False),
        "depth-first": partial(pysubgroup.DFS, pysubgroup.BitSetRepresentation),
    }
    seconds: Counter[str] = Counter()
    searches = agreeing = 0
    for context, entities in list(zip(*corpus, strict=True))[::step]:
        table = Table(context, 2)
        rivals: dict[str, Callable[..., Found | None]] = {"bitset": partial(bitset_search, table.columns)}
        rivals |= {f"pysubgroup, {name}": PysubgroupSearch(table, make()) for name, make in algorithms.items()}
        fields = context.fields(each for each in entities if each.label in MAIN_LABELS)
        for tokens in targets_of(context, fields, BOUNDARIES).values():
            task = table.bits(tokens), Quality(len(tokens), len(context.lengths), QUALITIES["F1exp2"]), 3, 0.01
            qualities = set()
            for name, search in rivals.items():
                started = process_time()
                found = search(*task)
                seconds[name] += process_time() - started
                qualities.add(found and round(found.quality, 9))
            searches, agreeing = searches + 1, agreeing + (len(qualities) == 1)
    print(f"\n{agreeing} of {searches} searches agree on the best quality.\n\n| Search | CPU ms each | Ratio |")
    print("| --- | --- | --- |")
    for name, total in seconds.items():
        print(f"| {name} | {1000 * total / searches:.2f} | {total / seconds['bitset']:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(MODELS)}, search, references (default: all)"
    )
    parser.add_argument("--seeds", type=int, default=3, help="how many assignments to folds (default: 3)")
    parser.add_argument("--data", type=Path, default=DATA, help="a folder of labelled reference lists")
    options = parser.parse_args()
    parts, corpus = options.parts or [*MODELS, "search", "references"], read(options.data)
    if not corpus[0] or options.seeds < 1 or not set(parts) <= {*MODELS, *VARIANTS, "search", "references"}:
        parser.error(f"this needs JSON files in {options.data}, a seed or more, and known parts")
    print(f"Python {platform.python_version()} on {platform.machine()}, {len(corpus[0])} documents, one thread.\n")
    with threadpool_limits(1):
        if names := [each for each in parts if each not in ("search", "references")]:
            compare_models(corpus, names, options.seeds)
        if "search" in parts and find_spec("pysubgroup"):
            compare_searches(corpus)
        elif "search" in parts:
            print("\nThe searches are not compared, since pysubgroup is not installed.")
    if "references" in parts:
        print()
        references.main([])


if __name__ == "__main__":
    main()
