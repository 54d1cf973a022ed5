"""The examples as every algorithm sees them: one row of tokens for all documents, and what each token has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cas_ruta.induction.rules import ANY, Trait
from cas_ruta.java.patterns import compile_pattern

Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]
Span = tuple[int, int]  # The positions of the first and the last token.

MAX_WORDS = 2000
WORD = Trait("class", "W")
FEW_WORDS = tuple(Trait("few", str(count)) for count in (1, 3, 6))
_PATTERNS = ("[A-Z]", "[0-9]{4}", "[0-9]{1,2}")


class Layer:
    """The annotations of one type. It never changes. With `is_tag`, each is one token."""

    def __init__(self, spans: Iterable[Span], size: int, is_tag: bool = False) -> None:
        self.spans, self.size, self.is_tag = frozenset(spans), size, is_tag
        self._keys = np.sort(np.array([first * size + last for first, last in self.spans], np.intp))
        self.firsts, self.lasts = np.divmod(self._keys, size)

    @cached_property
    def masks(self) -> dict[str, Mask]:
        """By kind of trait."""
        starts, ends = (np.bincount(each, minlength=self.size) for each in (self.firsts, self.lasts))
        if self.is_tag:
            return {"is": starts > 0}
        return {"in": (starts - ends).cumsum() + ends > 0, "starts": starts > 0, "ends": ends > 0}

    @cached_property
    def _covered_before(self) -> Positions:
        return np.concatenate(([0], self.masks["is" if self.is_tag else "in"].cumsum()))

    def has(self, firsts: Positions, lasts: Positions) -> Mask:
        keys = firsts * self.size + lasts
        found: Mask = np.append(self._keys, -1)[self._keys.searchsorted(keys)] == keys
        return found

    def overlaps(self, firsts: Positions, lasts: Positions) -> Mask:
        found: Mask = self._covered_before[lasts + 1] > self._covered_before[firsts]
        return found


class Corpus:
    """Blank positions lie around each window, so that no context reaches across. Position 0 is blank too.

    `layers` are the annotations that rules may use but do not change. `origins` has each token's document and offsets.
    """

    def __init__(self, texts: Sequence[str], classes: Mapping[str, Mask], origins: Positions) -> None:
        self.size, self.origins = len(texts), origins
        self.layers: dict[str, Layer] = {}
        # Java ignores the case of ASCII letters only.
        self.words = [each.lower() if each.isascii() else each for each in texts]
        self._texts = texts
        self._columns = {Trait("class", name): mask for name, mask in classes.items()}
        self._columns[ANY] = np.array([bool(each) for each in texts])
        self._columns.setdefault(WORD, np.zeros(self.size, np.bool_))
        self.tokens = self._columns[ANY].nonzero()[0]
        self.next_blank = next_where(~self._columns[ANY])
        self._classes = [Trait("class", name) for name in sorted(classes)]
        self._numbers = {word: number for number, word in enumerate(dict.fromkeys(self.words))}
        self._word_numbers = np.array([self._numbers[each] for each in self.words], np.int32)

    def column(self, trait: Trait) -> Mask:
        if trait not in self._columns:
            if trait.kind == "words":
                first, *more = (self._numbers[each] for each in trait.value.split(" "))
                return np.isin(self._word_numbers, [first, *more]) if more else self._word_numbers == first
            if trait.kind != "pattern":
                return self.layers[trait.value].masks[trait.kind]
            fitting = set(filter(compile_pattern(trait.value).fullmatch, set(self._texts)))
            self._columns[trait] = np.array([each in fitting for each in self._texts])
        return self._columns[trait]

    @cached_property
    def grid(self) -> Grid:
        """Of traits that hold for the very same tokens, only the first is offered."""
        offered = [ANY, *self._classes, *traits_of(self.layers), *(Trait("pattern", each) for each in _PATTERNS)]
        counts = Counter(each for each in self.words if each.isprintable() and each.strip())
        offered += [Trait("words", word) for word, count in counts.most_common(MAX_WORDS) if count > 1]
        distinct: dict[tuple[bytes, str], tuple[Trait, Positions]] = {}
        for trait in offered:
            positions = self.column(trait).nonzero()[0]
            if len(positions) or trait == ANY:
                side = trait.kind if trait.kind in ("in", "starts", "ends") else ""
                distinct.setdefault((positions.tobytes(), side), (trait, positions))
        empty = Grid([Trait("words", "")], np.zeros((self.size, 0), np.int32), np.zeros(self.size, np.intp))
        return empty.extended([*distinct.values(), *((each, self.tokens[:0]) for each in FEW_WORDS)])


class Grid:
    """For each token, the numbers of its traits, filled up with 0. The number of `ANY` is 1."""

    def __init__(self, traits: list[Trait], numbers: NDArray[np.int32], filled: Positions) -> None:
        self.traits, self.numbers, self._filled = traits, numbers, filled
        self._of_kinds: dict[tuple[str, ...], Mask] = {}

    def of_kind(self, *kinds: str) -> Mask:
        """By number of the trait."""
        if kinds not in self._of_kinds:
            self._of_kinds[kinds] = np.array([each.kind in kinds for each in self.traits])
        return self._of_kinds[kinds]

    def extended(self, columns: Sequence[tuple[Trait, Positions]]) -> Grid:
        total, filled = self._filled.copy(), self._filled.copy()
        for _, positions in columns:
            total[positions] += 1
        numbers = np.zeros((len(total), total.max()), np.int32)
        numbers[:, : self.numbers.shape[1]] = self.numbers
        for number, (_, positions) in enumerate(columns, len(self.traits)):
            numbers[positions, filled[positions]] = number
            filled[positions] += 1
        return Grid([*self.traits, *(trait for trait, _ in columns)], numbers, filled)

    def traits_in(self, first: int, last: int) -> set[int]:
        return set(self.numbers[first : last + 1].ravel().tolist()) | {0, 1}


def traits_of(layers: Mapping[str, Layer]) -> list[Trait]:
    return [Trait(kind, name) for name, layer in layers.items() for kind in layer.masks]  # type: ignore[arg-type]


def next_where(mask: Mask) -> Positions:
    """For each position, the next later one at which the mask holds, or else the very last."""
    own = np.where(mask, np.arange(len(mask)), len(mask) - 1)
    return np.append(np.minimum.accumulate(own[::-1])[::-1][1:], len(mask) - 1)
