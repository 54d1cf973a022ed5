"""What is known, while code is generated, about how matching got to a place."""

from __future__ import annotations

from typing import NamedTuple

from cas_ruta.engine.matcher.steps import Gap, Group, Step


class Path(NamedTuple):
    forward: bool = True
    # Where matching must turn round when it reaches the end of a group that contains this step.
    origin: Step | None = None
    # Groups whose current repetition lacks an element or holds a failed one. Java goes on matching in them.
    spoiled: frozenset[Group] = frozenset()
    # After a group that matched nothing, Java tests the next element without moving past it.
    stalled: bool = False
    # After a `|`, `&` or `_` that found nothing at all, Java no longer knows where it is.
    lost: bool = False
    # The wildcards that would try their next stop if this attempt came to nothing, and the step the last one tries.
    waiting: tuple[Gap, ...] = ()
    entry: Step | None = None
    # For a reluctant quantifier's look ahead: the step whose first match settles it.
    goal: Step | None = None
    # Java drops the results of an alternative that was extended in both directions.
    muted: bool = False
    # For each open `&`, how many of its parts are done, if any are.
    conjuncts: frozenset[tuple[Group, int]] = frozenset()
    # The groups around the anchor whose matches are all gathered before any goes on, outermost first.
    starting: tuple[Group, ...] = ()
    # The inner of two groups around a reluctant step that has looked ahead, and the steps lost; see `look_ahead`.
    severed: Group | None = None
    unrecorded: tuple[Step, ...] = ()

    def is_starting(self, group: Group) -> bool:
        return self.starting[-1:] == (group,)

    def parts_done(self, group: Group) -> int:
        return dict(self.conjuncts).get(group, 0)

    def with_parts_done(self, group: Group, count: int) -> Path:
        counts = {**dict(self.conjuncts), group: count}
        return self._replace(conjuncts=frozenset(each for each in counts.items() if each[1]))

    def spoil(self, *groups: Group | None) -> Path:
        return self._replace(spoiled=self.spoiled.union(filter(None, groups)))

    def skip(self, step: Step, forward: bool) -> Path:
        """Matching will never get to what lies beyond a step."""
        needed = (each for outer in (step, *step.above()) for each in outer.beyond(forward) if not each.is_optional)
        return self.spoil(*(each.parent for each in needed))

    def look_ahead(self, step: Step) -> Path:
        """When a reluctant step in two pairs of brackets looks ahead, Java goes on in a stale copy of the match.

        The outer group is judged as it stood then, and what follows it is lost, unless a wildcard or `|` takes the
        copy over.
        """
        groups = [each for each in step.above() if each.parent and each.parent.operator != "%"]
        goal = step.following(self.forward) if step.reluctant and len(groups) > 1 else None
        if self.goal or goal is None:
            return self
        inner, outer = groups[:2]
        if isinstance(goal, Gap) and outer in goal.above() and goal.following(self.forward) is None:
            return self  # The look ahead itself finishes the copy.
        later = tuple(outer.beyond(self.forward))
        if self.origin and outer in (self.origin, *self.origin.above()):
            later += tuple(outer.beyond(not self.forward))
        return self._replace(severed=inner, unrecorded=() if any(each.is_fork for each in later) else later)

    def was_unfinished(self) -> bool:
        """Whether the outer group fails as it stood at the look ahead."""
        inner = self.severed
        if inner is None or inner.parent is None or inner.parent.symbol not in ("", "[") or inner.parent.is_optional:
            return False
        is_complete = inner.parent.operator != "|" and all(each.is_optional for each in inner.beyond(self.forward))
        return not is_complete and not self.origin

    def is_severed(self, group: Step) -> bool:
        return self.severed is not None and self.severed.parent is group

    def leave(self, step: Step) -> Path:
        return self._replace(entry=None) if self.entry is step else self
