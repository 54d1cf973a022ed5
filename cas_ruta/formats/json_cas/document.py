"""What is remembered of a JSON CAS so that it can be written back whole."""

from __future__ import annotations

from cas_ruta.cas import Document, FeatureStructure, TypeSystem


class JsonDocument(Document):
    """`unreachable` holds the file's structures to which no index led."""

    def __init__(self, typesystem: TypeSystem, name: str) -> None:
        super().__init__(typesystem, name)
        self.structures: dict[int, FeatureStructure] = {}
        self.unreachable: list[FeatureStructure] = []

    def by_id(self, xmi_id: int) -> FeatureStructure | None:
        return self.structures.get(xmi_id)

    def close(self) -> None:
        super().close()
        self.structures.clear()
        self.unreachable.clear()
