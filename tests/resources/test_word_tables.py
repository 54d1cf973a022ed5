import pytest

from cas_ruta.errors import RutaError

pytestmark = pytest.mark.filterwarnings("ignore::cas_ruta.RutaWarning")
SIZES = "MARKTABLE(Item, 1, 'items.csv', \"size\" = 2);"


def test_features_of_each_kind(folder):
    folder.write("items.csv", "red pen;cheap;2;0.5;TRUE\nink;;3\ncap")
    rules = """MARKTABLE(Item, 1, 'items.csv', "note" = 2, "size" = 3, "weight" = 4, "sold" = 5);"""
    assert folder.run(rules, "red pen, ink, cap", "note", "size", "weight", "sold") == [
        ("red pen", "cheap", 2, 0.5, True),
        ("ink", " ", 3, 0.0, False),
        ("cap", None, 0, 0.0, False),
    ]


def test_the_first_row_in_the_same_case_wins(folder):
    folder.write("items.csv", "pen;1\nPen;2\nPen;3")
    rules = """MARKTABLE(Item, 1, 'items.csv', true, 0, "", 0, "size" = 2);"""
    assert folder.run(rules, "Pen PEN", "size") == [("Pen", 2), ("PEN", 1)]


def test_ignored_characters_are_counted(folder):
    folder.write("items.csv", "abc;1")
    rules = """MARKTABLE(Item, 1, 'items.csv', false, 0, "-", 1, "size" = 2);"""
    assert folder.run(rules, "a-bc, a-b-c, -abc", "size") == [("a-bc", 1), ("abc", 1)]


def test_the_whole_window_is_searched(folder):
    folder.write("items.csv", "pen;1")
    assert folder.run(f"NUM{{-> {SIZES[:-1]}}};", "1 pen") == ["pen"]


@pytest.mark.parametrize(
    ("content", "separator"),
    [
        ("\ufeff1;pen\r\n2;ink\r\n", ";"),
        ("\n1;pen\n;\n\n2;ink", ";"),
        ("1\tpen\r2\tink", "\t"),
        ("1||pen\n2||ink", "||"),
    ],
)
def test_files_as_spreadsheets_save_them(folder, content, separator):
    folder.write("items.tsv", content)
    rules = "MARKTABLE(Item, 2, 'items.tsv', \"size\" = 1);"
    assert folder.run(rules, "pen ink", "size", csvSeparator=separator) == [("pen", 1), ("ink", 2)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("pen,1", 'has no column 2, only 1; it seems to be separated by ","'),
        ("pen\t1", "separated by a tab"),
        ('pen;1\nink;"2;3"', "items.csv:2: quotation marks"),
        ("", "has no entries"),
        ("cafe\u0301;1", "(line 1) can never match, unless the text also has its accents"),
    ],
)
def test_warnings_name_the_cause(folder, content, expected):
    folder.write("items.csv", content)
    assert any(expected in each for each in folder.warnings(SIZES))


def test_mistakes_in_the_call(folder):
    folder.write("items.csv", "pen;1")
    assert 'no feature "sise"' in folder.warnings(SIZES.replace("size", "sise"))[0]
    with pytest.raises(RutaError, match="has no column 3, only 2"):
        folder.run(SIZES.replace("1", "3"), "pen")


def test_a_bad_cell_is_named_when_it_is_used(folder):
    folder.write("items.csv", "pen;1\nink;much")
    assert folder.run(SIZES, "pen") == ["pen"]
    with pytest.raises(RutaError, match=r'items\.csv:2: in column 2, "much" is no Integer'):
        folder.run(SIZES, "ink")


@pytest.mark.parametrize("rest", ['true, 0, "", 0, "size" = 2', '"size" = 2, true, 0, "", 0'])
def test_reloading(folder, rest):
    folder.write("items.csv", "pen;1")
    ruta = folder.compile(f'MARKTABLERELOAD(Item, 1, "items.csv", {rest});')
    assert folder.run(ruta, "PEN", "size") == [("PEN", 1)]
    folder.write("items.csv", "pen;22")
    assert folder.run(ruta, "PEN", "size") == [("PEN", 22)]


def test_numbers_may_be_padded_or_left_out(folder):
    folder.write("items.csv", "pen; 2 \nink; ;x")
    assert folder.run(SIZES, "pen ink", "size") == [("pen", 2), ("ink", 0)]


@pytest.mark.parametrize("cell", ["1", "WAHR", " true"])
def test_a_cell_that_is_silently_false_in_java_gets_a_warning(folder, cell):
    rules = SIZES.replace("size", "sold")
    folder.write("items.csv", f"pen;false\nink;{cell}")
    assert f'items.csv:2: "{cell}" in column 2 is read as false' in folder.warnings(rules)[0]
    folder.write("items.csv", "pen;FALSE\nink;True")
    assert not folder.warnings(rules)
