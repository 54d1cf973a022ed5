"""`learn`: from labelled documents to a script."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from cas_ruta.analysis.annotated import AnnotatedText, listed
from cas_ruta.analysis.corpus import without_labels
from cas_ruta.analysis.documents import several
from cas_ruta.analysis.evaluation import Evaluation
from cas_ruta.api import Ruta
from cas_ruta.cas import TypeDeclaration
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.compilation import PathLike
from cas_ruta.errors import RutaError
from cas_ruta.formats.descriptors import Descriptor, typesystem_xml
from cas_ruta.formats.files import write_atomically
from cas_ruta.induction.algorithms import ALGORITHMS, Choice, Progress, induce
from cas_ruta.induction.draft import Draft
from cas_ruta.induction.examples import WHOLE_DOCUMENT, Examples
from cas_ruta.induction.host import Host
from cas_ruta.induction.labelled import Labelled
from cas_ruta.induction.layout import Layout
from cas_ruta.induction.script import Script
from cas_ruta.induction.settings import Settings

SIGNATURE = "Learnt by cas-ruta"
_STOPPED = "The time budget cut the search short. These are the best rules found until then."
_LEGEND = (
    "After each rule: how many of the annotations that it added, moved or removed in those documents "
    "were right (tp) and wrong (fp)."
)


@dataclass(frozen=True, slots=True)
class Learnt:
    """`choices` says by type which algorithm the cross-validation chose. `notes` are things that a user should know."""

    script: str
    rule_count: int
    choices: dict[str, Choice]
    notes: list[str]
    stopped_early: bool
    _host: Host = field(repr=False)
    _labelled: Labelled = field(repr=False)
    _types: list[TypeDeclaration] = field(repr=False)
    _results: list[AnnotatedText] | None = field(repr=False)

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments of `Ruta` with which the script finds its preprocessing."""
        return dict(self._host.options)

    def compile(self) -> Ruta:
        options = self.options
        return Ruta(self.script, [Descriptor(self._types), *several(options.pop("typesystem", None) or ())], **options)

    def save(self, path: PathLike) -> None:
        """The types that the gold documents brought go into a descriptor beside the script, which imports it."""
        # Java cannot generate descriptors for an import without FROM. The two other imports bring these types.
        script = re.sub(r"(?m)^IMPORT [^;]*;\n", "", self.script).replace("\n\n\n", "\n\n")
        if self._types:
            file = typesystem_file(path)
            write_atomically(file, typesystem_xml(self._types, SIGNATURE))
            script = script.replace("\n\n", f"\n\nTYPESYSTEM {file.stem};\n", 1)
        write_atomically(path, script.encode())

    def evaluate(self, gold: Any = None, predicted: Any = None) -> Evaluation:
        """Runs the script on gold documents without their labels, or on the predicted ones, and scores exact spans.

        Without `gold`, on those that it was learnt from.
        """
        labelled = self._labelled
        if gold is not None:
            if labelled.is_predicted and predicted is None:
                raise RutaError("rules that correct a labelling can only be scored on predicted documents")
            labelled = Labelled(self._host.bare(), gold, predicted, labelled.types, labelled.view)
        elif self._results:
            return labelled.score(self._results)
        results = []
        for document, runner in labelled.opened(self._host.compile([self.script]).compiler):
            labelled.run(document, runner)
            results.append(labelled.result(document))
        return labelled.score(results)


def typesystem_file(script: PathLike) -> Path:
    name = re.sub(r"^(?=\d)|\W", "_", Path(script).stem, flags=re.ASCII)
    return Path(script).with_name(f"{name}Types.xml")


