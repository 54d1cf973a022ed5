"""Learns from the gold files, and takes the learnt script apart so that its rules can be chosen one by one."""

from __future__ import annotations

import re

from cas_ruta import induction
from cas_ruta.analysis.annotated import short_name
from cas_ruta.errors import RutaError
from cas_ruta.formats.descriptors import Descriptor
from cas_ruta.induction.examples import WHOLE_DOCUMENT
from cas_ruta.workbench.lanes import report_progress
from cas_ruta.workbench.surveys import gold_files
from cas_ruta.workbench.work import Json, Work

_SECONDS = 120.0
_COUNTED_RULE = re.compile(r"^(.*;) // tp=(\d+) fp=(\d+)$", re.MULTILINE)
_DECLARATION = re.compile(r"^DECLARE (.*);$", re.MULTILINE)
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')


def learn(work: Work, type: str, algorithm: str) -> Json:
    """Each rule lists the types that it needs `declared`, and the earlier rules that it `needs` for those."""
    if not (paths := [work.project.path(each) for each in gold_files(work)]):
        raise RutaError("There is no gold to learn from. Review a document and save it as gold first.")
    types = work.compile().program.schema.typesystem
    learnt = induction.learn(
        paths,
        [type],
        algorithm or None,
        instance=WHOLE_DOCUMENT,
        progress=report_progress,
        time_budget=_SECONDS,
        typesystem=Descriptor(list(types.merged)),
    )
    helpers = {name for line in _DECLARATION.findall(learnt.script) for name in line.split(", ")} - {type}
    unknown = (helpers | {type}) - {short_name(each.name) for each in types}
    rules: list[Json] = []
    makes: list[set[str]] = []
    for source, right, wrong in _COUNTED_RULE.findall(learnt.script):
        source = re.sub(rf"\bMARK(?=\({re.escape(type)}\b)", "MARKONCE", source)  # The script may find it already.
        bare = _STRING.sub("", source)
        names = set(re.findall(r"\w+", bare))
        direct = {place for place, made in enumerate(makes) if made & names}
        needs = direct.union(*(rules[place]["needs"] for place in direct))
        makes.append(helpers.intersection(re.findall(r"\w+", " ".join(re.findall(r"->([^}]*)", bare)))))
        counts = {"right": int(right), "wrong": int(wrong)}
        rules.append({"source": source, **counts, "declared": sorted(names & unknown), "needs": sorted(needs)})
    return {"rules": rules, "notes": learnt.notes, "f1": learnt.evaluate().micro.f1, "documents": len(paths)}
