"""Files and folders as documents, read as `run` reads them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

from cas_ruta.analysis.documents import without_rules
from cas_ruta.batch.plan import Plan
from cas_ruta.batch.reading import Reader, explain_missing_type
from cas_ruta.batch.typefile import TypeFile
from cas_ruta.cas import Document
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.compilation import Compiler, warnings_of
from cas_ruta.engine.failures import RuleError
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import InputError
from cas_ruta.formats.files import write_atomically
from cas_ruta.formats.xmi import write_xmi

PathLike = str | os.PathLike[str]
_SUFFIXES = re.compile(r"(\.txt)?(\.(xmi|json|zip|xml))?$", re.IGNORECASE)


class Corpus:
    """Iterating gives each document, which is usable until the next is asked for.

    `compiler` gives the types, and with `runs_rules` its script annotates each document first. `protected` files are
    no documents, and neither is what lies in the folder `output`.
    """

    def __init__(
        self,
        inputs: PathLike | Iterable[PathLike],
        compiler: Compiler | None = None,
        *,
        runs_rules: bool = False,
        view: str = INITIAL_VIEW,
        encoding: str = "utf-8",
        input_format: str | None = None,
        include: Sequence[str] = (),
        protected: Iterable[str] = (),
        output: str | None = None,
        progress: Callable[[str, int, int], None] = lambda step, done, total: None,
    ) -> None:
        roots = [os.fspath(each) for each in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
        self._runs_rules, self._view = runs_rules, view
        self.plan = Plan(protected)
        self.plan.add_inputs(roots, include, output)
        self.paths = [task.source for task in self.plan.tasks]
        self.warnings: dict[str, None] = {}
        # Set for gold documents: the types to compare, or none for all. Leaving one out would falsify the scores.
        self.needed_types: Sequence[str] | None = None
        self._progress, self._reads = progress, 0
        self._reader_with = partial(Reader, folders=self.plan.folders, encoding=encoding, kind=input_format)
        self._reader = self._reader_with(compiler or without_rules().compiler)

    def __iter__(self) -> Iterator[Document]:
        for path in self.paths:
            document, runner = self.read(path)
            with closing(document):
                if self._runs_rules:
                    self.run(runner, document)
                yield document

    def read(self, path: str) -> tuple[Document, Runner]:
        self._progress("documents", self._reads % len(self.paths), len(self.paths))
        self._reads += 1
        document, runner = self._reader.read(path)
        self.warnings |= dict.fromkeys(map(str, warnings_of(runner.program)))
        for name in sorted(document.unknown_types):
            if self._is_needed(name, document):
                cause = f"has the type {name}, which no descriptor declares. Give the file's type system: "
                raise InputError(path, cause + "use --typesystem, or put it beside the file as TypeSystem.xml.")
            self.warnings[f"warning: no descriptor declares {name}, so it is left out; give its type system"] = None
        return document, runner

    def _is_needed(self, unknown: str, document: Document) -> bool:
        if self.needed_types is None:
            return False
        if self.needed_types:
            return any(f".{unknown}".endswith(f".{each}") for each in self.needed_types)
        known = (each for view in document.views.values() for each in view.types() if each.is_annotation)
        return all(each.name.startswith("uima.") for each in known)

    def prefer_own_types(self) -> None:
        """Drops the given types if all documents bring theirs."""
        if all(map(self._reader.brings_types, self.paths)):
            self._reader = self._reader_with(without_rules().compiler)

    def run(self, runner: Runner, document: Document) -> None:
        try:
            runner.run(document, self._view)
        except RuleError as error:
            raise explain_missing_type(document, error.diagnostic) or error from None

    def align_with(self, gold: Corpus) -> None:
        """Puts the documents in the order of their gold ones. `a.txt`, `a.txt.xmi` and `a.json` go together."""
        if len(self.paths) == len(gold.paths) == 1:
            return
        own, wanted = self._by_stem(), gold._by_stem()
        for these, those, side in ((wanted, own, "predicted"), (own, wanted, "gold")):
            if lonely := [path for stem, path in these.items() if stem not in those]:
                others = f", and neither have {len(lonely) - 1:,} more" if len(lonely) > 1 else ""
                raise InputError(lonely[0], f"has no {side} document of the same name{others}")
        self.paths = [own[stem] for stem in wanted]

    def writer(self, folder: str, overwrite: bool = False) -> Callable[[Document], None]:
        """Saves documents of this corpus as XMI with one TypeSystem.xml, under the names that `run` gives."""
        self.plan.overwrite = overwrite
        self.plan.write_to_folder(folder, ".xmi")
        targets, typefile = {task.source: task.target for task in self.plan.tasks}, TypeFile(folder, self.plan)
        self.warnings |= dict.fromkeys(self.plan.notes)

        def write(document: Document) -> None:
            if target := targets.get(document.name):
                typefile.add(document.typesystem.merged, document.name)
                write_atomically(target, write_xmi(document))

        return write

    def _by_stem(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for path in self.paths:
            name = path.removeprefix(self.plan.folders.root_of(path))
            if (other := found.setdefault(_SUFFIXES.sub("", name), path)) != path:
                raise InputError(path, f"has the same name as {other}, so they cannot be paired; choose with --include")
        return found
