"""The steps of docs/from-java.md, on a Workbench project whose tag types are in a jar."""

import io
import re
import shlex
import zipfile
from pathlib import Path

import cassis
import pytest
from command_line import cas_ruta, covered, load

from cas_ruta import Ruta
from cas_ruta.cas import TypeDeclaration
from cas_ruta.errors import RutaError
from cas_ruta.formats.descriptors import typesystem_xml

PAGE = Path(__file__).resolve().parents[2] / "docs" / "from-java.md"
TAGS = typesystem_xml([TypeDeclaration("tags.NN"), TypeDeclaration("tags.ADJ")])
RELATIONS = typesystem_xml([TypeDeclaration("relations.NUM")])
MAIN = """PACKAGE demo;
IMPORT PACKAGE tags FROM desc.type.POS AS pos;
UIMAFIT org.acme.Tagger;
DECLARE Phrase;
EXEC(Tagger, {pos.NN, pos.ADJ});
(pos.ADJ pos.NN){-> Phrase};
"""
SKIP = ("--engine", "Tagger=skip")


def jar(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


JAR = jar(
    {
        "desc/type/POS.xml": TAGS,
        "desc/type/Relations.xml": RELATIONS,
        "desc/type/old/Broken.xml": "<",
        "META-INF/org.apache.uima.fit/types.txt": "classpath*:desc/type/*.xml\r\n",
    }
)


def xmi(*more):
    """A short text with its tags, and further annotations."""
    cas = cassis.Cas(cassis.TypeSystem(), sofa_string="the old dog")
    for name, begin, end in [("tags.ADJ", 4, 7), ("tags.NN", 8, 11), *more]:
        cas.add(cas.typesystem.create_type(name)(begin=begin, end=end))
    return cas.to_xmi()


@pytest.fixture
def project(files):
    files({"script/demo/Main.ruta": MAIN, "input/a.xmi": xmi(), "input/b.xmi": xmi()})
    return files


def phrases(*options):
    done = cas_ruta("run", ".", "input", "-o", "result", *SKIP, *options)
    assert done.status == 0 and "warning" not in done.err, done.err
    return covered(load("result/a.xmi"), "demo.Main.Phrase")


def test_the_steps_on_the_page(project):
    gold = xmi(("demo.Main.Phrase", 4, 11))
    project({"lib/tags.jar": JAR, "output/a.xmi": gold, "output/b.xmi": gold, "test/demo/Main/a.xmi": gold})
    project({"test/demo/Main/results/a.result.xmi": xmi(("demo.Main.Phrase", 0, 3))})
    steps = [
        shlex.split(each, comments=True) for each in re.findall(r"(?m)^    cas-ruta (.*)", PAGE.read_text("utf-8"))
    ]
    done = {step[0]: cas_ruta(*(each.replace("a.txt", "a.xmi") for each in step), *SKIP) for step in steps}
    assert {name: each.status for name, each in done.items()} == dict.fromkeys(done, 0), done
    assert covered(load("result/b.xmi"), "demo.Main.Phrase") == ["old dog"]
    assert covered(load("result/b.xmi"), "tags.NN") == ["dog"]
    assert re.search(r"Phrase +2 +0 +0 ", done["evaluate"].out)
    assert re.search(r"Phrase +1 +0 +0 ", done["test"].out)
    assert "Main.ruta:6" in done["explain"].out
    assert cas_ruta("test", ".", "test", *SKIP).status == 0


def test_java_reads_the_result(project, java_ruta):
    project({"lib/tags.jar": JAR, "Copy.ruta": "DECLARE Seen; Phrase{-> Seen};"})
    assert phrases()
    assert cas_ruta("descriptors", "Copy.ruta", "-o", "java", "--typesystem", "result/TypeSystem.xml").status == 0
    assert cas_ruta("run", "Copy.ruta", "result", "-o", "again", "--write-seeds").status == 0
    types = cassis.load_typesystem(Path("again/TypeSystem.xml"))
    assert covered(java_ruta("java/CopyEngine.xml", "result/a.xmi", types), "Copy.Seen") == ["old dog"]


@pytest.mark.parametrize(
    ("contents", "options"),
    [
        ({"lib/tags.jar": JAR}, []),
        ({"target/dependency/tags.jar": JAR}, []),
        ({"x/t.jar": JAR, ".classpath": '<classpath><classpathentry kind="lib" path="x/t.jar"/></classpath>'}, []),
        ({"x/t.jar": JAR}, ["--descriptor-path", "x"]),
        ({"x/t.jar": JAR}, ["--descriptor-path", "x/*"]),
        ({"x/t.jar": JAR}, ["--typesystem", "x/t.jar"]),
        ({"x/t.jar": JAR, "x/other.jar": jar({"a.xml": "<"})}, ["--typesystem", "x"]),
        ({"input/typesystem.xml": TAGS}, []),
        ({"input/TypeSystem.xml": TAGS}, ["--param", "strictImports=true"]),
        ({"Tags.xml": TAGS}, ["--typesystem", "Tags.xml"]),
    ],
)
def test_imported_types_are_found_where_java_users_have_them(project, contents, options):
    project(contents)
    assert phrases(*options) == ["old dog"]


def test_the_input_stands_in_for_a_whole_type_system_with_strict_imports(project):
    script = "PACKAGE demo; TYPESYSTEM desc.type.POS; DECLARE Phrase; (ADJ NN){-> Phrase}; NUM{-> Phrase};"
    project({"script/demo/Main.ruta": script, "x/t.jar": JAR})
    assert phrases("--typesystem", "x", "--param", "strictImports=true") == ["old dog"]


def test_a_missing_type_system_is_one_finding_with_its_cures(project):
    found = cas_ruta("check", ".", *SKIP).out
    assert "1 error found" in found and "--descriptor-path" in found and "--typesystem" in found


def test_a_jar_without_a_list_of_types_is_refused(files):
    files({"plain.jar": jar({"desc/type/POS.xml": TAGS})})
    with pytest.raises(RutaError, match=r"plain\.jar: lists no type system"):
        Ruta("", "plain.jar")


@pytest.mark.parametrize("imports", ["", "TYPESYSTEM desc.type.Relations;"])
def test_an_ambiguous_name_is_one_error_whose_cure_works(project, imports):
    script = f"PACKAGE demo; {imports} DECLARE Phrase; (NUM | NN){{-> Phrase}};"
    project({"script/demo/Main.ruta": script, "lib/t.jar": JAR, "input/c.xmi": xmi()})
    done = cas_ruta("run", ".", "input", "-o", "result", "--typesystem", "lib")
    assert done.status == 1 and done.err.count('the type name "NUM" is ambiguous') == 1
    assert "2 more documents" in done.err and "3 failed" in done.err
    assert ("strictImports" in done.err) == (not imports)
    cure = re.search(r"--param '(.*?)'", done.err)[1]
    assert phrases("--typesystem", "lib", "--param", cure) == ["dog"]


def test_check_covers_every_script_of_a_project(project):
    project({"lib/t.jar": JAR, "script/demo/Other.ruta": "CW{-> Nowhere};"})
    assert "Nowhere" in cas_ruta("check", ".", *SKIP).out
    assert cas_ruta("check", ".", "--main", "Main", *SKIP).status == 0


@pytest.mark.parametrize("path", ["script", "script/demo", "pom.xml"])
def test_a_part_of_the_project_leads_to_the_whole(project, path):
    project({"lib/t.jar": JAR, "pom.xml": "<project/>"})
    assert cas_ruta("check", path, *SKIP).out.startswith("No problems")


@pytest.mark.parametrize(
    ("rules", "hint"),
    [
        ("MARKFAST(W, 'resources/Names.txt');", "Add . with --resource-path"),
        ("MARKFAST(W, 'names.txt');", "Names.txt. Spell"),
        ("MARKFAST(W, 'Names.twl');", "cas-ruta convert LIST.txt -o Names.twl"),
        ("SCRIPT Demo.words;", "Words.ruta. Spell"),
        ("CW{-> MyJavaAction()};", "cas_ruta.extend.action"),
    ],
)
def test_what_java_had_and_we_lack_names_the_next_step(files, rules, hint):
    files({"script/Main.ruta": rules, "script/demo/Words.ruta": "", "resources/Names.txt": "Ann"})
    if "Spell" in hint and Path("SCRIPT").exists():
        pytest.skip("the file system ignores letter case")
    assert hint in cas_ruta("check", ".", "--main", "Main").out