def learn(
    gold: Any,
    types: Iterable[str],
    algorithm: str | None = None,
    *,
    preprocess: PathLike | None = None,
    predicted: Any = None,
    instance: str | None = None,
    input_types: Iterable[str] = (),
    features: Iterable[str] = (),
    slots: Iterable[Sequence[str]] = (),
    view: str = INITIAL_VIEW,
    include: Iterable[str] = (),
    folder: PathLike | None = None,
    progress: Progress = lambda title, done, total: None,
    **options: Any,
) -> Learnt:
    """Learns rules for `types`. `gold` and `predicted` are files, folders or cassis objects, which stay unchanged.

    Rules may refer to tokens, to what `preprocess` makes, to `input_types`, which documents will always bring, and to
    `features` such as `Token.pos`. They run inside annotations of the type `instance`. `slots` are sequences of types
    that WHISK marks with one rule. `folder` is where the script will be saved, if the preprocessing is below it.
    `include` narrows folders by patterns. `options` are fields of `Settings` and keyword arguments of `Ruta`.
    """
    names, groups = listed(types), [listed(each) for each in slots]
    algorithm = _checked(algorithm, names, groups, predicted is not None)
    settings = Settings(**{each.name: options.pop(each.name) for each in fields(Settings) if each.name in options})
    host = Host(preprocess, folder, options)
    labelled = Labelled(host.bare(), gold, predicted, names, view, listed(include))
    examples = Examples(host, labelled, listed(input_types), listed(features), instance)
    layout = Layout(examples.documents, instance, examples.declared, settings.window)
    draft = Draft(layout.corpus, layout.gold, layout.initial, settings, examples.unused_name)
    choices = induce(draft, algorithm, [[examples.targets[name] for name in each] for each in groups], progress)
    script = Script(host, examples, layout.within, draft)
    results = script.count(labelled, progress)
    stopped = draft.budget.was_exceeded
    comments = [*_origin(algorithm, len(labelled.gold), choices), _LEGEND, *[_STOPPED] * stopped]
    unlabelled = without_labels([each.name for each in labelled.gold if not each.marks])
    notes = [*unlabelled, *_notes(examples, layout, script), *[_STOPPED] * stopped]
    text = script.text(comments)
    return Learnt(text, len(script.entries), choices, notes, stopped, host, labelled, examples.outer_types, results)


def _checked(algorithm: str | None, types: list[str], slots: list[list[str]], has_predicted: bool) -> str | None:
    algorithm = algorithm or ("trabal" if has_predicted else "whisk" if slots else None)
    if algorithm not in (None, *ALGORITHMS):
        raise RutaError(f'the algorithm must be one of {", ".join(ALGORITHMS)}, not "{algorithm}"')
    if not types:
        raise RutaError("name at least one type to learn")
    if algorithm == "trabal" and not has_predicted:
        raise RutaError(
            "trabal corrects a faulty labelling of the gold texts. Give it with --predicted, or `predicted`."
        )
    if algorithm != "trabal" and has_predicted:
        raise RutaError(f"{algorithm} has no use for predicted documents; only trabal has")
    if slots and algorithm != "whisk":
        raise RutaError(f"{algorithm} learns no rules with several slots; only whisk does")
    if wrong := next((each for each in slots if len(each) < 2 or not set(each) <= set(types)), None):
        raise RutaError(f"slots must be two or more of the types to learn, unlike {' '.join(wrong)}")
    return algorithm


def _origin(algorithm: str | None, documents: int, choices: dict[str, Choice]) -> Iterable[str]:
    how = f"with {algorithm}" if algorithm else "with the best algorithm for each type"
    yield f"{SIGNATURE} {how}, from {documents:,} document{'s' * (documents > 1)}."
    for name, (chosen, scores) in choices.items():
        compared = ", ".join(f"{each} {score:.3f}" for each, score in scores.items())
        yield f"  {name}: {chosen} ({f'F1 in cross-validation: {compared}' if scores else 'not compared'})"


def _notes(examples: Examples, layout: Layout, script: Script) -> Iterable[str]:
    if layout.unreachable:
        where = f", or are not within one {layout.within}" * (layout.within != WHOLE_DOCUMENT)
        yield f"{layout.unreachable:,} examples do not begin and end with a token{where}. No rule can match them."
    if examples.unused:
        yield (
            f"The rules do not use {', '.join(sorted(examples.unused))}. If new documents will have such annotations "
            "too, name them with --input-types, or the unit of text with --instance."
        )
    changed = {name for each in script.entries for name in each.rule.types}
    if lacking := [each for each in examples.targets.values() if each not in changed]:
        yield f"No rule was found for {', '.join(lacking)}."
