"""The workbench as its user sees it, in headless Chromium."""

import os
import re
import sys
from time import monotonic, sleep

import pytest
from cassis import load_cas_from_xmi, load_typesystem

expect = pytest.importorskip("playwright.sync_api").expect
RUNAWAY = "INT n; BLOCK(Twice) Document{n < 40} { Document{-> n = n + 1, CALL(Twice), CALL(Twice), n = n - 1}; }"


def marks(page, kind, status=""):
    return page.locator(f'#viewer .mark{status}[title="{kind}"]')


def panel(page, title):
    page.get_by_role("tab", name=title).click()
    return page.get_by_role("tabpanel", name=title)


def write(page, text):
    page.keyboard.press("Alt+s")
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def press(page, *keys):
    for each in keys:
        page.keyboard.press(each)


def select_text(page, text):
    press(page, "Alt+t", "Control+Home", "Control+f")
    page.keyboard.type(text)
    press(page, "Enter", "Escape")


def test_the_browser_gets_the_secret_through_a_private_file(start, visit, tmp_path):
    (tmp_path / "browser.py").write_text("import os, sys; os.symlink(sys.argv[1], 'opened')")
    workbench, deadline = start(tmp_path, browser=f"{sys.executable} browser.py %s"), monotonic() + 60
    while not (tmp_path / "opened").is_symlink() and monotonic() < deadline:
        sleep(0.05)
    door = os.readlink(tmp_path / "opened")
    assert workbench.secret not in door
    assert os.stat(os.path.dirname(door.removeprefix("file://"))).st_mode & 0o077 == 0
    page = visit(workbench, door)
    expect(marks(page, "Person")).to_have_count(3)
    assert workbench.secret not in page.url


def test_the_whole_loop(example, visit, snap):
    page, details = (page := visit(example)), page.get_by_role("tabpanel", name="Details")
    expect(marks(page, "Person")).to_have_text(["Nora Finch", "Paul Ames", "Ida Marsh"])
    expect(page.locator("#editor .token-keyword").first).to_have_text("DECLARE")
    snap(page, "opened")

    marks(page, "Dose").first.click()
    expect(details.get_by_label("amount")).to_have_value("500")
    expect(details).to_contain_text(re.compile(r"Created\s+by.*CREATE\(Dose.*Letters.ruta:12", re.DOTALL))
    snap(page, "annotation")

    write(page, '\n"Monday"{-> Town}};')
    expect(page.locator("#problems")).to_contain_text("Line 15")
    expect(page.locator("#editor .problem-error")).to_be_visible()
    snap(page, "error")
    press(page, "Backspace", "Backspace", ";")
    expect(marks(page, "Town")).to_have_text(["Leeds", "Monday", "York"])
    expect(page.locator("#status")).to_contain_text("+1")
    expect(page.locator("#problems")).to_be_empty()

    page.locator("#editor .cm-line", has_text="PARSE").click()
    expect(page.get_by_role("tabpanel", name="Rules")).to_contain_text(re.compile(r"2 matches, 0 failures, [\d.]+ ms"))
    snap(page, "rules")

    select_text(page, "Omar Reed")
    details.get_by_label("Type").select_option(label="Person")
    press(page, "Alt+t", "w")
    expect(details).to_contain_text("Why the rules made no Person here")
    expect(details.locator(".suspect")).to_contain_text('"Dr" PERIOD')
    snap(page, "why-not")

    press(page, "2")
    select_text(page, "Lena")
    press(page, "3", "2", ".")  # The wrong type and too short, then corrected.
    expect(marks(page, "Person", ".added")).to_have_text(["Omar Reed", "Lena Voss"])
    press(page, "Escape", "Control+Home", "j", "a", "x", "u", "a", "x", "Shift+A")
    expect(marks(page, "Town", ".rejected")).to_have_text(["Monday"])
    marks(page, "Dose").last.click()
    details.get_by_label("unit").fill("millilitre")
    press(page, "Enter")
    expect(details).to_contain_text("The rules give ml")
    snap(page, "review")
    press(page, "Control+s")
    expect(page.locator("#documents .badge")).to_have_count(1)
    gold = example.folder / "gold"
    cas = load_cas_from_xmi(gold / "admission.txt.xmi", load_typesystem(gold / "TypeSystem.xml"))
    people = [each.get_covered_text() for each in cas.select("Letters.Person")]
    assert people == ["Nora Finch", "Omar Reed", "Paul Ames", "Lena Voss", "Ida Marsh"]
    assert [each.get_covered_text() for each in cas.select("Letters.Town")] == ["Leeds", "York"]
    assert [(each.amount, each.unit) for each in cas.select("Letters.Dose")] == [(500, "mg"), (10, "millilitre")]

    tests = panel(page, "Test")
    expect(tests.locator(".row", has_text="false negative").locator("mark")).to_have_text(["Omar Reed", "Lena Voss"])
    expect(tests.locator(".row", has_text="false positive").locator("mark")).to_have_text(["Monday"])
    expect(tests.locator("tr", has_text="Person").locator("td")).to_have_text(
        ["3", "0", "2", "1.00", "0.60", "0.75", ""]
    )
    snap(page, "test")

    learning = panel(page, "Learn")
    learning.get_by_label("Type to learn").select_option("Person")
    learning.get_by_role("button", name="Learn rules").click()
    expect(learning).to_contain_text("F1 1.00")
    for box in learning.get_by_role("checkbox").all():
        box.check()
    snap(page, "learn")
    learning.get_by_role("button", name="Insert").click()
    expect(marks(page, "Person", ".added")).to_have_count(0)
    expect(panel(page, "Test").locator(".row", has_text="fixed").locator("mark")).to_have_text(
        ["Omar Reed", "Lena Voss"]
    )
    expect(tests).to_contain_text("fixed 2 and caused 0")
    page.get_by_role("button", name="Dark").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    snap(page, "dark")

    press(page, "Alt+s", "Control+s")
    expect(page.locator("#toast")).to_have_text("Saved Letters.ruta.")
    assert "// Learnt from gold" in (example.folder / "Letters.ruta").read_text()


