import pytest

from support.files import make_tree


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
