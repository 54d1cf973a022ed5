import random
import re
import sys
from textwrap import dedent

import pytest
from language.samples import VOCABULARY, parsed, random_script

from cas_ruta.errors import ScriptError, Source
from cas_ruta.language.formatter import WIDTH, format_script

TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|[\d.]+e\+\d+|[\w.]+|->|<-|[=<>!]=|\S""")


def formatted(text):
    return format_script(Source("Main.ruta", text), VOCABULARY)


def test_style():
    text = (
        "\ufeff\r\n// Head\r\nPACKAGE  a . b ;\r\n\r\n\r\n\r\nDECLARE A ,B;CW + { - PARTOF( A )->A } ; // why  \r\n"
        "BLOCK ( b ) A { } {\r\n/* first */\r\nA->{B;C;} ( A|B ) [ 1 , 2 ] ;\r\n\r\n// last\r\n}// end"
    )
    assert formatted(text) == dedent("""\
        // Head
        PACKAGE a.b;

        DECLARE A, B;
        CW+{-PARTOF(A) -> A}; // why
        BLOCK(b) A{} {
            /* first */
            A->{
                B;
                C;
            }
                (A | B)[1,2];

            // last
        } // end
    """)


def test_long_rules_are_wrapped_at_their_weakest_joints():
    text = (
        'Medication{-PARTOF(Negated), CONTAINS(Dose, 1, 3), REGEXP("[A-Z][a-z]+") -> CREATE(Prescription, '
        '"drug" = Medication, "dose" = Dose, "route" = Route, "frequency" = Frequency)} COMMA? Frequency;'
        "Sentence->{Medication{-PARTOF(Negated), -PARTOF(History), -PARTOF(Allergy) -> MARK(CurrentDrug)} Dose;};"
    )
    assert formatted(text) == dedent("""\
        Medication{-PARTOF(Negated), CONTAINS(Dose, 1, 3), REGEXP("[A-Z][a-z]+")
            -> CREATE(Prescription, "drug" = Medication, "dose" = Dose, "route" = Route,
                "frequency" = Frequency)}
            COMMA? Frequency;
        Sentence->{
            Medication{-PARTOF(Negated), -PARTOF(History), -PARTOF(Allergy) -> MARK(CurrentDrug)} Dose;
        };
    """)


def test_lines_are_filled():
    lines = formatted("(" + "|".join(f'"word{number}"' for number in range(500)) + ");").splitlines()
    assert all(WIDTH - 15 < len(line) <= WIDTH for line in lines[:-1])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "// nothing else\n",
        'DOUBLE d = .5f;\n"\\n\r\n" -> A;\n',
        "A.x == 1{} % B{};\n",
        "WORDTABLE t =;\n",
        'A{-> CREATE(B, 1,), CREATE(B, 1), CREATE(B, "x" = 1,)};\n',
        "A /* or */ B;\n",
        "A // or\n    B;\n",
    ],
)
def test_what_the_tree_does_not_record_is_kept(text):
    assert formatted(text) == text


def test_invisible_characters_go():
    assert formatted("A\u00a0B\u200b;\x1a") == "A B;\n"


@pytest.mark.parametrize("text", ["A ~ B;", "A; /* B;", "\u00a0" * 60 + "A “B”;"])
def test_skipped_text_is_never_lost(text):
    with pytest.raises(ScriptError, match="skipped-text"):
        formatted(text)


def test_syntax_errors_are_those_of_the_parser():
    with pytest.raises(ScriptError, match="misplaced-operator"):
        formatted("A | B;")


def test_comments_anywhere_are_kept_and_a_second_run_changes_nothing():
    chance = random.Random(3)
    gaps = ["\n", "\n\n\n", " // c{}\n", " /* c{} */ ", "\n// c{}\r\n", "\n/* c{} */", " /* c{}\n  more */\n\n"]
    for _ in range(600):
        script = random_script(chance).replace("Drug", "Drug" * chance.randint(1, 9))
        text, density = "", chance.choice([0.02, 0.2, 0.6])
        for token in [*TOKEN.findall(script), ""]:
            while chance.random() < density:
                text += chance.choice(gaps).format(len(text))
            text += token + " "
        result = formatted(text)
        assert parsed(result) == parsed(script)
        assert TOKEN.findall(result) == TOKEN.findall(text)
        assert formatted(result) == result
        assert "\n\n\n" not in result
        assert " \n" not in result


@pytest.mark.parametrize(
    "text",
    [
        "A{" + "-F(" * 49 + "-" * 151 + "1" + ")" * 49 + "};",
        "A{" + "a == b{" * 49 + "1" + " + 1" * 151 + "}" * 49 + "};",
        "A{" + "1 == 1 + 1 * -F(" * 49 + "1" + ")" * 49 + "};",
        "A->{" * 49 + "B{" + "-" * 200 + "C};" + "};" * 49,
    ],
    ids=["signs", "filters", "calls", "inlined"],
)
def test_the_deepest_trees_can_be_formatted(text):
    sys.setrecursionlimit(1000)  # An earlier script may have raised it.
    assert "".join(formatted(text).split()) == text.replace(" ", "")
