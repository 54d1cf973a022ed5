"""From the name of an engine to something that runs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from cas_ruta.builtins.engines.descriptors import Description, describe
from cas_ruta.builtins.engines.job import Job
from cas_ruta.engine import registry
from cas_ruta.engine.program import Program
from cas_ruta.engine.settings import convert

_CONVERTIBLE = ("str", "int", "float", "bool", "tuple")


class Unbound(Exception):
    def __init__(self, name: str, reason: str) -> None:
        short = name.rpartition(".")[2]
        self.message = f"the engine {name} is not bound to a Python function, and {reason}"
        self.hint = (
            f'Bind it to a function of a cassis Cas: Ruta(..., engines={{"{short}": function}}), '
            f"or --engine {short}=package.module:function on the command line. "
            f"If the input has its annotations already, pass it over with --engine {short}=skip."
        )


def choose(name: str, known: Iterable[str]) -> str | None:
    """The known name that is the same, or else has the same last part."""
    last = name.rpartition(".")[2]
    alike = [each for each in known if each.rpartition(".")[2] == last]
    return name if name in alike else last if last in alike else next(iter(alike), None)


def _plain(parameter: str) -> str:
    return parameter.replace("_", "").lower()


class Primitive:
    """A function. It gets the parameters that it declares, whether spelt `outputView` or `output_view`.

    A helper engine, which exists in Java too, or one with `takes_job`, works on a `Job`; others on a cassis Cas.
    """

    def __init__(
        self, function: Callable[..., Any], parameters: Mapping[str, Any], exists_in_java: bool = False
    ) -> None:
        self.function = function
        self.exists_in_java = exists_in_java
        self._parameters = parameters
        declared = list(inspect.signature(function).parameters.values())[1:]
        self._takes_any = any(each.kind is each.VAR_KEYWORD for each in declared)
        named = (each for each in declared if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL))
        self.declared = {_plain(each.name): each for each in named}

    def takes(self, parameter: str) -> bool:
        return self._takes_any or _plain(parameter) in self.declared

    def __call__(self, job: Job, parameters: Mapping[str, Any]) -> None:
        arguments = {}
        for name, value in {**self._parameters, **parameters}.items():
            if declared := self.declared.get(_plain(name)):
                kind = inspect.formatannotation(declared.annotation).strip("'")
                is_known = kind.partition("[")[0].partition(" ")[0] in _CONVERTIBLE
                arguments[declared.name] = convert(name, value, kind) if is_known else value
            elif self._takes_any:
                arguments[name] = value
        if self.exists_in_java or getattr(self.function, "takes_job", False):
            self.function(job, **arguments)
        else:
            from cas_ruta.builtins.engines.live_cas import run_on_cas

            run_on_cas(job, self.function, arguments)


class Aggregate:
    def __init__(self, program: Program, description: Description) -> None:
        self._parameters = description.parameters
        self._steps = [(each, _bind(program, each.description)) for each in description.flow or ()]
        self.exists_in_java: bool = all(engine.exists_in_java for _, engine in self._steps)

    def takes(self, parameter: str) -> bool:
        return any(parameter in delegate.overrides.values() for delegate, _ in self._steps)

    def __call__(self, job: Job, parameters: Mapping[str, Any]) -> None:
        values = {**self._parameters, **parameters}
        for delegate, engine in self._steps:
            passed = {inner: values[outer] for inner, outer in delegate.overrides.items() if outer in values}
            engine(job.mapped(delegate.views), passed)


Engine = Primitive | Aggregate


def find_engine(program: Program, name: str) -> Engine:
    """Raises `Unbound`. A name is only ever compared with known ones, so a script cannot import code."""
    return _bind(program, describe(program.project.library, name))


def skip(job: Job, **parameters: Any) -> None:
    """Stands for an engine whose work the input already holds."""


skip.takes_job = True  # type: ignore[attr-defined]


def _registered(name: str) -> str | None:
    """Our own engines need their full name, or they would stand in for a user's Java class such as `acme.Tagger`."""
    return choose(name, [each for each in registry.names("engine") if each == name or not each.startswith("cas_ruta.")])


def _bind(program: Program, description: Description) -> Engine:
    names = description.names
    for name in names:
        if bound := choose(name, program.engines):
            return Primitive(program.engines[bound], description.parameters)
    if description.flow is not None:
        return Aggregate(program, description)
    if description.problem:
        raise Unbound(names[0], description.problem)
    # A descriptor's own name may be anything, so it never stands for a helper engine.
    for name in reversed(names):
        known = _registered(name)
        if known is None and registry.load_plugins():
            known = _registered(name)
        found = registry.forms("engine", known)[-1] if known else None
        if found and (name is names[-1] or not found.is_built_in):
            return Primitive(found.function, description.parameters, found.is_built_in)
    if len(names) > 1:
        raise Unbound(names[0], f"its Java class {names[1]} cannot run here")
    raise Unbound(names[0], "no descriptor or registered engine has that name")
