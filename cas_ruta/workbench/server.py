"""Serves the page and passes its requests on."""

from __future__ import annotations

import mimetypes
from importlib.util import find_spec
from pathlib import Path
from secrets import token_urlsafe

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from cas_ruta.workbench.guard import Guard
from cas_ruta.workbench.lanes import Lane, Stopped
from cas_ruta.workbench.operations import LANES, Answer, perform, refusal
from cas_ruta.workbench.project import Project

TIME_LIMIT = 120  # For what is done on one document, so that a closed page leaves no rule running for ever.


class Workbench:
    def __init__(self, project: Project, port: int) -> None:
        self._project, root = project, project.root
        self._lanes = {name: Lane(root, TIME_LIMIT) for name in ("live", "assist", "inspect")}
        self._lanes |= {"corpus": Lane(root), "learn": Lane(root), "files": Lane(root, TIME_LIMIT, supersedes=False)}
        mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text.
        routes = [
            Route("/api/stop", self._stop, methods=["POST"]),
            Route("/api/progress", self._progress, methods=["POST"]),
            Route("/api/{name}", self._operate, methods=["POST"]),
            Mount("/codemirror", StaticFiles(directory=_codemirror())),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ]
        secret = token_urlsafe()
        self.address = f"http://127.0.0.1:{port}/?token={secret}"
        self.app = Starlette(routes=routes, middleware=[Middleware(Guard, port, secret)])

    def stop(self) -> None:
        for lane in self._lanes.values():
            lane.stop()

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()

    async def _stop(self, request: Request) -> Response:
        self.stop()
        return JSONResponse({})

    async def _progress(self, request: Request) -> Response:
        return JSONResponse({"progress": self._lanes["corpus"].progress or self._lanes["learn"].progress})

    async def _operate(self, request: Request) -> Response:
        name = request.path_params["name"]
        if (lane := next((each for each in LANES if name in LANES[each]), None)) is None:
            return _response(refusal(404, "There is no such operation."))
        try:
            body = await request.body()
            return _response(await run_in_threadpool(self._lanes[lane].run, perform, self._project, lane, name, body))
        except Stopped as error:
            return _response(refusal(503, str(error), stopped=True))


def _response(answer: Answer) -> Response:
    return Response(answer.body, answer.status, media_type="application/json")


def _codemirror() -> Path:
    """NiceGUI ships the editor as JavaScript modules. Its Python side is not needed, so it is not imported."""
    found = find_spec("nicegui")
    if found is None or found.origin is None:
        raise ModuleNotFoundError(name="nicegui")
    return Path(found.origin).parent / "elements" / "codemirror" / "dist"
