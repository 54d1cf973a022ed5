"""Ctrl-C in the program `cas-ruta`, from its first import on. In any other program, nothing here takes effect."""

import os
import signal
import sys
import warnings

STATUS = 130  # What a shell reports for SIGINT.
MESSAGE = "Interrupted."
was_pressed = False  # An import that is interrupted can raise any error in place of KeyboardInterrupt.


def unwind_from_now_on() -> None:
    """For when there may be workers to stop and partial files to remove."""
    if signal.getsignal(signal.SIGINT) is _quit:
        signal.signal(signal.SIGINT, _unwind)
        sys.excepthook, sys.unraisablehook = _uncaught, _unraisable


def quit_from_now_on() -> None:
    if signal.getsignal(signal.SIGINT) is _unwind:
        signal.signal(signal.SIGINT, _quit)


def _quit(*_: object) -> None:
    try:
        os.write(2, f"{MESSAGE}\n".encode())
    finally:
        os._exit(STATUS)


def _unwind(*_: object) -> None:
    global was_pressed
    was_pressed = True
    warnings.simplefilter("ignore")  # They would be about work that was cut short.
    raise KeyboardInterrupt


def _uncaught(kind: type[BaseException], error: BaseException, _: object) -> None:
    (_quit if was_pressed else sys.__excepthook__)(kind, error, error.__traceback__)


def _unraisable(event: "sys.UnraisableHookArgs") -> None:
    """In a finaliser, Python would print the interrupt's traceback and go on."""
    (_quit if event.exc_type is KeyboardInterrupt else sys.__unraisablehook__)(event)


def _is_the_program() -> bool:
    name = sys.argv[0] if sys.argv else ""
    if name == "-m":  # Python is still importing the package of the module that it is to run.
        return sys.orig_argv[-len(sys.argv)] in ("cas_ruta", "-mcas_ruta")
    return os.path.basename(name) in ("cas-ruta", "cas-ruta.exe")


if _is_the_program() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, _quit)
