"""On real PySpark, with executors in processes of their own. The script's folder is gone before they start."""

import json
import os
import shutil
import sys
import threading
import uuid

import cassis
import pytest

from cas_ruta import InputError, Ruta, RutaError, RutaWarning, ScriptError, cli

pytest.importorskip("pyspark")
if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
    pytest.skip("needs Java", allow_module_level=True)

from pyspark.find_spark_home import _find_spark_home
from pyspark.sql import SparkSession

from cas_ruta.integrations.spark import SparkRuta, read_folder

FILES = {
    "Main.ruta": """
        SCRIPT Doses; TYPESYSTEM Tokens; ENGINE Nested;
        WORDLIST names = 'names.txt';
        DECLARE Person, Term, Noun, Loud;
        STRING language = "";
        MARKFAST(Person, names);
        CALL(Doses);
        Token.pos == "NN"{-> Noun};
        "lang" COLON SW{-> MATCHEDTEXT(language)};
        Document{language != "" -> MARKFASTRELOAD(Term, "terms/" + language + ".txt")};
        Document{CONTAINS(CAP) -> EXEC(Nested)};
    """,
    "Doses.ruta": """
        DECLARE Dose(INT amount, STRING unit, Annotation number);
        INT n;
        (a:NUM{PARSE(n)} "mg"){-> CREATE(Dose, "amount" = n, "number" = a)};
    """,
    "Inner.ruta": "CAP{-> Loud};",
    "Nested.xml": """<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
        <annotatorImplementationName>org.apache.uima.ruta.engine.RutaEngine</annotatorImplementationName>
        <analysisEngineMetaData><configurationParameterSettings><nameValuePair><name>mainScript</name>
        <value><string>Inner</string></value></nameValuePair></configurationParameterSettings></analysisEngineMetaData>
        </analysisEngineDescription>""",
    "names.txt": "Okafor\nMüller\n",
    "terms/de.txt": "Fieber\n",
    "other/fr.txt": "fièvre\n",
}


def token_types():
    types = cassis.TypeSystem()
    types.create_feature(types.create_type("demo.Token"), "pos", "uima.cas.String")
    return types


def tagged(text, end):
    cas = cassis.Cas(types := token_types(), sofa_string=text)
    cas.add(types.get_type("demo.Token")(begin=0, end=end, pos="NN"))
    return cas.to_xmi()


def write_project(folder):
    for name, content in {**FILES, "Tokens.xml": token_types().to_xml()}.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder / "Main.ruta"


@pytest.fixture(scope="module")
def annotator(tmp_path_factory):
    script = write_project(tmp_path_factory.mktemp("project"))
    made = SparkRuta(Ruta.from_file(script), files=["terms/*.txt", "Inner.ruta"])
    shutil.rmtree(script.parent)
    return made


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    work = tmp_path_factory.mktemp("spark")
    # Executors work below SPARK_HOME, which should not be the installed package.
    home = work / "home"
    home.mkdir()
    for each in ("bin", "jars", "python"):
        (home / each).symlink_to(os.path.join(_find_spark_home(), each))
    (home / "RELEASE").touch()
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.executor.memory": "512m",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.task.maxFailures": "1",
        "spark.local.dir": str(work),
        "spark.sql.warehouse.dir": str(work / "warehouse"),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_SCALA_VERSION", next(home.glob("jars/spark-core_*")).name.split("_")[1][:4])
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.master("local-cluster[2,1,512]").config(map=settings).getOrCreate() as session:
            yield session


def covered(xmi, annotator, type):
    cas = cassis.load_cas_from_xmi(xmi, cassis.load_typesystem(annotator.typesystem_xml()))
    return [each.get_covered_text() for each in cas.select(type)]


def test_texts_give_rows_and_failures_give_a_column(spark, annotator):
    texts = ["😀 Okafor:\r\n5 mg", "nothing", None, "lang: de Fieber", "lang: fr fièvre", "", "so LOUD"]
    rows = annotator.to_rows(spark.createDataFrame(enumerate(texts), "`row.id` int, Text string")).collect()
    assert list(rows[0].asDict()) == ["row.id", "view", "type", "begin", "end", "text", "features", "error", "warning"]
    assert [(each[0], each.type, each.begin, each.end, each.text) for each in rows] == [
        (0, "Main.Person", 2, 8, "Okafor"),
        (0, "Doses.Dose", 11, 15, "5 mg"),
        (2, None, None, None, None),
        (3, "Main.Term", 9, 15, "Fieber"),
        (4, None, None, None, None),
        (6, "Main.Loud", 3, 7, "LOUD"),
    ]
    dose = rows[1].features
    assert (dose["amount"], dose["unit"], json.loads(dose["number"])["text"]) == ("5", None, "5")
    errors = {each[0]: each.error for each in rows if each.error}
    assert list(errors) == [2, 4] and "is null" in errors[2]
    assert all(part in errors[4] for part in ("Main.ruta:10", "terms/fr.txt", "not sent to the workers", "`files`"))


