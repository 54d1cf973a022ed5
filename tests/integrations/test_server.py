"""The three protocols, through a real server."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import cassis
import pytest
from command_line import NAMES, covered
from serving import ENTITIES, INCEPTION_TYPES, LAYER, needs_server, predict_request, serving, xmi_of

from cas_ruta import Ruta
from cas_ruta.compilation import MAX_CACHED_PROGRAMS

pytestmark = needs_server
TEXT = "😀 Ada met Zoë.\r\n"
ROWS, XML = "/annotate?format=jsonl", {"Content-Type": "application/xml"}


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("names"), NAMES + "DECLARE Größe; NUM{-> Größe};", "--jobs=1") as server:
        yield server


@pytest.fixture(scope="module")
def entities(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("entities"), ENTITIES, "--jobs=1") as server:
        yield server


def test_text_gives_xmi_that_the_served_type_system_describes(names):
    types = cassis.load_typesystem(names.ask("/typesystem").body.decode())
    cas = cassis.load_cas_from_xmi(names.ask("/annotate", TEXT).body.decode(), types)
    assert (cas.sofa_string, covered(cas, "Main.Name")) == (TEXT, ["Ada", "Zoë"])


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ("Zoë", {}),
        ("Zoë".encode("latin-1"), {"Content-Type": "Text/Plain; charset=ISO-8859-1"}),
        (('<?xml version="1.0" encoding="UTF-16"?>' + xmi_of("Zoë")).encode("utf-16"), XML),
        ({"text": "Zoë"}, {}),
        ('\ufeff{"text": "Zoë"}', {"Content-Type": "application/json"}),
        ({"xmi": '<?xml version="1.0" encoding="ISO-8859-1"?>' + xmi_of("Zoë"), "typesystem": INCEPTION_TYPES}, {}),
    ],
)
def test_kinds_of_input(names, body, headers):
    assert names.ask(ROWS, body, headers).texts == ["Zoë"]


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_examples_in_the_manual(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "server.md").read_text("utf-8")
    rule, command = (re.search(rf"^    ({start}.*)", page, re.MULTILINE)[1] for start in ('"Dr"', "curl"))
    (tmp_path / "letter.txt").write_text("Ask Dr. Lind.")
    (tmp_path / "Types.xml").write_text(INCEPTION_TYPES, "utf-8")
    with serving(tmp_path, rule, "--jobs=1", "--typesystem=Types.xml") as server:
        words, count = re.subn(r"localhost:\d+", server.url, command)
        assert count == 1
        row = json.loads(subprocess.check_output([*shlex.split(words), "--noproxy", "*", "--silent"], cwd=tmp_path))
    assert (row["text"], row["features"]["value"]) == ("Lind", "PER")


def test_formats_and_chosen_types(names):
    assert names.ask(ROWS, "Ada 7").texts == ["Ada", "7"]
    assert names.ask(ROWS + "&keep_type=Name", "Ada 7").texts == ["Ada"]
    assert names.ask(ROWS, "").texts == []
    assert b'"Main.Name",0,3,"Ada"' in names.ask("/annotate?format=csv", "Ada").body
    assert covered(cassis.load_cas_from_json(names.ask("/annotate?format=json", "Ada").body.decode()), "Main.Name")


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "cause"),
    [
        ("/annotate", b"a=b", {"Content-Type": "application/x-www-form-urlencoded"}, 415, "text/plain"),
        ("/annotate", "Ada", {"Content-Encoding": "gzip"}, 415, "compressed"),
        ("/annotate", b"Zo\xeb", {"Content-Type": "text/plain"}, 400, "is not utf-8"),
        ("/annotate", b"Ada", {"Content-Type": "text/plain; charset=runes"}, 422, "runes"),
        ("/annotate", "a\0b", {}, 422, "the document"),
        ("/annotate", xmi_of("Ada")[:-5], XML, 400, "the document"),
        ("/annotate", "<!DOCTYPE a>" + xmi_of("Ada"), XML, 400, "DOCTYPE"),
        ("/annotate", {}, {}, 400, 'either "text" or "xmi"'),
        ("/annotate", {"txt": "Ada"}, {}, 400, "txt"),
        ("/annotate", {"text": "Ada", "merge_point": 3}, {}, 400, "merge_point"),
        ("/annotate?format=pdf", "Ada", {}, 400, "format"),
        ("/annotate?view=other", "Ada", {}, 400, 'no view "other"'),
        ("/annotate?keep_type=Nmae", "Ada", {}, 400, "Nmae"),
        ("/annotate", None, {}, 405, "Method"),
        ("/predict", b"[" * 100_000, {}, 400, "JSON"),
        ("/predict", {"typeSystem": 3}, {}, 400, "typeSystem"),
        ("/predict", predict_request(xmi_of("a"), "<a/>"), {}, 400, "the type system"),
        ("/predict", predict_request(xmi_of("a"), layer="webanno.custom.Entiy"), {}, 422, LAYER),
        ("/predict", predict_request(xmi_of("a"), feature="label"), {}, 422, "no feature label"),
        ("/train", b"", {}, 400, "JSON"),
        ("/v1/process", {"cas": "", "typesystem": "", "compression": "xz"}, {}, 400, "compression"),
        ("/nowhere", None, {}, 404, "openapi.json"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause_and_harms_no_other(names, path, body, headers, status, cause):
    answer = names.ask(path, body, headers)
    assert answer.status == status
    assert cause in answer.json["error"]
    assert names.ask(ROWS, TEXT).texts == ["Ada", "Zoë"]


def test_health_and_openapi(names):
    assert names.ask("/health").json == {"status": "ok"}
    answer = names.ask("/openapi.json")
    assert {"/annotate", "/predict", "/train", "/v1/process", "/v1/typesystem", "/health"} < set(answer.json["paths"])
    referred = set(re.findall(r'#/components/schemas/(\w+)"', answer.body.decode()))
    assert {"PredictRequest", "InceptionTarget"} < referred <= set(answer.json["components"]["schemas"])


def test_suggestions_are_the_new_and_the_relabelled_annotations_with_their_rules(entities):
    types = cassis.load_typesystem(INCEPTION_TYPES)
    cas = cassis.Cas(types, sofa_string="😀 Dr. Ada, Dr. Bo in Ulm, in Rome, in Ulm")
    cas.add(types.get_type(LAYER)(begin=15, end=17, value="ORG"))
    cas.add(types.get_type(LAYER)(begin=38, end=41, value="ORG"))
    reply = entities.ask("/predict", predict_request(cas.to_xmi())).json
    found = cassis.load_cas_from_xmi(reply["document"], types).select(LAYER)  # Strictly, so Title is not there.
    rules = [f"Main.ruta:{number}: {line}" for number, line in enumerate(ENTITIES.splitlines(), 1)]
    rows = [
        (each.get_covered_text(), each.value, each.inception_internal_predicted, each.value_score_explanation)
        for each in found
    ]
    assert rows == [
        ("Ada", "PER", True, rules[2]),
        ("Bo", "ORG", None, None),
        ("Ulm", "LOC", True, rules[4]),
        ("Rome", None, True, rules[3]),
        ("Ulm", "LOC", True, rules[4]),
    ]


def test_a_script_may_give_its_own_score_and_explanation(tmp_path):
    rules = 'CW{-> CREATE(Entity, "value_score" = 0.5, "value_score_explanation" = "capitalised")};'
    with serving(tmp_path, rules) as server:
        xmi = server.ask("/predict", predict_request(xmi_of("Ada"))).json["document"]
    [found] = cassis.load_cas_from_xmi(xmi, cassis.load_typesystem(INCEPTION_TYPES)).select(LAYER)
    assert (found.value_score, found.value_score_explanation) == (0.5, "capitalised")


def test_training_is_accepted_if_the_type_system_is_sound(entities):
    request = predict_request(xmi_of("Ada"))
    request["documents"] = [request.pop("document")]
    assert entities.ask("/train", request) == (204, b"")
    status, cause = entities.ask("/train", request | {"typeSystem": INCEPTION_TYPES.replace("Double", "Triple")}).error
    assert (status, "uima.cas.Triple" in cause) == (422, True)


def test_a_type_that_the_project_lacks_is_reported_with_its_rule(entities):
    request = predict_request(xmi_of("Dr. Ada"), INCEPTION_TYPES.replace("Entity", "Span"), layer="webanno.custom.Span")
    status, cause = entities.ask("/predict", request).error
    assert status == 422
    assert "Main.ruta:3" in cause
    assert "Entity" in cause


def test_duui_gets_ascii_and_its_built_in_format(names):
    assert names.ask("/v1/communication_layer").status == 404
    types = names.ask("/v1/typesystem").body.decode("ascii")
    request = {"cas": xmi_of("😀 Zoë 7"), "typesystem": types, "compression": "none", "cas_hash": -5, "params": {}}
    reply = json.loads(names.ask("/v1/process", json.dumps(request).encode()).body.decode("ascii"))
    cas = cassis.load_cas_from_xmi(reply["cas"], cassis.load_typesystem(types))
    assert (covered(cas, "Main.Name"), covered(cas, "Main.Größe")) == (["Zoë"], ["7"])


def test_a_script_is_compiled_once_for_each_of_a_few_type_systems():
    from cas_ruta.integrations.server.service import Service

    service = Service(Ruta(ENTITIES).compiler)
    first = service.prepared_for(INCEPTION_TYPES).runner
    assert service.prepared_for(INCEPTION_TYPES).runner is first
    assert service.prepared_for(INCEPTION_TYPES + "<!-- equal types -->").runner is first
    for number in range(MAX_CACHED_PROGRAMS):
        assert service.prepared_for(INCEPTION_TYPES.replace("custom", f"custom{number}")).runner is not first
    assert service.prepared_for(INCEPTION_TYPES).runner is not first
