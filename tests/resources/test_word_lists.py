import pickle
import random

import pytest

from cas_ruta.errors import RutaError

pytestmark = pytest.mark.filterwarnings("ignore::cas_ruta.RutaWarning")


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ('MARKFAST(Name, {"New", "New York", "York"});', "New York, New Delhi", ["New York", "York", "New"]),
        ('MARKFAST(Name, {"New York"});', "NewYork New\n York", ["NewYork", "New\n York"]),
        ('MARKFAST(Name, {"Ann"});', "Anna ann Ann", ["Ann"]),
        ('MARKFAST(Name, {"us", "usa"}, true, 2);', "US us USA", ["us", "USA"]),
        ('MARKFAST(Name, {"by mouth"}, true, 2);', "BY mouth, by MOUTH", ["by MOUTH"]),
        ('MARKFAST(Name, {"été", "𐐨"}, true);', "ÉTÉ 𐐀 𐐨", ["ÉTÉ", "𐐨"]),
        ('MARKFAST(Name, {"a b"}, false, 0, false);', "a b", []),
        ('RETAINTYPE(SPACE); MARKFAST(Name, {"a b"}, false, 0, false);', "a b, a  b", ["a b"]),
        ('FILTERTYPE(NUM); MARKFAST(Name, {"a b"});', "a 1 b", ["a 1 b"]),
        (
            'MARKFAST(Part, {"x"}); "sun" -> Part; MARKFAST(Name, {"sun", "sunset"});',
            "sunday sunset",
            ["sun", "sunset"],
        ),
        ('"[^.]+" -> Line; Line{-> MARKFAST(Name, {"a b", "a b.", "b.c"})};', "a b.c", ["a b"]),
        ('"[^.]+" -> Line; BLOCK(each) Line{} { MARKFAST(Name, {"a", "b"}); }', "a.b", ["a", "b"]),
        ("STRINGLIST words; CW{-> ADD(words, CW.ct)}; MARKFAST(Name, words, true);", "Bob bob x", ["Bob", "bob"]),
        ('Document{-> last:MARKFAST(Part, {"a", "b"})} -> {last{-> Name};};', "a b", ["b"]),
        ('W{INLIST({"mg", "ml"}) -> Name};', "mg kg ml", ["mg", "ml"]),
    ],
)
def test_lists_of_strings(folder, rules, text, expected):
    assert folder.run(rules, text) == expected


@pytest.mark.parametrize(
    "content", ["Ada\nNew York", "\ufeffAda\r\n\r\nNew York\r\n", "Ada\rNew York", " Ada\t\nNew York =\n"]
)
def test_files_as_editors_save_them(folder, content):
    folder.write("names.TXT", content)
    rules = "WORDLIST names = 'names.TXT'; MARKFAST(Name, names);"
    assert folder.run(rules, "Ada in New York") == ["Ada", "New York"]
    assert folder.warnings(rules) == []


def test_other_encodings_are_named(folder):
    folder.write("old.txt", "Ada\nJosé".encode("cp1252"))
    assert folder.run("MARKFAST(Name, 'old.txt');", "Ada José") == ["Ada"]
    assert "old.txt:2: is not UTF-8" in folder.warnings("MARKFAST(Name, 'old.txt');")[0]
    folder.write("wide.txt", "Ada".encode("utf-16"))
    with pytest.raises(RutaError, match=r"wide\.txt:1: has zero bytes, as UTF-16"):
        folder.run("MARKFAST(Name, 'wide.txt');", "Ada")


def test_a_missing_list_fails_only_when_reached(folder):
    rules = "NUM{-> MARKFAST(Name, 'gone.txt')};"
    assert folder.warnings(rules) == ['missing-resource: the word list "gone.txt" cannot be found']
    assert folder.run(rules, "no number") == []
    with pytest.raises(RutaError, match="--resource-path"):
        folder.run(rules, "1")


def test_a_name_from_a_variable(folder):
    folder.write("en.txt", "one")
    rules = 'STRING language; Document{-> language = SW.ct}; WORDLIST words = language + ".txt"; MARKFAST(Name, words);'
    assert folder.run(rules, "en one") == ["one"]
    with pytest.raises(RutaError, match=r'"de\.txt" cannot be found'):
        folder.run(rules, "de one")


