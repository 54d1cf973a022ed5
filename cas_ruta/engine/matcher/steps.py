"""A rule's elements, with their names resolved and their conditions compiled: the input of the code generator."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.engine.compiler.unit import Unit
from cas_ruta.engine.runtime.records import Captured
from cas_ruta.engine.runtime.sieve import Bulk

# In `Typed.selection`, this stands for the list of annotations to select from.
CANDIDATES = "$candidates"


@dataclass(slots=True)
class Typed:
    """Annotations of a type. `type` is None if it is not known before the run; then `layer` may be a list of them."""

    layer: str
    type: Type | None
    is_list: bool = False
    selection: str | None = None
    bulk: Sequence[Bulk] = ()


@dataclass(slots=True)
class Listed:
    """The annotations in a label or variable."""

    code: str


@dataclass(slots=True)
class Text:
    code: str
    constant: str | None


class AnySegment:
    """`_`"""


Source = Typed | Listed | Text | AnySegment


@dataclass(slots=True, eq=False, kw_only=True)
class Step:
    """The generated code keeps these registers for a step, each with the step's number after the letter.

    `b` and `e` span all it matched in the current repetition of its group; `b` is -1 while that is nothing.
    `x`, `y` and `a` are the offsets and annotation being tried, `n` counts repetitions, and `m` is its record.
    """

    number: int
    parent: Group | None
    twin: Step | None = None  # An earlier alternative of the same shape, whose registers it uses.
    symbol: str = ""  # One of "?", "*", "+" and "[", or "" without a quantifier.
    minimum: int | str = 1  # A number, or code that gives one.
    maximum: int | str | None = 1
    reluctant: bool = False
    is_anchor: bool = False
    test: str = ""
    tests: Sequence[str] = ()  # The parts of `test`: each condition, then the inlined ones together.
    limits: Sequence[str] = ()  # Those of `tests` that no longer span passes once one has failed them.
    bulk: list[Bulk] = field(default_factory=list)  # Those that can be tested on many candidates at once.
    annotation_type: Type | None = None  # What all its matches are known to be.
    label_slot: int | None = None  # Set if the label is read from a variable, not from the registers.
    is_watched: bool = False  # Whether a condition reads its registers before it may have matched.

    def __getitem__(self, letter: str) -> str:
        if letter in "xy" and self.maximum == 1 and isinstance(self, Atom):
            letter = "b" if letter == "x" else "e"
        return f"{letter}{(self.twin or self).number}"

    @property
    def position(self) -> int:
        """Its place in its group's record."""
        if self.parent is None:
            return 0
        return self.twin.position if self.twin else self.parent.recorded.index(self)

    @property
    def is_nested(self) -> bool:
        return self.parent is not None and self.parent.parent is not None

    @property
    def is_optional(self) -> bool:
        return self.minimum == 0

    @property
    def is_solid(self) -> bool:
        """Whether each repetition is sure to match some text."""
        return False

    @property
    def is_sure(self) -> bool:
        """Whether it has matched some text whenever its group has matched."""
        # A count that falls short can go unnoticed at the end of a group; see `atoms.settle`.
        counted = self.symbol == "[" and self.is_nested
        return self.is_solid and not counted and isinstance(self.minimum, int) and self.minimum > 0

    @property
    def is_certain(self) -> bool:
        """Whether it has matched some text whenever the rule has matched."""
        return self.is_sure and all(each.operator != "|" and (each.is_sure or not each.parent) for each in self.above())

    @property
    def is_repeated(self) -> bool:
        """Whether one match of the rule can hold several repetitions of its group."""
        return any(each.maximum != 1 or each.operator == "%" for each in self.above())

    @property
    def is_fork(self) -> bool:
        """Whether Java is sure to go on in a copy of the match here."""
        return False

    def above(self) -> Iterator[Group]:
        group = self.parent
        while group:
            yield group
            group = group.parent

    def subtree(self) -> Iterator[Step]:
        yield self

    def owners(self) -> Iterator[Step]:
        """It and those steps in it that have registers of their own."""
        yield self

    def captured(self, unit: Unit, record: str) -> str:
        """Code for all that it has matched, given its record in the current repetition of its group."""
        outer = [each for each in self.above() if each.parent][::-1]
        path = tuple(each.position for each in (*outer, self))[1:] or (0,)
        return unit.call(Captured, "schema", repr(path), *(each["m"] for each in outer), record)

    def beyond(self, forward: bool) -> Sequence[Step]:
        """Its siblings in that direction, nearest first."""
        if self.parent is None or self.parent.operator:
            return ()
        siblings = self.parent.children
        return siblings[self.position + 1 :] if forward else siblings[: self.position][::-1]

    def following(self, forward: bool) -> Step | None:
        """The next step in that direction, looking out of groups."""
        return next((each for step in (self, *self.above()) for each in step.beyond(forward)), None)


@dataclass(slots=True, eq=False, kw_only=True)
class Atom(Step):
    source: Source = field(default_factory=AnySegment)

    @property
    def is_solid(self) -> bool:
        return not isinstance(self.source, AnySegment)


@dataclass(slots=True, eq=False, kw_only=True)
class Gap(Step):
    """`#`"""

    @property
    def is_fork(self) -> bool:
        return self.following(True) is not None

    def annotation(self, unit: Unit) -> str:
        kind = f"schema.annotation if {self['b']} >= 0 else schema.nothing"
        return unit.call(FeatureStructure, kind, self["x"], self["y"])


@dataclass(slots=True, eq=False, kw_only=True)
class Group(Step):
    """`operator` is "" for a sequence, else "|", "&" or "%"."""

    operator: str = ""
    children: list[Step] = field(default_factory=list)
    # The children, less those that use the registers of a sibling.
    recorded: list[Step] = field(default_factory=list)

    @property
    def is_solid(self) -> bool:
        return not self.has_gap if self.operator == "|" else any(each.is_sure for each in self.children)

    @property
    def is_fork(self) -> bool:
        return self.operator == "|"

    @property
    def has_gap(self) -> bool:
        return any(isinstance(each, Gap) for each in self.owners())

    def subtree(self) -> Iterator[Step]:
        yield self
        for child in self.children:
            yield from child.subtree()

    def owners(self) -> Iterator[Step]:
        yield self
        for child in self.recorded:
            yield from child.owners()

    def round(self) -> str:
        """Code for the current repetition, as an item of the group's record."""
        return f"({', '.join(each['m'] for each in self.recorded)},)"

    def leader(self) -> Step:
        """The child to start with. As in Java, `@` is only seen in a child or in that child's own leader."""
        for child in self.recorded:
            if child.is_anchor or (isinstance(child, Group) and child.leader().is_anchor):
                return child
        return self.children[0]


def first_set(steps: Iterable[Step], letter: str, trusting: bool) -> str:
    """Code for a register of the first of these steps that matched something, or -1.

    With `trusting`, their group is known to have matched.
    """
    options = []
    for step in steps:
        if trusting and step.is_sure and step.parent and step.parent.operator != "|":
            options.append(step[letter])
            break
        options.append(f"{step[letter]} if {step['b']} >= 0")
    else:
        options.append("-1")
    return options[0] if len(options) == 1 else f"({' else '.join(options)})"
