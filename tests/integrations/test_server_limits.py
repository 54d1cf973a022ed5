"""Who may ask, how much, and what happens under load."""

import json
import random
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from command_line import NAMES, cas_ruta
from serving import ENTITIES, INCEPTION_TYPES, needs_server, predict_request, serving, xmi_of

pytestmark = needs_server
ROWS, TOKEN = "/annotate?format=jsonl", "a-token-of-some-length"
TROUBLE = """import os, time

def engine(cas):
    if "Hang" in cas.sofa_string:
        time.sleep(600)
    if "Crash" in cas.sofa_string:
        os._exit(1)
    if "Raise" in cas.sofa_string:
        raise ValueError(cas.sofa_string)
"""
TROUBLED_RULES = f"""UIMAFIT org.example.Trouble;
{NAMES}
CW{{-> LOG(CW.ct)}};
EXEC(Trouble);
"""


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    (folder / "trouble.py").write_text(TROUBLE)
    limits = ["--jobs=2", "--time-limit=2", "--max-size=1", "--max-requests=3"]
    with serving(folder, TROUBLED_RULES, "--engine=org.example.Trouble=trouble:engine", *limits) as server:
        yield server


def start_upload(server, size):
    connection = server.connect()
    connection.putrequest("POST", ROWS)
    connection.putheader("Content-Length", size)
    connection.endheaders(b"Ada")
    return closing(connection)


def test_the_size_of_a_body_is_limited(limited):
    with start_upload(limited, 1 << 40) as connection:
        assert connection.getresponse().status == 413
    assert limited.ask(ROWS, "a" * (1 << 20)).texts == []
    for body in (b" " * ((1 << 20) + 1), iter([b" " * (1 << 19)] * 3)):
        assert limited.ask(ROWS, body).error == (413, "the body is larger than the limit of 1,048,576 bytes")


def test_stalled_uploads_end_and_give_up_their_places(limited):
    with start_upload(limited, 9) as first, start_upload(limited, 9) as second, start_upload(limited, 9) as third:
        assert limited.ask("/health").status == 200
        assert limited.ask(ROWS, "Ada").status == 503
        assert [each.getresponse().status for each in (first, second, third)] == [408] * 3
    with start_upload(limited, 9):
        pass
    assert limited.ask(ROWS, "Ada").texts == ["Ada"]


def test_a_request_that_hangs_is_stopped_while_others_are_answered(limited):
    with ThreadPoolExecutor() as threads:
        hanging = threads.submit(limited.ask, ROWS, "Hang")
        while not hanging.done():
            assert limited.ask(ROWS, "Ada").texts == ["Ada"]
            time.sleep(0.2)
    assert hanging.result().error == (422, "the request was stopped: its time limit is 2 seconds")


def test_a_crash_costs_one_request(limited):
    assert limited.ask(ROWS, "Crash").status == 500
    assert limited.ask(ROWS, "Ada").texts == ["Ada"]


def test_a_slow_rule_is_named(tmp_path):
    rules = 'DECLARE Run;\n"(a|aa)+\\\\1b" -> Run;'
    with serving(tmp_path, rules, "--time-limit=0.5") as server:
        status, cause = server.ask(ROWS, "a" * 5000 + "cb").error
    assert status == 422
    assert "Main.ruta:2" in cause
    assert "time-limit" in cause


def test_no_text_is_logged(limited):
    assert limited.ask(ROWS, "Confidential").texts == ["Confidential"]
    assert "Confidential" in limited.ask(ROWS, "Raise Confidential").json["error"]
    assert limited.ask("/Confidential?text=Confidential").status == 404
    assert limited.ask(ROWS, {"text": ["Confidential"]}).status == 400
    log = limited.log.read_text()
    assert "/annotate 200" in log
    assert "Confidential" not in log


def test_a_type_system_in_a_request_imports_nothing(limited):
    file = limited.log.with_name("Types.xml")
    file.write_text(INCEPTION_TYPES)
    for target in (f'location="{file}"', f'location="{file.as_uri()}"', 'location="Types.xml"', 'name="Types"'):
        types = f"<typeSystemDescription><imports><import {target}/></imports></typeSystemDescription>"
        for path, body in [
            ("/annotate", {"text": "Ada", "typesystem": types}),
            ("/predict", predict_request(xmi_of("Ada"), types)),
            ("/v1/process", {"cas": xmi_of("Ada"), "typesystem": types}),
        ]:
            status, cause = limited.ask(path, body).error
            assert (status, "has an import" in cause) == (400, True)


