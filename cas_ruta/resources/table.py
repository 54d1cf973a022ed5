"""A word table. Its format is Java Ruta's, which is not quite CSV: quotation marks mean nothing."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

from cas_ruta.errors import InputError, RutaError
from cas_ruta.java.strings import fold_character, trim
from cas_ruta.resources.plain import read_text
from cas_ruta.resources.word_list import WordList

_SPACES = re.compile(r"\s+", re.ASCII)
_SEPARATORS = {";": '";"', ",": '","', "\t": "a tab", "|": '"|"'}


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else "".join(map(fold_character, text))


class Table:
    """Rows count from 0, and columns from 1 as in a script."""

    def __init__(self, data: bytes, location: str, separator: str, remove_whitespace: bool) -> None:
        if not location.lower().endswith((".csv", ".tsv", ".txt")):
            raise InputError(location, "the name of a word table must end in .csv, .tsv or .txt")
        if not separator:
            raise RutaError("the parameter csvSeparator must not be empty")
        text, self.flaw = read_text(data, location)
        self.location, self.separator = location, separator
        self._lines = list(map(trim, text.split("\n" if "\n" in text else "\r")))
        if self.flaw is None and "\r" in text:
            line = next((number for number, each in enumerate(self._lines, 1) if "\r" in each), None)
            cause = "has two kinds of line end, so some rows are read as one; save it with one kind"
            self.flaw = InputError(location, cause, line) if line else None
        self._remove_whitespace = remove_whitespace
        self._columns: dict[int, Column] = {}

    def cells(self, row: int) -> list[str]:
        """As in Java, an empty cell between two others is a space, unless the one before it was made one."""
        separator = self.separator
        cells = self._lines[row].replace(separator * 2, f"{separator} {separator}").split(separator)
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def column(self, number: int) -> Column:
        if number not in self._columns:
            if lack := self.lack(number):
                raise lack
            rows = map(self.cells, range(len(self._lines)))
            entries = [cells[number - 1] if number <= len(cells) else "" for cells in rows]
            self._columns[number] = Column(self, WordList(self.location, entries, self._remove_whitespace, True))
        return self._columns[number]

    def quoted_line(self) -> int | None:
        """The first line with a cell that a spreadsheet seems to have quoted."""
        separator = re.escape(self.separator)
        quoted = re.compile(f'(?:^|{separator})"(?:(?!{separator}).|[^"]+")')
        return next((number for number, line in enumerate(self._lines, 1) if '"' in line and quoted.search(line)), None)

    def lack(self, number: int) -> InputError | None:
        """Why there is no such column, if there is none. A table without rows lacks nothing."""
        if number < 1:
            return InputError(self.location, f"has no column {number}; columns count from 1")
        width = 0
        for row in range(len(self._lines)):
            if (width := max(width, len(self.cells(row)))) >= number:
                return None
        if not width:
            return None
        sample = "".join(self._lines[:100])
        other = max((each for each in _SEPARATORS if each != self.separator), key=sample.count)
        cause = f"has no column {number}, only {width}"
        if sample.count(other) > sample.count(self.separator):
            cause += f"; it seems to be separated by {_SEPARATORS[other]}, so set the parameter csvSeparator to that"
        return InputError(self.location, cause)


class Column:
    """The column that is searched for in the text."""

    def __init__(self, table: Table, words: WordList) -> None:
        self.table, self.words = table, words

    def row_of(self, text: str, ignore_case: bool) -> int | None:
        """The first row with this cell, or else with this cell once its spaces are gone; then the same in any case."""
        row = self._exact.get(text)
        return self._loose.get(_folded(text)) if row is None and ignore_case else row

    @cached_property
    def _exact(self) -> dict[str, int]:
        return self._rows(str)

    @cached_property
    def _loose(self) -> dict[str, int]:
        return self._rows(_folded)

    def _rows(self, key: Callable[[str], str]) -> dict[str, int]:
        cells = list(map(key, reversed(self.words.entries)))
        numbers = range(len(cells) - 1, -1, -1)
        spaced = {_SPACES.sub("", cell): row for cell, row in zip(cells, numbers, strict=True) if _SPACES.search(cell)}
        spaced.update(zip(cells, numbers, strict=True))
        return spaced
