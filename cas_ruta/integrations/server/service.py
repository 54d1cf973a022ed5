"""Answers each protocol's requests. It knows nothing of sockets, and keeps nothing of a document."""

from __future__ import annotations

import gc
from contextlib import closing
from email.message import Message as Headers
from functools import lru_cache
from typing import NamedTuple

from cas_ruta.batch.selection import Selection
from cas_ruta.batch.writing import Chosen, encode
from cas_ruta.cas import Document
from cas_ruta.cas.declarations import BUILT_IN
from cas_ruta.cas.document import INITIAL_VIEW
from cas_ruta.compilation import MAX_CACHED_PROGRAMS, Compiler
from cas_ruta.engine.runner import Runner
from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats import markup
from cas_ruta.formats.descriptors import parse_typesystem
from cas_ruta.formats.files import decode_text
from cas_ruta.formats.markup import without_declared_encoding
from cas_ruta.formats.xmi import read_xmi, write_xmi
from cas_ruta.formats.xmi.delta import DeltaWriter
from cas_ruta.formats.xmi.reader import StoredDocument
from cas_ruta.integrations.server.messages import (
    JSON,
    MEDIA_TYPES,
    XML,
    AnnotateRequest,
    Call,
    DuuiRequest,
    PredictRequest,
    Refusal,
    Reply,
    TrainRequest,
)
from cas_ruta.integrations.server.suggestions import suggest
from cas_ruta.workers import CollectorPause

MAX_TYPESYSTEM_CHARACTERS = 16 << 20
_DOCUMENT, _TYPESYSTEM = "the document", "the type system"


class Prepared(NamedTuple):
    """The script compiled for a client's type system, and the names of the types in that."""

    runner: Runner
    client_types: frozenset[str] = frozenset()

    def read(self, xmi: str | bytes) -> Document:
        return read_xmi(_utf8(xmi) if isinstance(xmi, str) else xmi, self.runner.program.schema.typesystem, _DOCUMENT)

    def xmi_for_client(self, document: Document) -> str:
        return write_xmi(document, self.client_types.__contains__).decode()


class Service:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        # The compiler's own cache is by declarations. This one saves reading the descriptor again.
        self.prepared_for = lru_cache(MAX_CACHED_PROGRAMS)(self._prepare)

    def answer(self, call: Call) -> Reply:
        try:
            with CollectorPause():
                reply: Reply = getattr(self, f"_{call.endpoint}")(call)
                return reply
        except Refusal as refusal:
            return refusal.reply
        except RutaError as error:
            return Reply.of(400 if isinstance(error, InputError) else 422, error=str(error))
        except MemoryError:
            return Reply.of(422, error="the memory ran out; send less, or raise the server's --max-memory")
        except Exception as error:  # It may quote the document, so only the client sees it.
            return Reply.of(500, error=f"cas-ruta failed with {error!r}")

    def _prepare(self, typesystem: str | None) -> Prepared:
        if typesystem is None:
            return Prepared(self._compiler.runner)
        if len(typesystem) > MAX_TYPESYSTEM_CHARACTERS:
            raise Refusal(413, f"{_TYPESYSTEM} is longer than the limit of {MAX_TYPESYSTEM_CHARACTERS:,} characters")
        data = _utf8(typesystem)
        for node in markup.XmlSource(data, _TYPESYSTEM).tree().iter("{*}import"):
            cause = "has an import, which a request may not have; resolve the imports before sending it"
            raise InputError(_TYPESYSTEM, cause, markup.line_of(node))
        types = parse_typesystem(data, _TYPESYSTEM)
        gc.collect()  # Programs that left the cache are full of cycles, and would pile up.
        return Prepared(self._compiler.runner_for(types), frozenset([*BUILT_IN, *(each.name for each in types)]))

    def _predict(self, call: Call) -> Reply:
        """INCEpTION takes the reply for the whole document, whatever range it asked about."""
        request = PredictRequest.read(call.body)
        prepared = self.prepared_for(request.typesystem)
        with closing(prepared.read(request.document.xmi)) as document:
            suggest(prepared.runner, document, request.metadata)
            return Reply.of(document=prepared.xmi_for_client(document))

    def _train(self, call: Call) -> Reply:
        """Rules learn nothing, but this compiles the script for the predictions that follow."""
        self.prepared_for(TrainRequest.read(call.body).typesystem)
        return Reply(204)

    def _process(self, call: Call) -> Reply:
        request = DuuiRequest.read(call.body)
        prepared = self.prepared_for(request.typesystem)
        with closing(prepared.read(request.cas)) as document:
            prepared.runner.run(document, call.view or INITIAL_VIEW)
            return Reply.of(cas=prepared.xmi_for_client(document))

    def _annotate(self, call: Call) -> Reply:
        request, xmi = _plain_request(call)
        prepared, view = self.prepared_for(request.typesystem), call.view or INITIAL_VIEW
        types, selection = prepared.runner.program.schema.typesystem, Selection(call.keep_types)
        if request.merge_point is not None and (call.format != "xmi" or call.keep_types):
            raise Refusal(400, '"merge_point" gives delta XMI, so it goes with neither format nor keep_type')
        if unmatched := selection.unmatched([each.name for each in types]):
            raise Refusal(400, f'keep_type "{unmatched[0]}" matches no type')
        document = prepared.read(xmi) if request.text is None else Document.from_text(request.text, types, _DOCUMENT)
        with closing(document):
            prepared.runner.run(document, view)
            if request.merge_point is not None and isinstance(document, StoredDocument):
                return Reply(200, _delta(document, prepared.client_types, request.merge_point, request.lenient), XML)
            chosen = Chosen(selection.test_for(types), selection.declarations(types))
            return Reply(200, encode(document, call.format, chosen, view), MEDIA_TYPES[call.format])


def _plain_request(call: Call) -> tuple[AnnotateRequest, str | bytes]:
    """With its XMI, which is in its own encoding if it is the whole body."""
    headers = Headers()
    headers["Content-Type"] = call.content_type
    media_type = headers.get_content_type()
    if media_type == JSON:
        request = AnnotateRequest.read(call.body)
        return request, request.xmi or ""
    if media_type.endswith(("/xml", "+xml")):
        return AnnotateRequest.model_construct(), call.body
    if media_type == "text/plain":
        text = decode_text(call.body, _DOCUMENT, headers.get_content_charset("utf-8"))
        return AnnotateRequest.model_construct(text=text), ""
    raise Refusal(415, f"the Content-Type must be text/plain, {XML} or {JSON}, not {media_type}")


def _delta(document: StoredDocument, client_types: frozenset[str], merge_point: int, lenient: bool) -> bytes:
    missing = set()

    def keep(name: str) -> bool:
        if name not in client_types:
            missing.add(name)
        return name in client_types

    delta = DeltaWriter(document, keep, merge_point).write()
    if missing and not lenient:
        raise Refusal(
            422,
            f"the results have types that the CAS lacks: {', '.join(sorted(missing))}. "
            'Add the descriptor from /typesystem to the pipeline, or set "lenient" to leave them out.',
        )
    return delta


def _utf8(xml: str) -> bytes:
    return without_declared_encoding(xml.encode())
