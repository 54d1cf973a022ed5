"""Explanations as plain data. Offsets count code points."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from cas_ruta.analysis.annotated import AnnotatedText

CauseKind = Literal[
    "hidden-whitespace",
    "filtered-type",
    "visible-whitespace",
    "failed-condition",
    "window-edge",
    "missing-entry",
    "token-boundary",
    "greedy-quantifier",
    "no-match",
    "made-later",
    "removed",
    "moved",
    "other-span",
    "no-effect",
    "skipped",
    "not-run",
]

ChangeKind = Literal["created", "removed", "moved", "changed"]


@dataclass(frozen=True, slots=True)
class Place:
    """A rule or block in a script. `source` is its text; of a block, the part before its statements."""

    script: str
    line: int
    column: int
    source: str

    def __str__(self) -> str:
        return f"{self.script}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Cause:
    """`kind` is stable; the wording is not. The offsets are those of the text that it is about."""

    kind: CauseKind
    message: str
    begin: int
    end: int
    element: str | None = None
    condition: str | None = None
    hint: str | None = None


@dataclass(frozen=True, slots=True)
class ElementCheck:
    """One candidate for an element, or the lack of one. A condition that was not reached has the result None."""

    element: str
    begin: int
    end: int
    text: str
    conditions: list[tuple[str, bool | None]]
    cause: Cause | None


@dataclass(frozen=True, slots=True)
class Attempt:
    """`omitted` checks are left out of the middle. One that is not `counted` is in no figure, as in Java."""

    matched: bool
    counted: bool
    begin: int
    end: int
    checks: list[ElementCheck]
    omitted: int = 0


@dataclass(frozen=True, slots=True)
class Change:
    """`detail` is the feature and its values, or the text that a moved annotation covered before."""

    kind: ChangeKind
    type: str
    begin: int
    end: int
    text: str
    rule: Place
    detail: str | None = None


@dataclass(slots=True)
class RuleReport:
    """Sums over all the windows in which it ran. A block has its head's counts, and `seconds` includes `children`."""

    kind: Literal["script", "block", "rule"]
    place: Place
    runs: int = 0
    attempts: int = 0
    matches: int = 0
    seconds: float = 0
    created: int = 0
    changed: int = 0
    removed: int = 0
    kept: list[Attempt] = field(default_factory=list)
    left_out: int = 0  # The attempts that were asked for, but are over the limit.
    children: list[RuleReport] = field(default_factory=list)

    def walk(self, depth: int = 0) -> Iterator[tuple[int, RuleReport]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


@dataclass(slots=True, repr=False)
class _Result:
    annotated: AnnotatedText

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints for one document."""
        fields = asdict(replace(self, annotated=AnnotatedText("")))
        del fields["annotated"]
        return {"document": self.annotated.name, **fields}

    def to_html(self) -> str:
        """A whole page, which needs no network."""
        from cas_ruta.analysis.explain.pages import whole_page

        return whole_page([self])

    def _repr_html_(self) -> str:
        from cas_ruta.analysis.explain.pages import notebook_fragment

        return notebook_fragment(self)

    def __repr__(self) -> str:
        from cas_ruta.analysis.explain.report import as_text

        return as_text(self)


@dataclass(slots=True, repr=False)
class Explanation(_Result):
    """If a rule failed or time ran out, `error` says so, and the rest is what happened until then."""

    scripts: list[RuleReport]
    changes: list[Change]
    changes_left_out: int = 0
    is_narrowed: bool = False  # Whether only some lines or one stretch of the text were asked for.
    error: str | None = None

    @property
    def rules(self) -> list[RuleReport]:
        """All rules and blocks, in the order in which they are written."""
        return [each for script in self.scripts for _, each in script.walk() if each.kind != "script"]


@dataclass(frozen=True, slots=True)
class Suspect:
    """A rule that can make the type, with the decisive cause first and the attempt that came closest."""

    rule: Place
    causes: list[Cause]
    attempt: Attempt | None = None


@dataclass(slots=True, repr=False)
class WhyNot(_Result):
    """`changes` are all that happened to annotations of the type on any part of the span."""

    type: str
    begin: int
    end: int
    text: str
    is_present: bool
    suspects: list[Suspect]
    changes: list[Change]
    note: str | None = None
