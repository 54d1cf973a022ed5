"""Spreads work over processes: in order, in bounded memory, and with no more lost than the item that kills one.

The standard library's pools do not survive a worker's death, nor tell which item caused it.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar

from cas_ruta.errors import RutaError

Item = TypeVar("Item")
Result = TypeVar("Result")

OBJECTS_PER_COLLECTION = 100_000
# Items travel in parcels, since a message costs as much as a short document. A worker hands back what it has not
# started after this time, so that slow items are shared out.
_PARCEL_SECONDS = 0.05
_MAX_PARCEL = 128
_PARCELS_AHEAD = 8
_SECONDS_TO_STOP = 1.0
_KILLED = 9  # The signal with which Linux frees memory.


class WorkerError(RutaError):
    """The process that worked on a document ended, as when it ran out of memory."""


class CollectorPause:
    """A document makes many objects and frees them all when it is closed, so looking for cycles is time lost."""

    __slots__ = ("_was_enabled",)

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        if self._was_enabled:  # Otherwise another thread may enable it just now, and that must stand.
            gc.disable()

    def __exit__(self, *exception: object) -> None:
        if self._was_enabled:
            gc.enable()


def collect_seldom() -> None:
    """For the owner of a process. Syntax trees and programs are many objects that stay, and each search visits them."""
    gc.freeze()
    gc.set_threshold(OBJECTS_PER_COLLECTION)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_memory(megabytes: int) -> None:
    """From now on this process gets a `MemoryError` once it has grown by that much. Only on Linux."""
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm", "rb") as file:  # Libraries reserve much that they never use.
            limit = min(int(file.read().split()[5]) * resource.getpagesize() + (megabytes << 20), sys.maxsize)
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or limit < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def map_in_processes(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, *, repeatable: bool = True
) -> Generator[Result | WorkerError, None, None]:
    """`work` should not raise. If it is `repeatable`, it may be done twice on the neighbours of a fatal item."""
    pool = _Pool(work, iter(items), jobs, _MAX_PARCEL if repeatable else 1)
    try:
        yield from pool.results()
    finally:
        pool.close()


class _Task(NamedTuple):
    number: int
    item: Any
    is_suspect: bool = False


class _Pool(Generic[Item, Result]):
    def __init__(self, work: Callable[[Item], Result], items: Iterator[Item], jobs: int, max_parcel: int) -> None:
        self._work, self._items, self._jobs, self._max_parcel = work, items, jobs, max_parcel
        self._parcel_size = 1
        self._processes: dict[Any, Any] = {}  # By connection.
        self._busy: dict[Any, list[_Task]] = {}
        self._returned: deque[_Task] = deque()
        self._finished: dict[int, Result | WorkerError] = {}
        self._taken = self._given = 0
        self._input_error: Exception | None = None

    def results(self) -> Iterator[Result | WorkerError]:
        from multiprocessing.connection import wait

        self._hand_out()
        while self._busy or self._finished:
            if self._given not in self._finished:
                for connection in wait(list(self._busy)):
                    self._collect(connection)
                self._hand_out()
            while self._given in self._finished:
                self._given += 1
                yield self._finished.pop(self._given - 1)
            self._hand_out()
        if self._input_error:
            raise self._input_error

    def close(self) -> None:
        for connection, process in self._processes.items():
            if connection in self._busy:
                process.terminate()
            connection.close()
        for connection in list(self._processes):
            self._bury(connection)

    def _hand_out(self) -> None:
        while len(self._busy) < self._jobs and (parcel := self._next_parcel()):
            connection = next((each for each in self._processes if each not in self._busy), None) or self._start()
            self._busy[connection] = parcel
            with suppress(OSError):  # A worker's death is dealt with when its answer is due.
                connection.send([task.item for task in parcel])

    def _next_parcel(self) -> list[_Task]:
        returned, parcel = self._returned, list[_Task]()
        if returned and returned[0].is_suspect:
            return [returned.popleft()]
        while returned and not returned[0].is_suspect and len(parcel) < self._parcel_size:
            parcel.append(returned.popleft())
        if parcel or self._taken - self._given >= _PARCELS_AHEAD * self._jobs * self._parcel_size:
            return parcel
        try:
            while len(parcel) < self._parcel_size:
                parcel.append(_Task(self._taken, next(self._items)))
                self._taken += 1
        except StopIteration:
            pass
        except Exception as error:  # The results so far come first.
            self._input_error, self._items = error, iter(())
        return parcel

    def _collect(self, connection: Any) -> None:
        parcel = self._busy.pop(connection)
        try:
            results, has_time_left = connection.recv()
        except (EOFError, OSError):
            status = self._bury(connection)
            if len(parcel) == 1:
                cause = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
                cause += ", perhaps for lack of memory" * (status == -_KILLED)
                self._finished[parcel[0].number] = WorkerError(f"the process that worked on it {cause}")
            else:
                self._returned.extendleft(task._replace(is_suspect=True) for task in reversed(parcel))
            return
        self._finished.update((task.number, result) for task, result in zip(parcel, results, strict=False))
        self._returned.extendleft(reversed(parcel[len(results) :]))
        self._parcel_size = min(self._max_parcel, len(results) * (2 if has_time_left else 1))

    def _start(self) -> Any:
        import multiprocessing

        forks = sys.platform == "linux"  # A fork has the compiled rules already; elsewhere forking is unsafe.
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        ours, theirs = context.Pipe()
        inherited = [ours, *self._processes] if forks else []
        process = context.Process(target=_serve, args=(self._work, theirs, inherited), daemon=True)
        with _interrupts_held():
            process.start()
            self._processes[ours] = process
        theirs.close()
        return ours

    def _bury(self, connection: Any) -> int:
        process = self._processes.pop(connection)
        connection.close()
        process.join(_SECONDS_TO_STOP)
        if process.exitcode is None:
            process.kill()
            process.join()
        return int(process.exitcode)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot reach it before it is ready to ignore that."""
    if sys.platform == "win32":
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _serve(work: Callable[[Any], Any], connection: Any, inherited: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # Unwinding removes partial files.
    for each in inherited:  # Otherwise the workers would keep each other waiting for a parent that is gone.
        each.close()
    gc.freeze()
    with suppress(EOFError, OSError):
        while True:
            items, results, has_time_left = connection.recv(), [], True
            stop = monotonic() + _PARCEL_SECONDS
            for item in items:
                results.append(work(item))
                if not (has_time_left := monotonic() < stop):
                    break
            connection.send((results, has_time_left))
