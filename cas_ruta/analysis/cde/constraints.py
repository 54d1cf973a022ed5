"""The two kinds of constraint. Each gives a document a value between 0 and 1, or none."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from cas_ruta.analysis.cde.agreement import cosine
from cas_ruta.analysis.cde.distributions import parse_distribution
from cas_ruta.analysis.probes import Paths, Probe, note, parsed
from cas_ruta.analysis.terminal import one_line, shortened
from cas_ruta.engine.matcher.machine import Plan
from cas_ruta.engine.registry import Change
from cas_ruta.engine.settings import Settings
from cas_ruta.errors import Diagnostic, RutaError, ScriptError, Source
from cas_ruta.language import nodes
from cas_ruta.language.traversal import walk

_MANY_ATTEMPTS = 2**62  # A rule counts its attempts only where they have a limit.
_DEVIATIONS_NAMED = 3
# For each rule, by its offset in the script: its attempts and its matches.
Tallies = Mapping[int, tuple[int, int]]
Parameters = Mapping[str, Any] | None


class Value(NamedTuple):
    """`value` is None where the constraint says nothing of a document."""

    description: str
    weight: float
    value: float | None
    detail: str

    @property
    def is_broken(self) -> bool:
        return self.value is not None and not math.isclose(self.value, 1)


class Constraint:
    """Constraints that share a `probe` have it run once for each document."""

    probe: Probe

    def __init__(self, weight: float, description: str) -> None:
        if not 0 <= weight < math.inf:
            raise RutaError(f'the constraint "{description}" needs a weight of 0 or more, not {weight}')
        self.weight, self.description = weight, description

    def value(self, tallies: Tallies) -> Value:
        raise NotImplementedError


class RuleConstraint(Constraint):
    """Rules without actions; the value is their matches over their attempts. `paths` hold their word lists."""

    def __init__(
        self,
        rules: str | Source,
        weight: float = 1,
        description: str = "",
        *,
        paths: Paths = (),
        parameters: Parameters = None,
    ) -> None:
        script = parsed(rules if isinstance(rules, Source) else Source("constraint", rules))
        self.probe = counting_probe(script, paths, parameters)
        self._setup(script, weight, description)

    @classmethod
    def part_of(cls, probe: Probe, node: nodes.Node, weight: float, description: str) -> RuleConstraint:
        """One rule or block of the script that the probe runs."""
        constraint = cls.__new__(cls)
        constraint.probe = probe
        constraint._setup(node, weight, description)
        return constraint

    def _setup(self, node: nodes.Node, weight: float, description: str) -> None:
        super().__init__(weight, description or shortened(one_line(node.span.text.strip()), 100))
        self._offsets = [each.span.start for each in walk(node) if is_test(each)]
        if not self._offsets:
            raise ScriptError(Diagnostic("no-rule", "a constraint needs a rule without actions", node.span))

    def value(self, tallies: Tallies) -> Value:
        attempts, matches = (sum(tallies.get(each, (0, 0))[side] for each in self._offsets) for side in (0, 1))
        share = matches / attempts if attempts else None
        return Value(self.description, self.weight, share, f"{matches:,} of {attempts:,} attempts match")


class DistributionConstraint(Constraint):
    """Lines like `"Peter": Author 0.9, Title 0.1`. The value is the cosine of the expected and the observed shares."""

    def __init__(
        self, lines: str | Source, weight: float = 1, description: str = "", *, parameters: Parameters = None
    ) -> None:
        source = lines if isinstance(lines, Source) else Source("distribution", lines)
        super().__init__(weight, description or source.name)
        expectations, rules = parse_distribution(source)
        script = parsed(rules)
        self._expectations = dict(zip((each.span.start for each in script.statements), expectations, strict=True))
        self.probe = counting_probe(script, (), parameters)

    def value(self, tallies: Tallies) -> Value:
        pairs = [(self._expectations[at], matches / tried) for at, (tried, matches) in tallies.items() if tried]
        if not pairs:
            return Value(self.description, self.weight, None, "none of its items occurs")
        expected, observed = [each.share for each, _ in pairs], [share for _, share in pairs]
        value = cosine(expected, observed)
        pairs.sort(key=lambda pair: -abs(pair[0].share - pair[1]))
        worst = (
            f"{item} in {kind}: {seen:.2f}, expected {share:.2f}"
            for (item, kind, share), seen in pairs[:_DEVIATIONS_NAMED]
        )
        return Value(
            self.description, self.weight, float(expected == observed) if value is None else value, "; ".join(worst)
        )


def is_test(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Rule) and not any(isinstance(each, nodes.Action) for each in walk(node))


def counting_probe(script: nodes.Script, paths: Paths, parameters: Parameters) -> Probe:
    for each in walk(script):
        if isinstance(each, nodes.RegexRule):
            raise _changes_annotations(each)
    settings = Settings.from_parameters(parameters or {})
    # The variables are those of the script that annotates the documents.
    settings = replace(settings, max_rule_matches=_MANY_ATTEMPTS, var_names=(), var_values=())
    return Probe(script, _count, settings, paths)


def _count(plan: Plan, rule: nodes.SimpleStatement) -> bool:
    effects = plan.unit.effects
    if effects.creates or effects.removes or effects.sets_features or effects.changes & ~Change.FILTERS:
        raise _changes_annotations(rule)
    if is_test(rule):
        plan.result = plan.unit.call(note, rule.span.start, "tried", "count")
    return is_test(rule)


def _changes_annotations(rule: nodes.Node) -> ScriptError:
    hint = "Remove its actions, or let a script make these annotations beforehand."
    return ScriptError(Diagnostic("constraint-acts", "a constraint may not change annotations", rule.span, hint))
