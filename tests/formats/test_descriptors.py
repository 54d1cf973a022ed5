import random
import zipfile
from dataclasses import replace

import pytest
from mutations import mutated
from random_cas import random_typesystem
from xmi_cases import SHARED_XMI, needs_shared

from cas_ruta.cas import FeatureDeclaration, TypeDeclaration, TypeSystem
from cas_ruta.errors import InputError, RutaError
from cas_ruta.formats.descriptors import (
    find_typesystem,
    parse_typesystem,
    read_descriptor,
    typesystem_xml,
)
from cas_ruta.formats.search import SearchPath

XMLNS = 'xmlns="http://uima.apache.org/resourceSpecifier"'


def descriptor(name, *imports):
    return f"""<typeSystemDescription {XMLNS}>
      <imports>{"".join(f"<import {each}/>" for each in imports)}</imports>
      <types><typeDescription>
        <name> {name} </name><!-- a comment --><supertypeName>uima.tcas.Annotation</supertypeName>
      </typeDescription></types>
    </typeSystemDescription>"""


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))


def names(declarations):
    return [each.name for each in declarations]


def test_imports_by_location_are_relative_and_may_form_a_circle(tmp_path):
    files = {
        "a/A.xml": descriptor("A", 'location="../b%20b/B.xml"'),
        "b b/B.xml": descriptor("B", 'location="../a/A.xml"', f'location="{(tmp_path / "C.xml").as_uri()}"'),
        "C.xml": descriptor("C"),
    }
    found = read_descriptor(save(tmp_path, files)).types
    assert [(each.name, each.origin) for each in found] == [(name[-5], str(tmp_path / name)) for name in files]


def test_imports_by_name_reach_into_jars(tmp_path):
    with zipfile.ZipFile(tmp_path / "types.jar", "w") as jar:
        jar.writestr("p/q/B.xml", descriptor("B", 'location="../C.xml"'))
        jar.writestr("p/C.xml", descriptor("C"))
    save(tmp_path, {"p/A.xml": descriptor("A", 'name="p.q.B"')})
    search = SearchPath([tmp_path, tmp_path / "types.jar"])
    assert names(find_typesystem("p.A", search)) == ["A", "B", "C"]
    assert find_typesystem("p.Missing", search) is None


@pytest.mark.parametrize(
    "imported",
    ['name="org.apache.uima.ruta.engine.BasicTypeSystem"', 'location="../BasicTypeSystem.xml"'],
)
def test_rutas_own_descriptors_need_no_file(tmp_path, imported):
    found = read_descriptor(save(tmp_path, {"a/A.xml": descriptor("A", imported)})).types
    assert "org.apache.uima.ruta.type.CW" in names(found)


def test_a_projects_copy_comes_before_rutas_own(tmp_path):
    files = {"A.xml": descriptor("A", 'location="BasicTypeSystem.xml"'), "BasicTypeSystem.xml": descriptor("Own")}
    assert names(read_descriptor(save(tmp_path, files)).types) == ["A", "Own"]


def test_an_engine_descriptor_gives_types_and_priorities_with_those_of_its_delegates(tmp_path):
    engine = f"""<analysisEngineDescription {XMLNS}>
      <delegateAnalysisEngineSpecifiers><delegateAnalysisEngine key="lines">
        <import name="org.apache.uima.ruta.engine.PlainTextAnnotator"/>
      </delegateAnalysisEngine></delegateAnalysisEngineSpecifiers>
      <analysisEngineMetaData>{descriptor("A")}
        <typePriorities><imports><import location="P.xml"/></imports></typePriorities>
        <fsIndexCollection><imports><import location="NotNeeded.xml"/></imports></fsIndexCollection>
      </analysisEngineMetaData></analysisEngineDescription>"""
    ranking = f"<typePriorities {XMLNS}><priorityList><type>A</type><type>B</type></priorityList></typePriorities>"
    found = read_descriptor(save(tmp_path, {"E.xml": engine, "P.xml": ranking}))
    assert {"A", "org.apache.uima.ruta.type.Line"} <= set(names(found.types))
    assert found.priorities == [("A", "B")]


@pytest.mark.parametrize(
    ("encoding", "declared"), [("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("cp1252", "windows-1252")]
)
def test_descriptors_in_other_encodings(encoding, declared):
    text = f'<?xml version="1.0" encoding="{declared}"?>\n{descriptor("Größe")}'.replace("\n", "\r\n")
    assert names(parse_typesystem(text.encode(encoding), "T.xml")) == ["Größe"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (descriptor("A", 'name="p.B"'), r"A\.xml:2: the import p\.B is not found as p/B\.xml"),
        (descriptor("A", 'location="B.xml"'), r"A\.xml:2: the import B\.xml is not found"),
        (descriptor("A", 'location="urn:example:B.xml"'), "only local files"),
        (descriptor("A", ""), "either a name or a location"),
        (descriptor(""), r"A\.xml:3: a type has no name"),
        (descriptor("A")[:-30], r"A\.xml:5: is not well-formed"),
        ("<html/>", "its root is <html>"),
        ("", "is empty"),
        ('<!DOCTYPE t [<!ENTITY e SYSTEM "B.xml">]>' + descriptor("&e;"), "DOCTYPE"),
    ],
)
def test_a_broken_descriptor_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_descriptor(save(tmp_path, {"A.xml": text}))


def test_a_missing_descriptor_is_reported(tmp_path):
    with pytest.raises(InputError, match=r"A\.xml: cannot be read"):
        read_descriptor(tmp_path / "A.xml")


@pytest.mark.parametrize("seed", range(10))
def test_written_descriptors_read_back_the_same(seed):
    feature = FeatureDeclaration("parts", "uima.cas.FSArray", "Item", False, "<b> & \x0c 😀")
    declarations = [*random_typesystem(random.Random(seed)).declarations, TypeDeclaration("Odd", features=(feature,))]
    found = parse_typesystem(typesystem_xml(declarations * 2), "T.xml")
    assert found == [replace(each, origin="T.xml") for each in declarations]


def test_mutated_descriptors_load_or_are_refused():
    generator, refused = random.Random(0), 0
    for _ in range(500):
        data = mutated(generator, typesystem_xml(random_typesystem(generator).declarations))
        try:
            TypeSystem(parse_typesystem(data, "T.xml"))
        except RutaError as error:
            assert "T.xml" in str(error)
            refused += 1
    assert 0 < refused < 500


@needs_shared
def test_the_type_systems_of_ctakes_and_dkpro_load():
    ctakes, dkpro = (SHARED_XMI / "typesystems" / name for name in ("ctakes", "dkpro-core"))
    types = TypeSystem(
        each for file in ctakes.rglob("*.xml") for each in read_descriptor(file, SearchPath([ctakes])).types
    )
    assert "polarity" in types["org.apache.ctakes.typesystem.type.textsem.MedicationMention"].features
    types = TypeSystem(read_descriptor(dkpro / "all.xml", SearchPath([dkpro])).types)
    assert types["de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token"].features["pos"].range.short_name == "POS"
