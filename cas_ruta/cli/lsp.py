"""Serve an editor as a language server, on standard input and output. The options hold for all scripts.

examples:
  cas-ruta lsp --typesystem TypeSystem.xml
"""

from __future__ import annotations

import argparse
import logging
import sys
from contextlib import redirect_stdout

from cas_ruta import interrupts
from cas_ruta.cli.options import COMPILING, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import ruta_arguments
from cas_ruta.errors import needs_extra


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")
    add_shared(parser, *(each for each in COMPILING if each != "--main"))  # The editor names the scripts.


def run(options: argparse.Namespace) -> int:
    with needs_extra("the language server", "lsp"):
        from cas_ruta.integrations.lsp.server import RutaServer
    logging.basicConfig(level=logging.ERROR)
    interrupts.quit_from_now_on()  # Unwinding would wait for the thread that reads standard input.
    protocol = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # What an extension prints must not get into the protocol.
        RutaServer(ruta_arguments(options)).start_io(sys.stdin.buffer, protocol)
    return 0
