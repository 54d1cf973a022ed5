"""Rules run in other processes, so that the server always answers and anything can be stopped."""

from __future__ import annotations

import math
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from time import monotonic
from typing import Any

from cas_ruta.errors import RutaError
from cas_ruta.workbench.confinement import confine
from cas_ruta.workers import collect_seldom

_PATIENCE = 1.0  # Seconds that a job may go on once a newer one is waiting.
_TICK = 0.1
_report: Callable[[str, int, int], None] | None = None


class Stopped(RutaError):
    """A job was ended before it had a result."""


def report_progress(title: str, done: int, total: int) -> None:
    if _report:
        _report(title, done, total)


class Lane:
    """One job at a time. If it `supersedes`, a new job takes the place of those before it."""

    def __init__(self, root: Path, time_limit: float = math.inf, supersedes: bool = True) -> None:
        self._root, self._time_limit, self._supersedes = root, time_limit, supersedes
        self._turn = Lock()
        self._newest: object = None
        self._process: Any = None
        self._connection: Any = None
        self.progress: tuple[str, int, int] | None = None

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function` must not raise."""
        self._newest = ticket = object()
        with self._turn:
            if self._supersedes and self._newest is not ticket:
                raise Stopped("Stopped.")
            try:
                self._ensure_process(function.__module__)
                self._connection.send((function, arguments))
                return self._wait(ticket)
            except (EOFError, OSError):
                self._end_process()
                raise Stopped("The process that ran the rules ended; it may have run out of memory.") from None
            except Stopped:
                self._end_process()
                raise
            finally:
                self.progress = None

    def stop(self) -> None:
        if self._supersedes:
            self._newest = None

    def close(self) -> None:
        self.stop()
        with self._turn:
            self._end_process()

    def _wait(self, ticket: object) -> Any:
        started = monotonic()
        while True:
            if self._connection.poll(_TICK):
                is_result, content = self._connection.recv()
                if is_result:
                    return content
                self.progress = content
            seconds = monotonic() - started
            if self._newest is None or (self._supersedes and self._newest is not ticket and seconds > _PATIENCE):
                raise Stopped("Stopped.")
            if seconds > self._time_limit:
                raise Stopped(f"Stopped after {self._time_limit:g} seconds.")

    def _ensure_process(self, module: str) -> None:
        if self._process is None or not self._process.is_alive():
            # A fork server has the library loaded, so a stopped process is replaced at once.
            context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
            context.set_forkserver_preload([module])
            self._connection, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self._root), daemon=True)
            process.start()
            self._process = process
            theirs.close()

    def _end_process(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._connection.close()
            self._process = None


def _serve(connection: Any, root: Path) -> None:
    global _report
    reported = 0.0

    def report(title: str, done: int, total: int) -> None:
        nonlocal reported
        if monotonic() - reported > _TICK:
            reported = monotonic()
            connection.send((False, (title, done, total)))

    _report = report
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_server, daemon=True).start()
    collect_seldom()
    os.chdir(root)
    confine(root)
    with suppress(EOFError, OSError):
        while True:
            function, arguments = connection.recv()
            connection.send((True, function(*arguments)))


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
