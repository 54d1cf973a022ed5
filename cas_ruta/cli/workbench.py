"""Write, try, test and learn rules in the browser.

Without FOLDER it opens the current folder if that has scripts, and otherwise a small example in ./ruta-example.

examples:
  cas-ruta workbench
  cas-ruta workbench my-project/
"""

from __future__ import annotations

import argparse
import socket
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread
from types import FrameType

from cas_ruta.cli.options import add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.serve import listen
from cas_ruta.errors import InputError, RutaError, needs_extra
from cas_ruta.projects.layout import layout_of
from cas_ruta.workbench.project import Project

DEFAULT_PORT = 9715
_HOST = "127.0.0.1"
_EXAMPLE_FOLDER = "ruta-example"


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, metavar="FOLDER", help="holds the scripts and documents")
    add_shared(parser, "--port", note=f"default: {DEFAULT_PORT}, if that is free")
    add("--no-browser", action="store_true", help="only print the address")


def run(options: argparse.Namespace) -> int:
    with _listener(options.port) as listener:
        port, project = listener.getsockname()[1], _project(options.folder)
        with needs_extra("the workbench", "workbench"):
            import uvicorn

            from cas_ruta.workbench.guard import doorway
            from cas_ruta.workbench.server import Workbench

            workbench = Workbench(project, port)

        class Server(uvicorn.Server):
            def handle_exit(self, sig: int, frame: FrameType | None) -> None:
                workbench.stop()  # Or it would wait for a runaway rule.
                super().handle_exit(sig, frame)

        if options.folder is None and not project.root.exists():
            project.add_example()
        server = Server(uvicorn.Config(workbench.app, http="h11", ws="none", lifespan="off", log_level="error"))
        with closing(workbench), doorway(workbench.address) as page:
            print(f"The workbench for {project.root} is at {workbench.address} (Ctrl-C ends it)", flush=True)
            if not options.no_browser:
                Thread(target=webbrowser.open, args=[page], daemon=True).start()
            server.run([listener])
    return 0 if server.started else 1


def _listener(port: int | None) -> socket.socket:
    """A browser keeps unsaved edits by address, so the same port is taken where it can be."""
    if port is None:
        with suppress(RutaError):
            return listen(_HOST, DEFAULT_PORT)
    return listen(_HOST, port or 0)


def _project(folder: Path | None) -> Project:
    if folder is None:
        here = Path.cwd()
        folder = here if any(here.glob("*.ruta")) or layout_of(here) else here / _EXAMPLE_FOLDER
    elif not folder.is_dir():
        raise InputError(str(folder), "is not a folder")
    return Project(folder.resolve())
