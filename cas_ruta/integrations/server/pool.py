"""Answers calls in worker processes, so that one that hangs or crashes costs only its own request."""

from __future__ import annotations

import gc
import pickle
from uuid import uuid4

import anyio
from anyio import to_process

from cas_ruta.compilation import Compiler
from cas_ruta.errors import RutaError
from cas_ruta.integrations.server.messages import Call, Reply
from cas_ruta.integrations.server.service import Service
from cas_ruta.workers import limit_memory

# The rules stop by themselves at the time limit, and can then say where. This is for all that cannot.
GRACE_SECONDS = 5
_services: dict[str, Service] = {}  # Only a worker has any.


class Pool:
    def __init__(self, compiler: Compiler, jobs: int, time_limit: float | None, megabytes: int) -> None:
        self._key, self._time_limit, self._megabytes = uuid4().hex, time_limit, megabytes
        try:
            self._script = pickle.dumps(compiler)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise RutaError(f"the script's engines cannot be sent to the workers: {error}") from error
        self._turns = anyio.Semaphore(jobs)  # Waiting for a turn does not count as the request's time.
        self._processes = anyio.CapacityLimiter(jobs)

    async def load(self) -> None:
        """Compiles the script in the worker that is next to be used."""
        await to_process.run_sync(_load, self._key, self._script, self._megabytes, limiter=self._processes)

    async def answer(self, call: Call) -> Reply:
        async with self._turns:
            try:
                while (reply := await self._attempt(call)) is None:
                    await self.load()
                return reply
            except TimeoutError:
                return Reply.of(422, error=f"the request was stopped: its time limit is {self._time_limit:g} seconds")
            except anyio.BrokenWorkerProcess:
                return Reply.of(500, error="the process that worked on the request ended, perhaps for lack of memory")

    async def _attempt(self, call: Call) -> Reply | None:
        with anyio.fail_after(self._time_limit and self._time_limit + GRACE_SECONDS):
            return await to_process.run_sync(_answer, self._key, call, cancellable=True, limiter=self._processes)


def _load(key: str, script: bytes, megabytes: int) -> None:
    if key not in _services:
        _services[key] = Service(pickle.loads(script))
        gc.freeze()
        limit_memory(megabytes)


def _answer(key: str, call: Call) -> Reply | None:
    """None from a new worker. The script with its word lists is too large to send with every call."""
    return _services[key].answer(call) if key in _services else None
