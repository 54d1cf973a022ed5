"""Learns rules from the gold files."""

from __future__ import annotations

from cas_ruta import induction
from cas_ruta.errors import RutaError
from cas_ruta.formats.descriptors import Descriptor
from cas_ruta.induction.examples import WHOLE_DOCUMENT
from cas_ruta.induction.separating import separate_rules
from cas_ruta.workbench.lanes import report_progress
from cas_ruta.workbench.surveys import gold_files
from cas_ruta.workbench.work import Json, Work

_SECONDS = 120.0


def learn(work: Work, type: str, algorithm: str) -> Json:
    if not (paths := [work.project.path(each) for each in gold_files(work)]):
        raise RutaError("There is no gold to learn from. Review a document and save it as gold first.")
    types = work.compiler.program.schema.typesystem
    learnt = induction.learn(
        paths,
        [type],
        algorithm or None,
        instance=WHOLE_DOCUMENT,
        progress=report_progress,
        time_budget=_SECONDS,
        typesystem=Descriptor(list(types.merged)),
    )
    rules = [each._asdict() for each in separate_rules(learnt.script, type, {each.short_name for each in types})]
    return {"rules": rules, "notes": learnt.notes, "f1": learnt.evaluate().micro.f1, "documents": len(paths)}
