"""Warnings about what only matters in Java: its parser, and its search for literals in a window."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cas_ruta import Ruta

DECLARATIONS = (
    "DECLARE T; DECLARE Item (INT size, STRING kind, Annotation head); "
    "INT n; STRING s; BOOLEAN found; ANNOTATION a; STRINGLIST words; "
)
# What Java cannot read, the part that is marked, and the same after following the hint.
SYNTAX = [
    ("w:Item{w.begin + n >= 2};", "w.begin + n", "w:Item{(w.begin + n) >= 2};"),
    ("w:Item{-w.begin + n >= 2};", "-w.begin + n", "w:Item{-(w.begin + n) >= 2};"),
    ("w:Item{-> n = w.end - w.begin};", "w.end - w.begin", "w:Item{-> n = (w.end - w.begin)};"),
    ('CW{-> CREATE(Item, "size" = n + 1 - 2)};', "n + 1 - 2", 'CW{-> CREATE(Item, "size" = (n + 1 - 2))};'),
    ("w:Item{w.size > w.end * 2};", "w.end * 2", "w:Item{w.size > (w.end * 2)};"),
    ("CW{-> n = 2 * POW(n, 2)};", "POW(n, 2)", "CW{-> n = 2 * (POW(n, 2))};"),
    ("w:Item{-> n = -w.begin};", "-w.begin", "w:Item{-> n = (0 - w.begin)};"),
    ("w:Item{IF(w.size > 2)};", "w.size > 2", "w:Item{IF(2 < w.size)};"),
    ("w:Item{-> ASSIGN(found, w.size > 2)};", "w.size > 2", "w:Item{-> ASSIGN(found, 2 < w.size)};"),
    ("w:Item{a == w.head};", "a == w.head", "w:Item{w.head == a};"),
    ("CW{null == a};", "null", "CW{a == null};"),
    ("w:Item{-> LOG(w.kind + w.ct)};", "w.kind", 'w:Item{-> LOG("" + w.kind + w.ct)};'),
    ('CW{-> s = "x" + n * 2};', '"x" + n * 2', 'CW{-> s = "x" + (n * 2)};'),
    ('w:Item{-> LOG("x" + w)};', "w", 'w:Item{-> LOG("x" + w.ct)};'),
    ('CW{REGEXP(("x"))};', '("x")', 'CW{REGEXP("x")};'),
    ("INT last = Document.end;", "Document.end", "INT last; Document{-> last = Document.end};"),
    ('STRINGLIST more = {"a" + s};', '"a" + s', 'STRINGLIST more; ADD(more, "a" + s);'),
    ("CW{-> late = 1}; INT late;", "late", "INT late; CW{-> late = 1};"),
    ("DECLARE Note (STRING info);", "info", 'DECLARE Note (STRING text); LOG("x", info);'),
    ("DECLARE SIZE; SIZE{-> T};", "SIZE", "DECLARE Size; Size{SIZE(words, 1, 2) -> T};"),
    ("SPLIT(T);", "SPLIT(T)", "Document{-> SPLIT(T)};"),
]


def findings(rules):
    return [(each.code, each.span.text) for each in Ruta(DECLARATIONS + rules).diagnostics]


@pytest.mark.parametrize(("rules", "marked", "mended"), SYNTAX)
def test_syntax_that_java_cannot_read_is_marked(rules, marked, mended):
    assert findings(rules) == [("java-syntax", marked)]
    assert findings(mended) == []


def test_java_refuses_what_is_marked_and_reads_what_is_mended():
    classpath = os.environ.get("RUTA_CLASSPATH")
    if not (classpath and shutil.which("javac")):
        pytest.skip("needs a JDK and Java Ruta: set RUTA_CLASSPATH")
    scripts = "".join(f"{DECLARATIONS}{rules}\n{DECLARATIONS}{mended}\n" for rules, _, mended in SYNTAX)
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", classpath, Path(__file__).with_name("ParseScripts.java")]
    answers = subprocess.run(command, input=scripts, capture_output=True, text=True, check=True).stdout.split()
    assert answers == ["refused", "read"] * len(SYNTAX)


@pytest.mark.parametrize(
    "rules",
    [
        'BLOCK(b) T{} { "no" W{-> Item}; }',
        'T->{ ("no" | "not") W{-> Item}; };',
        'T<-{ "no" NUM; };',
        'T->{ W{-> Item} @"no"; };',
        'BLOCK(b) T{} { BLOCK(c) Document{} { FOREACH(x) NUM{} { "no"{-> Item}; } } }',
    ],
)
def test_a_literal_anchor_in_a_window_is_marked(rules):
    assert findings(rules) == [("skipping-literal", '"no"')]


@pytest.mark.parametrize(
    "rules",
    [
        '"no" W{-> Item};',
        'BLOCK(b) Document{} { "no" W{-> Item}; }',
        'FOREACH(x) NUM{} { "no" x{-> Item}; }',
        'BLOCK(b) T{} { DOCUMENTBLOCK Document{} { "no" W{-> Item}; } }',
        'BLOCK(b) T{} { "no" @W{-> Item}; W "no"{-> Item}; "no" -> Item; }',
        'BLOCK(b) T{} { "no"{STARTSWITH(T) -> Item}; }',
        'W->{ "no"{-> Item}; };',
        'T{-> Item}<-{ "no"; };',
    ],
)
def test_a_literal_that_needs_no_later_hit_is_not_marked(rules):
    assert findings(rules) == []


def test_the_hint_for_a_literal_anchor_finds_the_missed_match(annotate):
    rules = 'DECLARE Line, Hit; "[^\\\\n]+" -> Line; BLOCK(b) Line{} { %s W{-> Hit}; }'
    text = "a first line that is long\nno cough, no fever"
    with pytest.warns(UserWarning, match="skipping-literal"):
        cas = Ruta(rules % '"no"').process(text)
    assert [each.get_covered_text() for each in cas.select("Anonymous.Hit")] == ["cough"]
    assert annotate(rules % 'ANY{REGEXP("no")}', text)["Hit"] == ["cough", "fever"]


@pytest.mark.parametrize(
    ("misleading", "code", "place", "mended"),
    [
        ("(COLON (W+? NUM) PERIOD){-> Item};", "misleading-brackets", "W+?", "(COLON W+? NUM PERIOD){-> Item};"),
        ("((COLON W+?)){-> Item} NUM;", "misleading-brackets", "W+?", "(COLON W+?){-> Item} NUM;"),
        ("g:(W #) NUM{g.end > 9 -> Item};", "misleading-brackets", "g:(W #)", "W g:# NUM{g.end > 9 -> Item};"),
        (
            '(COLON #){-> T}; T->{ COLON # ("mill" | "road"){-> Item}; };',
            "skipping-literal",
            '"mill"',
            '(COLON #){-> T}; T->{ COLON # ANY{REGEXP("mill|road") -> Item}; };',
        ),
    ],
)
def test_brackets_that_lose_a_match(misleading, code, place, mended, annotate):
    assert (findings(misleading), findings(mended)) == ([(code, place)], [])
    text = "Dose: at this mill 12."
    assert "Item" in annotate(f"DECLARE T, Item; {mended}", text)
    with pytest.warns(UserWarning, match=code):
        assert not Ruta(f"DECLARE T, Item; {misleading}").process(text).select("Anonymous.Item")


@pytest.mark.parametrize("imported", ["uima.tcas.Annotation", "PACKAGE uima.tcas"])
def test_an_import_without_its_type_system_is_marked(imported):
    assert [each.code for each in Ruta(f"IMPORT {imported};").diagnostics] == ["java-syntax"]
    assert Ruta(f"IMPORT {imported} FROM org.apache.uima.ruta.engine.BasicTypeSystem;").diagnostics == []