def test_query_and_ranking_lead_to_documents(example, visit, snap):
    (example.folder / "input/odd.txt").write_bytes("😀\r\n<b>x</b> Dr. Zoe Ray 7 mg".encode())
    page = visit(example)
    expect(marks(page, "Dose")).to_have_count(2)
    press(page, "Alt+3")
    page.keyboard.type("Person Dose\n")
    hits = page.get_by_role("tabpanel", name="Query").locator(".row")
    expect(hits).to_contain_text(["<b>x</b> Dr. Zoe Ray 7 mg"])
    hits.click()
    expect(marks(page, "Person")).to_have_text(["Zoe Ray"])
    snap(page, "query")

    ranking = panel(page, "Rank")
    ranking.get_by_role("button", name="Rank documents").click()
    expect(ranking.locator(".row").first).to_contain_text(re.compile("discharge.txt.*A title is followed by a person"))
    ranking.locator(".row").first.click()
    expect(marks(page, "Town")).to_have_text(["Bath", "St Ives"])
    snap(page, "rank")
    press(page, "F1")
    expect(page.get_by_role("dialog")).to_contain_text("Accept the rest")
    snap(page, "keys")


def test_completion(example, visit, snap):
    page = visit(example)
    expect(marks(page, "Dose")).to_have_count(2)
    write(page, "CW{PARTO")
    press(page, "Control+Space")
    expect(page.get_by_role("option", name="PARTOFNEQ")).to_be_visible()
    snap(page, "completion")
    page.get_by_role("option", name="PARTOFNEQ").click()
    expect(page.locator("#editor")).to_contain_text("CW{PARTOFNEQ")


def test_edits_survive_a_reload_and_overwrite_nothing(example, visit):
    page, script = visit(example), example.folder / "Letters.ruta"
    expect(marks(page, "Dose")).to_have_count(2)
    write(page, '"ward"{-> Town};')
    press(page, "Alt+t", "j", "x")
    script.write_text("// From elsewhere\n")
    page.reload()
    expect(marks(page, "Town")).to_have_text(["ward", "Leeds", "York"])
    expect(marks(page, "Person", ".rejected")).to_have_text(["Nora Finch"])
    press(page, "Alt+s", "Control+s")
    page.get_by_role("button", name="Save mine as a new file").click()
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#file-name")).to_have_text("Letters_mine.ruta")
    assert script.read_text() == "// From elsewhere\n"
    assert (example.folder / "Letters_mine.ruta").read_text().endswith('"ward"{-> Town};')


def test_a_runaway_rule_can_be_stopped(example, visit):
    page = visit(example)
    expect(marks(page, "Dose")).to_have_count(2)
    with page.expect_request("**/annotate"):
        write(page, RUNAWAY)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#notice")).to_contain_text("Stopped.")
    press(page, "Alt+s", "Control+z")
    expect(page.locator("#status")).to_contain_text("7 annotations")


def test_an_empty_folder_offers_a_start(empty, visit, snap):
    page = visit(empty)
    expect(page.locator("#no-document")).to_contain_text("There are no documents")
    snap(page, "empty")
    page.get_by_role("button", name="Add the example").click()
    expect(marks(page, "Dose")).to_have_count(2)


def test_of_much_only_a_part_is_drawn(example, visit, snap):
    for number in range(5000):
        (example.folder / f"input/note-{number:04}.txt").write_text(f"Note {number}")
    letter = (example.folder / "input/admission.txt").read_text()
    (example.folder / "input/whole.txt").write_text(letter * 2700 + "Dr. Last One")
    page = visit(example)
    expect(page.locator("#document-count")).to_have_text("5,004")
    assert page.locator("#documents .row").count() <= 200
    press(page, "Alt+p")
    page.keyboard.type("whole\n")
    expect(page.locator("#status")).to_contain_text("18,901 annotations")
    expect(marks(page, "Dose").first).to_be_visible()
    press(page, "Alt+t", "Control+End", "k")
    expect(page.locator("#viewer .selected")).to_have_text("Last One")
    assert page.locator("#viewer .mark").count() < 1000
    snap(page, "large")
