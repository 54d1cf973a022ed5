import json

import pytest

from cas_ruta.cas import Document, FeatureDeclaration, FeatureStructure, TypeDeclaration, TypeSystem
from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.json_cas import json_declarations, read_json, write_json

RANGES = {"count": "uima.cas.Integer", "next": "a.Word"}
TYPES = TypeSystem([TypeDeclaration("a.Word", features=tuple(FeatureDeclaration(*each) for each in RANGES.items()))])
WORD = TYPES["a.Word"]


def file(*structures, members=(), encoding="utf-8", **sections):
    sofa = {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaID": "_InitialView", "sofaString": "é😀 word"}
    views = {"_InitialView": {"%SOFA": 1, "%MEMBERS": members}}
    return json.dumps({**sections, "%FEATURE_STRUCTURES": [sofa, *structures], "%VIEWS": views}).encode(encoding)


def word(number=2, **fields):
    return {"%ID": number, "%TYPE": "a.Word", "@sofa": 1, **fields}


@pytest.mark.parametrize(("encoding", "begin"), [("UTF-8", 7), ("UTF-16", 4), ("UTF-32", 3)])
def test_offsets_count_what_the_header_says(encoding, begin):
    fields = {"begin": begin, "end": begin + 4, "^count": begin}
    data = file(word(**fields), members=[2], **{"%HEADER": {"offset-encoding": encoding}})
    view = read_json(data, TYPES, "a.json").views["_InitialView"]
    assert [(view.covered_text(each), each.get("count")) for each in view.members(WORD)] == [("word", 4)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_with_a_byte_order_mark(encoding):
    assert read_json(file(encoding=encoding), TYPES, "a.json").views["_InitialView"].text == "é😀 word"


def test_ids_and_unreachable_structures_stay_but_removed_ones_go():
    document = read_json(file(word(5), word(7), word(9, **{"@next": 9}), members=[5, 7]), TYPES, "a.json")
    view = document.views["_InitialView"]
    view.remove(document.by_id(7))
    view.add(FeatureStructure(WORD, 0, 1))
    written = json.loads(write_json(document))
    assert [each["%ID"] for each in written["%FEATURE_STRUCTURES"]] == [1, 5, 9, 10]
    assert written["%VIEWS"]["_InitialView"]["%MEMBERS"] == [5, 10]


def test_declarations_come_back_as_they_were():
    features = (
        FeatureDeclaration("words", "uima.cas.FSArray", "a.Word", True, "What it holds"),
        FeatureDeclaration("list", "uima.cas.FSList", "a.Word", False),
        FeatureDeclaration("sizes", "uima.cas.IntegerArray"),
    )
    declarations = [
        TypeDeclaration("a.Word", description="A word", origin="a.json"),
        TypeDeclaration("uima.tcas.DocumentAnnotation", features=features, origin="a.json"),
    ]
    assert json_declarations(write_json(Document.from_text("", TypeSystem(declarations))), "a.json") == declarations


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b'{\n"%VIEWS": {', "a.json:2: is not valid JSON"),
        (b'{"%VIEWS": "\xe9"}', "not valid utf-8"),
        (b"[" * 100_000, "nested"),
        (b"1" * 5000, "digits"),
        (b'{"text": "a"}', "not a UIMA JSON CAS"),
        (b'{"%VIEWS": {}, "%VIEWS": {}}', "occurs twice"),
        (file(extra=1), 'unknown section "extra"'),
        (file(**{"%HEADER": {"offset-encoding": "Latin-1"}}), "offset-encoding"),
        (file(word(), word()), "2: this id is used twice"),
        (file(word(**{"%TYPE": "a.Other"})), "a.Other is not in the type system"),
        (file(word(colour="red")), "2: the type a.Word has no feature colour"),
        (file(word(count="3")), "count must be a whole number"),
        (file(word(count=2**31)), "out of range"),
        (file(word(next=2)), 'must be "@next"'),
        (file(word(**{"@next": 8})), "id 8, which is not in the file"),
        (file(word(**{"@next": 1})), "must refer to the type a.Word"),
        (file(word(**{"@sofa": None})), "@sofa is missing"),
        (file({"%ID": 2, "%TYPE": "uima.cas.ByteArray", "%ELEMENTS": "?"}), "Base64"),
        (file({"%ID": 2, "%TYPE": "uima.cas.Sofa", "sofaID": "_InitialView"}), "two sofas"),
        (file(members=[3]), "id 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_files_are_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_json(data, TYPES, "a.json")


def test_undeclared_types_are_not_dropped():
    document = Document.from_text("", TYPES, "a.xmi")
    document.unknown_types.add("a.Foreign")
    with pytest.raises(RutaError, match=r"a\.Foreign"):
        write_json(document)
