"""Distributions: for a word or a type, the share of its occurrences that lie inside other types."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from cas_ruta.analysis.annotated import annotated_texts, check_type_names, listed
from cas_ruta.analysis.corpus import annotated_documents
from cas_ruta.analysis.evaluation.comparing import gold_types
from cas_ruta.analysis.tokens import token_spans
from cas_ruta.errors import InputError, RutaError, Source

MAX_EXPECTATIONS = 50_000
_NAME = r"[^\W\d][\w.]*"
_LINE = re.compile(rf'("(?:[^"\\]|\\.)+"|{_NAME})\s*:(.*)')
_SHARE = re.compile(rf"\s*({_NAME})\s+((?:\d+(?:\.\d*)?|\.\d+)(?:[eE]-?\d+)?)\s*")
_FORM = 'is not of the form "Peter": Author 0.9, Title 0.1'
_SLIPS = {"^[“”„«»'‘]": "use straight double quotes", r"\d,\d": "write decimals with a point", "%": "write 90% as 0.9"}


class Expectation(NamedTuple):
    item: str
    type: str
    share: float


def parse_distribution(source: Source) -> tuple[list[Expectation], Source]:
    """With a script that has a rule for each expectation, on the line that it came from."""
    expectations, rules = [], []
    for number, line in enumerate(source.text.removeprefix("\ufeff").splitlines(), 1):
        found = [] if not line.strip() or line.lstrip().startswith(("#", "//")) else _parse(line, source.name, number)
        rules.append(" ".join(f"{item}{{PARTOF({kind})}};" for item, kind, _ in found))
        expectations += found
        if len(expectations) > MAX_EXPECTATIONS:
            raise InputError(source.name, f"has more than {MAX_EXPECTATIONS:,} shares, which is the limit", number)
    if not expectations:
        raise InputError(source.name, "has no distribution")
    return expectations, Source(source.name, "\n".join(rules))


def _parse(line: str, file: str, number: int) -> list[Expectation]:
    if not (whole := _LINE.fullmatch(line.strip())):
        raise _malformed(line, file, number)
    found = []
    for part in whole[2].rstrip(",").split(","):
        if not (share := _SHARE.fullmatch(part)):
            raise _malformed(line, file, number)
        if float(share[2]) > 1:
            raise InputError(file, f"the share {share[2]} of {share[1]} is above 1", number)
        found.append(Expectation(whole[1], share[1], float(share[2])))
    return found


def _malformed(line: str, file: str, number: int) -> InputError:
    advice = (f"; {remedy}" for slip, remedy in _SLIPS.items() if re.search(slip, line.strip()))
    return InputError(file, _FORM + "".join(advice), number)


def count_distribution(
    labelled: Any, types: Iterable[str] | None = None, *, minimum: int = 10, view: str | None = None
) -> str:
    """The lines of a `DistributionConstraint` for the words that occur `minimum` times, the commonest first."""
    names = listed(types)
    texts = annotated_texts(annotated_documents(labelled, names), names, view)
    check_type_names(names, texts)
    names = names or gold_types(texts)
    totals: Counter[str] = Counter()
    inside: dict[str, Counter[str]] = {name: Counter() for name in names}
    for each in texts:
        words = [(begin, each.text[begin:end]) for begin, end in token_spans(each.text) if each.text[begin].isalpha()]
        totals.update(word for _, word in words)
        for name in names:
            covered = bytearray(len(each.text))
            for _, begin, end, _ in each.only([name]).marks:
                covered[begin:end] = b"\1" * len(covered[begin:end])
            inside[name].update(word for begin, word in words if covered[begin])
    lines = []
    for word, total in totals.most_common():
        shares = [f"{name} {inside[name][word] / total:.4g}" for name in names if inside[name][word]]
        if total >= minimum and shares:
            lines.append(f'"{word}": {", ".join(shares)}\n')
    if not lines:
        raise RutaError(f"no word inside {', '.join(names)} occurs {minimum:,} times; lower the minimum")
    return "".join(lines)