def test_in_list_and_white_space(folder):
    folder.write("places.txt", "Rome\nNew York")
    rules = "(CW CW?){INLIST('places.txt') -> Name};"
    assert folder.run(rules, "Rome, New York", dictRemoveWS=False) == ["Rome", "New York"]
    assert folder.run(rules, "Rome, New York") == ["Rome"]
    assert "places.txt: 'New York' (line 2) can never match" in folder.warnings(rules)[0]
    assert folder.run("NUM{INLIST('places.txt', \"Rome\") -> Name};", "1") == ["1"]


def test_dead_entries_are_reported_unless_spaces_can_be_visible(folder):
    folder.write("places.txt", "Rome\n" + "".join(f"Area {number}\n" for number in range(10)))
    rules = "MARKFAST(Name, 'places.txt');"
    (warning,) = folder.warnings(rules, dictRemoveWS=False)
    assert "'Area 2' (line 4) and 7 more can never match" in warning
    assert folder.warnings(f"RETAINTYPE(SPACE); {rules}", dictRemoveWS=False) == []
    folder.write("places.txt", "New\xa0York")
    assert "no-break" in folder.warnings(rules)[0]


def test_only_the_reloading_action_sees_changes(folder):
    folder.write("names.txt", "Ada")
    fixed = folder.compile("MARKFAST(Name, 'names.txt');")
    reloading = folder.compile('MARKFASTRELOAD(Name, "names.txt", false, 0, true);')
    assert folder.run(reloading, "Ada Grace") == ["Ada"]
    folder.write("names.txt", "Grace")
    assert (folder.run(fixed, "Ada Grace"), folder.run(reloading, "Ada Grace")) == (["Ada"], ["Grace"])
    (folder.path / "names.txt").unlink()
    with pytest.raises(RutaError, match="cannot be found"):
        folder.run(reloading, "Ada")


@pytest.mark.parametrize("rules", ["MARKFAST(Name, 'names.txt');", 'MARKFASTRELOAD(Name, "names.txt");'])
def test_lists_travel_with_a_pickled_script(folder, rules):
    folder.write("names.txt", "Ada")
    pickled = pickle.dumps(folder.compile(rules))
    (folder.path / "names.txt").unlink()
    assert folder.run(pickle.loads(pickled), "Ada") == ["Ada"]


def test_more_distinct_words_than_are_remembered(folder):
    folder.write("numbers.txt", "7\n59999")
    text = " ".join(map(str, range(60_000))) + " 7"
    assert folder.run("NUM{INLIST('numbers.txt') -> Name};", text) == ["7", "59999", "7"]


@pytest.mark.parametrize("seed", range(40))
def test_sifting_changes_no_result(folder, seed):
    chance = random.Random(seed)
    words = chance.sample(["a", "Ab", "AB", "abcdefghi", "É", "é", "ı", "I", "Ж", "ж", "1", "-", "?", "😀"], 6)

    def phrase(size):
        return "".join(chance.choice(words) + chance.choice(["", " "]) for _ in range(size))

    entries = [phrase(chance.randint(1, 4)) for _ in range(8)]
    folder.write("items.csv", "\n".join(f"{entry};{row}" for row, entry in enumerate(entries)))
    options = f'{chance.choice(["true", "false"])}, {chance.randrange(3)}, "{chance.choice(["", "-"])}", 2'
    before = chance.choice(["", "RETAINTYPE(SPACE);", '"b" -> Part;'])
    rules = f"{before} MARKTABLE(Item, 1, 'items.csv', {options}, \"size\" = 2);"
    parameters = {"dictRemoveWS": seed % 2 == 0}
    for size in (20, 900):
        text = ", ".join([phrase(size), *entries, *(each.replace(" ", "") for each in entries)])
        assert folder.run(rules, text, "size", **parameters) == folder.run(
            rules, text, "size", optimize=False, **parameters
        )


def test_a_leading_slash_can_mean_the_resource_path(folder):
    folder.write("few-names.txt", "Ada")
    assert folder.run("MARKFAST(Name, '/few-names.txt');", "Ada") == ["Ada"]
