"""Decides who may ask, and how much. It reads a request's body before the application sees any of it."""

from __future__ import annotations

import logging
import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from secrets import compare_digest
from time import monotonic

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cas_ruta.errors import RutaError
from cas_ruta.integrations.server.messages import Refusal, Reply

HEALTH = "/health"
_TOKEN = re.compile(r"[A-Za-z0-9_~-]{16,}")
_TOKEN_IN_PATH = re.compile(r"/token/([^/]*)(/.*)")
_PORT = re.compile(r":\d*$")
_log = logging.getLogger("cas_ruta.server")


@dataclass(frozen=True, slots=True)
class Policy:
    """Without a token, only requests that name this machine by a loopback address pass, unless it `is_open`."""

    token: str | None = field(default=None, repr=False)
    is_open: bool = False
    max_bytes: int = 64 << 20
    max_requests: int = 64
    max_memory_mb: int = 4096

    def __post_init__(self) -> None:
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise RutaError("a token needs at least 16 characters, all of them letters, digits, _, - or ~")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def response_of(reply: Reply) -> Response:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(reply.status)
    return Response(reply.body, reply.status, headers, reply.media_type)


class Guard:
    """Leaves the body in `request.state.body`."""

    def __init__(self, app: ASGIApp, policy: Policy, time_limit: float | None) -> None:
        self._app, self._policy, self._time_limit = app, policy, time_limit
        self._requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == HEALTH:
            await self._app(scope, receive, send)
            return
        started = monotonic()

        async def send_and_log(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The route's name stands for the URL, which may hold a token or text.
                route = getattr(scope.get("route"), "path", "-")
                _log.info("%s %d %.0f ms", route, message["status"], 1000 * (monotonic() - started))
            await send(message)

        try:
            self._admit(scope)
            await self._serve(scope, receive, send_and_log)
        except Refusal as refusal:
            await response_of(refusal.reply)(scope, receive, send_and_log)
        except ClientDisconnect:
            pass

    def _admit(self, scope: Scope) -> None:
        headers, policy = Request(scope).headers, self._policy
        scheme, _, token = headers.get("authorization", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        if in_path := _TOKEN_IN_PATH.fullmatch(scope["path"]):  # Neither INCEpTION nor DUUI can send a header.
            token, scope["path"] = in_path.groups()
        if policy.token is not None and not compare_digest(token.encode(), policy.token.encode()):
            raise Refusal(401, "give the server's token, as Authorization: Bearer TOKEN or as /token/TOKEN/...")
        # A web page can make a browser call a loopback address, directly or through its own host name.
        is_local = "origin" not in headers and is_loopback(_PORT.sub("", headers.get("host", "")).strip("[]"))
        if not (is_local or policy.token or policy.is_open):
            raise Refusal(403, "without a token, the server answers only at localhost, and not to web pages")
        if self._requests >= policy.max_requests:
            raise Refusal(503, f"the server is busy with its limit of {policy.max_requests} requests; try again")

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._requests += 1
        request = Request(scope, receive)
        try:
            request.state.body = await self._body(request)
            await self._app(scope, receive, send)
        finally:
            request.state.body = None  # An idle connection keeps its last scope.
            self._requests -= 1

    async def _body(self, request: Request) -> bytes:
        if request.headers.get("content-encoding", "identity").lower() != "identity":
            raise Refusal(415, "the body must not be compressed")
        self._check_size(int(request.headers.get("content-length", 0)))
        body = bytearray()
        with anyio.move_on_after(self._time_limit):
            async for chunk in request.stream():
                body += chunk
                self._check_size(len(body))
            return bytes(body)
        raise Refusal(408, f"the body did not arrive within {self._time_limit:g} seconds")

    def _check_size(self, size: int) -> None:
        if size > self._policy.max_bytes:
            raise Refusal(413, f"the body is larger than the limit of {self._policy.max_bytes:,} bytes")
