"""Takes many documents through in order: texts in workers if there are any, and all else in this process."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from cas_ruta.errors import RutaError
from cas_ruta.workers import available_cores, map_in_processes

Work = Callable[[Any], Any]


def steps_for(
    documents: Iterable[Any], jobs: int | None, here: Work, away: Work, receive: Work
) -> Generator[Callable[[], Any], None, None]:
    """For each document, a call that gives its result. With workers, a text goes through `away` and `receive`."""
    if jobs == 1:
        yield from (partial(here, each) for each in documents)
        return
    waiting: deque[Any] = deque()

    def texts() -> Iterator[str | None]:
        for each in documents:
            waiting.append(each)
            yield each if isinstance(each, str) else None

    def received(result: Any) -> Any:
        if isinstance(result, RutaError):
            raise result
        return receive(result)

    with closing(map_in_processes(partial(_in_worker, away), texts(), jobs or available_cores())) as results:
        for result in results:
            each = waiting.popleft()
            yield partial(received, result) if isinstance(each, str) else partial(here, each)


def _in_worker(work: Work, text: str | None) -> Any:
    try:
        return None if text is None else work(text)
    except RutaError as error:
        return error


def results_of(steps: Generator[Callable[[], Any], None, None], returns_errors: bool) -> Generator[Any, None, None]:
    with closing(steps):
        for step in steps:
            try:
                result = step()
            except RutaError as error:
                if not returns_errors:
                    raise
                result = error
            yield result