def test_without_a_token_web_pages_are_refused(limited):
    assert limited.ask(ROWS, "Ada", {"Host": "localhost:1"}).status == 200
    assert limited.ask(ROWS, "Ada", {"Host": "[::1]"}).status == 200
    assert limited.ask(ROWS, "Ada", {"Host": "rules.example"}).status == 403
    assert limited.ask(ROWS, "Ada", {"Origin": "https://rules.example"}).status == 403


def test_the_waiver_admits_everyone(tmp_path):
    with serving(tmp_path, NAMES, "--no-token") as server:
        assert server.ask(ROWS, "Ada", {"Host": "rules.example"}).texts == ["Ada"]


def test_a_token_goes_in_a_header_or_in_the_path(tmp_path):
    (tmp_path / "token").write_bytes(f"\ufeff{TOKEN}\r\n".encode())
    with serving(tmp_path, NAMES, "--token-file=token") as server:
        assert server.ask(ROWS, "Ada", {"Authorization": f"Bearer {TOKEN}", "Host": "rules.example"}).texts == ["Ada"]
        assert server.ask(f"/token/{TOKEN}{ROWS}", "Ada").texts == ["Ada"]
        assert server.ask("/health").status == 200
        for path in (ROWS, "/typesystem", "/openapi.json", f"/token/{TOKEN}x{ROWS}", f"/token/%C3%A9{ROWS}"):
            assert server.ask(path, "Ada").status == 401
        assert server.ask(ROWS, "Ada", {"Authorization": "Bearer é"}).status == 401
    assert TOKEN not in server.log.read_text()


def test_refusals_to_start(tmp_path, monkeypatch):
    def refusal(*options, status=1):
        result = cas_ruta("serve", script, *options)
        assert result.status == status
        return result.err

    script = tmp_path / "Main.ruta"
    monkeypatch.delenv("CAS_RUTA_TOKEN", raising=False)
    assert "--no-token" in refusal("--host=0.0.0.0")  # There is no script yet, so nothing can start.
    script.write_text("CW{-> ;")
    assert "Main.ruta:1" in refusal("--port=0")
    script.write_text(NAMES)
    assert "65535" in refusal("--port=70000", status=2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = f"--port={taken.getsockname()[1]}"
        assert "cannot listen" in refusal(port)
        monkeypatch.setenv("CAS_RUTA_TOKEN", "")
        assert "16 characters" in refusal(port)
        monkeypatch.setitem(sys.modules, "uvicorn", None)
        assert "cas-ruta[server]" in refusal(port)


def ask_at_random(server, connection, number):
    """Every tenth request is malformed. Each good one has its own answer."""
    rng = random.Random(number)
    name = "N" + "".join(rng.choices("abcdefgh", k=9))
    text = f"😀 {'and so on ' * rng.randrange(2000)}Dr. {name}."
    path, request, key = rng.choice(
        [
            (ROWS + "&keep_type=Entity", {"text": text, "typesystem": INCEPTION_TYPES}, None),
            ("/predict", predict_request(xmi_of(text)), "document"),
            ("/v1/process", {"cas": xmi_of(text), "typesystem": INCEPTION_TYPES}, "cas"),
        ]
    )
    body, headers = json.dumps(request).encode(), {"Content-Type": "application/json"}
    if number % 10 == 0:
        damaged = [body[: rng.randrange(len(body))], rng.randbytes(99), body.replace(b"</", b"<"), b"{}"]
        body = rng.choice([*damaged, body.replace(b"custom.Entity", b"custom.Other%d" % number)])
    answer = server.ask(path, body, headers, connection)
    if number % 10 == 0:
        assert answer.status in (400, 422)
        assert answer.json["error"]
    elif key is None:
        assert answer.texts == [name]
    else:
        xmi, end = answer.json[key], len(text)  # The emoji counts twice, and the full stop not at all.
        assert text in xmi
        assert xmi.count(":Entity ") == xmi.count(f'begin="{end - len(name)}" end="{end}" value="PER"') == 1


def test_16_clients_get_right_answers_to_2000_requests_in_level_memory(tmp_path):
    psutil = pytest.importorskip("psutil")

    def client(numbers):
        with closing(server.connect()) as connection:
            for number in numbers:
                ask_at_random(server, connection, number)

    with serving(tmp_path, ENTITIES, "--jobs=2") as server, ThreadPoolExecutor(16) as threads:
        process, megabytes = psutil.Process(server.pid), []
        for first in range(0, 2000, 400):
            list(threads.map(client, [range(first + offset, first + 400, 16) for offset in range(16)]))
            megabytes.append(sum(each.memory_info().rss for each in [process, *process.children()]) / 1e6)
    print("MB after each 400 requests:", [round(each, 1) for each in megabytes])
    assert megabytes[-1] - megabytes[1] < 8  # The texts of these 1,200 requests alone are 12 MB.
