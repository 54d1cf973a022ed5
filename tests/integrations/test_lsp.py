"""pygls's client drives `cas-ruta lsp` over standard input and output."""

import asyncio
import re
import sys

import pytest

pytest.importorskip("pygls")

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

PATIENCE = 120
NAMES = "\ufeffPACKAGE demo;\r\nDECLARE Name (STRING gender);\r\nBLOCK(find) Document{} { CW{-> Name}; }\r\n"
MAIN = 'PACKAGE demo;\nSCRIPT demo.Names;\nCALL(Names.find);\n/* 😀\u2028 */ Name{PARTOF(Name) -> Name.gender = "f"};\n'


class Editor:
    """It has one script open at a time, `uri`. A place is given as the text that follows the cursor."""

    def __init__(self, root, encoding="utf-16"):
        self.root, self.encoding, self.loop = root, encoding, asyncio.new_event_loop()
        self.published, self.shown, self.version, self.uri = asyncio.Queue(), [], 0, None
        self.client = LanguageClient("editor", "1")
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))
        self.client.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: self.shown.append(params))
        self.wait(self.client.start_io(sys.executable, "-m", "cas_ruta", "lsp", "--stdio"))
        abilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            text_document=types.TextDocumentClientCapabilities(
                rename=types.RenameClientCapabilities(prepare_support=True)
            ),
        )
        start = types.InitializeParams(capabilities=abilities, root_uri=root.as_uri())
        self.capabilities = self.wait(self.client.initialize_async(start)).capabilities
        self.client.initialized(types.InitializedParams())

    def wait(self, result):
        return self.loop.run_until_complete(asyncio.wait_for(result, PATIENCE))

    def stop(self):
        self.wait(self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop())
        self.loop.close()

    def file(self, name):
        return (self.root / "script" / "demo" / f"{name}.ruta").as_uri()

    def open(self, text, uri=None):
        self.uri, self.text, self.version = uri or self.file("Main"), text, self.version + 1
        item = types.TextDocumentItem(self.uri, "ruta", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, text):
        self.text, self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def close(self, uri):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def diagnostics(self, uri, version):
        while ((found := self.wait(self.published.get())).uri, found.version) != (uri, version):
            pass
        return list(found.diagnostics)

    def position(self, before):
        lines = self.text[: self.text.index(before) if before else None].split("\n")
        width = len(lines[-1].encode()) if self.encoding == "utf-8" else len(lines[-1].encode("utf-16-le")) // 2
        return types.Position(len(lines) - 1, width)

    def ask(self, method, before=None, **more):
        method = f"textDocument/{method}"
        more |= {} if before is None else {"position": self.position(before)}
        params = types.METHOD_TO_TYPES[method][2](text_document=types.TextDocumentIdentifier(self.uri), **more)

        async def request():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(request())


def covered(text, place):
    line = re.split(r"\r?\n", text.removeprefix("\ufeff"))[place.start.line].encode("utf-16-le")
    return line[2 * place.start.character : 2 * place.end.character].decode("utf-16-le")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("my prøject")
    (root / "script" / "demo").mkdir(parents=True)
    (root / "script" / "demo" / "Names.ruta").write_bytes(NAMES.encode())
    (root / "script" / "demo" / "Main.ruta").write_bytes(MAIN.encode())
    return root


@pytest.fixture(scope="module")
def running(project):
    editor = Editor(project)
    yield editor
    editor.stop()


@pytest.fixture
def editor(running):
    running.open(MAIN)
    yield running
    running.close(running.file("Main"))
    assert running.shown == []


def test_diagnostics_follow_the_edits_and_go_with_the_script(editor):
    assert editor.diagnostics(editor.uri, editor.version) == []
    editor.change(MAIN.replace("PARTOF(Name)", "PARTOF(Nmae)") + "CW{-> ")
    unknown, broken = editor.diagnostics(editor.uri, editor.version)
    assert (covered(editor.text, unknown.range), unknown.code) == ("Nmae", "unknown-type") and "Name" in unknown.message
    assert (broken.range.start.line, broken.severity) == (4, types.DiagnosticSeverity.Error)
    editor.open("Missing;", "untitled:Untitled-1")
    assert len(editor.diagnostics(editor.uri, editor.version)) == 1
    editor.close(editor.uri)
    assert editor.diagnostics(editor.uri, None) == []


def test_an_unsaved_import_counts(editor):
    main, version = editor.uri, editor.version
    assert editor.diagnostics(main, version) == []
    editor.open(NAMES[1:].replace("Name", "Other"), editor.file("Names"))
    assert "unknown-type" in [each.code for each in editor.diagnostics(main, version)]
    editor.close(editor.uri)


