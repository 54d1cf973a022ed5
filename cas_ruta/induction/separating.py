"""Takes a learnt script apart, so that its rules can be added to another script one by one."""

from __future__ import annotations

import re
from typing import NamedTuple

_COUNTED_RULE = re.compile(r"^(.*;) // tp=(\d+) fp=(\d+)$", re.MULTILINE)
_DECLARATION = re.compile(r"^DECLARE (.*);$", re.MULTILINE)
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')


class SeparateRule(NamedTuple):
    """It needs the types `declared`, and the earlier rules at the places `needs`."""

    source: str
    right: int
    wrong: int
    declared: list[str]
    needs: list[int]


def separate_rules(script: str, target: str, known_types: set[str]) -> list[SeparateRule]:
    """`known_types` are the short names of those that the other script has."""
    helpers = {name for line in _DECLARATION.findall(script) for name in line.split(", ")} - {target}
    unknown = (helpers | {target}) - known_types
    rules: list[SeparateRule] = []
    makes: list[set[str]] = []
    for source, right, wrong in _COUNTED_RULE.findall(script):
        source = re.sub(rf"\bMARK(?=\({re.escape(target)}\b)", "MARKONCE", source)  # The other may find it already.
        bare = _STRING.sub("", source)
        names = set(re.findall(r"\w+", bare))
        direct = {place for place, made in enumerate(makes) if made & names}
        needs = direct.union(*(rules[place].needs for place in direct))
        makes.append(helpers.intersection(re.findall(r"\w+", " ".join(re.findall(r"->([^}]*)", bare)))))
        rules.append(SeparateRule(source, int(right), int(wrong), sorted(names & unknown), sorted(needs)))
    return rules
