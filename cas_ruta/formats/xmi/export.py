"""The zip in which INCEpTION and WebAnno export a document: one XMI file and its type system."""

from __future__ import annotations

from pathlib import PureWindowsPath

from cas_ruta.cas import TypeDeclaration
from cas_ruta.errors import InputError
from cas_ruta.formats.descriptors import parse_typesystem
from cas_ruta.formats.files import open_archive, unpack


def read_export(data: bytes, name: str) -> tuple[bytes, list[TypeDeclaration]]:
    """The XMI, and the types of the `TypeSystem.xml` if there is one. Nothing is unpacked to the disk."""
    with open_archive(data, name) as archive:
        # Finder adds a ._ file beside each real one, and PowerShell separates folders with a backslash.
        members = [each for each in archive.namelist() if not PureWindowsPath(each).name.startswith("._")]
        documents = [each for each in members if each.lower().endswith(".xmi")]
        if len(documents) != 1:
            cause = f"holds {len(documents)} XMI files, but the export of a document holds one; unpack it first"
            raise InputError(name, cause)
        descriptors = [each for each in members if PureWindowsPath(each).name.lower() == "typesystem.xml"]
        if len(descriptors) > 1:
            raise InputError(name, f"holds {len(descriptors)} files named TypeSystem.xml; unpack it first")
        declarations: list[TypeDeclaration] = []
        for member in descriptors:
            declarations += parse_typesystem(unpack(archive, member, f"{name}!/{member}"), f"{name}!/{member}")
        return unpack(archive, documents[0], f"{name}!/{documents[0]}"), declarations
