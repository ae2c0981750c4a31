import shutil
import sys
from contextlib import suppress
from itertools import product

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from support.files import make_tree, pdf_of
from toolcrib.text.patterns import required_text


@pytest.fixture(autouse=True)
def project(root):
    files = {
        ".gitignore": "build/\n",
        "src/app.py": "import os\nPORT = 8080\n",
        "src/deep/Parser.py": "def parse(): ...\n",
        "build/out.js": "PORT = 1\n",
        "wide.txt": "the port is in Genève\n".encode("utf-16"),
        "diary.md": "Appointment with the dentist on Friday\n",
    }
    make_tree(root, files)


def test_search_gives_file_and_line_in_any_encoding(crib):
    matches = crib.call("file_search", text="port ").data["matches"]
    places = [(match["path"], match["line"]) for match in matches]
    assert places == [("src/app.py", 1), ("src/app.py", 2), ("wide.txt", 1)]


def test_search_by_regular_expression(crib):
    assert "src/app.py:2: PORT = 8080" in crib.ok("file_search", text=r"\d{4}$", regex=True)
    assert "regular expression" in crib.fails("file_search", text="(", regex=True)


def test_a_phrase_that_stands_nowhere_gives_the_closest_lines(crib):
    assert "diary.md:1" in crib.ok("file_search", text="dentist appointment")


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        ("*.py", ["src/app.py", "src/deep/Parser.py"]),
        ("src/*.py", ["src/app.py"]),
        ("**/*parser*", ["src/deep/Parser.py"]),
        ("*.{md,txt}", ["diary.md", "wide.txt"]),
        ("diary", ["diary.md"]),
        ("*.js", ["build/out.js"]),
        ("*.rs", []),
    ],
)
def test_find(crib, pattern, paths):
    assert crib.call("file_find", pattern=pattern).data["paths"] == paths


@pytest.mark.parametrize(
    ("arguments", "paths"),
    [
        ({"pattern": "parsr", "match": "fuzzy"}, ["src/deep/Parser.py"]),
        ({"pattern": r"^a.p\.", "match": "regex"}, ["src/app.py"]),
        ({"pattern": "*", "kind": "folder"}, ["src/", "src/deep/"]),
        ({"pattern": "*", "extensions": ["PY"], "min_bytes": 20}, ["src/app.py"]),
        (
            {"pattern": "*", "extensions": "md", "attributes": "hidden", "join": "or"},
            [".gitignore", "diary.md"],
        ),
        ({"pattern": "*", "recursive": False, "hidden": False}, ["diary.md", "src/", "wide.txt"]),
    ],
)
def test_find_by_likeness_and_attributes(crib, arguments, paths):
    assert crib.call("file_find", **arguments).data["paths"] == paths


@pytest.mark.parametrize("with_ripgrep", [True, False])
@pytest.mark.parametrize("text", ["istanbul", "GENÈVE", "москва", "café in", "the\nend"])
def test_search_is_the_same_with_and_without_ripgrep(crib, root, monkeypatch, with_ripgrep, text):
    if not with_ripgrep:
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("rg"):
        pytest.skip("Needs ripgrep")
    west = "A café in Genève, déjà très connu, is at the\r\nend of a street.\r\n"
    east = "Москва является столицей и самым большим городом страны.\n"
    encoded = {f"all/{name}": (west + east + "İstanbul") for name in ("utf-8", "utf-16", "utf-32")}
    encoded |= {"all/utf-16-be": west + "İstanbul", "all/cp1252": west, "all/cp1251": east}
    make_tree(root, {name: body.encode(name[4:]) for name, body in encoded.items()})
    plain = {
        name: body.replace("İ", "i").replace("\r", "").lower() for name, body in encoded.items()
    }
    matches = crib.call("file_search", text=text, path="all").data["matches"]
    assert {each["path"] for each in matches} == {
        name for name in plain if text.lower() in plain[name]
    }


def test_search_looks_inside_documents_and_far_into_large_files(crib, root):
    make_tree(root, {"a.pdf": pdf_of("A rare word"), "b.log": "x" * (4096 + 2**18 - 2) + "rare\n"})
    matches = crib.call("file_search", text="rare").data["matches"]
    assert [each["path"] for each in matches] == ["a.pdf", "b.log"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from([*"aab?*+|().", "[ab]", r"\.", r"\w", "{0,2}"]), max_size=7))
def test_the_text_that_a_regex_requires_is_in_each_match(pieces):
    expression = "".join(pieces)
    with suppress(regex.error):
        for letters in product("ab.", repeat=4):
            match = regex.search(expression, "".join(letters))
            assert not match or required_text(expression) in match[0]


def test_search_finds_accents_however_they_are_saved(crib, root):
    make_tree(root, {"joined.txt": "the caf\u00e9 bill", "split.txt": "the cafe\u0301 bill"})
    assert crib.ok("file_search", text="caf\u00e9").startswith("2 matching lines")


@pytest.mark.parametrize("marker", ["repo/.git/HEAD", "repo/.gitignore", "repo/other"])
def test_git_and_bulk_folders_are_left_out_with_and_without_ignore_rules(crib, root, marker):
    places = ["", ".venv/", "node_modules/", "deep/__pycache__/"]
    places += [".git/"] * ("HEAD" in marker)
    make_tree(root, {marker: "", **{f"repo/{place}quince.txt": "quince" for place in places}})
    assert crib.call("file_find", pattern="quince*").data["paths"] == ["repo/quince.txt"]
    matches = crib.call("file_search", text="quince", path="repo").data["matches"]
    assert [match["path"] for match in matches] == ["repo/quince.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such names")
@pytest.mark.parametrize("marker", [".gitignore", "other"])
def test_a_name_that_is_not_unicode_stops_no_search(crib, root, marker):
    make_tree(root, {f"odd/{marker}": "", "odd/z.txt": "quince", "odd/caf\udce9.txt": "quince"})
    assert "odd/z.txt" in crib.ok("file_find", pattern="*.txt", path="odd")
    assert "odd/z.txt" in crib.ok("file_search", text="quince", path="odd")


def test_words_on_nearby_lines_count_together(crib, root):
    tree = {f"{number}.md": "Tenant: Ines\nDeposit: 600\n" for number in range(9)}
    make_tree(root, {**tree, "z.md": "Tenant: Omar\nDeposit: 750\n"})
    matches = crib.call("file_search", text="deposit of Omar").data["matches"]
    assert {each["text"] for each in matches[:2]} == {"Tenant: Omar", "Deposit: 750"}
