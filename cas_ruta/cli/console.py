"""What a command prints: results on standard output; errors, warnings, progress and summaries on standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from time import monotonic
from typing import Any

MAX_WARNINGS = 20
_SECONDS_BEFORE_BAR = 0.3
_STEP_FORMAT = "{desc} [{elapsed}]"


class Console:
    def __init__(self) -> None:
        self._bar: Any = None
        self._begin(is_quiet=True)

    @contextmanager
    def used(self, is_quiet: bool, ignored_codes: Iterable[str] = ()) -> Iterator[None]:
        """Lasts for one command."""
        self._begin(is_quiet, ignored_codes)
        try:
            yield
        finally:
            self._end_work()

    def result(self, content: str | bytes) -> None:
        """A text gets a line end."""
        if content and sys.stdout:
            self._clear()
            if isinstance(content, str):
                print(content, flush=self._bar is not None)
            else:
                sys.stdout.buffer.write(content)
                sys.stdout.buffer.flush()

    def error(self, cause: object) -> None:
        """A finding in a script has its own label, after its place."""
        text = self._without_repeat(str(cause))
        self.say(text if ": error: " in text else f"error: {text}")

    def warn(self, messages: Iterable[object]) -> None:
        """Each once, and only the first few."""
        for each in map(str, messages):
            if each not in self._warnings and not each.partition("\n")[0].endswith(self._ignored):
                self._warnings[each] = None
                self._unsaid += len(self._warnings) > MAX_WARNINGS
                if not self._unsaid:
                    self.say(each if "warning: " in each else f"warning: {each}")

    def summary(self, *lines: str) -> None:
        self._end_work()
        if not self._is_quiet:
            self.say(*lines)

    def say(self, *lines: str) -> None:
        text = "\n".join(lines)
        if not text.replace("\n", "").isprintable():
            from cas_ruta.analysis.terminal import printable

            text = printable(text)
        self._clear()
        if sys.stderr:
            with suppress(OSError):
                print(text, file=sys.stderr)

    def progress(self, step: str, done: int = 0, total: int | None = None) -> None:
        """Without a `total`, the step is a long one and is shown at once."""
        if not self._wants_bar or (total and self._bar is None and monotonic() - self._started < _SECONDS_BEFORE_BAR):
            return
        if self._bar is None or self._bar.total != total or done < self._bar.n:
            from tqdm import tqdm

            self._close_bar()
            tqdm.monitor_interval = 0  # No thread, since a worker may yet be forked.
            layout = None if total else _STEP_FORMAT
            self._bar = tqdm(desc=step, total=total, initial=done, leave=False, miniters=0, bar_format=layout)
        self._bar.set_description_str(step, refresh=step != self._bar.desc)
        self._bar.update(done - self._bar.n)

    def _without_repeat(self, error: str) -> str:
        """A warning becomes an error once a document takes a rule there. It is not spelt out again."""
        place, found, finding = error.partition(": error: ")
        as_warning = f"{place}: warning: {finding}"
        for each in islice(self._warnings, MAX_WARNINGS if found else 0):
            if as_warning.startswith(each):
                return f"{place}: error: the rules stopped at this place; see its warning{as_warning[len(each) :]}"
        return error

    def _begin(self, is_quiet: bool, ignored_codes: Iterable[str] = ()) -> None:
        self._ignored = tuple(f" [{each}]" for each in ignored_codes)
        self._is_quiet, self._started = is_quiet, monotonic()
        self._wants_bar = not is_quiet and sys.stderr is not None and sys.stderr.isatty()
        self._warnings: dict[str, None] = {}
        self._unsaid = 0

    def _end_work(self) -> None:
        self._close_bar()
        if self._unsaid:
            self.say(f"{self._unsaid:,} more warnings are not shown.")
            self._unsaid = 0

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.clear()

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


console = Console()
