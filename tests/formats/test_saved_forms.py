"""Files as people, Windows and spreadsheets save them give the clean result, or a message with the cause."""

import gzip
import io
import unicodedata
import zipfile
from pathlib import Path

import pytest
from command_line import NAMES, cas_ruta, files_in, write

TEXT = "Herr Müller kam nach Köln."
CONSTRAINTS = "// capitals (weight 4)\nName{CONTAINS(CW)};\n// a number follows\nName NUM;\n"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def listing(name):
    return f"DECLARE Town; WORDLIST towns = '{name}'; MARKFAST(Town, towns);"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = "DECLARE Town (INT n); MARKTABLE(Town, 1, 'towns.csv', \"n\" = 2);"
    write({"Main.ruta": NAMES, "a.txt": TEXT, "List.ruta": listing("towns.txt"), "Table.ruta": table})
    assert cas_ruta("run", "Main.ruta", "a.txt", "-o", "out").status == 0


READERS = {
    "Other.ruta": "run Other.ruta a.txt",
    "b.txt": "run Main.ruta b.txt",
    "b.xmi": "run Main.ruta b.xmi",
    "b.json": "run Main.ruta b.json",
    "types.xml": "run Main.ruta a.txt --typesystem types.xml",
    "towns.txt": "run List.ruta a.txt",
    "towns.csv": "run Table.ruta a.txt",
    "words.txt": "cde out/a.txt.xmi -c words.txt",
}
FOREIGN = {
    "is compressed": gzip.compress(b"text"),
    "such as .xlsx": zipped({"xl/workbook.xml": "<workbook/>"}),
    "such as .xls or": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0",
    "is a PDF": b"%PDF-1.4\n%\xe2\xe3\n",
}


@pytest.mark.parametrize("cause", FOREIGN)
@pytest.mark.parametrize("file", READERS)
def test_every_reader_says_what_a_file_of_another_format_is(file, cause):
    write({file: FOREIGN[cause]})
    result = cas_ruta(*READERS[file].split())
    assert result.status == 1 and f"{file}: is " in result.err and cause in result.err


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("file", ["Other.ruta", "b.txt", "towns.txt", "towns.csv", "words.txt"])
def test_utf16_is_never_read_as_utf8(file, encoding):
    write({file: "Anna\r\n".encode(encoding)})
    result = cas_ruta(*READERS[file].split())
    assert (result.status, result.out) == (1, "") and f"{file}:1: " in result.err and "UTF-16" in result.err


def test_lines_that_powershell_appended_are_found_but_a_stray_zero_does_no_harm():
    write({"b.txt": b"Anna\nBen\n" + "Carl\r\n".encode("utf-16-le"), "c.txt": b"Anna\0 Ben\0\0\0\0"})
    assert "b.txt:3: is not utf-8 text (it has zero bytes" in cas_ruta("run", "Main.ruta", "b.txt").err
    assert cas_ruta("run", "Main.ruta", "c.txt").out.count("Name") == 2


def test_the_message_names_the_option_that_cures_it():
    write({"b.txt": TEXT.encode("cp1252"), "Old.ruta": f"// Köln\n{NAMES}".encode("cp1252")})
    assert "--encoding" in cas_ruta("run", "Main.ruta", "b.txt").err
    assert "Müller" in cas_ruta("run", "Main.ruta", "b.txt", "--encoding=cp1252").out
    assert "scriptEncoding" in cas_ruta("run", "Old.ruta", "a.txt").err
    assert "Müller" in cas_ruta("run", "Old.ruta", "a.txt", "--param=scriptEncoding=cp1252").out


@pytest.mark.parametrize(
    ("content", "cause"), [("{\\rtf1\\ansi Köln}", "RTF"), ("version https://git-lfs.github.com/spec/v1\n", "Git LFS")]
)
def test_a_word_list_that_only_looks_like_text_is_refused(content, cause):
    write({"towns.txt": content})
    result = cas_ruta("run", "List.ruta", "a.txt")
    assert result.status == 1 and cause in result.err


def test_compiled_lists_in_other_zips():
    write({"Tree.ruta": listing("towns.twl"), "towns.txt": "Köln", "towns.twl": FOREIGN["such as .xlsx"]})
    assert "towns.twl: is not a compiled word list" in cas_ruta("run", "Tree.ruta", "a.txt").err
    cas_ruta("convert", "towns.txt", "-o", "towns.twl")
    tree = zipfile.Path("towns.twl", "list.twl").read_bytes()
    write({"towns.twl": zipped({"lists/": "", "__MACOSX/._towns.twl": b"\0\5", "lists/towns.twl": tree})})
    assert '"Köln"' in cas_ruta("run", "Tree.ruta", "a.txt").out


@pytest.mark.parametrize(
    ("table", "warning"),
    [("Ulm;1\rKöln;2\nBonn;3\n", "towns.csv:1: has two kinds of line end"), ('"(Alt\nKöln)";1\n', "quoted-cell")],
)
def test_rows_that_a_spreadsheet_would_read_otherwise_get_a_warning(table, warning):
    write({"towns.csv": table})
    assert warning in cas_ruta("run", "Table.ruta", "a.txt").err


