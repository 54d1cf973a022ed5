import os
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from cas_ruta import Ruta
from cas_ruta.cas import TypeDeclaration
from cas_ruta.cli import main
from cas_ruta.formats.descriptors import parse_typesystem, read_descriptor, typesystem_xml
from cas_ruta.formats.search import SearchPath

TEXT = "Ann met <b>Bob</b> in Rome 3 times, and Eve 12 times."
PROJECT = {
    "my project/script/org/demo/Main.ruta": """PACKAGE org.demo;
        TYPESYSTEM types.Base;
        TYPESYSTEM org.demo.KindsTypeSystem;
        SCRIPT org.demo.Names;
        DECLARE Entity Count (INT value, Name owner);
        INT n, least = 1;
        CALL(Names);
        owner:Name NUM{PARSE(n), n >= least -> CREATE(Count, "value" = n, "owner" = owner)};
        RETAINTYPE(MARKUP);
        ONLYFIRST Document{} { MARKUP{-> Tag}; CW{-> Tag}; }""",
    "my project/script/org/demo/Names.ruta": "PACKAGE org.demo; DECLARE Name; CW{-> Name};",
    "my project/script/org/demo/Kinds.ruta": "PACKAGE org.demo; DECLARE Tag;",
    "my project/descriptor/types/Base.xml": typesystem_xml([TypeDeclaration("base.Entity")]),
    "in.txt": TEXT,
}
SETTINGS = ["seeders=org.apache.uima.ruta.seed.DefaultSeeder", "varNames=least", "varValues=10"]
COMMAND = ["descriptors", "my project", "-o", "out", *(f"--param={each}" for each in SETTINGS)]
EXPECTED = {
    "org.demo.Main.Count": ["12"],
    "org.demo.Names.Name": ["Ann", "Bob", "Rome", "Eve"],
    "org.demo.Kinds.Tag": ["<b>", "</b>"],
}
BASIC = {"name": "org.apache.uima.ruta.engine.BasicTypeSystem"}


def found_in(cas):
    return {name: [each.get_covered_text() for each in cas.select(name)] for name in EXPECTED}


def imports(file):
    return [dict(each.attrib) for each in etree.parse(file).iter("{*}import")]


def parameters(file):
    pairs = etree.parse(file).iter("{*}nameValuePair")
    return {name.text: [each.text for each in value.iter() if len(each) == 0] for name, value in pairs}


def test_layout_imports_and_parameters(files):
    files(PROJECT)
    assert main(COMMAND) == 0
    names = [f"{script}{kind}.xml" for script in ("Kinds", "Main", "Names") for kind in ("Engine", "TypeSystem")]
    assert sorted(os.listdir("out/org/demo")) == names
    assert imports("out/org/demo/MainTypeSystem.xml") == [
        BASIC,
        {"location": "../../../my%20project/descriptor/types/Base.xml"},
        {"location": "KindsTypeSystem.xml"},
        {"location": "NamesTypeSystem.xml"},
    ]
    assert imports("out/org/demo/MainEngine.xml") == [{"location": "MainTypeSystem.xml"}]
    values = parameters("out/org/demo/MainEngine.xml")
    assert values["mainScript"] == ["org.demo.Main"]
    assert values["additionalScripts"] == ["org.demo.Names"]
    assert values["additionalExtensions"] == ["org.apache.uima.ruta.block.OnlyFirstBlockExtension"]
    assert values["scriptPaths"][0] == os.path.abspath("my project/script")
    outputs = etree.parse("out/org/demo/MainEngine.xml").iterfind(".//{*}outputs/{*}type")
    assert [each.text for each in outputs] == ["org.demo.Main.Count"]


def test_names_suffixes_and_no_paths(files, tmp_path):
    files(PROJECT)
    assert main([*COMMAND, "--imports=name", "--typesystem-suffix=Types", "--engine-suffix=AE", "--no-paths"]) == 0
    names = ["types.Base", "org.demo.KindsTypes", "org.demo.NamesTypes"]
    assert imports("out/org/demo/MainTypes.xml") == [BASIC, *({"name": each} for each in names)]
    assert imports("out/org/demo/MainAE.xml") == [{"name": "org.demo.MainTypes"}]
    assert str(tmp_path) not in Path("out/org/demo/MainAE.xml").read_text()


