"""Serve a script over HTTP: to INCEpTION, DUUI, a Java UIMA pipeline or any other client.

Off the loopback interface it needs a token, from --token-file or the variable CAS_RUTA_TOKEN.

examples:
  cas-ruta serve Main.ruta
  curl -H 'Content-Type: text/plain' --data-binary @letter.txt 'localhost:9714/annotate?format=jsonl'
"""

from __future__ import annotations

import argparse
import logging
import os
import signal
import socket
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FrameType

from cas_ruta.cli import values
from cas_ruta.cli.console import console
from cas_ruta.cli.options import COMPILING, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import load_ruta
from cas_ruta.errors import RutaError, needs_extra
from cas_ruta.formats.files import decode_text

TOKEN_VARIABLE = "CAS_RUTA_TOKEN"
_TIME_LIMIT = "25"  # INCEpTION waits for 30 seconds.


def add_arguments(parser: Parser) -> None:
    add, access = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    number = partial(add, type=values.positive_number, default=64)
    add_shared(parser, "script")
    add("--host", default="127.0.0.1", metavar="ADDRESS", help="the address to listen on (default: %(default)s)")
    add_shared(parser, "--port", default=9714, note="default: %(default)s")
    access("--token-file", metavar="FILE", help="holds the token that clients must give")
    access("--no-token", action="store_true", help="answer everyone who can reach the address")
    number("--max-size", metavar="MB", help="of a request (default: %(default)s)")
    number("--max-requests", metavar="N", help="at one time (default: %(default)s)")
    number("--max-memory", default=4096, metavar="MB", help="for a worker's requests, on Linux (default: %(default)s)")
    add_shared(parser, "--jobs", *COMPILING)
    add_shared(parser, "--time-limit", note=f"default: {_TIME_LIMIT}")


def run(options: argparse.Namespace) -> int:
    with needs_extra("the server", "server"):
        import uvicorn

        from cas_ruta.integrations.server.app import create_app
        from cas_ruta.integrations.server.guard import Policy, is_loopback

    limits = options.max_size << 20, options.max_requests, options.max_memory

    class Server(uvicorn.Server):
        is_interrupted = False

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            self.is_interrupted = sig == signal.SIGINT
            logging.getLogger(
                "uvicorn.error"
            ).disabled = not self.started  # Ctrl-C kills the workers that are starting.
            super().handle_exit(sig, frame)

    policy = Policy(_token(options), options.no_token, *limits)
    if not (is_loopback(options.host) or policy.token or policy.is_open):
        raise RutaError(
            f"other machines may reach {options.host}. Give a token with --token-file or {TOKEN_VARIABLE}, "
            "or --no-token to answer everyone."
        )
    options.param.insert(0, ("timeLimit", _TIME_LIMIT))
    ruta = load_ruta(options)
    console.warn(ruta.warnings)
    if ruta.compiler.lacks_types:
        console.warn(["the script uses types that it does not declare, so requests must bring them"])
    # Java's client offers HTTP/2 with its request, and the other parser, httptools, then drops the body.
    # Uvicorn's own log would show URLs.
    config = uvicorn.Config(
        create_app(ruta, policy, options.jobs), http="h11", ws="none", lifespan="on", log_level="error"
    )
    logger = logging.getLogger("cas_ruta.server")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    with listen(options.host, options.port) as listener:
        host, port = listener.getsockname()[:2]
        print(f"Serving {options.script} at http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
        server = Server(config)
        with suppress(SystemExit):  # Uvicorn's way to say that it could not start.
            server.run([listener])
    if server.is_interrupted:
        raise KeyboardInterrupt
    return 0 if server.started else 1


def _token(options: argparse.Namespace) -> str | None:
    """It is no option itself, since other users can see a command line."""
    if options.token_file is not None:
        return decode_text(Path(options.token_file).read_bytes(), options.token_file, "utf-8-sig").strip()
    return None if options.no_token else os.environ.get(TOKEN_VARIABLE)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise RutaError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply's body waits for an acknowledgement.
    return listener
