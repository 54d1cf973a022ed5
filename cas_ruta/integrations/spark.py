"""Runs a script on Apache Spark. Spark carries the documents, and a batch's `Job` does the work on each."""

from __future__ import annotations

import os
import pickle
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from cas_ruta.api import Ruta, RutaWarning
from cas_ruta.batch.job import Job
from cas_ruta.batch.plan import Task
from cas_ruta.batch.reading import KINDS
from cas_ruta.batch.selection import Selection
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.compilation import Compiler, listed_paths, warnings_of
from cas_ruta.errors import InputError, RutaError, needs_extra
from cas_ruta.formats.descriptors import typesystem_xml
from cas_ruta.formats.markup import without_declared_encoding
from cas_ruta.integrations.shipping import MemoryReader, NoFolders, shipped

with needs_extra("running on Spark", "spark"):
    from pyspark import cloudpickle
    from pyspark.errors import AnalysisException
    from pyspark.sql import Column, DataFrame, SparkSession, functions

__all__ = ["SparkRuta", "read_folder"]

_SCRIPTS_PER_WORKER = 4
_ANNOTATION_COLUMNS = {
    "view": "string",
    "type": "string",
    "begin": "int",
    "end": "int",
    "text": "string",
    "features": "map<string, string>",
}
_MESSAGE_COLUMNS = ("error", "warning")
_RESULT, _ANNOTATION = "_cas_ruta_result", "_cas_ruta_annotation"
_FILE_COLUMN, _CONTENT_COLUMN = "document", "content"
_NO_DOCUMENTS = r"(?i)(/typesystem\.xml|\.ruta)$"


def read_folder(spark: SparkSession, folder: str | os.PathLike[str], include: str = "*") -> DataFrame:
    """The files in and below a folder on any of Spark's file systems, as the columns `document` and `content`."""
    reader = spark.read.format("binaryFile").options(recursiveFileLookup=True, pathGlobFilter=include)
    try:
        files = reader.load(os.fspath(folder))
    except AnalysisException as error:
        raise InputError(os.fspath(folder), f"cannot be listed: {str(error).splitlines()[0]}") from None
    return files.where(~files["path"].rlike(_NO_DOCUMENTS)).select(files["path"].alias(_FILE_COLUMN), _CONTENT_COLUMN)


