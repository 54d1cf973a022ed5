"""Opens whatever a user holds, a text, a cassis Cas or a Document, as a Document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from cas_ruta.api import Ruta
from cas_ruta.batch.writing import no_text_in
from cas_ruta.cas import Document, View
from cas_ruta.cas.document import INITIAL_VIEW, is_cassis_cas
from cas_ruta.compilation import Compiler
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import RutaError

if TYPE_CHECKING:
    from cas_ruta.formats.cassis_adapter import CassisDocument


@cache
def without_rules() -> Ruta:
    """Its compiler joins a document's types with Ruta's own, and remembers the result."""
    return Ruta("")


@contextmanager
def opened(item: Any, *, write_back: bool = False) -> Iterator[Document]:
    """A Cas stays as it is, unless the changes are to be written back."""
    with prepared(without_rules(), item, write_back=write_back) as (_, document):
        yield document


@contextmanager
def prepared(rules: Ruta | Runner, item: Any, *, write_back: bool = False) -> Iterator[tuple[Runner, Document]]:
    """With the rules for its types. A Document is given as it is, and must have the types of the rules."""
    if isinstance(item, Document | str):
        runner = rules.runner if isinstance(rules, Ruta) else rules
        if isinstance(item, Document):
            yield runner, item
        else:
            with closing(Document.from_text(item, runner.program.schema.typesystem)) as document:
                yield runner, document
    elif is_cassis_cas(item) and isinstance(rules, Ruta):
        live, runner = from_cassis(item, rules.compiler)
        with closing(live):
            yield runner, live
            if write_back:
                live.write_back()
    else:
        raise TypeError(f"a document must be a cassis.Cas or a text, not {type(item).__name__}")


def from_cassis(cas: Any, compiler: Compiler) -> tuple[CassisDocument, Runner]:
    from cas_ruta.formats.cassis_adapter import CassisDocument, declarations_of

    runner = compiler.runner_for(declarations_of(cas.typesystem))
    return CassisDocument(cas, runner.program.schema.typesystem), runner


def text_view(document: Document, name: str | None = None) -> View:
    """Without a name, the view that a Cas stands for, or else the initial one."""
    name = name or getattr(getattr(document, "current_view", None), "name", INITIAL_VIEW)
    view = document.views.get(name)
    if view is None or view.text is None:
        raise RutaError(no_text_in(document, name).removeprefix(": "))
    return view


def several(documents: Any) -> Iterable[Any]:
    """One document stands for a corpus of one."""
    is_one = isinstance(documents, str) or is_cassis_cas(documents) or not isinstance(documents, Iterable)
    return [documents] if is_one else documents


def numbered(name: str, place: int) -> str:
    return name or f"document {place + 1}"
