"""Runs the command line in this process or in a new one."""

import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from cas_ruta.cli import main

NAMES = 'DECLARE Name (STRING kind);\nCW{-> CREATE(Name, "kind" = "proper")};\n'
_ROOT = Path(__file__).resolve().parents[1]


class Result(NamedTuple):
    status: int
    out: str
    err: str


class _Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def cas_ruta(*arguments, terminal: bool = False) -> Result:
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), _Terminal() if terminal else io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(list(map(str, arguments)))
    out.flush()
    return Result(status, out.buffer.getvalue().decode(), err.getvalue())


def start(*arguments, **options) -> subprocess.Popen:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(_ROOT), "."])}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": environment} | options
    return subprocess.Popen([sys.executable, "-m", "cas_ruta", *map(str, arguments)], **options)


def write(files: dict[str, str | bytes]) -> None:
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def files_in(folder) -> list[str]:
    return sorted(each.relative_to(folder).as_posix() for each in Path(folder).rglob("*") if each.is_file())


def load(path):
    """An XMI result as cassis reads it, strictly, with the TypeSystem.xml at the top of its output folder."""
    import cassis

    folder = Path(Path(path).parts[0]) if len(Path(path).parts) > 1 else Path()
    return cassis.load_cas_from_xmi(Path(path), cassis.load_typesystem(folder / "TypeSystem.xml"))


def covered(cas, type_name) -> list[str]:
    return [each.get_covered_text() for each in cas.select(type_name)]
