"""Every argument that more than one command has. A command may add a note to its help, such as its own default."""

from __future__ import annotations

from copy import copy
from typing import Any

from cas_ruta.batch.reading import KINDS
from cas_ruta.batch.writing import SUFFIXES
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.cli import values
from cas_ruta.cli.parser import Parser
from cas_ruta.engine.settings import Settings

_PATHS = ("--script-path", "--resource-path", "--descriptor-path")
COMPILING = ("--main", "--typesystem", "--fixed-types", *_PATHS, "--param", "--engine")
RUNNING = (*COMPILING, "--time-limit", "--ignore")
READING = ("--include", "--input-format", "--encoding", "--view")
BATCH = ("--keep-type", "--drop-type", "--skip-existing", "--overwrite", "--jobs", "--quiet")
REPORT = (*READING, "--json", "--html", "--quiet", *RUNNING)

_SHARED: dict[str, tuple[str | None, tuple[str, ...], dict[str, Any]]] = {}
_NOTES = {"--instance": "default: the document", "--time-limit": f"default: {Settings().time_limit:g}"}
_FLAG: dict[str, Any] = {"action": "store_true"}
_MANY: dict[str, Any] = {"action": "append", "default": []}
_PAIRS: dict[str, Any] = {**_MANY, "type": values.name_and_value}
_NAMES: dict[str, Any] = {"action": values.Names, "default": []}
_SCRIPT = "a script, an engine descriptor or a project's folder"


def add_shared(parser: Parser, *names: str, note: str | None = None, **overrides: Any) -> None:
    for name in names:
        section, flags, details = _SHARED[name]
        remark = note or _NOTES.get(name)
        details = details | overrides | ({"help": f"{details['help']} ({remark})"} if remark else {})
        action = (parser.sections[section] if section else parser).add_argument(*flags, **details)
        action.default = copy(action.default)


def _define(section: str | None, flags: str, metavar: str | None, help: str, **details: Any) -> None:
    """Its name is the first long flag."""
    name = next(each for each in flags.split() if len(each) > 2)
    _SHARED[name] = (
        section,
        tuple(flags.split()),
        {"help": help, **details, **({"metavar": metavar} if metavar else {})},
    )


_define(None, "script", "SCRIPT", _SCRIPT)
_define(None, "scripts", "SCRIPT", _SCRIPT, nargs="+")
_define(None, "inputs", "INPUT", "documents: text, XMI, JSON CAS or zipped exports, or folders of them", nargs="+")
_define(None, "gold", "GOLD", "documents with the right annotations, or folders of them", nargs="+")

_define(None, "--types", "TYPE", "the types to work on, by full or short name", nargs="+", **_NAMES)
_define(None, "--input-types", "TYPE", "types to learn from, which new documents will have too", nargs="+", **_NAMES)
_define(None, "--features", "FEATURE", "the features whose values count", nargs="+", action=values.Names)
_define(None, "--all-features", None, "the values of all features count", **_FLAG)
_define(
    None,
    "--match",
    None,
    "the same span, overlapping spans, or token by token",
    **values.one_of(("exact", "partial", "token")),
)
_define(None, "--instance", "TYPE", "the unit of text, such as Reference")
_define(None, "--test", "GOLD", "more labelled documents, on which the result is only scored", nargs="+")
_define(None, "--folds", "N", "the parts for cross-validation by document", type=values.positive_number)
_define(None, "--port", "N", "the port to listen on; 0 takes a free one", type=values.port)

_define("input", "--include", "PATTERN", "in folders, read only files like '*.txt'; repeatable", **_MANY)
_define("input", "--input-format", None, "what the files are (default: by their suffix)", **values.one_of(KINDS))
_define("input", "--encoding", "NAME", "of text files (default: utf-8)", default="utf-8")
_define("input", "--view", "NAME", f"the view whose text is used (default: {INITIAL_VIEW})", default=INITIAL_VIEW)

_define("output", "-o --output", "FOLDER", "where the results go")
_define("output", "--format", None, "of the documents that are written", **values.one_of(SUFFIXES))
_define("output", "--keep-type", "TYPE", "write only this type; a name or a pattern; repeatable", **_NAMES)
_define("output", "--drop-type", "TYPE", "leave this type out; a name or a pattern; repeatable", **_NAMES)
_define("output", "--write-seeds", None, "also write the tokens (CW, NUM, ...) and RutaBasic", **_FLAG)
_define("output", "--skip-existing", None, "pass over inputs whose result is there already", **_FLAG)
_define("output", "--overwrite", None, "let a result replace a protected file, such as an input", **_FLAG)
_define("output", "--json", None, "print the report as JSON", **_FLAG)
_define("output", "--html", "FILE", "write the report as one page, which needs no network")
_define("output", "-q --quiet", None, "show no progress and no summary", **_FLAG)
_define(None, "-j --jobs", "N", "the number of processes (default: up to all cores)", type=values.positive_number)

_define("script", "--script --preprocess", "SCRIPT", f"runs on each document first: {_SCRIPT}")
_define("script", "--main", "NAME", "which script to take, where a project's folder is given")
_define("script", "--typesystem", "FILE", "a descriptor of more types, or a uimaFIT jar; repeatable", **_MANY)
_define("script", "--fixed-types", None, "DECLARE adds no type; names resolve in --typesystem", **_FLAG)
_define("script", "--script-path", "DIR", "a folder or jar with imported scripts; repeatable", **_MANY)
_define("script", "--resource-path", "DIR", "a folder or jar with word lists and tables; repeatable", **_MANY)
_define("script", "--descriptor-path", "DIR", "a folder or jar with imported descriptors; repeatable", **_MANY)
_define("script", "--param", "NAME=VALUE", "a parameter of Java Ruta; a list is a JSON array; repeatable", **_PAIRS)
_define(
    "script", "--engine", "NAME=MODULE:FUNCTION", "what stands for a Java engine, or NAME=skip; repeatable", **_PAIRS
)
_define(
    "script",
    "--ignore",
    "CODE",
    "pass over the warnings with this code, such as java-syntax; repeatable",
    action=values.Names,
    default=[],
)
_define("script", "--time-limit", "SECONDS", "for the rules on one document; 0 for none", type=values.seconds)
