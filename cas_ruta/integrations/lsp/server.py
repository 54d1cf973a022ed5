"""The server's state, and its answer to each request."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from cas_ruta.assist import colouring, completion, navigation, renaming
from cas_ruta.assist.names import Names
from cas_ruta.assist.problems import problems
from cas_ruta.assist.script import read_script, vocabulary
from cas_ruta.assist.workspace import Workspace
from cas_ruta.errors import RutaError, ScriptError, Source, Span
from cas_ruta.integrations.lsp import messages
from cas_ruta.integrations.lsp.positions import Lines
from cas_ruta.language.formatter import format_script

_SECONDS_AFTER_TYPING = 0.15
_FILE_EVENTS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
)


class Request(NamedTuple):
    """`offset` is the cursor's, if the request has one."""

    workspace: Workspace
    file: str
    offset: int
    lines: Lines

    @property
    def cursor(self) -> tuple[Workspace, str, int]:
        return self.workspace, self.file, self.offset

    @property
    def source(self) -> Source:
        return Source(self.file, self.workspace.drafts[self.file])


class RutaServer(LanguageServer):
    """`options` are keyword arguments of `Ruta`, for all scripts."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__("cas-ruta", version("cas-ruta"), text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self._options = options
        self._pending: asyncio.TimerHandle | None = None
        self._reported: set[str] = set()
        self._stale: set[str] = set()
        self.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: self._check_soon([params.text_document.uri]))
        for method in _FILE_EVENTS:
            self.feature(method)(lambda params: self._check_soon(self._open_uris()))
        triggers = types.CompletionOptions(trigger_characters=[".", "(", "{", '"'])
        self._answer(types.TEXT_DOCUMENT_COMPLETION, self._complete, triggers)
        self._answer(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._answer(types.TEXT_DOCUMENT_DEFINITION, self._definition)
        self._answer(types.TEXT_DOCUMENT_REFERENCES, self._references)
        self._answer(types.TEXT_DOCUMENT_PREPARE_RENAME, self._prepare_rename)
        self._answer(types.TEXT_DOCUMENT_RENAME, self._rename)
        self._answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._outline)
        self._answer(types.TEXT_DOCUMENT_FORMATTING, self._format)
        self._answer(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, self._colour, messages.LEGEND)

    def _answer(self, method: str, answer: Callable[[Request, Any], Any], options: Any = None) -> None:
        def handle(params: Any) -> Any:
            workspace, file = self._scripts(), _file(params.text_document.uri)
            if file not in workspace.drafts:
                return None
            lines = self._lines(workspace.drafts[file])
            offset = lines.offset(params.position) if hasattr(params, "position") else 0
            try:
                return answer(Request(workspace, file, offset, lines), params)
            except ScriptError:  # The diagnostics say why.
                return None
            except (RutaError, OSError) as error:
                raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None

        self.feature(method, options)(handle)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """The editor shows a refusal as the request's result, and need not show it twice."""
        if not isinstance(error, JsonRpcException):
            super().report_server_error(error, source)

    def _scripts(self) -> Workspace:
        drafts = {_file(each.uri): each.source for each in self.workspace.text_documents.values()}
        roots = [each.uri for each in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        return Workspace(drafts, [Path(each) for each in map(_file, roots) if os.path.isabs(each)], self._options)

    def _lines(self, text: str) -> Lines:
        return Lines(text, types.PositionEncodingKind(self.workspace.position_encoding or "utf-16").value)

    def _open_uris(self) -> list[str]:
        return [each.uri for each in self.workspace.text_documents.values()]

    def _uri(self, file: str) -> str:
        """As the editor spells it, if the file is open."""
        return next((each for each in self._open_uris() if _file(each) == file), None) or Path(file).absolute().as_uri()

    def _locations(self, spans: list[Span]) -> list[types.Location]:
        files = {each: (self._uri(each.name), self._lines(each.text)) for each in {span.source for span in spans}}
        return [
            types.Location(files[each.source][0], files[each.source][1].range(each.start, each.end)) for each in spans
        ]

    def _check_soon(self, uris: Iterable[str]) -> None:
        self._stale.update(map(_file, uris))
        if self._pending:
            self._pending.cancel()
        self._pending = asyncio.get_running_loop().call_later(_SECONDS_AFTER_TYPING, self._check)

    def _check(self) -> None:
        """The scripts that changed, and the open ones that import them."""
        workspace, documents = self._scripts(), {each.uri: each for each in self.workspace.text_documents.values()}
        for uri in self._reported.difference(documents):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self._reported, stale, self._stale = set(documents), self._stale, set()
        for uri, document in documents.items():
            if not workspace.may_use(_file(uri), stale):
                continue
            lines = self._lines(document.source)
            found = [messages.diagnostic(each, lines) for each in problems(workspace, _file(uri))]
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, document.version))

    def _complete(self, request: Request, _: Any) -> types.CompletionList:
        found = completion.completions(request.workspace.load(request.file), request.offset)
        return types.CompletionList(False, [messages.completion_item(each, rank) for rank, each in enumerate(found)])

    def _hover(self, request: Request, _: Any) -> types.Hover | None:
        found = navigation.occurrence_at(*request.cursor)
        if found is None or found.symbol is None:
            return None
        return types.Hover(messages.description(found.symbol), request.lines.range(found.span.start, found.span.end))

    def _definition(self, request: Request, _: Any) -> types.Location | None:
        span = navigation.definition(*request.cursor)
        return self._locations([span])[0] if span else None

    def _references(self, request: Request, params: types.ReferenceParams) -> list[types.Location]:
        found = navigation.references(*request.cursor)
        return self._locations(
            [each.span for each in found if params.context.include_declaration or not each.is_declaration]
        )

    def _prepare_rename(self, request: Request, _: Any) -> types.Range:
        span, _ = renaming.renamable(*request.cursor)
        return request.lines.range(span.start, span.end)

    def _rename(self, request: Request, params: types.RenameParams) -> types.WorkspaceEdit:
        return types.WorkspaceEdit(
            changes={
                self._uri(file): [types.TextEdit(each.range, params.new_name) for each in self._locations(spans)]
                for file, spans in renaming.rename(*request.cursor, params.new_name).items()
            }
        )

    def _outline(self, request: Request, _: Any) -> list[types.DocumentSymbol]:
        return messages.outline(read_script(request.source).outline, request.lines)

    def _format(self, request: Request, _: Any) -> list[types.TextEdit]:
        before, after = request.source.text, format_script(request.source, vocabulary())
        after = after.replace("\n", "\r\n") if "\r\n" in before else after
        return [] if after == before else [types.TextEdit(request.lines.range(0, len(before)), after)]

    def _colour(self, request: Request, _: Any) -> types.SemanticTokens:
        stretches = colouring.by_meaning(Names(request.workspace.load(request.file)))
        return messages.semantic_tokens(stretches, request.lines)


def _file(uri: str) -> str:
    """A text that has no file goes by its URI."""
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.abspath(path) if path else uri
