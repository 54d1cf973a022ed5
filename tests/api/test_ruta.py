import gc
import itertools
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cassis
import pytest
from command_line import NAMES, covered, write

from cas_ruta import RuleError, Ruta, RutaWarning, ScriptError, WorkerError
from cas_ruta.compilation import MAX_CACHED_PROGRAMS
from cas_ruta.engine import registry
from cas_ruta.workers import map_in_processes

pytestmark = pytest.mark.filterwarnings("error::cas_ruta.RutaWarning")
FAILS_ON_NUMBERS = NAMES + "INT zero = 0; NUM{-> zero = 1 / zero};"


def tagged(text="the cat", type_name="demo.Token"):
    types = cassis.TypeSystem()
    token = types.create_type(type_name)
    types.create_feature(token, "pos", "uima.cas.String")
    cas = cassis.Cas(types, sofa_string=text)
    cas.add(token(begin=4, end=7, pos="NN"))
    return cas


def test_a_text_gives_a_cas_with_offsets_in_code_points():
    ruta = Ruta(NAMES)
    cas = ruta.process("😀 Mira")
    assert [(each.begin, each.end, each.kind) for each in cas.select("Anonymous.Name")] == [(2, 6, "proper")]
    assert cas.typesystem is ruta.typesystem and gc.isenabled()


@pytest.mark.parametrize("head", ["DECLARE Noun;", "DECLARE Token Noun;", "TYPESYSTEM T; DECLARE Noun;"])
def test_a_cas_brings_its_types_and_is_changed_in_place(head):
    ruta, cas = Ruta(head + 't:Token{t.pos == "NN" -> t.pos = "N", Noun};'), tagged()
    (token,) = cas.select("demo.Token")
    for _ in range(2):
        assert ruta.process(cas) is cas
    assert (token.pos, covered(cas, "Anonymous.Noun"), ruta.warnings) == ("N", ["cat"], [])


def test_a_type_of_the_cas_can_be_imported_without_a_descriptor():
    with pytest.warns(RutaWarning, match="without FROM"):
        cas = Ruta('IMPORT demo.Token; DECLARE Noun; Token.pos == "NN"{-> Noun};').process(tagged())
    assert covered(cas, "Anonymous.Noun") == ["cat"]


def test_types_and_features_that_are_added_later_are_noticed():
    ruta, cas = Ruta('DECLARE T; w:Word{w.lemma == "cat" -> T};'), tagged()
    with pytest.warns(RutaWarning, match="Word"), pytest.raises(RuleError):
        ruta.process(cas)
    word = cas.typesystem.create_type("demo.Word")
    with pytest.warns(RutaWarning, match="lemma"):
        ruta.process(cas)
    cas.typesystem.create_feature(word, "lemma", "uima.cas.String")
    cas.add(word(begin=0, end=3, lemma="cat"))
    assert covered(ruta.process(cas), "Anonymous.T") == ["the"]


def test_programs_are_shared_by_equal_types_and_bounded():
    from cas_ruta.engine.program import Program

    def programs():
        gc.collect()
        return sum(type(each) is Program for each in gc.get_objects())

    ruta = Ruta("DECLARE T; Token{-> T};")
    before = programs()
    kept = [ruta.process(tagged()) for _ in range(3)]
    assert programs() == before + 1
    kept += [ruta.process(tagged(type_name=f"p{number}.Token")) for number in range(MAX_CACHED_PROGRAMS + 3)]
    assert programs() == before + MAX_CACHED_PROGRAMS
    assert covered(ruta.process(kept[0]), "Anonymous.T") == ["cat", "cat"]


def test_a_view_is_chosen_by_name_or_by_the_cas():
    ruta, cas = Ruta(NAMES), cassis.Cas(sofa_string="Mira")
    other = cas.create_view("other")
    other.sofa_string = "Tom"
    ruta.process(cas, view="other")
    ruta.process(other)
    assert (covered(cas, "Anonymous.Name"), covered(other, "Anonymous.Name")) == ([], ["Tom", "Tom"])


def test_a_failure_leaves_the_cas_as_it_was():
    cas = cassis.Cas(sofa_string="Mira 1")
    with pytest.raises(RuleError):
        Ruta(FAILS_ON_NUMBERS).process(cas)
    assert list(cas.select("uima.tcas.Annotation")) == [] and gc.isenabled()


def test_errors_come_as_early_as_they_are_certain():
    with pytest.raises(ScriptError, match="MRAK"):
        Ruta("Token{-> MRAK(CW)};")
    with pytest.raises(ScriptError, match="Tokn"):
        Ruta("DECLARE Tokn T;", tagged().typesystem)
    with pytest.raises(ScriptError, match="Tokn"):
        Ruta("DECLARE Tokn T;").process("text")
    assert [each.code for each in Ruta("CW{-> MRAK(CW)};", raise_errors=False).diagnostics] == ["unknown-action"]


