"""Runs a page of the docs from top to bottom, in the current folder: `python tests/pages.py PAGE`.

    ```python            is run, in one namespace for the page
    ```pycon             the same, and must print what it shows
    ```console           each `$ command` must print what follows it, and succeed unless it ends in `# fails`
    ```ruta file=NAME    is written to the file, whatever its language; `add=NAME` appends
    ```ruta from=PATH    its lines are in this file of the project, in this order; `// ...` stands for a gap

In output, `...` stands for any text, and all white space is alike.
"""

import doctest
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[1]
_BLOCK = re.compile(r"^```(\w*)(?: (file|add|from)=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def steps(page):
    """The line, the kind, the file and the content of each block that is run."""
    text = page.read_text(encoding="utf-8")
    found = ((text.count("\n", 0, m.start(4)) + 1, m[2] or m[1], m[3], m[4]) for m in _BLOCK.finditer(text))
    return [each for each in found if each[2] or each[1] in ("python", "pycon", "console")]


def shell(command):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, env=environment, encoding="utf-8", **pipes)


def run(page):
    module = sys.modules["__main__"] = ModuleType("__main__")  # What a page defines can then be pickled.
    for line, kind, file, content in steps(page):
        place = f"{page}:{line}"
        if kind == "python":
            exec(compile("\n" * (line - 1) + content, page, "exec"), vars(module))
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(content, {}, page.name, str(page), line - 1)
            test.globs = vars(module)
            result = doctest.DocTestRunner(optionflags=_FLAGS).run(test, out=sys.stderr.write, clear_globs=False)
            assert result.attempted and not result.failed, place
        elif kind == "console":
            assert content.startswith("$ "), place
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", content, re.MULTILINE):
                done = shell(command)
                agrees = doctest.OutputChecker().check_output(shown, done.stdout, _FLAGS)
                assert agrees and bool(done.returncode) == command.endswith("# fails"), f"{place}\n{done.stdout}"
        elif kind == "from":
            rest = "\n" + (ROOT / file).read_text(encoding="utf-8")
            for part in re.split(r"(?m)^ *// \.\.\.\n", content):
                _, found, rest = rest.partition("\n" + part.removesuffix("\n"))
                assert found and rest.startswith("\n"), f"{place}: not in {file}:\n{part}"
        else:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            with open(file, "w" if kind == "file" else "a", encoding="utf-8", newline="") as out:
                out.write(content)


if __name__ == "__main__":
    run(Path(sys.argv[1]))
