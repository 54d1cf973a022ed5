"""The workbench's server: its guards, its files and its answers."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from time import sleep

import psutil
import pytest
from cassis import load_cas_from_xmi, load_typesystem

from cas_ruta.cli import main

LETTER = "input/admission.txt"
RUNAWAY = "INT n; BLOCK(Twice) Document{n < 40} { Document{-> n = n + 1, CALL(Twice), CALL(Twice), n = n - 1}; }"
WORK = {"script": "Letters.ruta", "document": LETTER}


def drafted(text):
    return WORK | {"drafts": {"Letters.ruta": text}}


def save_gold(workbench, marks, opened=None, work=WORK, status=200):
    opened = opened or workbench.call("open_document", work, name=work["document"])
    revisions = {key: opened[key] for key in ("revision", "text_revision")}
    return workbench.call("save_gold", work, status, name=work["document"], marks=marks, **revisions)


def test_it_listens_on_loopback_only(empty):
    sockets = psutil.Process(empty.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, 200),
        ({"Host": "other.example:{port}"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Length": "999999999"}, 413),
    ],
)
def test_only_its_own_page_is_answered(empty, headers, status):
    headers = {name: value.format(port=empty.port) for name, value in headers.items()}
    assert empty.request("POST", "/api/list", "{}", **headers)[0] == status


@pytest.mark.parametrize(
    "cookie", ["", "cas-ruta-{port}=", "cas-ruta-{port}=wrong", "cas-ruta-{port}=é", "other={secret}"]
)
def test_nothing_is_answered_without_the_secret(empty, cookie):
    cookie = cookie.format(port=empty.port, secret=empty.secret)
    saving = json.dumps({"arguments": {"name": "New.ruta", "text": "", "revision": None}})
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    answers = [
        *(empty.request("GET", path, Cookie=cookie) for path in ("/", "/?token=", "/?token=%C3%A9", "/main.js")),
        *(empty.request("POST", f"/api/{name}", saving, Cookie=cookie) for name in ("save", "stop", "progress")),
        empty.request("GET", "/", Cookie=cookie, **upgrade),
    ]
    assert all(status == 403 and b"Open the address" in body for status, body in answers)
    assert not any(empty.folder.iterdir())


def test_the_printed_address_trades_the_secret_for_a_cookie(empty):
    with closing(HTTPConnection("127.0.0.1", empty.port)) as connection:
        connection.request("GET", f"/?token={empty.secret}")
        response = connection.getresponse()
    assert (response.status, response.getheader("Location")) == (303, "/")
    assert response.getheader("Set-Cookie").startswith(f"{empty.cookie}; HttpOnly")


def test_each_start_has_its_own_secret(empty, start, tmp_path):
    other = start(tmp_path, ".")
    assert len(other.secret) >= 32
    assert other.request("GET", f"/?token={empty.secret}", Cookie=f"cas-ruta-{other.port}={empty.secret}")[0] == 403


def test_malformed_requests_are_refused(empty):
    assert empty.request("POST", "/api/list", "{")[0] == 400
    assert "name" in empty.call("read", status=400, name=3)["error"]
    assert "no such" in empty.call("remove", status=404)["error"]


def test_no_file_outside_the_project_is_touched(example, tmp_path):
    (outside := tmp_path / "words.txt").write_text("ward")
    (example.folder / "input/link.txt").symlink_to(outside)
    (example.folder / "gold").symlink_to(tmp_path)
    assert "input/link.txt" not in example.call("list")["documents"]
    for name in (str(outside), f"../{tmp_path.name}/words.txt", "input/link.txt", "gold/new.txt"):
        assert "outside the project" in example.call("read", status=422, name=name)["error"]
        assert "outside the project" in example.call("save", status=422, name=name, text="", revision=None)["error"]
    answer = example.call("annotate", drafted(f"DECLARE T; WORDLIST L = '{outside}'; MARKFAST(T, L);"))
    assert answer["marks"] is None
    assert "no file outside the project" in json.dumps(answer)
    writer = f'ENGINE utils.XMIWriter; CONFIGURE(XMIWriter, "Output" = "{tmp_path}/out"); EXEC(XMIWriter);'
    assert "no file outside the project" in json.dumps(example.call("annotate", drafted(writer)))
    assert [each.name for each in tmp_path.iterdir()] == ["words.txt"]


def test_saving_keeps_line_ends_and_refuses_a_changed_file(empty):
    (file := empty.folder / "Main.ruta").write_bytes(b"\xef\xbb\xbfDECLARE A;\r\n")
    read = empty.call("read", name="Main.ruta")
    assert read["text"] == "DECLARE A;\n"
    empty.call("save", name="Main.ruta", text="DECLARE B;\n", revision=read["revision"])
    for stale in (read["revision"], None):
        assert empty.call("save", status=409, name="Main.ruta", text="", revision=stale)["conflict"]
    assert file.read_bytes() == b"\xef\xbb\xbfDECLARE B;\r\n"


def test_unsaved_imports_and_word_lists_count(example):
    (example.folder / "Main.ruta").write_text("SCRIPT Letters; CALL(Letters);")
    rules = "DECLARE T; WORDLIST L = 'towns.txt'; MARKFAST(T, L);"
    answer = example.call(
        "annotate", WORK | {"script": "Main.ruta", "drafts": {"Letters.ruta": rules, "towns.txt": "Dear"}}
    )
    assert answer["marks"] == [["Letters.T", 0, 4, {}]]
    assert sorted(answer["scripts"]) == ["Letters.ruta", "Main.ruta"]


def test_problems_are_placed_as_the_editor_counts(example):
    (example.folder / "Letters.ruta").write_bytes("// 😀\r\nCW{-> Nowhere};".encode())
    problem = example.call("annotate", WORK)["problems"][0]
    assert (problem["line"], problem["begin"], problem["end"]) == (2, 12, 19)


def test_gold_keeps_references_and_can_be_corrected(example):
    (example.folder / LETTER).write_text("😀 Ada met Bob", "utf-8")
    work = drafted(
        'DECLARE Name; DECLARE Meeting (Name host); CW{-> Name}; (n:Name SW Name){-> CREATE(Meeting, "host" = n)};'
    )
    marks = example.call("annotate", work)["marks"]
    save_gold(example, marks, work=work)
    assert example.call("open_document", drafted("broken {"), name=LETTER)["gold"] == marks
    save_gold(example, marks[:-1], work=work)
    gold = example.folder / "gold"
    cas = load_cas_from_xmi(gold / "admission.txt.xmi", load_typesystem(gold / "TypeSystem.xml"))
    assert [each.host.get_covered_text() for each in cas.select("Letters.Meeting")] == ["Ada"]
    assert [each.get_covered_text() for each in cas.select("Letters.Name")] == ["Ada"]


def test_gold_keeps_arrays(example):
    (example.folder / LETTER).write_text("Ada met Bob", "utf-8")
    work = drafted(
        "DECLARE Name; DECLARE Group (FSArray members, StringArray tags); CW{-> Name};"
        'STRINGLIST tags = {"a", "b"}; CREATE(Group, "members" = Name, "tags" = tags);'
    )
    save_gold(example, example.call("annotate", work)["marks"], work=work)
    gold = example.folder / "gold"
    cas = load_cas_from_xmi(gold / "admission.txt.xmi", load_typesystem(gold / "TypeSystem.xml"))
    [group] = cas.select("Letters.Group")
    assert [each.get_covered_text() for each in group.members.elements] == ["Ada", "Bob"]
    assert group.tags.elements == ["a", "b"]


def test_gold_is_not_saved_over_a_change(example):
    before = example.call("open_document", WORK, name=LETTER)
    save_gold(example, [["Letters.Town", 0, 4, {}]], before)
    saved = (example.folder / "gold/admission.txt.xmi").read_bytes()
    assert save_gold(example, [], before, status=409)["conflict"]
    assert "does not fit" in save_gold(example, [["Letters.Dose", 0, 4, {"amount": "x"}]], status=422)["error"]
    (example.folder / LETTER).write_text("Another text")
    assert "another text" in save_gold(example, [], status=409)["error"]
    assert (example.folder / "gold/admission.txt.xmi").read_bytes() == saved


def test_a_gold_file_alone_is_a_document(example):
    marks = example.call("annotate", WORK)["marks"]
    save_gold(example, marks[1:])
    (example.folder / LETTER).unlink()
    name = "gold/admission.txt.xmi"
    assert example.call("list")["documents"][name] == name
    assert example.call("annotate", WORK | {"document": name})["marks"] == marks
    save_gold(example, marks, work=WORK | {"document": name})
    assert example.call("test", WORK, match="exact")["scores"]["All types"]["tp"] == len(marks)


def test_a_query_passes_over_an_unreadable_document(example):
    (example.folder / "input/bad.txt").write_bytes(b"\xff")
    answer = example.call("query", WORK, rule="Town")
    assert [each["text"] for each in answer["hits"]] == ["Leeds", "York", "Bath", "St Ives", "York"]
    assert "input/bad.txt" in answer["notes"][0]


def test_without_a_project_it_opens_the_example_and_ends_amid_a_run(start, tmp_path):
    workbench = start(tmp_path)
    assert "ruta-example" in workbench.greeting
    assert len(workbench.call("annotate", WORK)["marks"]) == 7
    children = psutil.Process(workbench.process.pid).children(recursive=True)
    spent = sum(each.cpu_times().user for each in children)
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(workbench.call, "annotate", drafted(RUNAWAY), 503)
        while not runaway.done() and sum(each.cpu_times().user for each in children) < spent + 0.3:
            sleep(0.05)
        workbench.process.send_signal(signal.SIGINT)
        assert runaway.result()["stopped"]
    assert workbench.process.wait(60) == 130


def test_a_missing_folder_is_named(tmp_path, capsys):
    assert main(["workbench", str(tmp_path / "none"), "--port", "0"]) == 1
    assert "none: is not a folder" in capsys.readouterr().err
