"""Libraries that only an extra installs."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from cas_ruta.errors import needs_extra


def require(module: str, extra: str) -> Any:
    with needs_extra("a CRF" if extra == "crf" else "this search", extra):
        return import_module(module)
