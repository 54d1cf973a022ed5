"""A script as an annotator of cTAKES' Python bridge (PBJ). Run as a module, it is the whole Python pipeline."""

from __future__ import annotations

import logging
import sys
from contextlib import closing
from importlib import import_module
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from cas_ruta.api import Ruta
from cas_ruta.cas import Array, FeatureStructure, Type, TypeSystem, View
from cas_ruta.cas.declarations import BUILT_IN
from cas_ruta.compilation import PathLike
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import RutaError
from cas_ruta.formats.cassis_adapter import CassisDocument, declarations_of
from cas_ruta.formats.cassis_adapter.wrappers import ArrayWrapper, Wrapper
from cas_ruta.workers import CollectorPause

if TYPE_CHECKING:
    import cassis

__all__ = ["RutaAnnotator"]

logger = logging.getLogger("cas_ruta.ctakes")
_PATHS = ("script", "resource", "descriptor")


class RutaAnnotator:
    """Has the methods of PBJ's `CasAnnotator`. Without `script`, it takes its settings from PBJ's command line.

    `options` are those of `Ruta.from_file`. With `keep_going`, a document on which a rule fails is passed on as it
    came; otherwise PBJ ends the pipeline.
    """

    def __init__(self, script: Ruta | PathLike | None = None, *, keep_going: bool = False, **options: Any) -> None:
        if isinstance(script, Ruta) and options:
            raise TypeError(f"a compiled script takes no options; give {', '.join(options)} to Ruta")
        self.script, self.keep_going, self.options = script, keep_going, options
        self.has_failed = False
        self._shared: WeakKeyDictionary[Runner, _SharedTypes] = WeakKeyDictionary()

    def declare_params(self, arg_parser: Any) -> None:
        if self.script is None:
            arg_parser.add_arg("--ruta_script", required=True, help="a script, an engine descriptor or a project")
            arg_parser.add_arg("--ruta_keep_going", action="store_true", help="pass on documents that a rule fails on")
            for each in _PATHS:
                arg_parser.add_arg(f"--ruta_{each}_path", action="append", help=f"a folder with {each}s")

    def init_params(self, args: Any) -> None:
        if self.script is None:
            self.script, self.keep_going = args.ruta_script, self.keep_going or args.ruta_keep_going
            self.options |= {f"{each}_paths": paths for each in _PATHS if (paths := vars(args)[f"ruta_{each}_path"])}

    def initialize(self) -> None:
        """An error is raised only at the first document: until PBJ's sender is connected, it cannot stop Java."""
        try:
            self._compiled()
        except RutaError as error:
            self.has_failed = True
            logger.error("%s", error)

    def process(self, cas: cassis.Cas) -> cassis.Cas:
        """Changes the Cas in place, with only the types that it has. Its type system stays as it is."""
        runner = self._compiled().runner_for(cas.typesystem)
        typesystem = runner.program.schema.typesystem
        if runner not in self._shared:
            self._shared[runner] = _SharedTypes(typesystem, TypeSystem(declarations_of(cas.typesystem)))
        with CollectorPause(), closing(CassisDocument(cas, typesystem, _document_id(cas))) as document:
            try:
                runner.run(document, document.current_view.name)
            except RutaError as error:
                if not self.keep_going:
                    raise
                logger.error("%s\nThe document is passed on unchanged.", error)
            else:
                self._shared[runner].restrict(document)
                document.write_back()
        return cas

    def collection_process_complete(self) -> None:
        """Nothing is kept between documents."""

    def handle_exception(self, thrower: object, exceptable: BaseException, initializing: bool = False) -> None:
        self.has_failed = True

    def _compiled(self) -> Ruta:
        if self.script is None:
            raise RutaError("the annotator has no script; pass one, or give PBJ the option --ruta_script")
        if not isinstance(self.script, Ruta):
            self.script = Ruta.from_file(self.script, **self.options)
        return self.script


def _document_id(cas: cassis.Cas) -> str:
    name = "org.apache.ctakes.typesystem.type.structured.DocumentID"
    found = cas.select(name) if cas.typesystem.contains_type(name) else ()
    return next((each.documentID for each in found if each.documentID), "")


class _SharedTypes:
    """Both ends of the bridge refuse a type or a feature that the `shared` type system lacks."""

    def __init__(self, own: TypeSystem, shared: TypeSystem) -> None:
        self._shared = shared
        self._stand_ins: dict[Type, Type | None] = {}
        for kind in own:
            nearest = next(each for each in kind.lineage if each.name in shared)
            self._stand_ins[kind] = nearest if nearest is kind or nearest.name not in BUILT_IN else None
            if nearest is kind and (
                extra := [name for name in kind.features if name not in shared[kind.name].features]
            ):
                raise RutaError(
                    f"the script's types give {kind} the feature {extra[0]}, which the bridge's type system lacks. "
                    "Put it on a subtype, or add it at both ends."
                )

    def restrict(self, document: CassisDocument) -> None:
        """A new structure of an unknown type gets its nearest shared supertype, unless that is one of UIMA's own.

        Then it is left out, with all references to it.
        """
        waiting = document.changed()
        for view in document.views.values():
            waiting += self._restrict_index(view, document.loaded_types(view))
        seen = set(waiting)

        def kept(value: Any) -> bool:
            if not isinstance(value, FeatureStructure) or isinstance(value, Wrapper | ArrayWrapper) or value in seen:
                return True
            if self._convert(value):
                seen.add(value)
                waiting.append(value)
            return value in seen

        while waiting:
            structure = waiting.pop()
            if isinstance(structure, Array):
                structure.elements = list(filter(kept, structure.elements))
            elif values := structure.values:
                values.update({name: None for name, value in values.items() if not kept(value)})
        document.typesystem = self._shared

    def _restrict_index(self, view: View, kinds: list[Type]) -> list[FeatureStructure]:
        """Gives the new structures that stay."""
        new = [each for kind in kinds for each in view.members(kind) if not isinstance(each, Wrapper | ArrayWrapper)]
        for each in new:
            if self._stand_ins[each.type] is not each.type:
                view.remove(each)
                if self._convert(each):
                    view.add(each)
        return [each for each in new if self._stand_ins[each.type]]

    def _convert(self, structure: FeatureStructure) -> bool:
        kind = self._stand_ins[structure.type]
        if kind and kind is not structure.type:
            structure.type = kind
            structure.values = {name: each for name, each in (structure.values or {}).items() if name in kind.features}
        return kind is not None


def main() -> int:
    try:
        pipeline = import_module("ctakes_pbj.pipeline.pbj_pipeline").PBJPipeline()
    except ModuleNotFoundError as error:
        print(f"error: this needs the Python package ctakes_pbj, which comes with cTAKES: {error}", file=sys.stderr)
        return 1
    annotator = RutaAnnotator()
    pipeline.reader(import_module("ctakes_pbj.component.pbj_receiver").PBJReceiver())
    pipeline.add(annotator)
    pipeline.add(import_module("ctakes_pbj.component.pbj_sender").PBJSender())
    pipeline.run()
    return int(annotator.has_failed)


if __name__ == "__main__":
    sys.exit(main())
