"""From a command's options to a compiled script."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from importlib import import_module
from typing import Any

from cas_ruta.api import Ruta
from cas_ruta.builtins.engines.binding import skip
from cas_ruta.cli.parser import UsageError
from cas_ruta.errors import RutaError


def load_ruta(options: argparse.Namespace, script: str | None = None, **overrides: Any) -> Ruta:
    """Compiles `script`, or `options.script`. `overrides` replace keyword arguments of `Ruta`."""
    return Ruta.from_file(script or options.script, **ruta_arguments(options) | overrides)


def load_optional(options: argparse.Namespace, *more_types: Any) -> Ruta:
    """Without `--script`, it has only types. Documents may bring more, so errors wait for them."""
    types = [*options.typesystem, *more_types]
    if options.script:
        return load_ruta(options, typesystem=types, raise_errors=False)
    return Ruta("", types, descriptor_paths=options.descriptor_path, parameters=parameters_of(options))


def ruta_arguments(options: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `Ruta.from_file`, as far as the command has options for them."""
    return {
        **{name: getattr(options, name) for name in ("typesystem", "main", "fixed_types") if name in options},
        "script_paths": options.script_path,
        "resource_paths": options.resource_path,
        "descriptor_paths": options.descriptor_path,
        "parameters": parameters_of(options),
        "engines": {name: _function(name, target) for name, target in options.engine},
    }


def parameters_of(options: argparse.Namespace) -> dict[str, Any]:
    parameters = dict(options.param)
    if getattr(options, "time_limit", None) is not None:
        parameters["timeLimit"] = options.time_limit
    if getattr(options, "write_seeds", False):
        parameters["removeBasics"] = False
    return parameters


def _function(name: str, target: str) -> Callable[..., Any]:
    if target == "skip":
        return skip
    module, _, attribute = target.partition(":")
    if not module or not attribute:
        raise UsageError(f'--engine {name}: "{target}" is not of the form MODULE:FUNCTION')
    try:
        function: Callable[..., Any] = getattr(import_module(module), attribute)
    except Exception as error:
        raise RutaError(f"--engine {name}: {target} cannot be loaded: {error}. Is it on PYTHONPATH?") from error
    if not callable(function):
        raise RutaError(f"--engine {name}: {target} is not a function")
    return function
