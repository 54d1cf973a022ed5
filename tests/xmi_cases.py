"""The real and the hard XMI files in ../shared, where that folder is present."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from cas_ruta.cas import TypeSystem
from cas_ruta.formats.descriptors import read_descriptor
from cas_ruta.formats.search import SearchPath

SHARED_XMI = Path(__file__).parents[2] / "shared" / "xmi"
needs_shared = pytest.mark.skipif(not SHARED_XMI.is_dir(), reason="needs ../shared")


@dataclass(frozen=True)
class Case:
    folder: Path
    entry: dict

    @property
    def name(self) -> str:
        return f"{self.folder.name}/{self.entry['xmi'].removesuffix('/data.xmi')}"

    @property
    def descriptor(self) -> Path:
        return self.folder / self.entry["typesystem"]

    @property
    def search(self) -> SearchPath:
        return SearchPath(self.folder / each for each in self.entry.get("descriptor_paths", []))

    def typesystem(self) -> TypeSystem:
        ranking = self.entry.get("type_priorities")
        priorities = read_descriptor(self.folder / ranking).priorities if ranking else ()
        return TypeSystem(read_descriptor(self.descriptor, self.search).types, priorities)

    def data(self) -> bytes:
        data = (self.folder / self.entry["xmi"]).read_bytes()
        if expand := self.entry.get("expand"):
            return data.replace(expand["marker"].encode(), expand["text"].encode() * expand["times"])
        return data


CASES = [
    Case(index.parent, entry)
    for index in (SHARED_XMI / "corpus/index.json", SHARED_XMI / "hard/index.json")
    if index.is_file()
    for entry in json.loads(index.read_text(encoding="utf-8"))
]
