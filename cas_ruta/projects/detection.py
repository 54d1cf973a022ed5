"""The type systems that uimaFIT finds by itself, through a list in each jar."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from cas_ruta.engine.library import jars_in
from cas_ruta.errors import InputError
from cas_ruta.formats.descriptors import Descriptor, read_descriptor
from cas_ruta.formats.files import open_archive
from cas_ruta.formats.search import ArchiveMember, SearchPath, read_file

_LIST = "META-INF/org.apache.uima.fit/types.txt"


def read_types(path: str | os.PathLike[str], search: SearchPath) -> Descriptor:
    """Reads a descriptor, or those that a jar or a folder of jars lists for uimaFIT."""
    file = Path(path)
    jars = [file] if file.suffix == ".jar" else jars_in(file)
    if not jars:
        return read_descriptor(path, search)
    members = [each for jar in jars for each in _members(jar)]
    patterns = [pattern for each in members if each.member == _LIST for pattern in _patterns(each)]
    listed = [each for each in members if any(_matches(each.member, pattern) for pattern in patterns)]
    if not listed:
        raise InputError(str(path), f"lists no type system in {_LIST}. Put it on the descriptor path, and import one.")
    found, search = Descriptor(), SearchPath([*search.roots, *jars])
    for each in listed:
        descriptor = read_descriptor(each, search)
        found.types += descriptor.types
        found.priorities += descriptor.priorities
    return found


def _members(jar: Path) -> list[ArchiveMember]:
    with open_archive(str(jar), str(jar)) as archive:
        return [ArchiveMember(jar, name) for name in sorted(archive.namelist()) if name.endswith((".xml", _LIST))]


def _patterns(listing: ArchiveMember) -> list[str]:
    lines = read_file(listing).decode("utf-8-sig", errors="replace").split()
    return [re.sub(r"^classpath\*?:/?", "", each) for each in lines]


def _matches(name: str, pattern: str) -> bool:
    """Only `**` stands for folders, and it may stand for none."""
    is_deep_enough = "**" in pattern or name.count("/") == pattern.count("/")
    return is_deep_enough and name != _LIST and fnmatchcase(name, pattern.replace("**/", "*"))