def test_xmi_keeps_its_annotations(spark, annotator):
    latin = tagged("Café Müller", 4).replace("UTF-8", "ISO-8859-1").replace("ASCII", "ISO-8859-1")
    assert "ISO-8859-1" in latin
    strange = tagged("Okafor", 6).replace("demo:Token", "demo:Strange")
    given = spark.createDataFrame([("a", latin), ("b", latin[:200]), ("c", strange)], "document string, xmi string")
    good, cut, unknown = annotator.to_xmi(given).collect()
    assert [covered(good.xmi, annotator, each) for each in ("demo.Token", "Main.Noun", "Main.Person")] == [
        ["Café"],
        ["Café"],
        ["Müller"],
    ]
    assert (good.error, good.warning, cut.xmi) == (None, None, None) and cut.error.startswith("b:")
    assert "demo:Strange" in unknown.xmi and "demo.Strange" in unknown.warning


def test_a_folder_gives_what_the_command_line_gives(spark, annotator, tmp_path):
    folder = tmp_path / "in"
    (folder / "below").mkdir(parents=True)
    xmi = tagged("Café Müller", 4)
    latin = xmi.replace("UTF-8", "ISO-8859-1").encode("latin-1")
    inputs = {"a.txt": "\ufeffMüller\r\n\x0c".encode(), "below/b.XMI": latin, "c.xml": xmi.encode()}
    for name, data in inputs.items():
        (folder / name).write_bytes(data)
    (folder / "TypeSystem.xml").write_text(token_types().to_xml())
    assert cli.main(["run", str(write_project(tmp_path / "project")), str(folder), "-o", str(tmp_path / "out")]) == 0
    (folder / "bad.txt").write_bytes(b"M\xfcller")
    rows = {each.document.partition("/in/")[2]: each for each in annotator.to_xmi(read_folder(spark, folder)).collect()}
    assert "is not utf-8 text" in rows.pop("bad.txt").error
    outputs = {"a.txt": "a.txt.xmi", "below/b.XMI": "below/b.xmi", "c.xml": "c.xml.xmi"}
    expected = {name: (tmp_path / "out" / output).read_bytes().decode() for name, output in outputs.items()}
    assert {name: each.xmi for name, each in rows.items()} == expected
    (found,) = annotator.to_rows(read_folder(spark, folder, "bad.*"), encoding="latin-1").collect()
    assert found.text == "Müller"


def test_a_worker_compiles_once_and_runs_each_document_once(spark):
    state = {"calls": 0}

    def stamp(cas):
        state["calls"] += 1
        copy = state.setdefault("copy", uuid.uuid4().hex)
        kind = cas.typesystem.get_type("Main.Stamp")
        cas.add(kind(begin=0, end=1, process=os.getpid(), copy=copy, call=state["calls"]))

    rules = "ENGINE Stamper; DECLARE Stamp(INT process, STRING copy, INT call); DECLARE Other;"
    rules += "EXEC(Stamper); W{-> Other};"
    annotator = SparkRuta(Ruta(rules, name="Main", engines={"Stamper": stamp}), keep_types="Stamp")
    texts = spark.range(0, 24, numPartitions=12).selectExpr("'word' as text")
    stamps = [each.features for each in annotator.to_rows(texts).where("error is null").collect()]
    processes = {each["process"] for each in stamps}
    assert len(stamps) == 24 and str(os.getpid()) not in processes
    assert len({each["copy"] for each in stamps}) == len(processes) < 12
    assert sum(max(int(each["call"]) for each in stamps if each["process"] == one) for one in processes) == 24
    assert "Main.Other" not in annotator.typesystem_xml()


@pytest.mark.parametrize(
    ("schema", "options", "message"),
    [
        ("id int, body string", {}, "name the column .* id, body"),
        ("text string, xmi string", {}, "name the column"),
        ("id int, body string", {"column": "id"}, "strings or bytes, not int"),
        ("Type string, text string", {}, "two columns named Type"),
        ("text string", {"input_format": "pdf"}, 'not "pdf"'),
        ("content binary", {"encoding": "utf-9"}, "not a known text encoding"),
    ],
)
def test_wrong_calls_are_refused_on_the_driver(spark, annotator, schema, options, message):
    with pytest.raises(RutaError, match=message):
        annotator.to_rows(spark.createDataFrame([], schema), **options)


def test_a_missing_folder_is_refused(spark, tmp_path):
    with pytest.raises(InputError, match="absent: cannot be listed"):
        read_folder(spark, tmp_path / "absent")


def test_what_cannot_be_shipped_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"lists/\*.txt: no such file"):
        SparkRuta(Ruta("CW;", resource_paths=[tmp_path]), files="lists/*.txt")
    with pytest.raises(ScriptError):
        SparkRuta(Ruta("CW{-> MRAK(CW)};", raise_errors=False))
    lock = threading.Lock()
    with pytest.raises(RutaError, match="cannot be sent"):
        SparkRuta(Ruta("ENGINE Locked; EXEC(Locked);", engines={"Locked": lambda cas: lock.locked()}))


def test_likely_mistakes_are_warned_of_on_the_driver():
    with pytest.warns(RutaWarning) as caught:
        SparkRuta(Ruta("DECLARE Noun; Token{-> Noun};"), keep_types=["Nuon"])
    messages = " ".join(str(each.message) for each in caught)
    assert all(part in messages for part in ('"Token" is not a known type', "`typesystem`", '"Nuon" matches none'))