class SparkRuta:
    """A script with its files, ready for any number of DataFrames.

    `files` are names or glob patterns on the script's paths, for what it opens only while the rules run.
    `keep_types` and `drop_types` choose the output's types, as the command line's options do.
    """

    def __init__(
        self,
        ruta: Ruta,
        *,
        files: Iterable[str] = (),
        view: str = INITIAL_VIEW,
        keep_types: Iterable[str] = (),
        drop_types: Iterable[str] = (),
    ) -> None:
        self._compiler, self._view = ruta.compiler, view
        self._types = ruta.runner.program.schema.typesystem  # A script with errors is refused here, not on the workers.
        self._selection = Selection(_listed(keep_types), _listed(drop_types))
        try:
            self._script: bytes = cloudpickle.dumps(shipped(ruta.compiler.recipe, _listed(files)))  # type: ignore[no-untyped-call]
        except (pickle.PicklingError, TypeError) as error:
            raise RutaError(f"the script's engines cannot be sent to the workers: {error}") from error
        notes = list(map(str, warnings_of(ruta.program)))
        if ruta.compiler.lacks_types:
            notes.append("on Spark, no TypeSystem.xml beside the documents is read; give it to Ruta as `typesystem`")
        unmatched = self._selection.unmatched([each.name for each in self._types])
        for note in [*notes, *(f'"{each}" matches none of the script\'s types' for each in unmatched)]:
            warnings.warn(note, RutaWarning, stacklevel=2)

    def typesystem_xml(self) -> str:
        """A descriptor without imports for the XMI that `to_xmi` gives."""
        return typesystem_xml(self._selection.declarations(self._types)).decode()

    def to_xmi(
        self,
        documents: DataFrame,
        column: str | None = None,
        *,
        input_format: str | None = None,
        encoding: str = "utf-8",
    ) -> DataFrame:
        """One row for each document: its other columns, then `xmi`, `error` and `warning`.

        `column` holds strings or bytes; by default it is `text`, `xmi` or `content`. `input_format` is "text", "xmi",
        "json" or "zip"; by default the column's name tells it, or else the suffix in the column `document`.
        """
        results, kept = self._run(documents, column, input_format, encoding, "xmi", ["xmi"])
        return results.select(*kept, results[_RESULT]["output"].alias("xmi"), *_messages())

    def to_rows(
        self,
        documents: DataFrame,
        column: str | None = None,
        *,
        input_format: str | None = None,
        encoding: str = "utf-8",
    ) -> DataFrame:
        """One row for each annotation. A document without any has a row only if it has an error or a warning."""
        results, kept = self._run(documents, column, input_format, encoding, "jsonl", _ANNOTATION_COLUMNS)
        schema = ", ".join(f"`{name}` {type}" for name, type in _ANNOTATION_COLUMNS.items())
        lines = functions.array_remove(functions.split(results[_RESULT]["output"], "\n"), "")
        parsed = functions.transform(lines, lambda line: functions.from_json(line, schema))
        # In one step, Spark would copy the document's whole result into each of its rows.
        rows = results.select(*kept, *_messages(), parsed.alias(_ANNOTATION))
        rows = rows.withColumn(_ANNOTATION, functions.explode_outer(_ANNOTATION))
        has_content = rows[_ANNOTATION].isNotNull() | functions.coalesce(*_MESSAGE_COLUMNS).isNotNull()
        return rows.where(has_content).select(*kept, f"{_ANNOTATION}.*", *_MESSAGE_COLUMNS)

    def _run(
        self, documents: DataFrame, column: str | None, kind: str | None, encoding: str, format: str, new: Iterable[str]
    ) -> tuple[DataFrame, list[Column]]:
        """With a column for the results; and the columns that go on to the output."""
        types = dict(documents.dtypes)
        column = _document_column(types, column)
        kept = [each for each in documents.columns if each != column]
        if clashes := [each for each in kept if each.lower() in (*new, *_MESSAGE_COLUMNS)]:
            raise RutaError(f"the result would have two columns named {' and '.join(clashes)}; rename or drop yours")
        kind = kind or {"text": "text", "xmi": "xmi"}.get(column.lower())
        if kind not in (None, *KINDS):
            raise RutaError(f'the kind of a document is one of {", ".join(KINDS)}, not "{kind}"')
        is_decoded = types[column] == "string"
        encoding = "utf-8" if is_decoded else encoding
        MemoryReader(self._compiler, NoFolders(), encoding)  # It refuses an unknown encoding.
        work = _Work(self._script, format, self._selection, self._view, kind, encoding, is_decoded)
        # Otherwise Spark may run the rules again for each use of the result.
        udf = functions.udf(work, "output string, error string, warning string", useArrow=False).asNondeterministic()
        name = functions.lit(f'the document in "{column}"')
        if _FILE_COLUMN in kept:
            name = functions.coalesce(_column(_FILE_COLUMN).cast("string"), name)
        return documents.withColumn(_RESULT, udf(name, _column(column).cast("binary"))), list(map(_column, kept))


def _listed(values: Iterable[str]) -> list[str]:
    return [os.fspath(each) for each in listed_paths(values)]


def _column(name: str) -> Column:
    """Unquoted, a dot in the name would select a field."""
    return functions.col(f"`{name.replace('`', '``')}`")


def _messages() -> list[Column]:
    return [functions.col(_RESULT)[name].alias(name) for name in _MESSAGE_COLUMNS]


def _document_column(types: dict[str, str], given: str | None) -> str:
    wanted = [given] if given else ["text", "xmi", _CONTENT_COLUMN]
    found = [name for name in types if name.lower() in map(str.lower, wanted)]
    if len(found) != 1:
        raise RutaError(f"name the column that holds the documents, which is one of {', '.join(types)}")
    if types[found[0]] not in ("string", "binary"):
        raise RutaError(f'the column "{found[0]}" must hold strings or bytes, not {types[found[0]]}')
    return found[0]


@lru_cache(_SCRIPTS_PER_WORKER)
def _compiled(script: bytes) -> Compiler:
    return Compiler(pickle.loads(script))


@dataclass
class _Work:
    """Spark unpickles this for each task, so the script stays as bytes until a worker finds that it is new."""

    script: bytes
    format: str
    selection: Selection
    view: str
    kind: str | None
    encoding: str
    is_decoded: bool

    @cached_property
    def _reader(self) -> MemoryReader:
        return MemoryReader(_compiled(self.script), NoFolders(), self.encoding, self.kind)

    @cached_property
    def _job(self) -> Job:
        return Job(self._reader, self.format, self.selection, self.view)

    def __call__(self, name: str, data: Any) -> tuple[str | None, str | None, str | None]:
        if data is None:
            return None, f"{name}: is null", None
        self._reader.data = bytes(data)
        if self.is_decoded and self._reader.kind_of(name) == "xmi":
            self._reader.data = without_declared_encoding(self._reader.data)
        outcome = self._job(Task(name, None))
        if outcome.status == "failed":
            return None, "\n".join(outcome.messages), None
        # The script's own warnings were given on the driver.
        notes = [each.removeprefix("warning: ") for each in outcome.messages if each.startswith("warning: ")]
        return outcome.printed.decode(), None, "\n".join(notes) or None
