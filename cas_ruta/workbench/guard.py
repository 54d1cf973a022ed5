"""Decides who is answered: the workbench's own page, in a browser that was given the secret."""

from __future__ import annotations

import html
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import compare_digest
from tempfile import TemporaryDirectory

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 64 << 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """`/?token=SECRET` trades the secret for a cookie, which every other request needs."""

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret
        self._hosts = {host if port == 80 else f"{host}:{port}" for host in ("127.0.0.1", "localhost")}
        self._cookie = f"cas-ruta-{port}"  # A browser has one set of cookies for all ports.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http":  # There are no WebSockets.
            await (self._own_answer(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _own_answer(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(403, "The workbench answers only its own page, at 127.0.0.1 or localhost.")
        if self._is_secret(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(self._cookie, self._secret, httponly=True, samesite="lax")
            return welcome
        if not self._is_secret(request.cookies.get(self._cookie, "")):
            return _refusal(403, "Open the address that `cas-ruta workbench` printed. It is new at each start.")
        if request.method == "POST" and headers.get("content-type") != "application/json":
            return _refusal(415, "A request must be JSON.")
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            return _refusal(413, f"A request must state its length, of at most {MAX_REQUEST_BYTES:,} bytes.")
        return None

    def _is_secret(self, given: str) -> bool:
        return given.isascii() and compare_digest(given, self._secret)


@contextmanager
def doorway(address: str) -> Iterator[str]:
    """A private file that leads a browser to the address, since all users can read the browser's command line."""
    with TemporaryDirectory(prefix="cas-ruta-") as folder:
        file, target = Path(folder, "workbench.html"), html.escape(address)
        file.write_text(f'<!DOCTYPE html><meta http-equiv="refresh" content="0;url={target}">', "utf-8")
        yield file.as_uri()


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
