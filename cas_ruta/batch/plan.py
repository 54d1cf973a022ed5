"""Which files a batch reads and writes. Whatever would lose data is refused before anything is written."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from cas_ruta.batch.folders import TYPESYSTEM_FILE, Folders, is_typesystem_name, split
from cas_ruta.errors import InputError, RutaError

HOW_TO_REPLACE = "Write elsewhere, or allow it with --overwrite."
_CAS_SUFFIXES = (".xmi", ".json", ".zip")
# What systems, editors and Office leave in folders, and our own files. All in lower case.
_NO_DOCUMENTS = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information"}
    | {"__macosx", "icon\r", "__pycache__", "lost+found", TYPESYSTEM_FILE.lower()}
)
_NO_BEGINNINGS = (".", "~$")
_NO_ENDINGS = (".ruta", ".accepted.json", "~", ".txt#", "zone.identifier")


class Task(NamedTuple):
    """Without a `target`, the result is printed."""

    source: str
    target: str | None
    replaces_input: bool = False


class Plan:
    """`protected` are files that are no documents and must not be replaced, such as the script."""

    def __init__(self, protected: Iterable[str] = (), overwrite: bool = False) -> None:
        self.folders = Folders()
        self.overwrite = overwrite
        self.tasks: list[Task] = []
        self.notes: list[str] = []
        self._protected = set(map(self.folders.identity, protected))
        self._sources: dict[str, tuple[str, str]] = {}  # By identity: the path, and its name below the output.

    def add_inputs(self, paths: Iterable[str], patterns: Sequence[str] = (), output: str | None = None) -> None:
        """Of a folder, only the files whose name matches one of the `patterns` count, if there are any."""
        identity, sources = self.folders.identity, self._sources
        for path in paths:
            if self.folders.is_folder(path):
                self.folders.roots.add(os.path.join(path, ""))
                seen = {os.path.realpath(output)} if output else set()
                found = [each for each in self._walk(path, seen) if _matches(split(each[1])[1], patterns)]
                if not found:
                    raise InputError(path, "holds no documents" + (f" named {' or '.join(patterns)}" * bool(patterns)))
                for each in found:
                    sources.setdefault(identity(each[0]), each)
            elif not is_typesystem_name(name := split(path)[1]):
                sources.setdefault(identity(path), (path, name))
        if not sources:
            raise RutaError("there is no document among the inputs; give a type system with --typesystem")
        self.tasks = [Task(path, None) for path, _ in sources.values()]

    def write_to_folder(self, folder: str, suffix: str) -> None:
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise RutaError(f"{folder}: is a file, but the output must be a folder")
        prefix = os.path.join(folder, "")
        self._assign(Task(path, prefix + _result_name(name, suffix)) for path, name in self._sources.values())

    def write_to_file(self, file: str) -> None:
        if len(self._sources) > 1:
            raise RutaError(f"{file}: can hold one document, not {len(self._sources)}; give a folder and --format")
        self._assign(Task(path, file) for path, _ in self._sources.values())

    def is_input(self, path: str) -> bool:
        identity = self.folders.identity(path)
        return identity in self._sources or identity in self._protected

    def refuse_to_replace(self, path: str) -> None:
        if self.is_input(path) and not self.overwrite:
            raise RutaError(f"{path}: is an input, and a result would replace it. {HOW_TO_REPLACE}")

    def is_beside_inputs(self, path: str) -> bool:
        one_of_each_folder = {split(task.source)[0]: task.source for task in self.tasks}
        beside = filter(None, set(map(self.folders.typesystem_beside, one_of_each_folder.values())))
        return self.folders.identity(path) in map(self.folders.identity, beside)

    def _assign(self, tasks: Iterable[Task]) -> None:
        by_target: dict[str, Task] = {}
        for task in tasks:
            place = self.folders.identity(task.target or "")
            if place in self._sources or place in self._protected:
                self.refuse_to_replace(task.target or "")
                task = task._replace(replaces_input=True)
            if place in by_target:
                clash = f"{by_target[place].source} and {task.source} would both be written to {task.target}"
                if not self.overwrite:
                    hint = "Give a folder that holds both, so that its sub-folders are mirrored, or run them apart."
                    raise RutaError(f"{clash}. {hint}")
                self.notes.append(f"warning: {clash}, so the first is left out")
            by_target[place] = task
        self.tasks = list(by_target.values())

    def _walk(self, root: str, seen: set[str]) -> Iterator[tuple[str, str]]:
        """Links are followed, each folder once. Hidden files, litter, scripts and type systems are no documents."""
        seen.add(os.path.realpath(root))
        waiting = [(root, "")]
        while waiting:
            folder, prefix = waiting.pop()
            try:
                with os.scandir(folder) as scan:
                    entries = sorted(scan, key=lambda each: each.name)
            except OSError as error:
                raise InputError(folder, f"cannot be listed: {error.strerror}") from None
            below = []
            for each in entries:
                name = each.name.lower()
                if name in _NO_DOCUMENTS or name.startswith(_NO_BEGINNINGS) or name.endswith(_NO_ENDINGS):
                    continue
                if (each.is_symlink() and not os.path.isdir(each.path)) or each.is_file():
                    if self.folders.identity(each.path) not in self._protected:
                        yield each.path, prefix + each.name
                elif each.is_dir() and (real_path := os.path.realpath(each.path)) not in seen:
                    seen.add(real_path)
                    below.append((each.path, prefix + each.name + os.sep))
            waiting += reversed(below)


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(fnmatchcase(name.lower(), each.lower()) for each in patterns)


def _result_name(name: str, suffix: str) -> str:
    """`a.txt` gives `a.txt.xmi`, which gives `a.txt.json`, which gives `a.txt` again."""
    stem = name.rpartition(".")[0] if name.lower().endswith(_CAS_SUFFIXES) else name
    return stem if suffix == ".txt" and stem.lower().endswith(suffix) else stem + suffix
