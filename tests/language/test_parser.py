import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from language.samples import EVERYTHING, VOCABULARY, errors_of, parsed

from cas_ruta.errors import Source
from cas_ruta.language import nodes, tables
from cas_ruta.language.formatter import format_script
from cas_ruta.language.parser import Vocabulary, parse
from cas_ruta.language.printer import Printer
from cas_ruta.language.traversal import walk

CONFORMANCE = Path(__file__).parents[3] / "shared" / "conformance"
VARIABLES = "INT n; STRING s; TYPE t; ACTION Twice(TYPE a) = MARK(a);"


def statement(text):
    return parsed(VARIABLES + text).statements[-1]


def expression(text):
    return statement(f"A{{-> F({text})}};").sequences[0][0].actions[0].expression.arguments[0]


def bracketed(node):
    match node:
        case nodes.Binary(operator, left, right):
            return f"[{bracketed(left)} {operator} {bracketed(right)}]"
        case nodes.Minus(operand):
            return f"[-{bracketed(operand)}]"
        case nodes.Filtered(subject, _):
            return f"[{bracketed(subject)} filtered]"
    return node.span.text


def test_stored_tables_are_those_of_the_grammar():
    assert tables.STORED.read_text("utf-8") == tables.analyse(), "run `python -m cas_ruta.language.tables`"


def test_parsing_does_not_import_lark():
    program = (
        "import sys; from cas_ruta.errors import Source; from cas_ruta.language.parser import *;"
        "parse(Source('', 'CW;'), Vocabulary(*[frozenset()] * 3)); print('lark' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"


def test_the_sample_holds_every_kind_of_node():
    kinds = {kind for kind in vars(nodes).values() if isinstance(kind, type) and issubclass(kind, nodes.Node)}
    assert {type(node) for node in walk(parsed(EVERYTHING))} == kinds - {nodes.Node}


def test_walk_gives_parents_first():
    assert [node.span.text for node in walk(expression("F(1 + 2, x)"))] == ["F(1 + 2, x)", "F", "1 + 2", "1", "2", "x"]


def test_a_span_is_the_text_of_its_node():
    def essence(text):
        """Without what the tree does not record."""
        return "".join(text.split()).replace("{}", "").replace(",)", ")")

    for node in walk(parsed(EVERYTHING)):
        printed = "".join(each.text for each in Printer().words_of(node))
        assert essence(node.span.text) == essence(printed)


def test_header():
    script = parsed("PACKAGE a.b; UIMAFIT x-y.Z(k, v); IMPORT PACKAGE * FROM t.S AS p; IMPORT q.T;")
    engine, package, single = script.imports
    assert script.package.text == "a.b"
    assert (engine.kind, engine.name.text, [each.text for each in engine.settings]) == ("UIMAFIT", "x-y.Z", ["k", "v"])
    assert (package.name, package.is_package, package.typesystem.text, package.alias.text) == (None, True, "t.S", "p")
    assert (single.name.text, single.is_package, single.typesystem, single.alias) == ("q.T", False, None, None)


def test_parts_of_an_element():
    ((element,),) = statement("x:@A[1,]?{B, C -> y:D}<-{E;}->{F; G;};").sequences
    assert (element.label.text, element.is_anchor, element.matcher.parts) == ("x", True, ("A",))
    assert (element.quantifier.minimum.value, element.quantifier.maximum) == (1, None)
    assert element.quantifier.reluctant
    assert [each.parts for each in element.conditions] == [("B",), ("C",)]
    assert [(each.label.text, each.expression.parts) for each in element.actions] == [("y", ("D",))]
    assert [len(rules) for rules in element.inlined_conditions + element.inlined_actions] == [1, 2]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Token(A | B);", nodes.Rule),
        ("Token (A);", nodes.Rule),
        ("MARKFAST (T, L);", nodes.ActionRule),
        ("DEL;", nodes.ActionRule),
        ("Twice(CW);", nodes.ActionRule),
        ("Twice(CW) SW;", nodes.Rule),
        ("Shout(CW), Twice(SW);", nodes.ActionRule),
        ("Shout{-> T};", nodes.Rule),
        ('typeFromString("x"){-> T};', nodes.Rule),
        ("toLowerCase(s) -> T;", nodes.RegexRule),
        ('"a" + s + (n + 1) -> n = T;', nodes.RegexRule),
        ("s -> T;", nodes.RegexRule),
        ("Document.language -> T;", nodes.RegexRule),
        ('"a" -> {T;};', nodes.Rule),
        ('"a"+ "b";', nodes.Rule),
        ("ONLYFIRST Document{} {}", nodes.Block),
        ("ONLYFIRST(1) A.b == C{} {}", nodes.Block),
        ("WORDTABLE empty = ;", nodes.Variables),
        ("TYPE.INT.config.true;", nodes.Rule),
    ],
)
def test_kind_of_statement(text, kind):
    assert type(statement(text)) is kind


