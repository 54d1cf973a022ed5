"""Apache UIMA Ruta's rule language for Python. docs/api.md lists the public names; all others are private."""

from cas_ruta import interrupts as _interrupts  # noqa: F401  (first, since the other imports take a while)
from cas_ruta.api import Ruta, RutaWarning
from cas_ruta.cas import TypeSystemError
from cas_ruta.cli import run as _run  # noqa: F401  (a process that forks for each run then loads it only once)
from cas_ruta.engine.failures import RuleError, TimeLimitError
from cas_ruta.engine.registry import defer as _defer
from cas_ruta.errors import Diagnostic, InputError, MissingExtraError, RutaError, ScriptError
from cas_ruta.errors import needs_extra as _needs_extra
from cas_ruta.formats.files import OutputError
from cas_ruta.workers import WorkerError

_defer("engine", "cas_ruta.Consistency", "cas_ruta.consistency.engines")
_defer("engine", "cas_ruta.Tagger", "cas_ruta.consistency.engines")

__all__ = [
    "Diagnostic",
    "InputError",
    "MissingExtraError",
    "OutputError",
    "RuleError",
    "Ruta",
    "RutaError",
    "RutaWarning",
    "ScriptError",
    "TimeLimitError",
    "TypeSystemError",
    "WorkerError",
]


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext cas_ruta` calls."""
    with _needs_extra("%load_ext cas_ruta", "notebook"):
        from cas_ruta.notebook.magics import Notebook

    Notebook(shell).register()
