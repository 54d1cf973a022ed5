"""Memory and time for each MB of each kind of input: `python -m benchmarks.memory`."""

from __future__ import annotations

import tempfile
from itertools import islice
from pathlib import Path

from benchmarks import texts
from benchmarks.measuring import Usage, our_process, run_command

_WORDS = 'DECLARE Name (STRING kind); DECLARE Number; CW{-> CREATE(Name, "kind" = "proper")}; NUM{-> Number};'
_COPY = "DECLARE Copy; Name{-> Copy};"
_LIST = "DECLARE Name; MARKFAST(Name, '{}');"
_TABLE = "DECLARE Name (INT number); MARKTABLE(Name, 1, 'names.csv', \"number\" = 2);"


def measure(work: Path, scale: float) -> dict[str, tuple[float, Usage]]:
    """For each kind, the megabytes of its file and what a run with it takes. At scale 1, the text has 1 MB."""

    def run(rules: str, source: Path, measured: Path | None = None) -> tuple[float, Usage]:
        script = texts.write(work / "Rules.ruta", rules)
        return (measured or source).stat().st_size / 1e6, our_process(script, source, work / "results")

    text, short = texts.write(work / "text.txt", texts.prose(int(scale * 1e6))), texts.write(work / "short.txt", "A")
    for format in ("xmi", "json"):
        run_command("run", texts.write(work / "Words.ruta", _WORDS), text, "-o", work / "cas", "--format", format)
    names = list(islice(texts.full_names(), int(scale * 60_000)))
    plain, tree = texts.write(work / "names.txt", "\n".join(names)), work / "names.twl"
    table = texts.write(work / "names.csv", "\n".join(f"{name};{row}" for row, name in enumerate(names)))
    run_command("convert", plain, "-o", tree)
    rules = "".join(f'"{each}" CW{{REGEXP("{each}.*") -> Name}};\n' for each in names[: int(scale * 500)])
    return {
        "Text": run(_WORDS, text),
        "XMI": run(_COPY, work / "cas/text.txt.xmi"),
        "JSON CAS": run(_COPY, work / "cas/text.txt.json"),
        "Word list": run(_LIST.format(plain.name), short, plain),
        "The same list as `.twl`": run(_LIST.format(tree.name), short, plain),
        "Word table": run(_TABLE, short, table),
        "Script": run(f"DECLARE Name;\n{rules}", short, work / "Rules.ruta"),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        least, small, large = (measure(Path(folder, str(scale)), scale) for scale in (0.01, 1, 10))
    print("| Input | Sizes in MB | Memory in MB for each MB | Seconds for each MB |\n| --- | --- | --- | --- |")
    for kind, (least_size, base) in least.items():
        runs = [(size - least_size, usage) for size, usage in (small[kind], large[kind])]
        cells = (
            [f"{size + least_size:.2g}" for size, _ in runs],
            [f"{(usage.megabytes - base.megabytes) / size:.0f}" for size, usage in runs],
            [f"{(usage.cpu_seconds - base.cpu_seconds) / size:.2f}" for size, usage in runs],
        )
        print(f"| {kind} | {' | '.join(map(' and '.join, cells))} |")
    print(f"\nA short text takes {least['Text'][1].megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
