"""What a rule's elements matched, for the actions and labels that need more than one span per element.

A record is a linked list, newest first, so that alternatives can share what they have in common. Its items are
annotations, or for a group one tuple per repetition with a record for each element of the group.
"""

from __future__ import annotations

from collections import UserList
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.runtime.schema import Schema

Record: TypeAlias = "tuple[Any, Record] | None"
Round: TypeAlias = Sequence[Record]


def items(record: Record) -> list[Any]:
    found = []
    while record is not None:
        item, record = record
        found.append(item)
    return found[::-1]


def annotations_of(item: FeatureStructure | Round) -> list[FeatureStructure]:
    """All annotations in one item of a record, by begin and longest first."""
    if isinstance(item, FeatureStructure):
        return [item]
    found = {each: None for record in item for inner in items(record) for each in annotations_of(inner)}
    return sorted(found, key=lambda each: (each.begin, -each.end, each.type.name))


def extent(repetition: Round, without: Type | None) -> tuple[int, int]:
    """As in Java, it ends with the annotation that sorts last, even if another reaches further."""
    found = [each for each in annotations_of(repetition) if each.type is not without]
    return (found[0].begin, found[-1].end) if found else (-1, -1)


def rank_after_wildcard(repetition: Round) -> int:
    """Java tells alternatives apart by the end of the whole match, which here begins with an empty wildcard."""
    last = annotations_of(repetition)[-1]
    return -last.end if last.begin else 0


def rounds(record: Record, path: Sequence[int]) -> list[Round]:
    """The repetitions of the group that `path` leads to, from the record of an enclosing group."""
    found: list[Round] = items(record)
    for position in path:
        found = [inner for outer in found for inner in items(outer[position])]
    return found


def merge(schema: Schema, records: Round) -> FeatureStructure | None:
    """One annotation over all that some elements matched; the matched annotation itself if that is all."""
    parts = [annotations_of(item) for record in records for item in items(record)]
    if len(records) == len(parts) == 1 and len(parts[0]) == 1:
        return None if parts[0][0].type is schema.nothing else parts[0][0]
    parts = [proper for part in parts if (proper := [each for each in part if each.type is not schema.nothing])]
    if not parts:
        return None
    begin, end = min(part[0].begin for part in parts), max(part[-1].end for part in parts)
    return FeatureStructure(schema.annotation, begin, end)


def positions(numbers: Sequence[int], size: int) -> list[int]:
    """The elements meant by numbers such as those of `MARK(T, 1, 3)`, which also take in those between."""
    chosen: list[int] = []
    for number in numbers:
        chosen += range(chosen[-1] + 1, min(number - 1, size)) if chosen else ()
        chosen.append(number - 1)
    return [each for each in chosen if 0 <= each < size]


def spans(schema: Schema, repetitions: list[Round], chosen: Sequence[int]) -> list[FeatureStructure]:
    """For each repetition of a group, what the chosen elements matched."""
    merged = (merge(schema, [each[position] for position in chosen]) for each in repetitions)
    return [each for each in merged if each is not None]


class Captured(UserList[FeatureStructure]):
    """What an element has matched so far, worked out only if someone looks.

    `records` are those of the enclosing groups, which hold their finished repetitions, and then the element's.
    `path` leads from the outermost of these groups to the element.
    """

    def __init__(self, schema: Schema, path: tuple[int, ...], *records: Record) -> None:
        self._source = schema, path, records

    @cached_property
    def data(self) -> list[FeatureStructure]:  # type: ignore[override]
        schema, path, (*outer, own) = self._source
        finished = [each for depth, record in enumerate(outer) for each in rounds(record, path[depth:-1])]
        return spans(schema, finished, path[-1:]) + spans(schema, [(own,)], (0,))


def join_rules(sequences: list[tuple[bool, list[Record], list[int] | None]]) -> list[Round]:
    """The matches of `A % B`, from whether each sequence had one anchor, its records, and its elements before a fork.

    Java starts the next sequence from such a sequence's match up to that fork, so those actions run once for each.
    """
    if not all(records for _, records, _ in sequences):
        return []
    shared: list[Record] = [None] * len(sequences)
    matches: list[list[Record]] = []
    for position, (single, records, unforked) in enumerate(sequences):
        if single and len(records) == 1 and unforked is None:
            shared[position] = records[0]
            if not any(each is shared for each in matches):
                matches.append(shared)
        else:
            matches += [[*shared[:position], record, *shared[position + 1 :]] for record in records]
            if single and unforked:
                (repetition,) = items(records[0])
                shared[position] = (
                    [each if place in unforked else None for place, each in enumerate(repetition)],
                    None,
                )
    return list(matches)
