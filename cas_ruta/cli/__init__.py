"""The command line.

A command is a module with `add_arguments(parser)` and `run(options) -> int`, imported only when it is used.
Its docstring, which ends with examples, is the text of its `--help`.
"""

from __future__ import annotations

import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from cas_ruta import interrupts
from cas_ruta.cli.console import console
from cas_ruta.cli.parser import Parser, UsageError
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import TRACEBACK_VARIABLE, RutaError
from cas_ruta.workers import collect_seldom

# Each has a module of its name, and this line in the overview.
COMMANDS = {
    "run": "run a script on texts, XMI or JSON CAS",
    "convert": "convert between text, XMI and JSON CAS, or compile word lists",
    "explain": "show why rules matched, or why they did not",
    "view": "show documents with their annotations",
    "query": "search documents with a rule",
    "evaluate": "compare annotations with gold ones",
    "test": "test a script on its examples and on gold documents",
    "cde": "rank documents by constraints, without gold annotations",
    "learn": "learn rules from labelled documents",
    "train": "train a CRF that uses each document's own style",
    "tag": "annotate documents with a trained CRF",
    "check": "report the problems in scripts without running them",
    "format": "lay scripts out in one style",
    "descriptors": "write the descriptors that Java Ruta needs for scripts",
    "cookbook": "copy ready-made scripts to start from",
    "workbench": "write, try, test and learn rules in the browser",
    "serve": "serve a script to INCEpTION, DUUI, Java UIMA or any HTTP client",
    "lsp": "serve an editor as a language server",
}
_FAILED, _MISUSED, _BROKEN_PIPE = 1, 2, 141  # The last is what a shell reports for SIGPIPE.


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command, and gives its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        status = _dispatch(words)
        if sys.stdout:
            sys.stdout.flush()
        return status
    except BrokenPipeError:
        return _BROKEN_PIPE
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) or interrupts.was_pressed:
            console.say(interrupts.MESSAGE)
            return interrupts.STATUS
        if not isinstance(error, RutaError | OSError) and os.environ.get(TRACEBACK_VARIABLE):
            raise
        console.error(_cause(error))
        if not isinstance(error, UsageError):
            return _FAILED
        console.say(f"See cas-ruta {f'{words[0]} ' if words[0] in COMMANDS else ''}--help.")
        return _MISUSED


def run_and_exit() -> NoReturn:
    """The program's entry point: `main`, with what only the owner of the process may do."""
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    interrupts.unwind_from_now_on()
    status = main()
    interrupts.quit_from_now_on()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # So that the compiled rules are not taken apart object by object.
    sys.exit(status)


def parse(arguments: Sequence[str]) -> tuple[Any, Namespace]:
    """The command's module and its options. Where the help is asked for, it prints that and raises SystemExit."""
    name, *rest = arguments or ["--help"]
    if name == "help":
        return parse([*rest[:1], "--help"])
    if name.startswith("-"):
        _overview().read([name])
    if name not in COMMANDS:
        is_script = os.path.exists(name) or name.endswith(".ruta")
        hint = f'Did you mean "run {name}"?' if is_script else did_you_mean(name, COMMANDS)
        raise UsageError(f'there is no command "{name}". {hint or ""}'.rstrip())
    return _module(name), parser_of(name).read(rest)


def parser_of(name: str) -> Parser:
    parser = Parser(f"cas-ruta {name}", _module(name).__doc__)
    _module(name).add_arguments(parser)
    return parser


def _module(name: str) -> Any:
    return import_module(f"{__name__}.{name}")


def _dispatch(arguments: list[str]) -> int:
    try:
        command, options = parse(arguments)
    except SystemExit:
        return 0
    with console.used(getattr(options, "quiet", False), getattr(options, "ignore", ())):
        return int(command.run(options))


def _overview() -> Parser:
    from importlib.metadata import version

    commands = "\n".join(f"  {name:13}{summary}" for name, summary in COMMANDS.items())
    examples = "examples:\n  cas-ruta run Main.ruta letters/ -o annotated/\n  cas-ruta run --help"
    about = f"Apache UIMA Ruta's rule language, with no JVM.\n\ncommands:\n{commands}\n\n{examples}"
    parser = Parser("cas-ruta", about, usage="cas-ruta COMMAND ...")
    parser.add_argument("--version", action="version", version=f"cas-ruta {version('cas-ruta')}")
    return parser


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError) and not isinstance(error, RutaError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, RutaError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "the memory ran out; split the largest document or word list, or use fewer --jobs"
    return f"cas-ruta failed with {error!r}. Set {TRACEBACK_VARIABLE}=1 to see where."