def test_completion_in_a_half_written_rule(editor):
    for ending, label, kind in [
        ("CW{", "PARTOF", "Function"),
        ("CW{-> ", "Name", "Class"),
        ("Name.", "gender", "Field"),
    ]:
        editor.change(MAIN + ending)
        items = {each.label: each for each in editor.ask("completion", "").items}
        assert items[label].kind == types.CompletionItemKind[kind] and items[label].documentation.value


def test_hover(editor):
    assert "PARTOF(" in editor.ask("hover", "PARTOF").contents.value
    found = editor.ask("hover", "Name{")
    assert "demo.Names.Name" in found.contents.value and covered(MAIN, found.range) == "Name"
    assert editor.ask("hover", "😀") is None


@pytest.mark.parametrize(
    ("before", "name"), [("Name{", "Name"), ("gender", "gender"), ("find", "find"), ("Names;", "")]
)
def test_definition_in_another_script(editor, before, name):
    found = editor.ask("definition", before)
    assert (found.uri, covered(NAMES, found.range)) == (editor.file("Names"), name)


def test_references(editor):
    found = editor.ask("references", "Name{", context=types.ReferenceContext(True))
    assert [each.uri for each in found] == [editor.uri] * 3 + [editor.file("Names")] * 2
    assert len(editor.ask("references", "Name{", context=types.ReferenceContext(False))) == 4


def test_rename(editor):
    assert covered(MAIN, editor.ask("prepareRename", "Name{")) == "Name"
    changes = editor.ask("rename", "Name{", new_name="Person").changes
    for uri, text, count in [(editor.uri, MAIN, 3), (editor.file("Names"), NAMES, 2)]:
        assert [(covered(text, each.range), each.new_text) for each in changes[uri]] == [("Name", "Person")] * count
    with pytest.raises(JsonRpcException, match="not declared in a script"):
        editor.ask("rename", "PARTOF", new_name="INSIDE")


def test_outline_of_a_half_written_script(editor):
    editor.change("DECLARE A (INT size);\nCW{-> ;\nBLOCK(b) Document{} {\n  INT n;\n  CW{")
    found = editor.ask("documentSymbol")
    assert [(each.name, [inner.name for inner in each.children]) for each in found] == [("A", ["size"]), ("b", ["n"])]


def test_formatting_keeps_line_ends_and_leaves_a_broken_script_alone(editor):
    options = types.FormattingOptions(4, True)
    editor.change("DECLARE   A ;\r\nCW{->A};")
    [edit] = editor.ask("formatting", options=options)
    assert (edit.new_text, edit.range.end) == ("DECLARE A;\r\nCW{-> A};\r\n", types.Position(1, 8))
    editor.change("CW{->")
    assert not editor.ask("formatting", options=options)


def test_semantic_tokens(editor):
    editor.change('/* 😀\nx */ DECLARE A (INT n);\n"😀" a:A{a.n > 1 -> MARK(A')
    data, legend = editor.ask("semanticTokens/full").data, editor.capabilities.semantic_tokens_provider.legend
    found, line, column = [], 0, 0
    for down, right, length, kind, modifiers in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right + (0 if down else column)
        place = types.Range(types.Position(line, column), types.Position(line, column + length))
        found.append(f"{covered(editor.text, place)}={legend.token_types[kind]}{'!' * modifiers}")
    assert " ".join(found) == (
        '/* 😀=comment x */=comment DECLARE=keyword A=type! INT=keyword n=property! "😀"=string a=variable! A=type '
        "a=variable n=property >=operator 1=number ->=operator MARK=method A=type"
    )


def test_columns_in_the_encoding_that_the_editor_asks_for(project):
    editor = Editor(project, "utf-8")
    try:
        editor.open(MAIN)
        assert editor.ask("hover", "PARTOF").range.start == editor.position("PARTOF")
    finally:
        editor.stop()


def test_an_edit_checks_only_the_scripts_that_it_can_affect(editor):
    main, version = editor.uri, editor.version
    editor.open("CW;", other := "untitled:Other")
    editor.open(NAMES[1:], editor.file("Names"))
    editor.diagnostics(editor.uri, editor.version)
    editor.change(NAMES[1:].replace("Name", "Other"))
    first, second = (editor.wait(editor.published.get()) for _ in range(2))
    assert (first.uri, first.version, second.uri) == (main, version, editor.uri)
    assert "unknown-type" in [each.code for each in first.diagnostics]
    editor.close(other)
    editor.close(editor.uri)
