"""What the traced variant of a rule reports to. A `Tracer` counts and times; its subclasses keep what they need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from time import perf_counter
from typing import TYPE_CHECKING, Any

from cas_ruta.cas import FeatureStructure
from cas_ruta.engine.runtime.facets import Order
from cas_ruta.errors import Span

if TYPE_CHECKING:
    from cas_ruta.engine.compiler.unit import Unit
    from cas_ruta.engine.matcher.steps import Step
    from cas_ruta.engine.runtime.body import Apply
    from cas_ruta.engine.runtime.index import Index
    from cas_ruta.engine.runtime.window import Window


@dataclass(slots=True)
class Tally:
    """`seconds` leaves out the rules that this one ran."""

    runs: int = 0
    attempts: int = 0
    matches: int = 0
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Search:
    """What an element looked for: a layer, several, a literal, or None for anything else."""

    wanted: Any
    forward: bool = True
    after_wildcard: bool = False


@dataclass(slots=True, eq=False)
class Check:
    """One candidate for an element, with the results of its conditions; or, with `search`, the lack of one."""

    step: Step | None
    begin: int
    end: int
    search: Search | None
    previous: Check | None
    number: int
    first_number: int  # That of the anchor's check.
    low: int  # With `high`, the text that this check and those before it have looked at.
    high: int
    results: list[bool] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.search is None and all(self.results)


class Application:
    """One rule running in one window. The matcher saves and restores `last` with its registers."""

    def __init__(self, tracer: Tracer, unit: Unit, window: Window) -> None:
        self.unit, self.window = unit, window
        self.tally = tracer.tallies[unit.span]
        self.last: Check | None = None
        self.nested_seconds = 0.0
        self._tracer = tracer
        self._fresh: list[Check] = []  # Since the last report, with those on paths that were given up.
        self._count = 0

    def anchors(self, step: Step, wanted: Any) -> None:
        self._tracer.anchored(self, step, wanted)

    def found(self, step: Step | None, begin: int, end: int, search: Search | None = None) -> bool:
        self._leave_other_anchor()
        self._count += 1
        last, count, low = self.last, self._count, begin if begin >= 0 else end
        if last is None:
            self.last = Check(step, begin, end, search, None, count, count, low, end)
        else:
            low, high = min(low, last.low), max(end, last.high)
            self.last = Check(step, begin, end, search, last, count, last.first_number, low, high)
        self._fresh.append(self.last)
        return True

    def missed(self, step: Step, offset: int, wanted: Any, forward: bool, after_wildcard: bool) -> None:
        offset = offset if offset >= 0 else self.window.annotation.begin
        self.found(step, offset, offset, Search(wanted, forward, after_wildcard))

    def holds(self, result: object) -> object:
        self._fresh[-1].results.append(bool(result))
        return result

    def report(self, matched: bool) -> None:
        """Ends an attempt that Java counts. The actions of a match come after this."""
        self.tally.attempts += 1
        self.tally.matches += matched
        self._tracer.attempted(self, self._take(), matched, True)

    def postpone(self) -> None:
        """An alternative at the start of the rule has matched, and the attempt will go on from `last` later."""
        self._fresh = []

    def matched_part(self) -> None:
        """One sequence of `A % B` has matched."""
        self._tracer.attempted(self, self._take(), True, False)

    def joined(self, sequences: list[tuple[bool, list[Any], list[int] | None]]) -> None:
        """If a sequence of `A % B` has no match, Java counts those of the others as failed attempts."""
        self.finish()
        if not all(records for _, records, _ in sequences):
            # One that fails at its only anchor spoils all those after it.
            counted = list(takewhile(lambda each: each[1] or not each[0], sequences))
            shared = any(single and len(records) == 1 for single, records, _ in counted)
            self.tally.attempts += shared + sum(len(each) for single, each, _ in counted if not single or len(each) > 1)

    def finish(self) -> None:
        self.last = None
        self._leave_other_anchor()

    def _take(self) -> list[Check]:
        self._leave_other_anchor()
        ends, self._fresh = self._fresh, []
        return [*ends, self.last] if self.last else ends

    def _leave_other_anchor(self) -> None:
        if self._fresh and (self.last is None or self.last.first_number != self._fresh[-1].first_number):
            self._tracer.attempted(self, self._fresh, False, False)
            self._fresh = []


def history(ends: list[Check]) -> list[Check]:
    """These checks and all that led to them, in the order in which they were made."""
    found: dict[int, Check] = {}
    for end in ends:
        check: Check | None = end
        while check and check.number not in found:
            found[check.number], check = check, check.previous
    return [found[number] for number in sorted(found)]


class _Listings(Order):
    """As an `Order`, it hears of every annotation that enters or leaves the view, attached or not."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer

    def add(self, annotation: FeatureStructure, begin: int, end: int) -> None:
        self._tracer.listed(annotation, True)

    def remove(self, annotation: FeatureStructure, begin: int, end: int) -> None:
        self._tracer.listed(annotation, False)


class Tracer:
    """Follows one run. Rules are known by their place in the script, and a block by that of its head."""

    def __init__(self) -> None:
        self.tallies: defaultdict[Span, Tally] = defaultdict(Tally)
        self.running: list[Application] = []

    def watch(self, index: Index) -> None:
        index.layers[index.schema.annotation].keep_current(_Listings(self))

    def apply(self, unit: Unit, variant: Callable[[Window], Apply], window: Window) -> Any:
        """The time that it takes to generate the traced variant is no rule's."""
        called = perf_counter()
        function, application = variant(window), Application(self, unit, window)
        application.tally.runs += 1
        self.running.append(application)
        self.entered(application)
        started = perf_counter()
        try:
            result = function(window)
            application.finish()
            self.left(application)
            return result
        finally:
            seconds = perf_counter() - started
            application.tally.seconds += seconds - application.nested_seconds
            self.running.pop()
            if self.running:
                self.running[-1].nested_seconds += seconds + started - called

    # For subclasses. Each is called while the document is as the rule sees it.

    def entered(self, application: Application) -> None:
        """A rule is about to run."""

    def left(self, application: Application) -> None:
        """A rule has run."""

    def anchored(self, application: Application, step: Step, wanted: Any) -> None:
        """A rule is about to try all the places where this element matches."""

    def attempted(self, application: Application, ends: list[Check], matched: bool, counted: bool) -> None:
        """`history(ends)` is the attempt. Java does not count one that ends in a wildcard or a first alternative."""

    def listed(self, annotation: FeatureStructure, is_added: bool) -> None:
        """An annotation that moves is removed and added again."""

    def writing(self, structure: FeatureStructure, name: str, value: Any) -> None:
        """A feature is about to be set."""
