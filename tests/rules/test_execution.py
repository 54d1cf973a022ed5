"""Results do not depend on the size of a text, or on what else a script is running on."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from cas_graph import content

from cas_ruta import Ruta
from cas_ruta.cas import Document

REPETITIONS = 100_000


@pytest.mark.parametrize(
    "rule",
    [
        "COLON (W COMMA)+{-> Item} NUM{-> Last};",
        "COLON ((W{-> Item} | CAP) COMMA)*? NUM{-> Last};",
        "COLON (W{-> Item} COMMA)+ @NUM{-> Last};",
    ],
)
def test_a_group_repeated_many_times(rule, annotate):
    found = annotate(f"DECLARE Item, Last; {rule}", ":" + "a," * REPETITIONS + "1")
    assert found["Last"] == ["1"]
    assert found["Item"] == (["a"] * REPETITIONS if "W{" in rule else ["a," * REPETITIONS])


@pytest.mark.parametrize("before", ["", "COLON "])
@pytest.mark.parametrize("form", ['"{}"', '("{}" PERIOD)', 'NUM{{REGEXP("{}")}}'])
def test_a_thousand_alternatives(before, form, annotate):
    rules = f"DECLARE Hit; {before}({' | '.join(form.format(each) for each in range(1000, 2000))}){{-> Hit}};"
    found = annotate(rules, ": 1000. : 999. : 1500. : 1999. : 2000.")
    assert [each.rstrip(".") for each in found["Hit"]] == ["1000", "1500", "1999"]


def test_null_as_the_type_to_unmark(annotate):
    assert annotate("DECLARE Hit; W{-> Hit, UNMARK(null)};", "Ada") == {"Hit": ["Ada"]}


def outcome(ruta, text):
    document = Document.from_text(text, ruta.program.schema.typesystem)
    ruta.runner.run(document)
    return content(document)


def test_threads_share_a_script():
    """Variables, labels, filters and modes all belong to one document."""
    ruta = Ruta("""
        DECLARE Name; DECLARE Summary (INT count, StringArray names);
        INT count; STRINGLIST names = {"first"};
        Document{CONTAINS(NUM) -> GREEDYANCHORING(true), FILTERTYPE(COMMA)};
        n:CW+{-> Name, count = count + 1, ADD(names, n.ct)};
        CREATE(Summary, "count" = count, "names" = names);
    """)
    rng = random.Random(1)
    texts = [" ".join(rng.choices(["Ada", "Bo", "met", ",", "1" * (n % 2)], k=600)) for n in range(24)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda text: outcome(ruta, text), texts))
    assert together == [outcome(ruta, text) for text in texts]