def test_a_warning_is_given_once():
    ruta = Ruta("NUM{-> Missing};")
    with pytest.warns(RutaWarning, match="Missing") as caught:
        ruta.process("a")
        ruta.process(tagged())
    assert len(caught) == len(ruta.warnings) == 1


def test_type_systems_are_paths_or_cassis_objects(tmp_path):
    tagged(type_name="demo.Word").typesystem.to_xml(tmp_path / "words.xml")
    priorities = "<priorityList><type>demo.Word</type><type>demo.Token</type></priorityList>"
    (tmp_path / "order.xml").write_text(f"<typePriorities><priorityLists>{priorities}</priorityLists></typePriorities>")
    ruta = Ruta("CW{-> Token, Word};", [tmp_path / "words.xml", str(tmp_path / "order.xml"), tagged().typesystem])
    assert covered(ruta.process("Mira"), "demo.Word") == ["Mira"]
    types = ruta.program.schema.typesystem
    assert types["demo.Word"].priority < types["demo.Token"].priority


def test_a_pickle_needs_none_of_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main = "\ufeff// Finds names.\nPACKAGE a.b; SCRIPT a.Names; CALL(Names);"
    names = "PACKAGE a; DECLARE Name; WORDLIST names = 'names.txt'; MARKFAST(Name, names);"
    write({"root/a/b/Main.ruta": main, "root/a/Names.ruta": names, "root/a/b/names.txt": "Mira\n"})
    data = pickle.dumps(Ruta.from_file("root/a/b/Main.ruta"))
    shutil.rmtree("root")
    assert covered(pickle.loads(data).process(tagged("Tom met Mira")), "a.Names.Name") == ["Mira"]


def test_any_file_name_makes_legal_type_names(tmp_path):
    (tmp_path / "01-names.ruta").write_text(NAMES)
    assert covered(Ruta.from_file(tmp_path / "01-names.ruta").process("Mira"), "Script01_names.Name") == ["Mira"]


def test_extensions_are_loaded_for_an_unknown_name(monkeypatch):
    def load_plugins():
        @registry.condition("FROMPLUGIN")
        def from_plugin() -> bool:
            return True

        return True

    monkeypatch.setitem(registry._DEFINITIONS, "condition", dict(registry._DEFINITIONS["condition"]))
    monkeypatch.setattr(registry, "load_plugins", load_plugins)
    assert covered(Ruta("DECLARE T; CW{FROMPLUGIN() -> T};").process("Mira"), "Anonymous.T") == ["Mira"]


def test_threads_share_a_script():
    ruta, texts = Ruta(NAMES), [f"{'Mira ' * number}and" for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        counts = [len(covered(cas, "Anonymous.Name")) for cas in pool.map(ruta.process, texts)]
    assert counts == list(range(40)) and gc.isenabled()


def test_importing_loads_no_heavy_library():
    code = "import sys, cas_ruta; print({'cassis', 'tqdm', 'multiprocessing', 'importlib.metadata'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_pipe_keeps_the_order_and_can_return_errors(jobs):
    ruta, cas = Ruta(FAILS_ON_NUMBERS), cassis.Cas(sofa_string="Eva")
    first, error, same, last = ruta.pipe(["😀 Mira", "1", cas, "Tom"], jobs=jobs, errors="return")
    assert isinstance(error, RuleError) and same is cas
    assert [covered(each, "Anonymous.Name") for each in (first, same, last)] == [["Mira"], ["Eva"], ["Tom"]]
    with pytest.raises(RuleError):
        list(ruta.pipe(["Mira", "1"], jobs=jobs))


def test_results_from_workers_keep_their_references():
    ruta = Ruta(
        NAMES + 'DECLARE All (FSArray names, Name one); Document{-> CREATE(All, "names" = Name, "one" = Name)};'
    )
    (cas,) = ruta.pipe(["Mira and Tom"], jobs=2)
    assert cas.to_xmi() == ruta.process("Mira and Tom").to_xmi()
    assert cas.select("Anonymous.All")[0].names.elements[1] is cas.select("Anonymous.Name")[1]


@pytest.mark.parametrize("jobs", [1, 2])
def test_pipe_reads_an_endless_stream_only_a_little_ahead(jobs):
    numbers = itertools.count()
    results = Ruta(NAMES).pipe((f"Mira {number}" for number in numbers), jobs=jobs)
    assert [cas.sofa_string for cas in itertools.islice(results, 300)] == [f"Mira {each}" for each in range(300)]
    results.close()
    assert next(numbers) < 3000


def double_or_die(number):
    if number % 200 == 150:
        os._exit(3)
    return 2 * number


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork knows this module")
def test_each_death_costs_one_item_and_a_failing_source_costs_none():
    def numbers():
        yield from range(600)
        raise LookupError

    results = []
    with pytest.raises(LookupError):
        for each in map_in_processes(double_or_die, numbers(), 2):
            results.append("lost" if isinstance(each, WorkerError) else each)
    assert results == ["lost" if number % 200 == 150 else 2 * number for number in range(600)]
