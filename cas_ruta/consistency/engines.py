"""The engines by which scripts use a document's style. `cas_ruta` imports this when a script names one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from cas_ruta.builtins.engines.job import Job
from cas_ruta.cas import FeatureStructure, Type
from cas_ruta.consistency.context import Entity, Field
from cas_ruta.consistency.documents import Sheet, find_type
from cas_ruta.consistency.repair import MAX_SHIFT, corrections
from cas_ruta.consistency.style import BOUNDARIES, Description, StyleLearner
from cas_ruta.engine.registry import Definition, register
from cas_ruta.engine.runtime.run import Fault
from cas_ruta.errors import RutaError


def apply_style(
    job: Job,
    types: tuple[str, ...] = (),
    instance: str = "uima.tcas.DocumentAnnotation",
    selectors: tuple[str, ...] = (),
    describe: tuple[str, ...] = BOUNDARIES,
    projected: str = "",
    suppressed: str = "",
    consistent: str = "",
    repair: bool = False,
    max_shift: int = MAX_SHIFT,
    window: int = StyleLearner.window,
    depth: int = StyleLearner.depth,
    quality: str = StyleLearner.quality,
    threshold: float = StyleLearner.threshold,
    per_instance: float = StyleLearner.per_instance,
    search: str = StyleLearner.search,
) -> None:
    """Describes how the document sets some types, and marks or repairs what departs from that."""
    outputs = {"projected": projected, "suppressed": suppressed, "consistent": consistent}
    if not types or not (repair or any(outputs.values())):
        raise Fault('the engine needs "types", and one of "repair", "projected", "suppressed" and "consistent"')
    kinds = {kind.name: kind for kind in (job.chosen_type("types", name) for name in types)}
    unit, sheet = job.chosen_type("instance", instance), _sheet(job)
    marks = {kind.name: kind for kind in (job.chosen_type("selectors", name) for name in selectors)}
    annotations = {each: label for label, kind in kinds.items() for each in sheet.select(kind)}
    entities = [Entity(*sheet.span(each), label) for each, label in annotations.items()]
    with _as_fault():
        context, learner = (
            sheet.context(unit, marks),
            StyleLearner(window, depth, quality, threshold, per_instance, search),
        )
        style = learner.describe(context, entities, describe)
    for verdict, name in outputs.items():
        for description in style.values() if name else ():
            kind = job.chosen_type(verdict, name)
            values = _values(kind, description, kinds, unit)
            for token in sorted(getattr(description, verdict)):
                span = sheet.units(context.entity(Field(token, token, "")))
                job.add(job.view, FeatureStructure(kind, *span, dict(values)))
    if repair:
        changed, added = corrections(context, entities, style, max_shift)
        for annotation, old, new in zip(annotations, entities, changed, strict=True):
            if new is None:
                job.remove(job.view, annotation)
            elif new != old:
                job.move(annotation, *sheet.units(new))
        for each in sheet.annotations(added, kinds):
            job.add(job.view, each)


def apply_model(job: Job, model: str = "", instance: str = "") -> None:
    """Annotates with a model from `cas-ruta train`, which is looked for on the resource path."""
    from cas_ruta.consistency.crf import Tagger
    from cas_ruta.consistency.crf.model_file import read_model

    library, types = job.program.project.library, job.document.typesystem
    if (stored := library.read("resource", model) if model else None) is None:
        raise Fault(f'the parameter model must name a file, but "{model}" is not found. {library.where("resource")}')
    taggers: dict[str, Tagger] = job.program.shared.setdefault(apply_model, {})
    with _as_fault():
        if model not in taggers:
            taggers[model] = Tagger(*read_model(stored.data, stored.location))
        unit = find_type(types, instance or taggers[model].instance, "Name the type of the instances as instance.")
        for each in taggers[model].new_annotations(_sheet(job), types, unit):
            job.add(job.view, each)


def _sheet(job: Job) -> Sheet:
    return Sheet(job.view, job.document.name or "the document", partial(job.select, job.view))


@contextmanager
def _as_fault() -> Iterator[None]:
    """So that the message names the rule."""
    try:
        yield
    except RutaError as error:
        raise Fault(str(error)) from error


def _values(output: Type, description: Description, kinds: Mapping[str, Type], instance: Type) -> dict[str, object]:
    """What a description has to tell, as far as the output type has features for it."""
    kind, label, following = description.target
    offered: dict[str, tuple[str, object]] = {
        "kind": ("String", kind),
        "label": ("String", kinds[label].short_name),
        "following": ("String", kinds[following].short_name if following else None),
        "rule": ("String", description.to_ruta(output.name, instance.name)),
        "quality": ("Double", description.quality),
    }
    features = output.features
    return {
        name: value
        for name, (primitive, value) in offered.items()
        if name in features and features[name].range.primitive == primitive
    }


register("engine", Definition("cas_ruta.Consistency", apply_style))
register("engine", Definition("cas_ruta.Tagger", apply_model))