def test_a_macro_is_an_action_only_after_its_declaration():
    before, _, after = parsed("Twice(CW); ACTION Twice(TYPE a) = MARK(a); Twice(CW);").statements
    assert (type(before), type(after)) == (nodes.Rule, nodes.ActionRule)


@pytest.mark.parametrize("name", ["DEL", "RETAINTYPE", "FILTERTYPE"])
def test_actions_without_brackets_are_calls(name):
    (action,) = statement(f"{name};").actions
    assert (action.expression.name.text, action.expression.arguments) == (name, ())
    assert statement(f"A{{-> {name}}};").sequences[0][0].actions == (action,)


@pytest.mark.parametrize(
    ("text", "matchers"),
    [
        ("A[1] B[1,2]", ["A[1]", "B"]),
        ('A.x == "a" CW', ['[A.x == "a"]', "CW"]),
        ('A.x == "a" + "b"', ['[A.x == ["a" + "b"]]']),
        ('A.x == "a"* B.y', ['[A.x == "a"]', "B.y"]),
        ('A.x == "a" % B', ['[A.x == "a"]', "B"]),
        ("A.x == 1 % B.y", ["[A.x == [1 % B.y]]"]),
        ("A.x == 1 + 2* B", ["[A.x == [1 + 2]]", "B"]),
        ("A.x == n * n", ["[A.x == [n * n]]"]),
        ("A.x == n* B", ["[A.x == n]", "B"]),
        ("A.x == n+", ["[A.x == n]"]),
        ("A.x == t+ B.y", ["[A.x == t]", "B.y"]),
        ("A.x == B.y+ C", ["[A.x == B.y]", "C"]),
        ("A.x == B.y + C.z", ["[A.x == [B.y + C.z]]"]),
        ("A.x == B.y + (n - 1)", ["[A.x == [B.y + (n - 1)]]"]),
        ("A.x == B.y+ (C.z D)", ["[A.x == B.y]", "(C.z D)"]),
        ("A.x == B.y + {1}", ["[A.x == [B.y + {1}]]"]),
        ("A.x == B (C)", ["[A.x == B]", "(C)"]),
        ("A.x == toLowerCase(s) B", ["[A.x == toLowerCase(s)]", "B"]),
        ("A.x > 3{IS(C)}", ["[A.x > 3]"]),
        ("A.x == B{IS(C)}", ["[A.x == [B filtered]]"]),
        ("A.x == B{IS(C) -> D}", ["[A.x == B]"]),
        ("A.x == B{}", ["[A.x == B]"]),
        ("A.x < -1", ["[A.x < [-1]]"]),
    ],
)
def test_where_an_element_ends(text, matchers):
    elements = [element for sequence in statement(text + ";").sequences for element in sequence]
    assert [bracketed(element.matcher) for element in elements] == matchers


@pytest.mark.parametrize(
    ("text", "structure"),
    [
        ("1 - 2 - 3 * 4 % 5", "[[1 - 2] - [[3 * 4] % 5]]"),
        ("-a.b == 1", "[[-a.b] == 1]"),
        ("a == b < c + 1", "[a == [b < [c + 1]]]"),
        ("a.b > 3{C}", "[[a.b > 3] filtered]"),
        ("a.b == c.d + e.f{C}", "[[a.b == [c.d + e.f]] filtered]"),
        ("a.b == T{C}", "[a.b == [T filtered]]"),
    ],
)
def test_precedence(text, structure):
    assert bracketed(expression(text)) == structure


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r'"\\d \n \t \u0041 \101"', r"\d \n \t \u0041 \101"),
        (r'"\"q\" \'"', '"q" \\\''),
        (r'"\\\\"', "\\\\"),
        ('"two\r\nlines // /*"', "two\r\nlines // /*"),
        ("2147483647", 2147483647),
        ("1.", 1.0),
        (".5f", 0.5),
        ("007.5e1D", 75.0),
        ("false", False),
        ("null", None),
    ],
)
def test_literals(text, value):
    assert repr(expression(text).value) == repr(value)


