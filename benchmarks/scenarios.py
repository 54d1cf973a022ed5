"""Whole processes: large inputs, the time to start, and two jobs against one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import java, texts
from benchmarks.measuring import PASSES, Bench, annotations_in, cpu_seconds, our_process, run_rules, whole_process
from benchmarks.report import Line, duration, outgrows, ratio, slower, table
from cas_ruta import Ruta
from cas_ruta.workers import available_cores

EVERYDAY_RULES = r"""
DECLARE Sentence, Person, Dose, Place, Aside, Prescription;
WORDLIST people = 'people.txt';
"[A-Z][^.]*\\." -> Sentence;
MARKFAST(Person, people);
(NUM SW{REGEXP("mg|ml|kg")}){-> Dose};
"near" "the"? CW+{-PARTOF(Person) -> Place};
(SPECIAL{REGEXP("\\(")} SW SPECIAL){-> Aside};
BLOCK(each) Sentence{CONTAINS(Dose)} { (Person # Dose){-> Prescription}; }
"""
_RULE_SHAPES = (
    '"{word}" SW{{-> {type}}};',
    'CW{{REGEXP("{name}") -> MARK({type}, 1, 2)}} W;',
    'NUM SW? SW{{REGEXP("{word}.*"), -PARTOF({type}) -> {type}}};',
    '"{name}" ANY[0,3]? COMMA{{-> {type}}};',
)
_MAX_JAVA_CHARACTERS = 3_000_000  # Java needs about a gigabyte of heap for each 1.5 MB of text.
_START_UP_SHARE, _TWO_JOBS_GAIN = 0.5, 1.7
_LARGE_NOTE = """\
*Process* is the command line from start to exit, in CPU time. *Java, cold* is the elapsed time to load the script and
do the first pass, without the JVM's start. *Rules* are a warm pass. Java's heap may grow to 8 GB, so its peak memory is
more than it needs. Java is not run on the longest document."""
# A scenario writes its word lists, and gives its amount in words, its script and its text.
Scenario = Callable[[Path, int], tuple[str, str, str]]


def _word_list(folder: Path, size: int) -> tuple[str, str, str]:
    texts.write_names(folder / "many.txt", size * 10)
    rules = "DECLARE Person; WORDLIST many = 'many.txt'; MARKFAST(Person, many);"
    return f"{size * 10:,} entries", rules, texts.prose(100_000)


def many_rules(count: int) -> str:
    types = [f"Kind{number}" for number in range(50)]
    rules = [
        _RULE_SHAPES[number % len(_RULE_SHAPES)].format(
            word=texts.word(number // 4 * 13), name=texts.name(number // 4), type=types[number % len(types)]
        )
        for number in range(count)
    ]
    return "\n".join([f"DECLARE {', '.join(types)};", *rules])


def _long_script(folder: Path, size: int) -> tuple[str, str, str]:
    return f"{size // 50:,} rules", many_rules(size // 50), texts.prose(20_000)


def _long_document(folder: Path, size: int) -> tuple[str, str, str]:
    return f"{size * 150 / 1e6:g} MB", EVERYDAY_RULES, texts.prose(size * 150)


_LARGE: dict[str, Scenario] = {"word list": _word_list, "script": _long_script, "document": _long_document}


def run(bench: Bench) -> list[Line]:
    texts.write_resources(bench.work)
    large = ["Case", "Process", "Java, cold", "Rules", "Java, rules", "Peak memory", "Java, peak memory", "Result"]
    elapsed = "Elapsed time from the start of the process to its exit, the fastest of three."
    return [
        *table("Large inputs", _LARGE_NOTE, large, _large_inputs(bench)),
        *table("One short document", elapsed, ["Case", "Ours", "Java", "Speed-up"], _start_up(bench)),
        *table("Two jobs", elapsed, ["Case", "One job", "Two jobs", "Speed-up", "Cores"], _two_jobs(bench)),
    ]


def _large_inputs(bench: Bench) -> Iterator[Line]:
    for name, scenario in _LARGE.items():
        if bench.wants(f"large {name}"):
            line, small = _large_input(bench, name, *scenario(bench.work, bench.size))
            yield line
            line, large = _large_input(bench, name, *scenario(bench.work, bench.size * 10))
            growth = map(outgrows, ("the process's time", "the rules' time"), small, large)
            yield line._replace(flags=[*line.flags, *(flag for some in growth for flag in some)])


def _large_input(bench: Bench, name: str, amount: str, rules: str, text: str) -> tuple[Line, tuple[float, float]]:
    work = bench.work
    script, source = texts.write(work / "Main.ruta", rules), texts.write(work / "a.txt", text)
    ours = our_process(script, source, work / "ours")
    ruta = Ruta.from_file(script, parameters={"timeLimit": 0})
    ruta.process("Warm up.")
    warm = cpu_seconds(lambda: run_rules(ruta, text))
    answer, memory, result = {}, "", ""
    if bench.java and len(text) <= _MAX_JAVA_CHARACTERS:
        theirs = whole_process(bench.java.command, java.job(script, [source], work / "java", passes=2))
        answer, memory, result = java.answer_in(theirs.output), f"{theirs.megabytes:.0f} MB", "Java failed"
        if "error" not in answer:
            expected, found = (annotations_in(work / side / "a.txt.xmi", ruta) for side in ("java", "ours"))
            result = "same" if expected == found else "different"
    java_cold, java_warm = answer.get("first_pass_s"), answer.get("engine_s")
    flags = slower("from cold", ours.cpu_seconds, java_cold) + slower("when warm", warm, java_warm)
    flags += ["the result differs from Java's"] if result == "different" else []
    times = map(duration, (ours.cpu_seconds, java_cold, warm, java_warm))
    cells = [f"large {name}, {amount}", *times, f"{ours.megabytes:.0f} MB", memory, result]
    return Line(cells, flags), (ours.cpu_seconds, warm)


def _start_up(bench: Bench) -> Iterator[Line]:
    if not bench.wants(title := "start-up"):
        return
    work, theirs = bench.work, None
    script, source = texts.write(work / "Main.ruta", EVERYDAY_RULES), texts.write(work / "a.txt", texts.prose(500))
    ours = min(our_process(script, source, work / "ours").seconds for _ in range(PASSES))
    if bench.java:
        runs = [whole_process(bench.java.command, java.job(script, [source], work / "java")) for _ in range(PASSES)]
        theirs = min((each.seconds for each in runs if "error" not in java.answer_in(each.output)), default=None)
        title += "" if bench.java.is_precompiled else " (Java also compiles its runner; set RUTA_CLASSPATH)"
    is_slow = theirs is not None and ours >= theirs * _START_UP_SHARE
    flags = [f"{duration(ours)} is not under half of Java's {duration(theirs)}"] if is_slow else []
    yield Line([title, duration(ours), duration(theirs), ratio(theirs, ours)], flags)


def _two_jobs(bench: Bench) -> Iterator[Line]:
    if not bench.wants("two jobs"):
        return
    work, documents = bench.work, bench.size // 5
    script = texts.write(work / "Main.ruta", EVERYDAY_RULES)
    for number in range(documents):
        texts.write(work / "batch" / f"{number}.txt", texts.prose(10_000, seed=number % 100))
    rounds = [[our_process(script, work / "batch", work / "ours", jobs) for jobs in (1, 2)] for _ in range(PASSES)]
    one, two = (min(each.seconds for each in some) for some in zip(*rounds, strict=True))
    is_slow = available_cores() > 1 and one < two * _TWO_JOBS_GAIN
    flags = [f"two jobs give {ratio(one, two)} of one, not {_TWO_JOBS_GAIN}x"] if is_slow else []
    title = f"two jobs, {documents:,} documents of 10 kB"
    yield Line([title, duration(one), duration(two), ratio(one, two), str(available_cores())], flags)
