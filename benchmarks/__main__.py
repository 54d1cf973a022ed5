"""Times cas_ruta on generated text, beside Java Ruta and spaCy where they are installed, and prints Markdown.

Flagged is whatever is slower than Java, gives another result, or grows faster than both its input and its output.
Java Ruta is run through ../shared/java-ruta/run; spaCy comes with the extra `bench`. It needs Linux or macOS.

examples:
  python -m benchmarks > results.md
  python -m benchmarks PARTOF wildcard
  python -m benchmarks large start-up "two jobs" spacy
  python -m benchmarks tool --no-java
  python -m benchmarks condition action --size 100000 --no-java
"""

from __future__ import annotations

import argparse
import platform
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks import constructs, java, rivals, scenarios, texts, tools
from benchmarks.measuring import Bench
from benchmarks.report import print_flags
from cas_ruta import RutaError, RutaWarning
from cas_ruta.workers import available_cores

_MIN_SIZE = 100
_WARM_UP_PASSES = 30


def main(arguments: Sequence[str] | None = None) -> int:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__, formatter_class=formatter)
    add = parser.add_argument
    add("words", nargs="*", metavar="WORD", help="only the cases whose name has one of these, in any letter case")
    add("--size", type=int, default=10_000, help="characters of the smaller text; all inputs scale with it (10000)")
    add("--no-java", action="store_true", help="leave Java Ruta out")
    options = parser.parse_args(arguments)
    if options.size < _MIN_SIZE:
        parser.error(f"--size must be at least {_MIN_SIZE}")
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore", category=RutaWarning))
        work = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cas-ruta-benchmark-")))
        bench = Bench(work, options.size, None if options.no_java else _warm_java(work, stack), options.words)
        machine = f"{platform.system()} on {platform.machine()}, {available_cores()} cores"
        rival = "beside" if bench.java else "without"
        print(f"# Benchmark\n\nPython {platform.python_version()}, {machine}, {rival} Java Ruta.")
        try:
            lines = [*constructs.run(bench), *scenarios.run(bench), *tools.run(bench), *rivals.run(bench)]
        except RutaError as error:
            print(error, file=sys.stderr)
            return 1
    if not lines:
        parser.error(f"no case has {' or '.join(options.words)} in its name")
    print_flags([each for each in lines if each.flags])
    return 0


def _warm_java(work: Path, stack: ExitStack) -> java.Java | None:
    texts.write_resources(work)
    script = texts.write(work / "Main.ruta", scenarios.EVERYDAY_RULES)
    source = texts.write(work / "a.txt", texts.prose(30_000))
    try:
        started = java.Java(work, stack)
        error = started.ask(java.job(script, [source], work / "java", _WARM_UP_PASSES)).get("error")
    except (OSError, subprocess.CalledProcessError) as failure:
        error = str(failure)
    if error:
        print(f"Java Ruta is left out: {error}", file=sys.stderr)
        return None
    return started


if __name__ == "__main__":
    sys.exit(main())