def test_resolved_imports_need_no_other_file(files):
    files(PROJECT)
    assert main([*COMMAND, "--imports=resolved"]) == 0
    assert imports("out/org/demo/MainTypeSystem.xml") == []
    names = {each.name for each in read_descriptor("out/org/demo/MainTypeSystem.xml").types}
    assert {*EXPECTED, "base.Entity", "org.apache.uima.ruta.type.CW"} <= names


@pytest.mark.parametrize("mode", ["location", "name", "resolved"])
def test_we_run_our_own_descriptor(files, mode):
    files(PROJECT)
    assert main([*COMMAND, "--imports", mode]) == 0
    assert found_in(Ruta.from_file("out/org/demo/MainEngine.xml").process(TEXT)) == EXPECTED


@pytest.mark.parametrize("mode", ["location", "name", "resolved"])
def test_java_ruta_runs_our_descriptor_with_the_same_result(files, java_ruta, mode):
    files(PROJECT)
    assert main([*COMMAND, "--imports", mode]) == 0
    ruta = Ruta.from_file("out/org/demo/MainEngine.xml")
    data_path = ["out", "my project/descriptor"] if mode == "name" else []
    theirs, ours = java_ruta("out/org/demo/MainEngine.xml", "in.txt", ruta.typesystem, data_path), ruta.process(TEXT)
    assert found_in(theirs) == found_in(ours) == EXPECTED
    for cas in (theirs, ours):
        assert [(each.value, each.owner.begin) for each in cas.select("org.demo.Main.Count")] == [(12, 40)]


def test_a_script_that_java_cannot_find_by_name_goes_into_the_descriptor(files, java_ruta):
    files({"01-words.ruta": 'DECLARE Word; CW{REGEXP("[^<&]*o.*") -> Word};', "in.txt": TEXT})
    assert main(["descriptors", "01-words.ruta", "-o", "out"]) == 0
    ruta = Ruta.from_file("out/Script01_wordsEngine.xml")
    for cas in (ruta.process(TEXT), java_ruta("out/Script01_wordsEngine.xml", "in.txt", ruta.typesystem)):
        assert [each.get_covered_text() for each in cas.select("Script01_words.Word")] == ["Bob", "Rome"]


def test_rutas_own_types_are_those_in_its_jar(files, java_ruta):
    files({"S.ruta": ""})
    assert main(["descriptors", "S.ruta", "-o", "out", "--ruta-types"]) == 0
    jars = [each for each in os.environ["RUTA_CLASSPATH"].split(os.pathsep) if "ruta-core-3" in each]
    written = sorted(Path("out/org").rglob("*.xml"))
    assert len(written) == 3

    def shapes(types):
        return {each.name: (each.parent, {(one.name, one.range) for one in each.features}) for each in types}

    with zipfile.ZipFile(jars[0]) as jar:
        for file in written:
            member = file.relative_to("out").as_posix()
            theirs = shapes(parse_typesystem(jar.read(member), member, SearchPath(jars)))
            assert shapes(read_descriptor(file).types) == theirs


@pytest.mark.parametrize(
    ("contents", "arguments", "message"),
    [
        ({"A.ruta": "SCRIPT Gone;"}, [], "Gone.ruta cannot be found"),
        ({"A.ruta": ""}, ["--engine-suffix=TypeSystem"], "would be both"),
        ({"A.ruta": "", "b/A.ruta": ""}, ["b/A.ruta"], "would be both"),
        ({"A.ruta": ""}, ["--engine-suffix=/x"], "only letters"),
        ({"A.ruta": "TYPESYSTEM ATypeSystem;"}, [], "--typesystem-suffix"),
        ({"A.ruta": ""}, ["--param=csvSeparator=\x01"], "control character"),
    ],
)
def test_refusals_write_nothing(files, capsys, contents, arguments, message):
    files(contents)
    assert main(["descriptors", "A.ruta", *arguments, "-o", "out"]) == 1
    assert message in capsys.readouterr().err
    assert not os.path.exists("out")
