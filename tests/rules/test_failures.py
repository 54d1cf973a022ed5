"""What happens when a rule cannot go on, or would not end."""

import pytest

from cas_ruta import Ruta
from cas_ruta.cas import Document
from cas_ruta.engine.failures import RuleError, TimeLimitError
from cas_ruta.errors import RutaError, ScriptError

HEADER = "DECLARE Name; DECLARE Item (STRING kind, Name owner); INT zero; STRING unset;\n"


def failure(rules, text, **parameters):
    ruta = Ruta(HEADER + rules, name="Main", parameters=parameters)
    with pytest.raises(RuleError) as caught:
        ruta.runner.run(Document.from_text(text, ruta.program.schema.typesystem, "note.txt"))
    return caught.value


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("NUM{-> zero = 1 / zero};", "divided by zero"),
        ("NUM{isEmpty(unset) -> Name};", "was given null"),
        ('n:NUM{-> CREATE(Item, "kind" = substring(n.ct, 2, 1))};', "cannot go from 2 to 1"),
        ('n:NUM{-> CREATE(Item, "owner" = n)};', '"owner" holds Main.Name'),
        ('NUM{-> CREATE(Item, "knid" = "x")};', 'no feature "knid"'),
        ("NUM{-> Nmae};", '"Nmae" is not a known type'),
        ('NUM{REGEXP("(") -> Name};', "("),
        ('NUM{-> GATHER(Item, "owner" = 3)};', "GATHER names an element"),
        ("NUM{-> CALL(nowhere)};", 'no block, script or engine "nowhere"'),
    ],
)
def test_a_failure_names_the_line_the_document_and_the_offset(rule, cause):
    error = failure(f"CW{{-> Name}};\n{rule}", "Ada is 36")
    assert (error.document, error.offset) == ("note.txt", 7)
    assert str(error).startswith("Main:3:") and "In note.txt at offset 7." in str(error)
    assert cause in error.diagnostic.message and "Error" not in error.diagnostic.message


def test_a_failure_names_the_innermost_rule():
    error = failure("BLOCK(each) Document{} {\n  Document{} -> {\n    NUM{-> zero = 1 / zero};\n  };\n}", "Ada is 36")
    assert str(error).startswith("Main:4:5") and error.offset == 7


def test_a_mistake_that_no_document_reaches_is_only_a_warning(annotate):
    assert annotate("DECLARE Name; CW{-> Name}; NUM{-> Nmae};", "Ada") == {"Name": ["Ada"]}


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("W+ NUM{-> Name};", "a " * 60_000 + ". 1"),
        ("(W | (W W))+ NUM{-> Name};", "a " * 200 + ". 1"),
        ('W{REGEXP("(a|aa)+\\\\1b") -> Name};', "a" * 200),
        ('"(a|aa)+\\\\1b" -> Name;', "a" * 200),
        ('w:W{-> unset = replaceAll(w.ct, "(a|aa)+\\\\1b", "")};', "a" * 200),
        (
            "BLOCK(twice) Document{zero < 60} {"
            "ASSIGN(zero, zero + 1), CALL(twice), CALL(twice), ASSIGN(zero, zero - 1); }",
            "a",
        ),
    ],
    ids=["repetition", "alternatives", "REGEXP", "regular expression rule", "function", "calls"],
)
def test_the_time_limit_stops_a_document(rule, text):
    error = failure(rule, text, timeLimit=0.1, optimize=False)
    assert isinstance(error, TimeLimitError)
    assert str(error).startswith("Main:2:") and "timeLimit" in str(error)


def test_the_script_is_usable_after_a_failure():
    ruta = Ruta("DECLARE Name; INT n; NUM{PARSE(n) -> n = 1 / n}; CW{n == 0 -> Name};", name="Main")
    with pytest.raises(RuleError):
        ruta.process("Ada 0")
    assert [each.get_covered_text() for each in ruta.process("Bo").select("Main.Name")] == ["Bo"]


def test_a_block_may_call_itself_a_thousand_times(annotate):
    rules = (
        "DECLARE Done; INT n; BLOCK(again) Document{n < 1000} { ASSIGN(n, n + 1), CALL(again); } W{n == 1000 -> Done};"
    )
    assert annotate(rules, "x") == {"Done": ["x"]}


def test_endless_calls_are_stopped():
    assert "call each other" in str(failure("BLOCK(again) Document{} { CALL(again); }", "x"))


@pytest.mark.parametrize(
    ("parameter", "rule"), [("maxRuleMatches", "W{-> Name};"), ("maxRuleElementMatches", "CW W+{-> Name};")]
)
def test_limits_on_matches(parameter, rule):
    assert f"{parameter}=2" in str(failure(rule, "Ada is not here now", **{parameter: 2}))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"strictImport": True}, "strictImports"),
        ({"greedyRule": "perhaps"}, "true or false"),
        ({"varNames": ["n"]}, "same number"),
        ({"varNames": ["n"], "varValues": ["many"]}, "needs a whole number"),
        ({"seeders": ["TextSeder"]}, "no seeder"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(RutaError, match=message):
        Ruta("INT n;", parameters=parameters)


def test_macros_that_multiply_are_refused():
    macros = "".join(f"ACTION M{n}() = M{n - 1}(), M{n - 1}();" for n in range(1, 41))
    with pytest.raises(ScriptError, match="macros may nest"):
        Ruta(f"DECLARE Name; ACTION M0() = MARK(Name); {macros} W{{-> M40()}};")


@pytest.mark.parametrize(
    "action",
    ["MATCHEDTEXT(count)", 'GET(words, count, "dominant")', 'GETLIST(words, "Types")', "MERGE(true, words, {CW})"],
)
def test_a_variable_is_never_given_a_value_of_another_kind(action, annotate):
    rules = f"""
        DECLARE Kept; INT count; STRINGLIST words = {{"a"}};
        W{{-> {action}}};
        W{{count == 0, INLIST(words) -> Kept}};
    """
    assert [each.code for each in Ruta(rules).warnings] == ["ignored-assignment"]
    assert annotate(rules, "a") == {"Kept": ["a"]}


def test_an_unset_type_is_passed_over(annotate):
    assert annotate('TYPE unset; COLOR(unset, "red"); "a" -> unset("kind" = 0);', "a") == {}


def test_a_type_variable_with_an_unknown_name_fails_where_it_is_read():
    error = failure("TYPE kind = Nmae;\nNUM{PARTOF(kind) -> Name};", "Ada is 36")
    assert (error.diagnostic.code, error.diagnostic.span.line, error.offset) == ("unknown-type", 2, 7)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_message_has_its_own_line(newline):
    lines = ["DECLARE Name;", "", "CW{-> Nmae};", "  SW{-> Nam};"]
    found = Ruta(newline.join(lines)).diagnostics
    assert [(each.span.line, each.span.column) for each in found] == [(3, 7), (4, 9)]
    assert [each.span.excerpt().partition("\n")[0][4:] for each in found] == lines[2:]
