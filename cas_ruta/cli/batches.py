"""What `run`, `tag` and `convert` share: taking a job through files, and the report on it."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import monotonic
from typing import Any

from cas_ruta.batch.job import Job, Outcome
from cas_ruta.batch.plan import Plan
from cas_ruta.batch.reading import Reader
from cas_ruta.batch.running import outcomes, prepare
from cas_ruta.batch.selection import Selection
from cas_ruta.batch.typefile import TypeFile
from cas_ruta.batch.writing import CSV_LINES, LISTING, SUFFIXES
from cas_ruta.cas.typesystem import DOCUMENT_ANNOTATION
from cas_ruta.cli.console import console
from cas_ruta.cli.options import BATCH, READING, RUNNING, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.compilation import Compiler
from cas_ruta.engine.suggestions import did_you_mean
from cas_ruta.errors import RutaError

_MOST_PATHS_SHOWN = 5


def add_annotating_options(parser: Parser) -> None:
    add_shared(parser, *READING)
    add_shared(parser, "--output", note="default: the annotations are printed")
    add_shared(parser, "--format", note="default: xmi")
    add_shared(parser, "--write-seeds", *BATCH, *RUNNING)


def plan_of(options: argparse.Namespace, *protected: str | None) -> Plan:
    plan = Plan(filter(None, [*protected, *options.typesystem]), options.overwrite)
    plan.add_inputs(options.inputs, options.include, options.output)
    return plan


def job_of(compiler: Compiler, plan: Plan, format: str, options: argparse.Namespace, **details: Any) -> Job:
    reader = Reader(compiler, plan.folders, options.encoding, options.input_format)
    selection = Selection(options.keep_type, options.drop_type)
    return Job(reader, format, selection, options.view, options.skip_existing, **details)


def annotate(compiler: Compiler, plan: Plan, options: argparse.Namespace, **details: Any) -> int:
    """Writes the results to the output folder, or prints them. `details` are fields of `Job`."""
    typefile, header = None, b""
    if options.output is None:
        format, header = _printed_format(options.format, len(plan.tasks))
    else:
        format = options.format or "xmi"
        plan.write_to_folder(options.output, SUFFIXES[format])
        typefile = TypeFile(options.output, plan) if format == "xmi" else None
    with _script_log_shown():
        return run_batch(job_of(compiler, plan, format, options, **details), plan, typefile, options.jobs, header)


def run_batch(job: Job, plan: Plan, typefile: TypeFile | None, jobs: int | None, header: bytes = b"") -> int:
    """Gives the exit status. `header` is printed before the results."""
    report = _Report()
    console.warn(prepare(job, plan, typefile))
    console.result(header)
    with closing(outcomes(job, plan, typefile, jobs)) as results:
        for done, outcome in enumerate(results, 1):
            report.add(outcome, plan.tasks[done - 1].source)
            if done < len(plan.tasks):
                console.progress("documents", done, len(plan.tasks))
    report.summarise(job.selection)
    return int(report.statuses["failed"] > 0)


def _printed_format(format: str | None, documents: int) -> tuple[str, bytes]:
    """With the header that it needs."""
    if format in ("xmi", "json") and documents > 1:
        raise RutaError(f"only one document can be printed as {format}; give a folder for the results with -o")
    if format == "csv" and documents > 1:
        from cas_ruta.formats.tables import Row, csv_lines

        return CSV_LINES, csv_lines([Row._fields])
    return format or LISTING, b""


@contextmanager
def _script_log_shown() -> Iterator[None]:
    logger, handler = logging.getLogger("cas_ruta.script"), logging.StreamHandler()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class _Report:
    def __init__(self) -> None:
        self.statuses = {"done": 0, "skipped": 0, "failed": 0}
        self._counts: dict[str, int] = {}
        self._type_names: set[str] = set()
        self._stopped_by: dict[str, list[str]] = {}
        self._started = monotonic()

    def add(self, outcome: Outcome, path: str) -> None:
        self.statuses[outcome.status] += 1
        counts = self._counts
        for name, count in outcome.counts.items():
            counts[name] = counts.get(name, 0) + count
        self._type_names.update(outcome.type_names)
        if outcome.status == "failed":
            alike = self._stopped_by.setdefault(outcome.script_mistake, []) if outcome.script_mistake else []
            alike.append(path)
            if len(alike) == 1:
                console.error("\n".join(outcome.messages))
        elif outcome.messages:
            console.warn(outcome.messages)
        if outcome.printed:
            console.result(outcome.printed)

    def summarise(self, selection: Selection) -> None:
        for first, *more in self._stopped_by.values():
            if more:
                shown = ", ".join(more[:_MOST_PATHS_SHOWN]) + ", ..." * (len(more) > _MOST_PATHS_SHOWN)
                count = f"{len(more):,} more document{'s' * (len(more) > 1)}"
                console.error(f"what stopped {first} also stopped {count}: {shown}")
        names = sorted(self._type_names)
        for pattern in selection.unmatched(names) if names else ():
            hint = did_you_mean(pattern, [*names, *(each.rpartition(".")[2] for each in names)]) or ""
            console.say(f'warning: "{pattern}" matches no type. {hint}'.rstrip())
        done = self.statuses["done"]
        others = "".join(f", {self.statuses[each]:,} {each}" for each in ("skipped", "failed") if self.statuses[each])
        self._counts.pop(DOCUMENT_ANNOTATION, None)
        total = sum(self._counts.values())
        head = f"{done:,} document{'s' * (done != 1)} done{others}; {total:,} annotation{'s' * (total != 1)}"
        lines = (f"  {count:{len(f'{total:,}')},}  {name}" for name, count in sorted(self._counts.items()))
        console.summary(f"{head} in {monotonic() - self._started:.2f} s", *lines)
