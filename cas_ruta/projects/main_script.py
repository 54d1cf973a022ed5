"""Which of a project's scripts is the one to run."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import InputError, Source
from cas_ruta.formats.search import read_file, scripts_below
from cas_ruta.language.lexer import tokenize
from cas_ruta.projects.layout import Layout

_MOST_NAMES_SHOWN = 12


def scripts_of(layout: Layout) -> dict[str, Path]:
    """By their dotted names."""
    return {
        ".".join(file.relative_to(folder).with_suffix("").parts): file
        for folder in reversed(layout.folders["script"])
        for file in scripts_below(folder)
    }


def unimported(scripts: Mapping[str, Path]) -> list[str]:
    """If they import each other in a circle, all of them."""
    imported = {each for file in scripts.values() for each in _imported_scripts(file)}
    # The folder may itself be a package, so an import can name more of a script's path than lies inside it.
    paths = {name: ".".join(file.absolute().with_suffix("").parts) for name, file in scripts.items()}
    return sorted([each for each in scripts if _endings(paths[each]).isdisjoint(imported)] or scripts)


def main_script(layout: Layout, main: str | None) -> Path:
    """The one that no other script imports; of several such, the one called Main."""
    scripts = scripts_of(layout)
    if not scripts:
        raise InputError(str(layout.root), "is a folder without Ruta scripts")
    if main is None:
        names = unimported(scripts)
        names = [each for each in names if "Main" in _endings(each)] or names
    else:
        wanted = re.sub(r"[/\\]", ".", main.removesuffix(".ruta"))
        names = [wanted] if wanted in scripts else [each for each in scripts if wanted in _endings(each)]
        if not names:
            hint = did_you_mean(wanted, (ending for each in scripts for ending in _endings(each)))
            raise InputError(str(layout.root), f'has no script "{main}". {hint or f"It has {_listed(list(scripts))}."}')
    if len(names) > 1:
        cause = f"several scripts could be the main one: {_listed(names)}. Choose one with --main, or `main` in Python."
        raise InputError(str(layout.root), cause)
    return scripts[names[0]]


def _endings(name: str) -> set[str]:
    parts = name.split(".")
    return {".".join(parts[start:]) for start in range(len(parts))}


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES_SHOWN
    return ", ".join(sorted(names)[:_MOST_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _imported_scripts(file: Path) -> list[str]:
    """Read from the tokens, since a script that is not run need not be correct."""
    tokens = tokenize(Source(str(file), read_file(file).decode(errors="replace")))
    statements = "".join(text for kind, text in zip(tokens.kinds, tokens.texts, strict=True) if kind != "TEXT")
    return re.findall(r"(?:^|(?<=;))SCRIPT([\w.-]+);", statements)
