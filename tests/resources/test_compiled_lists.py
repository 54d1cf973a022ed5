import io
import random
import zipfile

import pytest

from cas_ruta.errors import RutaError
from cas_ruta.resources.compiled import mtwl_bytes, read_entries, read_mtwl, read_twl, twl_bytes

pytestmark = pytest.mark.filterwarnings("ignore::cas_ruta.RutaWarning")
LISTS = {"names.txt": ["Ada", "Ada King", "Paris"], "places.txt": ["Paris", "Winchester"]}


def trie(options, places="Item"):
    return f"""TRIE("names.txt" = Name, "places.txt" = {places}, 'all.mtwl', {options});"""


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return archive.read(archive.namelist()[0])


@pytest.mark.parametrize("saved", [bytes, unzipped])
@pytest.mark.parametrize("seed", range(5))
def test_round_trips(seed, saved):
    chance = random.Random(seed)
    entries = sorted({"".join(chance.choices('ab <>&"]\té中', k=chance.randint(1, 5))) for _ in range(60)})
    assert read_twl(saved(twl_bytes(entries)), "a.twl") == entries
    found = read_mtwl(saved(mtwl_bytes({"a&b.txt": entries, "c.txt": entries[:1]})), "a.mtwl")
    assert found == {each: ["a&b.txt", "c.txt"] if each == entries[0] else ["a&b.txt"] for each in entries}


def test_entries_of_a_text_file():
    assert read_entries("\ufeffAda King\r\n\r\n b =\n".encode(), "a.txt") == ["Ada King", "b"]
    with pytest.raises(RutaError, match="not UTF-8"):
        read_entries(b"Jos\xe9", "a.txt")


@pytest.mark.parametrize(("entry", "cause"), [("a😀", r"U\+1F600"), ("a" * 2001, "longer than the limit")])
def test_entries_that_cannot_be_compiled(entry, cause):
    with pytest.raises(RutaError, match=cause):
        twl_bytes([entry])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Ada\n", "not a compiled word list"),
        (b"", "is empty"),
        (twl_bytes(["Ada"])[:40], "not a readable zip"),
        (mtwl_bytes(LISTS), "holds an .mtwl list"),
        (b'<!DOCTYPE root [<!ENTITY a "b">]><root/>', "DOCTYPE"),
        (b"<root>" + b'<node char="a">' * 3000, "longer than the limit"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_broken_files(folder, data, cause):
    folder.write("names.twl", data)
    with pytest.raises(RutaError, match=cause):
        folder.run("MARKFAST(Name, 'names.twl');", "Ada")


def test_markfast_skips_the_spaces_of_a_compiled_list(folder):
    folder.write("names.twl", twl_bytes(LISTS["names.txt"]))
    assert folder.run("MARKFAST(Name, 'names.twl');", "Ada King") == ["Ada King"]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ('false, 0, false, 0, ""', "Paris, Ada King", ["Paris", "Paris", "Ada"]),
        ('true, 3, false, 0, ""', "ADA, Ada KING", ["Ada KING", "Ada"]),
        ('false, 0, false, 0, "-"', "-Win-chester-", ["Win-chester"]),
        ('false, 0, true, 1, ""', "Winchaster Wonchaster", ["Winchaster"]),
        ('true, 0, true, 0, ""', "WINCH", ["WINCH"]),
        ('false, 0, true, 0, "-"', "Winchester" + "-" * 3000, ["Winchester"]),
    ],
    ids=range(6),
)
def test_trie(folder, options, text, expected):
    folder.write("all.mtwl", mtwl_bytes(LISTS))
    assert folder.run(trie(options), text) == expected


@pytest.mark.parametrize(
    ("target", "feature", "value"),
    [('"note"', "note", "places.txt"), ('"size", 2.5', "size", 2), ('"sold", true', "sold", True)],
)
def test_trie_sets_a_feature(folder, target, feature, value):
    folder.write("all.mtwl", mtwl_bytes(LISTS))
    rules = trie('true, 0, false, 0, ""', f"{{Item, {target}}}")
    assert folder.run(rules, "Winchester", feature) == [("Winchester", value)]


def test_lists_that_an_action_cannot_use(folder):
    folder.write("all.mtwl", mtwl_bytes({"names.txt": ["Ada"]}))
    assert 'has no list "places.txt"' in folder.warnings(trie('true, 0, false, 0, ""'))[0]
    assert "nothing is found here" in folder.warnings("MARKFAST(Name, 'all.mtwl');")[0]
    assert folder.run("MARKFAST(Name, 'all.mtwl');", "Ada") == []