@pytest.mark.parametrize("name", ["lists/new.txt", "lists\\new.txt", "lists\\\\new.txt", ".\\\\lists\\new.txt"])
def test_a_backslash_separates_folders_as_in_java(name):
    write({"lists/new.txt": "Köln", "List.ruta": listing(name)})
    assert '"Köln"' in cas_ruta("run", "List.ruta", "a.txt").out


def test_a_backslash_that_java_cannot_read_is_explained():
    write({"List.ruta": listing("lists\\old.txt")})
    assert "Separate folders with `/`" in cas_ruta("run", "List.ruta", "a.txt").err


def test_a_name_that_only_macos_would_match_is_pointed_out():
    stored = unicodedata.normalize("NFD", "Städte.txt")
    write({stored: "Köln", "List.ruta": listing("städte.txt")})
    result = cas_ruta("run", "List.ruta", "a.txt")
    assert stored in result.err or Path("städte.txt").exists()


def test_litter_in_a_folder_is_no_document():
    litter = ["~$b.docx", "b.txt~", "#b.txt#", "Thumbs.db", ".DS_Store", "__MACOSX/b.txt", "$RECYCLE.BIN/b.txt"]
    write({f"in/{name}": "Old" for name in [*litter, "Main.accepted.json", "Ä b.TXT"]})
    assert cas_ruta("run", "Main.ruta", "in", "-o", "all").status == 0
    assert files_in("all") == ["TypeSystem.xml", "Ä b.TXT.xmi"]


def test_scripts_are_found_in_any_case_and_without_finders_companions():
    write({"rules/._A.ruta": b"\0\5\xff", "rules/A.RUTA": "DECLARE  A ;"})
    assert cas_ruta("format", "rules").status == 0
    assert "DECLARE A;" in cas_ruta("format", "rules").out + Path("rules/A.RUTA").read_text()


def test_a_cas_under_another_name_is_not_taken_for_text():
    xmi = Path("out/a.txt.xmi").read_text("utf-8")
    commented = xmi.replace("?>", f"?><!-- {'licence ' * 500} -->", 1)
    write({"out/wide.xml": xmi.encode("utf-16"), "out/late.xml": commented, "old.xcas": "<CAS/>"})
    for name in ("out/wide.xml", "out/late.xml"):
        assert cas_ruta("convert", name, "-o", "plain.txt").status == 0
        assert Path("plain.txt").read_text("utf-8") == TEXT
    assert "XCAS" in cas_ruta("run", "Main.ruta", "old.xcas").err


def test_an_export_zipped_again_by_powershell():
    members = {f"export\\{name}": Path("out", name).read_bytes() for name in ("a.txt.xmi", "TypeSystem.xml")}
    write({"export.ZIP": zipped(members), "Copy.ruta": "DECLARE Copy; Name{-> Copy};"})
    assert cas_ruta("run", "Copy.ruta", "export.ZIP").out.count("Copy") == 3


def test_empty_and_truncated_files():
    xmi = Path("out/a.txt.xmi").read_bytes()
    write({"b.json": b"", "b.xmi": xmi[: xmi.index(b"sofaString") + 15]})
    assert "b.json: is empty" in cas_ruta("run", "Main.ruta", "b.json").err
    assert "seems to be cut off" in cas_ruta("run", "Main.ruta", "b.xmi").err


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_change_neither_weights_nor_examples_nor_places(end):
    tested = f"/*\n * @example ein <Name>Tag</Name>\n * @example kein\n */\n{NAMES}NUM{{-> Name}};\n"
    results = []
    for newline in ("\n", end):
        write({"Checks.ruta": CONSTRAINTS.replace("\n", newline), "Tested.ruta": tested.replace("\n", newline)})
        results.append((cas_ruta("cde", "out/a.txt.xmi", "-c", "Checks.ruta").out, cas_ruta("test", "Tested.ruta").out))
    assert results[0] == results[1]
    assert "0.8000" in results[1][0] and "2 of 2" in results[1][1] and "Tested.ruta:7:1" in results[1][1]


def test_characters_from_a_word_processor():
    write({"Quotes.ruta": "DECLARE A (STRING kind); CW{-> CREATE(A, “kind” = “x”)};"})
    assert "Use straight quotes" in cas_ruta("run", "Quotes.ruta", "a.txt").err
    write({"Spaces.ruta": "//\xa0@example\xa0ein <A>Tag</A>\nDECLARE\xa0A; CW{-> A};"})
    result = cas_ruta("test", "Spaces.ruta")
    assert "1 of 1" in result.out and "Write a plain space" in result.err


@pytest.mark.parametrize(
    ("line", "advice"), [('"Köln": Name 0,9', "with a point"), ("“Köln”: Name 1", "straight"), ("CW: Name 90%", "0.9")]
)
def test_slips_in_a_distribution_are_named(line, advice):
    write({"words.txt": f"NUM: Name 0.5\n{line}\n"})
    message = cas_ruta("cde", "out/a.txt.xmi", "-c", "words.txt").err
    assert "words.txt:2: " in message and advice in message.partition(";")[2]