def test_resource_names_have_the_escapes_of_strings():
    assert expression(r"'a\\b\t\'.txt'").path == r"a\b\t\'.txt"


@pytest.mark.parametrize(
    "text", ["\ufeffA B;", "A\r\n\tB;\r\n", "A /* x\n*/ B; // last", "// x\rA B;\r", "A{} B{ };", "A\fB;"]
)
def test_layout_does_not_matter(text):
    warnings = []
    assert parse(Source("", text), VOCABULARY, warnings.append) == parsed("A B;")
    assert not warnings


@pytest.mark.parametrize("text", ["", " \n", "// only this"])
def test_empty_script(text):
    script = parsed(text)
    assert (script.package, script.imports, script.statements) == (None, (), ())


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("A ~ B;", ["stray-character"]),
        ("A\u00a0B;", ["stray-character"]),
        ("A !xB;", ["stray-character"]),
        ("A “B”;", ["typographic-quote"] * 2),
        ("A B; /* C;", ["unclosed-comment"]),
        ('A B; "C;', ["unclosed-string"]),
    ],
)
def test_what_java_skips_is_skipped_with_a_warning(text, codes):
    warnings = []
    assert parse(Source("", text), VOCABULARY, warnings.append) == parsed("A B;")
    assert [(each.code, each.severity) for each in warnings] == [(code, "warning") for code in codes]


def test_threads_do_not_share_what_a_script_declares():
    texts = ["ACTION F(TYPE t) = MARK(t);" + "F(A);" * 200, "F(A);" * 200] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parsed, texts)) == [parsed(text) for text in texts]


@pytest.mark.parametrize(
    ("limit", "make"),
    [
        (50, lambda n: "(" * n + "A" + ")" * n + ";"),
        (50, lambda n: "A->{" * n + "B;" + "};" * n),
        (50, lambda n: "BLOCK(b) A{} {" * n + "}" * n),
        (200, lambda n: "INT i = 1" + " + 1" * n + ";"),
        (200, lambda n: "A{a" + " == a" * n + "};"),
        (200, lambda n: "A{" + "-" * n + "B};"),
        (200, lambda n: "INT i = (1" + " * 1" * 100 + ")" + " + 1" * (n - 100) + ";"),
    ],
)
def test_limits_of_depth(limit, make):
    assert not errors_of(make(limit))
    assert errors_of(make(limit + 1))[0].code == "too-deep"
    assert errors_of(make(5_000))[0].code == "too-deep"


def test_breadth_is_not_limited():
    ((element,),) = statement("(" + " | ".join(["A.x == 1 + 1"] * 1000) + ");").sequences
    assert len(element.matcher.elements) == 1000


def test_limit_of_size():
    assert [error.code for error in errors_of(" " * 5_000_001)] == ["script-too-long"]


@pytest.mark.skipif(not CONFORMANCE.is_dir(), reason="needs ../shared")
def test_conformance_scripts_parse_and_format():
    suites = [json.loads(path.read_text("utf-8")) for path in CONFORMANCE.glob("*.json")]
    texts = {case["rules"] for suite in suites for case in suite}
    actions = {name for text in texts for name in re.findall(r"(?m)(?:^|;)\s*([A-Z]{3,})\(", text)} - VOCABULARY.blocks
    vocabulary = Vocabulary(VOCABULARY.actions | actions, VOCABULARY.functions, VOCABULARY.blocks)
    assert texts
    for text in texts:
        source = Source("", text)
        assert parse(Source("", format_script(source, vocabulary)), vocabulary) == parse(source, vocabulary)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ('"New\xa0York"{-> A};', ["\xa0"]),
        ('A{REGEXP("5\u202fmg")};', ["\u202f"]),
        ('"Ada”{-> A};\n“Bo"{-> A};', ["”"]),
        ('"Ada” B;\n“Bo" B;', ["”"]),
        ('"„" # "“"{-> A};', []),
        ('A{REGEXP("[ \xa0“”;]+|don’t")};', []),
    ],
)
def test_lookalikes_in_strings(text, marked):
    warnings = []
    parse(Source("", text), VOCABULARY, warnings.append)
    assert [(each.code, each.span.text) for each in warnings] == [("lookalike", each) for each in marked]
